"""The vectors of passages, the queue of what has none yet, and finding the nearest with sqlite-vec.

Vectors are int8. Among many, their signs pick a shortlist first, which is then measured exactly.
"""

from __future__ import annotations

import json
from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.vocabulary import Kind, Link
from bitacorista_tui.store.keywords import TABLES

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

SLOTS = 256  # ids kept for the passages of one item
_SPAN = 1 << 48
_FIRST_ID = {Kind.EPISODE: 0, Kind.ENTRY: _SPAN, Kind.EXCHANGE: 2 * _SPAN}
_SHORTLISTED = (Kind.ENTRY, Kind.EXCHANGE)  # episodes are few, and a trigger erases theirs
FEW = 1500  # up to this many items, all are measured exactly
SHORTLIST = 50
FEWEST_SAMPLED, MOST_SAMPLED = 30, 300
SQLITE_VEC_MOST = 4096

_SIMILARITY = "1 - vec_distance_cosine(vec_int8(vector), vec_int8(:vector))"
_SIGNS = "vec_quantize_binary(vec_int8({}))"


class EmbeddedPassage(NamedTuple):
    side: int
    start: int
    vector: bytes


class Nearness(NamedTuple):
    """How near an item's nearest passage is, and where that passage is."""

    similarity: float
    side: int
    start: int


