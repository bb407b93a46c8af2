"""Holding a reader's fact against what the person really said."""

import re

from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.memory.distil.answer import FAILED, Fact
from bitacorista_tui.memory.distil.polarity import contradicts, stems
from bitacorista_tui.memory.distil.said import own_sentences
from bitacorista_tui.system.wording import t

LEAST_SHARED = 0.1  # of the words of a fact, with those that were said
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_ELLIPSIS = re.compile(r"…|\.{3}")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_FREE_NUMBER = re.compile(rf"(?<![\w.,#]){_NUMBER.pattern}")  # not the 3 of S3, or of #3b82f6
_CLAUSE_END = re.compile(r"[,;\n]|\b(?:but|pero|sino|because|porque)\b")
_OPTION = re.compile(r"(?im)(?:^|\b(?:op\w+|with|la|el) |#)\d\d?(?=[).:,]|$)|\bop\w+ \d|^\d (?=[-=]|yes|no|s[ií])")
_ADDRESS = re.compile(r"\w+://[^\s/]*\w")
_SPELLED = {
    word: str(number)
    for names in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    )
    for number, word in enumerate(names.split())
}


class Ungrounded(Exception):
    """The message says why the fact is left out."""


def ground(fact: Fact, message: str, reply: str) -> Fact:
    """The fact with the person's exact words as its quote, less any subject or reason that nobody gave.

    `reply` is the one before the message. An accepted option takes its words and numbers from there.
    """
    own = "\n".join(own_sentences(message))
    if not (span := _find(fact.quote, own)):
        raise Ungrounded(t("its quotation is not in your own words at that exchange"))
    start, end = span
    sentence = own[own.rfind("\n", 0, start) + 1 : end] + own[end:].partition("\n")[0]
    evidence = f"{own}\n{reply}"
    known = set(stems(evidence))
    if not _numbers_agree(fact.says, own[start:end], sentence, own, reply):
        raise Ungrounded(t("its numbers are not those that were said"))
    against = (fact.subject or fact.says) if fact.tipo == Tipo.DISCARD else None
    takes_a_side = fact.tipo != FAILED and not sentence.endswith("?")
    if takes_a_side and contradicts(fact.says, against, _clauses(own, start, end), own):
        raise Ungrounded(t("it says the opposite of your words"))
    if not _speaks_of(fact.says, evidence):
        raise Ungrounded(t("it speaks of something that was not said"))
    return fact._replace(
        paths=tuple(path for path in fact.paths if not known.isdisjoint(stems(path))),
        quote=own[start:end],
        subject=fact.subject if _is_mostly_in(fact.subject, known | set(stems(fact.says))) else None,
        reason=fact.reason if _is_mostly_in(fact.reason, known) and _stated(fact.reason) <= _given(evidence) else None,
    )


def is_left_open(says: str, message: str, reply: str) -> bool:
    """Whether an exchange bears out an item that has no quotation. `reply` is its own."""
    evidence = "\n".join([*own_sentences(message), reply])
    return _speaks_of(says, evidence) and _stated(says) <= _given(evidence)


def _speaks_of(says: str, evidence: str) -> bool:
    words = set(stems(says))
    is_about_it = len(words.intersection(stems(evidence))) >= LEAST_SHARED * len(words)
    return is_about_it and all(address in evidence for address in _ADDRESS.findall(says))


def _find(quote: str, text: str) -> tuple[int, int] | None:
    """Where the same words stand in the same order, whatever their case, accents and punctuation.

    An ellipsis may skip some. They are put back, since they could be the ones that turn its meaning.
    """
    words = list(_WORD.finditer(text))
    plain = f" {' '.join(fold(word[0]) for word in words)} "
    first, position = None, 0
    for part in filter(None, map(_WORD.findall, _ELLIPSIS.split(quote))):
        wanted = f" {' '.join(map(fold, part))} "
        if (found := plain.find(wanted, position)) < 0:
            return None
        first, position = found if first is None else first, found + len(wanted) - 1
    if first is None:
        return None
    return words[plain.count(" ", 0, first)].start(), words[plain.count(" ", 0, position) - 1].end()


def _clauses(text: str, start: int, end: int) -> str:
    """The whole clauses that a span touches, so that a quotation cannot leave out the "not" before it."""
    first = max((found.end() for found in _CLAUSE_END.finditer(text, 0, start)), default=0)
    following = _CLAUSE_END.search(text, end)
    return text[first : following.start() if following else None]


def _numbers_agree(says: str, quote: str, sentence: str, own: str, reply: str) -> bool:
    """Where the person gave a number themselves, another from nearby cannot stand in its place."""
    stated = _stated(says)
    nearest = next((text for text in (quote, sentence) if _stated(_OPTION.sub("", text))), None)
    if stated and nearest and stated.isdisjoint(_given(nearest)):
        return False
    return stated <= _given(own) | _given(reply)


def _stated(text: str | None) -> set[str]:
    return {re.sub("[.,]", "", number) for number in _FREE_NUMBER.findall(text or "")}


def _given(text: str) -> set[str]:
    """Every number that can be read in it: 1,500 and 1.5, the 3 of "Python 3.12", 2k, and "three"."""
    numbers = {
        form for number in _NUMBER.findall(text) for form in (re.sub("[.,]", "", number), *re.split("[.,]", number))
    }
    numbers |= {f"{number}000" for number in re.findall(r"(?i)(\d+) ?(?:k|mil)\b", text)}
    return numbers | {_SPELLED[word] for word in _WORD.findall(fold(text)) if word in _SPELLED}


def _is_mostly_in(text: str | None, known: set[str]) -> bool:
    words = set(stems(text or ""))
    return 2 * len(words & known) >= len(words)
