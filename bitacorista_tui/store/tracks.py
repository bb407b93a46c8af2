"""Which tracks the memory has read, and which exchanges are their lines."""

import json
from collections.abc import Iterable

from bitacorista_tui.domain.typing import TYPE_CHECKING, NamedTuple
from bitacorista_tui.domain.vocabulary import Kind

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

CLIENT = "track"  # of the sessions that hold tracks' lines


class TrackSummary(NamedTuple):
    id: str
    title: str
    status: str
    open_tasks: list[str]
    urgency: int  # its priority, from 0
    updated_at: str


class TrackTable:
    def __init__(self, store: "Store") -> None:
        self.store = store

    def roots(self) -> list[str]:
        return self.store.column("SELECT DISTINCT root FROM tracks")

    def fingerprints(self, root: str) -> dict[str, str]:
        return dict(self.store.rows("SELECT id, fingerprint FROM tracks WHERE root = ?", (root,)))

    def active(self, root: str) -> list[TrackSummary]:
        """Most urgent first, then last touched."""
        rows = self.store.rows(
            "SELECT id, title, status, open_tasks, urgency, updated_at FROM tracks"
            " WHERE root = ? AND status = 'active' ORDER BY urgency DESC, updated_at DESC",
            (root,),
        )
        return [TrackSummary(*row)._replace(open_tasks=json.loads(row[3])) for row in rows]

    def counts(self, root: str) -> dict[str, int]:
        return self.store.dicts(
            "SELECT (SELECT count(*) FROM tracks WHERE root = ?1) AS tracks,"
            " (SELECT count(*) FROM track_lines WHERE root = ?1) AS lines,"
            " (SELECT count(DISTINCT entry) FROM track_lines JOIN citations USING (exchange) WHERE root = ?1)"
            " AS entries",
            (root,),
        )[0]

    def note_overturned(self, discard: int, by: int, now: float) -> None:
        self.store.run("INSERT OR REPLACE INTO overturned VALUES (?, ?, ?)", (discard, by, now))

    def overturned(self, since: float) -> list[tuple[int, int]]:
        return self.store.rows('SELECT discard, "by" FROM overturned WHERE noticed > ? ORDER BY noticed', (since,))

    def forget_overturned(self) -> None:
        self.store.run("DELETE FROM overturned")

    def save(self, root: str, fingerprint: str, track: TrackSummary) -> None:
        self.store.run(
            "INSERT OR REPLACE INTO tracks (root, fingerprint, id, title, status, open_tasks, urgency, updated_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (root, fingerprint, *track[:3], json.dumps(track.open_tasks), *track[4:]),
        )

    def mark_read(self, root: str, id: str, fingerprint: str) -> None:
        self.store.run(
            "INSERT INTO tracks (root, id, fingerprint) VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET fingerprint = ?3",
            (root, id, fingerprint),
        )

    def remove(self, root: str, id: str) -> None:
        self.store.run("DELETE FROM tracks WHERE root = ? AND id = ?", (root, id))
        unused = "NOT EXISTS (SELECT 1 FROM exchanges WHERE session = sessions.id)"
        self.store.run(f"DELETE FROM sessions WHERE conversation = ? AND {unused}", (f"{CLIENT}:{id}",))

    def hold(self, root: str, id: str, exchange: int) -> None:
        self.store.run("INSERT OR IGNORE INTO track_lines VALUES (?, ?, ?)", (root, id, exchange))

    def keep_only(self, root: str, id: str, exchanges: Iterable[int]) -> list[int]:
        """Lets go of the track's other lines, and returns those that no other root holds."""
        dropped = self.store.column(
            "DELETE FROM track_lines WHERE root = ? AND track = ?"
            " AND exchange NOT IN (SELECT value FROM json_each(?)) RETURNING exchange",
            (root, id, json.dumps(list(exchanges))),
        )
        return [n for n in dropped if not self.store.value("SELECT 1 FROM track_lines WHERE exchange = ?", (n,))]

    def session(self, id: str, started: float) -> int:
        """The session for a track's lines. It is no conversation, so it never gets an episode."""
        if session := self.store.sessions.latest_of(f"{CLIENT}:{id}"):
            return session.id
        number = self.store.sessions.add(id, f"{CLIENT}:{id}", CLIENT, started).id
        self.store.run("UPDATE sessions SET closed = 1, crystallised = 1 WHERE id = ?", (number,))
        return number

    def unbury(self, keys: Iterable[str]) -> list[str]:
        """Forgets that these lines, or their entries, were deleted. Returns the keys of those that had been."""
        sql = "DELETE FROM tombstones WHERE key IN (SELECT value FROM json_each(?)) RETURNING key"
        return self.store.column(sql, (json.dumps(list(keys)),))

    def drop_entry(self, number: int) -> None:
        """With no tombstone, which would also erase it on a machine whose branch still has its line."""
        uid = self.store.value("SELECT uid FROM entries WHERE id = ?", (number,))
        self.store.entries.erase(number)
        self.unbury([uid])

    def drop_line(self, n: int) -> None:
        """With no tombstone: a line comes back when its branch does."""
        self.store.keywords.drop(Kind.EXCHANGE, n)
        self.store.run("DELETE FROM exchanges WHERE n = ?", (n,))
