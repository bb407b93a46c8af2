"""The learned weights of a linear model, read straight from a file with nothing to parse.

A feature has one weight for each output, packed as 16-bit lanes of a single Python integer, so one `sum`
adds up every output at once. The file holds the sorted CRC-32 of each feature's name, then the packed rows.
"""

import struct
import sys
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from zlib import crc32

UNIT = 128  # a weight of 1.0; a lane holds sums up to ±256, far beyond what one sentence reaches
MOST_CACHED = 50_000  # values of one template

Features = dict[str, Any]  # a template, such as "pair", and its values: words, or tuples of them


def feature_names(template: str, value: object) -> list[str]:
    """A word also stands for its beginning and its endings, which carry over to forms never seen."""
    if template == "word" and isinstance(value, str) and len(value) > 4 and value.isalpha():
        return [f"word {value}", f"stem {value[:4]}", f"stem {value[:6]}", f"end {value[-2:]}", f"end {value[-4:]}"]
    return [f"{template} {value}"]


def _key(name: str) -> int:
    return crc32(name.encode("utf-8", "replace"))


class _Cache(dict[object, int]):
    def __init__(self, template: str, row: Callable[[str], int]) -> None:
        self._template, self._row = template, row

    def __missing__(self, value: object) -> int:
        if len(self) > MOST_CACHED:
            self.clear()
        self[value] = packed = sum(map(self._row, feature_names(self._template, value)))
        return packed


class Weights(dict[str, Callable[[object], int]]):
    """`weights[template](value)` is the packed row of a feature, and 0 for one that the model does not know."""

    def __init__(self, data: bytes, outputs: int) -> None:
        self._width = 2 * outputs
        count = len(data) // (4 + self._width)
        self._keys = array("I", data[: 4 * count])
        if sys.byteorder == "big":
            self._keys.byteswap()
        self._data, self._first_row = data, 4 * count
        self._lanes = struct.Struct(f"<{outputs}h")
        self._signs = int.from_bytes(b"\x00\x80" * outputs, "little")

    def __missing__(self, template: str) -> Callable[[object], int]:
        self[template] = lookup = _Cache(template, self._row).__getitem__
        return lookup

    def _row(self, name: str) -> int:
        key = _key(name)
        index = bisect_left(self._keys, key)
        if index == len(self._keys) or self._keys[index] != key:
            return 0
        start = self._first_row + index * self._width
        return int.from_bytes(self._data[start : start + self._width], "little", signed=True)

    def unpack(self, packed: int) -> tuple[int, ...]:
        """One sum for each output, in UNITs. Adding the sign bits settles what negative lanes borrowed."""
        return self._lanes.unpack(((packed + self._signs) ^ self._signs).to_bytes(self._width, "little"))

    def total(self, features: Features) -> tuple[int, ...]:
        return self.unpack(sum([sum(map(self[template], values)) for template, values in features.items()]))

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
