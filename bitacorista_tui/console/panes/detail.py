"""The selected entry, explained. Enlarged, it adds how the entry was detected and each change since."""

from bitacorista_tui.console.cards import card, workings
from bitacorista_tui.console.drawing import aside, stack
from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import TextPane
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.system.wording import display, t


class DetailPane(TextPane):
    def __init__(self) -> None:
        super().__init__(id="detail")
        self.entry: Entry | None = None
        self._is_whole = False

    @property
    def selection(self) -> Selection:
        return Selection(self.entry)

    def hints(self) -> Hints:
        return ("edit",)

    def explain(self, entry: Entry | None) -> None:
        is_same = bool(entry and self.entry and entry.number == self.entry.number)
        self.entry, self._is_whole = entry, self.has_class("-enlarged")
        self.fall_silent(entry is None)
        if entry:
            body = stack(card(self.memory, entry), workings(self.memory, entry) if self._is_whole else None)
            self.show(body, f"{entry.id} {display(entry.tipo)}", display(entry.estado), keep_place=is_same)
        else:
            self.show(aside(t("Select an entry to see its words and its history.")), t("Detail"))

    def note(self) -> str:
        is_short = self.entry and not self._is_whole
        return t("{} for its history", self.key("open")) if is_short else ""

    def on_resize(self) -> None:
        if self._is_whole != self.has_class("-enlarged"):
            self.explain(self.entry)
