"""What the resumen and reminders choose from."""

from __future__ import annotations

import json
from collections.abc import Mapping

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.typing import TYPE_CHECKING, NamedTuple
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Origin, Voice
from bitacorista_tui.store.entries import PENDING, UNEXPIRED

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

MOST_VERDICTS = 200
_CONFIRMED = "ifnull(e.was, e.estado) != 'INFERIDO'"


class Verdict(NamedTuple):
    """The person kept or dismissed a guess."""

    entry: int
    step: int  # in the journal
    confidence: float  # what it was as a guess


class Choices:
    def __init__(self, store: Store) -> None:
        self.store = store

    def pinned(self, now: float) -> list[Entry]:
        clause = f"WHERE pinned AND (ending IS NULL OR ruled_out) AND {UNEXPIRED} ORDER BY +e.id"
        return self.store.entries.select(clause, now=now)

    def bans(self, now: float, limit: int) -> list[Entry]:
        """What is confirmed and ruled out, most important first, then newest."""
        clause = f"WHERE ruled_out AND {_CONFIRMED} AND {UNEXPIRED} ORDER BY importance DESC, timestamp DESC, e.id DESC"
        return self.store.entries.select(clause + " LIMIT +:limit", now=now, limit=limit)

    def count_confirmed(self) -> int:
        """Those that hold or are ruled out."""
        standing = f"estado IN ('FIRME', 'DESCARTADO') AND ending = '' AND tipo NOT IN {PASSING_TIPOS}"
        return int(self.store.value(f"SELECT ifnull(sum(count), 0) FROM tally WHERE {standing}"))

    def count_mentioned_since(self, moment: tuple[float, int]) -> int:
        """The guesses that were last mentioned at or after a time and exchange number."""
        sql = f"SELECT count(*) FROM entries INDEXED BY entries_by_mention WHERE {PENDING}"
        sql += " AND (mentioned_at, last_mention) >= (?, ?)"
        return int(self.store.value(sql, moment))

    def guesses(self, now: float, limit: int, *, detected: bool) -> list[Entry]:
        """The best unconfirmed entries: those that the detector made, or else all the others."""
        origin = f"(origin = '{Origin.DETECTOR}') = {detected:d}"
        clause = f"WHERE {PENDING} AND {origin} AND {UNEXPIRED} ORDER BY worth DESC, e.id DESC LIMIT +:limit"
        return self.store.entries.select(clause, now=now, limit=limit)

    def likeliest(self, scores: Mapping[int, float], faintest: float, limit: int) -> list[Entry]:
        """Of those entries, the best by score times confidence. Guesses below a confidence are left out."""
        best = f"""SELECT e.id FROM json_each(:scores) s CROSS JOIN entries e ON e.id = s.key
            WHERE (ending IS NULL OR ruled_out) AND tipo NOT IN {PASSING_TIPOS} AND confidence >= :faintest
            ORDER BY s.value * confidence DESC, e.id DESC LIMIT +:limit"""
        return self.store.entries.select(
            f"WHERE e.id IN ({best})", scores=json.dumps(scores), faintest=faintest, limit=limit
        )

    def verdicts(self) -> list[Verdict]:
        """The latest ones, oldest first."""
        rows = self.store.rows(
            f"""SELECT e.id, a.id, ifnull(c.before ->> 'confidence', e.confidence)
            FROM actions a INDEXED BY actions_to_undo CROSS JOIN changes c ON c.action = a.id
                CROSS JOIN entries e ON e.id = c.entry
            WHERE undoable AND NOT undone AND a.origin = '{Origin.PERSON}' AND verb != 'scan'
                AND c."table" = 'entries' AND c.before ->> 'estado' = 'INFERIDO' AND e.estado != 'INFERIDO'
            ORDER BY a.id DESC LIMIT {MOST_VERDICTS}"""
        )
        return [Verdict(*row) for row in reversed(rows)]

    def first_step(self, entry: int) -> int:
        """The step of the journal that made it."""
        return int(self.store.value("SELECT action FROM changes WHERE entry = ? ORDER BY id LIMIT 1", (entry,)) or 0)

    def voice(self, entry: Entry) -> Voice:
        """Whose words it rests on. It is the person's if they have said it even once."""
        voices = self.store.column(
            "SELECT voice FROM exchanges WHERE n = ? OR n IN (SELECT exchange FROM citations WHERE entry = ?)",
            (entry.exchange, entry.number),
        )
        return next((voice for voice in Voice if voice in voices), Voice.OWN)

    def disputes_confirmed(self, entry: int) -> bool:
        rivals = "SELECT target FROM edges WHERE source = ?1 AND kind = 'CONTRADICTS'"
        sql = f"SELECT 1 FROM entries e WHERE id IN ({rivals}) AND ending IS NULL AND {_CONFIRMED}"
        return bool(self.store.value(sql, (entry,)))
