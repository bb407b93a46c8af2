"""The main screen. It keeps the panes linked: what is selected in one is shown in the others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from textual import events

from bitacorista_tui.console.actions import Keymap
from bitacorista_tui.console.drafts import Draft
from bitacorista_tui.console.panes.chat import ChatPane
from bitacorista_tui.console.panes.detail import DetailPane
from bitacorista_tui.console.panes.discards import DiscardsPane
from bitacorista_tui.console.panes.entries import EntriesPane
from bitacorista_tui.console.panes.graph import GraphPane
from bitacorista_tui.console.panes.search import SearchPane
from bitacorista_tui.console.panes.welcome import WelcomePane
from bitacorista_tui.console.screens.verdicts import Verdicts
from bitacorista_tui.console.widgets.pane import Pane, Selection
from bitacorista_tui.console.widgets.sources import FIRST
from bitacorista_tui.domain.records import Alert, Entry, Session
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import t

MAIN_KEYS = "confirm", "reject", "merge", "undo", "copy", "search"


class Home(Verdicts):
    def __init__(self, memory: Memory, keymap: Keymap) -> None:
        self.chat = ChatPane(Draft(memory.path), t("{}  write or paste a message", keymap.shown("write")))
        self.entries, self.discards = EntriesPane(), DiscardsPane()
        self.graph, self.detail = GraphPane(), DetailPane()
        self.search = SearchPane(t("{}  search", keymap.shown("search")))
        self.welcome = WelcomePane()
        super().__init__(self.chat, self.entries, self.discards, self.graph, self.detail, self.search, self.welcome)
        self._came_from: Pane = self.entries
        self._entered: Pane = self.entries

    def start(self) -> None:
        is_new = self._is_empty() and not self.chat.composer.text
        self.entries.point_at_newest()
        self.visit(self.welcome if is_new else self.entries)
        self._link(self.entries, move=False)

    def hints(self) -> tuple[str, ...]:
        if self.pane is self.welcome or self.app.is_typing:
            return *self.pane.hints(), "palette", "help"
        if self.has_class("-zoomed"):
            return "back", *self.pane.hints(), *MAIN_KEYS, "help"
        return *MAIN_KEYS, *self.pane.hints(), "review", "resumen", "zoom", "palette", "quit", "help"

    def tab_order(self) -> list[Pane]:
        return [pane for pane in self.panes if pane is not self.welcome]

    def visit(self, pane: Pane) -> None:
        self.set_class(pane is self.welcome, "-welcoming")
        super().visit(pane)
        self._note_focus()

    def on_descendant_focus(self) -> None:
        self._note_focus()

    def _note_focus(self) -> None:
        if (pane := self.pane) is not self._entered:
            self._came_from, self._entered = self._entered, pane
            self.body.set_class(pane is self.search, "-searching")
            if pane in (self.chat, self.entries, self.discards):
                self._link(pane, move=False)

    # Keeping the panes linked

    def keep_up(self) -> None:
        super().keep_up()
        if self.has_class("-welcoming"):
            self.welcome.keep_up()

    def reload(self) -> None:
        if self.pane is self.welcome and not self._is_empty():
            self.start()
        if self.pane in (self.chat, self.entries, self.discards):
            self._link(self.pane, move=False)
        else:
            self.graph.show(self._fresh(self.graph.root))
            self.detail.show(self._fresh(self.graph.selection.entry if self.pane is self.graph else self.detail.entry))

    def on_pane_selected(self, message: Pane.Selected) -> None:
        self._link(message.pane)
        self.app.catch_up()

    def _link(self, source: Pane, *, move: bool = True) -> None:
        self._show(source.selection, source, move=move and source is not self.chat)

    def _show(self, selection: Selection, source: Pane | None = None, *, move: bool = True) -> None:
        entry = self._fresh(selection.entry)
        self.detail.show(entry)
        self.chat.show(selection._replace(entry=entry), move=move)
        if source is not self.graph:
            self.graph.show(entry)
        if entry and source not in (self.entries, self.discards):
            self.entries.point_at(entry)
        if entry and entry.ruled_out and source is not self.discards:
            self.discards.point_at(entry)

    def _fresh(self, entry: Entry | None) -> Entry | None:
        return next(iter(self.memory.entries.many([entry.number])), None) if entry else None

    def _is_empty(self) -> bool:
        return not (self.memory.log.before(limit=1) or self.memory.entries.matching(1, hidden=True))

    def jump(self, selection: Selection, *, to_entry: bool = False) -> None:
        """Goes to an entry, or to the exchange. Whatever filter would hide it is lifted."""
        self.app.go_home()
        if (session := self.app.session) and selection.exchange:
            self.show_session(session if self.memory.log.get(selection.exchange).session == session.id else None)
        if to_entry:
            self.entries.use_view({})
        self.visit(self.entries if to_entry else self.chat)
        self._show(selection)

    def show_session(self, session: Session | None) -> None:
        self.app.go_home()
        self.app.session, self.is_stale = session, True
        self.chat.list.following = True
        for pane in (self.entries, self.discards):
            pane.list.marked.clear()
            pane.list.go_to(FIRST)

    def show_newest(self) -> None:
        """After an import, unless the person has gone down the entries meanwhile."""
        if not (self.entries.list.more_above or self.entries.list.marked):
            self.entries.point_at_newest()
            self.discards.list.go_to(FIRST)
            self.is_stale = True

    def decided(self, message: str, entries: Sequence[Entry] = ()) -> None:
        super().decided(message, entries)
        if entries and self.pane is not self.graph:
            self._show(Selection(entries[0]), move=False)

    def selected_alert(self) -> Alert | None:
        return self.chat.alert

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
        elif self.has_class("-zoomed"):
            self.do_zoom()
            if pane in (self.detail, self.graph):
                self.visit(self._came_from if self._came_from is not self.welcome else self.entries)
        elif pane in (self.search, self.welcome, self.detail, self.graph):
            self.visit(self.entries)
        else:
            self.chat.list.follow()

    def do_open(self) -> None:
        self._enlarge(self.detail)

    def do_graph(self) -> None:
        self._enlarge(self.graph)

    def _enlarge(self, pane: Pane) -> None:
        entry = self.chosen()[0] if not self.pane.list.marked else self.pane.selection.entry
        self.add_class("-zoomed")
        self.visit(pane)
        self._show(Selection(entry), move=False)

    def do_write(self) -> None:
        self.visit(self.chat)
        self.set_focus(self.chat.composer)

    def on_paste(self, event: events.Paste) -> None:
        if not self.app.is_typing:
            self.do_write()
            self.chat.composer.take_paste(event.text)

    def do_add(self) -> None:
        from bitacorista_tui.console.dialogs.entries import add_dialog

        row = self.chat.list.current if self.pane is self.chat else None
        done = partial(self._made, t("Added {}."))
        self.app.open(add_dialog(self.memory, row.exchange if row else None, done, self.app.open))

    def do_delete(self) -> None:
        if self.pane is self.chat and (row := self.chat.list.current):
            n = row.exchange.n
            self.ask_to_erase(t("exchange {} and its entries", n), partial(self.memory.upkeep.delete_exchange, n))
        else:
            super().do_delete()

    def do_to_chat(self) -> None:
        self.visit(self.chat)

    def do_to_entries(self) -> None:
        self.visit(self.entries)

    def do_to_discards(self) -> None:
        self.visit(self.discards)

    def do_to_graph(self) -> None:
        self.visit(self.graph)

    def do_to_detail(self) -> None:
        self.visit(self.detail)
