"""Which entries copy a rule that is kept elsewhere."""

import json
from collections.abc import Iterable

from bitacorista_tui.store.database import Database


def of_source(store: Database, source: str) -> dict[str, list[int]]:
    """The entries that each of its rules became."""
    found: dict[str, list[int]] = {}
    for key, entry in store.rows("SELECT key, entry FROM mirrored WHERE source = ?", (source,)):
        found.setdefault(key, []).append(entry)
    return found


def add(store: Database, source: str, key: str, entry: int) -> None:
    store.run("INSERT OR IGNORE INTO mirrored VALUES (?, ?, ?)", (source, key, entry))


def remove(store: Database, source: str, key: str) -> None:
    store.run("DELETE FROM mirrored WHERE source = ? AND key = ?", (source, key))


def is_held(store: Database, entry: int) -> bool:
    return bool(store.value("SELECT 1 FROM mirrored WHERE entry = ?", (entry,)))


def uid_of(store: Database, entry: int) -> str:
    return str(store.value("SELECT uid FROM entries WHERE id = ?", (entry,)) or "")


def uids(store: Database, wanted: Iterable[str]) -> dict[str, int]:
    """The numbers of the entries with those uids; 0 for one that was deleted."""
    listed = "IN (SELECT value FROM json_each(?1))"
    sql = f"SELECT key, 0 FROM tombstones WHERE key {listed} UNION ALL SELECT uid, id FROM entries WHERE uid {listed}"
    return dict(store.rows(sql, (json.dumps(list(wanted)),)))


def with_prefix(store: Database, prefix: str) -> list[int]:
    return store.column("SELECT id FROM entries WHERE uid > ?1 AND uid < ?1 || '~'", (prefix,))


def copies(store: Database) -> list[int]:
    """The entries that were made from such a rule, and that nothing said here repeats."""
    return store.column(
        "SELECT id FROM entries WHERE origin IN ('everywhere', 'instructions')"
        " AND NOT EXISTS (SELECT 1 FROM citations WHERE entry = entries.id)"
    )


def standing(store: Database, source: str) -> list[int]:
    """The source's entries that nothing here has overruled."""
    sql = "SELECT entry FROM mirrored JOIN entries ON id = entry WHERE source = ? AND ending IS NULL"
    return store.column(sql + " AND (estado != 'DESCARTADO' OR tipo = 'DESCARTE')", (source,))
