"""Where a list gets its rows. Each row has a position, which grows down the screen but may skip numbers.

A walk yields (position, row) from a position on, that one included: down if the step is 1, up if it is -1.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
FIRST, LAST = -(2**61), 2**61


def walk_list(rows: Sequence[T], start: int, step: int) -> Iterator[tuple[int, T]]:
    indexes = range(max(0, start), len(rows)) if step > 0 else range(min(start, len(rows) - 1), -1, -1)
    return ((index, rows[index]) for index in indexes)


def walk_pages(page: Callable[[int, int], list[tuple[int, T]]], start: int, step: int) -> Iterator[tuple[int, T]]:
    """`page` gives the next few rows of a walk, so only those near the screen are ever read."""
    while rows := page(start, step):
        yield from rows
        start = rows[-1][0] + step
