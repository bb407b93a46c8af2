"""Finding entries by their handles, and handles in a text, at a cost that does not grow with the history."""

from __future__ import annotations

import json
import sys
import threading
from collections.abc import Collection, Iterable, Set
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.store.entries import UNEXPIRED

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

Filed = dict[str, dict[str, tuple[str, ...]]]  # under each term, phrases with their own terms

REMINDER = "~"  # opens a phrase that only counts as a mention
HOLDS, RULED_OUT, ENDED = "holds", "ruled out", "ended"
PER_HANDLE = 8  # the newest entries read under one handle, in each state
RECENT = 60  # entries
CROWDED = 4  # phrases under one term, before another term is preferred
MOST_REMEMBERED = 200_000  # terms

_UNDER = """FROM json_each(:handles) h CROSS JOIN json_each(:states) s CROSS JOIN entries e ON e.id IN (
    SELECT entry FROM handles WHERE handle = h.value AND state = s.value ORDER BY entry DESC LIMIT +:most
)"""


class _Shelf(threading.local):
    """What this thread has read of one kind of phrase. It holds until another connection writes."""

    def __init__(self, store: Store, mark: str) -> None:
        self.store, self.mark = store, mark
        self.version: object = None
        self.asked: set[str] = set()
        self.filed: Filed = {}

    def within(self, terms: Set[str]) -> list[str]:
        """The phrases that have all their terms among these."""
        filed, holds = self._read(terms), frozenset(terms).issuperset
        return [phrase for term in filed.keys() & terms for phrase, own in filed[term].items() if holds(own)]

    def add(self, phrase: str) -> None:
        """Files it under a term that is long, so probably rare, and that few phrases share."""
        terms = self._terms_of(phrase)
        filed = self._read(set(terms))
        term = next((term for term in terms if phrase in filed.get(term, ())), None) or min(
            terms, key=lambda term: (len(filed.get(term, ())) // CROWDED, -len(term), term)
        )
        self.store.run("INSERT OR IGNORE INTO anchors VALUES (?, ?)", (phrase, self.mark + term))
        filed.setdefault(term, {})[phrase] = terms

    def _read(self, terms: Set[str]) -> Filed:
        version = (self.store.connection, self.store.changes_elsewhere())
        if version != self.version or len(self.asked) > MOST_REMEMBERED:
            self.version, self.asked, self.filed = version, set(), {}
        if new := terms - self.asked:
            sql = "SELECT value, handle FROM json_each(?) CROSS JOIN anchors ON term = ? || value"
            for term, phrase in self.store.rows(sql, (json.dumps(list(new)), self.mark)):
                self.filed.setdefault(term, {})[phrase] = self._terms_of(phrase)
            self.asked |= new
        return self.filed

    def _terms_of(self, phrase: str) -> tuple[str, ...]:
        """A tuple of shared strings takes a fifth of the memory of a set."""
        return tuple(map(sys.intern, phrase.removeprefix(self.mark).split()))


class Subjects:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.phrases = _Shelf(store, "")
        self.reminders = _Shelf(store, REMINDER)

    def put(self, entry: Entry, handles: Collection[str], phrases: Iterable[str]) -> None:
        """Replaces the entry's handles. `phrases` are those of them that are looked for in running text."""
        state = RULED_OUT if entry.ruled_out else ENDED if entry.ending else HOLDS
        self.store.run(
            "DELETE FROM handles WHERE entry = :entry;"
            "INSERT INTO handles SELECT value, :state, :entry FROM json_each(:handles)",
            {"entry": entry.number, "state": state, "handles": json.dumps(list(handles))},
        )
        for phrase in phrases:
            (self.reminders if phrase.startswith(REMINDER) else self.phrases).add(phrase)

    def under(self, handles: Iterable[str], states: Iterable[str], now: float, most: int = PER_HANDLE) -> list[Entry]:
        """Oldest first."""
        clause = f"WHERE e.id IN (SELECT e.id {_UNDER}) AND {UNEXPIRED} ORDER BY e.id"
        wanted = {"handles": json.dumps([*handles]), "states": json.dumps([*states])}
        return self.store.entries.select(clause, **wanted, now=now, most=most)

    def starting_with(self, prefix: str, state: str) -> list[str]:
        """The rest of each handle that starts so."""
        sql = "SELECT DISTINCT handle FROM handles WHERE handle > ?1 AND handle < ?1 || char(127) AND state = ?2"
        return [handle.removeprefix(prefix) for handle in self.store.column(sql, (prefix, state))]

    def mention_guesses(self, phrases: Iterable[str], exchange: int, timestamp: float, since: int) -> None:
        """Restarts the decay of the unconfirmed entries under these phrases, if last mentioned at or after `since`."""
        guesses = self.store.column(
            f"SELECT DISTINCT e.id {_UNDER} WHERE e.estado = 'INFERIDO' AND e.last_mention != :n"
            " AND e.last_mention >= :since",
            {
                "handles": json.dumps([*phrases]),
                "states": json.dumps([HOLDS, RULED_OUT]),
                "n": exchange,
                "since": since,
                "most": PER_HANDLE,
            },
        )
        self.store.entries.mention(guesses, exchange, timestamp)

    def recent(self, tipos: tuple[str, ...], limit: int, now: float, containing: str = "") -> list[Entry]:
        """Those of some types that have not ended, among the last few made, by part of their key. Newest first."""
        clause = f"""NOT INDEXED WHERE e.id > (SELECT max(id) FROM entries) - {RECENT} AND e.tipo IN (:one, :other)
            AND instr(e.subject_key, :part) AND e.ending IS NULL AND {UNEXPIRED} ORDER BY e.id DESC LIMIT {limit:d}"""
        return self.store.entries.select(clause, one=tipos[0], other=tipos[-1], part=containing, now=now)

    def first_said(self, entry: Entry) -> float:
        said: float | None = self.store.value("SELECT timestamp FROM exchanges WHERE n = ?", (entry.exchange,))
        return entry.timestamp if said is None else min(said, entry.timestamp)

    def sources(self, target: int, kind: str) -> list[int]:
        return self.store.column("SELECT source FROM edges WHERE target = ? AND kind = ? ORDER BY id", (target, kind))

    def with_absorbed(self, entry: Entry) -> list[Entry]:
        """The entry, and all that were merged into it."""
        clause = "WHERE e.id IN (SELECT target FROM edges WHERE source = :number AND +kind = 'MERGES')"
        found = [entry]
        for whole in found:
            if (whole.why or "").startswith("merged"):
                found += [part for part in self.store.entries.select(clause, number=whole.number) if part not in found]
        return found

    def are_kept_apart(self, a: int, b: int) -> bool:
        """Whether the person has said that both hold."""
        edge = "SELECT 1 FROM edges WHERE source = ?{} AND target = ?{} AND kind = 'EXTRACTED' AND NOT proposed"
        return bool(self.store.value(f"{edge.format(1, 2)} UNION ALL {edge.format(2, 1)}", (a, b)))

    def rekey(self, number: int, key: str) -> None:
        """Not journalled: the key is derived from the subject, which has not changed."""
        self.store.run("UPDATE entries SET subject_key = ?2 WHERE id = ?1 AND subject_key != ?2", (number, key))
