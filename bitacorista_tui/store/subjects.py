"""Finding entries by their handles, and handles in a text, at a cost that does not grow with the history."""

from __future__ import annotations

import json
import threading
from collections.abc import Collection, Iterable, Set
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Link, Tipo
from bitacorista_tui.store.entries import PENDING, UNEXPIRED

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

HOLDS, RULED_OUT, ENDED = "holds", "ruled out", "ended"
STANDING = (HOLDS, RULED_OUT)
PHRASE = "phrase:"
WORD = "word:"  # opens the handle of a word without which a phrase cannot be said
PER_HANDLE = 5  # the newest entries read under one handle, in each state
RECENT = 60  # entries
FEW_KEYWORDS = 100
CROWDED = 4  # phrases under one term, before another term is preferred
MOST_ASKED = 3000  # terms; after so many, as in an ingest, it is quicker to read every phrase

_CONVERSATION = "ifnull(s.conversation, s.id)"
_UNDER = """FROM json_each(:handles) h CROSS JOIN json_each(:states) s CROSS JOIN entries e ON e.id IN (
    SELECT entry FROM handles WHERE handle = h.value AND state = s.value ORDER BY entry DESC LIMIT +:most
)"""


class _Shelf(threading.local):
    """The phrases that this thread has read. They hold until another connection writes."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.version: object = None
        self.asked: set[str] | None = set()  # None once all have been read
        self.filed: dict[str, set[str]] = {}  # the phrases under each term
        self._keywords: list[str] | None = None

    def keywords(self) -> list[str] | None:
        """Stems, one of which is in any text that has a phrase. None if there are more than a few."""
        self._read(set())
        if self._keywords is None:
            self._keywords = self.store.subjects.starting_with(WORD, FEW_KEYWORDS + 1, ended=True)
        return self._keywords if len(self._keywords) <= FEW_KEYWORDS else None

    def within(self, terms: Set[str]) -> list[str]:
        """The phrases that have all their terms among these."""
        filed = self._read(terms)
        return [phrase for term in filed.keys() & terms for phrase in filed[term] if terms >= set(phrase.split())]

    def add(self, phrase: str) -> None:
        """Files it under a term that is long, so probably rare, and that few phrases share."""
        terms = phrase.split()
        filed = self._read(set(terms))
        term = next((term for term in terms if phrase in filed.get(term, ())), None) or min(
            terms, key=lambda term: (len(filed.get(term, ())) // CROWDED, -len(term), term)
        )
        self.store.run("INSERT OR IGNORE INTO anchors VALUES (?, ?)", (PHRASE + phrase, term))
        filed.setdefault(term, set()).add(phrase)
        self._keywords = None

    def _read(self, terms: Set[str]) -> dict[str, set[str]]:
        version = (self.store.connection, self.store.changes_elsewhere())
        if version != self.version:
            self.version, self.asked, self.filed, self._keywords = version, set(), {}, None
        if self.asked is not None and (new := terms - self.asked):
            if len(self.asked) > MOST_ASKED:
                rows, self.asked = self.store.rows("SELECT term, handle FROM anchors"), None
            else:
                sql = "SELECT term, handle FROM json_each(?) CROSS JOIN anchors ON term = value"
                rows = self.store.rows(sql, (json.dumps(list(new)),))
                self.asked |= new
            for term, phrase in rows:
                self.filed.setdefault(term, set()).add(phrase.removeprefix(PHRASE))
        return self.filed


class Subjects:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.phrases = _Shelf(store)

    def put(self, entry: Entry, handles: Collection[str], phrases: Collection[str], words: Iterable[str]) -> None:
        """Replaces the entry's handles. `phrases` are those that are looked for in running text.

        A text that has one of its phrases has one of `words`.
        """
        handles = {*handles, *(PHRASE + phrase for phrase in phrases), *(WORD + word for word in words)}
        state = RULED_OUT if entry.ruled_out else ENDED if entry.ending else HOLDS
        self.store.run(
            "DELETE FROM handles WHERE entry = :entry;"
            "INSERT INTO handles SELECT value, :state, :entry FROM json_each(:handles)",
            {"entry": entry.number, "state": state, "handles": json.dumps(list(handles))},
        )
        for phrase in phrases:
            self.phrases.add(phrase)

    def under(self, handles: Iterable[str], states: Iterable[str], now: float, most: int = PER_HANDLE) -> list[Entry]:
        """Oldest first."""
        clause = f"WHERE e.id IN (SELECT e.id {_UNDER}) AND {UNEXPIRED} ORDER BY e.id"
        wanted = {"handles": json.dumps([*handles]), "states": json.dumps([*states])}
        return self.store.entries.select(clause, **wanted, now=now, most=most)

    def saying(self, phrases: Iterable[str], states: Iterable[str], now: float) -> list[Entry]:
        """The newest few entries that rule out each of those phrases."""
        return self.under([PHRASE + phrase for phrase in phrases], states, now)

    def under_several(self, handles: Iterable[str], now: float) -> list[Entry]:
        """The ruled-out entries that are under more than one of those handles."""
        clause = f"WHERE e.id IN (SELECT e.id {_UNDER} GROUP BY e.id HAVING count(*) > 1) AND {UNEXPIRED} ORDER BY e.id"
        wanted = {"handles": json.dumps([*handles]), "states": json.dumps([RULED_OUT])}
        return self.store.entries.select(clause, **wanted, now=now, most=PER_HANDLE)

    def starting_with(self, prefix: str, limit: int = -1, *, ended: bool = False) -> list[str]:
        """The rest of each handle that starts so, of an entry that has not `ended`."""
        sql = "SELECT DISTINCT handle FROM handles WHERE handle > ?1 AND handle < ?1 || char(127) AND state != ?2"
        return [
            handle.removeprefix(prefix)
            for handle in self.store.column(f"{sql} LIMIT +?3", (prefix, "" if ended else ENDED, limit))
        ]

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
