"""The inbox: pendientes, conflicts and likely duplicates, one after another, each with its context."""

from collections.abc import Sequence

from rich.console import RenderableType

from bitacorista_tui.console.cards import titled_card
from bitacorista_tui.console.drawing import BLANK, Hanging, aside, beside, excerpt, highlighted, line, stack
from bitacorista_tui.console.screens.verdicts import Verdicts
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.part import Hint
from bitacorista_tui.console.widgets.rows import Rows, Sheet
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.memory.inbox import Item
from bitacorista_tui.system.wording import t

AHEAD = 60  # items read past the cursor
CONTEXT = 6, 450  # lines, characters
LEAD_IN = 160  # characters of the reply that the person was answering
QUESTIONS = {
    "pending": "Is this right?",
    "discard": "Did you rule this out?",
    "conflict": "These conflict. Which holds?",
    "merge": "Do these say the same?",
}
HINTS = {
    "discard": ("confirm", "dismiss", "reject", "skip", "edit", "retype", "undo", "merge", "mark"),
    "pending": ("confirm", "reject", "dismiss", "skip", "edit", "retype", "undo", "merge", "mark"),
    "conflict": ("keep_first", "keep_second", "keep_both", "skip", "undo"),
    "merge": ("merge", "keep_both", "skip", "undo"),
}


class Queue(Rows[Item]):
    has_more = False

    def identity(self, row: Item) -> tuple[object, ...]:
        return row.kind, row.entry.number, row.other and row.other.number

    def draw(self, row: Item, width: int) -> RenderableType:
        if row.other is None:
            return line(("? ", "inferred"), (f"{row.entry.id} {row.entry.tipo} ", "muted"), row.entry.resumen)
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


class Review(Verdicts):
    def __init__(self) -> None:
        self.queue, self.sheet = Queue(), Sheet()
        self.context = Pane(self.sheet, id="context")
        super().__init__(QueuePane(self.queue, title=t("Review"), id="queue"), self.context)
        self._return_to: set[int] = set()

    def hints(self) -> tuple[str, ...]:
        return *HINTS.get(self._question, ("undo",)), "back", "help"

    def labels(self) -> dict[str, str]:
        """To reject a guessed discard is to agree with it, which "reject" would not tell anyone."""
        is_discard = self._question == "discard" and not self.queue.marked
        return {"confirm": t("yes"), "dismiss": t("no"), "reject": t("yes, because…")} if is_discard else {}

    @property
    def _question(self) -> str:
        if (item := self.queue.current) is None:
            return ""
        return "discard" if item.other is None and item.entry.tipo == Tipo.DISCARD else item.kind

    def reload(self) -> None:
        items = self.memory.inbox.items(limit := max(0, self.queue.cursor) + AHEAD)
        self.queue.has_more = len(items) == limit
        restored = (index for index, item in enumerate(items) if item.entry.number in self._return_to)
        self.queue.show(items, next(restored, None))
        self._return_to = set()
        self._explain()

    def on_pane_selected(self) -> None:
        is_running_out = self.queue.has_more and len(self.queue.rows) - self.queue.cursor <= AHEAD // 2
        self.reload() if is_running_out else self._explain()
        self.app.catch_up()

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
        if self._pair():
            raise Hint(t("A pair is settled on its own."))
        self.queue.toggle_mark()

    def do_confirm(self) -> None:
        """Agrees with the question: the first of a conflict holds, or duplicates are merged."""
        if not self._pair() or self.queue.marked:
            super().do_confirm()
        elif self._question == "conflict":
            self.do_keep_first()
        else:
            self.do_merge()

    def do_reject(self) -> None:
        self._unless_pair()
        super().do_reject()

    def do_dismiss(self) -> None:
        self.do_keep_both() if self._pair() and not self.queue.marked else super().do_dismiss()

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
            keys = map(self.app.keymap.shown, ("keep_first", "keep_second", "keep_both"))
            raise Hint(t("For a pair, press {} or {} to keep one, or {} to keep both.", *keys))

    def _explain(self) -> None:
        item = self.queue.current
        self.context.name_as(t(QUESTIONS[self._question]) if item else "")
        if item is None:
            self.sheet.update(aside(t("Guesses, conflicts and duplicates gather here as you talk.")))
        elif item.other is None:
            self.sheet.update(self._in_context(item.entry, with_lead_in=True))
        else:
            keys = (self.app.keymap.shown(id) for id in ("keep_first", "keep_second"))
            sides = zip(keys, (item.entry, item.other), strict=True)
            self.sheet.update(beside(*(Hanging(line((f"{key} ", "key")), self._in_context(one)) for key, one in sides)))

    def _in_context(self, entry: Entry, *, with_lead_in: bool = False) -> RenderableType:
        latest = self.memory.entries.citations(entry.number)[-1:]
        parts: list[RenderableType] = [titled_card(self.memory, entry, quoting=not latest)]
        for citation in latest:
            exchange, quotes = self.memory.log.get(citation.exchange), [citation.quote]
            earlier = self.memory.log.before(exchange.n, 1, exchange.session) if with_lead_in else []
            parts.append(BLANK)
            if earlier and (reply := one_line((earlier[0].assistant or "")[-4 * LEAD_IN :])):
                lead_in = reply if len(reply) <= LEAD_IN else "… " + reply[-LEAD_IN:].partition(" ")[2]
                parts.append(Hanging(line((f"{t('ai'):4}", "ai")), aside(lead_in)))
            words = excerpt(exchange.user or citation.quote, quotes, *CONTEXT)
            parts.append(Hanging(line((f"{t('you'):4}", "you")), highlighted(words, quotes)))
        return stack(*parts)
