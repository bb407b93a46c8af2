"""Two small linear models over hashed features. One scores a sentence; the other finds spans of words in it."""

import os
import sys
from array import array
from bisect import bisect_left
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate
from math import exp
from operator import add, sub
from zlib import crc32

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo

DATA = os.path.join(os.path.dirname(__file__), "data")
SENTENCE_FILE, SPAN_FILE = "sentences.bin", "spans.bin"
# A file holds the sorted hash of each feature, in 32 bits, and then for each a row of weights, one byte an output.
ZERO, UNIT = 128, 80
MOST_REMEMBERED = 30_000  # values of one template

TIPOS = (
    *CORE_TIPOS,
    *(Tipo.QUESTION, Tipo.DELIVERABLE, Tipo.DISCOVERY, Tipo.HYPOTHESIS, Tipo.SOURCE, Tipo.TOPIC_CHANGE),
)
# These are learned from real histories. The sentence...
LASTING = "lasting"  # states a fact that outlives its task
WEIGHTY, AGAINST, HABIT = "weighty", "against", "habit"  # if so: one for a one-page brief; a discard; a preference
FAMILIAR = "familiar"  # is like those of the histories, so that the four above can be believed
OUTPUTS: tuple[str, ...] = (*TIPOS, LASTING, WEIGHTY, AGAINST, HABIT, FAMILIAR)
PRIOR = -3.0  # the log-odds of any output before a word is read

REASON, PROPOSAL = "reason", "proposal"
# What a span can be, and its most words. Each role has three outputs: starts here, ends here, is inside.
ROLES: dict[str, int] = {Tipo.DECISION: 8, Tipo.DISCARD: 8, REASON: 25, PROPOSAL: 8}
BARRED = -20.0  # the score of a word that belongs to another span

Features = Mapping[str, Iterable[Hashable]]  # a template, such as "pair", and its values: words, or tuples of them
Odds = dict[str, float]  # the log-odds of each of OUTPUTS


def key_of(template: str, value: Hashable) -> int:
    return crc32(f"{template} {value!s}".encode(errors="replace"))


def damping(words: int) -> float:
    """Keeps a long sentence from outscoring a short one by its length alone."""
    return float((13 / (words + 3)) ** 0.25)


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -50)))


class _TemplateRows(dict[Hashable, bytes]):
    """The row of each value. Most of a history is the same few thousand values, so each is looked up once."""

    __slots__ = ("_row_at", "_template")

    def __init__(self, template: str, row_at: Callable[[int], bytes]) -> None:
        self._template, self._row_at = template, row_at

    def __missing__(self, value: Hashable) -> bytes:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        row = self[value] = self._row_at(key_of(self._template, value))
        return row


class _Weights(dict[str, _TemplateRows]):
    __slots__ = ("_data", "_keys", "_starts", "_unknown", "width")

    def __init__(self, data: bytes, outputs: int) -> None:
        self._data, self.width, self._unknown = data, outputs, bytes([ZERO]) * outputs
        self._keys = array("I", data[: len(data) // (4 + outputs) * 4])
        if sys.byteorder == "big":
            self._keys.byteswap()
        self._starts = [bisect_left(self._keys, top << 24) for top in range(257)]  # of the keys with each top byte

    def __missing__(self, template: str) -> _TemplateRows:
        return self.setdefault(template, _TemplateRows(template, self._row_at))

    def _row_at(self, key: int) -> bytes:
        keys, top = self._keys, key >> 24
        at = bisect_left(keys, key, self._starts[top], stop := self._starts[top + 1])
        if at == stop or keys[at] != key:
            return self._unknown
        start = 4 * len(keys) + at * self.width
        return self._data[start : start + self.width]

    def rows(self, features: Features) -> bytes:
        """The row of every value, end to end."""
        rows: list[bytes] = []
        for template, values in features.items():
            rows += map(self[template].__getitem__, values)
        return b"".join(rows)


class Model:
    def __init__(self, sentences: bytes, spans: bytes) -> None:
        self._sentences, self._spans = _Weights(sentences, len(OUTPUTS)), _Weights(spans, 3 * len(ROLES))

    def log_odds(self, features: Features, words: int) -> Odds:
        rows, width, scale = self._sentences.rows(features), len(OUTPUTS), damping(words) / UNIT
        zero = ZERO * len(rows) // width
        return {output: (sum(rows[at::width]) - zero) * scale + PRIOR for at, output in enumerate(OUTPUTS)}

    def evidence(self, words: list[str], output: str) -> list[str]:
        """The words that weighed most for an output."""
        words = list(filter(str.isalnum, set(words)))
        weights = self._sentences.rows({"word": words})[OUTPUTS.index(output) :: len(OUTPUTS)]
        return [word for weight, word in sorted(zip(weights, words, strict=True), reverse=True)[:3] if weight > ZERO]

    def best_span(
        self, role: str, scope: range, columns: Features, none: Features, within: range, barred: Container[int] = ()
    ) -> tuple[range, float]:
        """The likeliest span `within` the scope and free of `barred` words, and the chance that it is about right.

        `columns` has a value of each template for each word in the scope; `none` describes there being no span.
        """
        output, width = 3 * list(ROLES).index(role), self._spans.width
        rows, words = self._spans.rows(columns), range(within.start - scope.start, within.stop - scope.start)
        starts, ends, insides = (_totals(rows[output + step :: width], len(scope), words) for step in range(3))
        before = [0.0, *accumulate(BARRED if at in barred else one for at, one in zip(within, insides, strict=True))]
        openings, closings = list(map(sub, starts, before)), list(map(add, ends, before[1:]))
        # odds[extra][first] is for the span from that word on, with so many more.
        odds = [list(map(exp, map(add, openings, closings[extra:]))) for extra in range(len(within))[: ROLES[role]]]
        first, stop = _best(odds)
        overlapping = sum([sum(some[max(first - extra, 0) : stop]) for extra, some in enumerate(odds)])
        (no_span,) = _totals(self._spans.rows(none)[output::width], 1, range(1))
        return within[first:stop], overlapping / (sum(map(sum, odds)) + exp(no_span))


def _best(odds: list[list[float]]) -> tuple[int, int]:
    """Where the likeliest span starts and stops. Among equals it is the last and longest."""
    most = max(map(max, odds))
    rows = [(length, some) for length, some in enumerate(odds, 1) if most in some]
    return max([(first, first + length) for length, some in rows for first, one in enumerate(some) if one == most])


def _totals(weights: bytes, count: int, words: range) -> list[float]:
    """The sum for each of those words. The weights go template by template, with `count` words in each."""
    zero = ZERO * len(weights) // count
    return [(sum(weights[word::count]) - zero) / UNIT for word in words]


@lru_cache(maxsize=1)
def shipped_model() -> Model:
    with open(os.path.join(DATA, SENTENCE_FILE), "rb") as sentences, open(os.path.join(DATA, SPAN_FILE), "rb") as spans:
        return Model(sentences.read(), spans.read())
