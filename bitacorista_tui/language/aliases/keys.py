"""When two wordings name the same thing. Pure, but for reading the catalogue."""

import re
from functools import lru_cache

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.aliases.catalogue import WORDS, catalogue, listed, stems_of
from bitacorista_tui.language.terms import split
from bitacorista_tui.language.words import plain_word, tokens

LONGEST_SUBJECT = 14  # words
LONGEST_UNORDERED = 3  # terms: "mobile app" is "app móvil", but in a sentence the order matters


@lru_cache(maxsize=4096)
def subject_key(text: str) -> str:
    """Equal for wordings of the same subject, through aliases, plurals and languages."""
    if is_long(text):
        return " ".join(split(text)) or fold(text)
    terms = catalogue().terms(text)
    if len(terms) <= LONGEST_UNORDERED and listed("preposition").isdisjoint(terms):
        jobs = {word for term in terms for word in catalogue().job_of(term)}
        specific = [term for term in terms if term not in listed("kind") and term not in jobs]
        if len(specific) < len(terms) and specific and set(specific) <= set(names_in(text, opening=False)):
            terms = specific
        if sum(term[0].isdigit() for term in terms) < 2:
            terms.sort()
    return " ".join(terms) or fold(text)


def is_long(text: str) -> bool:
    """Whether it is too long to name one thing or to set one value. It then equals only its own words."""
    return text.count(" ") >= LONGEST_SUBJECT


def names_in(text: str, *, opening: bool) -> list[str]:
    """The terms that are known tools, or are capitalised. `opening` text starts a sentence, capital or not."""
    known = catalogue()
    typed = [(token, stem) for token in tokens(text) for stem in stems_of(token)]
    names = []
    for term, start, stop in known.spans([stem for _, stem in typed]):
        token, stem = typed[start]
        capitalised = not token[1:].islower() if opening and start == 0 else not token.islower()
        is_chosen = len(typed) <= 2 or (start > 0 and plain_word(typed[start - 1][0]) in WORDS["using"])
        is_everyday = stop == start + 1 and stem in known.everyday and not is_chosen
        if (term in known.tools and not is_everyday) or (capitalised and len(token) > 1 and token[0].isalpha()):
            names.append(term)
    return names


def is_name(subject: str) -> bool:
    terms = set(subject_key(subject).split())
    return terms <= set(names_in(subject, opening=False))


def parts_of(subject: str) -> list[str]:
    """The things that a subject lists: two in "React and Vue", one in "drag and drop"."""
    parts: list[str] = []
    for item in subject.split(", "):
        joined = re.split(r" (?:and|or|nor|y|o|ni|\+|&) |/", item)
        parts += joined if len(joined) > 1 and all(map(is_name, joined)) else [item]
    return parts
