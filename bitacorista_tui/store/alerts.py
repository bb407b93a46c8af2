"""The drift guard's alerts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.domain.vocabulary import Ending
from bitacorista_tui.store.exchanges import LAST

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_MISTAKEN = (Ending.DISMISSED, Ending.UNDONE, Ending.WITHDRAWN)
_SHOWN = f"FROM alerts a CROSS JOIN entries e ON e.id = a.entry AND ifnull(e.ending, '') NOT IN {_MISTAKEN}"


class Alerts:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, exchange: int, entry: int, quote: str) -> bool:
        """False if that reply already has an alert on that entry."""
        self.store.run("INSERT OR IGNORE INTO alerts VALUES (?, ?, ?)", (exchange, entry, quote))
        return bool(self.store.connection.changes())

    def between(self, first: int = 0, last: int = LAST, limit: int | None = None) -> list[tuple[int, int, str]]:
        """The newest of those exchanges' alerts, oldest first: exchange, entry, quote."""
        order = "ORDER BY a.exchange DESC, a.entry DESC LIMIT ?"
        sql = f"SELECT a.* {_SHOWN} WHERE a.exchange BETWEEN ? AND ? {order}"
        return self.store.rows(sql, (first, last, limit or -1))[::-1]

    def raised_by(self, entry: int, most: int, since: int = 0) -> int:
        """How many alerts the entry has, from that exchange on. It counts no more than `most`."""
        return len(
            self.store.rows("SELECT 1 FROM alerts WHERE entry = ? AND exchange >= ? LIMIT +?", (entry, since, most))
        )

    def clear(self, entry: int) -> None:
        self.store.run("DELETE FROM alerts WHERE entry = ?", (entry,))
