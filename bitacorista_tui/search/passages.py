"""Long messages in pieces that the embedder can take in whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import ceil

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.terms import FILLER, speaker_label

PASSAGE_BYTES = 520  # about 128 tokens, the length that MiniLM was trained on
# For one text; an item has up to three, and 256 ids. The middle of a longer text is found by keyword alone.
MOST_PASSAGES = 80
GIST_WORDS = 18  # at most, for each passage
SHORT_GIST = 120  # characters; one that is shorter takes in a shorter one after it
OPENING = 100  # characters
_PLAIN_WORD = re.compile(r"(?<![\w/.\\@-])[^\W\d_]{2,}(?![\w/(\\]|\.\w)")  # no part of a path or of code
_BREAKS = ("\n\n", "\n", ". ", "? ", "! ", "。", ", ", " ")


def passages(text: str, whole: int = MOST_PASSAGES) -> list[tuple[int, str]]:
    """Each with its offset in the text. After the first `whole` ones, they hold only the words that are new.

    A speaker's name is left out, since it says nothing of the subject.
    """
    label = speaker_label(text)
    found = [(start, text[start:end]) for start, end in _spans(text, len(label) + 2 if label else 0)]
    found = [(start, passage) for start, passage in found if passage.strip()]
    half = MOST_PASSAGES // 2
    found = found if len(found) <= MOST_PASSAGES else found[:half] + found[-half:]
    return found if len(found) <= whole else found[:whole] + _gists(found, whole)


def abridged(passage: str) -> str:
    """Its opening as written, then its other words, each once and without filler, code or markup."""
    if len(passage) <= 2 * OPENING:
        return passage
    opening = passage[:OPENING].rpartition(" ")[0] or passage[:OPENING]
    seen = FILLER.union(_plain_words(opening))
    rest = _plain_words(passage[len(opening) :])
    return " ".join([opening, *(word for folded, word in rest.items() if folded not in seen)])


def _plain_words(text: str) -> dict[str, str]:
    return {fold(word): word for word in _PLAIN_WORD.findall(text)}


def _gists(found: list[tuple[int, str]], whole: int) -> list[tuple[int, str]]:
    """The model's time goes by the token, and most tokens of a long text are repeats, filler, code and markup."""
    seen = set(FILLER)
    gists: list[tuple[int, str]] = []
    for place, (start, passage) in enumerate(found):
        plain = _plain_words(passage)
        new = [folded for folded in plain if folded not in seen]
        gist = " ".join(plain[folded] for folded in _spread(new))
        seen.update(plain)
        if place < whole or not gist:
            continue
        if gists and len(gist) <= len(gists[-1][1]) < SHORT_GIST:
            gists[-1] = gists[-1][0], f"{gists[-1][1]} {gist}"
        else:
            gists.append((start, gist))
    return gists


def _spread(words: list[str]) -> list[str]:
    return words[:: ceil(len(words) / GIST_WORDS) or 1]


def _spans(text: str, start: int) -> Iterator[tuple[int, int]]:
    longest = PASSAGE_BYTES * len(text) // max(1, len(text.encode("utf-8", "replace")))
    while (left := len(text) - start) > longest:
        # The last two share what is left, so that neither is a scrap.
        limit = start + (longest if left > 1.5 * longest else left * 2 // 3)
        breaks = (place + len(mark) for mark in _BREAKS if (place := text.rfind(mark, (start + limit) // 2, limit)) > 0)
        end = next(breaks, limit)
        yield start, end
        start = end
    yield start, len(text)
