"""Choosing one of many by typing part of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from bitacorista_tui.console.dialogs.dialog import Dialog
from bitacorista_tui.console.drawing import Spread, aside, line
from bitacorista_tui.console.widgets.boxes import TextBox
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.text import fold
from bitacorista_tui.system.wording import t


class Option(NamedTuple):
    label: str | Text
    then: Callable[[], object]
    note: str = ""


class Options(Rows[int], can_focus=False):
    choices: Sequence[Option] = ()

    def offer(self, choices: Sequence[Option]) -> None:
        self.choices = choices
        self.forget_drawings()
        self.show(range(len(choices)), cursor=0)

    def draw(self, row: int, width: int) -> RenderableType:
        choice = self.choices[row]
        return Spread(line(choice.label), line((choice.note + " ", "muted")))

    def draw_empty(self) -> RenderableType:
        return aside(t("Nothing matches."))


class Picker(Dialog):
    def __init__(
        self, title: str, choices: Sequence[Option], more: Callable[[str], Sequence[Option]] | None = None
    ) -> None:
        """`more` looks up what was typed, when there are too many to list."""
        self.choices, self.more = choices, more
        self.typed = TextBox(placeholder=t("Type to filter"))
        self.list = self.typed.steers = Options()
        self._query: str | None = None
        self.list.styles.height = min(14, max(len(choices), 8 if more else 1))
        super().__init__(title, self.typed, self.list, accept=t("choose"))

    def on_input_changed(self) -> None:
        if (query := self.typed.value.strip()) != self._query:
            self._query = query
            found = _matching(self.choices, query)
            listed = {str(choice.label) for choice in found}
            looked_up = self.more(query) if self.more and query else []
            self.list.offer(found + [choice for choice in looked_up if str(choice.label) not in listed])

    on_mount = on_input_changed

    def do_open(self) -> None:
        self.on_input_changed()
        if self.list.current is not None:
            self.close()
            self.list.choices[self.list.current].then()


def _matching(choices: Sequence[Option], query: str) -> list[Option]:
    """Those that hold every word. First come those in which they begin words, and of those the shortest."""
    if not (words := fold(query).split()):
        return list(choices)

    def rank(text: str) -> tuple[int, int]:
        return sum(f" {word}" not in text for word in words), len(text)

    texts = ((fold(f" {choice.label} {choice.note}"), choice) for choice in choices)
    found = [(text, choice) for text, choice in texts if all(word in text for word in words)]
    return [choice for text, choice in sorted(found, key=lambda pair: rank(pair[0]))]
