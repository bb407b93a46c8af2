"""A list of any length whose rows may be of any height. It reads and draws only what is on screen.

Each row has a position, which grows down the screen but may skip numbers.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bitacorista_tui.console.drawing import BLANK
from bitacorista_tui.console.widgets.component import Component

T = TypeVar("T", bound=Hashable)
Line = list[Segment]
FIRST, LAST = -(2**61), 2**61  # positions
PAGE = 12  # rows
SCROLL_STEP = 3  # lines
CACHED_ROWS = 300


class Spot(NamedTuple):
    """A line of a row."""

    position: int
    line: int


class Margin(list[Segment]):
    """A line above or below a row, which the cursor does not cover."""


TOP = Spot(FIRST, 0)


class Rows(Component, Widget, Generic[T], can_focus=True):
    """Subclasses give `draw`, and either call `show` with a list or give `page`. Equal rows must draw alike."""

    ALLOW_SELECT = False
    GUTTER = 1  # a column for the cursor and marks, or none
    KEEPS_CURSOR = True  # whether the cursor shows while another list has the focus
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
        self._shows_cursor = True
        self._view: list[tuple[Spot, T, Line]] | None = None
        self._frame: list[Line] | None = None  # as last painted
        self._base_style = Style()
        self._is_due = False
        self._drawn: LRUCache[tuple[T, int], list[Line]] = LRUCache(CACHED_ROWS)

    def draw(self, row: T, width: int) -> RenderableType:
        raise NotImplementedError

    def draw_empty(self) -> RenderableType:
        return BLANK

    def caption(self, row: T) -> RenderableType | None:
        """What stands above a row, such as a heading."""
        return None

    def page(self, start: int, step: int) -> list[tuple[int, T]]:
        """The next few rows and their positions, from `start` itself on: down if the step is 1, up if it is -1."""
        count = len(self.rows)
        indexes = range(max(0, start), count) if step > 0 else range(min(start, count - 1), -1, -1)
        return [(index, self.rows[index]) for index in indexes[:PAGE]]

    def walk(self, start: int, step: int) -> Iterator[tuple[int, T]]:
        while rows := self.page(start, step):
            yield from rows
            start = rows[-1][0] + step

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
        """Several calls in one action cost one repaint."""
        self._view = None
        if not self._is_due:
            self._is_due = self.call_later(self._repaint)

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

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None and offset.y < len(view := self._lines()):
            self._move(view[offset.y][0].position)
            self._must_reveal = False
            if event.chain == 2 or not self.can_focus:
                self.host.perform("open")

    def on_resize(self) -> None:
        self._must_reveal |= self.GUTTER > 0 and self._shows_cursor
        self._frame = None
        self.redraw()

    def on_focus(self) -> None:
        self._frame = None

    on_blur = on_focus

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._frame = None

    def forget_drawings(self) -> None:
        self._drawn.clear()
        self.redraw()
        if self.styles.height and self.styles.height.is_auto:
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        lines = (line for _, row in self.walk(FIRST, 1) for line in self._lines_of(row, width))
        return len(list(islice(lines, viewport.height))) or len(self._empty_lines(width))

    def render_line(self, y: int) -> Strip:
        if self._frame is None:
            self._frame, self._base_style = self._compose_frame(), self.rich_style
        segments = Segment.adjust_line_length(self._frame[y] if y < len(self._frame) else [], self.size.width)
        return Strip(Segment.apply_style(segments, self._base_style), self.size.width)

    def _repaint(self) -> None:
        """Only the lines that changed."""
        self._is_due = False
        if (before := self._frame) is None:
            self.refresh()
            return
        self._frame = self._compose_frame()
        if rows := [y for y, (old, new) in enumerate(zip_longest(before, self._frame)) if old != new]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in rows))

    def _compose_frame(self) -> list[Line]:
        view = [self._with_gutter(*shown) if self.GUTTER else shown[2] for shown in self._lines()]
        return view or self._empty_lines(self.size.width)

    def _with_gutter(self, place: Spot, row: T, line: Line) -> Line:
        is_current = place.position == self.cursor and (self.KEEPS_CURSOR or self.has_focus)
        is_marked = self.identity(row) in self.marked
        if isinstance(line, Margin) or not (is_current or is_marked):
            return [Segment(" " * self.GUTTER), *line]
        styles, is_active = self.host.painter.get_style, self.has_focus or not self.can_focus
        line = [Segment("◆" if is_marked else "▌", styles("cursor" if is_active else "faint")), *line]
        is_shaded = is_current and is_active and not self.IS_SPACED
        return list(Segment.apply_style(line, styles("selected"))) if is_shaded else line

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
            if 0 <= edge.line + step < len(self._lines_of(row)):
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
                self._top = self._above_end(top.position, len(self._lines_of(row)) - top.line - lines)
            self.following = False
            self.redraw()

    def _lines(self) -> list[tuple[Spot, T, Line]]:
        if self._view is None:
            self._view = []
            if self.size.height:
                with self.host.reporting():
                    self._view = self._lay_out(self.size.height)
                self.post_message(self.Viewed())
        return self._view

    def _lay_out(self, height: int) -> list[tuple[Spot, T, Line]]:
        if self.following:
            self._top = self._above_end(LAST, height)
        elif self._must_reveal:
            self._top = min(max(self._top, self._above_end(self.cursor, height)), Spot(self.cursor, 0))
        self._must_reveal = False
        lines = self._from(self._top, height + 1)
        if len(lines) < height and self._top != TOP:
            self._top = self._above_end(LAST, height)
            lines = self._from(self._top, height + 1)
        self.more_below = len(lines) > height
        self.more_above = self._top != TOP and bool(self._top.line or next(self.walk(self._top.position - 1, -1), None))
        self._top = self._top if self.more_above else TOP
        self._shows_cursor = any(place.position == self.cursor for place, _, _ in lines[:height])
        return lines[:height]

    def _from(self, top: Spot, count: int) -> list[tuple[Spot, T, Line]]:
        lines = (
            (Spot(position, index), row, line)
            for position, row in self.walk(top.position, 1)
            for index, line in islice(enumerate(self._lines_of(row)), top.line if position == top.position else 0, None)
        )
        return list(islice(lines, count))

    def _above_end(self, position: int, lines: int) -> Spot:
        """The place that is so many lines above the end of a row."""
        for earlier, row in self.walk(position, -1):
            lines -= len(self._lines_of(row))
            if lines <= 0:
                return Spot(earlier, -lines)
        return TOP

    def _lines_of(self, row: T, width: int | None = None) -> list[Line]:
        width = max(1, (width or self.size.width) - self.GUTTER)
        if (lines := self._drawn.get((row, width))) is None:
            caption = self.caption(row)
            above = [] if caption is None else map(Margin, self.paint(caption, width))
            lines = [*above, *self.paint(self.draw(row, width), width), *[Margin()] * self.IS_SPACED]
            self._drawn[row, width] = lines
        return lines

    def _empty_lines(self, width: int) -> list[Line]:
        return [[Segment(" " * self.GUTTER), *line] for line in self.paint(self.draw_empty(), width - self.GUTTER)]
