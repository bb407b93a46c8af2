"""Which exchanges a reader has distilled, and what they left open."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry, Exchange
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Estado, Origin, Voice
from bitacorista_tui.store.entries import PENDING, UNEXPIRED

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_STANDS = "d.usable AND NOT EXISTS (SELECT 1 FROM actions WHERE id = d.action AND undone)"
_MAY_BE_SENT = f"NOT x.rewound AND x.voice = '{Voice.OWN}' AND x.key NOT GLOB 'track:*'"
_NOT_SENT = "user IS NULL OR rewound OR voice != 'own' OR key GLOB 'track:*'"  # spelled as in its partial index
MOST_LISTED = 20_000  # exchanges: far more than a batch


class Distilled:
    def __init__(self, store: Store) -> None:
        self.store = store

    def count_waiting(self) -> int:
        left_out = f"SELECT n FROM exchanges WHERE {_NOT_SENT} UNION SELECT exchange FROM distilled d WHERE {_STANDS}"
        return int(self.store.value(f"SELECT (SELECT count(*) FROM exchanges) - count(*) FROM ({left_out})"))

    def waiting(self) -> list[int]:
        """The first exchanges with no reading that stands, a conversation at a time and oldest first."""
        return self._first(_STANDS, quiet_since=inf)

    def never_sent(self, quiet_since: float) -> list[int]:
        """Of those, the ones of finished conversations that have not been paid for."""
        return self._first("TRUE", quiet_since)

    def is_waiting(self, n: int) -> bool:
        return bool(
            self.store.value(f"SELECT NOT ({_NOT_SENT}) FROM exchanges WHERE n = ?", (n,))
        ) and not self.is_read(n)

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
        known = f"""SELECT id FROM entries WHERE ending IS NULL AND estado IN ('FIRME', 'DESCARTADO') UNION ALL
            SELECT id FROM entries WHERE {PENDING} AND (origin = 'detector') = 0 AND origin = '{Origin.LLM}'"""
        clause = f"""WHERE e.id IN ({known}) AND {UNEXPIRED} AND e.tipo IN {CORE_TIPOS}
            ORDER BY e.importance DESC, e.timestamp DESC, e.id LIMIT +:limit"""
        return self.store.entries.select(clause, now=now, limit=limit)

    def unreviewed(self) -> list[Entry]:
        """The facts of the newest run that still wait for a verdict."""
        clause = f"""WHERE e.ending IS NULL AND e.estado = '{Estado.INFERRED}' AND e.origin = '{Origin.LLM}'
            AND e.id IN (SELECT entry FROM changes WHERE action = (SELECT max(action) FROM distilled d WHERE {_STANDS}))
            ORDER BY e.id"""
        return self.store.entries.select(clause)

    def _first(self, is_done: str, quiet_since: float) -> list[int]:
        sessions = "SELECT id FROM sessions WHERE closed OR last_active < ? ORDER BY started, id"
        sql = f"""SELECT n FROM exchanges WHERE session = ? AND NOT ({_NOT_SENT})
            AND NOT EXISTS (SELECT 1 FROM distilled d WHERE exchange = n AND {is_done}) ORDER BY n"""
        found = (n for id in self.store.column(sessions, (quiet_since,)) for n in self.store.column(sql, (id,)))
        return list(islice(found, MOST_LISTED))

    def _mark(self, n: int, usable: bool, action: int | None, left_open: str | None) -> None:
        sql = "INSERT OR REPLACE INTO distilled SELECT n, ?, ?, ? FROM exchanges WHERE n = ?"
        self.store.run(sql, (usable, action, left_open, n))
