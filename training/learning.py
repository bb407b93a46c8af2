"""What both models share: sparse rows of named features, and AdaGrad with feature dropout."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from bitacorista_tui.judge.weights import feature_names

SEED = 7
BATCHES = 40
Array = np.ndarray[Any, Any]


class Batch(NamedTuple):
    rows: csr_matrix
    gradient: Callable[[Array], Array]  # of the loss, for the scores of those rows


class Vocabulary:
    """Numbers each feature's name as it is met."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self._known: dict[tuple[str, object], list[int]] = {}

    def matrix(self, rows: Iterable[Iterable[tuple[str, object]]]) -> csr_matrix:
        columns, starts = array("i"), [0]
        for row in rows:
            for feature in row:
                columns.extend(self._known.get(feature) or self._add(feature))
            starts.append(len(columns))
        return csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, len(self.names)))

    def _add(self, feature: tuple[str, object]) -> list[int]:
        numbers = [self.names.setdefault(name, len(self.names)) for name in feature_names(*feature)]
        self._known[feature] = numbers
        return numbers

    def common(self, matrix: csr_matrix) -> tuple[list[str], csr_matrix]:
        """The features seen more than once, in the order of their names so that every run adds them up alike."""
        counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
        names = sorted(name for name, number in self.names.items() if number < len(counts) and counts[number] > 1)
        return names, matrix[:, [self.names[name] for name in names]].sorted_indices()


def descend(batches: Sequence[Batch], outputs: int, *, rate: float, dropout: float, epochs: int) -> Array:
    """The weights, averaged over the later epochs."""
    random = np.random.default_rng(SEED)
    weights = np.zeros((batches[0].rows.shape[1], outputs), np.float32)
    squares, average = weights + 1, weights.copy()
    for epoch in range(epochs):
        for batch in batches:
            rows = batch.rows.copy()
            rows.data *= (random.random(rows.nnz, np.float32) > dropout) / np.float32(1 - dropout)
            gradient = rows.T @ batch.gradient(rows @ weights).astype(np.float32)
            squares += gradient * gradient
            weights -= rate * gradient / np.sqrt(squares)
        if epoch >= epochs // 2:
            average += weights / (epochs - epochs // 2)
    return average


def strongest(names: list[str], weights: Array, most: int) -> dict[str, Array]:
    """The rows with the largest weights, which keeps the model's size the same however much it is trained on."""
    order = np.argsort(-abs(weights).max(axis=1), kind="stable")[:most]
    return {names[number]: weights[number] for number in order}


def deal(count: int) -> list[Array]:
    """The numbers below `count`, shuffled into batches."""
    return [part for part in np.array_split(np.random.default_rng(SEED).permutation(count), BATCHES) if len(part)]
