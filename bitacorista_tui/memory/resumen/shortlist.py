"""Which unconfirmed entries are worth an assistant's attention."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Entry
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Ending, Estado, Origin, Tipo, Voice
from bitacorista_tui.language import terms

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

MOST_QUOTATIONS = 20
MOST_STATEMENTS = 50
SHORT_BRIEF = 12  # lines; distilled details make a brief up to this length, and otherwise wait for a reminder
LIKELY = 0.5  # the least probability that a quotation lasts
SAME_WORDS = 0.7  # the share of a guess's words that makes it a repeat of a better line
SPARE = 3  # candidates read for each place, since some turn out to be repeats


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


def weight(entry: Entry) -> float:
    return entry.confidence * entry.importance * (1 if entry.tipo in CORE_TIPOS else 0.5)


class Repeats:
    """Tells whether an entry adds anything to those that it has seen."""

    def __init__(self, entries: list[Entry]) -> None:
        self._seen = [_content(entry) for entry in entries]

    def is_new(self, entry: Entry) -> bool:
        content = _content(entry)
        numbers = {word for word in content if not word.isalpha()}
        if any(numbers <= seen and len(content & seen) >= SAME_WORDS * len(content) for seen in self._seen):
            return False
        self._seen.append(content)
        return True


def _best_first(store: Store, candidates: list[Entry]) -> Iterator[Entry]:
    for entry in sorted(candidates, key=lambda entry: (weight(entry), entry.number), reverse=True):
        if _belongs_on_a_brief(entry) and may_be_sent(store, entry):
            yield entry


def _belongs_on_a_brief(guess: Entry) -> bool:
    if guess.origin == Origin.DETECTOR:
        return guess.tipo in CORE_TIPOS and guess.confidence >= LIKELY
    return not (guess.origin == Origin.LLM and guess.tipo == Tipo.DISCOVERY)  # a failed attempt, kept for reminders


def _content(entry: Entry) -> set[str]:
    is_quoted = entry.origin == Origin.DETECTOR
    words = f"{entry.contexto or entry.resumen} {entry.question or ''}" if is_quoted else entry.resumen
    return set(map(terms.english_stem, terms.content_words(words)))
