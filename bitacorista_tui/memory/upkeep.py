"""Looking after a memory as a whole: creating, copying, and erasing for good."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Citation, Entry
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.memory.entries import Id
from bitacorista_tui.store import schema, upkeep
from bitacorista_tui.system.files import backup_name
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory


class Erased(NamedTuple):
    entries: list[str]
    exchanges: list[int]


class Upkeep:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def create(self, *, project: bool = False, packs: Sequence[str] = ()) -> None:
        """Makes the file if need be, and keeps what it holds. Project mode, once on, stays on."""
        packs = checked_packs(packs)
        with self.store.write():
            if project:
                self.store.set_meta("modo", "proyecto")
            if packs:
                self.store.set_meta("packs", "\n".join(packs))

    def start_afresh(self) -> str:
        """Empties the memory. Returns the path of the backup that keeps what it held."""
        with self.store.write():
            backup = self.backup()
            upkeep.empty(self.store)
            schema.migrate(self.store.connection, 0)
        return backup

    def backup(self, target: str | None = None) -> str:
        if not self.store.exists:
            raise Refusal(t("There is no memory at {} to back up.", self.memory.path))
        self.store.version()  # opening it refuses a file that is not ours
        target = os.path.abspath(target or backup_name(self.memory.path))
        upkeep.copy(self.memory.path, target)
        return target

    def problems(self) -> list[str]:
        return upkeep.problems(self.store)

    def rebuild(self, progress: Callable[[int, int], object] | None = None) -> None:
        """Makes every index again from what is stored."""
        with self.store.write():
            upkeep.reindex(self.store)
            self.store.set_meta("catalogue", "")  # so that subjects are filed again, as when it changes
        self.memory.search.rebuild(progress)
        self.memory.notes.follow_catalogue()

    def delete_entry(self, id: Id) -> Erased:
        entry = self.memory.entries.get(id)
        return self._erase(lambda: Erased(self._erase_entry(entry), []))

    def delete_exchange(self, n: int) -> Erased:
        """With the entries that no other exchange states."""
        self.memory.log.get(n)
        return self._erase(lambda: Erased(self._erase_exchange(n), [n]))

    def delete_session(self, id: int) -> Erased:
        def erase() -> Erased:
            numbers = [exchange.n for exchange in self.memory.log.every(id)]
            entries = [erased for n in numbers for erased in self._erase_exchange(n)]
            for entry in self.memory.entries.matching(session=id, hidden=True):
                entries += self._erase_entry(entry)
            self.store.sessions.remove(id)
            return Erased(entries, numbers)

        self.memory.sessions.get(id)
        return self._erase(erase)

    def _erase(self, erase: Callable[[], Erased]) -> Erased:
        with self.memory.action("delete", undoable=False):
            erased = erase()
            self.store.journal.note_delete(self.memory.clock())
            self.store.after_commit(lambda: upkeep.flush_log(self.store))
        return erased

    def _erase_entry(self, entry: Entry) -> list[str]:
        """With the entries that it absorbed in a merge, which say the same."""
        if (current := self.store.entries.get(entry.number)) is None:
            return []
        edges = self.store.edges.touching(entry.number)
        absorbed = [edge.target for edge in edges if edge.kind == Link.MERGES and edge.source == entry.number]
        for citation in self.store.entries.citations(entry.number):
            self.store.exchanges.bury(citation.exchange, citation.tipo)
        self.memory.review.withdraw(current)
        self.store.entries.erase(entry.number)
        return [entry.id, *(id for source in self.memory.entries.many(absorbed) for id in self._erase_entry(source))]

    def _erase_exchange(self, n: int) -> list[str]:
        erased = []
        self.memory.capture.forget(self.memory.log.get(n))
        for citation in self.store.entries.citations_between(n, n):
            if entry := self.store.entries.get(citation.entry):
                others = [other for other in self.store.entries.citations(entry.number) if other.exchange != n]
                if others:
                    self._requote(entry, others)
                else:
                    erased += self._erase_entry(entry)
        for entry in self.store.entries.select("WHERE e.exchange = :n", n=n):  # undone, so no longer cited
            erased += self._erase_entry(entry)
        self.store.exchanges.remove(n)
        return erased

    def _requote(self, entry: Entry, remaining: list[Citation]) -> None:
        """The entry stands on its other citations, and keeps no words that only the deleted one held."""
        said = " ".join(self.memory.log.get(citation.exchange).user or "" for citation in remaining)
        first = self.memory.log.get(remaining[0].exchange)
        words = {"resumen": remaining[0].quote, "contexto": remaining[0].quote, "reason": None, "purpose": None}
        changes = {name: text for name, text in words.items() if (getattr(entry, name) or "") not in said}
        self.store.entries.update(entry.number, exchange=first.n, session=first.session, why=None, **changes)
        self.store.journal.forget(entry.number)
        self.memory.notes.index(self.memory.entries.get(entry.number))


def checked_packs(packs: Sequence[str]) -> list[str]:
    """Refuses an unknown or broken pack. A path is made absolute, so that it works from any folder."""
    if packs:
        from bitacorista_tui.judge.statements import detect

        detect("", packs=packs)
    return [os.path.abspath(pack) if os.path.isfile(pack) else pack for pack in packs]
