"""Which unconfirmed entries are worth an assistant's attention."""

from __future__ import annotations

from collections import Counter

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Entry
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Ending, Estado, Origin, Tipo, Voice
from bitacorista_tui.language import terms

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

MOST_QUOTATIONS = 22
MOST_STATEMENTS = 50
SHORT_BRIEF = 5  # lines; distilled details make a brief up to this length, and otherwise wait for a reminder
LIKELY, STEP = 0.55, 0.003  # the least weight of a quotation, and how much more it needs for each that goes before it
FIRST_FEW, PLAUSIBLE = 5, 0.35  # so many need only this weight
SURE = 0.62
WHOLE_THOUGHT = 150  # characters
SCRAP = 0.75  # what is left of the weight of the shortest
SAME_MESSAGE = 0.75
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
    judged = [
        entry._replace(estado=Estado.INFERRED, was=None, confidence=verdicts[number].confidence)
        for number, entry in store.entries.many(verdicts).items()
    ]
    said = Repeats([entry for entry in confirmed if entry.number not in verdicts])
    chosen = []
    for detected, most in ((False, MOST_STATEMENTS), (True, MOST_QUOTATIONS)):
        waiting = store.choices.guesses(now, SPARE * most, detected=detected)
        candidates = [*waiting, *(entry for entry in judged if (entry.origin == Origin.DETECTOR) == detected)]
        taken = 0
        passed: list[Entry] = []
        for guess, heft in ranked(candidates).items():
            if taken == most:
                break
            made = store.choices.first_step(guess.number) if passed else 0
            ahead = [entry for entry in passed if verdicts[entry.number].step > made]
            if not (_has_place(guess, heft, taken + len(ahead)) and may_be_sent(store, guess)):
                continue
            if not (said.is_new(guess) or store.choices.disputes_confirmed(guess.number)):
                continue
            if guess.number in verdicts:
                passed.append(guess)
            else:
                chosen += [*(entry for entry in ahead if entry.ending == Ending.DISMISSED), guess]
                taken += 1
    return list(dict.fromkeys(chosen))


def may_be_sent(store: Store, guess: Entry) -> bool:
    """Never words that the person may not have written, nor an agent's note against what they have confirmed."""
    if guess.origin == Origin.AGENT and store.choices.disputes_confirmed(guess.number):
        return False
    return store.choices.voice(guess) == Voice.OWN


def weight(guess: Entry) -> float:
    """About the chance that its line is worth reading. A few quoted words that name nothing seldom stand alone."""
    shown = len(guess.contexto or guess.resumen) + len(guess.question or "")
    is_fragment = guess.origin == Origin.DETECTOR and not guess.subject and shown < WHOLE_THOUGHT
    standing = max(SCRAP, (shown / WHOLE_THOUGHT) ** 0.25) if is_fragment else 1
    return float(guess.confidence * (guess.importance / 4) ** 0.4 * standing * (1 if guess.tipo in CORE_TIPOS else 0.5))


def ranked(guesses: list[Entry]) -> dict[Entry, float]:
    """Best first, with their weights. Each further quotation from one message weighs less, answers apart."""
    weights: dict[Entry, float] = {}
    quoted = Counter[int | None]()
    for guess in sorted(guesses, key=lambda guess: (weight(guess), guess.number), reverse=True):
        weights[guess] = weight(guess) * SAME_MESSAGE ** quoted[guess.exchange]
        quoted[guess.exchange] += bool(guess.exchange) and guess.origin == Origin.DETECTOR and not guess.question
    return dict(sorted(weights.items(), key=lambda pair: -pair[1]))


class Repeats:
    """Tells whether an entry adds anything to those that it has seen."""

    def __init__(self, entries: list[Entry]) -> None:
        self._seen = [(_content(entry), entry.ruled_out) for entry in entries]
        self._sources: dict[object, str] = {
            (entry.exchange, entry.ruled_out): entry.contexto or "" for entry in entries if entry.exchange
        }

    def is_new(self, entry: Entry) -> bool:
        if entry.contexto and entry.contexto in self._sources.get((entry.exchange, entry.ruled_out), ""):
            return False
        content = _content(entry)
        numbers = {word for word in content if not word.isalpha()}
        share = SAME_AS_QUOTED if entry.origin == Origin.DETECTOR and len(content) > FEW_WORDS else SAME_AS_STATED
        for seen, is_against in self._seen:
            is_longer_copy = len(seen) > FEW_WORDS and seen <= content
            is_alike = numbers <= seen and len(content & seen) >= share * len(content)
            if is_longer_copy or (is_alike and is_against == entry.ruled_out):
                return False
        self._seen.append((content, entry.ruled_out))
        return True


def _has_place(guess: Entry, heft: float, ahead: int) -> bool:
    """Whether it belongs on a brief, behind so many better guesses of its sort."""
    if guess.origin == Origin.DETECTOR:
        return ahead < MOST_QUOTATIONS and heft >= _least_weight(guess, ahead) and guess.tipo in CORE_TIPOS
    if guess.origin == Origin.LLM and guess.importance <= DEFAULT_IMPORTANCE:
        return ahead < SHORT_BRIEF and guess.tipo != Tipo.DISCOVERY  # a failed attempt is kept for reminders
    return ahead < MOST_STATEMENTS


def _least_weight(guess: Entry, ahead: int) -> float:
    """Words that say little beyond "do the next thing" must be all the surer."""
    words = terms.content_words(f"{guess.contexto or guess.resumen} {guess.question or ''}")
    telling = sum(word.isalpha() and word not in terms.LISTS["errand"] for word in words)
    if telling < 2:
        return SURE
    return PLAUSIBLE if ahead < FIRST_FEW and telling > 2 else LIKELY + STEP * ahead


def _content(entry: Entry) -> set[str]:
    is_quoted = entry.origin == Origin.DETECTOR
    words = f"{entry.contexto or entry.resumen} {entry.question or ''}" if is_quoted else entry.resumen
    return set(map(terms.english_stem, terms.content_words(words)))
