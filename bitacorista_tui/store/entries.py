"""Entries, with their citations and tags. Every change goes through the journal."""

from collections.abc import Iterable

from bitacorista_tui.domain.records import Citation, Entry
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any, NamedTuple
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, PASSING_TIPOS, Ending, Estado, Kind, Tipo

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_SELECT = f"""
    SELECT e.id, {", ".join("e." + name for name in Entry._fields[1:-2])},
        (SELECT source FROM edges WHERE id = ifnull(
            (SELECT max(id) FROM edges WHERE target = e.id AND +kind IN ('SUPERSEDES', 'MERGES')),
            (SELECT max(id) FROM edges WHERE target = e.id AND kind = 'INSTEAD_OF'))),
        (SELECT group_concat(tag, char(10)) FROM tags WHERE entry = e.id)
    FROM entries e
"""
_NUMBERED = _SELECT + "WHERE e.id = ?"
UNEXPIRED = "(e.expires IS NULL OR e.expires > :now)"
VISIBLE = f"(e.ending IS NULL OR e.ending NOT IN {HIDDEN_ENDINGS}) AND {UNEXPIRED}"
# Spelled as in the partial indexes, so that SQLite uses them.
PENDING = "estado = 'INFERIDO' AND ending IS NULL AND tipo NOT IN ('PREGUNTA', 'CAMBIO-DE-TEMA')"
# Of the entries that rule a subject out, the one that speaks for it: confirmed, then with a reason, then newest.
_WEIGHT = "({0}.estado = 'DESCARTADO', {0}.estado = 'OBSOLETO', {0}.reason IS NOT NULL, {0}.id)"
_NAMES_NOTHING = "e.subject IS NULL AND e.origin = 'detector' AND e.estado != 'DESCARTADO'"
_RULED_OUT = f"""e.ruled_out AND NOT ({_NAMES_NOTHING}) AND {UNEXPIRED} AND NOT EXISTS (
    SELECT 1 FROM entries o INDEXED BY entries_by_subject WHERE o.subject_key = e.subject_key AND o.ruled_out
        AND (o.expires IS NULL OR o.expires > :now) AND {_WEIGHT.format("o")} > {_WEIGHT.format("e")}
)"""


_TOUCHED = """(e.origin = 'person' OR EXISTS (SELECT 1 FROM changes c CROSS JOIN actions a ON a.id = c.action
    WHERE c.entry = e.id AND a.origin = 'person' AND NOT a.undone))"""


class Filter(NamedTuple):
    """Which entries to list. Hidden ones are those dismissed, forgotten or expired."""

    tipo: Tipo | None = None
    estado: Estado | None = None
    tag: str | None = None
    session: int | None = None
    since: float | None = None
    above: int | None = None
    below: int | None = None
    hidden: bool = False
    ruled_out: bool | None = None  # True keeps one entry for each subject that is ruled out


_CONDITIONS = {
    "tipo": "e.tipo = :tipo",
    "estado": "e.estado = :estado",
    "tag": "e.id IN (SELECT entry FROM tags WHERE tag = :tag)",
    "session": "(e.session = :session OR e.id IN"
    " (SELECT entry FROM citations WHERE exchange IN (SELECT n FROM exchanges WHERE session = :session)))",
    "since": "e.timestamp >= :since",
    "above": "e.id > :above",
    "below": "e.id < :below",
    "ruled_out": _RULED_OUT,
}


class Tally(NamedTuple):
    tipo: Tipo
    estado: Estado
    ending: Ending  # empty while it has none
    entries: int


