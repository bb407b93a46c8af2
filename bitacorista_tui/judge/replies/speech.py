"""Whether a whole text proposes a subject, and in which words. Pure."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.judge.relations.phrases import Phrase
from bitacorista_tui.judge.replies.mentions import Reading
from bitacorista_tui.judge.replies.passages import Passage, passages
from bitacorista_tui.judge.replies.stance import Stance, acknowledges, asks, stance_on
from bitacorista_tui.language.aliases.catalogue import catalogue

LONGEST_QUOTE = 200


class Proposal(NamedTuple):
    quote: str
    is_outright: bool  # it says to use the subject, or installs or imports it


class Speech:
    def __init__(self, text: str) -> None:
        self.text = text

    def proposal(self, phrases: Sequence[Phrase]) -> Proposal | None:
        """The passage that best shows the subject being recommended or used."""
        advice, is_aware = None, False
        for phrase, reading in self.readings(phrases):
            stance, quote = stance_on(phrase, reading), one_line(reading.passage.text, LONGEST_QUOTE)
            if stance is Stance.USES:
                return Proposal(quote, True)
            if stance is Stance.ADVISES:
                advice = advice or Proposal(quote, False)
            is_aware = is_aware or (stance is Stance.DISMISSES and acknowledges(reading.words))
        return None if is_aware else advice

    def names(self, phrases: Sequence[Phrase]) -> bool:
        return any(any(reading.mentions(phrase)) for phrase, reading in self.readings(as_people_type(phrases)))

    def brings_up(self, phrases: Sequence[Phrase]) -> bool:
        """Whether a prompt asks about the subject, or for it. "No React, remember?" does neither."""
        for phrase, reading in self.readings(as_people_type(phrases)):
            if (stance := stance_on(phrase, reading)) and (stance > Stance.DISMISSES or asks(reading.words)):
                return True
        return False

    def readings(self, phrases: Sequence[Phrase]) -> Iterator[tuple[Phrase, Reading]]:
        for passage, terms in self._passages:
            yield from ((phrase, Reading(passage)) for phrase in phrases if phrase.terms <= terms)

    @cached_property
    def _passages(self) -> list[tuple[Passage, frozenset[str]]]:
        return [(one, frozenset(catalogue().terms(one.text))) for one in dict.fromkeys(passages(self.text))]


def as_people_type(phrases: Sequence[Phrase]) -> list[Phrase]:
    """People leave names in lower case."""
    return [phrase._replace(is_word=True) for phrase in phrases]
