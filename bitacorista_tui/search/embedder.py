"""What search needs from an embedding model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from bitacorista_tui.domain.errors import Refusal

if TYPE_CHECKING:
    import numpy as np

    Vector = np.ndarray[Any, np.dtype[np.float32]]
else:
    Vector = Any  # NumPy takes longer to import than a keyword search takes to run

Progress = Callable[[int, int], object]  # done, total
Stop = Callable[[], bool]


class Unavailable(Refusal):
    """The model cannot embed now: it is missing, damaged or out of reach. Search carries on by keyword."""


class Offline(Unavailable):
    """The person has asked that nothing be downloaded."""


class Similarities(NamedTuple):
    """What cosines mean for one model."""

    unrelated: float  # usual between texts that have nothing in common
    related: float  # from here up, a hit needs no shared word to be believed
    linked: float  # from here up, two entries are joined by an edge


class Meaning(NamedTuple):
    """A query as the store compares it."""

    vector: bytes
    scale: Similarities


class Embedder(Protocol):
    name: str  # recorded with every vector
    dimensions: int
    download_bytes: int
    similarities: Similarities

    def installed(self) -> bool:
        """A quick check that loads nothing."""

    def install(self, progress: Progress, stop: Stop) -> None:
        """Fetches or repairs whatever `embed` needs. Progress is in bytes."""

    def check(self) -> None:
        """A thorough check. Raises `Unavailable`."""

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """One vector of length 1 for each text. Raises `Unavailable`. Several threads may call it at once."""

    def focus(self, query: Vector) -> Vector:
        """The vector of a query, less any part of it that says nothing."""


def pack(vector: Vector | Sequence[float]) -> bytes:
    """As int8. Only a vector's direction matters, so it is stretched to fill the range."""
    import numpy as np

    values = np.asarray(vector, np.float64)
    return bytes(np.rint(values * (127 / np.abs(values).max())).astype(np.int8).tobytes())


def unpack(packed: bytes) -> list[float]:
    values = memoryview(packed).cast("b").tolist()
    length = sum(value * value for value in values) ** 0.5
    return [value / length for value in values]
