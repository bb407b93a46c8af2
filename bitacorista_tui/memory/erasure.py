"""One delete: erasing entries, exchanges or a session for good, with all that quotes them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.records import Citation, Entry
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.store import upkeep

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory


class Erased(NamedTuple):
    entries: list[str]
    exchanges: list[int]
    copies: list[str]  # a line for each file outside the memory that held its words. Filled once it is committed


class Erasure:
    """Use it inside one journal action, and call `finish` last."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store
        self.erased = Erased([], [], [])
        self._texts: list[str | None] = []

    def entry(self, number: int) -> None:
        """With the entries that it absorbed in a merge, which say the same."""
        if (entry := self.store.entries.get(number)) is None:
            return
        edges = self.store.edges.touching(number)
        for citation in self.store.entries.citations(number):
            self.store.exchanges.bury(citation.exchange, citation.tipo)
        self.memory.review.withdraw(entry)
        self.store.entries.erase(number)
        self.erased.entries.append(entry.id)
        self._texts += [entry.resumen, entry.subject, entry.contexto]
        for edge in edges:
            if edge.kind == Link.MERGES and edge.source == number:
                self.entry(edge.target)

    def exchange(self, n: int) -> None:
        """With the entries that no other exchange states."""
        exchange = self.memory.log.get(n)
        self.memory.capture.forget(exchange)
        cited = [citation.entry for citation in self.store.entries.citations_between(n, n)]
        for number in dict.fromkeys(cited + upkeep.entries_first_said_in(self.store, exchange)):
            if others := [other for other in self.store.entries.citations(number) if other.exchange != n]:
                self._requote(self.memory.entries.get(number), others)
            else:
                self.entry(number)
        for answer in self.memory.log.after(n, 1, exchange.session):
            for citation in self.store.entries.citations_between(answer.n, answer.n):
                self._drop_question(self.memory.entries.get(citation.entry), answer.n)
        self.store.exchanges.remove(n)
        self.erased.exchanges.append(n)
        self._texts += [exchange.user, exchange.assistant]

    def session(self, id: int) -> None:
        for n in [exchange.n for exchange in self.memory.log.every(id)]:
            self.exchange(n)
        for entry in self.memory.entries.matching(session=id, hidden=True):
            self.entry(entry.number)
        self.store.sessions.remove(id)

    def finish(self) -> None:
        self.store.journal.note_delete(self.memory.clock())
        self.store.after_commit(lambda: upkeep.flush_log(self.store))
        self.store.after_commit(lambda: self.erased.copies.extend(self.memory.blocks.after_delete(self._texts)))

    def _requote(self, entry: Entry, remaining: list[Citation]) -> None:
        """The entry stands on its other citations, and keeps no words that only the deleted one held."""
        said = " ".join(self.memory.log.get(citation.exchange).user or "" for citation in remaining)
        first = self.memory.log.get(remaining[0].exchange)
        quote = remaining[0].quote
        words = {"resumen": quote, "contexto": quote, "reason": None, "purpose": None, "question": None}
        changes = {name: text for name, text in words.items() if (getattr(entry, name) or "") not in said}
        self._rewrite(entry, exchange=first.n, session=first.session, why=None, **changes)

    def _drop_question(self, entry: Entry, answered_at: int) -> None:
        """Its question was taken from the deleted reply, and so may its wording have been."""
        if entry.question and entry.exchange == answered_at:
            is_worded_from_it = entry.question.rstrip("?.…") in entry.resumen
            self._rewrite(entry, question=None, resumen=(is_worded_from_it and entry.contexto) or entry.resumen)

    def _rewrite(self, entry: Entry, **changes: object) -> None:
        self.store.entries.update(entry.number, **changes)
        self.store.journal.forget(entry.number)
        self.memory.notes.index(self.memory.entries.get(entry.number))
