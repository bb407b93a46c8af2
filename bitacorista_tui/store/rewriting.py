"""Every stored text that holds a person's or an assistant's words, read out and rewritten in place."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.vocabulary import Kind

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

PAGE = 500
ENTRY_WORDS = (
    *("resumen", "contexto", "subject", "reason", "purpose", "why", "conecta_raw"),
    *("question", "aliases", "tasks", "paths"),
)
_COLUMNS = {
    "exchanges": ("user", "assistant"),
    "entries": ENTRY_WORDS,
    "citations": ("quote",),
    "sessions": ("name",),
    "distilled": ("left_open",),
}
_SEARCHED = {"exchanges": Kind.EXCHANGE, "entries": Kind.ENTRY}


class StoredText(NamedTuple):
    table: str
    row: int
    column: str
    text: str


def texts(store: Store) -> Iterator[StoredText]:
    for table, columns in _COLUMNS.items():
        last = 0
        sql = f"SELECT rowid, {', '.join(columns)} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {PAGE}"
        while page := store.rows(sql, (last,)):
            for last, *values in page:
                yield from (StoredText(table, last, *pair) for pair in zip(columns, values, strict=True) if pair[1])


def rewrite(store: Store, change: Callable[[str], str]) -> None:
    """Inside a write. The indexes and the journal follow, and episodes are dropped, to be written again."""
    for table, row, column, text in texts(store):
        if (new := change(text)) != text:
            store.run(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (new, row))
            if kind := _SEARCHED.get(table):
                store.keywords.drop(kind, row)
                store.keywords.put(kind, row)
    for *key, quote in store.rows("SELECT exchange, entry, quote FROM alerts"):
        store.run("UPDATE alerts SET quote = ? WHERE (exchange, entry) = (?, ?)", (change(quote), *key))
    for id, *sides in store.rows("SELECT id, before, after FROM changes"):
        if (rewritten := [side and _within_json(side, change) for side in sides]) != sides:
            store.run("UPDATE changes SET before = ?, after = ? WHERE id = ?", (*rewritten, id))
    store.run("DELETE FROM episodes")


def _within_json(side: str, change: Callable[[str], str]) -> str:
    fields: dict[str, Any] = json.loads(side)
    changed = {name: change(value) if isinstance(value, str) else value for name, value in fields.items()}
    if changed != fields:
        changed.pop("subject_key", None)  # it holds the same words, in a form that `change` would not know
    return json.dumps(changed)
