"""The entries that a prompt touches on. The prompt hook runs this, so it is by keyword and imports little."""

from __future__ import annotations

from collections import defaultdict
from math import log, sqrt

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Kind, Origin
from bitacorista_tui.language import terms as words
from bitacorista_tui.store.keywords import USER
from bitacorista_tui.store.subjects import STANDING, WORD

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

MOST_WORDS = 30
NEWEST_HOLDERS = 100
CANDIDATES = 25
SHORT_PROMPT = 8  # words
# A shared word counts 1 if no other entry has it, and less as more do.
ENOUGH = 1.0
ENOUGH_IF_CONFIRMED, ENOUGH_FOR_A_BAN = 0.7, 1.5  # or that it is named
ENOUGH_FOR_A_QUOTATION = 0.42  # after allowing for its confidence
FAINTEST = 0.38  # the least confidence of a guess
NAMED, NAMED_TASK = 0.5, 0.3  # what is added for naming its subject, and a task that needs it
# For a prompt to return to an exchange, they must share this much of the weight of its words.
MUCH_OF_IT, MOST_OF_IT = 0.55, 0.7  # if both speak of trouble, and if only one does
TELLING = 6.0  # and as much as two words that were used five times each
UNSEEN = 20  # a word that was never used weighs as one used so often: people reword
LENGTH_A_SHARED_WORD = 120  # characters


def entries_about(store: Store, prompt: str, k: int, now: float) -> list[Entry]:
    """Best first. An entry must be named, or share words that few others have; a doubtful one must share more."""
    said = _telling_words(prompt)
    entries = store.entries.last_number() + 20  # smoothed, so that rarity makes sense among a handful
    shared: dict[int, float] = defaultdict(float)
    for word in said:
        holders = store.keywords.newest(Kind.ENTRY, words.stems(word), NEWEST_HOLDERS)
        for number in holders if len(holders) < NEWEST_HOLDERS else ():
            shared[number] += log(entries / len(holders)) / log(entries)
    best = store.choices.likeliest(shared, FAINTEST, CANDIDATES)
    stems = {stem for word in words.split(prompt) for stem in words.stems(word)}
    chance = sqrt(max(1, len(said) / SHORT_PROMPT))  # a long prompt shares words with everything
    bearing = {entry: _bearing(entry, shared[entry.number] / chance, stems) for entry in best if _stands(entry, now)}
    touched = sorted((entry for entry in bearing if bearing[entry] >= 1), key=bearing.__getitem__, reverse=True)
    return list(dict.fromkeys([*_bans_named(store, stems, now), *touched]))[:k]


def earlier_trouble(store: Store, prompt: str) -> list[int]:
    """The exchanges in which the person raised the problem that this prompt is about. The likeliest first."""
    trouble, spoken = words.LISTS["trouble"], words.split(prompt)
    is_trouble = trouble.within(spoken)
    prose = " ".join(
        chunk for chunk in prompt.split() if "/" not in chunk and "\\" not in chunk
    )  # paths all look alike
    whole, shares = 0.0, defaultdict[int, list[float]](list)
    for word in (word for word in _telling_words(prose) if word not in trouble):
        rows = store.keywords.newest(Kind.EXCHANGE, words.stems(word), NEWEST_HOLDERS)
        whole += (rarity := log(1 + NEWEST_HOLDERS / (len(rows) or UNSEEN)))
        for row in rows if len(rows) < NEWEST_HOLDERS else ():
            if row % 2 == USER:
                shares[row // 2].append(rarity)
    enough = max(TELLING, MUCH_OF_IT * whole)
    scores = {n: round(sum(held), 1) for n, held in shares.items() if len(held) > 1 and sum(held) >= enough}
    found = []
    for n in sorted(scores, key=lambda n: (scores[n], n), reverse=True)[:CANDIDATES]:
        said = next(iter(store.candidates.texts(Kind.EXCHANGE, n)), None) or ""
        if len(said) > LENGTH_A_SHARED_WORD * len(shares[n]):  # a pasted page holds any few words
            continue
        troubles = is_trouble + trouble.within(words.split(said))
        if troubles == 2 or (troubles and scores[n] >= MOST_OF_IT * whole):
            found.append(n)
    return found


def _stands(entry: Entry, now: float) -> bool:
    is_live = entry.ending is None or entry.ruled_out
    return is_live and entry.tipo not in PASSING_TIPOS and (entry.expires is None or entry.expires > now)


def _bans_named(store: Store, stems: set[str], now: float) -> list[Entry]:
    """By any name that the catalogue knows. These were filed with each ban, since loading it takes 30 ms."""
    filed = store.subjects.under((WORD + stem for stem in stems), STANDING, now)
    bans = (entry for entry in reversed(filed) if entry.confirmed and not entry.aliases)
    return [entry for entry in bans if " " not in (entry.subject or "") or _is_among(entry.label, stems)]


def _bearing(entry: Entry, shared: float, stems: set[str]) -> float:
    """From 1 up, it is worth a reminder."""
    names = [entry.subject, entry.purpose, *(entry.aliases or "").splitlines()]
    is_named = any(name and _is_among(name, stems) for name in names)
    if entry.confirmed:
        return is_named + shared / (ENOUGH_FOR_A_BAN if entry.ruled_out else ENOUGH_IF_CONFIRMED)
    if entry.origin == Origin.DETECTOR:
        return (shared + NAMED_TASK * is_named) * entry.confidence * entry.importance / 4 / ENOUGH_FOR_A_QUOTATION
    is_needed = any(_is_among(task, stems) for task in (entry.tasks or "").splitlines())
    return (shared + NAMED * is_named + NAMED_TASK * is_needed) * max(entry.importance, 3) / 3 / ENOUGH


def _is_among(name: str, stems: set[str]) -> bool:
    wanted = words.content_words(name)
    return bool(wanted) and all(not stems.isdisjoint(words.stems(word)) for word in wanted)


def _telling_words(prompt: str) -> list[str]:
    """Of a long prompt, those at its ends: the request comes before or after what was pasted."""
    errand = words.LISTS["errand"]
    said = [word for word in words.content_words(prompt) if errand.isdisjoint((word, words.english_stem(word)))]
    return said if len(said) <= MOST_WORDS else said[: MOST_WORDS // 2] + said[-MOST_WORDS // 2 :]
