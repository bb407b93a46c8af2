"""A line to type in."""

from typing import Any

from textual.widgets import Input

from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.text import one_line, printable


class TextBox(Input):
    steers: Rows[Any] | None = None  # a list that the arrow keys move in while the person types

    def __init__(self, value: str = "", placeholder: str = "", **options: Any) -> None:
        super().__init__(printable(one_line(value)), placeholder, select_on_focus=False, compact=True, **options)
        self.cursor_blink = False  # blinking would repaint an idle console

    def validate_value(self, value: str) -> str:
        return printable(value)
