"""Two small linear models over hashed features. One scores a sentence; the other finds spans of words in it."""

import os
import sys
from array import array
from bisect import bisect_left
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, chain
from math import exp
from zlib import crc32

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo

DATA = os.path.join(os.path.dirname(__file__), "data")
SENTENCE_FILE, SPAN_FILE = "sentences.bin", "spans.bin"
# A file holds the sorted hash of each feature, in 32 bits, and then for each a row of weights, one byte an output.
ZERO, UNIT = 128, 80
MOST_REMEMBERED = 50_000  # values of one template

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


def key_of(template: str, value: Hashable) -> int:
    return crc32(f"{template} {value}".encode(errors="replace"))


def damping(words: int) -> float:
    """Keeps a long sentence from outscoring a short one by its length alone."""
    return float((13 / (words + 3)) ** 0.25)


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -50)))


class _TemplateRows(dict[Hashable, bytes]):
    """The row of each value. Most of a history is the same few thousand values, so each is looked up once."""

    def __init__(self, template: str, row_at: Callable[[int], bytes]) -> None:
        self._template, self._row_at = template, row_at

    def __missing__(self, value: Hashable) -> bytes:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        row = self[value] = self._row_at(key_of(self._template, value))
        return row


class _Weights(dict[str, _TemplateRows]):
    def __init__(self, data: bytes, outputs: int) -> None:
        self.width, self._unknown = outputs, bytes([ZERO]) * outputs
        end_of_keys = len(data) // (4 + outputs) * 4
        self._keys, self._rows = array("I", data[:end_of_keys]), data[end_of_keys:]
        if sys.byteorder == "big":
            self._keys.byteswap()

    def __missing__(self, template: str) -> _TemplateRows:
        return self.setdefault(template, _TemplateRows(template, self._row_at))

    def _row_at(self, key: int) -> bytes:
        at = bisect_left(self._keys, key)
        is_known = at < len(self._keys) and self._keys[at] == key
        return self._rows[at * self.width : (at + 1) * self.width] if is_known else self._unknown

    def rows(self, features: Features) -> list[bytes]:
        """For each template, the rows of its values, end to end."""
        return [b"".join(map(self[template].__getitem__, values)) for template, values in features.items()]

    def totals(self, features: Features, scale: float = 1.0) -> list[float]:
        """The sum of the weights for each output."""
        found = (map(self[template].__getitem__, values) for template, values in features.items())
        rows, width = b"".join(chain.from_iterable(found)), self.width
        zero, scale = ZERO * len(rows) // width, scale / UNIT
        return [(sum(rows[output::width]) - zero) * scale for output in range(width)]


class Model:
    def __init__(self, sentences: bytes, spans: bytes) -> None:
        self._sentences, self._spans = _Weights(sentences, len(OUTPUTS)), _Weights(spans, 3 * len(ROLES))

    def log_odds(self, features: Features, words: int) -> dict[str, float]:
        """One for each of OUTPUTS."""
        totals = self._sentences.totals(features, damping(words))
        return {output: total + PRIOR for output, total in zip(OUTPUTS, totals, strict=True)}

    def evidence(self, words: list[str], output: str) -> list[str]:
        """The words that weighed most for an output."""
        rows, column = self._sentences["word"], OUTPUTS.index(output)
        weighed = sorted(((rows[word][column], word) for word in set(words) if word.isalnum()), reverse=True)
        return [word for weight, word in weighed[:3] if weight > ZERO]

    def best_span(
        self, role: str, scope: range, columns: Features, none: Features, within: range, barred: Container[int] = ()
    ) -> tuple[range, float]:
        """The likeliest span `within` the scope and free of `barred` words, and the chance that it is about right.

        `columns` has a value of each template for each word in the scope; `none` describes there being no span.
        """
        output, longest = 3 * list(ROLES).index(role), ROLES[role]
        rows, part = self._spans.rows(columns), slice(within.start - scope.start, within.stop - scope.start)
        starts, ends, insides = (self._by_word(rows, output + step)[part] for step in range(3))
        before = [0.0, *accumulate(BARRED if at in barred else one for at, one in zip(within, insides, strict=True))]
        openings = [start - inside for start, inside in zip(starts, before, strict=False)]
        spans = [
            (exp(openings[first] + end + before[last + 1]), first, last)
            for last, end in enumerate(ends)
            for first in range(max(last + 1 - longest, 0), last + 1)
        ]
        _, best_first, best_last = max(spans)
        overlapping = sum([odds for odds, first, last in spans if first <= best_last and best_first <= last])
        total = sum([span[0] for span in spans]) + exp(self._spans.totals(none)[output])
        return within[best_first : best_last + 1], overlapping / total

    def _by_word(self, rows: list[bytes], output: int) -> list[float]:
        width, zero = self._spans.width, ZERO * len(rows)
        return [(total - zero) / UNIT for total in map(sum, zip(*[row[output::width] for row in rows], strict=True))]


@lru_cache(maxsize=1)
def shipped_model() -> Model:
    with open(os.path.join(DATA, SENTENCE_FILE), "rb") as sentences, open(os.path.join(DATA, SPAN_FILE), "rb") as spans:
        return Model(sentences.read(), spans.read())
