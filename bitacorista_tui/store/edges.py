"""Typed, directed edges between entries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.records import Edge
from bitacorista_tui.domain.vocabulary import Link

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

_SELECT = "SELECT g.source, g.target, g.kind, g.weight, g.proposed FROM edges g "
_BOTH_STAND = """
    CROSS JOIN entries a ON a.id = g.source AND a.ending IS NULL AND (a.expires IS NULL OR a.expires > ?1)
    CROSS JOIN entries b ON b.id = g.target AND b.ending IS NULL AND (b.expires IS NULL OR b.expires > ?1)
"""


class Edges:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, edge: Edge) -> None:
        """A repeat changes nothing, except that stating a proposed edge confirms it."""
        if not (row := self._row(edge.source, edge.target, edge.kind)):
            self.store.journal.insert("edges", edge.source, edge._asdict())
        elif not edge.proposed:
            self.store.journal.update("edges", edge.source, row, {"proposed": 0})

    def remove(self, source: int, target: int, kind: Link) -> bool:
        if row := self._row(source, target, kind):
            self.store.journal.remove("edges", source, row)
        return bool(row)

    def end_conflict(self, a: int, b: int) -> None:
        self.remove(a, b, Link.CONTRADICTS)
        self.remove(b, a, Link.CONTRADICTS)

    def touching(self, number: int) -> list[Edge]:
        return self._select("WHERE g.source = ?1 OR g.target = ?1 ORDER BY g.id", number)

    def neighbours(self, number: int, limit: int) -> list[int]:
        sql = (
            "SELECT target FROM edges WHERE source = ?1 UNION ALL SELECT source FROM edges WHERE target = ?1 LIMIT +?2"
        )
        return self.store.column(sql, (number, limit))

    def all(self) -> list[Edge]:
        return self._select("ORDER BY g.id")

    def conflicts(self, now: float, limit: int | None = None) -> list[Edge]:
        """CONTRADICTS edges with neither end retired, newest first."""
        clause = "WHERE g.kind = 'CONTRADICTS' ORDER BY g.weight DESC, g.id DESC LIMIT +?2"
        return self._select(_BOTH_STAND + clause, now, limit or -1)

    def similar(self, floor: float, now: float, limit: int | None = None, *, mergeable: bool = False) -> list[Edge]:
        """Pairs near in meaning, nearest first. Mergeable ones are of one type, and have no other edge between them."""
        unlinked = """AND a.tipo = b.tipo AND a.ruled_out = b.ruled_out AND a.tipo NOT IN ('PREGUNTA', 'CAMBIO-DE-TEMA')
            AND NOT EXISTS (SELECT 1 FROM edges WHERE source = a.id AND target = b.id AND +kind != 'INFERRED')
            AND NOT EXISTS (SELECT 1 FROM edges WHERE source = b.id AND target = a.id AND +kind != 'INFERRED')"""
        clause = f"WHERE g.kind = 'INFERRED' AND g.weight >= ?2 {unlinked if mergeable else ''}"
        return self._select(f"{_BOTH_STAND} {clause} ORDER BY g.weight DESC LIMIT +?3", now, floor, limit or -1)

    def best_connected(self, limit: int) -> list[tuple[int, int]]:
        """Entry numbers with their counts of edges."""
        ends = " UNION ALL ".join(
            f"SELECT {end} AS entry, count(*) AS n FROM edges GROUP BY 1" for end in ("source", "target")
        )
        return self.store.rows(f"SELECT entry, sum(n) FROM ({ends}) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT +?", (limit,))

    def _row(self, source: int, target: int, kind: Link) -> int | None:
        sql = "SELECT id FROM edges WHERE source = ? AND target = ? AND kind = ?"
        row: int | None = self.store.value(sql, (source, target, kind))
        return row

    def _select(self, clause: str, *bindings: Any) -> list[Edge]:
        return [Edge._make((*row[:-1], bool(row[-1]))) for row in self.store.rows(_SELECT + clause, bindings)]
