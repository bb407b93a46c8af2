"""The one loader for word lists that are kept as data files."""

import os
from collections.abc import Sequence
from functools import cached_property

DATA = os.path.join(os.path.dirname(__file__), "data")


class WordList(frozenset[str]):
    """A set of plain words. An item with underscores (`instead_of`) is a phrase, which `within` and `opens` find."""

    @cached_property
    def _phrases(self) -> tuple[str, ...]:
        return tuple(f" {item.replace('_', ' ')} " for item in self if "_" in item)

    @cached_property
    def _openers(self) -> set[str]:
        return {phrase.split()[0] for phrase in self._phrases}

    def within(self, words: Sequence[str]) -> bool:
        """Whether one of its words or phrases occurs among those."""
        if not self.isdisjoint(words):
            return True
        if self._openers.isdisjoint(words):
            return False
        line = f" {' '.join(words)} "
        return any(phrase in line for phrase in self._phrases)

    def opens(self, words: Sequence[str]) -> bool:
        """Whether those words start with one of its words or phrases."""
        if not words:
            return False
        return words[0] in self or (words[0] in self._openers and f" {' '.join(words)} ".startswith(self._phrases))


def read_data(name: str, folder: str = DATA) -> str:
    with open(os.path.join(folder, name), encoding="utf-8") as file:
        return file.read()


def load_lists(name: str, folder: str = DATA) -> dict[str, WordList]:
    """The lists in a file, in order. Each is an `@name` line and the words under it; `#` starts a comment line."""
    lines = [line for line in read_data(name, folder).splitlines() if not line.startswith("#")]
    blocks = [block.split() for block in "\n".join(["", *lines]).split("\n@")[1:]]
    return {name: WordList(words) for name, *words in blocks}
