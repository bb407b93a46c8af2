"""The first screen: where we left off, and the resumen to put right, with the source of the selected line."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bitacorista_tui.console import cards
from bitacorista_tui.console.dialogs.form import Field, FormDialog
from bitacorista_tui.console.drawing import BLANK, aside, paragraph, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.panes.left_off import LeftOffPane
from bitacorista_tui.console.panes.resumen import ResumenPane
from bitacorista_tui.console.panes.welcome import WelcomePane
from bitacorista_tui.console.screens.editing import Editing
from bitacorista_tui.console.screens.verdicts import names
from bitacorista_tui.console.widgets.bars import OfferBar
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane, TextPane
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.memory.episodes.recap import Recap
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.resumen.recall import Resumen
from bitacorista_tui.system.wording import counted, t

MOST_OFFERS = 2


class Home(Editing):
    def __init__(self) -> None:
        self.left_off, self.resumen, self.welcome = LeftOffPane(), ResumenPane(), WelcomePane()
        self.source = TextPane(id="source")
        super().__init__(self.left_off, self.resumen, self.source, self.welcome)
        self.bottom[:0] = [OfferBar(index) for index in range(MOST_OFFERS)]
        self.header.ways = {"to_chat": t("panes"), "search": t("search")}
        self._explained: Pane = self.resumen
        self._has_loaded = False

    def start(self) -> None:
        self.visit(self.welcome if self.has_class("-welcoming") else self.resumen)

    def hints(self) -> Hints:
        if self.pane is self.welcome:
            return *self.pane.hints(), "palette", "help"
        return *("back",) * self.has_class("-zoomed"), *self._explained.hints(), "palette", "quit", "help"

    def tab_order(self) -> list[Pane]:
        return [] if self.pane is self.welcome else super().tab_order()

    # Keeping up

    def keep_up(self) -> None:
        super().keep_up()
        if self.has_class("-welcoming"):
            self.welcome.offer(self.background.unread[::-1], self.background.offers.words)

    def count_needs(self) -> None:
        """`_show` does, with the resumen at hand."""

    def reload(self) -> None:
        """Only the first paint waits for the resumen. Keys do not."""
        if self._has_loaded:
            self.host.spawn(partial(_read, self.memory), lambda read: self._show(*read), group="resumen")
        else:
            self._show(*_read(self.memory))

    def _show(self, resumen: Resumen, recaps: list[Recap]) -> None:
        is_empty = not (resumen.total_exchanges or resumen.total_entries)
        if not self._has_loaded or is_empty != self.has_class("-welcoming"):
            self.set_class(is_empty, "-welcoming")
            self.start()
            self.welcome.fall_silent(not is_empty)
        self._has_loaded = True
        self.left_off.show(recaps)
        self.body.set_class(not recaps, "-no-conversations")
        self.resumen.show(resumen)
        self.header.count(resumen)
        self._explain()

    def do_zoom(self) -> None:
        super().do_zoom()
        self._explain()

    def on_resize(self) -> None:
        self.left_off.list.forget_drawings()
        self.resumen.list.forget_drawings()
        self._explain()

    def on_descendant_focus(self) -> None:
        if self.pane in (self.left_off, self.resumen) and self.pane is not self._explained:
            self._explained = self.pane
            self._explain()

    def on_pane_selected(self, message: Pane.Selected) -> None:
        if message.pane is self._explained:
            self._explain()

    def _explain(self) -> None:
        entry, n, *_ = self._explained.selection
        if entry and self.memory.entries.many([entry.number]):
            is_roomy = self.is_wide or self.has_class("-zoomed")
            self.source.show(cards.source(self.memory, entry, is_roomy=is_roomy), t("Source"), entry.id)
        elif n and (recap := self.left_off.list.current):
            self.source.show(cards.ending(self.memory, recap), t("How it ended"))
        else:
            self.source.show(BLANK, t("Source"))

    # Putting it right

    def chosen(self) -> Sequence[Entry]:
        if self._explained is not self.resumen or not (entries := self.resumen.chosen()):
            raise Hint(t("Select a line of the resumen first."))
        return entries

    def decided(self, message: str, entries: Sequence[Entry] = ()) -> None:
        self.resumen.list.marked.clear()
        if entries:
            self.resumen.return_to(entries[0])
        self.host.say(message)

    def do_confirm(self) -> None:
        """On a line that is confirmed already, it only moves on."""
        if guesses := [entry for entry in self.chosen() if not entry.confirmed]:
            self.apply("confirm", guesses, self.memory.review.confirm_as_shown, t("Kept {}.", names(guesses)))
        self.resumen.list.do_down()

    def do_dismiss(self) -> None:
        super().do_dismiss()
        self.resumen.list.do_down()

    def do_pin(self) -> None:
        self._keeping("pin", super().do_pin)

    def do_everywhere(self) -> None:
        self._keeping("confirm", super().do_everywhere)

    def _keeping(self, verb: str, action: Callable[[], None]) -> None:
        """For an action that confirms a guess on its way."""
        if guesses := [entry.number for entry in self.chosen() if not entry.confirmed]:
            with self.memory.action(verb):
                for number in guesses:
                    self.memory.review.confirm_as_shown(number)
                action()
            self.resumen.list.do_down()
        else:
            action()

    def do_edit(self) -> None:
        """What the resumen shows of it. To put it in one's own words is also to keep it."""

        def save(words: str, reason: str) -> None:
            changes: dict[str, Any] = {name: words}
            with self.memory.action("edit"):
                self.memory.review.confirm_as_shown(entry.number)
                self.memory.entries.edit(entry.number, reason=reason, **changes)
            self.decided(t("Kept {} in your words.", entry.id))
            self.resumen.list.do_down()

        entry = self.chosen()[0]
        is_quotation = entry.is_local_guess
        name = "subject" if entry.ruled_out and entry.subject and not is_quotation else "resumen"
        label = t("Ruled out") if name == "subject" else t("Wording")
        fields = [Field(label, getattr(entry, name)), Field(t("Because"), entry.reason or "")]
        question = aside(entry.question) if entry.question else None
        said = stack(question, paragraph(f"“{entry.contexto or entry.resumen}”"))
        title = t("Reword {}", entry.id)
        self.host.open(FormDialog(title, fields, t("keep"), save, above=said, wide=True, replacing=True))

    def do_confirm_all(self) -> None:
        self._settle_the_rest("confirm", self.memory.review.confirm_as_shown, t("Kept {}."))

    def do_dismiss_rest(self) -> None:
        self._settle_the_rest("dismiss", self.memory.review.dismiss, t("Dismissed {}."))

    def _settle_the_rest(self, verb: str, verdict: Callable[[int], object], message: str) -> None:
        if not (entries := self.resumen.unreviewed()):
            raise Hint(t("Every line is confirmed already."))
        advice = t("Press {} to copy the resumen, or {} to undo.", self.key("copy"), self.key("undo"))
        self.apply(verb, sorted(entries), verdict, f"{message.format(counted(len(entries), 'line', 'lines'))} {advice}")
        self.resumen.list.do_first()

    def do_open(self) -> None:
        entry, n, *_ = selection = self._explained.selection
        if entry or n:
            self.host.jump(selection, to_entry=not (n or (entry and entry.exchange)))

    def do_graph(self) -> None:
        self.host.jump(self.resumen.selection._replace(entry=self.chosen()[0]), to_entry=True, then="graph")

    def do_back(self) -> None:
        if self.has_class("-zoomed"):
            self.do_zoom()
        self.resumen.list.marked.clear()
        self.resumen.list.redraw()
        self.start()

    def do_trust(self) -> None:
        if not self.background.offers.untrusted:
            raise Hint(t("No transcript waits to be trusted."))
        self.background.trust()

    def do_stop(self) -> None:
        """With nothing running, it declines the first offer."""
        action = next(iter(self.background.offers.words), None)
        if self.background.shown_job or self.pane is self.welcome or not action:
            super().do_stop()
        else:
            self.background.offers.decline(action)
            self.host.say(t("That will not be offered again. {} still does it.", self.key(action)))


def _read(memory: Memory) -> tuple[Resumen, list[Recap]]:
    return memory.recall.resumen(), memory.episodes.left_off()
