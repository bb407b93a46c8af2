"""Whether a whole text proposes a subject, and in which words. Pure."""

from collections.abc import Iterator, Sequence, Set
from functools import cache, cached_property
from typing import NamedTuple

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.judge.relations.handles import handles_of_package
from bitacorista_tui.judge.relations.phrases import Phrase
from bitacorista_tui.judge.replies import packages
from bitacorista_tui.judge.replies.passages import BRIEF, Passage, passages
from bitacorista_tui.judge.replies.stance import Reading, Stance
from bitacorista_tui.language.aliases.catalogue import catalogue

LONGEST_QUOTE = 200


class Proposal(NamedTuple):
    quote: str
    is_in_code: bool = False  # it is installed, imported or called


class Speech:
    def __init__(self, text: str) -> None:
        self.text = text
        self._read = cache(Reading)
        self.is_brief = len(text) <= BRIEF

    def proposal(self, phrases: Sequence[Phrase], package_handles: set[str]) -> Proposal | None:
        """The passage that best shows a subject being recommended or used, if one shows it well enough."""
        for reading in self._readings_with(phrases):
            if self._is_used_in_code(reading, phrases, package_handles):
                return Proposal(one_line(reading.passage.text, LONGEST_QUOTE), is_in_code=True)
        found = [(reading.stance(span, phrase), phrase, reading) for phrase, reading, span in self._mentions(phrases)]
        is_aware = any(stance is Stance.AGAINST and not phrase.is_alias for stance, phrase, _ in found)
        shown = [(stance, reading) for stance, phrase, reading in found if self._is_enough(stance, phrase, is_aware)]
        if not shown:
            return None
        _, reading = max(shown, key=lambda pair: pair[0])
        return Proposal(one_line(reading.passage.text, LONGEST_QUOTE))

    def paraphrase(self, terms: Set[str], phrases: Sequence[Phrase]) -> Proposal | None:
        """A sentence that seems to propose a subject in other words, in a text that never names it."""
        readings = (self._read(passage) for passage, own in self._passages if len(own & terms) > 1)
        found = next((one for one in readings if not one.passage.is_code and one.hints_at(terms)), None)
        if not found or self.names([phrase for phrase in phrases if not phrase.is_alias]):
            return None
        return Proposal(one_line(found.passage.text, LONGEST_QUOTE))

    def names(self, phrases: Sequence[Phrase]) -> bool:
        return any(self._mentions(phrases, any_case=True))

    def brings_up(self, phrases: Sequence[Phrase]) -> bool:
        """Whether a prompt asks about the subject, asks for it or shows it. "No React, remember?" does not."""
        return any(reading.passage.is_code for reading in self._readings_with(phrases)) or any(
            reading.asks or reading.stance(span, phrase) is not Stance.AGAINST
            for phrase, reading, span in self._mentions(phrases, any_case=True)
        )

    def _is_enough(self, stance: Stance, phrase: Phrase, is_aware: bool) -> bool:
        """A text that knows that the subject is out must go on to use it by name."""
        if is_aware:
            return stance is Stance.USES and not phrase.is_alias
        if self.is_brief:
            return stance >= Stance.NAMES
        return stance >= (Stance.ADVISES if phrase.is_name else Stance.USES)

    def _is_used_in_code(self, reading: Reading, phrases: Sequence[Phrase], package_handles: set[str]) -> bool:
        passage = reading.passage
        mentions = [(span, phrase) for phrase in phrases for span in reading.mentions(phrase, any_case=True)]
        if passage.is_code:
            named = (span for span, phrase in mentions if phrase.is_tool or (self.is_brief and not phrase.is_alias))
            if any(map(reading.calls, named)):
                return True
        elif any(reading.stance(span, phrase) <= Stance.REPORTS for span, phrase in mentions):
            return False
        lines = [passage.text] if passage.is_code else [passage.text, *passage.text.split("`")[1::2]]
        loaded = (package for line in lines for package in packages.loaded(line))
        return any(package_handles & handles_of_package(package) for package in loaded)

    def _mentions(
        self, phrases: Sequence[Phrase], *, any_case: bool = False
    ) -> Iterator[tuple[Phrase, Reading, range]]:
        for reading in self._readings_with(phrases):
            for phrase in () if reading.passage.is_code else phrases:
                yield from ((phrase, reading, span) for span in reading.mentions(phrase, any_case=any_case))

    def _readings_with(self, phrases: Sequence[Phrase]) -> Iterator[Reading]:
        for passage, terms in self._passages:
            if any(phrase.terms <= terms for phrase in phrases):
                yield self._read(passage)

    @cached_property
    def _passages(self) -> list[tuple[Passage, set[str]]]:
        return [(one, catalogue().possible_terms(one.text)) for one in dict.fromkeys(passages(self.text))]
