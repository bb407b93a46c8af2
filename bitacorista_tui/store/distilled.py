"""Which exchanges a reader has distilled, and what they left open."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry, Exchange
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Estado, Origin, Voice

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_STANDS = "d.usable AND NOT EXISTS (SELECT 1 FROM actions WHERE id = d.action AND undone)"
_MAY_BE_SENT = f"NOT x.rewound AND x.voice = '{Voice.OWN}' AND x.key NOT GLOB 'track:*'"
_READABLE = f"""SELECT x.n FROM exchanges x JOIN sessions s ON s.id = x.session
    LEFT JOIN distilled d ON d.exchange = x.n
    WHERE x.user IS NOT NULL AND {_MAY_BE_SENT}"""
_AS_SAID = "ORDER BY s.started, s.id, x.n"


class Distilled:
    def __init__(self, store: Store) -> None:
        self.store = store

    def waiting(self) -> list[int]:
        """The exchanges with no reading that stands, a conversation at a time and oldest first."""
        return self.store.column(f"{_READABLE} AND (d.exchange IS NULL OR NOT ({_STANDS})) {_AS_SAID}")

    def never_sent(self, quiet_since: float) -> list[int]:
        """Of those, the ones of finished conversations that have not been paid for."""
        finished = "d.exchange IS NULL AND (s.closed OR s.last_active < ?)"
        return self.store.column(f"{_READABLE} AND {finished} {_AS_SAID}", (quiet_since,))

    def is_read(self, n: int) -> bool:
        return bool(self.store.value(f"SELECT 1 FROM distilled d WHERE exchange = ? AND {_STANDS}", (n,)))

    def reply_before(self, exchange: Exchange) -> str:
        """The reply that it answers, if that may be sent. After a pause, it is in the conversation's last session."""
        sql = f"""SELECT assistant FROM exchanges x WHERE n < ?2 AND {_MAY_BE_SENT} AND session IN (
            SELECT ?1 UNION SELECT id FROM sessions JOIN (SELECT conversation FROM sessions WHERE id = ?1)
                USING (conversation)
        ) ORDER BY n DESC LIMIT 1"""
        return self.store.value(sql, (exchange.session, exchange.n)) or ""

    def mark_read(self, numbers: Iterable[int], action: int | None, left_open: Mapping[int, list[str]]) -> None:
        for n in numbers:
            self._mark(n, True, action, "\n".join(left_open.get(n, ())) or None)

    def mark_unusable(self, numbers: Iterable[int]) -> None:
        for n in numbers:
            self._mark(n, False, None, None)

    def left_open(self, session: int) -> list[str]:
        sql = f"""SELECT left_open FROM exchanges JOIN distilled d ON exchange = n
            WHERE session = ? AND left_open IS NOT NULL AND NOT rewound AND {_STANDS} ORDER BY n"""
        return [item for items in self.store.column(sql, (session,)) for item in items.split("\n")]

    def holding(self, now: float, limit: int) -> list[Entry]:
        """The entries that a reader should know of: confirmed or distilled. Most important first, then newest."""
        clause = f"""WHERE e.ending IS NULL AND (e.expires IS NULL OR e.expires > :now) AND e.tipo IN {CORE_TIPOS}
            AND (e.estado != '{Estado.INFERRED}' OR e.origin = '{Origin.LLM}')
            ORDER BY e.importance DESC, e.timestamp DESC LIMIT +:limit"""
        return self.store.entries.select(clause, now=now, limit=limit)

    def unreviewed(self) -> list[Entry]:
        """The facts of the newest run that still wait for a verdict."""
        clause = f"""WHERE e.ending IS NULL AND e.estado = '{Estado.INFERRED}' AND e.origin = '{Origin.LLM}'
            AND e.id IN (SELECT entry FROM changes WHERE action = (SELECT max(action) FROM distilled d WHERE {_STANDS}))
            ORDER BY e.id"""
        return self.store.entries.select(clause)

    def _mark(self, n: int, usable: bool, action: int | None, left_open: str | None) -> None:
        sql = "INSERT OR REPLACE INTO distilled SELECT n, ?, ?, ? FROM exchanges WHERE n = ?"
        self.store.run(sql, (usable, action, left_open, n))
