"""What every dialog has in common, and those that only show something or ask for a yes."""

import traceback
from collections.abc import Callable
from pathlib import Path

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from bitacorista_tui.console.drawing import BLANK, aside, highlighted, paragraph, stack
from bitacorista_tui.console.widgets.bars import Footer
from bitacorista_tui.console.widgets.boxes import Canvas
from bitacorista_tui.console.widgets.component import Component, Hints
from bitacorista_tui.domain.errors import Refusal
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

    def hints(self) -> Hints:
        return (("open", self.accept), ("back", t("cancel"))) if self.accept else (("back", t("close")),)

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def do_open(self) -> None:
        self.close()

    do_back = do_open


class Question(Dialog):
    def __init__(self, title: str, body: RenderableType, accept: str, then: Callable[[], object]) -> None:
        super().__init__(title, Canvas(body), accept=accept)
        self.then = then

    def do_open(self) -> None:
        self.close()
        self.then()


class FailureDialog(Dialog):
    def __init__(self, error: Exception) -> None:
        self.error = error
        if isinstance(error, Refusal | OSError):
            super().__init__(t("That could not be done"), Canvas(highlighted(str(error))))
            return
        places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
        advice = t("This is a fault in Bitacorista. You can carry on."), " ", " › ".join(places[-3:])
        body = stack(paragraph(f"{type(error).__name__}: {error}"), BLANK, aside("".join(advice)))
        super().__init__(t("Unexpected error"), Canvas(body))
