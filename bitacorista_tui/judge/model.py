"""The second tier: two small linear models. One scores a sentence for each type; the other finds spans of words."""

import os
from functools import lru_cache
from math import exp

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo
from bitacorista_tui.judge.weights import UNIT, Features, Weights

DATA = os.path.join(os.path.dirname(__file__), "data")
SENTENCE_FILE, SPAN_FILE = "sentences.bin", "spans.bin"
TIPOS = (
    *CORE_TIPOS,
    *(Tipo.QUESTION, Tipo.DELIVERABLE, Tipo.DISCOVERY, Tipo.HYPOTHESIS, Tipo.SOURCE, Tipo.TOPIC_CHANGE),
)
REASON, PROPOSAL = "reason", "proposal"
# What a span can be, and its most words. Each role has three outputs: starts here, ends here, is inside.
ROLES = {Tipo.DECISION: 12, Tipo.DISCARD: 12, REASON: 25, PROPOSAL: 10}
# "No span" is one answer against many that share their odds, so it has to win by this much.
NONE_HANDICAP = {Tipo.DECISION: 1.0, Tipo.DISCARD: 1.0, REASON: 2.5}
PRIOR = -3.0  # the log-odds of any type before a word is read


def damping(words: int) -> float:
    """Keeps a long sentence from outscoring a short one by its length alone."""
    return float((13 / (words + 3)) ** 0.25)


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


class Model:
    def __init__(self, sentences: bytes, spans: bytes) -> None:
        self._sentences = Weights(sentences, len(TIPOS))
        self._spans = Weights(spans, 3 * len(ROLES))

    def log_odds(self, features: Features, words: int) -> list[float]:
        """One for each of TIPOS."""
        scale = damping(words) / UNIT
        return [total * scale + PRIOR for total in self._sentences.total(features)]

    def evidence(self, features: Features, tipo: Tipo) -> str:
        """The pairs of words that weighed most for a type."""
        lane, weights = TIPOS.index(tipo), self._sentences
        word, pair = weights["word"], weights["pair"]
        pairs = [(weights.unpack(pair(two) + word(two[0]) + word(two[1]))[lane], two) for two in features["pair"]]
        phrases = [" ".join(two).strip("^$ ,.\n") for weight, two in sorted(pairs, reverse=True)[:2] if weight > 0]
        return ", ".join(f"“{phrase}”" for phrase in dict.fromkeys(phrases) if phrase)

    def best_span(
        self, role: str, scope: range, columns: Features, none: Features | None = None, within: range | None = None
    ) -> range:
        """The likeliest span in the scope, or `within` part of it. Empty if the features of `none` score higher."""
        if within:
            part = slice(within.start - scope.start, within.stop - scope.start)
            scope, columns = within, {template: column[part] for template, column in columns.items()}
        lane, longest = 3 * list(ROLES).index(role), ROLES[role]
        best = self._spans.total(none)[lane] - NONE_HANDICAP[role] * UNIT if none else float("-inf")
        found = range(0)
        openings: list[int] = []  # what each start is worth, less the inside scores before it
        inside = 0
        for at, scores in enumerate(self._spans.by_position(columns)):
            openings.append(scores[lane] - inside)
            inside += scores[lane + 2]
            opening = max(openings[-longest:])
            if opening + inside + scores[lane + 1] > best:
                best = opening + inside + scores[lane + 1]
                found = scope[openings.index(opening, max(at + 1 - longest, 0)) : at + 1]
        return found


@lru_cache(maxsize=1)
def shipped_model() -> Model:
    with open(os.path.join(DATA, SENTENCE_FILE), "rb") as sentences, open(os.path.join(DATA, SPAN_FILE), "rb") as spans:
        return Model(sentences.read(), spans.read())
