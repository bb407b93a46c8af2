"""Whether a finding supports or contradicts a hypothesis, going by their words. Pure."""

from bitacorista_tui.domain.vocabulary import Link, Tipo
from bitacorista_tui.judge.relations.claims import LONGEST_CLAIM, roots
from bitacorista_tui.language.aliases.catalogue import WORDS, catalogue, listed
from bitacorista_tui.language.words import plain_words

FINDINGS = (Tipo.DISCOVERY, Tipo.SOURCE, Tipo.CORRECTION)
ENOUGH_IN_COMMON = 2  # telling words, or half of a short hypothesis
MOST_HANDLES = 8


def telling_words(text: str) -> frozenset[str]:
    idle = listed("hypothesis", "reporting", "negation", "supports", "contradicts", "rising", "falling")
    return roots([term for term in catalogue().terms(text[:LONGEST_CLAIM]) if term not in idle])


def evidence_handles(text: str) -> set[str]:
    longest = sorted(telling_words(text), key=lambda word: (-len(word), word))[:MOST_HANDLES]
    return {f"about:{word}" for word in longest}


def speaks_of_a_hypothesis(finding: str) -> bool:
    """As in "which refutes my theory", where no other word need be shared."""
    words = plain_words(finding)
    return WORDS["hypothesis"].within(words) and _stated_verdict(words) is not None


def is_about(finding: str, hypothesis: str) -> bool:
    conjecture = telling_words(hypothesis)
    shared = len(conjecture & telling_words(finding))
    return shared >= ENOUGH_IN_COMMON or 2 * shared >= len(conjecture) > 0


def verdict(finding: str, hypothesis: str) -> Link:
    """SUPPORTS or CONTRADICTS, for a finding that is about the hypothesis."""
    found, guessed = plain_words(finding), plain_words(hypothesis)
    if stated := _stated_verdict(found):
        return stated
    conjecture = telling_words(hypothesis)
    clause = plain_words(max(finding.replace(";", ",").split(","), key=lambda c: len(conjecture & telling_words(c))))
    negations = WORDS["negation"].within(clause) != WORDS["negation"].within(guessed)
    return Link.CONTRADICTS if negations != (_direction(clause) * _direction(guessed) < 0) else Link.SUPPORTS


def _stated_verdict(words: list[str]) -> Link | None:
    if WORDS["contradicts"].within(words):
        return Link.CONTRADICTS
    for at in range(len(words)):
        if WORDS["supports"].opens(words[at : at + 2]):
            return Link.CONTRADICTS if WORDS["negation"].within(words[max(0, at - 2) : at]) else Link.SUPPORTS
    return None


def _direction(words: list[str]) -> int:
    """By its first word of the kind: in "reduces errors by more than half", that is "reduces"."""
    signs = (1 if word in WORDS["rising"] else -1 if word in WORDS["falling"] else 0 for word in words)
    return next(filter(None, signs), 0)
