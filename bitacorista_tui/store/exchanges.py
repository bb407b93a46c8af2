"""Exchanges, the files that they changed, those still to be judged, and the tombstones of deleted ones."""

from __future__ import annotations

import json
from collections.abc import Iterable

from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any
from bitacorista_tui.domain.vocabulary import Kind, Voice

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_SELECT = "SELECT n, session, timestamp, user, assistant, source, rewound, dated, voice FROM exchanges "
_SAID = "key NOT GLOB 'track:*'"  # the lines of tracks are stored for search, and are no part of the conversation
_FOREIGN = "voice != 'own' AND voice = 'foreign'"  # the first test lets SQLite use the partial index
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

    def update(self, exchange: Exchange, *, reworded: bool = True) -> None:
        self.store.run(
            "UPDATE exchanges SET (session, timestamp, user, assistant, source, rewound, dated, voice)"
            " = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) WHERE n = ?1",
            exchange,
        )
        if reworded:
            self.store.keywords.drop(Kind.EXCHANGE, exchange.n)
            self.store.keywords.put(Kind.EXCHANGE, exchange.n)

    def add_files(self, n: int, paths: Iterable[str]) -> None:
        for path in paths:
            self.store.run("INSERT OR IGNORE INTO changed_files VALUES (?, ?)", (n, path))

    def files(self, n: int) -> list[str]:
        return self.store.column("SELECT path FROM changed_files WHERE exchange = ?", (n,))

    def await_judging(self, n: int, prompt: bool, fault: str | None = None) -> None:
        """Without `prompt`, only its reply is to be judged."""
        sql = "INSERT INTO unjudged VALUES (?1, ?2, 0, ?3) ON CONFLICT DO UPDATE SET prompt = max(prompt, ?2)"
        self.store.run(sql + ", fault = ifnull(?3, fault)", (n, prompt, fault))

    def unjudged(self) -> list[tuple[int, int, str | None]]:
        """The number of each, oldest first, with the attempts made and the fault that stopped the last."""
        return self.store.rows("SELECT exchange, attempts, fault FROM unjudged ORDER BY exchange")

    def count_attempt(self, n: int) -> None:
        self.store.run("UPDATE unjudged SET attempts = attempts + 1 WHERE exchange = ?", (n,))

    def claim_for_judging(self, n: int) -> bool | None:
        """Whether its prompt is to be judged too. None if it no longer waits."""
        prompt = self.store.value("DELETE FROM unjudged WHERE exchange = ? RETURNING prompt", (n,))
        return None if prompt is None else bool(prompt)

    def foreign_sources(self) -> dict[str, int]:
        """How many exchanges each file holds that the person has not trusted."""
        sql = f"SELECT ifnull(source, ''), count(*) FROM exchanges WHERE {_FOREIGN} GROUP BY 1"
        return dict(self.store.rows(sql))

    def trust(self, source: str) -> None:
        """Makes the file's exchanges the person's own, waiting to be judged."""
        where = f"WHERE {_FOREIGN} AND ifnull(source, '') = ?"
        self.store.run(f"REPLACE INTO unjudged (exchange, prompt) SELECT n, 1 FROM exchanges {where}", (source,))
        self.store.run(f"UPDATE exchanges SET voice = 'own' {where}", (source,))

    def relayed(self, since: float, until: float) -> list[tuple[str, str | None]]:
        """The key and prompt of each exchange that an agent passed on in that time."""
        sql = "SELECT key, user FROM exchanges WHERE voice != 'own' AND voice = 'relayed' AND timestamp BETWEEN ? AND ?"
        return self.store.rows(sql, (since, until))

    def key_of(self, n: int) -> str:
        return str(self.store.value("SELECT key FROM exchanges WHERE n = ?", (n,)))

    def reply_before(self, exchange: Exchange) -> str | None:
        """The previous reply of its conversation, whichever session that was in."""
        sql = """SELECT assistant FROM exchanges WHERE n = (
            SELECT max((SELECT max(n) FROM exchanges WHERE session = id AND n < ?1)) FROM sessions
            WHERE conversation IS (SELECT conversation FROM sessions WHERE id = ?2))"""
        reply: str | None = self.store.value(sql, (exchange.n, exchange.session))
        return reply

    def last_deleted(self, conversation: str | None) -> int:
        """The number that its latest deleted exchange had, or 0."""
        sql = "SELECT last_deleted FROM cut_conversations WHERE conversation = ?"
        return int(self.store.value(sql, (conversation,)) or 0)

    def remove(self, n: int) -> None:
        self.bury(n)
        self.store.run(
            "INSERT INTO cut_conversations (conversation, last_deleted) SELECT conversation, n FROM exchanges"
            " JOIN sessions ON id = session WHERE n = ?1 AND conversation NOTNULL"
            " ON CONFLICT DO UPDATE SET last_deleted = max(last_deleted, ?1)",
            (n,),
        )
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

    def are_more_between(self, count: int, since: float, until: float) -> bool:
        """Whether more than so many were said in that time. It reads no more than those."""
        sql = "SELECT 1 FROM exchanges WHERE timestamp BETWEEN ? AND ? LIMIT 1 OFFSET +?"
        return bool(self.store.value(sql, (since, until, count)))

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
        return [Exchange._make((*row, bool(undone), bool(dated), Voice(voice))) for *row, undone, dated, voice in rows]


def _within(session: int | None) -> str:
    return "" if session is None else f"AND session = {session:d}"
