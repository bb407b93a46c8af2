"""The inbox: guesses, agents' requests, conflicts and likely duplicates, each with its context."""

from collections.abc import Sequence

from rich.console import RenderableType

from bitacorista_tui.console.background import Background
from bitacorista_tui.console.cards import ROOMY_FROM, said, titled_card
from bitacorista_tui.console.drawing import BLANK, Hanging, aside, beside, line, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.verdicts import Verdicts
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Canvas, Rows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.memory.inbox import InboxItem
from bitacorista_tui.system.wording import display, t

AHEAD = 60  # items read past the cursor
QUESTIONS = {
    "pending": "Is this right?",
    "discard": "Did you rule this out?",
    "conflict": "These conflict. Which holds?",
    "merge": "Do these say the same?",
    "forget": "An agent asks to forget this. Agree?",
}
HINTS = {
    "discard": ("confirm", "dismiss", "reject", "skip", "edit", "retype", "undo", "merge", "mark"),
    "pending": ("confirm", "dismiss", "reject", "skip", "edit", "retype", "undo", "merge", "mark"),
    "conflict": ("keep_first", "keep_second", "keep_both", "skip", "undo"),
    "forget": ("confirm", "dismiss", "skip", "undo"),
    "merge": ("merge", "keep_both", "skip", "undo"),
}


