"""Sessions: runs of activity in one conversation."""

from __future__ import annotations

import time

from bitacorista_tui.domain.records import SessionRecord
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

# An episode whose session is due again is out of date, and hidden until it is written again.
CURRENT_EPISODE = "(SELECT crystallised FROM sessions WHERE sessions.id = episodes.id)"
_SELECT = "SELECT id, code, name, conversation, client, started, last_active, closed FROM sessions "


class SessionTable:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, name: str | None, conversation: str | None, client: str | None, started: float) -> SessionRecord:
        code = self.free_code(started)
        row = {"code": code, "name": name or code, "conversation": conversation, "client": client}
        id = self.store.insert("sessions", {**row, "started": started, "last_active": started})
        return SessionRecord(id, code, name or code, conversation, client, started, started, False)

    def touch(self, id: int, timestamp: float) -> None:
        sql = "UPDATE sessions SET last_active = max(last_active, ?2), started = min(started, ?2), crystallised = 0"
        self.store.run(sql + " WHERE id = ?1", (id, timestamp))

    def refit(self, id: int) -> None:
        """Makes it span its exchanges again, after the time of one was mended."""
        span = "SELECT ifnull(min(timestamp), started), ifnull(max(timestamp), started) FROM exchanges"
        sql = f"UPDATE sessions SET (started, last_active) = ({span} WHERE session = ?1), crystallised = 0"
        self.store.run(sql + " WHERE id = ?1", (id,))

    def entitle(self, conversation: str, title: str) -> None:
        """Names all its sessions, unless an earlier title was deleted."""
        self.store.run(
            "UPDATE sessions SET name = ?2 WHERE conversation = ?1 AND name != ?2"
            " AND NOT EXISTS (SELECT 1 FROM cut_conversations WHERE conversation = ?1 AND untitled)",
            (conversation, title),
        )

    def untitle(self, conversation: str) -> None:
        self.store.run("UPDATE sessions SET name = code, crystallised = 0 WHERE conversation = ?", (conversation,))
        sql = "INSERT INTO cut_conversations VALUES (?, 0, 1) ON CONFLICT DO UPDATE SET untitled = 1"
        self.store.run(sql, (conversation,))

    def close(self, id: int) -> None:
        self.store.run("UPDATE sessions SET closed = 1 WHERE id = ?", (id,))

    def remove(self, id: int) -> None:
        self.store.run("INSERT OR IGNORE INTO tombstones SELECT code, '' FROM sessions WHERE id = ?", (id,))
        self.store.run("DELETE FROM sessions WHERE id = ?", (id,))

    def get(self, id: int) -> SessionRecord | None:
        return self._first("WHERE id = ?", id)

    def named(self, name: str) -> list[SessionRecord]:
        """Those with this code, name or client's id, oldest first."""
        return self._select("WHERE code = upper(?1) OR name = ?1 OR conversation = ?1 ORDER BY id", name)

    def latest_of(self, conversation: str | None) -> SessionRecord | None:
        """None stands for what is typed here, rather than captured from a client."""
        return self._first("WHERE conversation IS ? ORDER BY id DESC LIMIT 1", conversation)

    def newest(self, limit: int | None = None) -> list[SessionRecord]:
        """Oldest first."""
        return self._select("ORDER BY started DESC, id DESC LIMIT +?", limit or -1)[::-1]

    def count(self) -> int:
        return int(self.store.value("SELECT count(*) FROM sessions"))

    def free_code(self, started: float) -> str:
        second = time.strftime("S-%Y%m%d-%H%M%S-", time.localtime(started))
        taken = self.store.value("SELECT max(code) FROM sessions WHERE code > ?1 AND code < ?1 || 'z'", (second,))
        return f"{second}{int(taken.removeprefix(second)) + 1 if taken else int(started % 1 * 900_000):06}"

    def _select(self, clause: str, *bindings: Any) -> list[SessionRecord]:
        return [SessionRecord._make((*row[:-1], bool(row[-1]))) for row in self.store.rows(_SELECT + clause, bindings)]

    def _first(self, clause: str, *bindings: Any) -> SessionRecord | None:
        return next(iter(self._select(clause, *bindings)), None)
