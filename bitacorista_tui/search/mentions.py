"""The entries that a prompt touches on. The prompt hook runs this, so it is by keyword and imports little."""

from __future__ import annotations

from collections import defaultdict
from math import log
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Kind
from bitacorista_tui.language import terms as words
from bitacorista_tui.store.keywords import USER

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

LONGEST_PROMPT = 2000
MOST_WORDS = 30
NEWEST_HOLDERS = 100
CANDIDATES = 25
MUCH_OF_IT = 0.55  # of the weight of a prompt's words
TELLING = 7.0  # as much weight as two words that are found five times or so
BYTES_A_SHARED_WORD = 150


def entries_about(store: Store, prompt: str, k: int, now: float) -> list[Entry]:
    said = _content(prompt[:LONGEST_PROMPT])[:MOST_WORDS]
    scores: dict[int, float] = {}
    for word in said:
        holders = store.keywords.newest(Kind.ENTRY, words.stems(word), NEWEST_HOLDERS)
        for number in holders:
            scores[number] = scores.get(number, 0) + len(holders) ** -0.5
    best = sorted(scores, key=lambda number: (scores[number], number), reverse=True)[:CANDIDATES]
    entries, stems = store.entries.many(best), {stem for word in said for stem in words.stems(word)}
    standing = (entry for number in best if (entry := entries.get(number)) and _stands(entry, now))
    return [entry for entry in standing if _is_touched(entry, stems, len(said))][:k]


def earlier_trouble(store: Store, prompt: str) -> list[int]:
    """The exchanges in which the person raised what this prompt does, if that is a problem. The likeliest first."""
    if not words.LISTS["trouble"].within(words.split(prompt[:LONGEST_PROMPT])):
        return []
    said = [word for word in words.content_words(prompt[:LONGEST_PROMPT]) if word not in words.LISTS["trouble"]]
    whole, shares = 0.0, defaultdict[int, list[float]](list)
    for word in said[:MOST_WORDS]:
        rows = store.keywords.newest(Kind.EXCHANGE, words.stems(word), NEWEST_HOLDERS)
        whole += (rarity := log(1 + NEWEST_HOLDERS / max(1, len(rows))))
        for row in rows:
            if row % 2 == USER and len(rows) < NEWEST_HOLDERS:
                shares[row // 2].append(rarity)
    scores = {n: sum(held) for n, held in shares.items() if len(held) >= 2 and sum(held) >= MUCH_OF_IT * whole}
    likeliest = sorted(scores, key=lambda n: (round(scores[n], 1), n), reverse=True)[:CANDIDATES]
    profiles = store.candidates.profiles(Kind.EXCHANGE, likeliest, 0)
    # A pasted page holds any few words.
    return [n for n in likeliest if profiles[n].length <= BYTES_A_SHARED_WORD * len(shares[n]) and scores[n] >= TELLING]


def _stands(entry: Entry, now: float) -> bool:
    is_live = entry.ending is None or entry.ruled_out
    return is_live and entry.tipo not in PASSING_TIPOS and (entry.expires is None or entry.expires > now)


def _is_touched(entry: Entry, stems: set[str], prompt_words: int) -> bool:
    """The prompt names its subject or its purpose, or the two have much of their wording in common."""

    def shared(wording: list[str]) -> int:
        return sum(not stems.isdisjoint(words.stems(word)) for word in wording)

    if any(name and shared(name) == len(name) for name in map(_content, (entry.subject, entry.purpose))):
        return True
    wording = _content(entry.resumen)
    return shared(wording) >= max(2, min(len(wording), prompt_words) / 2)


def _content(text: str | None) -> list[str]:
    return [word for word in dict.fromkeys(words.split(text or "")) if word not in words.FILLER]
