"""The line of a text that best shows why it was found, and where the query's words are in it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bitacorista_tui.domain.text import fold, one_line, printable
from bitacorista_tui.language import terms as words
from bitacorista_tui.search.query import Query

Marks = tuple[tuple[int, int], ...]
WIDTH = 160
LEAD_IN = 30
MOST_MATCHES = 200
_ACCENTED = {"a": "[aáàâãä]", "e": "[eéèêë]", "i": "[iíìîï]", "o": "[oóòôõö]", "u": "[uúùûü]", "n": "[nñ]", "c": "[cç]"}


class Snippet(NamedTuple):
    matches: int  # how many different words of the query it shows
    line: str
    marks: Marks


class Highlighter:
    """Looks for how the query's words begin, which is quick even in a huge message, then checks their stems."""

    def __init__(self, query: Query) -> None:
        wanted = {word for term in query.terms for said in (term.words, *term.synonyms) for word in said}
        self._words = (wanted - words.filler_in(query.text)) or wanted
        self._stems = {stem for word in self._words for stem in words.stems(word)}
        self._literal = "" if wanted else query.text
        openings = {opening for word in self._words for opening in _openings(word)}
        longest_first = sorted(openings or {self._literal}, key=len, reverse=True)
        self._in_ascii = "|".join(map(re.escape, longest_first))
        self._with_accents = "|".join("".join(_ACCENTED.get(c) or re.escape(c) for c in each) for each in longest_first)

    def snippet(self, text: str, start: int = 0) -> Snippet:
        """Around the densest run of the query's words, else from `start`."""
        found = list(islice(self._matches(text), MOST_MATCHES))
        shown = [
            {word for at, _, word in found[i : i + 12] if at < first + WIDTH - LEAD_IN}
            for i, (first, _, _) in enumerate(found)
        ]
        if found:
            start = _start_before(text, found[shown.index(max(shown, key=len))][0])
        window = text[start : start + 8 * WIDTH]
        line = printable(one_line(("…" if start else "") + window, WIDTH))
        return Snippet(max(map(len, shown), default=0), line, tuple(match[:2] for match in self._matches(line)))

    def _matches(self, text: str) -> Iterator[tuple[int, int, str]]:
        if not self._in_ascii:
            return
        plain = text.lower()
        if len(plain) != len(text):  # İ grows in lower case
            plain = text.replace("İ", "i").lower()
        pattern, end = words.word_pattern(text), 0
        for opening in re.finditer(self._in_ascii if text.isascii() else self._with_accents, plain):
            start = opening.start()
            if self._literal:
                yield start, opening.end(), self._literal
                continue
            match = pattern.match(text, start) if start >= end and _begins_word(text, start) else None
            if match and self._is_wanted(fold(match[0])):
                end = match.end()
                yield start, end, fold(opening[0])

    def _is_wanted(self, word: str) -> bool:
        is_longer = any(len(typed) > 3 and word.startswith(typed) for typed in self._words)
        return is_longer or not self._stems.isdisjoint(words.stems(word))


def _start_before(text: str, at: int) -> int:
    """A few words before that place, or the very beginning if that is near."""
    if len(text) <= WIDTH or at <= LEAD_IN:
        return 0
    return text.find(" ", at - LEAD_IN, at) + 1 or at - LEAD_IN


def _openings(word: str) -> set[str]:
    return {form[:4] for form in (*words.irregular_forms(word), word[: max(3, len(word) - 2)])}


def _begins_word(text: str, at: int) -> bool:
    before, first = text[at - 1 : at], text[at]
    is_hump = before.islower() and first.isupper()
    return not before.isalnum() or is_hump or words.is_unspaced(before) or words.is_unspaced(first)
