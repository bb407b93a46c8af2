"""A list of any length whose rows may be of any height. It reads and draws only what is on screen."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.segment import Segment
from textual import events
from textual.cache import LRUCache
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bitacorista_tui.console.drawing import BLANK
from bitacorista_tui.console.widgets.part import Part
from bitacorista_tui.console.widgets.sources import FIRST, LAST, walk_list

T = TypeVar("T", bound=Hashable)
SCROLL_STEP = 3  # lines
CACHED_ROWS = 300


class Place(NamedTuple):
    """A line of a row."""

    position: int
    line: int


TOP = Place(FIRST, 0)
SPACE = Strip([], 0)


class Rows(Part, Widget, Generic[T], can_focus=True):
    """Subclasses give `draw`, and either call `show` with a list or give `walk`. Equal rows must draw alike."""

    ALLOW_SELECT = False
    GUTTER = 1  # columns, for the cursor and marks
    IS_SPACED = False  # whether rows are blocks of text: set apart by a blank line, and never shaded

    class Moved(Message):
        """The person moved the cursor."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Rows.Moved)

    class Viewed(Message):
        """Other lines are on screen."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.rows: Sequence[T] = ()
        self.cursor = FIRST
        self.current: T | None = None
        self.marked: dict[Hashable, T] = {}
        self.following = False  # whether it keeps to its end
        self.more_above = self.more_below = False
        self._top = TOP
        self._must_reveal = False
        self._view: list[tuple[Place, T, Strip]] | None = None
        self._drawn: LRUCache[tuple[T, int], list[Strip]] = LRUCache(CACHED_ROWS)

    def draw(self, row: T, width: int) -> RenderableType:
        raise NotImplementedError

    def draw_empty(self) -> RenderableType:
        return BLANK

    def walk(self, start: int, step: int) -> Iterator[tuple[int, T]]:
        return walk_list(self.rows, start, step)

    def identity(self, row: T) -> Hashable:
        """What stays the same when a row changes."""
        return row

    def show(self, rows: Sequence[T], cursor: int | None = None) -> None:
        """Unless told where, the cursor stays on its row, or else in its place."""
        if cursor is None and self.current is not None:
            wanted = self.identity(self.current)
            cursor = next((index for index, row in enumerate(rows) if self.identity(row) == wanted), None)
        self.rows = rows
        self.go_to(self.cursor if cursor is None else cursor)

    def reload(self) -> None:
        self._settle(LAST if self.following else self.cursor)

    def go_to(self, position: int) -> None:
        self._must_reveal, self.following = True, False
        self._settle(position)

    def chosen(self) -> list[T]:
        return list(self.marked.values()) or ([] if self.current is None else [self.current])

    def toggle_mark(self) -> None:
        if self.current is not None:
            if self.marked.pop(identity := self.identity(self.current), None) is None:
                self.marked[identity] = self.current
            self.redraw()
            self.do_down()

    def redraw(self) -> None:
        self._view = None
        self.refresh()

    def do_down(self) -> None:
        self._step(1)

    def do_up(self) -> None:
        self._step(-1)

    def do_page_down(self) -> None:
        self._turn_page(1)

    def do_page_up(self) -> None:
        self._turn_page(-1)

    def do_first(self) -> None:
        self._move(FIRST)

    def do_last(self) -> None:
        self._move(LAST)
        self._top, self._must_reveal = self._above_end(LAST, self.size.height), False

    def reached_end(self) -> None:
        """The person has tried to go past the last line."""

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self._scroll(SCROLL_STEP)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self._scroll(-SCROLL_STEP)

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None and offset.y < len(view := self._lines()):
            self._move(view[offset.y][0].position)
            self._must_reveal = False
            if event.chain == 2 or not self.can_focus:
                await self.app.perform("open")

    def on_resize(self) -> None:
        self._must_reveal = self.GUTTER > 0
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._view = None

    def forget_drawings(self) -> None:
        self._drawn.clear()
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        lines = (strip for _, row in self.walk(FIRST, 1) for strip in self._strips(row, width))
        return len(list(islice(lines, viewport.height))) or len(self._empty_strips(width))

    def render_line(self, y: int) -> Strip:
        view, width, style = self._lines(), self.size.width, self.rich_style
        if y >= len(view):
            empty = [] if view else self._empty_strips(width)
            return (empty[y] if y < len(empty) else Strip.blank(width)).apply_style(style)
        place, row, strip = view[y]
        if not self.GUTTER:
            return strip.apply_style(style)
        styles, is_current = self.app.painter.get_style, place.position == self.cursor
        is_current = is_current and strip is not SPACE
        is_active = self.has_focus or not self.can_focus
        sign = "◆" if self.identity(row) in self.marked and not place.line else "▌" if is_current else " "
        gutter = Segment(sign.ljust(self.GUTTER), styles("cursor" if is_active else "faint"))
        if is_current and is_active and not self.IS_SPACED:
            style += styles("selected")
        return Strip([gutter, *strip], self.GUTTER + strip.cell_length).extend_cell_length(width).apply_style(style)

    def _settle(self, position: int) -> None:
        """Puts the cursor on the row at that position, or on the nearest."""
        found = next(self.walk(position, 1), None) or next(self.walk(position, -1), None)
        self.cursor, self.current = found or (FIRST, None)
        self.redraw()

    def _move(self, position: int) -> None:
        self.go_to(position)
        self.post_message(self.Moved())

    def _step(self, step: int) -> None:
        """A row that is taller than the view is scrolled through before the cursor leaves it."""
        view = self._lines()
        if view and view[0][0].position == view[-1][0].position == self.cursor and self._has_more(step):
            edge, row, _ = view[-1 if step > 0 else 0]
            if 0 <= edge.line + step < len(self._strips(row)):
                self._scroll(step * SCROLL_STEP)
                return
        if neighbour := next(self.walk(self.cursor + step, step), None):
            self._move(neighbour[0])
        elif step > 0:
            self.reached_end()

    def _turn_page(self, step: int) -> None:
        self._lines()
        if not self._has_more(step):
            self.do_last() if step > 0 else self.do_first()
            return
        self._scroll(step * max(1, self.size.height - 1))
        self._move(self._lines()[-1 if step > 0 else 0][0].position)
        self._must_reveal = False

    def _has_more(self, step: int) -> bool:
        return self.more_below if step > 0 else self.more_above

    def _scroll(self, lines: int) -> None:
        if not (view := self._lines()):
            return
        if lines > 0 and not self.more_below:
            self.reached_end()
        elif self._has_more(lines):
            top, row, _ = view[0]
            if lines > 0:
                self._top = self._from(top, lines + 1)[-1][0]
            else:
                self._top = self._above_end(top.position, len(self._strips(row)) - top.line - lines)
            self.following = False
            self.redraw()

    def _lines(self) -> list[tuple[Place, T, Strip]]:
        if self._view is None:
            self._view = []
            if self.size.height:
                with self.app.reporting():
                    self._view = self._lay_out(self.size.height)
                self.post_message(self.Viewed())
        return self._view

    def _lay_out(self, height: int) -> list[tuple[Place, T, Strip]]:
        if self.following:
            self._top = self._above_end(LAST, height)
        elif self._must_reveal:
            self._top = min(max(self._top, self._above_end(self.cursor, height)), Place(self.cursor, 0))
        self._must_reveal = False
        lines = self._from(self._top, height + 1)
        if len(lines) < height and self._top != TOP:
            self._top = self._above_end(LAST, height)
            lines = self._from(self._top, height + 1)
        self.more_below = len(lines) > height
        self.more_above = self._top != TOP and bool(self._top.line or next(self.walk(self._top.position - 1, -1), None))
        self._top = self._top if self.more_above else TOP
        return lines[:height]

    def _from(self, top: Place, count: int) -> list[tuple[Place, T, Strip]]:
        lines = (
            (Place(position, index), row, strip)
            for position, row in self.walk(top.position, 1)
            for index, strip in islice(enumerate(self._strips(row)), top.line if position == top.position else 0, None)
        )
        return list(islice(lines, count))

    def _above_end(self, position: int, lines: int) -> Place:
        """The place that is so many lines above the end of a row."""
        for earlier, row in self.walk(position, -1):
            lines -= len(self._strips(row))
            if lines <= 0:
                return Place(earlier, -lines)
        return TOP

    def _strips(self, row: T, width: int | None = None) -> list[Strip]:
        width = max(1, (width or self.size.width) - self.GUTTER)
        if (strips := self._drawn.get((row, width))) is None:
            strips = self._drawn[row, width] = self.app.paint(self.draw(row, width), width) + [SPACE] * self.IS_SPACED
        return strips

    def _empty_strips(self, width: int) -> list[Strip]:
        margin = Strip.blank(1 if self.GUTTER else 0)
        return [margin + strip for strip in self.app.paint(self.draw_empty(), width - margin.cell_length)]


class Sheet(Rows[int]):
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


class Label(Sheet, can_focus=False):
    """A drawing that the focus skips."""