class EntryTable:
    def __init__(self, store: "Store") -> None:
        self.store = store

    def add(self, fields: dict[str, Any]) -> int:
        return self.store.journal.insert("entries", None, fields)

    def update(self, number: int, **fields: Any) -> None:
        self.store.journal.update("entries", number, number, fields)

    def mention(self, numbers: Iterable[int], exchange: int, timestamp: float) -> None:
        """Restarts their decay. Not journalled: the exchange that mentions them is never undone."""
        for number in numbers:
            self.store.run(
                "UPDATE entries SET last_mention = ?2, mentioned_at = ?3 WHERE id = ?1 AND mentioned_at <= ?3",
                (number, exchange, timestamp),
            )

    def erase(self, number: int) -> None:
        """Removes it with no trace in the journal."""
        self.store.keywords.drop(Kind.ENTRY, number)
        self.store.run("INSERT OR IGNORE INTO tombstones SELECT uid, '' FROM entries WHERE id = ?", (number,))
        self.store.run("DELETE FROM entries WHERE id = ?", (number,))
        self.store.journal.forget(number)

    def select(self, clause: str, **bindings: Any) -> list[Entry]:
        """For the other parts of the store: the entries, as `e`, that an SQL clause picks."""
        return list(map(_entry, self.store.rows(_SELECT + clause, bindings)))

    def get(self, number: int) -> Entry | None:
        row = self.store.row(_NUMBERED, (number,))
        return _entry(row) if row else None

    def many(self, numbers: Iterable[int]) -> dict[int, Entry]:
        return {row[0]: _entry(row) for row in self.store.each(_NUMBERED, zip(numbers))}

    def matching(self, wanted: Filter, now: float, limit: int | None = None, oldest: bool = False) -> list[Entry]:
        """The newest that match, or else the `oldest`. Either way, oldest first."""
        conditions = [sql for name, sql in _CONDITIONS.items() if getattr(wanted, name) is not None]
        where = " AND ".join([*conditions, "TRUE" if wanted.hidden else VISIBLE])
        clause = f"WHERE {where} ORDER BY e.id {'ASC' if oldest else 'DESC'} LIMIT +:limit"
        return sorted(self.select(clause, **wanted._asdict(), now=now, limit=limit or -1))

    def about(self, subject_key: str) -> list[Entry]:
        return self.select("WHERE e.subject_key = :key ORDER BY e.id", key=subject_key)

    def standing(self, estado: Estado, tipo: Tipo, now: float, limit: int) -> list[Entry]:
        """Those that have not ended, most important first, then newest."""
        clause = f"WHERE e.estado = :estado AND e.tipo = :tipo AND e.ending IS NULL AND {UNEXPIRED}"
        order = " ORDER BY e.importance DESC, e.timestamp DESC, e.id DESC LIMIT +:limit"
        return self.select(clause + order, estado=estado, tipo=tipo, now=now, limit=limit)

    def ruled_out(self, now: float, limit: int | None = None) -> list[Entry]:
        """One entry a subject, most important first, then newest."""
        clause = f"WHERE {_RULED_OUT} ORDER BY e.importance DESC, e.timestamp DESC, e.id DESC LIMIT +:limit"
        return self.select(clause, now=now, limit=limit or -1)

    def pending(self, now: float, limit: int | None = None, offset: int = 0) -> list[Entry]:
        """Most valuable first."""
        clause = f"INDEXED BY entries_pending WHERE {PENDING} AND {UNEXPIRED} ORDER BY e.worth DESC, e.id DESC"
        return self.select(clause + " LIMIT +:limit OFFSET +:offset", now=now, limit=limit or -1, offset=offset)

    def expired(self, now: float) -> list[Entry]:
        """Those past their time that have not been archived yet."""
        return self.select("WHERE e.expires <= :now AND e.ending IS NULL ORDER BY +e.id", now=now)

    def facts(self, now: float, sharing_subject_with: range | None = None) -> list[Entry]:
        """Those that stand, oldest first; given a range of entries, only those that share a subject with one."""
        clause = f"WHERE e.estado != 'OBSOLETO' AND e.tipo NOT IN {PASSING_TIPOS} AND {UNEXPIRED}"
        if ids := sharing_subject_with:
            clause += f" AND e.subject_key IN (SELECT subject_key FROM entries WHERE id BETWEEN {ids[0]} AND {ids[-1]})"
        return self.select(clause + " ORDER BY +e.id", now=now)

    def is_chosen_elsewhere(self, decision: Entry) -> bool:
        """Whether another decision for its subject holds."""
        sql = """SELECT 1 FROM entries INDEXED BY entries_by_subject
            WHERE subject_key = ? AND id != ? AND tipo = 'DECISIÓN' AND ending IS NULL AND NOT ruled_out LIMIT 1"""
        return bool(self.store.value(sql, (decision.subject_key, decision.number)))

    def is_touched(self, number: int) -> bool:
        """Whether a person made it or changed it, in a step that was not undone."""
        return bool(self.store.value(f"SELECT {_TOUCHED} FROM entries e WHERE e.id = ?", (number,)))

    def was_taken_back(self, number: int) -> bool:
        """Whether it was said only in rewound turns, and no person has touched it."""
        said = "SELECT 1 FROM citations c CROSS JOIN exchanges x ON x.n = c.exchange WHERE c.entry = ?1"
        sql = f"SELECT CASE WHEN EXISTS ({said} AND NOT x.rewound) THEN 0 ELSE EXISTS ({said}) END"
        return bool(self.store.value(sql, (number,))) and not self.is_touched(number)

    def standing_verdicts(self) -> list[int]:
        """The touched entries that have not ended."""
        return self.store.column(f"SELECT e.id FROM entries e WHERE e.ending IS NULL AND {_TOUCHED}")

    def requested(self) -> dict[int, Ending]:
        """The endings that agents have asked for, by entry."""
        sql = "SELECT id, requested FROM entries WHERE requested IS NOT NULL AND ending IS NULL ORDER BY id"
        return {number: Ending(ending) for number, ending in self.store.rows(sql)}

    def last_number(self) -> int:
        return int(self.store.value("SELECT ifnull(max(id), 0) FROM entries"))

    def tally(self) -> list[Tally]:
        return [Tally(*row) for row in self.store.rows("SELECT * FROM tally WHERE count > 0")]

    def cite(self, citation: Citation) -> None:
        self.store.run("INSERT OR IGNORE INTO citations (entry, exchange, tipo, quote) VALUES (?, ?, ?, ?)", citation)
        if self.store.connection.changes():
            row = self.store.connection.last_insert_rowid()
            self.store.journal.note_insert("citations", citation.entry, row, citation._asdict())

    def citations(self, number: int) -> list[Citation]:
        sql = "SELECT entry, exchange, tipo, quote FROM citations WHERE entry = ? ORDER BY exchange"
        return [Citation(*row) for row in self.store.rows(sql, (number,))]

    def citations_between(self, first: int, last: int) -> list[Citation]:
        """Those of the exchanges numbered `first` to `last`."""
        sql = (
            "SELECT entry, exchange, tipo, quote FROM citations WHERE exchange BETWEEN ? AND ? ORDER BY exchange, entry"
        )
        return [Citation(*row) for row in self.store.rows(sql, (first, last))]

    def tag(self, number: int, tag: str) -> None:
        if not self._tag_row(number, tag):
            self.store.journal.insert("tags", number, {"entry": number, "tag": tag})

    def untag(self, number: int, tag: str) -> None:
        if row := self._tag_row(number, tag):
            self.store.journal.remove("tags", number, row)

    def tag_counts(self) -> list[tuple[str, int]]:
        return self.store.rows("SELECT tag, count(*) FROM tags GROUP BY tag ORDER BY 2 DESC, 1")

    def _tag_row(self, number: int, tag: str) -> int | None:
        row: int | None = self.store.value("SELECT id FROM tags WHERE entry = ? AND tag = ?", (number, tag))
        return row


def _entry(row: tuple[Any, ...]) -> Entry:
    ruled_out, successor, tags = row[-3:]
    return Entry._make((*row[:-3], bool(ruled_out), successor, tuple(sorted(tags.split("\n"))) if tags else ()))
