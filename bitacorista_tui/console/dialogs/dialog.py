"""What every dialog has in common."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from bitacorista_tui.console.widgets.bars import Footer
from bitacorista_tui.console.widgets.component import Component
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.system.wording import t


class Dialog(Component, ModalScreen[None]):
    """A titled box with its keys below."""

    def __init__(
        self, title: str, *widgets: Widget, accept: str = "", wide: bool = False, focus: Widget | None = None
    ) -> None:
        """`accept` says what Enter does, if it does more than close."""
        super().__init__(classes="-roomy" if wide else "")
        self.accept = accept
        self.box = Vertical(*widgets, Footer(), id="box")
        self.box.border_title = Content(printable(one_line(title)))
        self._first = focus or widgets[0]

    def compose(self) -> ComposeResult:
        yield self.box

    def on_mount(self) -> None:
        self.set_focus(self._first)

    def hints(self) -> tuple[str, ...]:
        return ("open", "back") if self.accept else ("back",)

    def labels(self) -> dict[str, str]:
        return {"open": self.accept, "back": t("cancel") if self.accept else t("close")}

    def do_open(self) -> None:
        self.close()

    def do_back(self) -> None:
        self.close()

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
