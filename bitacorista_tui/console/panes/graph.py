"""The selected entry's neighbourhood, two edges deep. Enlarged, it is drawn too, with its versions and evidence."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from bitacorista_tui.console.diagram import Diagram, relation
from bitacorista_tui.console.drawing import BLANK, Hanging, aside, line, named, stack
from bitacorista_tui.console.host import Hint, Selection
from bitacorista_tui.console.widgets.boxes import Label
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.memory.graph import BLAST_DEPTH, WIDEST_WALK, Neighbour
from bitacorista_tui.system.wording import counted, t

MOST_EXPANDED = 8  # neighbours whose own are listed, and how many of those
MOST_NAMED = 6
LABEL_WIDTH = 14


class Branch(NamedTuple):
    entry: Entry
    guide: str = ""
    via: Neighbour | None = None  # None for the root
    is_direct: bool = False


class Branches(Rows[Branch]):
    def identity(self, row: Branch) -> object:
        return row.entry.number, row.via and row.via.edge[:3]

    def draw(self, row: Branch, width: int) -> RenderableType:
        if row.via is None:
            alone = aside(t("No edges. Press {} to link it.", self.key("link")))
            return stack(named(row.entry), None if self.rows[1:] else alone)
        words, style = relation(row.via.edge)
        arrow = f"{words} ▸ " if row.via.outgoing else f"◂ {words} "
        return line((row.guide, "faint"), (arrow, style), named(row.entry))

    def draw_empty(self) -> RenderableType:
        return aside(t("Select an entry to see what it is linked to."))

    def reload(self) -> None:
        self.forget_drawings()


class GraphPane(Pane):
    list: Branches

    def __init__(self) -> None:
        self.picture = Label(id="picture")
        super().__init__(Branches(), self.picture, title=t("Graph"), id="graph")
        self.root: Entry | None = None
        self._neighbours: tuple[Neighbour, ...] = ()

    @property
    def selection(self) -> Selection:
        return Selection(self.list.current and self.list.current.entry)

    def hints(self) -> Hints:
        return ("open", t("centre")), "link", *("unlink",) * bool(self.list.current and self.list.current.via)

    def show(self, root: Entry | None) -> None:
        is_same = bool(root and self.root and root.number == self.root.number)
        self.root = root
        near = self.memory.graph.neighbours(root.number) if root else []
        stated = {neighbour.entry.number for neighbour in near if neighbour.edge.kind != Link.SIMILAR}
        self._neighbours = tuple(n for n in near if n.edge.kind != Link.SIMILAR or n.entry.number not in stated)
        self.list.forget_drawings()
        self.list.show([Branch(root), *self._branches(root)] if root else [], None if is_same else 0)
        self.fall_silent(not stated)
        self._draw_picture()

    def do_open(self) -> None:
        self.show(self.selection.entry)
        self.post_message(self.Selected(self))

    def do_left(self) -> None:
        self._to_side(outgoing=False)

    def do_right(self) -> None:
        self._to_side(outgoing=True)

    def do_unlink(self) -> None:
        if not (self.list.current and (via := self.list.current.via)):
            raise Hint(t("Select an edge first."))
        self.memory.graph.unlink(*via.edge[:3])
        self.host.say(t("Removed the edge. {} undoes it.", self.key("undo")))

    def on_rows_moved(self) -> None:
        self._draw_picture()

    def on_resize(self) -> None:
        self._draw_picture()

    def _to_side(self, outgoing: bool) -> None:
        """From the other side, it stops at the centre first."""
        current = self.list.current
        sides = [row.via.outgoing if row.via and row.is_direct else None for row in self.list.rows]
        is_opposite = current and current.via and sides[self.list.cursor] is not outgoing
        if is_opposite or outgoing in sides:
            self.list.go_to(0 if is_opposite else sides.index(outgoing))
            self.list.post_message(Rows.Moved())

    def _branches(self, root: Entry) -> Iterator[Branch]:
        shown = {root.number, *(neighbour.entry.number for neighbour in self._neighbours)}
        for index, near in enumerate(self._neighbours):
            is_last = near is self._neighbours[-1]
            yield Branch(near.entry, "└ " if is_last else "├ ", near, is_direct=True)
            if index < MOST_EXPANDED and near.edge.kind != Link.SIMILAR:
                stated = (n for n in self.memory.graph.neighbours(near.entry.number) if n.edge.kind != Link.SIMILAR)
                further = [far for far in stated if far.entry.number not in shown][:MOST_EXPANDED]
                shown.update(far.entry.number for far in further)
                for far in further:
                    yield Branch(far.entry, ("  " if is_last else "│ ") + ("└ " if far is further[-1] else "├ "), far)

    def _draw_picture(self) -> None:
        if not self.screen.has_class("-zoomed"):
            return
        via = self.list.current and self.list.current.via
        most = max(2, (self.size.height - 13) // 2)
        diagram = self.root and Diagram(self.root, [*self._neighbours], via.edge if via else None, most)
        self.picture.update(stack(BLANK, diagram, BLANK, *self._findings(self.root), BLANK) if self.root else BLANK)

    def _findings(self, root: Entry) -> Iterator[RenderableType]:
        graph, number = self.memory.graph, root.number
        versions, evidence, reach = graph.versions(number), graph.evidence(number), graph.blast_radius(number)
        reached = counted(min(reach, WIDEST_WALK), "entry", "entries")
        findings = {
            t("Versions"): _listed(versions[-MOST_NAMED:] if versions[1:] else [], " → "),
            t("For"): _listed(evidence.supports, ", "),
            t("Against"): _listed(evidence.contradicts, ", "),
            t("Blast radius"): line(t("{} within {} edges", reached, BLAST_DEPTH), "+" * (reach >= WIDEST_WALK)),
        }
        for label, text in findings.items():
            yield Hanging(line(" ", (label.ljust(LABEL_WIDTH), "muted")), line(text))


def _listed(entries: list[Entry], separator: str) -> Text:
    more = f" +{len(entries) - MOST_NAMED}" if entries[MOST_NAMED:] else "" if entries else "—"
    return line(line((separator, "muted")).join(map(named, entries[:MOST_NAMED])), (more, "muted"))
