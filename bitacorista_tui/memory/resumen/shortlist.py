"""Which unconfirmed entries are worth an assistant's attention."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Entry
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Ending, Estado, Origin, Tipo, Voice
from bitacorista_tui.language import terms

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

MOST_QUOTATIONS = 22
MOST_STATEMENTS = 50
SHORT_BRIEF = 8  # lines; distilled details make a brief up to this length, and otherwise wait for a reminder
LIKELY, STEP = 0.46, 0.005  # the least weight of the first quotation, and how much more each next one needs
WHOLE_THOUGHT = 150  # characters
SCRAP = 0.75  # what is left of the weight of the shortest
SAME_MESSAGE = 0.8
# The share of its words that makes a guess a repeat. People say one thing in many ways; a statement is exact.
SAME_AS_QUOTED, SAME_AS_STATED = 0.5, 0.75
FEW_WORDS = 4  # as exact as a statement
SPARE = 5  # candidates read for each place, since some are repeats or weigh less than they seem to


def shortlist(store: Store, confirmed: list[Entry], now: float) -> list[Entry]:
    """Statements, then quotations, each best first, with none that repeats a `confirmed` entry or a better guess.

    A guess that the person has kept or dismissed still counts against those that were waiting behind it. So a review
    comes to an end, and only new talk brings new lines. Dismissed ones stay in the list, to hold their room.
    """
    verdicts = {verdict.entry: verdict for verdict in store.choices.verdicts()}
    judged = store.entries.many(verdicts)
    as_guesses = [
        entry._replace(estado=Estado.INFERRED, was=None, confidence=verdicts[number].confidence)
        for number, entry in judged.items()
    ]
    said = Repeats([entry for entry in confirmed if entry.number not in judged])
    places: list[Entry] = []
    for detected, most in ((False, MOST_STATEMENTS), (True, MOST_QUOTATIONS)):
        waiting = store.choices.guesses(now, SPARE * most, detected=detected)
        candidates = [*waiting, *(entry for entry in as_guesses if (entry.origin == Origin.DETECTOR) == detected)]
        taken, vacant = 0, []
        verdict_steps: list[int] = []
        for entry in _best_first(store, candidates):
            is_detail = entry.origin == Origin.LLM and entry.importance <= DEFAULT_IMPORTANCE
            most = min(most, SHORT_BRIEF) if is_detail else most
            if taken >= most:
                break
            if not said.is_new(entry):
                continue
            if entry.number in judged:
                verdict_steps.append(verdicts[entry.number].step)
                vacant += [entry] * (entry.ending == Ending.DISMISSED)
                continue
            made = store.choices.first_step(entry.number) if verdict_steps else 0
            if taken + sum(step > made for step in verdict_steps) < most:
                places += [*(gone for gone in vacant if verdicts[gone.number].step > made), entry]
                taken += 1
    return list(dict.fromkeys(places))


def may_be_sent(store: Store, guess: Entry) -> bool:
    """Never on a stranger's word, nor on an agent's against what the person has confirmed."""
    voice = store.choices.voice(guess)
    is_hearsay = guess.origin == Origin.AGENT or voice == Voice.RELAYED
    return voice != Voice.FOREIGN and not (is_hearsay and store.choices.disputes_confirmed(guess.number))


def weight(guess: Entry) -> float:
    """About the chance that its line is worth reading. A few quoted words that name nothing seldom stand alone."""
    shown = len(guess.contexto or guess.resumen) + len(guess.question or "")
    is_fragment = guess.origin == Origin.DETECTOR and not guess.subject and shown < WHOLE_THOUGHT
    standing = max(SCRAP, (shown / WHOLE_THOUGHT) ** 0.25) if is_fragment else 1
    return float(guess.confidence * (guess.importance / 4) ** 0.4 * standing * (1 if guess.tipo in CORE_TIPOS else 0.5))


def ranked(guesses: list[Entry]) -> dict[Entry, float]:
    """Best first, with their weights. Each further quotation from one message weighs less."""
    weights: dict[Entry, float] = {}
    quoted = Counter[int | None]()
    for guess in sorted(guesses, key=lambda guess: (weight(guess), guess.number), reverse=True):
        weights[guess] = weight(guess) * SAME_MESSAGE ** quoted[guess.exchange]
        quoted[guess.exchange] += bool(guess.exchange) and guess.origin == Origin.DETECTOR
    return dict(sorted(weights.items(), key=lambda pair: -pair[1]))


class Repeats:
    """Tells whether an entry adds anything to those that it has seen."""

    def __init__(self, entries: list[Entry]) -> None:
        self._seen = [_content(entry) for entry in entries]
        self._sources = {(entry.exchange, entry.ruled_out): entry.contexto or "" for entry in entries if entry.exchange}

    def is_new(self, entry: Entry) -> bool:
        if entry.contexto and entry.contexto in self._sources.get((entry.exchange, entry.ruled_out), ""):
            return False
        content = _content(entry)
        numbers = {word for word in content if not word.isalpha()}
        share = SAME_AS_QUOTED if entry.origin == Origin.DETECTOR and len(content) > FEW_WORDS else SAME_AS_STATED
        for seen in self._seen:
            is_longer_copy = len(seen) > FEW_WORDS and seen <= content
            if is_longer_copy or (numbers <= seen and len(content & seen) >= share * len(content)):
                return False
        self._seen.append(content)
        return True


def _best_first(store: Store, candidates: list[Entry]) -> Iterator[Entry]:
    for place, (guess, heft) in enumerate(ranked(candidates).items()):
        least = LIKELY + STEP * min(place, MOST_QUOTATIONS)
        is_faint = guess.origin == Origin.DETECTOR and (heft < least or guess.tipo not in CORE_TIPOS)
        is_failed_attempt = guess.origin == Origin.LLM and guess.tipo == Tipo.DISCOVERY  # kept for reminders
        if not (is_faint or is_failed_attempt) and may_be_sent(store, guess):
            yield guess


def _content(entry: Entry) -> set[str]:
    is_quoted = entry.origin == Origin.DETECTOR
    words = f"{entry.contexto or entry.resumen} {entry.question or ''}" if is_quoted else entry.resumen
    return set(map(terms.english_stem, terms.content_words(words)))
