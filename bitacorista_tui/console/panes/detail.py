"""The selected entry, explained."""

from bitacorista_tui.console.cards import card, history
from bitacorista_tui.console.drawing import aside, stack
from bitacorista_tui.console.widgets.pane import Pane, Selection
from bitacorista_tui.console.widgets.rows import Sheet
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.system.wording import t


class DetailPane(Pane):
    list: Sheet

    def __init__(self) -> None:
        super().__init__(Sheet(), id="detail")
        self.entry: Entry | None = None

    @property
    def selection(self) -> Selection:
        return Selection(self.entry)

    def hints(self) -> tuple[str, ...]:
        return ("edit",)

    def show(self, entry: Entry | None) -> None:
        is_same = bool(entry and self.entry and entry.number == self.entry.number)
        self.entry = entry
        if entry:
            self.name_as(f"{entry.id} {entry.tipo}", entry.estado)
            self.list.update(stack(card(self.memory, entry), history(self.memory, entry)), keep_place=is_same)
        else:
            self.name_as(t("Detail"))
            self.list.update(aside(t("Select an entry to see its words, its rule and its history.")))
