"""What an event or entry asserts, in a form that can be compared with another."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bitacorista_tui.domain.records import Entry, Event
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Tipo
from bitacorista_tui.language.aliases.catalogue import WORDS, Role, catalogue, listed
from bitacorista_tui.language.aliases.keys import is_long, names_in, parts_of, subject_key
from bitacorista_tui.language.terms import spanish_stem
from bitacorista_tui.language.words import plain_words
from bitacorista_tui.system.foresight import foreseeable
from bitacorista_tui.system.memo import Memo

CLAUSE_END = (
    r"(?i)[,;.](?:\s|$)| [—–-]+ | \(| (?:because|since|but|so|instead of|rather than|in favou?r of"
    r"|porque|ya que|as[ií] que|pero|en vez de|en lugar de|a favor de) "
)
_LEAVING = (
    r"(?i)\b(?:from .* to|(?:replac|swap)\w* .* (?:with|for)|(?:pas|migr|cambi)\w+ de .* a"
    r"|(?:cambi|reemplaz|sustitu)\w+ .* por|(?:instead of|en vez de|en lugar de) \S+) "
)
NUMBER = "number"
LONGEST_CLAIM = 600  # characters; the rest of a long note says nothing about what it is about
LONGEST_GIST = 8  # terms
_NONE: frozenset[str] = frozenset()
_ROOTS = Memo(spanish_stem)


class Claim(NamedTuple):
    """ "Make the read timeout 30 s" has the value 30 seconds, which measures time, and the topic read, timeout."""

    tipo: Tipo
    key: str
    wording: str  # the whole statement
    against: bool = False  # it rules its subject out
    has_subject: bool = False
    parts: frozenset[str] = _NONE  # the keys of the things that its subject lists
    terms: frozenset[str] = _NONE  # of the subject, or else of the statement
    names: frozenset[str] = _NONE
    roles: frozenset[Role] = frozenset()
    purpose: frozenset[str] = _NONE
    topic: frozenset[str] = _NONE  # all that it says besides the choice itself
    value: tuple[str, ...] = ()
    measure: str = ""
    negated: bool = False
    describes: bool = False  # it says what its subject is to be: "the colour is blue"
    gist: frozenset[str] = _NONE  # of a short statement: equal for it and its negation

    @property
    def is_named(self) -> bool:
        return bool(self.names) and not self.value


def claim_of(said: Event | Entry) -> Claim:
    if isinstance(said, Event):
        return _read(said.tipo, said.summary, said.subject, said.purpose, said.tipo == Tipo.DISCARD)
    against = said.tipo == Tipo.DISCARD or (said.ruled_out and not said.ending)
    return _read(said.tipo, said.resumen, said.subject, said.purpose, against)


def is_quotation(tipo: Tipo, summary: str, subject: str | None) -> bool:
    """Whether it can be repeated word for word, and bears on nothing else. Most of what is noted is such."""
    return tipo in PASSING_TIPOS or (not subject and is_long(summary))


@lru_cache(maxsize=8192)
@foreseeable
def _read(tipo: Tipo, summary: str, subject: str | None, purpose: str | None, against: bool) -> Claim:
    key, wording = subject_key(subject or summary), fold(summary)
    if is_quotation(tipo, summary, subject):
        return Claim(tipo, key, wording, against)
    known, summary = catalogue(), summary[:LONGEST_CLAIM]
    stated = known.terms(_clause_with(subject, summary))
    chosen = known.terms(subject) if subject else stated
    names = frozenset(names_in(subject or summary, opening=not subject)).difference(_measures())
    value, measure = value_in(chosen)
    if subject and not (value or names or tipo == Tipo.DISCARD):
        value, measure = value_in(stated)
    tools = frozenset(name for name in names if name in known.tools)
    # A setting is named by the words around its value. Any other choice is its subject, or else the tool.
    pick = _picked_name(chosen, names) if subject else list(tools)
    choice = value or pick or (chosen if subject else ())
    aim = roots(known.terms(purpose)) if purpose else _NONE
    gist = frozenset(stated) - listed("empty", "preposition", "negation", "discarding")
    return Claim(
        tipo,
        key,
        wording,
        against,
        has_subject=bool(subject),
        parts=frozenset(map(subject_key, parts_of(subject))) if subject else _NONE,
        terms=frozenset(key.split()) if subject else frozenset(stated) - listed("empty", "preposition", "negation"),
        names=names,
        roles=_roles(tools, pick or key.split(), value),
        purpose=aim,
        topic=aim | roots([term for term in (*stated, *chosen) if term not in choice]),
        value=value,
        measure=measure,
        negated=not against and _is_negated(summary, subject),
        describes=any([a] == chosen[-1:] and b in listed("copula") for a, b in pairwise(stated)),
        gist=gist if len(gist) <= LONGEST_GIST else _NONE,
    )


def roots(terms: Iterable[str]) -> frozenset[str]:
    """The telling terms, cut so that "lanzar" meets "lanzamiento"."""
    return frozenset(map(_ROOTS.__getitem__, frozenset(terms) - listed("empty", "preposition")))


def _clause_with(subject: str | None, summary: str) -> str:
    """Leaves out reasons, asides and what it replaces, which say nothing of what the choice is for."""
    if not subject:
        return summary
    clause = next((clause for clause in re.split(CLAUSE_END, summary) if subject in clause), summary)
    lead, _, rest = clause.partition(subject)
    return f"{re.sub(_LEAVING, '', lead)} {subject} {rest}"


def _picked_name(terms: list[str], names: frozenset[str]) -> list[str]:
    """The name that ends a subject such as "host on Fly" or "call it Falcon"."""
    is_led_up_to = len(terms) > 1 and (terms[-2] in listed("preposition") or terms[0] in listed("naming"))
    return terms[-1:] if is_led_up_to and names == {terms[-1]} else []


def _is_negated(statement: str, subject: str | None) -> bool:
    """By the clause that leads up to its subject. The "no" of "no, the port is 8081" negates nothing."""
    if subject and subject in statement:
        statement = statement.partition(subject)[0].rpartition(", ")[2]
    words = plain_words(statement)
    return WORDS["negation"].within(words[2:] if words[:2] == ["no", ","] else words)


def _roles(tools: frozenset[str], terms: list[str], value: tuple[str, ...]) -> frozenset[Role]:
    """Only a subject that is one tool plays its role: "Redis password" is not a cache."""
    if len(tools) != 1 or not tools.issuperset(term for term in terms if term not in value):
        return frozenset()
    return frozenset(catalogue().tools[min(tools)])


def value_in(terms: list[str]) -> tuple[tuple[str, ...], str]:
    """The numbers, days and the like among the terms, with their units; and what they measure."""
    measures, units = _measures(), _measures("unit")
    value: list[str] = []
    measure = ""
    for at, term in enumerate(terms):
        is_verb = term == "may" and at + 1 < len(terms) and not terms[at + 1][0].isdigit() and not value
        if term in measures and not is_verb:
            value.append(term)
            measure = measures[term]
        elif term[0].isdigit():
            unit = next((near for near in (*terms[at + 1 : at + 2], *terms[at - 1 : at]) if near in units), None)
            value += [term, unit] if unit else [term]
            measure = measure or (units[unit] if unit else NUMBER)
    return tuple(value), measure


@lru_cache(maxsize=2)
def _measures(kind: str = "measure") -> dict[str, str]:
    return {term: name.split("-")[1] for name in WORDS if name.startswith(f"{kind}-") for term in listed(name)}
