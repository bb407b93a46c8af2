"""A cache for work on single words. Unlike `lru_cache`, it does no bookkeeping on a hit."""

from collections.abc import Callable, Sized
from typing import TypeVar

Word = TypeVar("Word", bound=Sized)
Result = TypeVar("Result")

MOST_WORDS = 60_000
LONGEST_WORD = 80


class Memo(dict[Word, Result]):
    """`memo[word]` is `work(word)`. When it is full it starts again."""

    def __init__(self, work: Callable[[Word], Result]) -> None:
        self.work = work

    def __missing__(self, word: Word) -> Result:
        result = self.work(word)
        if len(self) >= MOST_WORDS:
            self.clear()
        if len(word) <= LONGEST_WORD:
            self[word] = result
        return result
