"""The keyword index, written in the same transaction as the text."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bitacorista_tui.store import words
from bitacorista_tui.vocabulary import Kind

if TYPE_CHECKING:
    from bitacorista_tui.store import Store

USER, REPLY = 0, 1
_TEXTS = {
    Kind.ENTRY: "SELECT id, concat_ws(char(10), resumen, subject, purpose, reason, contexto) FROM entries WHERE id",
    Kind.EXCHANGE: "SELECT n, user, assistant FROM exchanges WHERE n",
    Kind.EPISODE: "SELECT id, text FROM episodes WHERE id",
}


class Keywords:
    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, kind: str, number: int) -> None:
        """Indexes it as the transaction ends: FTS5 is far faster when no other statement comes between its rows."""
        self.store.gather(self._index, (kind, number))

    def drop(self, kind: str, number: int) -> None:
        """Erases its terms and its vectors."""
        for row in _rows(kind, number):
            self.store.run(f"DELETE FROM {kind}_terms WHERE rowid = ?", (row,))
        self.store.vectors.drop(kind, number)

    def matching(self, kind: str, phrases: Sequence[str], *, prefix: bool = False) -> list[int]:
        """The rows that hold any of the phrases, each a run of terms. An exchange's rows are 2n + USER and 2n + REPLY."""
        sql = f"SELECT json_group_array(rowid) FROM {kind}_terms WHERE {kind}_terms MATCH ?"
        rows: list[int] = json.loads(self.store.value(sql, (_any_of(phrases, prefix),)))
        return rows

    def count(self, kind: str, phrases: Sequence[str], at_most: int) -> int:
        sql = f"SELECT count(*) FROM (SELECT 1 FROM {kind}_terms WHERE {kind}_terms MATCH ? LIMIT ?)"
        return int(self.store.value(sql, (_any_of(phrases), at_most)))

    def _index(self, items: list[tuple[str, int]]) -> None:
        for kind, select in _TEXTS.items():
            if not (numbers := sorted({number for of, number in items if of == kind})):
                continue
            found = self.store.rows(f"{select} IN (SELECT value FROM json_each(?))", (json.dumps(numbers),))
            terms = [
                (row, words.index_terms(text))
                for number, *texts in found
                for row, text in zip(_rows(kind, number), texts, strict=True)
                if text
            ]
            connection = self.store.connection
            connection.executemany("INSERT OR IGNORE INTO unembedded VALUES (?, ?)", [(kind, row[0]) for row in found])
            connection.executemany(f"INSERT OR REPLACE INTO {kind}_terms (rowid, terms) VALUES (?, ?)", terms)


def _rows(kind: str, number: int) -> tuple[int, ...]:
    return (2 * number + USER, 2 * number + REPLY) if kind == Kind.EXCHANGE else (number,)


def _any_of(phrases: Sequence[str], prefix: bool = False) -> str:
    """Each is quoted, so nothing that a person types is FTS5 syntax."""
    return " OR ".join('"' + phrase.replace('"', '""') + ('"*' if prefix else '"') for phrase in phrases)
