"""Text to the terms of the keyword index, the same way for what is stored and for what is asked.

A text is stemmed as English or as Spanish, whichever it reads as. Spanish stems are marked, so that
they never meet English ones by accident, and a query looks for both.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cache, lru_cache

from Stemmer import Stemmer

from bitacorista_tui.text import fold

SPANISH_MARK = "_"
SPEAKER_MARK = "@"
LONGEST_WORD = 80
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Lao, CJK: a term a character


def _read(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), "languages", name), encoding="utf-8") as file:
        return file.read()


_ENGLISH_FILLER = frozenset(_read("english.txt").split())
_SPANISH_FILLER = frozenset(_read("spanish.txt").split())
FILLER = _ENGLISH_FILLER | _SPANISH_FILLER
_BASE_FORMS = {form: forms[0] for forms in map(str.split, _read("irregular.txt").splitlines()) for form in forms}
_ASCII_WORD = re.compile("[A-Za-z0-9]+(?:[+#]+(?![A-Za-z0-9]))?")
_HUMP = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_english, _spanish = Stemmer("english", 0).stemWord, Stemmer("spanish", 0).stemWord


def word_pattern(text: str) -> re.Pattern[str]:
    """What finds the words of this text. `C++` and `C#` keep their signs."""
    return _ASCII_WORD if text.isascii() else _any_word()


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[+#]+(?!\w))?")


def split(text: str) -> list[str]:
    """Its words, in lower case and without accents."""
    plain = fold(text)
    return word_pattern(plain).findall(plain)


def is_unspaced(word: str) -> bool:
    return len(word) == 1 and word >= _UNSPACED[0]


def english_stem(word: str) -> str:
    return str(_english(_BASE_FORMS.get(word, word)[:LONGEST_WORD]))


def spanish_stem(word: str) -> str:
    """Snowball expects accents. The endings that it leaves on words without them are taken off here."""
    stem = str(_spanish(_BASE_FORMS.get(word, word)[:LONGEST_WORD]))
    for ending in ("acion", "i"):
        if len(stem) - len(ending) >= 4:
            stem = stem.removesuffix(ending)
    return SPANISH_MARK + stem


def stems(word: str) -> tuple[str, str]:
    return english_stem(word), spanish_stem(word)


def irregular_forms(word: str) -> list[str]:
    base = _BASE_FORMS.get(word) or _BASE_FORMS.get(english_stem(word))
    return [form for form, of in _BASE_FORMS.items() if of == base] if base else []


@cache
def time_stems() -> list[str]:
    """Those of the words that place something in time."""
    return [stem for word in _read("times.txt").split() for stem in stems(word)]


def humps(text: str) -> list[str]:
    """The words inside its camelCase names."""
    if text[1:].islower() or text.isupper():
        return []
    names = [_HUMP.findall(word) for word in _ASCII_WORD.findall(text) if len(word) <= LONGEST_WORD]
    return [part.lower() for parts in names if len(parts) > 1 for part in parts]


def speaker_label(text: str) -> str | None:
    """The name in a message that opens as in a transcript: "Ana: let's ship it"."""
    label, colon, _ = text[:30].partition(": ")
    return label if colon and label[:1].isupper() and label.replace(" ", "", 1).isalpha() else None


def index_terms(text: str) -> str:
    """Its stems in order, then the parts of its camelCase names, then who speaks."""
    chunks = text.split()
    if not chunks:
        return ""
    opening = set(text[:600].lower().split())
    is_spanish = len(opening & _SPANISH_FILLER) > len(opening & _ENGLISH_FILLER)
    stems, parts = zip(*map(_in_spanish if is_spanish else _in_english, chunks), strict=True)
    speaker = [SPEAKER_MARK + name for name in split(speaker_label(text) or "")]
    return " ".join([*stems, *filter(None, parts), *speaker])


def _remembering(stem: Callable[[str], str]) -> Callable[[str], tuple[str, str]]:
    """Most of a history is the same few thousand words, so each run of characters is worked out once."""

    @lru_cache(maxsize=100_000)
    def terms(chunk: str) -> tuple[str, str]:
        return " ".join(map(stem, split(chunk))), " ".join(map(stem, humps(chunk)))

    return terms


_in_english, _in_spanish = _remembering(english_stem), _remembering(spanish_stem)
