"""The inbox: guesses, agents' requests, conflicts and likely duplicates, each with its context."""

from collections.abc import Sequence

from rich.console import RenderableType

from bitacorista_tui.console.cards import said, titled_card
from bitacorista_tui.console.drawing import BLANK, Hanging, aside, beside, line, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.editing import Editing
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import MarkingPane, TextPane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.memory.inbox import InboxItem
from bitacorista_tui.memory.resumen.recall import Resumen
from bitacorista_tui.system.wording import display, t

AHEAD = 60  # items read past the cursor
PAIRS = "conflict", "merge"
QUESTIONS = {
    "pending": "Is this right?",
    "discard": "Did you rule this out?",
    "conflict": "These conflict. Which holds?",
    "merge": "Do these say the same?",
    "forget": "An agent asks to forget this. Agree?",
}


class Queue(Rows[InboxItem]):
    has_more = False
    first_optional: InboxItem | None = None  # the first of those that the header does not count

    def caption(self, row: InboxItem) -> RenderableType | None:
        heading = line((t("These can wait: they are not in the resumen"), "relation"))
        return heading if row == self.first_optional else None

    def identity(self, row: InboxItem) -> tuple[object, ...]:
        return row.kind, row.entry.number, row.other and row.other.number

    def draw(self, row: InboxItem, width: int) -> RenderableType:
        if row.kind == "forget":
            return line(("▲ ", "discarded"), (f"{t('forget?')} ", "muted"), row.entry.resumen)
        if row.other is None:
            return line(("? ", "inferred"), (f"{row.entry.id} {display(row.entry.tipo)} ", "muted"), row.entry.resumen)
        sign = ("▲ ", "discarded") if row.kind == "conflict" else ("≈ ", "relation")
        word = t("conflict") if row.kind == "conflict" else t("alike")
        first = one_line(row.entry.label, width // 2)
        return line(sign, (f"{word} ", "muted"), first, (" / ", "muted"), row.other.label)

    def draw_empty(self) -> RenderableType:
        return line(("✓ ", "firm"), t("Nothing awaits review."))


class QueuePane(MarkingPane):
    list: Queue

    def note(self) -> str:
        count = f"{len(self.list.rows)}{'+' * self.list.has_more}"
        place = t("{} of {}", self.list.cursor + 1, count) if self.list.rows else ""
        return " · ".join(filter(None, (super().note(), place)))

    def do_mark(self) -> None:
        if self.list.current and self.list.current.kind != "pending":
            raise Hint(t("This one is settled on its own."))
        super().do_mark()


class ReviewScreen(Editing):
    def __init__(self, resumen: Resumen) -> None:
        self.queue, self.context = Queue(), TextPane(id="context")
        super().__init__(QueuePane(self.queue, title=t("Review"), id="queue"), self.context)
        self._return_to: set[int] = set()
        self._resumen = resumen  # it gives the order, and is too slow to make again for each key

    def hints(self) -> Hints:
        usual = "skip", "edit", "retype", "undo", "merge", "mark"
        hints: dict[str, Hints] = {
            "pending": ("confirm", "dismiss", "reject", *usual),
            # To reject a guessed discard is to agree with it, which "reject" would not tell anyone.
            "discard": (("confirm", t("yes")), ("dismiss", t("no")), ("reject", t("yes, because…")), *usual),
            "conflict": ("keep_first", "keep_second", "keep_both", "skip", "undo"),
            "forget": (("confirm", t("forget it")), ("dismiss", t("keep it")), "skip", "undo"),
            "merge": ("merge", "keep_both", "skip", "undo"),
        }
        return *hints.get(self._asked, ("undo",)), "back", "help"

    @property
    def _question(self) -> str:
        if (item := self.queue.current) is None:
            return ""
        return "discard" if item.kind == "pending" and item.entry.tipo == Tipo.DISCARD else item.kind

    @property
    def _asked(self) -> str:
        """The question that a verdict answers. Marked guesses come before the item under the cursor."""
        return "pending" if self.queue.marked else self._question

    def reload(self) -> None:
        items = self.memory.inbox.items(limit := max(0, self.queue.cursor) + AHEAD, self._resumen)
        first_optional = next(iter(items[len(self.memory.inbox.needs_you(self._resumen)) :]), None)
        if first_optional != self.queue.first_optional:
            self.queue.first_optional = first_optional
            self.queue.forget_drawings()
        self.queue.has_more = len(items) == limit
        restored = (index for index, item in enumerate(items) if item.entry.number in self._return_to)
        self.queue.show(items, next(restored, None))
        self._return_to = set()
        self._explain()

    def on_pane_selected(self) -> None:
        is_running_out = self.queue.has_more and len(self.queue.rows) - self.queue.cursor <= AHEAD // 2
        self.reload() if is_running_out else self._explain()
        self.host.catch_up()

    def chosen(self) -> Sequence[Entry]:
        """Of a pair, the first."""
        if not self.queue.rows:
            raise Hint(t("Nothing awaits review."))
        return self.panes[0].chosen()

    def decided(self, message: str, entries: Sequence[Entry] = ()) -> None:
        self.queue.marked.clear()
        self._return_to = {entry.number for entry in entries}
        super().decided(message, entries)

    def do_skip(self) -> None:
        self.queue.do_down()

    def do_confirm(self) -> None:
        """Agrees with the question: the first of a conflict holds, or duplicates are merged."""
        if self._asked == "forget":
            self._answer(grant=True)
        elif self._asked in PAIRS:
            self.do_keep_first() if self._asked == "conflict" else self.do_merge()
        else:
            super().do_confirm()

    def do_dismiss(self) -> None:
        if self._asked == "forget":
            self._answer(grant=False)
        elif self._asked in PAIRS:
            self.do_keep_both()
        else:
            super().do_dismiss()

    def do_reject(self) -> None:
        if self._asked in PAIRS:
            keys = map(self.key, ("keep_first", "keep_second", "keep_both"))
            raise Hint(t("For a pair, press {} or {} to keep one, or {} to keep both.", *keys))
        super().do_reject()

    def _answer(self, *, grant: bool) -> None:
        id = self.memory.review.answer(self.chosen()[0].number, grant=grant).id
        self.decided(t("Forgot {}. It is hidden, and can be brought back.", id) if grant else t("Kept {}.", id))

    def do_merge(self) -> None:
        self.offer_merge(*self._pair()) if self._asked in PAIRS else super().do_merge()

    def do_keep_first(self) -> None:
        self._prefer(*self._pair())

    def do_keep_second(self) -> None:
        self._prefer(*reversed(self._pair()))

    def do_keep_both(self) -> None:
        first, second = self._pair()
        self.memory.review.keep_both(first.number, second.number)
        self.decided(t("Kept both {} and {}.", first.id, second.id))

    def _prefer(self, winner: Entry, loser: Entry) -> None:
        if self._question == "merge":
            # Preferring one would rule the other out, and they say the same thing.
            self.memory.review.merge([winner.number, loser.number], winner.resumen)
        else:
            self.memory.review.prefer(winner.number, loser.number)
        self.decided(t("Kept {} over {}.", winner.id, loser.id))

    def _pair(self) -> tuple[Entry, Entry]:
        if not ((item := self.queue.current) and item.other):
            raise Hint(t("That key is for a pair."))
        return item.entry, item.other

    def _explain(self) -> None:
        if (item := self.queue.current) is None:
            self.context.show(aside(t("Guesses, conflicts and duplicates gather here as you talk.")))
        elif item.other is None:
            self.context.show(self._in_context(item.entry, is_roomy=True), t(QUESTIONS[self._question]))
        else:
            pair = (self.key("keep_first"), item.entry), (self.key("keep_second"), item.other)
            sides = (Hanging(line((f"{key} ", "key")), self._in_context(entry)) for key, entry in pair)
            self.context.show(beside(*sides), t(QUESTIONS[self._question]))

    def _in_context(self, entry: Entry, *, is_roomy: bool = False) -> RenderableType:
        words = said(self.memory, entry, is_roomy=is_roomy and self.is_wide)
        return stack(titled_card(self.memory, entry, quoting=not words), BLANK, words)
