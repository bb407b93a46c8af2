"""The two lists of entries, newest first: all of them or those in one state, and what is ruled out."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from bitacorista_tui.console.drawing import STATES, aside, glyph, line, stack
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import MarkingPane
from bitacorista_tui.console.widgets.rows import FIRST, PAGE, Rows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, PASSING_TIPOS, Estado
from bitacorista_tui.system.wording import display, t

TYPE_WIDTH = 11
ROOMY = 56  # columns, from which the types are shown
VIEWS: list[dict[str, Any]] = [
    {},
    *({"estado": estado} for estado in Estado),
    {"estado": Estado.OBSOLETE, "hidden": True},
    *({"tipo": tipo} for tipo in PASSING_TIPOS),
]


class EntryRows(Rows[Entry]):
    """An entry's position is minus its number."""

    def __init__(self, **conditions: Any) -> None:
        super().__init__()
        self.conditions = conditions

    def walk(self, start: int, step: int) -> Iterator[tuple[int, Entry]]:
        rows = super().walk(start, step)
        return (row for row in rows if row[1].tipo not in PASSING_TIPOS or "tipo" in self.conditions)

    def identity(self, row: Entry) -> int:
        return row.number

    def draw(self, row: Entry, width: int) -> RenderableType:
        is_faded = row.estado == Estado.OBSOLETE or row.tipo in PASSING_TIPOS
        tipo = f"{display(row.tipo):{TYPE_WIDTH}} " if width >= ROOMY else ""
        tags = "".join(f" #{tag}" for tag in row.tags)
        style = "muted" if is_faded else STATES[row.estado][1]
        pieces = (f" {row.id} ", "muted"), (tipo, style), (row.resumen, "muted" if is_faded else ""), (tags, "relation")
        return line(glyph(row), *pieces)

    def draw_empty(self) -> RenderableType:
        if self.conditions:
            return aside(t("None of these. Press {} for the next.", self.key("filter")))
        return aside(t("Decisions land here as you talk. Try “We decided to use Vue.”"))

    def page(self, start: int, step: int) -> list[tuple[int, Entry]]:
        bound: dict[str, Any] = {"below": 1 - start} if step > 0 else {"above": -start - 1, "oldest": True}
        page = self.memory.entries.matching(PAGE, session=self.session, **self.conditions, **bound)
        return [(-entry.number, entry) for entry in page[::-step]]


class EntryListPane(MarkingPane):
    list: EntryRows

    def entry_of(self, row: Entry) -> Entry:
        return row

    def point_at(self, entry: Entry) -> None:
        """If it is listed."""
        found = next(self.list.walk(-entry.number, 1), None)
        if found and found[1].number == entry.number:
            self.list.go_to(found[0])


class EntriesPane(EntryListPane):
    def __init__(self) -> None:
        super().__init__(EntryRows(), id="entries")

    def reload(self) -> None:
        view = self.list.conditions
        only = [display(view[name]) for name in ("tipo", "estado") if name in view]
        self.name_as(t("Entries"), *only, t("with the dismissed and forgotten") if "hidden" in view else "")

    def hints(self) -> Hints:
        return ("filter",)

    def reveal(self, entry: Entry) -> None:
        """Changes to a view that lists it."""
        is_hidden = entry.ending in HIDDEN_ENDINGS
        view = {"tipo": entry.tipo} if entry.tipo in PASSING_TIPOS else {}
        self.use_view({"estado": Estado.OBSOLETE, "hidden": True} if is_hidden else view)

    def do_filter(self) -> None:
        self.use_view(VIEWS[(VIEWS.index(self.list.conditions) + 1) % len(VIEWS)])
        self.post_message(self.Selected(self))

    def use_view(self, conditions: dict[str, Any]) -> None:
        self.list.conditions = conditions
        self.list.marked.clear()
        self.list.go_to(FIRST)
        self.reload()


class DiscardRows(EntryRows):
    """Each with its reason, and what holds instead."""

    def draw(self, row: Entry, width: int) -> RenderableType:
        ruling = self.memory.entries.ruling(row)
        sign = ("✗ ", "discarded") if ruling.confirmed else ("? ", "inferred")
        instead = f"  → {ruling.instead.label}" if ruling.instead else ""
        return stack(
            line(sign, (row.label, "bold"), (instead, "relation")),
            line("  ", (ruling.grounds or t("no reason given"), "muted")),
        )

    def draw_empty(self) -> RenderableType:
        return aside(t("Nothing is ruled out. Try “Drop React, too complex.”"))

    def reload(self) -> None:
        self.forget_drawings()  # what holds instead may have changed, though the row has not
        super().reload()


class DiscardsPane(EntryListPane):
    def __init__(self) -> None:
        super().__init__(DiscardRows(ruled_out=True), title=t("Discards"), id="discards")

    def reload(self) -> None:
        self.fall_silent(self.list.current is None)

    def hints(self) -> Hints:
        return ("revive",)
