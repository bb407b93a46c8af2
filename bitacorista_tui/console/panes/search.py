"""Search as you type. Words such as `type:decision` or `since:7d` are filters."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.console import RenderableType

from bitacorista_tui.console.drawing import Spread, aside, glyph, line, stack
from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.widgets.boxes import TextBox
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import local_date
from bitacorista_tui.domain.text import fold, printable
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.locate import Place
from bitacorista_tui.system.times import parse_moment
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.memory.projects import KnownMemory
    from bitacorista_tui.search.hits import Hit

MOST_HITS = 40
MOST_TOLD = 4  # lines of an episode
FILTERS = {"type": "tipo", "tipo": "tipo", "state": "estado", "estado": "estado", "tag": "tag"}
FILTERS |= {"from": "speaker", "de": "speaker", "since": "since", "desde": "since", "until": "until", "hasta": "until"}
FILTERS |= {"file": "file", "archivo": "file"}
SPEAKERS = {"you": "user", "me": "user", "tu": "user", "yo": "user", "ai": "assistant", "ia": "assistant"}
ALL_PROJECTS = "projects"
SCOPES = {Kind.ENTRY: "entries", Kind.EXCHANGE: "exchanges", Kind.EPISODE: "episodes", ALL_PROJECTS: "all projects"}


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
    scope: str | None = None


class HitRow(NamedTuple):
    hit: Hit
    project: KnownMemory | None = None  # if it is another's


class Results(NamedTuple):
    hits: tuple[HitRow, ...] = ()
    nothing: str = ""  # what to say if there are none
    caveat: str = ""


class Hits(Rows[HitRow], can_focus=False):
    nothing = ""  # why there are none

    def identity(self, row: HitRow) -> object:
        return row.hit.kind, row.hit.number, row.project and row.project.path

    def draw(self, row: HitRow, width: int) -> RenderableType:
        hit = row.hit
        snippet = line((printable(hit.snippet), "muted" if hit.weak else ""))
        for start, end in hit.marks:
            snippet.stylize("highlight", start, end)
        if hit.marks and (skipped := min(hit.marks)[0] - width // 3) > 0 and min(hit.marks)[1] > width - 4:
            snippet = line("…", snippet[skipped:])
        if hit.kind == Kind.ENTRY and hit.entry:
            label = line(glyph(hit.entry), (f" {hit.id}", "muted"))
        elif hit.kind == Kind.EPISODE:
            label = line((f"◆ {t('episode')}", "relation"))
        else:
            speaker = "ai" if hit.speaker == "assistant" else "you"
            label = line((t(speaker), speaker), (f" {hit.id}", "muted"))
        story = hit.text.splitlines()[1 : 1 + MOST_TOLD] if hit.kind == Kind.EPISODE and not hit.marks else []
        notes = (f" {row.project.name}" if row.project else "", "relation"), (f" {t('weak')}" * hit.weak, "italic")
        return stack(
            Spread(line(label, *notes), line((f"{local_date(hit.timestamp)} ", "muted"))),
            line("  ", snippet),
            *(line("  ", (told, "muted")) for told in story),
            line("  ", (hit.standing, "muted")) if hit.standing else None,
        )

    def draw_empty(self) -> RenderableType:
        return aside(self.nothing or t("Filters: type:decision state:confirmed tag:ui from:ai since:7d file:app.py"))


class SearchPane(Pane):
    list: Hits

    def __init__(self) -> None:
        self.typed = TextBox(placeholder=t("words, an id, or “what changed last week?”"))
        super().__init__(Hits(), self.typed, title=t("Search"), id="search")
        self.typed.steers = self.list
        self.scope: str | None = None
        self._caveat = ""
        self._answered = Asked()  # what the hits are for
        self._jump_when_found = False

    @property
    def selection(self) -> Selection:
        """The other panes can show only what is in this memory."""
        return _selection(self.list.current) if self.list.current and not self.list.current.project else Selection()

    def on_mount(self) -> None:
        self.fall_silent()

    def enter(self) -> None:
        """Typing replaces the last query."""
        self.screen.set_focus(self.typed, scroll_visible=False)
        self.typed.select_all()

    def reload(self) -> None:
        """Hits are on screen only while it has the focus."""
        if self.typed.has_focus and self.typed.value and not self._is_waiting:
            self._look_up()

    on_descendant_focus = reload

    def hints(self) -> Hints:
        return ("open", t("jump")), ("filter", t("where")), "back"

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
        scopes = [None, *SCOPES]
        self.scope = scopes[(scopes.index(self.scope) + 1) % len(scopes)]
        self.name_as(t("Search"), t(SCOPES[self.scope]) if self.scope else "")
        self._look_up()

    def do_open(self) -> None:
        self._jump_when_found = self._is_waiting
        if not self._jump_when_found and self.list.current:
            self.host.jump(_selection(self.list.current), to_entry=self.list.current.hit.kind == Kind.ENTRY)

    @property
    def _is_waiting(self) -> bool:
        return self._answered != (self.typed.value, self.scope)

    def _look_up(self) -> None:
        asked = Asked(self.typed.value, self.scope)
        self.host.spawn(partial(_find, self.memory, asked, self.session), partial(self._show, asked), group="lookup")
        self.on_rows_viewed()

    def _show(self, asked: Asked, found: Results) -> None:
        is_new = asked != self._answered
        self._answered, self._caveat, self.list.nothing = asked, found.caveat, found.nothing
        self.list.show(found.hits, cursor=0 if is_new else None)
        self.on_rows_viewed()
        if self._jump_when_found:
            self.do_open()
        elif found.hits and is_new and self.typed.has_focus:
            self.post_message(self.Selected(self))


def _selection(row: HitRow) -> Selection:
    hit, project = row
    words = () if hit.kind == Kind.ENTRY else tuple(hit.snippet[start:end] for start, end in hit.marks)
    return Selection(hit.entry, hit.exchange, words, project and Place(project.path, project.folder))


def _find_in_all_projects(memory: Memory, query: str, filters: dict[str, Any]) -> Results:
    from bitacorista_tui.memory import projects

    if filters:
        raise Refusal(t("Filters work in one project at a time."))
    found = projects.search(query, MOST_HITS)
    hits = tuple(HitRow(hit, None if project.path == memory.path else project) for project, hit in found)
    return Results(hits, t("Nothing found."), t("by keyword only"))


def _find(memory: Memory, asked: Asked, session: int | None) -> Results:
    try:
        query, filters = parse_query(asked.typed, memory.clock())
        if not (query or "file" in filters):
            return Results(nothing=t("Add a word to look for.") if filters else "")
        if asked.scope == ALL_PROJECTS:
            return _find_in_all_projects(memory, query, filters)
        kinds = [asked.scope] if asked.scope else None
        # The background embeds the backlog. Doing it here too would cost a second for each key.
        found = memory.search.find(query, MOST_HITS, kinds=kinds, session=session, catch_up=False, **filters)
        hits = tuple(map(HitRow, found))
    except Refusal as refusal:  # a filter half typed is no cause for a dialog
        return Results(nothing=str(refusal))
    if memory.search.notice is None:
        return Results(hits, t("Nothing found."))
    if hits and all(listed.hit.kind == Kind.EPISODE and listed.hit.weak for listed in hits) and not asked.scope:
        return Results(hits, caveat=t("nothing in that time"))
    if memory.search.is_ready:
        return Results(hits, t("Nothing found."), t("partly by keyword"))
    advice = t("Nothing has those words. To search by meaning, download the model from the palette.")
    return Results(hits, advice, t("by keyword only"))
