"""The first screen: where we left off, and the resumen to put right, with the source of the selected line."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bitacorista_tui.console import cards
from bitacorista_tui.console.background import Background
from bitacorista_tui.console.drawing import BLANK
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.panes.left_off import LeftOffPane
from bitacorista_tui.console.panes.resumen import ResumenPane
from bitacorista_tui.console.panes.welcome import WelcomePane
from bitacorista_tui.console.screens.verdicts import Verdicts, names
from bitacorista_tui.console.widgets.bars import OfferBar
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Canvas
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.memory.episodes.recap import Recap
    from bitacorista_tui.memory.resumen.recall import Resumen

MOST_OFFERS = 2


class Home(Verdicts):
    def __init__(self, background: Background) -> None:
        self.left_off, self.resumen, self.welcome = LeftOffPane(), ResumenPane(), WelcomePane()
        self.canvas = Canvas()
        self.source = Pane(self.canvas, id="source")
        super().__init__(background, self.left_off, self.resumen, self.source, self.welcome)
        self.bottom[:0] = [OfferBar(background, index) for index in range(MOST_OFFERS)]
        self.header.ways = {"to_chat": t("panes"), "search": t("search")}
        self._explained: Pane = self.resumen
        self._has_loaded = False

    def start(self) -> None:
        self.visit(self.welcome if self.has_class("-welcoming") else self.resumen)

    def hints(self) -> tuple[str, ...]:
        if self.pane is self.welcome:
            return *self.pane.hints(), "palette", "help"
        return *("back",) * self.has_class("-zoomed"), *self._explained.hints(), "palette", "quit", "help"

    def labels(self) -> dict[str, str]:
        return {"confirm": t("keep"), "copy": t("copy")}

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
        self.left_off.redraw()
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
            self.source.name_as(t("Source"), entry.id)
            self.canvas.update(
                cards.source(
                    self.memory, entry, is_roomy=self.app.size.width >= cards.ROOMY_FROM or self.has_class("-zoomed")
                )
            )
        elif n and (recap := self.left_off.list.current):
            self.source.name_as(t("How it ended"))
            self.canvas.update(cards.ending(self.memory, recap))
        else:
            self.source.name_as(t("Source"))
            self.canvas.update(BLANK)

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
            self.memory.review.keep(entry.number for entry in guesses)
            self.decided(t("Kept {}.", names(guesses)))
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
                self.memory.review.keep(guesses)
                action()
            self.resumen.list.do_down()
        else:
            action()

    def do_edit(self) -> None:
        from bitacorista_tui.console.dialogs.entries import reword_form

        def reworded(entry: Entry) -> None:
            self.decided(t("Kept {} in your words.", entry.id))
            self.resumen.list.do_down()

        self.host.open(reword_form(self.memory, self.chosen()[0], reworded))

    def do_confirm_all(self) -> None:
        self._settle_the_rest(self.memory.review.keep, t("Kept {}."))

    def do_dismiss_rest(self) -> None:
        self._settle_the_rest(self.memory.review.dismiss_many, t("Dismissed {}."))

    def _settle_the_rest(self, verdict: Callable[[list[int]], object], message: str) -> None:
        if not (entries := self.resumen.unreviewed()):
            raise Hint(t("Every line is confirmed already."))
        verdict([entry.number for entry in entries])
        self.resumen.list.do_first()
        advice = t("Press {} to copy the resumen, or {} to undo.", *map(self.host.keymap.shown, ("copy", "undo")))
        self.decided(f"{message.format(counted(len(entries), 'line', 'lines'))} {advice}")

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
            self.host.say(t("That will not be offered again. {} still does it.", self.host.keymap.shown(action)))


def _read(memory: Memory) -> tuple[Resumen, list[Recap]]:
    return memory.recall.resumen(), memory.episodes.left_off()
