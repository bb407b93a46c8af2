"""Giving vectors to what has none yet, a few at a time, and joining entries that mean much the same."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import KINDS, Kind
from bitacorista_tui.search.embedder import (
    Embedder,
    Meaning,
    Progress,
    Similarities,
    Stop,
    Unavailable,
    Vector,
    pack,
    unpack,
)
from bitacorista_tui.search.minilm.embedder import MiniLM
from bitacorista_tui.search.passages import abridged, passages
from bitacorista_tui.search.synonyms import roles_in
from bitacorista_tui.store.keywords import REPLY
from bitacorista_tui.store.vectors import EmbeddedPassage
from bitacorista_tui.system import folders
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.search.searchable import Searchable

MOST_THREADS = 8
PASSAGES_A_THREAD = 12  # in one batch: about a sixth of a second of work
SMALL_BACKLOG = 200  # a search first embeds what is waiting, of each kind that has no more than this,
BACKLOG_SECONDS = 1.0  # for about this long at most
# For each text of an item, how many passages are embedded as written. A reply says its point early, and then at length.
WHOLE_PASSAGES = {Kind.ENTRY: (2, 2, 2), Kind.EXCHANGE: (2, 1), Kind.EPISODE: (0,)}
LOCK_WAIT = 0.05
LINKS_AN_ENTRY = 3
SUMMARY = 0  # the side of an entry's vectors that stands for the entry itself


class Unembedded(NamedTuple):
    kind: Kind
    number: int
    texts: tuple[str | None, ...]
    passages: list[tuple[int, int, str]]  # side, start, text


Batch = list[Unembedded]


@cache
def embedder_named(choice: str, models: str, aws_region: str) -> Embedder:
    """One for the whole process, however many memories are open."""
    if choice == "titan":
        from bitacorista_tui.search.titan import Titan

        return Titan(aws_region)
    return MiniLM(models)


class Indexer:
    def __init__(self, memory: Searchable) -> None:
        self.memory = memory
        self.store = memory.store
        self.vectors = memory.store.vectors
        self.problem: str | None = None

    @property
    def embedder(self) -> Embedder:
        settings = self.memory.settings
        return embedder_named(settings.embedder, folders.models(), settings.aws_region)

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        try:
            vectors = self.embedder.embed(texts)
        except Unavailable as failure:
            self.problem = str(failure) if self.embedder.installed() else None
            raise
        self.problem = None
        return vectors

    def meaning_of(self, query: str, kinds: Sequence[Kind]) -> Meaning:
        """Also embeds a small backlog, so that what was just said can be found."""
        if self._has_other_vectors():
            raise Unavailable(t("This memory was embedded with another model. `bitacorista index` redoes it."))
        vector = self.embedder.focus(self.embed([query])[0])
        self.catch_up(kinds)
        length = float(vector @ vector) ** 0.5  # what is left of a vague query must be all the nearer
        return Meaning(pack(vector), Similarities(*(cosine / length for cosine in self.embedder.similarities)))

    def count_waiting(self) -> int:
        return self.vectors.count_items() if self._has_other_vectors() else sum(map(self.vectors.count_waiting, KINDS))

    def catch_up(self, kinds: Sequence[Kind]) -> None:
        """Leaves the backlog alone if it is large, or the file is locked or read-only."""
        few = [kind for kind in kinds if 0 < self.vectors.count_waiting(kind, SMALL_BACKLOG + 1) <= SMALL_BACKLOG]
        if few and not self._has_other_vectors():
            deadline = time.monotonic() + BACKLOG_SECONDS
            with suppress(Refusal), self.memory.twin(wait=LOCK_WAIT) as twin:
                Indexer(twin).run(few, lambda done, total: None, lambda: time.monotonic() > deadline, background=False)

    def run(self, kinds: Sequence[Kind], progress: Progress, stop: Stop, background: bool) -> int:
        """Entries first, then the most recent of the rest. Each batch is saved at once, so stopping loses nothing."""
        if not (self.embedder.installed() and self.count_waiting()):
            return 0
        if self.vectors.model() != self.embedder.name:
            self.embed(["Keep the old vectors until the new model is seen to work."])
            self.vectors.start_over(self.embedder.name, self.embedder.dimensions)
        threads = 1 if background else min(os.cpu_count() or 1, MOST_THREADS)
        done, total = 0, sum(map(self.vectors.count_waiting, kinds))
        progress(done, total)
        for batch, vectors in self._embedded(takewhile(lambda batch: not stop(), self._batches(kinds)), threads):
            done += self._save(batch, map(pack, vectors))
            progress(done, max(done, total))
        return done

    def nearest(self, to: int | Sequence[float], k: int) -> list[tuple[Entry, float]]:
        vector = self.vectors.get(Kind.ENTRY, to) if isinstance(to, int) else self._packed(to)
        if vector is None or self.vectors.model() != self.embedder.name:
            return []
        near = self._near(vector, k, besides=to if isinstance(to, int) else None)
        entries = self.store.entries.many(near)
        return [(entries[number], similarity) for number, similarity in near.items() if number in entries]

    def vector(self, number: int) -> list[float] | None:
        packed = None if self._has_other_vectors() else self.vectors.get(Kind.ENTRY, number)
        return unpack(packed) if packed else None

    def remember(self, number: int, vector: Sequence[float]) -> None:
        packed = self._packed(vector)
        with self.store.write():
            self.vectors.start_over(self.embedder.name, self.embedder.dimensions)
            self.vectors.put(Kind.ENTRY, number, self.embedder.name, [EmbeddedPassage(SUMMARY, 0, packed)])
            self.vectors.link(number, self._links(number, packed))

    def _embedded(self, batches: Iterator[Batch], threads: int) -> Iterator[tuple[Batch, list[Vector]]]:
        """Each thread takes a batch, so the model keeps working while this one reads and saves the others."""

        def embed(batch: Batch) -> tuple[Batch, list[Vector]]:
            return batch, self.embed([text for item in batch for _, _, text in item.passages])

        if threads == 1:
            yield from map(embed, batches)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            working = deque(pool.submit(embed, batch) for batch in islice(batches, threads + 1))
            for batch in batches:
                working.append(pool.submit(embed, batch))
                yield working.popleft().result()
            yield from (future.result() for future in working)

    def _batches(self, kinds: Sequence[Kind]) -> Iterator[Batch]:
        for kind in (kind for kind in KINDS if kind in kinds):
            batch, filled = [], 0
            for number in self.vectors.waiting(kind):
                if self.vectors.is_waiting(kind, number):  # another process may be at the same work
                    batch.append(item := self._item(kind, number))
                    filled += len(item.passages) or 1
                if filled >= PASSAGES_A_THREAD:
                    yield batch
                    batch, filled = [], 0
            if batch:
                yield batch

    def _item(self, kind: Kind, number: int) -> Unembedded:
        texts = self.store.candidates.texts(kind, number)
        wanted = _entry_texts(*texts) if kind == Kind.ENTRY and texts else texts
        whole = WHOLE_PASSAGES[kind]
        cut = [(side, *passage) for side, text in enumerate(wanted) if text for passage in passages(text, whole[side])]
        if kind == Kind.EXCHANGE:
            cut = [(side, start, abridged(text) if side == REPLY else text) for side, start, text in cut]
        return Unembedded(kind, number, texts, cut)

    def _save(self, batch: Batch, vectors: Iterator[bytes]) -> int:
        """What changed or was deleted while it was being embedded is not saved."""
        name, saved = self.embedder.name, []
        with self.store.write():
            if self.vectors.model() != name:
                raise Unavailable(t("Another process changed this memory's model. Run `bitacorista index` again."))
            for item in batch:
                embedded = [EmbeddedPassage(side, start, next(vectors)) for side, start, _ in item.passages]
                if self.store.candidates.texts(item.kind, item.number) == item.texts != ():
                    self.vectors.put(item.kind, item.number, name, embedded)
                    saved.append(item)
        self._link([item.number for item in saved if item.kind == Kind.ENTRY])
        return len(saved)

    def _link(self, entries: list[int]) -> None:
        """Each search goes through all the entries, so they are made before taking the lock."""
        links = {n: self._links(n, vector) for n in entries if (vector := self.vectors.get(Kind.ENTRY, n))}
        if any(links.values()):
            with self.store.write():
                for number, similarities in links.items():
                    self.vectors.link(number, similarities)

    def _links(self, number: int, vector: bytes) -> dict[int, float]:
        near = self._near(vector, LINKS_AN_ENTRY, besides=number)
        return {other: cosine for other, cosine in near.items() if cosine >= self.embedder.similarities.linked}

    def _near(self, vector: bytes, k: int, besides: int | None) -> dict[int, float]:
        near = self.vectors.nearest(Kind.ENTRY, vector, k + 10, side=SUMMARY)  # some may be hidden
        visible = self.store.candidates.profiles(Kind.ENTRY, near.keys() - {besides}, self.memory.clock())
        return dict([(number, min(1.0, near[number].similarity)) for number in near if number in visible][:k])

    def _packed(self, vector: Sequence[float]) -> bytes:
        if len(vector) != self.embedder.dimensions or not 0 < sum(map(abs, vector)) < float("inf"):
            raise Refusal(
                t("A vector of {} is {} finite numbers, not all zero.", self.embedder.name, self.embedder.dimensions)
            )
        return pack(vector)

    def _has_other_vectors(self) -> bool:
        return self.vectors.model() not in (None, self.embedder.name)


def _entry_texts(summary: str | None, reason: str | None, quote: str | None) -> tuple[str | None, ...]:
    """Its summary; the words around it, if they say more; and the roles of its tools."""
    summary = summary or ""
    more = " ".join(filter(None, (quote or summary, None if reason and reason in (quote or summary) else reason)))
    return summary, more if len(more) > len(summary) + 10 else None, roles_in(summary)
