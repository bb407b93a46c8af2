"""A line to type in, and places for one drawing."""

from typing import Any

from rich.console import RenderableType
from textual.widgets import Input

from bitacorista_tui.console.drawing import BLANK
from bitacorista_tui.console.widgets.rows import TOP, Rows
from bitacorista_tui.domain.text import one_line, printable


class TextBox(Input):
    steers: Rows[Any] | None = None  # a list that the arrow keys move in while the person types

    def __init__(self, value: str = "", placeholder: str = "", **options: Any) -> None:
        super().__init__(printable(one_line(value)), placeholder, select_on_focus=False, compact=True, **options)
        self.cursor_blink = False  # blinking would repaint an idle console

    def validate_value(self, value: str) -> str:
        return printable(value)


class Canvas(Rows[int]):
    """One drawing, which scrolls if it is too tall."""

    GUTTER = 0

    def __init__(self, drawing: RenderableType = BLANK, **options: Any) -> None:
        super().__init__(**options)
        self.drawing, self.rows, self.cursor = drawing, [0], 0

    def draw(self, row: int, width: int) -> RenderableType:
        return self.drawing

    def update(self, drawing: RenderableType, *, keep_place: bool = False) -> None:
        self.drawing = drawing
        self._top = self._top if keep_place else TOP
        self.forget_drawings()


class Label(Canvas, can_focus=False):
    """A drawing that the focus skips."""
