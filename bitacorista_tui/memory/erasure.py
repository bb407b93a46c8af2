"""One delete: erasing entries, exchanges or a session for good, with all that quotes them."""

from __future__ import annotations

import re
from collections.abc import Container
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.records import Citation, Entry, Exchange
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.store import upkeep
from bitacorista_tui.store.rewriting import ENTRY_WORDS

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

    def exchange(self, n: int, going_too: Container[int] = ()) -> None:
        """With the entries that no other exchange states, but for the exchanges that are `going_too`."""
        exchange = self.memory.log.get(n)
        self.memory.capture.forget(exchange)
        cited = [citation.entry for citation in self.store.entries.citations_between(n, n)]
        for number in dict.fromkeys(cited + upkeep.entries_first_said_in(self.store, exchange)):
            others = [other for other in self.store.entries.citations(number) if other.exchange != n]
            if _any_stays(others, going_too):
                self._purge(self.memory.entries.get(number), others, exchange)
            else:
                self.entry(number)
        for answer in self.memory.log.after(n, 1, exchange.session):
            self._purge_answers(answer.n, exchange, going_too)
        self.store.exchanges.remove(n)
        self.erased.exchanges.append(n)
        self._texts += [exchange.user, exchange.assistant]

    def session(self, id: int) -> None:
        numbers = {exchange.n for exchange in self.memory.log.every(id)}
        for n in sorted(numbers):
            self.exchange(n, numbers)
        for entry in self.memory.entries.matching(session=id, hidden=True):
            self.entry(entry.number)
        self.store.sessions.remove(id)

    def finish(self) -> None:
        self.store.journal.note_delete(self.memory.clock())
        self.store.after_commit(lambda: upkeep.flush_log(self.store))
        self.store.after_commit(lambda: self.erased.copies.extend(self.memory.blocks.after_delete(self._texts)))

    def _purge_answers(self, n: int, deleted: Exchange, going_too: Container[int]) -> None:
        """An answer's entry quotes the reply before it. A bare "yes" means nothing once that is gone."""
        for citation in self.store.entries.citations_between(n, n):
            entry, citations = self.store.entries.get(citation.entry), self.store.entries.citations(citation.entry)
            if entry and entry.question and entry.exchange == n and _any_stays(citations, going_too):
                purged = self._purge(entry, citations, deleted)
                if entry.subject and not purged.subject:
                    self.entry(entry.number)

    def _purge(self, entry: Entry, remaining: list[Citation], deleted: Exchange) -> Entry:
        """The entry stands on its remaining citations, and keeps no word that only the deleted exchange held."""
        sources = [self.memory.log.get(citation.exchange) for citation in remaining]
        gone = _words(deleted.user, deleted.assistant) - _words(*(source.user for source in sources))
        quote = remaining[0].quote
        names = [name for name in (entry.subject or "").split(", ") if gone.isdisjoint(_words(name))]
        stand_ins = {"resumen": quote, "contexto": quote, "subject": ", ".join(names) or None}
        tainted = [name for name in ENTRY_WORDS if not gone.isdisjoint(_words(getattr(entry, name)))]
        changes = {name: stand_ins.get(name) for name in (*tainted, "why")}
        if entry.contexto and entry.contexto in (deleted.user or "") and entry.exchange == deleted.n:
            changes["contexto"] = quote
        key = subject_key(changes.get("subject", entry.subject) or changes.get("resumen") or entry.resumen)
        place = {"exchange": sources[0].n, "session": sources[0].session}
        self.store.entries.update(entry.number, subject_key=key, **place, **changes)
        self.store.journal.forget(entry.number)
        self.memory.notes.index(purged := self.memory.entries.get(entry.number))
        return purged


def _any_stays(citations: list[Citation], going: Container[int]) -> bool:
    return any(citation.exchange not in going for citation in citations)


def _words(*texts: str | None) -> set[str]:
    """Those that could give something away."""
    return set(re.findall(r"\w{3,}|\d+", fold(" ".join(filter(None, texts)))))
