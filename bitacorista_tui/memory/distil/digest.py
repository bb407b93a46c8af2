"""The prompt for a batch of exchanges: the person's own prose, shortened to fit what an exchange may cost."""

from __future__ import annotations

from bisect import bisect_right
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.inert import defused
from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.text import CHARACTERS_PER_TOKEN, count_tokens, one_line
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.language.terms import FILLER, split
from bitacorista_tui.memory.distil.said import LONGEST_CONTEXT, answered, own_sentences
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
LONGEST_MESSAGE, SHORTEST_REPEAT = 4000, 40  # characters
SAMPLE_LINES, SAMPLE_WIDTH = 3, 160


class Batch(NamedTuple):
    numbers: list[int]  # in the order shown
    prompt: str | None  # None if the person wrote no prose in any of them
    sample: str = ""

    @property
    def tokens(self) -> int:
        return count_tokens(self.prompt or "")


class _Message(NamedTuple):
    exchange: Exchange
    sentences: list[str]
    context: str

    def line(self, longest: int) -> str:
        """One line whatever it holds, so that no text can pass for another message."""
        context = f"[AI: {self.context[-min(longest * 2 // 3, LONGEST_CONTEXT) :]}] " if self.context else ""
        return f"#{self.exchange.n} {context}{one_line(' '.join(self.sentences), longest)}"


def next_batch(memory: Memory, waiting: list[int], window: int) -> Batch:
    """The first of equal batches that fit the window. Stretches with no prose join the batch after them."""
    room = int(window * PROMPT_SHARE)
    if room < 2 * count_tokens(INSTRUCTIONS):
        raise Refusal(t("A window of {} tokens is too small to distil in. Raise the llm_window setting.", window))
    batches = -(-len(waiting) // min(room // TOKENS_PER_EXCHANGE, LARGEST_BATCH))
    size, start, messages = -(-len(waiting) // max(batches, 1)), 0, list[_Message]()
    while start < len(waiting) and not messages:
        messages = _messages(memory, waiting[start : start + size])
        start += size
    if not messages:
        return Batch(waiting, None)
    size = len(waiting[start - size : start])
    budget = min(room, TOKENS_PER_EXCHANGE * max(size, SMALLEST_BATCH))
    head = [INSTRUCTIONS, *_known(memory, messages, int(budget * KNOWN_SHARE)), "Messages:"]

    def prompt(longest: int) -> str:
        return defused("\n".join([*head, *_lines(messages, longest)]))

    longest = bisect_right(range(LONGEST_MESSAGE), budget, lo=2, key=lambda length: count_tokens(prompt(length))) - 1
    sample = (one_line(message.line(longest), SAMPLE_WIDTH) for message in messages[:SAMPLE_LINES])
    return Batch(waiting[:start], prompt(longest), defused("\n".join(sample)))


def _messages(memory: Memory, numbers: list[int]) -> list[_Message]:
    messages, seen = [], set[str]()
    for exchange in filter(None, map(memory.store.exchanges.get, numbers)):
        sentences = [sentence for sentence in own_sentences(exchange.user or "") if sentence not in seen]
        seen.update(sentence for sentence in sentences if len(sentence) >= SHORTEST_REPEAT)
        if sentences:
            messages.append(
                _Message(
                    exchange, sentences, answered(exchange.user or "", memory.store.distilled.reply_before(exchange))
                )
            )
    return messages


def _lines(messages: list[_Message], longest: int) -> list[str]:
    lines: list[str] = []
    for before, message in zip([None, *messages], messages, strict=False):
        if before and before.exchange.session != message.exchange.session:
            lines.append("--")
        lines.append(message.line(longest))
    return lines


def _known(memory: Memory, messages: list[_Message], tokens: int) -> list[str]:
    """The entries that hold, as many as fit, and first those whose words the messages use."""
    used = {word for message in messages for sentence in message.sentences for word in split(sentence)}
    entries = memory.store.distilled.holding(memory.clock(), MOST_KNOWN)
    shares = {entry: len(used & words) / len(words) for entry in entries if (words := set(split(entry.label)) - FILLER)}
    lines, room = [], tokens * CHARACTERS_PER_TOKEN
    for entry in sorted(shares, key=lambda entry: -shares[entry]):
        line = one_line(f"{entry.id} {'(ruled out) ' if entry.ruled_out else ''}{entry.resumen}", LONGEST_KNOWN)
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
    return ["Known:", *sorted(lines)] if lines else []
