"""An entry in the middle, with what points to it on the left and what it points to on the right."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from bitacorista_tui.console.drawing import line, named
from bitacorista_tui.domain.records import Edge, Entry
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.memory.graph import Neighbour
from bitacorista_tui.system.wording import display, t

WIDEST_SIDE, WIDEST_BOX = 50, 36
WIRES = 4  # columns between a side and the box
# By whether a wire leaves upwards, downwards, to the left and to the right.
JOINTS = {"1100": "│", "0011": "─", "0110": "╮", "1010": "╯", "0101": "╭", "1001": "╰"}
JOINTS |= {"1110": "┤", "1101": "├", "0111": "┬", "1011": "┴", "1111": "┼"}
STYLES = {Link.CONTRADICTS: "discarded", Link.SUPPORTS: "firm", Link.SIMILAR: "muted"}


def relation(edge: Edge) -> tuple[str, str]:
    """A guessed edge is marked, like a guessed entry."""
    words = display(edge.kind) + ("?" if edge.proposed and edge.kind != Link.SIMILAR else "")
    return words, STYLES.get(edge.kind, "relation")


class Diagram:
    def __init__(self, centre: Entry, neighbours: list[Neighbour], selected: Edge | None, most: int) -> None:
        """Each side shows at `most` so many, around the selected one."""
        self.centre, self.selected = centre, selected
        sides = [[neighbour for neighbour in neighbours if neighbour.outgoing is side] for side in (False, True)]
        self.left, self.right = (self._window(side, most) for side in sides)
        self.left_out = len(sides[0]) - len(self.left), len(sides[1]) - len(self.right)
        self.middle = max(1, len(self.left) - 1, len(self.right) - 1)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        box = min(WIDEST_BOX, max(18, options.max_width // 4))
        side = min(WIDEST_SIDE, max(6, (options.max_width - box) // 2 - WIRES))
        margin = " " * ((options.max_width - box) // 2 - side - WIRES)
        for y in range(2 * self.middle + 2):
            left, right = self._node(self.left, y, side, True), self._node(self.right, y, side, False)
            yield line(
                margin, left, self._wires(self.left, y, True), self._box(y, box), self._wires(self.right, y), right
            )
        if any(self.left_out):
            left_more, right_more = (t("{} more", count) if count else "" for count in self.left_out)
            yield line(margin, (left_more.ljust(side + box + 2 * WIRES + 3) + right_more, "muted"))

    def _window(self, side: list[Neighbour], most: int) -> list[Neighbour]:
        at = next((index for index, neighbour in enumerate(side) if neighbour.edge == self.selected), 0)
        return side[max(0, at - most + 1) :][:most]

    def _rows(self, side: list[Neighbour]) -> range:
        return range(self.middle - len(side) + 1, self.middle + len(side), 2)

    def _node(self, side: list[Neighbour], y: int, width: int, is_left: bool) -> Text:
        """An entry on one line, and its relation on the next."""
        rows, lead = self._rows(side), "" if is_left else "─▶ "
        if y in rows:
            neighbour = side[rows.index(y)]
            text = named(neighbour.entry)
            text.truncate(width - (2 if is_left else len(lead)), overflow="ellipsis")
            text.stylize("highlight" if neighbour.edge == self.selected else "")
            return line((lead, "muted"), text, (" ".ljust(width - text.cell_len, "─") if is_left else "", "muted"))
        text = line(" " * (len(lead) + 2), relation(side[rows.index(y - 1)].edge)) if y - 1 in rows else line()
        text.truncate(width, overflow="ellipsis", pad=True)
        return text

    def _wires(self, side: list[Neighbour], y: int, is_left: bool = False) -> Text:
        rows = self._rows(side)
        if not rows or not rows[0] <= y <= rows[-1]:
            return line(" " * WIRES)
        to_node, to_box = y in rows, y == self.middle
        left, right = (to_node, to_box) if is_left else (to_box, to_node)
        joint = JOINTS["".join(str(int(way)) for way in (y > rows[0], y < rows[-1], left, right))]
        if is_left:
            return line((("─" if left else " ") + joint + ("─▶" if right else "  "), "muted"))
        return line((("──" if left else "  ") + joint + ("─" if right else " "), "muted"))

    def _box(self, y: int, width: int) -> Text:
        if abs(y - self.middle) > 1:
            return line(" " * width)
        if y != self.middle:
            corners = "╭╮" if y < self.middle else "╰╯"
            return line((corners[0] + "─" * (width - 2) + corners[1], "cursor"))
        text = named(self.centre)
        text.align("center", width - 4) if text.cell_len < width - 4 else text.truncate(width - 4, overflow="ellipsis")
        text.stylize("bold")
        return line(("│ ", "cursor"), text, (" ├" if self.right else " │", "cursor"))
