"""The drift guard: speaks up when a reply recommends or uses something that is ruled out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.memory.subjects import subject_key
from bitacorista_tui.records import Alert, Entry, Exchange
from bitacorista_tui.store.exchanges import LAST
from bitacorista_tui.text import one_line

if TYPE_CHECKING:
    from bitacorista_tui.memory import Memory


class Guard:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def watch(self, exchange: Exchange) -> list[Alert]:
        found = [alert._replace(exchange=exchange.n) for alert in self.check(exchange.assistant or "")]
        return [a for a in found if self.store.alerts.add(exchange.n, a.entry.number, a.quote, a.confirmed)]

    def check(self, text: str) -> list[Alert]:
        return [Alert(None, entry, one_line(text, 200), entry.confirmed) for entry in self.named_in(text)]

    def named_in(self, text: str) -> list[Entry]:
        words = f" {subject_key(text)} "
        return [entry for entry in self.memory.entries.ruled_out(50) if f" {entry.subject_key} " in words]

    def alerts(self, limit: int | None = None, *, first: int = 0, last: int = LAST) -> list[Alert]:
        rows = self.store.alerts.between(first, last, limit)
        entries = self.store.entries.many(row[1] for row in rows)
        return [Alert(n, entries[entry], quote, bool(confirmed)) for n, entry, quote, confirmed in rows]

    def count(self) -> int:
        return self.store.alerts.count()

    def correction(self, alert: Alert) -> str:
        return f"We ruled out {alert.entry.label}. Please do not propose it again."
