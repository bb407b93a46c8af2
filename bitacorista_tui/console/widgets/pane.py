"""A titled box around a list or a drawing."""

from collections.abc import Sequence
from typing import Any, cast

from rich.console import RenderableType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.widgets.boxes import Canvas
from bitacorista_tui.console.widgets.component import Component
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.system.wording import t


class Pane(Component, Widget):
    class Selected(Message):
        """The person pointed at something, for the other panes to show."""

        def __init__(self, pane: "Pane") -> None:
            super().__init__()
            self.pane = pane

    def __init__(self, rows: Rows[Any], *others: Widget, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.list, self._others = rows, others
        self.is_silent = False
        self._titles = {"border_title": "", "border_subtitle": ""}
        self.name_as(title)

    def compose(self) -> Any:
        return [self.list, *self._others]

    @property
    def selection(self) -> Selection:
        return Selection()

    def chosen(self) -> Sequence[Entry]:
        """The entries that an action here is meant for."""
        return [entry] if (entry := self.selection.entry) else []

    def note(self) -> str:
        """For the bottom border."""
        return ""

    def enter(self) -> None:
        self.screen.set_focus(self.list, scroll_visible=False)

    def fall_silent(self, is_silent: bool = True) -> None:
        """A pane with nothing to say takes no room, unless the person has gone to it."""
        self.is_silent = is_silent
        self.set_class(is_silent and not self._holds_focus, "-silent")

    @property
    def _holds_focus(self) -> bool:
        return self.screen.focused is not None and self in self.screen.focused.ancestors

    def on_descendant_blur(self) -> None:
        if self.screen.focused:  # not when the whole window lost the focus
            self.fall_silent(self.is_silent)

    def name_as(self, *words: str) -> None:
        self._write_on("border_title", " · ".join(filter(None, words)))

    def on_rows_moved(self) -> None:
        self.post_message(self.Selected(self))

    def on_rows_viewed(self) -> None:
        arrows = "↑" * self.list.more_above + "↓" * self.list.more_below
        self._write_on("border_subtitle", f"{self.note()} {arrows}")

    def _write_on(self, border: str, text: str) -> None:
        if (text := printable(one_line(text))) != self._titles[border]:
            self._titles[border] = text
            setattr(self, border, Content(text))


class TextPane(Pane):
    list: Canvas

    def __init__(self, *others: Widget, id: str) -> None:
        super().__init__(Canvas(), *others, id=id)

    def show(self, drawing: RenderableType, *title: str, keep_place: bool = False) -> None:
        self.name_as(*title)
        self.list.update(drawing, keep_place=keep_place)


class MarkingPane(Pane):
    """Each row has an entry, and several can be marked to act on at once."""

    def entry_of(self, row: Any) -> Entry:
        return cast(Entry, row.entry)

    @property
    def selection(self) -> Selection:
        return Selection(self.list.current and self.entry_of(self.list.current))

    def chosen(self) -> Sequence[Entry]:
        return self.memory.entries.many(self.entry_of(row).number for row in self.list.chosen())

    def note(self) -> str:
        return t("{} marked", len(self.list.marked)) if self.list.marked else ""

    def do_mark(self) -> None:
        self.list.toggle_mark()
