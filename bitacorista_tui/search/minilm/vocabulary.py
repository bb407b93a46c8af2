"""Text to token ids without loading the 250,000-piece vocabulary, which takes a second and 300 MB.

The model splits each word on its own, so a tokenizer that knows only the pieces inside the words
at hand gives the same ids as the whole one. The pieces are looked up in a sorted, memory-mapped array.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer, models

START, END, UNKNOWN = 0, 2, 3
MAX_TOKENS = 192
LONGEST_PIECE = 16
RAREST_SCORE = -20.4  # the cost of an unknown character is counted from the rarest piece
REMEMBERED_WORDS = 100_000

# With NFKC, these two stand in for SentencePiece's own normaliser, which tokenizers 1.0 cannot run alone.
_DROPPED = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\x8f\x9f\ud800-\udfff]")
_WORD = re.compile(r"[^\s\u200b-\u200f\u2581\ufeff\ufffd]{1,400}")


def compile_vocabulary(tokenizer_json: Path, folder: Path) -> None:
    published = json.loads(tokenizer_json.read_text("utf-8"))
    special = {token["id"] for token in published["added_tokens"]}
    vocabulary = enumerate(published["model"]["vocab"])
    rows = sorted((piece.encode(), id, score) for id, (piece, score) in vocabulary if id not in special)
    np.save(folder / "pieces.npy", np.array([row[0] for row in rows]))
    np.save(folder / "scores.npy", np.array([row[1:] for row in rows], dtype=[("id", "<i4"), ("score", "<f4")]))


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r")
        self._scores = np.load(folder / "scores.npy", mmap_mode="r")
        self._known: dict[str, list[int]] = {}

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        worded = [_words(text) for text in texts]
        if len(self._known) > REMEMBERED_WORDS:
            self._known = {}
        known = self._known
        if new := {word for words in worded for word in words if word not in known}:
            known.update(self._split(new))
        return [[START, *[id for word in words for id in known[word]][: MAX_TOKENS - 2], END] for words in worded]

    def _split(self, words: set[str]) -> dict[str, list[int]]:
        pieces = [("unknown piece", UNKNOWN, RAREST_SCORE), *self._pieces_in(words)]
        tokenizer: Any = Tokenizer(models.Unigram([(piece, score) for piece, _, score in pieces], 0))
        if hasattr(tokenizer, "compile"):  # tokenizers 1.0 and later
            tokenizer = tokenizer.compile()
        return {word: [pieces[place][1] for place in tokenizer.encode(word).ids] for word in words}

    def _pieces_in(self, words: set[str]) -> list[tuple[str, int, float]]:
        parts = {
            word[start:end].encode()
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + LONGEST_PIECE, len(word)) + 1)
        }
        wanted = np.array([part for part in parts if len(part) <= self._pieces.itemsize], self._pieces.dtype)
        places = self._pieces.searchsorted(wanted).clip(max=len(self._pieces) - 1)
        places = np.sort(places[self._pieces[places] == wanted])
        found = zip(self._pieces[places].tolist(), self._scores[places].tolist(), strict=True)
        return [(piece.decode(), id, score) for piece, (id, score) in found]


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _DROPPED.sub("", text[: MAX_TOKENS * LONGEST_PIECE]))
    return ["▁" + word for word in _WORD.findall(plain)[:MAX_TOKENS]]
