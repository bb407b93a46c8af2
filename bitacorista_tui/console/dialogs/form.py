"""A few lines to fill in."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from textual import events
from textual.containers import Horizontal
from textual.suggester import Suggester

from bitacorista_tui.console.dialogs.dialog import Dialog
from bitacorista_tui.console.drawing import line, paragraph
from bitacorista_tui.console.widgets.boxes import Canvas, Label, TextBox
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t


class Field(NamedTuple):
    label: str
    value: str = ""
    placeholder: str = ""
    choices: Sequence[str] = ()  # if there are any, the value is one of them
    suggester: Suggester | None = None


class Wheel(Canvas):
    """One of a few words, turned with the left and right keys."""

    def __init__(self, value: str, choices: Sequence[str]) -> None:
        super().__init__()
        self.value, self.choices = value, choices

    def draw(self, row: int, width: int) -> RenderableType:
        return line(("‹ ", "key"), self.value, (" ›", "key"))

    def do_left(self) -> None:
        self._turn(-1)

    def do_right(self) -> None:
        self._turn(1)

    def on_click(self, event: events.Click) -> None:
        self._turn(1)

    def do_up(self) -> None:
        self.screen.focus_previous()

    def do_down(self) -> None:
        self.screen.focus_next()

    def _turn(self, step: int) -> None:
        self.value = self.choices[(self.choices.index(self.value) + step) % len(self.choices)]
        self.forget_drawings()


class FormDialog(Dialog):
    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        accept: str,
        then: Callable[..., object],
        *,
        above: RenderableType | None = None,
        wide: bool = False,
        replacing: bool = False,  # whether typing replaces the first value; an arrow key keeps it
    ) -> None:
        """`then` gets one argument a field. If it refuses them, the form says why and keeps what was typed."""
        self.then, self.replacing = then, replacing
        self.boxes = [
            Wheel(f.value, f.choices) if f.choices else TextBox(f.value, f.placeholder, suggester=f.suggester)
            for f in fields
        ]
        self.problem = Label(id="problem")
        rows = [
            Horizontal(Label(line((field.label, "muted"))), box, classes="field")
            for field, box in zip(fields, self.boxes, strict=True)
        ]
        context = [] if above is None else [Label(above, id="above")]
        super().__init__(title, *context, *rows, self.problem, accept=accept, wide=wide, focus=self.boxes[0])

    def on_mount(self) -> None:
        if self.replacing and isinstance(self.boxes[0], TextBox):
            self.boxes[0].select_all()

    def hints(self) -> Hints:
        accept, cancel = super().hints()
        return (accept, ("next_pane", t("next field")), cancel) if self.boxes[1:] else (accept, cancel)

    def do_open(self) -> None:
        try:
            self.then(*(box.value.strip() for box in self.boxes))
        except Refusal as refusal:
            self.problem.update(paragraph(("▲ ", "discarded"), str(refusal)))
            self.problem.display = True
        else:
            self.close()

    def do_next_pane(self) -> None:
        self.focus_next()

    def do_previous_pane(self) -> None:
        self.focus_previous()

    do_down, do_up = do_next_pane, do_previous_pane
