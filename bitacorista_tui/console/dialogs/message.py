"""Dialogs that show something, and at most ask for a yes."""

import traceback
from collections.abc import Callable
from pathlib import Path

from rich.console import RenderableType

from bitacorista_tui.console.dialogs.dialog import Dialog
from bitacorista_tui.console.drawing import BLANK, aside, highlighted, paragraph, stack
from bitacorista_tui.console.widgets.rows import Canvas
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t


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
