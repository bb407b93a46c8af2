"""The prompt for a batch of exchanges: the person's own prose, shortened to fit what an exchange may cost."""

from __future__ import annotations

from bisect import bisect_right
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.inert import defused
from bitacorista_tui.domain.text import CHARACTERS_PER_TOKEN, count_tokens, one_line
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.language.terms import FILLER, split
from bitacorista_tui.memory.distil.said import OwnWords, passages
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

# The mark keeps the prompt from being judged as the person's words if the chat that it was pasted in is read later.
INSTRUCTIONS = f"{OUR_MARK} {read_text(Path(__file__).with_name('instructions.txt')).strip()}"
TOKENS_PER_EXCHANGE = 96  # instructions included
SMALLEST_BATCH = 20  # exchanges; fewer get as much room as these, or the instructions would leave them none
LARGEST_BATCH = 160
PROMPT_SHARE = 0.55  # of the reader's window. The rest is for the answer, and for our estimate being low
KNOWN_SHARE = 0.15  # of the prompt, for the entries that already hold
MOST_KNOWN, LONGEST_KNOWN = 1000, 110
SHORTEST_REPEAT = 40  # characters
OPENING_WORTH = 0.1  # the very first message tends to say what the project is
OVERHEAD = 40  # characters added to the cost of a passage, so that scraps are not favoured
BREAK = "--"  # between conversations
SAMPLE_LINES, SAMPLE_WIDTH = 3, 160


class Batch(NamedTuple):
    numbers: list[int]  # in the order shown
    prompt: str | None  # None if the person wrote no prose in any of them
    sample: str = ""

    @property
    def tokens(self) -> int:
        return count_tokens(self.prompt or "")


class _Piece(NamedTuple):
    session: int
    n: int
    passage: OwnWords

    @property
    def value(self) -> float:
        return (self.passage.worth + OPENING_WORTH * (self.n == 1)) / (len(self.passage.text) + OVERHEAD)


def next_batch(memory: Memory, waiting: list[int], window: int) -> Batch:
    """The first of equal batches that fit the window. Stretches with no prose join the batch after them."""
    room = int(window * PROMPT_SHARE)
    if room < 2 * count_tokens(INSTRUCTIONS):
        raise Refusal(t("A window of {} tokens is too small to distil in. Raise the llm_window setting.", window))
    if not waiting:
        return Batch([], None)
    size = ceil(len(waiting) / ceil(len(waiting) / min(room // TOKENS_PER_EXCHANGE, LARGEST_BATCH)))
    for start in range(0, len(waiting), size):
        numbers = waiting[start : start + size]
        if pieces := _pieces(memory, numbers):
            budget = min(room, TOKENS_PER_EXCHANGE * max(len(numbers), SMALLEST_BATCH))
            head = defused("\n".join([INSTRUCTIONS, *_known(memory, pieces, int(budget * KNOWN_SHARE)), "Messages:"]))
            lines = _fitted(pieces, budget - count_tokens(head) - 1)
            sample = "\n".join([one_line(line, SAMPLE_WIDTH) for line in lines if line != BREAK][:SAMPLE_LINES])
            return Batch(waiting[: start + size], "\n".join([head, *lines]), sample)
    return Batch(waiting, None)


def _pieces(memory: Memory, numbers: list[int]) -> list[_Piece]:
    """In the order said, less the long sentences that have been seen before."""
    pieces, seen = [], set[str]()
    for exchange in filter(None, map(memory.store.exchanges.get, numbers)):
        for passage in passages(exchange.user or "", memory.store.distilled.reply_before(exchange)):
            if len(passage.text) < SHORTEST_REPEAT or passage.text not in seen:
                pieces.append(_Piece(exchange.session, exchange.n, passage))
                seen.add(passage.text)
    return pieces


def _fitted(pieces: list[_Piece], tokens: int) -> list[str]:
    """The lines for as many of the most valuable pieces as fit."""
    ranked = sorted(pieces, key=lambda piece: -piece.value)

    def cost(count: int) -> int:
        return count_tokens("\n".join(_lines(pieces, set(ranked[:count]))))

    return _lines(pieces, set(ranked[: bisect_right(range(1, len(ranked) + 1), tokens, key=cost)]))


def _lines(pieces: list[_Piece], kept: set[_Piece]) -> list[str]:
    """One for each message, whatever it holds, so that no text can pass for another message."""
    lines, last_session = [], None
    for (session, n), message in groupby(pieces, key=lambda piece: (piece.session, piece.n)):
        runs = groupby(message, key=lambda piece: piece in kept)
        parts = [" ".join(piece.passage.text for piece in run) if is_kept else "…" for is_kept, run in runs]
        if parts != ["…"]:
            lines += [BREAK] * (last_session not in (None, session))
            lines.append(f"#{n} {' '.join(parts)}")
            last_session = session
    return lines


def _known(memory: Memory, pieces: list[_Piece], tokens: int) -> list[str]:
    """The entries that hold, as many as fit, and first those whose words the messages use."""
    used = {word for piece in pieces for word in split(piece.passage.text)}
    entries = memory.store.distilled.holding(memory.clock(), MOST_KNOWN)
    shares = {entry: len(used & words) / len(words) for entry in entries if (words := set(split(entry.label)) - FILLER)}
    lines, room = [], tokens * CHARACTERS_PER_TOKEN
    for entry in sorted(shares, key=lambda entry: -shares[entry]):
        line = one_line(f"{entry.id} {'(ruled out) ' if entry.ruled_out else ''}{entry.resumen}", LONGEST_KNOWN)
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
    return ["Known:", *sorted(lines)] if lines else []
