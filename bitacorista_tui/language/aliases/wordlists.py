"""Splitting text into plain words, and the lists of words that are kept as data files."""

import os
from collections.abc import Sequence

from bitacorista_tui.domain.text import fold, lazy_pattern

# A number, a word (with the tail of C++ or C#), a unit sign, or a mark that ends a clause.
_TOKEN = lazy_pattern(r"\d+(?:[.,:]\d+)*|[^\W\d_][^\W_]*(?:['’][^\W_]+)?(?:\+\+|#)?|[$€£%,;:()—–|?]")
LONGEST_ITEM = 4  # words
MARKS = frozenset(",;:()—–|?")


def tokens(text: str) -> list[str]:
    """The words and clause marks, as they were typed."""
    return _TOKEN.findall(text)


def plain(token: str) -> str:
    """Lower case, with no accent, apostrophe or possessive."""
    return fold(token).replace("’", "'").removesuffix("'s").replace("'", "")


def plain_words(text: str) -> list[str]:
    if text.isascii() and "'" not in text:
        return tokens(text.lower())
    return [plain(token) for token in tokens(text)]


def read_beside(module_file: str, name: str) -> str:
    with open(os.path.join(os.path.dirname(module_file), "data", name), encoding="utf-8") as file:
        return file.read()


class WordList:
    """Single words and short phrases to look for among plain words."""

    def __init__(self, items: list[str]) -> None:
        self.words = frozenset(item for item in items if "_" not in item)
        self._phrases = [f" {item.replace('_', ' ')} " for item in items if "_" in item]
        self._phrase_heads = frozenset(phrase.split()[0] for phrase in self._phrases)

    def __contains__(self, word: str) -> bool:
        return word in self.words

    def within(self, words: Sequence[str]) -> bool:
        if not self.words.isdisjoint(words):
            return True
        if self._phrase_heads.isdisjoint(words):
            return False
        return any(map(f" {' '.join(words)} ".__contains__, self._phrases))

    def opens(self, words: Sequence[str]) -> bool:
        if words and words[0] in self._phrase_heads and f" {' '.join(words)} ".startswith(tuple(self._phrases)):
            return True
        return bool(words) and words[0] in self.words

    def cut_from(self, words: list[str]) -> list[str] | None:
        """What comes before the longest item that ends the words. None if no item does."""
        for start in range(max(len(words) - LONGEST_ITEM, 0), len(words)):
            if f" {' '.join(words[start:])} " in self._phrases or (start == len(words) - 1 and words[start] in self):
                return words[:start]
        return None


def parse_lists(text: str) -> dict[str, WordList]:
    """Each list is a `[name]` line and the words under it."""
    lists: dict[str, list[str]] = {}
    for line in text.splitlines():
        if line.startswith("["):
            items = lists.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            items += line.split()
    return {name: WordList(items) for name, items in lists.items()}


WORDS_TEXT = read_beside(__file__, "words.txt")
WORDS = parse_lists(WORDS_TEXT)
