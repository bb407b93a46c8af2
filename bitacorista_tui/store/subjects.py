"""Finding entries by their handles, at a cost that does not grow with the history."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Set
from itertools import product

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.domain.vocabulary import Link, Name, Tipo
from bitacorista_tui.store.entries import PENDING, UNEXPIRED

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store


class HandleState(Name):
    """Its entry's. It is part of the key, so that old versions of an entry do not hide the one that stands."""

    HOLDS = "holds"
    RULED_OUT = "ruled out"
    ENDED = "ended"


STANDING = (HandleState.HOLDS, HandleState.RULED_OUT)
WORD = "word:"  # opens the handle of a word without which a phrase cannot be said
PER_HANDLE = 5  # the newest entries read under one handle, in each state
RECENT = 60  # entries

_CONVERSATION = "ifnull(s.conversation, s.id)"
_UNDER = "SELECT entry FROM handles WHERE handle = ? AND state = ? ORDER BY entry DESC LIMIT "


class Subjects:
    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, entry: Entry, handles: Set[str], phrases: Set[str]) -> None:
        """Replaces the entry's handles. `phrases` are those that are looked for in running text."""
        number, handles = entry.number, handles | phrases
        state = HandleState.RULED_OUT if entry.ruled_out else HandleState.ENDED if entry.ending else HandleState.HOLDS
        # A trigger keeps the state of those that it had already.
        had = set(self.store.column("SELECT handle FROM handles WHERE entry = ?", (number,)))
        self.store.each("DELETE FROM handles WHERE entry = ? AND handle = ?", [(number, one) for one in had - handles])
        self.store.each("INSERT INTO handles VALUES (?, ?, ?)", [(one, state, number) for one in handles - had])
        for handle in had - handles:
            if not self.store.value("SELECT 1 FROM handles WHERE handle = ? LIMIT 1", (handle,)):
                self.store.phrases.drop(handle)
        for handle in phrases - had:
            self.store.phrases.add(handle)

    def under(
        self, handles: Iterable[str], states: Iterable[HandleState], now: float, most: int = PER_HANDLE
    ) -> list[Entry]:
        """Oldest first."""
        found = self.store.each(f"{_UNDER}{most:d}", product(handles, states))
        return self._unexpired((number for (number,) in found), now)

    def under_several(self, handles: Iterable[str], now: float) -> list[Entry]:
        """The ruled-out entries that are under more than one of those handles."""
        found = Counter(self.store.each(f"{_UNDER}{PER_HANDLE}", product(handles, [HandleState.RULED_OUT])))
        return self._unexpired((number for (number,), times in found.items() if times > 1), now)

    def ended_after(self, handles: Iterable[str], time: float) -> list[Entry]:
        """Of the newest few that have ended under each handle, those that an entry said after that time replaced."""
        sql = f"""SELECT entry FROM ({_UNDER}{PER_HANDLE}) WHERE EXISTS (SELECT 1 FROM edges g CROSS JOIN entries e
            ON e.id = g.source WHERE g.target = entry AND g.kind = 'SUPERSEDES' AND e.timestamp > ?)"""
        found = self.store.each(sql, [(handle, HandleState.ENDED, time) for handle in handles])
        return self._unexpired((number for (number,) in found), time)

    def starting_with(self, prefix: str, limit: int = -1) -> list[str]:
        """The rest of each handle that starts so, of an entry that has not ended."""
        sql = "SELECT DISTINCT handle FROM handles WHERE handle > ?1 AND handle < ?1 || char(127) AND state != ?2"
        handles = self.store.column(f"{sql} LIMIT +?3", (prefix, HandleState.ENDED, limit))
        return [handle.removeprefix(prefix) for handle in handles]

    def last_mentioned_guesses(self, limit: int) -> list[Entry]:
        order = "ORDER BY e.mentioned_at DESC, e.last_mention DESC LIMIT +:limit"
        return self.store.entries.select(f"INDEXED BY entries_by_mention WHERE {PENDING} {order}", limit=limit)

    def recent(self, tipo: Tipo, limit: int, now: float) -> list[Entry]:
        """Those of a type that have not ended, among the last few made. Newest first."""
        clause = f"""NOT INDEXED WHERE e.id > (SELECT max(id) FROM entries) - {RECENT} AND e.tipo = :tipo
            AND e.ending IS NULL AND {UNEXPIRED} ORDER BY e.id DESC LIMIT +:limit"""
        return self.store.entries.select(clause, tipo=tipo, limit=limit, now=now)

    def worded(self, key: str, now: float) -> list[Entry]:
        """The last few standing entries with that key, newest first. A mere quotation has no handles."""
        clause = (
            f"WHERE e.subject_key = :key AND e.ending IS NULL AND {UNEXPIRED} ORDER BY e.id DESC LIMIT {PER_HANDLE}"
        )
        return self.store.entries.select(f"INDEXED BY entries_by_subject {clause}", key=key, now=now)

    def place_of(self, number: int) -> tuple[bool, object]:
        """Whether an entry was said at a known time, and the conversation in which it was said last."""
        sql = f"""SELECT x.dated, {_CONVERSATION} FROM citations c CROSS JOIN exchanges x ON x.n = c.exchange
            CROSS JOIN sessions s ON s.id = x.session WHERE c.entry = ? ORDER BY c.exchange DESC LIMIT {PER_HANDLE}"""
        rows = self.store.rows(sql, (number,))
        return (any(dated for dated, _ in rows), rows[0][1]) if rows else (True, None)

    def conversation_of(self, session: int) -> object:
        return self.store.value(f"SELECT {_CONVERSATION} FROM sessions s WHERE s.id = ?", (session,))

    def first_said(self, entry: Entry) -> float:
        said: float | None = self.store.value("SELECT timestamp FROM exchanges WHERE n = ?", (entry.exchange,))
        return entry.timestamp if said is None else min(said, entry.timestamp)

    def sources(self, target: int, kind: Link) -> list[int]:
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

    def _unexpired(self, numbers: Iterable[int], now: float) -> list[Entry]:
        entries = self.store.entries.many(sorted(set(numbers))).values()
        return [entry for entry in entries if entry.expires is None or entry.expires > now]
