"""Events to entries: a repeat joins the entry that it repeats, and a change of mind retires the old one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bitacorista_tui.memory.subjects import subject_key
from bitacorista_tui.records import Citation, Entry, Event, Exchange
from bitacorista_tui.vocabulary import Estado, Link, Origin, Tipo

if TYPE_CHECKING:
    from bitacorista_tui.memory import Memory


class Notes:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.entries = memory.store.entries

    def take(self, exchange: Exchange, events: list[Event]) -> list[int]:
        return [number for event in events for number in self._note(event, exchange, Origin.DETECTOR)]

    def state(self, event: Event, origin: str, **fields: Any) -> list[int]:
        with self.memory.action("add", origin):
            return self._note(event, None, origin, **fields)

    def index(self, entry: Entry) -> None:
        """Entries are looked up by their subject key, which the store keeps indexed."""

    def settle(self, entry: Entry) -> None:
        for edge in self.memory.store.edges.touching(entry.number):
            if edge.kind == Link.CONTRADICTS and edge.proposed and edge.source == entry.number:
                self.memory.store.edges.remove(*edge[:3])
                self.memory.review.supersede(entry.number, self.memory.entries.get(edge.target))

    def rewind(self, exchange: Exchange) -> list[int]:
        numbers = [citation.entry for citation in self.entries.citations_between(exchange.n, exchange.n)]
        for number in numbers:
            self.memory.review.release(number)
            self.entries.update(number, estado=Estado.INFERRED)
        return numbers

    def _note(self, event: Event, exchange: Exchange | None, origin: str, **fields: Any) -> list[int]:
        if origin in (Origin.AGENT, Origin.LLM) or (exchange and exchange.rewound):
            event = event._replace(inferred=True)
        standing = [e for e in self.entries.about(subject_key(event.subject or event.summary)) if not e.ending]
        for same in standing:
            if same.tipo == event.tipo:
                if exchange:
                    self.entries.cite(Citation(same.number, exchange.n, event.tipo, event.quote))
                return [same.number]
        number = self.memory.entries.create(event, exchange, origin=origin, **fields)
        beaten = [old for old in standing if {old.tipo, event.tipo} == {Tipo.DECISION, Tipo.DISCARD}]
        beaten = [old for old in beaten if not (event.inferred and old.confirmed)]
        for old in beaten:
            self.memory.review.supersede(number, old)
        return [number, *(old.number for old in beaten)]
