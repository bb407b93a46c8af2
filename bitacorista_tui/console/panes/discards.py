"""What is ruled out, why, and what holds instead."""

from rich.console import RenderableType

from bitacorista_tui.console.drawing import aside, line, stack
from bitacorista_tui.console.panes.entries import EntryListPane, EntryRows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.system.wording import t


class DiscardRows(EntryRows):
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

    def hints(self) -> tuple[str, ...]:
        return ("revive",)
