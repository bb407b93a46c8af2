"""The learned weights of a linear model, read straight from a file with nothing to parse.

A feature has one weight for each output, packed as 16-bit lanes of a single Python integer, so one `sum`
adds up every output at once. The file holds the sorted CRC-32 of each feature's name, then the packed rows.
"""

import struct
import sys
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any
from zlib import crc32

UNIT = 128  # a weight of 1.0; a lane holds sums up to ±256, far beyond what one sentence reaches
LONG_RUN = 3000  # searches
MOST_CACHED = 50_000  # values of one template

Features = dict[str, Any]  # a template, such as "pair", and its values: words, or tuples of them


def feature_names(template: str, value: object) -> list[str]:
    """A word also stands for its beginning and its endings, which carry over to forms never seen."""
    if template == "word" and isinstance(value, str) and len(value) > 4 and value.isalpha():
        return [f"word {value}", f"stem {value[:4]}", f"stem {value[:6]}", f"end {value[-2:]}", f"end {value[-4:]}"]
    return [f"{template} {value}"]


def _key(name: str) -> int:
    return crc32(name.encode("utf-8", "replace"))


class _Rows:
    """Finds a row by its key: by bisection at first, then, once a run proves long, in a dictionary."""

    def __init__(self, data: bytes, width: int) -> None:
        self._keys = array("I", data[: len(data) // (4 + width) * 4])
        if sys.byteorder == "big":
            self._keys.byteswap()
        self._data, self._width, self._searches = data, width, 0
        self._starts = range(4 * len(self._keys), len(data), width)
        self.start: Callable[[int], int | None] = self._search

    def _search(self, key: int) -> int | None:
        self._searches += 1
        if self._searches > LONG_RUN:
            self.start = dict(zip(self._keys, self._starts, strict=True)).get
        index = bisect_left(self._keys, key)
        return self._starts[index] if index < len(self._keys) and self._keys[index] == key else None

    def at(self, start: int | None) -> int:
        return int.from_bytes(self._data[start : start + self._width], "little", signed=True) if start else 0


class _Template(dict[object, int]):
    """The rows of one template, kept as they are asked for."""

    def __init__(self, name: str, rows: _Rows) -> None:
        self._name, self._rows, self._prefix = name, rows, _key(f"{name} ")

    def __missing__(self, value: object) -> int:
        rows = self._rows
        if self._name == "word":
            packed = sum([rows.at(rows.start(_key(name))) for name in feature_names("word", value)])
        else:
            start = rows.start(crc32(str(value).encode("utf-8", "replace"), self._prefix))
            packed = rows.at(start) if start else 0
        if len(self) > MOST_CACHED:
            self.clear()
        self[value] = packed
        return packed


class Weights(dict[str, Callable[[object], int]]):
    """`weights[template](value)` is the packed row of a feature, and 0 for one that the model does not know."""

    def __init__(self, data: bytes, outputs: int) -> None:
        self._lanes = struct.Struct(f"<{outputs}h")
        self._width = self._lanes.size
        self._rows = _Rows(data, self._width)
        self._signs = int.from_bytes(b"\x00\x80" * outputs, "little")

    def __missing__(self, template: str) -> Callable[[object], int]:
        self[template] = lookup = _Template(template, self._rows).__getitem__
        return lookup

    def unpack(self, packed: int) -> tuple[int, ...]:
        """One sum for each output, in UNITs. Adding the sign bits settles what negative lanes borrowed."""
        return self._lanes.unpack(((packed + self._signs) ^ self._signs).to_bytes(self._width, "little"))

    def total(self, features: Features) -> tuple[int, ...]:
        return self.unpack(sum(chain.from_iterable(map(map, map(self.__getitem__, features), features.values()))))

    def by_position(self, columns: Features) -> list[tuple[int, ...]]:
        """The sums at each position, when every template has one value a position."""
        rows = zip(*[map(self[template], values) for template, values in columns.items()], strict=True)
        return list(map(self.unpack, map(sum, rows)))


def pack(rows: Mapping[str, Iterable[float]]) -> bytes:
    """The file for those weights."""
    lanes: dict[int, Sequence[int]] = {_key(name): [round(w * UNIT) for w in row] for name, row in rows.items()}
    keys = sorted(lanes)
    packed = (
        sum(weight << 16 * lane for lane, weight in enumerate(lanes[key])).to_bytes(
            2 * len(lanes[key]), "little", signed=True
        )
        for key in keys
    )
    return struct.pack(f"<{len(keys)}I", *keys) + b"".join(packed)
