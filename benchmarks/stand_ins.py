"""Gives a large memory as many vectors as `index` would, without the hours of embedding: python -m benchmarks.stand_ins

Each is a blend of two real ones. They cost a search the same time, but mean nothing, and join no entries.
"""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from bitacorista_tui.domain.vocabulary import KINDS, Kind
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.search.embedder import Vector
from bitacorista_tui.search.indexing import Indexer
from bitacorista_tui.store.vectors import EmbeddedPassage

SAMPLED = 300  # items of each kind, which lend the others their vectors and their number of passages
BATCH = 5000


def blends(real: list[Vector]) -> Iterator[bytes]:
    vectors, random = np.array(real), np.random.default_rng(0)
    while True:
        mixed = random.choice(vectors, BATCH) + random.choice(vectors, BATCH)
        yield from map(bytes, np.rint(127 * mixed / np.abs(mixed).max(axis=1, keepdims=True)).astype(np.int8))


def fill(memory: Memory, kind: Kind) -> None:
    indexer, vectors = Indexer(memory), memory.store.vectors
    if not (waiting := sorted(vectors.waiting(kind))):
        return
    model = indexer.embedder.name
    vectors.start_over(model, indexer.embedder.dimensions)
    sample = [indexer._item(kind, number).passages for number in waiting[-SAMPLED:]]
    made, shapes = blends(indexer.embed([text for passages in sample for _, _, text in passages])), cycle(sample)
    for first in range(0, len(waiting), BATCH):
        with memory.store.write():
            for number in waiting[first : first + BATCH]:
                vectors.put(kind, number, model, [EmbeddedPassage(side, 0, next(made)) for side, _, _ in next(shapes)])


if __name__ == "__main__":
    with Memory.find() as memory:
        memory.episodes.catch_up()
        for kind in KINDS:
            fill(memory, kind)
