"""Search as you type. Words such as `type:decision` or `since:7d` are filters."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.console import RenderableType

from bitacorista_tui.console.drawing import aside, glyph, line, stack
from bitacorista_tui.console.language import reworded
from bitacorista_tui.console.widgets.boxes import Steering, TextBox
from bitacorista_tui.console.widgets.pane import Pane, Selection
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import fold, printable
from bitacorista_tui.domain.vocabulary import KINDS, Kind
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.times import parse_moment
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.search.hits import Hit

MOST_HITS = 40
FILTERS = {"type": "tipo", "tipo": "tipo", "state": "estado", "estado": "estado", "tag": "tag"}
FILTERS |= {"from": "speaker", "de": "speaker", "since": "since", "desde": "since", "until": "until", "hasta": "until"}
SPEAKERS = {"you": "user", "me": "user", "tu": "user", "yo": "user", "ai": "assistant", "ia": "assistant"}
SCOPES = {Kind.ENTRY: "entries", Kind.EXCHANGE: "exchanges", Kind.EPISODE: "episodes"}


def parse_query(typed: str, now: float) -> tuple[str, dict[str, Any]]:
    """The words to look for, and the filters among them as arguments for `find`."""
    words, filters = [], dict[str, Any]()
    for word in typed.split():
        prefix, colon, value = word.partition(":")
        if not (colon and (name := FILTERS.get(fold(prefix)))):
            words.append(word)
        elif value and name in ("since", "until"):
            filters[name] = parse_moment(value, now, end=name == "until")
        elif value:
            filters[name] = SPEAKERS.get(fold(value), value) if name == "speaker" else value
    return " ".join(words), filters


class Asked(NamedTuple):
    typed: str = ""
    kind: Kind | None = None


class Found(NamedTuple):
    hits: tuple[Hit, ...] = ()
    nothing: str = ""  # what to say if there are none
    caveat: str = ""


class Hits(Rows["Hit"], can_focus=False):
    nothing = ""  # why there are none

    def identity(self, row: Hit) -> tuple[str, int]:
        return row.kind, row.number

    def draw(self, row: Hit, width: int) -> RenderableType:
        snippet = line((printable(row.snippet), "muted" if row.weak else ""))
        for start, end in row.marks:
            snippet.stylize("highlight", start, end)
        if row.marks and (skipped := min(row.marks)[0] - width // 3) > 0 and min(row.marks)[1] > width - 14:
            snippet = line("…", snippet[skipped:])
        if row.kind == Kind.ENTRY and row.entry:
            label = line(glyph(row.entry), (f" {row.id} ", "muted"))
        elif row.kind == Kind.EPISODE:
            label = line((f"◆ {t('episode')} ", "relation"))
        else:
            label = line(
                (f"{row.id} ", "muted"), (t("ai"), "ai") if row.speaker == "assistant" else (t("you"), "you"), " "
            )
        weak = (f"{t('weak')} " if row.weak else "", "italic")
        return stack(
            line(label, weak, snippet), line("  ", (reworded(row.standing), "muted")) if row.standing else None
        )

    def draw_empty(self) -> RenderableType:
        return aside(self.nothing or t("Filters: type:decision state:firme tag:ui from:ai since:7d"))


class SearchPane(Steering, Pane):
    list: Hits

    def __init__(self, placeholder: str) -> None:
        self.typed = TextBox(placeholder=placeholder)
        super().__init__(Hits(), self.typed, title=t("Search"), id="search")
        self.kind: Kind | None = None
        self._caveat = ""
        self._answered = Asked()  # what the hits are for
        self._jump_when_found = False

    @property
    def selection(self) -> Selection:
        if (hit := self.list.current) is None:
            return Selection()
        words = tuple(hit.snippet[start:end] for start, end in hit.marks)
        return Selection(hit.entry, hit.exchange, () if hit.kind == Kind.ENTRY else words)

    def enter(self) -> None:
        """Typing replaces the last query."""
        self.screen.set_focus(self.typed, scroll_visible=False)
        self.typed.select_all()

    def reload(self) -> None:
        """Hits are on screen only while it has the focus."""
        if self.typed.has_focus and self.typed.value and not self._is_waiting:
            self._look_up()

    on_descendant_focus = reload

    def hints(self) -> tuple[str, ...]:
        return "open", "filter", "back"

    def labels(self) -> dict[str, str]:
        return {"open": t("jump"), "filter": t("kind")}

    def note(self) -> str:
        if self._is_waiting:
            return t("searching…")
        count = len(self.list.rows)
        hits = t("best {}", count) if count == MOST_HITS else counted(count, "hit", "hits")
        return " · ".join(filter(None, (hits, self._caveat))) if self._answered.typed else ""

    def on_input_changed(self) -> None:
        self._jump_when_found = False
        self._look_up()

    def do_filter(self) -> None:
        kinds = [None, *KINDS]
        self.kind = kinds[(kinds.index(self.kind) + 1) % len(kinds)]
        self.name_as(t("Search"), t(SCOPES[self.kind]) if self.kind else "")
        self._look_up()

    def do_open(self) -> None:
        self._jump_when_found = self._is_waiting
        if not self._jump_when_found and self.list.current:
            self.app.home.jump(self.selection, to_entry=self.list.current.kind == Kind.ENTRY)

    @property
    def _is_waiting(self) -> bool:
        return self._answered != (self.typed.value, self.kind)

    def _look_up(self) -> None:
        asked, session = Asked(self.typed.value, self.kind), self.app.session and self.app.session.id
        self.app.spawn(partial(_find, self.memory, asked, session), partial(self._show, asked), group="lookup")
        self.on_rows_viewed()

    def _show(self, asked: Asked, found: Found) -> None:
        is_new = asked != self._answered
        self._answered, self._caveat, self.list.nothing = asked, found.caveat, found.nothing
        self.list.show(found.hits, cursor=0 if is_new else None)
        self.on_rows_viewed()
        if self._jump_when_found:
            self.do_open()
        elif found.hits and is_new and self.typed.has_focus:
            self.post_message(self.Selected(self))


def _find(memory: Memory, asked: Asked, session: int | None) -> Found:
    try:
        query, filters = parse_query(asked.typed, memory.clock())
        if not query:
            return Found(nothing=t("Add a word to look for.") if filters else "")
        kinds = [asked.kind] if asked.kind else None
        # The background embeds the backlog. Doing it here too would cost a second for each key.
        hits = tuple(memory.search.find(query, MOST_HITS, kinds=kinds, session=session, catch_up=False, **filters))
    except Refusal as refusal:  # a filter half typed is no cause for a dialog
        return Found(nothing=str(refusal))
    if memory.search.notice is None:
        return Found(hits, t("Nothing found."))
    if memory.search.is_ready:
        return Found(hits, t("Nothing found."), t("partly by keyword"))
    advice = t("Nothing has those words. To search by meaning, download the model from the palette.")
    return Found(hits, advice, t("by keyword only"))
