"""Gives a large memory as many vectors as `index` would, without the hour of embedding: python -m benchmarks.stand_ins

Each is a blend of two real ones. They cost a search the same time, but mean nothing, and join no entries.
"""

from collections.abc import Sequence
from random import Random

from bitacorista_tui.domain.vocabulary import KINDS
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.search.embedder import Vector
from bitacorista_tui.search.indexing import Indexer

REAL_SAMPLES = 400  # exchanges


class Blender(Indexer):
    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        sample = memory.log.before(limit=REAL_SAMPLES)
        self.real = super().embed([text for exchange in sample for text in (exchange.user, exchange.assistant) if text])
        self.random = Random(0)

    def embed(self, texts: Sequence[str], threads: int = 1) -> list[Vector]:
        blends = (self.random.choice(self.real) + self.random.choice(self.real) for _ in texts)
        return [blend / float(blend @ blend) ** 0.5 for blend in blends]

    def _links(self, number: int, vector: bytes) -> dict[int, float]:
        return {}


if __name__ == "__main__":
    with Memory.find() as memory:
        Blender(memory).run(KINDS, progress=lambda done, total: None, stop=lambda: False, background=False)
