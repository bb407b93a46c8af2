"""The panes: chat, entries, discards, graph, detail and search. What is selected in one is shown in the others."""

from collections.abc import Sequence

from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.panes.chat import ChatPane
from bitacorista_tui.console.panes.detail import DetailPane
from bitacorista_tui.console.panes.entries import DiscardsPane, EntriesPane
from bitacorista_tui.console.panes.graph import GraphPane
from bitacorista_tui.console.panes.search import SearchPane
from bitacorista_tui.console.screens.editing import Editing
from bitacorista_tui.console.widgets.component import Hints, is_typing
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import FIRST
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.system.wording import t

MAIN_KEYS = "confirm", "dismiss", "reject", "undo", "search"


class Browser(Editing):
    def __init__(self) -> None:
        self.chat, self.entries, self.discards = ChatPane(), EntriesPane(), DiscardsPane()
        self.graph, self.detail, self.search = GraphPane(), DetailPane(), SearchPane()
        super().__init__(self.chat, self.entries, self.discards, self.search, self.detail, self.graph)
        self._lists = self.chat, self.entries, self.discards
        self._last_list: Pane | None = None  # since the screen was last opened

    def start(self) -> None:
        self.entries.enter()
        self.entries.list.go_to(FIRST)
        self.discards.list.go_to(FIRST)
        self._link(self.entries)

    def start_over(self) -> None:
        self.chat.list.following = True
        for pane in (self.entries, self.discards):
            pane.list.marked.clear()
            pane.list.go_to(FIRST)
        self.visit(self.entries)

    def hints(self) -> Hints:
        if is_typing(self):
            return *self.pane.hints(), "palette", "help"
        if self.has_class("-zoomed"):
            return "back", *self.pane.hints(), *MAIN_KEYS, "help"
        return "back", *MAIN_KEYS, *self.pane.hints(), "merge", "copy", "zoom", "palette", "quit", "help"

    def visit(self, pane: Pane) -> None:
        super().visit(pane)
        self.on_descendant_focus()

    def on_descendant_focus(self) -> None:
        self.body.set_class(self.pane is self.search, "-searching")
        if self.pane in self._lists and self.pane is not self._last_list and not self.pane.is_silent:
            self._last_list = self.pane
            self._link(self.pane)

    # Keeping the panes linked

    def keep_up(self) -> None:
        super().keep_up()
        self.body.set_class(self.detail.has_class("-silent"), "-no-detail")

    def reload(self) -> None:
        if self.pane in self._lists:
            self._link(self.pane)
        else:
            self.graph.show(self._fresh(self.graph.root))
            self.detail.explain(
                self._fresh(self.graph.selection.entry if self.pane is self.graph else self.detail.entry)
            )

    def on_pane_selected(self, message: Pane.Selected) -> None:
        self._link(message.pane, move=message.pane is not self.chat)
        self.host.catch_up()

    def _link(self, source: Pane, *, move: bool = False) -> None:
        self._show(source.selection, source, move=move)

    def _show(self, selection: Selection, source: Pane | None = None, *, move: bool = True) -> None:
        """With no entry selected, the detail keeps to the list's, so that the panes do not shift at every key."""
        entry = self._fresh(selection.entry)
        self.detail.explain(explained := entry or self.entries.list.current)
        self.chat.show(selection._replace(entry=entry), move=move)
        if source is not self.graph:
            self.graph.show(explained)
        if entry and source not in (self.entries, self.discards):
            self.entries.point_at(entry)
        if entry and entry.ruled_out and source is not self.discards:
            self.discards.point_at(entry)

    def _fresh(self, entry: Entry | None) -> Entry | None:
        return next(iter(self.memory.entries.many([entry.number])), None) if entry else None

    def jump(self, selection: Selection, *, to_entry: bool = False) -> None:
        """Whatever filter would hide it is lifted."""
        if to_entry and selection.entry:
            self.entries.reveal(selection.entry)
        self.visit(self.entries if to_entry else self.chat)
        self._show(selection)

    def decided(self, message: str, entries: Sequence[Entry] = ()) -> None:
        super().decided(message, entries)
        if entries and self.pane is not self.graph:
            self._show(Selection(entries[0]), move=False)

    def write(self, pasted: str = "") -> None:
        self.visit(self.chat)
        self.set_focus(self.chat.composer)
        if pasted:
            self.chat.composer.take_paste(pasted)

    # Actions

    def do_back(self) -> None:
        """Undoes one thing at a time, the most recent kind first."""
        pane = self.pane
        if self.chat.cancel_reply():
            return
        if self.chat.composer.has_focus:
            self.chat.enter()
        elif pane.list.marked:
            pane.list.marked.clear()
            pane.list.redraw()
        elif pane not in self._lists and self._last_list:
            self.remove_class("-zoomed")
            self.visit(self._last_list)
        else:
            super().do_back()

    def on_screen_suspend(self) -> None:
        if self not in self.app.screen_stack:
            self._last_list = None
            self.remove_class("-zoomed")

    def do_open(self) -> None:
        self._enlarge(self.detail)

    def do_graph(self) -> None:
        self._enlarge(self.graph)

    def _enlarge(self, pane: Pane) -> None:
        entry = self.chosen()[0] if not self.pane.list.marked else self.pane.selection.entry
        self.add_class("-zoomed")
        self.visit(pane)
        self._show(Selection(entry), move=False)

    def do_add(self) -> None:
        row = self.chat.list.current if self.pane is self.chat else None
        self.add_entry(row.exchange if row else None)

    def do_delete(self) -> None:
        if self.pane is self.chat and (row := self.chat.list.current):
            n = row.exchange.n
            self.ask_to_erase(t("exchange {} and its entries", n), lambda: [self.memory.upkeep.delete_exchange(n)])
        else:
            super().do_delete()
