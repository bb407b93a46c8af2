"""Places to type."""

from typing import Any

from textual.widgets import Input

from bitacorista_tui.console.widgets.component import Component
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.text import one_line, printable


class TextBox(Input):
    def __init__(self, value: str = "", placeholder: str = "", **options: Any) -> None:
        super().__init__(printable(one_line(value)), placeholder, select_on_focus=False, compact=True, **options)
        self.cursor_blink = False  # blinking would repaint an idle console

    def validate_value(self, value: str) -> str:
        return printable(value)


class Steering(Component):
    """For what holds a text box and a list: the arrow keys move in the list while the person types."""

    list: Rows[Any]

    def do_up(self) -> None:
        self.list.do_up()

    def do_down(self) -> None:
        self.list.do_down()

    def do_page_up(self) -> None:
        self.list.do_page_up()

    def do_page_down(self) -> None:
        self.list.do_page_down()
