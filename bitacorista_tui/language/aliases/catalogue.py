"""The catalogue of known tools and synonyms, which turns text into terms.

A term is a word in the one form that all its spellings share: "PostgreSQL" and "postgres" give the same term, and so
do "puertos" and "port".
"""

import os
import re
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.terms import english_stem, spanish_stem
from bitacorista_tui.language.wordlists import load_lists, read_data
from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.memo import Memo

DATA = os.path.join(os.path.dirname(__file__), "data")
WORDS = load_lists("words.txt", DATA)
USER_FILE = "catalogue.txt"
SYNONYMS_HEADING = "words"
REVISION = "4"  # of the way in which keys and handles are made: a memory filed in another way is filed again

_PART = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_][^\W_]*(?:'[^\W_]+)?(?:\+\+|#)?|[$€£%]")
_SEPARATORS = rb"""!"&()*-/;<=>?@[\]^_`{|}~.,:"""  # without them, few pieces of a text are new
_SEPARATORS_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_LONG_NUMBER = re.compile(r"[.,:](?<=\d.)\d")  # "3.12" is one term, so its word is also read whole


class Role(NamedTuple):
    names: tuple[str, ...]
    exclusive: bool  # a project has one of these at a time


class Catalogue:
    def __init__(self, *texts: str) -> None:
        self.fingerprint = str(zlib.crc32("".join((REVISION, *texts, read_data("words.txt", DATA))).encode()))
        self.tools: dict[str, tuple[Role, ...]] = {}
        self.signs: dict[str, list[str]] = {}  # words that show a tool in use without naming it
        self.spellings: dict[str, list[str]] = {}  # of each term, as the catalogue writes them
        self.everyday: set[str] = set()  # words that name a tool but are also ordinary words
        self._roles: dict[str, Role] = {}
        self._terms: dict[tuple[str, ...], str] = {}
        lines = [line for text in texts for line in self._lines(text)]
        # A tool's name is not stemmed, or "expression" would be Express.
        self._unstemmed = {name.lower() for role, names, _ in lines for name in map(_bare, names) if role}
        self.stems = Memo(self._stems).__getitem__
        self._possible = Memo(self._stems_and_terms)
        for line in lines:
            self._learn(*line)
        self._singles = {name[0]: term for name, term in self._terms.items() if len(name) == 1}
        self._longer: dict[str, list[tuple[str, ...]]] = {}
        for name in sorted((name for name in self._terms if len(name) > 1), key=len, reverse=True):
            self._longer.setdefault(name[0], []).append(name)

    def terms(self, text: str) -> list[str]:
        """In order, without articles or punctuation."""
        stems = [stem for word in text.split() for stem in self.stems(word)]
        if self._longer.keys().isdisjoint(stems):
            return list(map(self._singles.get, stems, stems))
        return [term for term, _, _ in self.spans(stems)]

    def possible_terms(self, text: str) -> set[str]:
        """All its terms and perhaps a few more. It is quicker, since it ignores the order of the words."""
        pieces = set(text.encode(errors="replace").lower().translate(_SEPARATORS_TO_SPACES).split())
        if _LONG_NUMBER.search(text):
            pieces.update(word.encode(errors="replace") for word in filter(_LONG_NUMBER.search, text.split()))
        terms = set().union(*map(self._possible.__getitem__, pieces))
        longer = [name for first in self._longer.keys() & terms for name in self._longer[first]]
        terms.update(map(self._terms.__getitem__, filter(terms.issuperset, longer)))
        return terms

    def spans(self, stems: list[str]) -> Iterator[tuple[str, int, int]]:
        """Each term, with where its stems start and stop. The longest name wins: React Native is not React."""
        stop = 0
        for start, stem in enumerate(stems):
            if start >= stop:
                term, stop = self._singles.get(stem, stem), start + 1
                for name in self._longer.get(stem, ()):
                    if tuple(stems[start : start + len(name)]) == name:
                        term, stop = self._terms[name], start + len(name)
                        break
                yield term, start, stop

    def job_of(self, tool: str) -> list[str]:
        """The terms for what a tool does anyway: "database" and "data", for Postgres."""
        return [term for role in self.tools.get(tool, ()) for name in role.names for term in self.terms(name)]

    def names_of(self, term: str) -> list[str]:
        """Its spellings, but for those that are also ordinary words."""
        return [name for name in map(fold, self.spellings.get(term, ())) if name not in self.everyday]

    def _stems(self, text: str) -> tuple[str, ...]:
        """`json-server` has two, and so has `30s`."""
        plain = fold(text)
        if plain.isalpha():
            return () if plain in WORDS["article"] else (self._stem(plain),)
        parts = _PART.findall(plain.replace("’", "'"))
        words = [part.removesuffix("'s").replace("'", "").replace(",", "") for part in parts]
        return tuple([self._stem(word) for word in words if word not in WORDS["article"]])

    def _stems_and_terms(self, piece: bytes) -> tuple[str, ...]:
        stems = self._stems(piece.decode())
        return (*stems, *(self._singles[stem] for stem in stems if stem in self._singles))

    def _stem(self, word: str) -> str:
        if word in self._unstemmed:
            return word
        stem = spanish_stem(word)[1:] if word.endswith(("amos", "emos", "imos")) else english_stem(word)
        return word if stem in self._unstemmed and word != f"{stem}s" else stem

    def _lines(self, text: str) -> Iterator[tuple[Role | None, list[str], str]]:
        """The role, spellings and signs on each line."""
        role = None
        for line in map(str.strip, text.splitlines()):
            if line.startswith("["):
                role = self._role(line)
            elif line and line[0] != "#":
                spellings, _, signs = line.partition(" #")[0].partition(":")
                yield role, spellings.split(","), signs

    def _role(self, heading: str) -> Role | None:
        """A heading that repeats a role adds to it. The synonyms have none."""
        names, _, mark = fold(heading[1:]).partition("]")
        role = Role(tuple(name.strip() for name in names.split(",")), exclusive="+" not in mark)
        return None if role.names[0] == SYNONYMS_HEADING else self._roles.setdefault(role.names[0], role)

    def _learn(self, role: Role | None, spellings: list[str], signs: str) -> None:
        """Makes them one term: the one that any of them already has, else a new one."""
        if not (names := [name for spelling in spellings if (name := self.stems(_bare(spelling)))]):
            return
        term = next(filter(None, map(self._terms.get, names)), "_".join(names[0]))
        self._terms.update(dict.fromkeys(names, term))
        self.spellings.setdefault(term, []).extend(map(_bare, spellings))
        self.everyday.update(fold(_bare(spelling)) for spelling in spellings if "?" in spelling)
        if role:
            self.tools[term] = (*self.tools.get(term, ()), role)
            self.signs.setdefault(term, []).extend(filter(None, map(str.strip, signs.split(","))))


def _bare(spelling: str) -> str:
    return spelling.strip("? \t")


@lru_cache(maxsize=1)
def catalogue() -> Catalogue:
    """The shipped catalogue, and then the user's own."""
    texts = [read_data("glossary.txt", DATA), read_data("catalogue.txt", DATA)]
    own = folders.inside_home(USER_FILE)
    return Catalogue(*texts, read_text(own) if os.path.isfile(own) else "")


def stems_of(text: str) -> tuple[str, ...]:
    return catalogue().stems(text)


@cache
def listed(*names: str) -> frozenset[str]:
    """The terms of those word lists."""
    if len(names) > 1:
        return frozenset().union(*map(listed, names))
    return frozenset(term for word in WORDS[names[0]] if "_" not in word for term in catalogue().terms(word))
