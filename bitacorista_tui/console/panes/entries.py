"""The entries, newest first: all of them, or those in one state."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rich.console import RenderableType

from bitacorista_tui.console.drawing import STATES, aside, glyph, line
from bitacorista_tui.console.widgets.pane import Pane, Selection
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.console.widgets.sources import FIRST, walk_pages
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import ESTADOS, PASSING_TIPOS, Estado
from bitacorista_tui.system.wording import t

PAGE = 12
FEW = 4
TYPE_WIDTH = 14
ROOMY = 56  # columns, from which the types line up
VIEWS: list[dict[str, Any]] = [
    {},
    *({"estado": estado} for estado in ESTADOS),
    {"estado": Estado.OBSOLETE, "hidden": True},
]


class EntryRows(Rows[Entry]):
    """An entry's position is minus its number."""

    def __init__(self, **conditions: Any) -> None:
        super().__init__()
        self.conditions = conditions

    def walk(self, start: int, step: int) -> Iterator[tuple[int, Entry]]:
        return walk_pages(self._page, start, step)

    def identity(self, row: Entry) -> int:
        return row.number

    def draw(self, row: Entry, width: int) -> RenderableType:
        is_faded = row.estado == Estado.OBSOLETE or row.tipo in PASSING_TIPOS
        tipo, words = (row.tipo.ljust(TYPE_WIDTH), row.resumen) if width >= ROOMY else (row.tipo, row.label)
        tags = "".join(f" #{tag}" for tag in row.tags)
        style = "muted" if is_faded else STATES[row.estado][1]
        pieces = (f" {row.id} ", "muted"), (tipo, style), (f" {words}", "muted" if is_faded else ""), (tags, "relation")
        return line(glyph(row), *pieces)

    def draw_empty(self) -> RenderableType:
        if self.conditions:
            return aside(t("None in this state. Press {} for the next.", self.app.keymap.shown("filter")))
        return aside(t("Decisions land here as you talk. Try “We decided to use Vue.”"))

    def _page(self, start: int, step: int) -> list[tuple[int, Entry]]:
        bound: dict[str, Any] = {"below": 1 - start} if step > 0 else {"above": -start - 1, "oldest": True}
        session = self.app.session and self.app.session.id
        page = self.memory.entries.matching(PAGE, session=session, **self.conditions, **bound)
        return [(-entry.number, entry) for entry in page[::-step]]


class EntryListPane(Pane):
    list: EntryRows

    @property
    def selection(self) -> Selection:
        return Selection(self.list.current)

    def chosen(self) -> list[Entry]:  # type: ignore[valid-type]
        return self.memory.entries.many(entry.number for entry in self.list.chosen())

    def note(self) -> str:
        return t("{} marked", len(self.list.marked)) if self.list.marked else ""

    def point_at(self, entry: Entry) -> None:
        """If it is listed."""
        found = next(self.list.walk(-entry.number, 1), None)
        if found and found[1].number == entry.number:
            self.list.go_to(found[0])

    def do_mark(self) -> None:
        self.list.toggle_mark()


class EntriesPane(EntryListPane):
    def __init__(self) -> None:
        super().__init__(EntryRows(), id="entries")

    def reload(self) -> None:
        counts, view = self.memory.entries.stats().by_estado, self.list.conditions
        if view.get("hidden"):
            self.name_as(t("Entries"), t("OBSOLETO, dismissed and forgotten"))
        elif view:
            self.name_as(t("Entries"), t("only {}", f"{view['estado']} {counts.get(view['estado'], 0):,}"))
        else:
            is_roomy = self.size.width >= ROOMY
            names = {estado: estado if is_roomy else sign for estado, (sign, _) in STATES.items()}
            self.name_as(
                t("Entries"), *(f"{name} {counts[state]:,}" for state, name in names.items() if state in counts)
            )

    def on_resize(self) -> None:
        self.reload()

    def point_at_newest(self) -> None:
        """Passing over a few questions, which nobody needs to act on."""
        newest = islice(self.list.walk(FIRST, 1), FEW)
        self.list.go_to(next((position for position, entry in newest if entry.tipo not in PASSING_TIPOS), FIRST))

    def do_filter(self) -> None:
        self.use_view(VIEWS[(VIEWS.index(self.list.conditions) + 1) % len(VIEWS)])
        self.post_message(self.Selected(self))

    def use_view(self, conditions: dict[str, Any]) -> None:
        self.list.conditions = conditions
        self.list.marked.clear()
        self.list.go_to(FIRST)
        self.reload()
