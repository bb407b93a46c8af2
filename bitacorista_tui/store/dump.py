"""A memory as plain rows: reading them all out, and taking another memory's in beside our own."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.errors import Refusal

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

Row = dict[str, Any]
Dump = Callable[[str], Iterable[Row]]  # a table's name to its rows

# In the order in which they are restored, each with the columns that point to another's rows.
# Search indexes and read positions are left out: they are made again from these.
TABLES: dict[str, dict[str, str]] = {
    "meta": {},
    "tombstones": {},
    "sessions": {},
    "exchanges": {"session": "sessions"},
    "entries": {"exchange": "exchanges", "session": "sessions", "last_mention": "exchanges"},
    "citations": {"entry": "entries", "exchange": "exchanges"},
    "edges": {"source": "entries", "target": "entries"},
    "tags": {"entry": "entries"},
    "alerts": {"entry": "entries", "exchange": "exchanges"},
    "episodes": {"id": "sessions", "exchange": "exchanges"},
    "episode_entries": {"episode": "sessions", "entry": "entries"},
    "sightings": {},
    "actions": {},
    "changes": {"action": "actions", "entry": "entries"},
}
_SEARCHED = {"exchanges": "exchange", "entries": "entry", "episodes": "episode"}
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int,), "REAL": (int, float), "TEXT": (str,)}


def rows(store: Store, table: str) -> Iterator[Row]:
    names = list(_columns(store, table))
    quoted = ", ".join(f'"{name}"' for name in names)
    for values in store.connection.execute(f"SELECT {quoted} FROM {table} ORDER BY 1"):
        yield dict(zip(names, values, strict=True))


class Restoration:
    """Into an empty memory every id is kept. Otherwise rows get new ids, and those already here are skipped."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.keeps_ids = not store.value("SELECT 1 FROM sqlite_sequence WHERE name IN ('entries', 'exchanges')")
        self.ids: dict[str, dict[int, int]] = {table: {} for table in TABLES}
        self.added: dict[str, set[int]] = {table: set() for table in TABLES}
        self._uids: dict[str, int] = dict(store.rows("SELECT uid, id FROM entries"))

    def take(self, table: str, found: Iterable[Row]) -> None:
        columns = _columns(self.store, table)
        key = {"exchanges": "n", "episodes": ""}.get(table, "id")  # an episode has the id of its session
        for row in found:
            _check(table, row, columns)
            old_id = row.pop(key, None)
            if not self._point_here(table, row) or self._was_deleted(table, row):
                continue
            if (id := self._twin(table, row)) is None:
                if (
                    self.keeps_ids
                    and old_id
                    and not self.store.value(f"SELECT 1 FROM {table} WHERE {key} = ?", (old_id,))
                ):
                    row[key] = old_id
                if (id := self._insert(table, row)) is None:
                    continue
            if old_id:
                self.ids[table][old_id] = id

    def _point_here(self, table: str, row: Row) -> bool:
        """Rewrites the row's references. False if it has no place here."""
        references = TABLES[table]
        for column, target in references.items():
            row[column] = self.ids[target].get(row.get(column) or 0)
        if table == "entries":
            row["last_mention"] = row["last_mention"] or 0
            return True
        if table == "actions":
            row["undoable"] = 0  # the rows that it would restore have other ids here
            return bool(self.added["entries"])
        if table == "changes":
            self._point_change_here(row)
            return row["entry"] in self.added["entries"] and row["action"] is not None
        is_news = any(row[column] in self.added[target] for column, target in references.items())
        return all(row[column] for column in references) and (is_news or table == "exchanges" or not references)

    def _point_change_here(self, change: Row) -> None:
        for side in ("before", "after"):
            if change.get(side):
                values = json.loads(change[side])
                for column, target in TABLES.get(change["table"], {}).items():
                    if column in values:
                        values[column] = self.ids[target].get(values[column], 0)
                change[side] = json.dumps(values)

    def _was_deleted(self, table: str, row: Row) -> bool:
        key = {"exchanges": row.get("key"), "entries": row.get("uid"), "sessions": row.get("code")}.get(table)
        return bool(key and self.store.value("SELECT 1 FROM tombstones WHERE key = ? AND tipo = ''", (key,)))

    def _twin(self, table: str, row: Row) -> Any:
        """The id of the same row, if it is already here."""
        if table == "sessions":
            same = "SELECT id FROM sessions WHERE conversation IS ? AND started = ?"
            return self.store.value(same, (row.get("conversation"), row["started"]))
        if table == "exchanges":
            return self.store.value("SELECT n FROM exchanges WHERE key = ?", (row["key"],))
        if table == "entries" and row.get("uid") not in self._uids and row["exchange"] not in self.added["exchanges"]:
            # Both memories may have read the same transcript.
            same = (
                "SELECT e.id FROM citations c JOIN entries e ON e.id = c.entry WHERE c.exchange = ? AND e.resumen = ?"
            )
            return self.store.value(same, (row["exchange"], row["resumen"]))
        return self._uids.get(row.get("uid", "")) if table == "entries" else None

    def _insert(self, table: str, row: Row) -> int | None:
        if table == "sessions" and self.store.value("SELECT 1 FROM sessions WHERE code = ?", (row["code"],)):
            row["code"] = self.store.sessions.free_code(row["started"])
        names, marks = ", ".join(f'"{name}"' for name in row), ",".join("?" * len(row))
        self.store.run(f"INSERT INTO {table} ({names}) VALUES ({marks}) ON CONFLICT DO NOTHING", (*row.values(),))
        if not self.store.connection.changes():
            return None
        id = self.store.connection.last_insert_rowid()
        self.added[table].add(id)
        if table in _SEARCHED:
            self.store.keywords.put(_SEARCHED[table], id)
        return id

    def skip_entry_ids_below(self, next_id: int) -> None:
        """An id that a deleted entry once had is not given out again."""
        self.store.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'entries'", (next_id - 1,))


def _columns(store: Store, table: str) -> dict[str, tuple[str, bool]]:
    """Each stored column's type, and whether a row must give it."""
    sql = """SELECT name, type, "notnull" AND dflt_value IS NULL FROM pragma_table_info(?)"""
    return {name: (kind, bool(required)) for name, kind, required in store.rows(sql, (table,))}


def _check(table: str, row: Row, columns: dict[str, tuple[str, bool]]) -> None:
    for name in row.keys() | columns.keys():
        if name not in columns:
            raise Refusal(f"{table} has no column {name!r}")
        kind, required = columns[name]
        value = row.get(name)
        if required if value is None else not isinstance(value, _PYTHON_TYPES.get(kind, object)):
            raise Refusal(f"a row of {table} has no usable {name}")