class Vectors:
    def __init__(self, store: Store) -> None:
        self.store = store

    def model(self) -> str | None:
        """The model that made every vector here."""
        return self.store.meta("embedder")

    def start_over(self, model: str, dimensions: int) -> None:
        """Drops the vectors of any other model, and queues everything for this one."""
        with self.store.write():
            if self.model() == model:
                return
            self.clear()
            for kind in _SHORTLISTED:
                self.store.run(f"CREATE VIRTUAL TABLE {kind}_signs USING vec0(signs bit[{dimensions:d}])")
            self.store.set_meta("embedder", model)

    def clear(self) -> None:
        """Drops every vector, and queues everything."""
        self.store.load_vector_extension()
        self.store.run("DELETE FROM vectors; DELETE FROM meta WHERE key = 'embedder'")
        for kind, table in TABLES.items():
            self.store.run(f"DROP TABLE IF EXISTS {kind}_signs")
            self.store.run(f"INSERT OR IGNORE INTO unembedded SELECT ?, rowid FROM {table}", (kind,))

    def count_waiting(self, kind: Kind, at_most: int = -1) -> int:
        sql = "SELECT count(*) FROM (SELECT 1 FROM unembedded WHERE kind = ? LIMIT ?)"
        return int(self.store.value(sql, (kind, at_most)))

    def count_items(self) -> int:
        return sum(self.store.value(f"SELECT count(*) FROM {table}") for table in TABLES.values())

    def waiting(self, kind: Kind) -> list[int]:
        """The most recent first, by the messages' own times."""
        sql = f"""SELECT number FROM unembedded CROSS JOIN {TABLES[kind]} t ON t.rowid = number
            WHERE kind = ? ORDER BY t.timestamp DESC, number DESC"""
        return self.store.column(sql, (kind,))

    def is_waiting(self, kind: Kind, number: int) -> bool:
        return bool(self.store.value("SELECT 1 FROM unembedded WHERE kind = ? AND number = ?", (kind, number)))

    def put(self, kind: Kind, number: int, model: str, passages: Sequence[EmbeddedPassage]) -> None:
        self.drop(kind, number)
        for id, passage in enumerate(passages, _id(kind, number)):
            self.store.run("INSERT INTO vectors VALUES (?, ?, ?, ?, ?)", (id, model, *passage))
            if kind in _SHORTLISTED:
                self.store.load_vector_extension()
                sql = f"INSERT INTO {kind}_signs (rowid, signs) VALUES (?, {_SIGNS.format('?')})"
                self.store.run(sql, (id, passage.vector))

    def drop(self, kind: Kind, number: int) -> None:
        self.store.run("DELETE FROM unembedded WHERE kind = ? AND number = ?", (kind, number))
        sql = f"DELETE FROM vectors WHERE id BETWEEN ?1 AND ?1 + {SLOTS - 1} RETURNING id"
        if (ids := self.store.column(sql, (_id(kind, number),))) and kind in _SHORTLISTED:
            self.store.load_vector_extension()
            self.store.connection.executemany(f"DELETE FROM {kind}_signs WHERE rowid = ?", [(id,) for id in ids])
        if kind == Kind.ENTRY:
            sql = "DELETE FROM edges WHERE (source = ?1 OR target = ?1) AND +kind = ?2 AND proposed"
            self.store.run(sql, (number, Link.SIMILAR))

    def link(self, entry: int, similarities: dict[int, float]) -> None:
        """Joins entries that are near in meaning. These edges come and go with the vectors, outside the journal."""
        for other, similarity in similarities.items():
            self.store.run(
                """INSERT OR IGNORE INTO edges (source, target, kind, weight, proposed) SELECT ?1, ?2, ?3, ?4, TRUE
                WHERE (SELECT count(*) FROM entries WHERE id IN (?1, ?2)) = 2
                    AND NOT EXISTS (SELECT 1 FROM edges WHERE source = ?2 AND target = ?1 AND kind = ?3)""",
                (max(entry, other), min(entry, other), Link.SIMILAR, round(similarity, 4)),
            )

    def get(self, kind: Kind, number: int) -> bytes | None:
        """The vector of its first passage."""
        vector: bytes | None = self.store.value("SELECT vector FROM vectors WHERE id = ?", (_id(kind, number),))
        return vector

    def nearest(
        self, kind: Kind, vector: bytes, k: int, among: Set[int] | None = None, side: int | None = None
    ) -> dict[int, Nearness]:
        """The `k` nearest items, nearest first."""
        if self.model() is None:
            return {}
        self.store.load_vector_extension()
        last = self.store.candidates.last_number(kind)
        if kind in _SHORTLISTED and (last if among is None else len(among)) > FEW:
            among = self._shortlist(kind, vector, k, among, last)
        return self.measure(kind, vector, among, side, k)

    def measure(
        self, kind: Kind, vector: bytes, among: Set[int] | None, side: int | None = None, k: int = -1
    ) -> dict[int, Nearness]:
        """Those of the items that have vectors, nearest first."""
        self.store.load_vector_extension()
        sql = f"""SELECT (v.id - :first) / {SLOTS}, max({_SIMILARITY}) AS similarity, side, start
            FROM {_passages(among)} AND side = ifnull(:side, side) GROUP BY 1 ORDER BY similarity DESC LIMIT :k"""
        rows = self.store.rows(sql, {**_bindings(kind, vector, among), "side": side, "k": k})
        return {number: Nearness(similarity, of, start) for number, similarity, of, start in rows}

    def _shortlist(self, kind: Kind, vector: bytes, k: int, among: Set[int] | None, items: int) -> set[int]:
        """Naming the rows allowed is slow, so if they are a fair share of all, it takes more and sifts them after."""
        wanted = max(2 * k, SHORTLIST)
        if among is None:
            return self._nearest_by_signs(kind, vector, wanted, items)
        if len(among) > items / 30:
            found = self._nearest_by_signs(kind, vector, wanted * items // len(among), items) & among
            if len(found) >= k:
                return found
        return self._by_signs(kind, vector, wanted, f"AND rowid IN (SELECT v.id FROM {_passages(among)})", among)

    def _nearest_by_signs(self, kind: Kind, vector: bytes, k: int, items: int) -> set[int]:
        """sqlite-vec slows down with k times the rows in reach, so first reach only as far as the best of a sample."""
        sample = min(items // k, MOST_SAMPLED)
        if sample < FEWEST_SAMPLED:
            return self._by_signs(kind, vector, k)
        distance = f"vec_distance_hamming({_SIGNS.format('vector')}, {_SIGNS.format(':vector')})"
        sql = f"SELECT ifnull(min({distance}), 0) FROM (SELECT vector FROM {_passages(None)} LIMIT {sample})"
        found = self._by_signs(kind, vector, k, f"AND distance <= {self.store.value(sql, _bindings(kind, vector))}")
        return found if len(found) >= k / 2 else self._by_signs(kind, vector, k)

    def _by_signs(self, kind: Kind, vector: bytes, k: int, clause: str = "", among: Set[int] | None = None) -> set[int]:
        sql = f"SELECT rowid FROM {kind}_signs WHERE signs MATCH {_SIGNS.format(':vector')} AND k = :k {clause}"
        ids = self.store.column(sql, {**_bindings(kind, vector, among), "k": min(k, SQLITE_VEC_MOST)})
        return {(id - _FIRST_ID[kind]) // SLOTS for id in ids}


def _id(kind: Kind, number: int) -> int:
    return _FIRST_ID[kind] + SLOTS * number


def _passages(among: Set[int] | None) -> str:
    """The vectors of a kind, or of some of its items, as `v`. It ends inside a condition."""
    if among is None:
        return f"vectors v WHERE v.id BETWEEN :first AND :first + {_SPAN - 1}"
    first = f":first + {SLOTS} * item.value"
    return f"json_each(:among) item CROSS JOIN vectors v WHERE v.id BETWEEN {first} AND {first} + {SLOTS - 1}"


def _bindings(kind: Kind, vector: bytes, among: Set[int] | None = None) -> dict[str, object]:
    return {"first": _FIRST_ID[kind], "vector": vector, "among": json.dumps(sorted(among or ()))}
