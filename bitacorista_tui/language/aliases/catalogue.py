"""The catalogue of known tools and synonyms, which turns text into terms.

A term is a word in the one form that all its spellings share: "PostgreSQL" and "postgres" give the same term, and so
do "puertos" and "port".
"""

import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.aliases.wordlists import MARKS, WORDS, WORDS_TEXT, plain_words, read_beside
from bitacorista_tui.system import folders

USER_FILE = "catalogue.txt"
SYNONYMS_HEADING = "words"
MOST_REMEMBERED = 50_000  # words
LONGEST_NAME = 4  # words
_SKIPPED = WORDS["article"].words | MARKS
_PLURAL_IN_ES = ("che", "she", "xe", "sse", "one", "ore", "ale", "ade", "ele", "ile", "mene", "gene")


class Role(NamedTuple):
    names: tuple[str, ...]
    exclusive: bool  # a project has one of these at a time


class Catalogue:
    def __init__(self, *texts: str) -> None:
        self.fingerprint = str(zlib.crc32("".join((*texts, WORDS_TEXT)).encode()))
        self.tools: dict[str, tuple[Role, ...]] = {}
        self.signs: dict[str, list[str]] = {}  # words that show a tool in use without naming it
        self.spellings: dict[str, list[str]] = {}  # of each tool, as the catalogue writes them
        self.everyday: set[str] = set()  # plain words that name a tool but are also ordinary words
        self.lower_case: set[str] = set()  # those of them that are written so even as names
        self._roles: dict[str, Role] = {}
        self._terms: dict[tuple[str, ...], str] = {}
        for text in texts:
            self._read(text)
        self._singles = {name[0]: term for name, term in self._terms.items() if len(name) == 1}
        self._openings = {name[:2] for name in self._terms if len(name) > 1}

    def terms(self, text: str) -> list[str]:
        """In order, without articles or punctuation."""
        stems = list(chain.from_iterable(map(stems_of, text.split())))
        if self._openings.isdisjoint(pairwise(stems)):
            return list(map(self._singles.get, stems, stems))
        return [term for term, _, _ in self.spans(stems)]

    def job_of(self, tool: str) -> list[str]:
        """The terms for what a tool does anyway: "database" and "data", for Postgres."""
        return [term for role in self.tools.get(tool, ()) for name in role.names for term in self.terms(name)]

    def term_of(self, stem: str) -> str:
        return self._singles.get(stem, stem)

    def spans(self, stems: list[str]) -> Iterator[tuple[str, int, int]]:
        """Each term, with where its stems start and stop. The longest name wins: React Native is not React."""
        stop = 0
        for start, stem in enumerate(stems):
            if start < stop:
                continue
            stop = start + 1
            term = self._singles.get(stem, stem)
            if tuple(stems[start : start + 2]) in self._openings:
                for end in range(start + 2, min(start + LONGEST_NAME, len(stems)) + 1):
                    if longer := self._terms.get(tuple(stems[start:end])):
                        term, stop = longer, end
            yield term, start, stop

    def names_of(self, term: str) -> list[str]:
        """Its spellings, but for those that are also ordinary words."""
        names = (" ".join(stems) for stems, named in self._terms.items() if named == term)
        return [name for name in names if name not in self.everyday]

    def _read(self, text: str) -> None:
        role = None
        for line in map(str.strip, text.splitlines()):
            if line.startswith("["):
                role = self._role(line)
            elif line and line[0] != "#":
                spellings, _, signs = line.partition(" #")[0].partition(":")
                if (term := self._learn(spellings)) and role:
                    self.tools[term] = (*self.tools.get(term, ()), role)
                    self.spellings.setdefault(term, []).extend(spellings.split(","))
                    if "_" in term and (job := term.rpartition("_")[2]) in map(_singular, role.names):
                        self.signs.setdefault(job, []).append(term)  # Google Analytics is analytics
                    if signs:
                        self.signs.setdefault(term, []).extend(signs.split(","))

    def _role(self, heading: str) -> Role | None:
        """A heading that repeats a role adds to it. The synonyms have none."""
        names, _, mark = fold(heading[1:]).partition("]")
        role = Role(tuple(name.strip() for name in names.split(",")), exclusive="+" not in mark)
        return None if role.names[0] == SYNONYMS_HEADING else self._roles.setdefault(role.names[0], role)

    def _learn(self, spellings: str) -> str | None:
        """Makes them one term: the one that any of them already has, else a new one."""
        names = []
        for spelling in spellings.split(","):
            bare = spelling.strip("? \t")
            if name := stems_of(bare):
                names.append(name)
            if "?" in spelling:
                self.everyday.update(name)
                self.lower_case.update([bare] if bare.islower() else [])
        if not names:
            return None
        term = next(filter(None, map(self._terms.get, names)), "_".join(names[0]))
        self._terms.update(dict.fromkeys(names, term))
        return term


@lru_cache(maxsize=1)
def catalogue() -> Catalogue:
    """The shipped catalogue, and then the user's own."""
    texts = [read_beside(__file__, "glossary.txt"), read_beside(__file__, "catalogue.txt")]
    try:
        with open(folders.inside_home(USER_FILE), encoding="utf-8-sig", errors="replace") as file:
            texts.append(file.read())
    except (FileNotFoundError, NotADirectoryError):
        pass
    return Catalogue(*texts)


class _Stems(dict[str, tuple[str, ...]]):
    """Every word of every message comes through here, and a dict is quicker than `lru_cache`."""

    def __missing__(self, text: str) -> tuple[str, ...]:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        words = [text.lower()] if text.isascii() and text.isalpha() else plain_words(text)
        stems = self[text] = tuple([_singular(word) for word in words if word not in _SKIPPED])
        return stems


stems_of = _Stems().__getitem__


def _singular(word: str) -> str:
    """Not always a real word: it only has to be the same for the singular and the plural."""
    if not word.endswith(("s", "e")):
        return word.replace(",", "") if word[-4:-3] == "," else word  # 5,000
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word[-1:] == "s" and len(word) > 3 and word[-2] not in "su" and word not in WORDS["no plural"]:
        word = word[:-1]
    if len(word) > 4 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if len(word) > 4 and word.endswith(_PLURAL_IN_ES) else word


@cache
def listed(*names: str) -> frozenset[str]:
    """The terms of those word lists."""
    if len(names) > 1:
        return frozenset().union(*map(listed, names))
    return frozenset([catalogue().term_of(_singular(word)) for word in WORDS[names[0]].words - _SKIPPED])
