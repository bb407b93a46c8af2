"""Exchanges, and the tombstones of deleted ones."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.vocabulary import Kind

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_SELECT = "SELECT n, session, timestamp, user, assistant, source, rewound, dated, voice FROM exchanges "
_SAID = "key NOT GLOB 'track:*'"  # the lines of tracks are stored for search, and are no part of the conversation
LAST = 2**62


class Exchanges:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, key: str, exchange: Exchange) -> Exchange:
        """Stores it under its own `n`, or under the next one if that is 0."""
        self.store.run(
            "INSERT INTO exchanges (key, n, session, timestamp, user, assistant, source, rewound, dated, voice)"
            " VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)",
            (key, *exchange),
        )
        n = self.store.connection.last_insert_rowid()
        self.store.keywords.put(Kind.EXCHANGE, n)
        return Exchange(n, *exchange[1:])

    def update(self, exchange: Exchange) -> None:
        self.store.keywords.drop(Kind.EXCHANGE, exchange.n)
        self.store.run(
            "UPDATE exchanges SET (session, timestamp, user, assistant, source, rewound, dated, voice)"
            " = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) WHERE n = ?1",
            exchange,
        )
        self.store.keywords.put(Kind.EXCHANGE, exchange.n)

    def remove(self, n: int) -> None:
        self.bury(n)
        self.store.keywords.drop(Kind.EXCHANGE, n)
        self.store.run("DELETE FROM exchanges WHERE n = ?", (n,))

    def bury(self, n: int, tipo: str = "") -> None:
        """Notes that the exchange, or its entries of one type, must not come back."""
        self.store.run("INSERT OR IGNORE INTO tombstones SELECT key, ? FROM exchanges WHERE n = ?", (tipo, n))

    def buried_tipos(self, n: int) -> list[str]:
        return self.store.column("SELECT tipo FROM tombstones JOIN exchanges USING (key) WHERE n = ?", (n,))

    def known(self, keys: Iterable[str]) -> dict[str, int | None]:
        """The number of each key that is stored, and None for each that was deleted."""
        return dict(
            self.store.rows(
                "SELECT key, n FROM exchanges WHERE key IN (SELECT value FROM json_each(?1)) UNION ALL"
                " SELECT key, NULL FROM tombstones WHERE tipo = '' AND key IN (SELECT value FROM json_each(?1))",
                (json.dumps(list(keys)),),
            )
        )

    def get(self, n: int) -> Exchange | None:
        return next(iter(self._select("WHERE n = ?", n)), None)

    def after(self, n: int = 0, limit: int | None = None, session: int | None = None) -> list[Exchange]:
        """The first ones above `n`, oldest first."""
        return self._select(f"WHERE n > ? {_within(session)} ORDER BY n LIMIT +?", n, limit or -1)

    def before(self, n: int = LAST, limit: int | None = None, session: int | None = None) -> list[Exchange]:
        """The last ones below `n`, oldest first."""
        return self._select(f"WHERE n < ? {_within(session)} ORDER BY n DESC LIMIT +?", n, limit or -1)[::-1]

    def latest(self, limit: int, since: float = 0) -> list[Exchange]:
        """The newest by the messages' own times, oldest first."""
        return self._select(f"WHERE timestamp >= ? AND {_SAID} ORDER BY timestamp DESC, n DESC LIMIT +?", since, limit)[
            ::-1
        ]

    def moment(self, back: int) -> tuple[float, int] | None:
        """The time and number of the exchange that is `back`th from the newest."""
        sql = f"SELECT timestamp, n FROM exchanges WHERE {_SAID} ORDER BY timestamp DESC, n DESC LIMIT 1 OFFSET +?"
        found: tuple[float, int] | None = self.store.row(sql, (back - 1,))
        return found

    def last_number(self) -> int:
        return int(self.store.value("SELECT ifnull(max(n), 0) FROM exchanges"))

    def count(self, before: float | None = None) -> int:
        if before is None:
            return int(self.store.value("SELECT count(*) FROM exchanges"))
        return int(self.store.value("SELECT count(*) FROM exchanges WHERE timestamp < ?", (before,)))

    def count_by_day(self, since: float) -> dict[str, int]:
        sql = (
            "SELECT date(timestamp, 'unixepoch', 'localtime'), count(*) FROM exchanges WHERE timestamp >= ? GROUP BY 1"
        )
        return dict(self.store.rows(sql, (since,)))

    def _select(self, clause: str, *bindings: Any) -> list[Exchange]:
        rows = self.store.rows(_SELECT + clause, bindings)
        return [Exchange._make((*row, bool(rewound), bool(dated), voice)) for *row, rewound, dated, voice in rows]


def _within(session: int | None) -> str:
    return "" if session is None else f"AND session = {session:d}"
