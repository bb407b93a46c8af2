"""What every screen has: the bars around it, and panes to move between."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widget import Widget

from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.widgets.bars import Activity, Footer, Header, Notice
from bitacorista_tui.console.widgets.component import Component, Hints
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.memory.resumen.recall import Resumen
from bitacorista_tui.system.wording import counted, t

WIDE = 110  # columns of the terminal


class Page(Component, Screen[None]):
    def __init__(self, *panes: Pane) -> None:
        """The first of the panes gets the focus."""
        # Textual's breakpoints would apply only after a first paint, which would then be thrown away.
        super().__init__(classes="-wide" if self.is_wide else "")
        self.panes = panes
        self.header, self.notice = Header(), Notice()
        self.body = Widget(*panes, id="body")
        self.bottom: list[Widget] = [Activity(), Footer()]
        self._showing: object = None
        self._has_panes = False

    @property
    def is_wide(self) -> bool:
        return self.app.size.width >= WIDE

    def on_resize(self) -> None:
        self.set_class(self.is_wide, "-wide")

    def compose(self) -> ComposeResult:
        yield from (self.header, self.body, Vertical(*self.bottom, id="bottom"), self.notice)

    def on_mount(self) -> None:
        self._has_panes = True
        self.keep_up()
        self.start()

    def start(self) -> None:
        self.panes[0].enter()

    @property
    def pane(self) -> Pane:
        """The one with the focus."""
        around = self.focused.ancestors if self.focused else []
        return next((pane for pane in self.panes if pane in around), self.panes[0])

    def keep_up(self) -> None:
        if self._showing != (wanted := (self.host.version, self.host.session)) and self._has_panes:
            self._showing, self.header.resumen = wanted, None
            parts: list[Component] = [*(pane.list for pane in self.panes), *self.panes, self]
            for part in parts:
                part.reload()
            self.count_needs()

    def count_needs(self) -> None:
        self.header.count()

    def expire(self) -> None:
        """It reloads when it is next shown, though the memory may not have changed."""
        self._showing = None

    def on_descendant_focus(self) -> None:
        self.host.catch_up()

    def on_screen_resume(self) -> None:
        self.host.catch_up()

    def hints(self) -> Hints:
        return "back", "help"

    def do_back(self) -> None:
        self.do_zoom() if self.has_class("-zoomed") else self.host.perform("home")

    def do_next_pane(self) -> None:
        self._turn(1)

    def do_previous_pane(self) -> None:
        self._turn(-1)

    def do_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.visit(self.pane)

    def visit(self, pane: Pane) -> None:
        for other in self.panes:
            other.set_class(other is pane and self.has_class("-zoomed"), "-enlarged")
        pane.remove_class("-silent")
        pane.enter()

    def do_copy(self) -> None:
        self.host.spawn(self.memory.recall.resumen, self.copy_resumen)

    def copy_resumen(self, resumen: Resumen) -> None:
        if not resumen.text:
            raise Hint(t("The resumen is empty, so there is nothing to copy."))
        self.host.copy(resumen.text, t("the resumen ({})", counted(resumen.tokens, "token", "tokens")))

    def do_stop(self) -> None:
        if (job := self.background.shown_job) is None:
            raise Hint(t("Nothing is running."))
        self.background.stop(job)
        if job.name == "fetch":
            self.host.remember(download_model=False)
            self.host.say(t("Search will go by keyword. The palette can download the model later."))
        else:
            self.host.say(t("Stopped. What was done is kept."))

    def tab_order(self) -> list[Pane]:
        return [pane for pane in self.panes if not pane.is_silent]

    def _turn(self, step: int) -> None:
        order = [pane for pane in self.panes if pane in self.tab_order() or pane is self.pane]
        self.visit(order[(order.index(self.pane) + step) % len(order)])
