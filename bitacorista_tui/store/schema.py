"""Telling whose a file is, and bringing it to the current format.

Each folder in `migrations/` is one format version. Its scripts run in name order, in one transaction.
"""

from __future__ import annotations

import os
import time

import apsw

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.store.database import Database

APPLICATION_ID = 0x42495441  # "BITA"
MIGRATIONS = os.path.join(os.path.dirname(__file__), "migrations")
FORMAT_VERSION = 2
CHECKPOINT_PAGES = 8000  # at the default of 1,000, an ingest waits for the disk after nearly every batch
OLD_TOOL_TABLES = {"entries", "edges", "exchanges", "session_meta"}


def prepare(database: Database, connection: apsw.Connection) -> None:
    # Until the file is known to be ours, closing it must not fold someone else's log into it.
    connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(os.path.exists(database.path + "-wal")))
    connection.execute("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
    version = _identify(database)
    connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0)
    connection.execute("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY")
    connection.wal_autocheckpoint(CHECKPOINT_PAGES)
    if version != FORMAT_VERSION:
        _upgrade(database, connection)


def tables(database: Database) -> list[str]:
    return database.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")


def _identify(database: Database) -> int | None:
    """The file's format version: 0 when it is empty, None when bitacorista 2.x wrote it."""
    owner, version, objects = database.row(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
    )
    if owner == APPLICATION_ID:
        if version > FORMAT_VERSION:
            raise Refusal(
                t("{} was written by a newer Bitacorista (format {}). Upgrade to open it.", database.path, version)
            )
        return int(version)
    if (owner, version, objects) == (0, 0, 0):
        return 0
    if owner == 0 and database.convert_old_file and OLD_TOOL_TABLES.issubset(tables(database)):
        return None
    # Another process may have converted it between the two queries.
    if database.value("PRAGMA application_id") == APPLICATION_ID:
        return _identify(database)
    raise Refusal(
        t("{} is not a Bitacorista memory, and was left untouched. Name another file with --db.", database.path)
    )


def _upgrade(database: Database, connection: apsw.Connection) -> None:
    if not connection.filename:
        migrate(connection, 0)
        return
    _use_wal(connection, database.wait)
    with database.write():
        version = _identify(database)  # again, now that no other process can be upgrading
        if version is None:
            assert database.convert_old_file
            database.convert_old_file()
        else:
            migrate(connection, version)


def migrate(connection: apsw.Connection, version: int) -> None:
    for step in range(version + 1, FORMAT_VERSION + 1):
        folder = os.path.join(MIGRATIONS, f"{step:03}")
        for name in sorted(os.listdir(folder)):
            with open(os.path.join(folder, name), encoding="utf-8") as script:
                connection.execute(script.read()).fetchall()
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {step}")


def _use_wal(connection: apsw.Connection, wait: float) -> None:
    """Changing the journal mode fails at once, without the busy handler, if another process is doing the same."""
    deadline = time.monotonic() + wait
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except apsw.BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.005)