class Queue(Rows[InboxItem]):
    has_more = False
    first_optional: InboxItem | None = None  # the first of those that the header does not count

    def caption(self, row: InboxItem) -> RenderableType | None:
        return (
            line((t("These can wait: they are not in the resumen"), "relation")) if row == self.first_optional else None
        )

    def identity(self, row: InboxItem) -> tuple[object, ...]:
        return row.kind, row.entry.number, row.other and row.other.number

    def draw(self, row: InboxItem, width: int) -> RenderableType:
        if row.kind == "forget":
            return line(("▲ ", "discarded"), (f"{t('forget?')} ", "muted"), row.entry.resumen)
        if row.other is None:
            return line(("? ", "inferred"), (f"{row.entry.id} {display(row.entry.tipo)} ", "muted"), row.entry.resumen)
        sign, word = (
            (("▲ ", "discarded"), t("conflict")) if row.kind == "conflict" else (("≈ ", "relation"), t("alike"))
        )
        return line(
            sign, (f"{word} ", "muted"), one_line(row.entry.label, width // 2), (" / ", "muted"), row.other.label
        )

    def draw_empty(self) -> RenderableType:
        return line(("✓ ", "firm"), t("Nothing awaits review."))


class QueuePane(Pane):
    list: Queue

    def note(self) -> str:
        rows, marked = self.list.rows, self.list.marked
        more = "+" * self.list.has_more
        place = t("{} of {}", self.list.cursor + 1, f"{len(rows)}{more}") if rows else ""
        return f"{t('{} marked', len(marked))} · {place}" if marked else place


class ReviewScreen(Verdicts):
    def __init__(self, background: Background) -> None:
        self.queue, self.canvas = Queue(), Canvas()
        self.context = Pane(self.canvas, id="context")
        super().__init__(background, QueuePane(self.queue, title=t("Review"), id="queue"), self.context)
        self._return_to: set[int] = set()
        self._resumen = self.memory.recall.resumen()  # it gives the order, and is too slow to make again for each key

    def hints(self) -> tuple[str, ...]:
        return *HINTS.get(self._question, ("undo",)), "back", "help"

    def labels(self) -> dict[str, str]:
        """To reject a guessed discard is to agree with it, which "reject" would not tell anyone."""
        if self._question == "forget":
            return {"confirm": t("forget it"), "dismiss": t("keep it")}
        is_discard = self._question == "discard" and not self.queue.marked
        return {"confirm": t("yes"), "dismiss": t("no"), "reject": t("yes, because…")} if is_discard else {}

    @property
    def _question(self) -> str:
        if (item := self.queue.current) is None:
            return ""
        return "discard" if item.kind == "pending" and item.entry.tipo == Tipo.DISCARD else item.kind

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
        if not (items := self.queue.chosen()):
            raise Hint(t("Nothing awaits review."))
        return self.memory.entries.many(item.entry.number for item in items)

    def decided(self, message: str, entries: Sequence[Entry] = ()) -> None:
        self.queue.marked.clear()
        self._return_to = {entry.number for entry in entries}
        super().decided(message, entries)

    def do_skip(self) -> None:
        self.queue.do_down()

    def do_mark(self) -> None:
        if self._pair() or self._question == "forget":
            raise Hint(t("This one is settled on its own."))
        self.queue.toggle_mark()

    def do_confirm(self) -> None:
        """Agrees with the question: the first of a conflict holds, or duplicates are merged."""
        if self._question == "forget" and not self.queue.marked:
            self._answer_request(grant=True)
        elif not self._pair() or self.queue.marked:
            super().do_confirm()
        elif self._question == "conflict":
            self.do_keep_first()
        else:
            self.do_merge()

    def do_reject(self) -> None:
        self._unless_pair()
        super().do_reject()

    def do_dismiss(self) -> None:
        if self._question == "forget" and not self.queue.marked:
            self._answer_request(grant=False)
        elif self._pair() and not self.queue.marked:
            self.do_keep_both()
        else:
            super().do_dismiss()

    def _answer_request(self, *, grant: bool) -> None:
        entry = self.memory.review.answer(self.chosen()[0].number, grant=grant)
        self.decided(
            t("Forgot {}. It is hidden, and can be brought back.", entry.id) if grant else t("Kept {}.", entry.id)
        )

    def do_merge(self) -> None:
        self.offer_merge(*pair) if (pair := self._pair()) and not self.queue.marked else super().do_merge()

    def do_keep_first(self) -> None:
        self._prefer(*self._required_pair())

    def do_keep_second(self) -> None:
        self._prefer(*reversed(self._required_pair()))

    def do_keep_both(self) -> None:
        first, second = self._required_pair()
        self.memory.review.keep_both(first.number, second.number)
        self.decided(t("Kept both {} and {}.", first.id, second.id))

    def _prefer(self, winner: Entry, loser: Entry) -> None:
        if self._question == "merge":
            # Preferring one would rule the other out, and they say the same thing.
            self.memory.review.merge([winner.number, loser.number], winner.resumen)
        else:
            self.memory.review.prefer(winner.number, loser.number)
        self.decided(t("Kept {} over {}.", winner.id, loser.id))

    def _pair(self) -> tuple[Entry, Entry] | None:
        item = self.queue.current
        return (item.entry, item.other) if item and item.other else None

    def _required_pair(self) -> tuple[Entry, Entry]:
        if not (pair := self._pair()):
            raise Hint(t("That key is for a pair."))
        return pair

    def _unless_pair(self) -> None:
        if self._pair() and not self.queue.marked:
            keys = map(self.host.keymap.shown, ("keep_first", "keep_second", "keep_both"))
            raise Hint(t("For a pair, press {} or {} to keep one, or {} to keep both.", *keys))

    def _explain(self) -> None:
        item = self.queue.current
        self.context.name_as(t(QUESTIONS[self._question]) if item else "")
        if item is None:
            self.canvas.update(aside(t("Guesses, conflicts and duplicates gather here as you talk.")))
        elif item.other is None:
            self.canvas.update(self._in_context(item.entry, is_roomy=True))
        else:
            keys = (self.host.keymap.shown(id) for id in ("keep_first", "keep_second"))
            sides = zip(keys, (item.entry, item.other), strict=True)
            self.canvas.update(
                beside(*(Hanging(line((f"{key} ", "key")), self._in_context(one)) for key, one in sides))
            )

    def _in_context(self, entry: Entry, *, is_roomy: bool = False) -> RenderableType:
        words = said(self.memory, entry, is_roomy=is_roomy and self.app.size.width >= ROOMY_FROM)
        return stack(titled_card(self.memory, entry, quoting=not words), BLANK, words)
