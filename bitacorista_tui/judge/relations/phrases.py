"""The phrases by which a text can name an entry. Pure."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Ending, Origin, Tipo
from bitacorista_tui.judge.relations.claims import CLAUSE_END, claim_of, value_in
from bitacorista_tui.language.aliases.catalogue import catalogue, listed
from bitacorista_tui.language.aliases.keys import is_name, names_in, parts_of, subject_key
from bitacorista_tui.language.terms import english_stem, split

LOOSE_GAP = 6  # other terms that may stand among those of a loose phrase
LONGEST_PHRASE = 5  # terms
_PURPOSE_STARTS = r"(?i) (?:for|as|para|como) "
_DETAIL_STARTS = r"(?i) (?:for|as|in|on|at|with|among|between|para|como|en|con|entre) "
_BAN = r"""(?ix) (?: \b(?:never|don.t|do\ not|must\ not|nunca|jam[aá]s|no)
        \ (?:ever\ )? (?:use|add|install|import|suggest|propose|uses|usar|usamos|utilices|instales|propongas)
    | \b(?:avoid|evita|instead\ of|rather\ than|en\ vez\ de|en\ lugar\ de) | (?:^|,\ |\()(?:never|not|no|nunca) )
    \ ((?:(?![,;:)]|\.(?:\s|$)).){1,60}?) (?:\ (?:anywhere|here|again|nunca))? (?=[,;:)]|\.(?:\s|$)|$)"""


class Phrase(NamedTuple):
    terms: frozenset[str]
    is_name: bool = False  # of a tool, a place, a product, an identifier
    is_tool: bool = False  # the catalogue knows it, or knows it as the sign of a tool
    is_loose: bool = False  # its words may stand apart: "set the timeout of uploads to 30 s"
    is_alias: bool = False  # it is another name for the subject, which an LLM gave
    literal: str = ""  # in lower case, if it is written as one word: its terms must then stand together

    @property
    def handle(self) -> str:
        return handle_of(self.terms)

    @property
    def keywords(self) -> frozenset[str]:
        """Stems of which a text that says it has one: those of each spelling of its longest term."""
        return _keywords(max(sorted(self.terms), key=len))

    @property
    def reach(self) -> int:
        """How many terms in a row must hold all of its own."""
        gap = LOOSE_GAP if self.is_loose else 0 if self.literal else 2
        return len(self.terms) + gap

    def is_among(self, terms: list[str]) -> bool:
        """Whether it stands within its reach somewhere in that run of terms."""
        starts = (at for at, term in enumerate(terms) if term in self.terms) if self.terms.issubset(terms) else ()
        return any(self.terms.issubset(terms[at : at + self.reach]) for at in starts)


def handle_of(terms: Iterable[str]) -> str:
    return " ".join(sorted(set(terms)))


def openings(phrases: Iterable[Phrase]) -> set[str]:
    """How the words that have their keywords as stems start: "librari" is the stem of "library"."""
    return {stem.removesuffix("i").removesuffix("e") for phrase in phrases for stem in phrase.keywords}


def is_guarded(entry: Entry) -> bool:
    """Whether it rules something out, or did until that was brought back."""
    return entry.ruled_out or entry.ending == Ending.REVIVED or bool(banned_by(entry))


def banned_by(rule: Entry) -> list[str]:
    """The names that a standing rule bans outright: jQuery in "Never use jQuery", not Docker in "No Docker as root"."""
    if rule.tipo != Tipo.PREFERENCE or rule.ending or not (rule.confirmed or rule.origin == Origin.LLM):
        return []
    things = (thing.strip("`") for found in re.findall(_BAN, rule.resumen) for thing in parts_of(found))
    return [thing for thing in things if is_name(thing) and not thing.isupper()]


def guarded_phrases(entry: Entry) -> list[Phrase]:
    """What a reply would have to say to propose it. There are none if it has no subject, or too vague a one."""
    if entry.tipo == Tipo.PREFERENCE and not entry.ruled_out:
        return [phrase for name in banned_by(entry) for phrase in _of_subject(name, False)]
    phrases = [phrase for alias in (entry.aliases or "").splitlines() for phrase in _of_alias(alias)]
    if not entry.subject:
        was_written_out = entry.origin not in (Origin.DETECTOR, Origin.LLM)
        return [*_of_statement(entry.resumen), *phrases] if was_written_out else phrases
    is_setting = entry.tipo != Tipo.DISCARD or value_in(entry.subject_key.split())[0]
    if is_setting and (claim := claim_of(entry)).value and len(claim.parts) == 1:
        return [*_of_setting(frozenset(claim.value), claim.terms, entry.resumen, bool(claim.names)), *phrases]
    lead = (entry.contexto or entry.resumen).partition(entry.subject)[0].rstrip(" ")
    opened_a_sentence = not (lead[-1:].isalnum() or lead.endswith(","))
    return [*_of_subject(entry.subject, opened_a_sentence), *phrases]


def hint_terms(entry: Entry) -> set[str]:
    """The words of its aliases, and of a long subject. A paraphrase may use only a few, or mix them."""
    if not entry.ruled_out or not (entry.aliases or entry.tipo == Tipo.DISCARD):
        return set()
    terms = set(catalogue().terms(f"{entry.subject or ''}, {entry.aliases or ''}")) - listed("empty", "preposition")
    return terms if len(terms) > 2 and not (value_in(sorted(terms))[0] and not entry.aliases) else set()


@lru_cache(maxsize=4096)
def _of_subject(subject: str, opened_a_sentence: bool) -> tuple[Phrase, ...]:
    known, phrases = catalogue(), []
    for thing in map(_head_of, parts_of(subject)):
        names = set(names_in(thing, opening=False))
        terms = frozenset(subject_key(thing).split())
        is_compound = " " not in thing and len(terms) > 1
        is_identifier = is_compound and not thing.replace("-", "").isalpha()
        if not is_compound:
            terms -= listed("empty", "preposition") - names
            if len(terms) > LONGEST_PHRASE or (terms <= _idle() and known.tools.keys().isdisjoint(terms)):
                continue
        is_named = terms <= names and (terms <= set(names_in(thing, opening=True)) or not opened_a_sentence)
        literal = "" if " " in thing else thing.lower().strip("`\"'()")
        is_tool = handle_of(terms) in known.tools
        phrases.append(Phrase(terms, is_named or is_identifier or is_tool, is_tool, literal=literal))
        phrases += [_tool(known.terms(sign)) for sign in known.signs.get(handle_of(terms), ())]
    return tuple(phrase for phrase in phrases if phrase.terms)


def _of_alias(alias: str) -> Iterator[Phrase]:
    terms = frozenset(catalogue().terms(alias))
    if len(terms) > 1:
        terms -= listed("preposition")
    if not terms <= _idle() and len(terms) <= LONGEST_PHRASE:
        is_tool = handle_of(terms) in catalogue().tools
        yield Phrase(terms, is_tool, is_tool, is_loose=not is_tool, is_alias=True)


def _head_of(subject: str) -> str:
    """Leaves out a tail such as "for the cache", if what is left still names something."""
    if " " not in subject:
        return subject
    head = re.split(_DETAIL_STARTS, subject)[0]
    if len(set(catalogue().terms(head)) - _idle()) > 1:
        return head
    return head if is_name(head := re.split(_PURPOSE_STARTS, subject)[0]) else subject


def _of_setting(value: frozenset[str], terms: frozenset[str], summary: str, is_named: bool) -> Iterator[Phrase]:
    """A value alone says little: Monday is only ruled out as the day of the launch."""
    empty = listed("empty", "preposition", "discarding")
    topic = [term for term in catalogue().terms(summary) if term not in value and term not in empty]
    if noun := terms - value - empty:
        yield Phrase(value | noun, is_name=is_named, is_loose=not is_named)
    elif topic:
        yield Phrase(value | set(topic[-2:]), is_loose=True)


def _of_statement(statement: str) -> list[Phrase]:
    """With no subject given, the names in its first clause, or else what that clause is about."""
    clause = re.split(_PURPOSE_STARTS, re.split(CLAUSE_END, statement.replace(": ", ", "))[0])[0]
    idle = listed("empty", "preposition", "discarding")
    names = [name for name in names_in(clause, opening=True) if name not in idle]
    if tools := [name for name in names if name in catalogue().tools]:
        return [_tool([tool]) for tool in tools]
    terms = frozenset(names or catalogue().terms(clause)) - idle
    return [] if terms <= _idle() or len(terms) > LONGEST_PHRASE else [Phrase(terms, bool(names))]


@lru_cache(maxsize=4096)
def _keywords(term: str) -> frozenset[str]:
    spellings = catalogue().spellings.get(term, ())
    return frozenset([english_stem(max(split(one), key=len, default=one)) for one in spellings] or [term])


def _tool(terms: Iterable[str]) -> Phrase:
    return Phrase(frozenset(terms), is_name=True, is_tool=True)


def _idle() -> frozenset[str]:
    return listed("vague", "empty", "preposition")
