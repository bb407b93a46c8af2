"""What both models share: sparse rows of hashed features, and AdaGrad with feature dropout."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from bitacorista_tui.judge.model import UNIT, ZERO, Features, key_of

SEED = 7
BATCHES = 24
Array = np.ndarray[Any, Any]


class Batch(NamedTuple):
    rows: csr_matrix
    gradient: Callable[[Array], Array]  # of the loss, for the scores of those rows


key = cache(key_of)


def keys_of(features: Features) -> list[int]:
    return [key(template, value) for template, values in features.items() for value in values]


def matrix(rows: Iterable[Iterable[int]]) -> tuple[Array, csr_matrix]:
    """The sorted keys that occur more than once, and a matrix with a column for each."""
    found, starts = array("L"), [0]
    for row in rows:
        found.extend(row)
        starts.append(len(found))
    keys, columns, counts = np.unique(np.asarray(found), return_inverse=True, return_counts=True)
    ones = csr_matrix((np.ones(len(columns), np.float32), columns, starts))[:, counts > 1]
    ones.sum_duplicates()  # this also sorts them, so that every run adds them up alike
    return keys[counts > 1], ones


def descend(batches: Sequence[Batch], outputs: int, *, rate: float, dropout: float, epochs: int) -> Array:
    """The weights, averaged over the later epochs."""
    random = np.random.default_rng(SEED)
    weights = np.zeros((batches[0].rows.shape[1], outputs), np.float32)
    squares, average = weights + 1, weights.copy()
    used = [np.unique(batch.rows.indices) for batch in batches]
    narrow = [batch.rows[:, slots] for batch, slots in zip(batches, used, strict=True)]
    for epoch in range(epochs):
        for batch, slots, whole in zip(batches, used, narrow, strict=True):
            rows = whole.copy()
            rows.data *= (random.random(rows.nnz, np.float32) > dropout) / np.float32(1 - dropout)
            gradient = rows.T @ batch.gradient(rows @ weights[slots]).astype(np.float32)
            squares[slots] += gradient * gradient
            weights[slots] -= rate * gradient / np.sqrt(squares[slots])
        if epoch >= epochs // 2:
            average += weights / (epochs - epochs // 2)
    return average


def deal(count: int) -> list[Array]:
    """The numbers below `count`, shuffled into batches."""
    return [part for part in np.array_split(np.random.default_rng(SEED).permutation(count), BATCHES) if len(part)]


def as_file(keys: Array, weights: Array, most: int) -> bytes:
    """Only the `most` strongest rows, which keeps the model's size the same however much it is trained on."""
    kept = np.sort(np.argsort(-abs(weights).max(axis=1), kind="stable")[:most])
    rows = np.clip(np.rint(weights[kept] * UNIT) + ZERO, 0, 255).astype(np.uint8)
    return bytes(keys[kept].astype("<u4").tobytes() + rows.tobytes())
