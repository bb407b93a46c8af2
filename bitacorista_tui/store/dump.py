"""A memory as plain rows: reading them out, and the few writes that taking in another memory's rows needs."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import apsw

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.store.database import Database
from bitacorista_tui.store.faults import explain
from bitacorista_tui.store.schema import APPLICATION_ID, FORMAT_VERSION
from bitacorista_tui.system.wording import t

Row = dict[str, Any]
Dump = Callable[[str], Iterable[Row]]  # a table's name to its rows

# Tables that only add to others' rows, each with the columns that point to those.
DEPENDENTS: dict[str, dict[str, str]] = {
    "alerts": {"entry": "entries", "exchange": "exchanges"},
    "episodes": {"id": "sessions", "exchange": "exchanges"},
    "episode_entries": {"episode": "sessions", "entry": "entries"},
    "unjudged": {"exchange": "exchanges"},
    "changed_files": {"exchange": "exchanges"},
    "distilled": {"exchange": "exchanges", "action": "actions"},
}
LASTING = ("changed_files", "distilled")  # the others are worked out again, so they come only with a new row
TABLES = (
    *("meta", "tombstones", "sightings", "sessions", "exchanges"),
    *("entries", "citations", "edges", "tags", "revisions", "actions", "changes"),
    *DEPENDENTS,
)
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int,), "REAL": (int, float), "TEXT": (str,)}


def of(store: Database) -> Dump:
    return lambda table: rows(store.connection, table)


@contextmanager
def opened(path: str) -> Iterator[apsw.Connection]:
    """Someone else's file, which is left as it is."""
    from pathlib import Path

    # With no log to read, an ordinary opening would leave an empty one beside it.
    file = Path(path).resolve()
    uri = file.as_uri() + ("" if os.path.exists(f"{file}-wal") else "?immutable=1")
    try:
        connection = apsw.Connection(uri, apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
        try:
            connection.execute("PRAGMA trusted_schema = OFF; BEGIN")
            yield connection
        finally:
            connection.close()
    except apsw.Error as error:
        raise explain(error, path) from error


def of_backup(connection: apsw.Connection) -> Dump | None:
    """None if the file is not one of ours."""
    owner, version = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version").get
    if owner != APPLICATION_ID:
        return None
    check_format(version)
    return lambda table: rows(connection, table)


def check_format(version: object) -> None:
    if version not in range(1, FORMAT_VERSION + 1):
        raise Refusal(t("it has format {}, from a newer Bitacorista", version))


def checked(store: Database, dump: Dump) -> Dump:
    """The same rows, each with every column. One that this memory could not hold is refused."""

    def checked_rows(table: str) -> Iterator[Row]:
        sql = """SELECT name, type, "notnull", dflt_value FROM pragma_table_info(?)"""
        columns = {name: rest for name, *rest in store.rows(sql, (table,))}
        defaults = {name: store.value(f"SELECT {default}") for name, (_, _, default) in columns.items() if default}
        blank = dict.fromkeys(columns) | {name: value for name, value in defaults.items() if name != "uid"}
        for row in dump(table):
            if unknown := row.keys() - columns.keys():
                raise Refusal(t("{} has no column {}", table, min(unknown)))
            for name, value in (row := blank | row).items():
                kind, required, _ = columns[name]
                if required if value is None else not isinstance(value, _PYTHON_TYPES.get(kind, object)):
                    raise Refusal(t("a row of {} has no usable {}", table, name))
            yield row

    return checked_rows


def insert(store: Database, table: str, row: Row) -> int | None:
    """The new row's id, or None if it is already there. Its names must have been checked."""
    names, marks = ", ".join(f'"{name}"' for name in row), ",".join("?" * len(row))
    store.run(f"INSERT INTO {table} ({names}) VALUES ({marks}) ON CONFLICT DO NOTHING", (*row.values(),))
    return store.connection.last_insert_rowid() if store.connection.changes() else None


def find(store: Database, table: str, **values: object) -> Row | None:
    where = " AND ".join(f'"{name}" IS ?' for name in values)
    return next(iter(store.dicts(f"SELECT * FROM {table} WHERE {where} LIMIT 1", (*values.values(),))), None)


def update(store: Database, table: str, id: int, values: Row) -> None:
    """With no trace in the journal."""
    if values:
        names = ", ".join(f'"{name}" = ?' for name in values)
        store.run(f"UPDATE {table} SET {names} WHERE rowid = ?", (*values.values(), id))


def remove(store: Database, table: str, **values: object) -> None:
    where = " AND ".join(f'"{name}" IS ?' for name in values)
    store.run(f"DELETE FROM {table} WHERE {where}", (*values.values(),))


def last_id(store: Database, table: str) -> int:
    """The highest that was ever given out."""
    given = store.value("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,))
    return int(given or store.value(f"SELECT ifnull(max(rowid), 0) FROM {table}"))


def skip_entry_ids_below(store: Database, next_id: int) -> None:
    """An id that a deleted entry once had is not given out again."""
    store.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'entries'", (next_id - 1,))


def rows(connection: apsw.Connection, table: str) -> Iterator[Row]:
    """There are none if an older format lacks the table."""
    if names := [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]:
        quoted = ", ".join('"{}"'.format(name.replace('"', '""')) for name in names)
        for values in connection.execute(f"SELECT {quoted} FROM {table} ORDER BY 1"):
            yield dict(zip(names, values, strict=True))
