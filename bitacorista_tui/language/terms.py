"""Text to the terms of the keyword index, the same way for what is stored and for what is asked.

A text is stemmed as English or as Spanish, whichever it reads as. Spanish stems are marked, so that
they never meet English ones by accident, and a query looks for both.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cache

from Stemmer import Stemmer

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.wordlists import load_lists, read_data
from bitacorista_tui.system.foresight import foreseeable

SPANISH_MARK = "_"
SPEAKER_MARK = "@"
LONGEST_WORD = 80
REMEMBERED_CHUNKS = 100_000
PIECE = 50_000  # characters worked on at once, so that a huge message takes little memory
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Lao, CJK: a term a character

_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
LISTS = load_lists("search.txt", _FOLDER)
_ENGLISH_FILLER, _SPANISH_FILLER = LISTS["english"], LISTS["spanish"]
FILLER = _ENGLISH_FILLER | _SPANISH_FILLER
_IRREGULAR = [line.split() for line in read_data("irregular.txt", _FOLDER).splitlines()]
_BASE_FORMS = {form: forms[0] for forms in _IRREGULAR for form in forms}
_ASCII_WORD = re.compile("[A-Za-z0-9]+(?:[+#]+(?![A-Za-z0-9]))?")
_SPACED_WORD = r"[^\W_]+(?:[+#]+(?!\w))?"
_ANY_WORD = rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[+#]+(?!\w))?"
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "+#")
_SIGNS_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))  # so that "cart", "cart," and "(cart)" are one chunk
_HUMP = "[A-Z]?[a-z]+|[A-Z]+(?![a-z])"
_english, _spanish = Stemmer("english", 0).stemWord, Stemmer("spanish", 0).stemWord


def word_pattern(text: str) -> re.Pattern[str]:
    """What finds the words of this text. `C++` and `C#` keep their signs."""
    if text.isascii():
        return _ASCII_WORD
    # The pattern for unspaced scripts takes 3 ms to compile, which the prompt hook feels.
    return re.compile(_SPACED_WORD if max(filter(str.isalnum, text), default="") < _UNSPACED[0] else _ANY_WORD)


def split(text: str) -> list[str]:
    """Its words, in lower case and without accents."""
    plain = fold(text)
    return word_pattern(plain).findall(plain)


def content_words(text: str) -> list[str]:
    """Its words, each once, without those that every sentence has."""
    return [word for word in dict.fromkeys(split(text)) if word not in FILLER]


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
    return [stem for word in LISTS["times"] for stem in stems(word)]


def humps(text: str) -> list[str]:
    """The words inside its camelCase names."""
    if text[1:].islower() or text.isupper():
        return []
    names = [re.findall(_HUMP, word) for word in _ASCII_WORD.findall(text) if len(word) <= LONGEST_WORD]
    return [part.lower() for parts in names if len(parts) > 1 for part in parts]


def speaker_label(text: str) -> str | None:
    """The name in a message that opens as in a transcript: "Ana: let's ship it"."""
    label, colon, _ = text[:30].partition(": ")
    return label if colon and label[:1].isupper() and label.replace(" ", "", 1).isalpha() else None


def filler_in(text: str) -> frozenset[str]:
    """The words that every sentence of its language has. In English, "son" and "era" are not among them."""
    return _SPANISH_FILLER if _is_spanish(split(text)) else _ENGLISH_FILLER


def _is_spanish(words: list[str]) -> bool:
    return len(_SPANISH_FILLER.intersection(words)) > len(_ENGLISH_FILLER.intersection(words))


@foreseeable
def index_terms(text: str) -> str:
    """Its stems in order, then the parts of its camelCase names, then who speaks."""
    known = _KNOWN_IN_SPANISH if _is_spanish(text[:400].lower().split()) else _KNOWN_IN_ENGLISH
    pieces = [text] if len(text) <= PIECE else re.findall(rf"(?s).{{1,{PIECE}}}\S{{0,{LONGEST_WORD}}}", text)
    terms = list(map(known.terms, pieces))
    if label := speaker_label(text):
        terms += [SPEAKER_MARK + name for name in split(label)]
    return " ".join(terms)


class _Known(dict[bytes, str]):
    """The terms of each run of characters. Most of a history is the same few thousand, so each is worked out once."""

    def __init__(self, stem: Callable[[str], str]) -> None:
        self.stem = stem
        self.humps: dict[bytes, str] = {}

    def terms(self, text: str) -> str:
        if len(self) > REMEMBERED_CHUNKS:
            self.clear()
            self.humps.clear()
        chunks = text.encode("utf-8", "replace").translate(_SIGNS_TO_SPACES).split()
        return " ".join([*map(self.__getitem__, chunks), *filter(None, map(self.humps.get, chunks))])

    def __missing__(self, chunk: bytes) -> str:
        text = chunk.decode()
        is_plain = chunk.isalpha() and chunk[1:].islower()  # as most are: one word, with no accent
        if not is_plain and (parts := humps(text)):
            self.humps[chunk] = " ".join(map(self.stem, parts))
        terms = self.stem(text.lower()) if is_plain else " ".join(map(self.stem, split(text)))
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = terms
        return terms


_KNOWN_IN_ENGLISH, _KNOWN_IN_SPANISH = _Known(english_stem), _Known(spanish_stem)
