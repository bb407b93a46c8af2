"""The keyword index, written in the same transaction as the text."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.domain.vocabulary import KINDS, Kind
from bitacorista_tui.language import terms as words

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

Sides = tuple[set[int], set[int]]  # the items that hold a term in their own text, and those that do in a reply
USER, REPLY = 0, 1
BATCH = 2000
TABLES = {Kind.ENTRY: "entries", Kind.EXCHANGE: "exchanges", Kind.EPISODE: "episodes"}
_TEXTS = {
    Kind.ENTRY: "SELECT id, resumen, subject, purpose, reason, contexto, question, aliases, tasks"
    " FROM entries WHERE id = ?",
    Kind.EXCHANGE: "SELECT n, user, assistant FROM exchanges WHERE n = ?",
    Kind.EPISODE: "SELECT id, text FROM episodes WHERE id = ?",
}


class Keywords:
    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, kind: Kind, number: int) -> None:
        """Indexes it as the transaction ends: FTS5 is far faster when no other statement comes between its rows."""
        self.store.gather(self._index, (kind, number))

    def drop(self, kind: Kind, number: int) -> None:
        """Erases its terms and its vectors."""
        for row in _rows(kind, number):
            self.store.run(f"DELETE FROM {kind}_terms WHERE rowid = ?", (row,))
        self.store.vectors.drop(kind, number)

    def matching(self, kind: Kind, phrases: Sequence[str], prefixes: Sequence[str] = ()) -> Sides:
        """The items that hold any of the phrases, each a run of terms, or a term with one of the prefixes."""
        columns = "json_group_array(rowid), '[]'"
        if kind == Kind.EXCHANGE:
            columns = ", ".join(
                f"json_group_array(rowid / 2) FILTER (WHERE rowid % 2 = {side})" for side in (USER, REPLY)
            )
        sql = f"SELECT {columns} FROM {kind}_terms WHERE {kind}_terms MATCH ?"
        own, replies = self.store.row(sql, (_any_of(phrases, prefixes),))
        return set(json.loads(own)), set(json.loads(replies))

    def newest(self, kind: Kind, phrases: Sequence[str], limit: int) -> list[int]:
        """The last rows that hold any of the phrases. It takes no longer for a common word."""
        sql = f"SELECT rowid FROM {kind}_terms WHERE {kind}_terms MATCH ? ORDER BY rowid DESC LIMIT {limit:d}"
        return self.store.column(sql, (_any_of(phrases),))

    def first_exchanges(self, phrases: Sequence[str], after: int, limit: int) -> list[int]:
        """The first ones above a number that hold any of the phrases, on either side."""
        sql = "SELECT DISTINCT rowid / 2 FROM exchange_terms WHERE exchange_terms MATCH ? AND rowid > ? LIMIT +?"
        return self.store.column(sql, (_any_of(phrases), 2 * after + REPLY, limit))

    def rebuild(self, progress: Callable[[int, int], object]) -> None:
        items = [(kind, number) for kind in KINDS for number in self.store.column(f"SELECT rowid FROM {TABLES[kind]}")]
        for table in (f"{kind}_terms" for kind in KINDS):
            creation = self.store.value("SELECT sql FROM sqlite_schema WHERE name = ?", (table,))
            self.store.run(
                f"DROP TABLE {table}; {creation}; INSERT INTO {table} ({table}, rank) VALUES ('secure-delete', 1)"
            )
        for done in range(0, len(items), BATCH):
            progress(done, len(items))
            self._index(items[done : done + BATCH])

    def _index(self, items: list[tuple[Kind, int]]) -> None:
        for kind, select in _TEXTS.items():
            if not (numbers := {number for of, number in items if of == kind}):
                continue
            found = self.store.each(select, zip(sorted(numbers)))
            terms = [
                (row, words.index_terms(text))
                for number, *texts in found
                for row, text in zip(
                    _rows(kind, number), [entry_text(*texts)] if kind == Kind.ENTRY else texts, strict=True
                )
                if text
            ]
            self.store.each("INSERT OR IGNORE INTO unembedded VALUES (?, ?)", [(kind, row[0]) for row in found])
            self.store.each(f"INSERT OR REPLACE INTO {kind}_terms (rowid, terms) VALUES (?, ?)", terms)


def entry_text(*columns: str | None) -> str:
    return "\n".join(filter(None, columns))


def _rows(kind: Kind, number: int) -> tuple[int, ...]:
    return (2 * number + USER, 2 * number + REPLY) if kind == Kind.EXCHANGE else (number,)


def _any_of(phrases: Sequence[str], prefixes: Sequence[str] = ()) -> str:
    """Terms hold no quotes, so inside quotes nothing that a person types is FTS5 syntax."""
    return " OR ".join([*(f'"{phrase}"' for phrase in phrases), *(f'"{prefix}"*' for prefix in prefixes)])
