"""What waits for the person's review: guesses, conflicts and likely duplicates."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.records import Edge, Entry
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Estado
from bitacorista_tui.memory.resumen.shortlist import ranked

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.resumen.recall import Resumen

STALE_AFTER = 5  # exchanges without a mention
HALF_LIFE = 20  # exchanges, for the confidence of an unconfirmed entry
MERGE_FLOOR = 0.75
WEIGHED = 150  # the store orders guesses roughly, and so many of its best are ranked as the resumen ranks them


class Pair(NamedTuple):
    first: Entry
    second: Entry
    similarity: float

    def as_json(self) -> dict[str, Any]:
        a, b = self.first, self.second
        return {"a": a.id, "b": b.id, "resumen_a": a.resumen, "resumen_b": b.resumen, "similitud": self.similarity}


class InboxItem(NamedTuple):
    kind: str  # "forget" (an agent asks to), "conflict", "pending" or "merge"
    entry: Entry
    other: Entry | None = None


class Inbox:
    def __init__(self, memory: "Memory") -> None:
        self.memory = memory
        self.store = memory.store

    def items(self, limit: int = 100, resumen: "Resumen | None" = None) -> list[InboxItem]:
        """What needs the person now, then the other guesses, most valuable first, then likely duplicates."""
        urgent = self.needs_you(resumen)
        conflicts = [InboxItem("conflict", pair.first, pair.second) for pair in self.conflicts(limit)]
        first = [*(item for item in urgent if item.kind != "pending"), *conflicts]
        disputed = {entry.number for item in first for entry in (item.entry, item.other) if entry}
        pending = [InboxItem("pending", entry) for entry in self.pending(limit) if entry.number not in disputed]
        merges = [InboxItem("merge", pair.first, pair.second) for pair in self.merge_candidates(limit)]
        return list(dict.fromkeys([*urgent, *conflicts, *pending, *merges]))[:limit]

    def needs_you(self, resumen: "Resumen | None" = None) -> list[InboxItem]:
        """Agents' requests, and the conflicts and guesses in the resumen. Pass that, even an earlier one."""
        resumen = resumen or self.memory.recall.resumen()
        shown = {entry.number for entry in resumen.entries}
        pairs = [pair for pair in self.conflicts(WEIGHED) if shown.issuperset((pair.first.number, pair.second.number))]
        disputed = {entry.number for pair in pairs for entry in (pair.first, pair.second)}
        guesses = self.memory.entries.many(entry.number for entry in resumen.guesses if entry.number not in disputed)
        return [
            *(InboxItem("forget", request.entry) for request in self.memory.review.requests()),
            *(InboxItem("conflict", pair.first, pair.second) for pair in pairs),
            *(InboxItem("pending", entry) for entry in guesses if entry.estado == Estado.INFERRED),
        ]

    def pending(self, limit: int | None = None, offset: int = 0) -> list[Entry]:
        """Unconfirmed entries, most valuable first."""
        pending, now = self.store.entries.pending, self.memory.clock()
        if offset >= WEIGHED:
            return pending(now, limit, offset)
        found = pending(now, limit and max(WEIGHED, offset + limit))
        return [*ranked(found[:WEIGHED]), *found[WEIGHED:]][offset:][:limit]

    def stale(self, threshold: int, limit: int | None = None) -> list[Entry]:
        """Of those, the ones that `threshold` later exchanges have not mentioned."""
        fresh = self.store.choices.count_mentioned_since(self._horizon(threshold))
        return list(filter(self.staleness(threshold), self.pending(limit and limit + fresh)))[:limit]

    def pending_count(self) -> int:
        rows = [row for row in self.store.entries.tally() if row.estado == Estado.INFERRED and not row.ending]
        return sum(row.entries for row in rows if row.tipo not in PASSING_TIPOS)

    def stale_count(self) -> int:
        return max(0, self.pending_count() - self.store.choices.count_mentioned_since(self._horizon(STALE_AFTER)))

    def staleness(self, threshold: int = STALE_AFTER) -> Callable[[Entry], bool]:
        """Tells whether `threshold` later exchanges have gone by without mentioning an unconfirmed entry."""
        horizon = self._horizon(threshold)
        return lambda entry: entry.estado == Estado.INFERRED and (entry.mentioned_at, entry.last_mention) < horizon

    def silence(self) -> Callable[[Entry], int]:
        """Tells how many exchanges have been stored since an entry was last mentioned."""
        last = self.store.exchanges.last_number()
        return lambda entry: max(0, last - entry.last_mention)

    def confidence(self, entry: Entry) -> float:
        """A guess fades while nobody mentions it."""
        return 1.0 if entry.confirmed else entry.confidence * 0.5 ** (self.silence()(entry) / HALF_LIFE)

    def conflicts(self, limit: int | None = None) -> list[Pair]:
        return self._pairs(self.store.edges.conflicts(self.memory.clock(), limit))

    def merge_candidates(self, limit: int | None = None, floor: float = MERGE_FLOOR) -> list[Pair]:
        return self._pairs(self.store.edges.similar(floor, self.memory.clock(), limit, mergeable=True))

    def latent(self, floor: float = 0.5, limit: int | None = None) -> list[Pair]:
        """Entries near in meaning, nearest first."""
        return self._pairs(self.store.edges.similar(floor, self.memory.clock(), limit))

    def _horizon(self, threshold: int) -> tuple[float, int]:
        if threshold < 1:
            return float("inf"), 0
        return self.store.exchanges.moment(threshold) or (float("-inf"), 0)

    def _pairs(self, edges: list[Edge]) -> list[Pair]:
        entries = self.store.entries.many(end for edge in edges for end in edge[:2])
        return [Pair(entries[edge.source], entries[edge.target], edge.weight) for edge in edges]
