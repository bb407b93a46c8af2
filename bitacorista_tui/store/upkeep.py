"""Looking after the file itself: copies, checks and wiping."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import apsw

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.store.faults import explain
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.store.database import Database


def copy(path: str, target: str) -> None:
    """A consistent, private copy, even while others write. It has its name only once it is whole."""
    if os.path.exists(target):
        raise Refusal(t("{} already exists. Choose another name.", target))
    draft = f"{target}.{os.getpid()}.part"
    os.close(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600))
    try:
        source, destination = apsw.Connection(path, apsw.SQLITE_OPEN_READWRITE), apsw.Connection(draft)
        try:
            source.set_busy_timeout(30_000)
            with destination.backup("main", source, "main") as backup:
                backup.step()
        finally:
            source.close()
            destination.close()
        os.replace(draft, target)
    except apsw.Error as error:
        raise explain(error, path if isinstance(error, apsw.CorruptError | apsw.NotADBError) else target) from error
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def empty(database: Database) -> None:
    """Drops everything, inside a transaction, so that other processes with the file open carry on safely."""
    database.load_vector_extension()
    database.run("PRAGMA defer_foreign_keys = ON")
    # Triggers go first so that none fires, then virtual tables, which take their shadow tables with them.
    objects = """SELECT type, name FROM sqlite_schema WHERE type != 'index' AND name NOT LIKE 'sqlite_%'
        ORDER BY type = 'table', sql NOT LIKE 'CREATE VIRTUAL%', rowid DESC"""
    for kind, name in database.rows(objects):
        quoted = name.replace('"', '""')
        database.run(f'DROP {kind} IF EXISTS "{quoted}"')


def problems(database: Database) -> list[str]:
    """What SQLite's own checks find wrong."""
    database.load_vector_extension()
    found = [line for line in database.column("PRAGMA integrity_check") if line != "ok"]
    return found + [
        f"a row of {row[0]} points to nothing in {row[2]}" for row in database.rows("PRAGMA foreign_key_check")
    ]


def reindex(database: Database) -> None:
    database.run("REINDEX")


def entries_first_said_in(database: Database, exchange: Exchange) -> list[int]:
    """Those that no longer cite it, after an undo, are included."""
    return database.column("SELECT id FROM entries WHERE session = ? AND exchange = ?", (exchange.session, exchange.n))


def flush_log(database: Database) -> None:
    """Empties the write-ahead log, which would otherwise keep copies of deleted text."""
    database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
