"""What a person typed, read as terms, quoted phrases and hints about time. No query is a syntax error."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bitacorista_tui.domain.text import printable
from bitacorista_tui.language import terms as words
from bitacorista_tui.search.periods import Period, find_periods

LONGEST_QUERY = 2000  # characters; the rest of a pasted page is left unread
MOST_TERMS = 48
MINOR = 0.4  # the emphasis of a part of a compound, or of a word that named a date
_QUOTED = re.compile(r'(?<!\w)["“«]([^"“”«»]+)["”»](?!\w)')
_WHEN = ("when", "how long", "cuando", "desde cuando", "hace cuanto")


class Term(NamedTuple):
    words: tuple[str, ...]  # more than one must occur together, in this order
    emphasis: float = 1.0
    required: bool = False
    synonyms: tuple[tuple[str, ...], ...] = ()

    @property
    def phrases(self) -> list[str]:
        """Its spellings in the index."""
        wordings = filter(None, (self.words, *self.synonyms))
        found = [" ".join(map(stem, said)) for said in wordings for stem in (words.english_stem, words.spanish_stem)]
        if len(self.words) == 1 and len(word := self.words[0]) > 3:  # Spanish text borrows English plurals
            found.append(words.spanish_stem(word[:-1] if word.endswith("s") else word + "s"))
        return list(dict.fromkeys(found))

    @property
    def prefixes(self) -> list[str]:
        """What longer words would start with, if it may be half typed: `postg`, `OrderService`."""
        word = self.words[0]
        is_open = len(self.words) == 1 and len(word) > 3 and not self.required and not word.isdigit()
        return [word, words.SPANISH_MARK + word] if is_open else []


class Query(NamedTuple):
    text: str
    terms: list[Term]  # none if it is all signs, such as `->`, which are looked for literally
    periods: list[Period]
    asks_when: bool
    only_time: bool  # "last week", and nothing else
    asks_recap: bool  # what has been going on, and not about any subject


def parse(typed: str, now: float) -> Query:
    text = printable(typed[:LONGEST_QUERY]).strip()
    loose = _QUOTED.sub(" ", text)
    periods, dating = find_periods(words.split(loose), now)
    phrases = filter(None, map(words.split, _QUOTED.findall(text)))
    is_question = text.endswith("?")  # there, quotes mark a title, which the answer need not repeat
    quoted = [Term(tuple(phrase), required=not is_question) for phrase in phrases]
    terms = [
        term._replace(emphasis=MINOR) if dating.issuperset(term.words) else term
        for term in _content_terms(loose) or ([] if quoted else [Term((word,)) for word in words.split(loose)])
    ]
    subject = {word for term in terms for word in term.words} - dating - words.FILLER - words.LISTS["recap-words"]
    has_subject = bool(quoted or subject)
    asks_recap = not has_subject and words.LISTS["recap"].within(words.split(loose))
    only_time = bool(periods) and not has_subject
    asks_when = " ".join(words.split(text[:20])).startswith(_WHEN)
    return Query(text, list(dict.fromkeys(quoted + terms))[:MOST_TERMS], periods, asks_when, only_time, asks_recap)


def _content_terms(text: str) -> list[Term]:
    """Its terms, each once, without the words that every sentence has, unless they are in capitals."""
    found: dict[tuple[str, ...], Term] = {}
    filler = words.filler_in(text)
    for chunk in text.split():
        for term in _terms_of(chunk):
            if len(term.words) > 1 or term.words[0] not in filler or (chunk.isupper() and len(chunk) > 2):
                found.setdefault(term.words, term)
    return list(found.values())


def without_names(text: str, names: Sequence[str]) -> str:
    """A speaker's name would pull the query's vector towards every greeting that uses it."""
    kept = [chunk for chunk in text.split() if not set(words.split(chunk)).intersection(names)]
    return " ".join(kept) or text


def _terms_of(chunk: str) -> Iterator[Term]:
    """`src/a.py` is a phrase, and also its parts. Text with no spaces is read in overlapping pairs."""
    for unspaced, group in groupby(words.split(chunk), words.is_unspaced):
        run = tuple(group)
        if len(run) == 1:
            yield Term(run)
        elif unspaced:
            yield from map(Term, pairwise(run))
        elif "'" in chunk or "’" in chunk:
            yield from (Term((word,)) for word in run)
        else:
            yield Term(run)
            yield from (Term((word,), MINOR) for word in run if len(word) > 1)
    yield from (Term((part,), MINOR / 2) for part in words.humps(chunk))
