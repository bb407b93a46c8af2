"""Two small linear models over hashed features. One scores a sentence; the other finds spans of words in it."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, repeat
from math import exp
from operator import itemgetter
from zlib import crc32

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo

DATA = os.path.join(os.path.dirname(__file__), "data")
SENTENCE_FILE, SPAN_FILE = "sentences.bin", "spans.bin"
SENTENCE_SLOTS, SPAN_SLOTS = 1 << 17, 1 << 16
# A weight is one byte. A file is a column of them for each output, and a feature's slot is its hash.
ZERO, UNIT = 128, 80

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

Features = Mapping[str, Iterable[str]]  # a template, such as "pair", and its values


def slots_of(template: str, values: Iterable[str], size: int) -> list[int]:
    return [code % size for code in map(crc32, map(str.encode, values), repeat(crc32(template.encode())))]


def all_slots(features: Features, size: int) -> list[int]:
    return [slot for template, values in features.items() for slot in slots_of(template, values, size)]


def damping(words: int) -> float:
    """Keeps a long sentence from outscoring a short one by its length alone."""
    return float((13 / (words + 3)) ** 0.25)


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -50)))


def _totals(columns: Iterable[bytes], slots: list[int], scale: float = 1.0) -> list[float]:
    pick, zero = itemgetter(*slots), ZERO * len(slots)
    return [(sum(pick(column)) - zero) * scale / UNIT for column in columns]


def _columns(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


class Model:
    def __init__(self, sentences: bytes, spans: bytes) -> None:
        self._sentences, self._spans = _columns(sentences, SENTENCE_SLOTS), _columns(spans, SPAN_SLOTS)

    def log_odds(self, features: Features, words: int) -> dict[str, float]:
        """One for each of OUTPUTS."""
        totals = _totals(self._sentences, all_slots(features, SENTENCE_SLOTS), damping(words))
        return {output: total + PRIOR for output, total in zip(OUTPUTS, totals, strict=True)}

    def evidence(self, words: list[str], output: str) -> list[str]:
        """The words that weighed most for an output."""
        column = self._sentences[OUTPUTS.index(output)]
        distinct = [word for word in dict.fromkeys(words) if word.isalnum()]
        weights = map(column.__getitem__, slots_of("word", distinct, SENTENCE_SLOTS))
        return [word for weight, word in sorted(zip(weights, distinct, strict=True), reverse=True)[:3] if weight > ZERO]

    def best_span(
        self, role: str, scope: range, columns: Features, none: Features, within: range
    ) -> tuple[range, float]:
        """The likeliest span `within` the scope, and the probability that the right one overlaps it.

        `columns` has a value of each template for each word in the scope; `none` describes there being no span.
        """
        first, longest = 3 * list(ROLES).index(role), ROLES[role]
        outputs = self._spans[first : first + 3]
        rows = zip(*(slots_of(template, values, SPAN_SLOTS) for template, values in columns.items()), strict=True)
        starts, ends, insides = zip(*(_totals(outputs, list(row)) for row in rows), strict=True)
        before = [0.0, *accumulate(insides)]
        low, high = within.start - scope.start, within.stop - scope.start
        odds = {
            (start, stop): exp(starts[start] + ends[stop - 1] + before[stop] - before[start])
            for start in range(low, high)
            for stop in range(start + 1, min(start + longest, high) + 1)
        }
        best_start, best_stop = max(odds, key=odds.__getitem__)
        near = sum(value for (start, stop), value in odds.items() if start < best_stop and best_start < stop)
        total = sum(odds.values()) + exp(_totals(outputs[:1], all_slots(none, SPAN_SLOTS))[0])
        return scope[best_start:best_stop], near / total


@lru_cache(maxsize=1)
def shipped_model() -> Model:
    with open(os.path.join(DATA, SENTENCE_FILE), "rb") as sentences, open(os.path.join(DATA, SPAN_FILE), "rb") as spans:
        return Model(sentences.read(), spans.read())
