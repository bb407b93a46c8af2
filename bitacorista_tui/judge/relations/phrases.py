"""The phrases by which a text can name an entry."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Estado, Origin, Tipo
from bitacorista_tui.judge.relations.claims import CLAUSE_END, claim_of, value_in
from bitacorista_tui.language.aliases.catalogue import catalogue, listed
from bitacorista_tui.language.aliases.keys import is_name, names_in, parts_of, subject_key

SETTING_REACH = 8  # terms between a setting's name and its value
LONGEST_SCANNED = 2000  # terms
LONGEST_PHRASE = 5  # terms
_PURPOSE_STARTS = r"(?i) (?:for|as|para|como) "
_DETAIL_STARTS = r"(?i) (?:for|as|in|on|at|with|among|between|para|como|en|con|entre) "


class Phrase(NamedTuple):
    terms: frozenset[str]
    is_name: bool = False  # of a tool, a place, a product
    is_word: bool = True  # it may be ordinary words; of one that opened a sentence, both are true
    is_setting: bool = False  # its words may stand far apart: "set the timeout of uploads to 30 s"
    literal: str = ""  # an identifier, which is not to be found inside a longer one

    @property
    def handle(self) -> str:
        return handle_of(self.terms)

    def handle_on(self, entry: Entry) -> str:
        """One common word, in a guess, is only looked for in the session where it was said."""
        is_slight = len(self.terms) == 1 and not (self.is_name or entry.confirmed) and entry.origin == Origin.DETECTOR
        return f"{session_term(entry.session)} {self.handle}" if is_slight and entry.session else self.handle


def handle_of(terms: Iterable[str]) -> str:
    return " ".join(sorted(set(terms)))


def session_term(session: int | None) -> str:
    return f"@{session}"


def stand_together(handle: str, text: list[str]) -> bool:
    """A quick test of a phrase whose terms are all in a text: could they be near enough to name it?"""
    terms = {term for term in handle.split() if term[0] != "@"}
    if len(terms) == 1 or len(text) > LONGEST_SCANNED:
        return True
    reach = len(terms) + (SETTING_REACH if any(value_in([term])[0] for term in terms) else 1)
    return any(terms.issubset(text[at : at + reach]) for at, term in enumerate(text) if term in terms)


def _name(terms: Iterable[str]) -> Phrase:
    return Phrase(frozenset(terms), is_name=True, is_word=False)


def guarded_phrases(entry: Entry) -> tuple[Phrase, ...]:
    """What a reply would have to say to propose it. None, if its subject is too vague to tell."""
    if not entry.subject:
        is_stated = entry.origin != Origin.DETECTOR or entry.estado == Estado.DISCARDED
        return _phrases_of_statement(entry.resumen) if is_stated else ()
    may_be_a_setting = entry.tipo != Tipo.DISCARD or value_in(entry.subject_key.split())[0]
    if may_be_a_setting and (claim := claim_of(entry)).value and len(claim.parts) == 1:
        return _phrases_of_setting(frozenset(claim.value), claim.terms, entry.resumen, bool(claim.names))
    lead = (entry.contexto or entry.resumen).partition(entry.subject)[0].rstrip(" ")
    opened_a_sentence = not (lead[-1:].isalnum() or lead.endswith(","))
    return _phrases_of_subject(entry.subject, opened_a_sentence)


def recalling_phrases(entry: Entry) -> list[Phrase]:
    """What a message would have to say to count as mentioning it: a name, or two of its telling words."""
    claim = claim_of(entry)
    if entry.subject and len(claim.terms) <= 2:
        return [] if claim.terms <= _idle() else [Phrase(claim.terms, is_name=bool(claim.names))]
    telling = sorted(claim.terms - _idle(), key=lambda term: (-len(term), term))[:3]
    groups = [*combinations(telling, min(2, len(telling))), *((name,) for name in sorted(claim.names)[:2])]
    return [Phrase(frozenset(group), is_name=group[0] in claim.names) for group in groups if group]


@lru_cache(maxsize=4096)
def _phrases_of_subject(subject: str, opened_a_sentence: bool) -> tuple[Phrase, ...]:
    phrases = []
    for part in parts_of(subject):
        thing = _head_of(part)
        terms = frozenset(subject_key(thing).split())
        names = set(names_in(thing, opening=False))
        terms -= listed("empty", "preposition").intersection(terms) - names
        if (terms <= _idle() and catalogue().tools.keys().isdisjoint(terms)) or len(terms) > LONGEST_PHRASE:
            continue
        literal = thing.strip("`()") if "_" in thing and thing.strip("`()").isidentifier() else ""
        is_sure = terms <= names and (terms <= set(names_in(thing, opening=True)) or not opened_a_sentence)
        phrases.append(Phrase(terms, terms <= names, not is_sure, literal=literal))
        phrases += [_name(catalogue().terms(sign)) for sign in catalogue().signs.get(" ".join(terms), ())]
    return tuple(phrase for phrase in phrases if phrase.terms)


def _head_of(subject: str) -> str:
    """Leaves out a tail such as "for the cache", if what is left still names something."""
    if " " not in subject:
        return subject
    head = re.split(_DETAIL_STARTS, subject)[0]
    if len(set(catalogue().terms(head)) - _idle()) > 1:
        return head
    return head if is_name(head := re.split(_PURPOSE_STARTS, subject)[0]) else subject


def _phrases_of_setting(value: frozenset[str], terms: frozenset[str], summary: str, named: bool) -> tuple[Phrase, ...]:
    """A value alone says little: Monday is only ruled out as the day of the launch."""
    empty = listed("empty", "preposition", "discarding")
    if noun := terms - value - empty:
        phrases = [_name(value | noun) if named else Phrase(value | noun, is_setting=True)]
    else:
        topic = [term for term in catalogue().terms(summary) if term not in value and term not in empty]
        phrases = [Phrase(value | set(topic[-2:]), is_setting=True)] if topic else []
    if "port" in terms:
        phrases.append(_name({*value, "localhost"}))
    return tuple(phrases)


def _phrases_of_statement(statement: str) -> tuple[Phrase, ...]:
    """With no subject given, the names in its first clause, or else what that clause is about."""
    clause = re.split(_PURPOSE_STARTS, CLAUSE_END.split(statement.replace(": ", ", "))[0])[0]
    idle = listed("empty", "preposition", "discarding")
    names = [name for name in names_in(clause, opening=True) if name not in idle or name in catalogue().tools]
    if tools := [name for name in names if name in catalogue().tools]:
        return tuple(_name({tool}) for tool in tools)
    terms = frozenset(names or catalogue().terms(clause)) - idle
    return () if terms <= _idle() or len(terms) > LONGEST_PHRASE else (_name(terms) if names else Phrase(terms),)


def _idle() -> frozenset[str]:
    return listed("vague", "empty", "preposition")
