"""Whether a whole text proposes a subject, and in which words. Pure."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.judge.relations.handles import handles_of_package, package_handles
from bitacorista_tui.judge.relations.phrases import Phrase, openings
from bitacorista_tui.judge.replies import packages
from bitacorista_tui.judge.replies.passages import BRIEF, Passage, lines_with, passages
from bitacorista_tui.judge.replies.stance import ReadPassage, Stance
from bitacorista_tui.language.aliases.catalogue import catalogue

LONGEST_QUOTE = 200


class Proposal(NamedTuple):
    quote: str
    is_outright: bool = False  # code installs, imports or calls it, or a brief reply says to use it


class Speech:
    def __init__(self, text: str) -> None:
        self.text = text
        self._plain = fold(text)
        self._terms: dict[Passage, set[str]] = {}
        self._readings: dict[Passage, ReadPassage] = {}
        self.is_brief = len(text) <= BRIEF

    def proposal(self, phrases: Sequence[Phrase], entry: Entry) -> Proposal | None:
        """The passage that best shows a subject being recommended or used, if one shows it well enough."""
        readings = self._readings_with(phrases)
        for reading in readings:
            if self._is_used_in_code(reading, phrases, entry):
                return Proposal(one_line(reading.passage.text, LONGEST_QUOTE), is_outright=True)
        found = [
            (reading.stance(span, phrase), phrase, reading) for phrase, reading, span in _mentions(readings, phrases)
        ]
        is_aware = any(stance is Stance.AGAINST and not phrase.is_alias for stance, phrase, _ in found)
        shown = [(stance, reading) for stance, phrase, reading in found if self._is_enough(stance, phrase, is_aware)]
        if not shown:
            return None
        stance, reading = max(shown, key=lambda pair: pair[0])
        return Proposal(one_line(reading.passage.text, LONGEST_QUOTE), self.is_brief and stance is Stance.USES)

    def paraphrase(self, terms: Set[str], phrases: Sequence[Phrase]) -> Proposal | None:
        """A sentence that seems to propose a subject in other words, in a text that never names it."""
        readings = (self._read(passage) for passage in self._passages if len(self._terms_of(passage) & terms) > 1)
        found = next((one for one in readings if not one.passage.is_code and one.hints_at(terms)), None)
        if not found or self.names([phrase for phrase in phrases if not phrase.is_alias]):
            return None
        return Proposal(one_line(found.passage.text, LONGEST_QUOTE))

    def names(self, phrases: Sequence[Phrase]) -> bool:
        return any(_mentions(self._readings_with(phrases), phrases, any_case=True))

    def brings_up(self, phrases: Sequence[Phrase]) -> bool:
        """Whether a prompt asks about the subject, asks for it or shows it. "No React, remember?" does not."""
        return any(reading.passage.is_code for reading in self._readings_with(phrases)) or any(
            reading.asks or reading.stance(span, phrase) is not Stance.AGAINST
            for phrase, reading, span in _mentions(self._readings_with(phrases), phrases, any_case=True)
        )

    def _is_enough(self, stance: Stance, phrase: Phrase, is_aware: bool) -> bool:
        """A text that knows that the subject is out must go on to use it by name."""
        if is_aware:
            return stance is Stance.USES and not phrase.is_alias
        if self.is_brief:
            return stance >= Stance.NAMES
        return stance >= (Stance.ADVISES if phrase.is_name else Stance.USES)

    def _is_used_in_code(self, reading: ReadPassage, phrases: Sequence[Phrase], entry: Entry) -> bool:
        passage = reading.passage
        mentions = ((span, phrase) for phrase in phrases for span in reading.mentions(phrase, any_case=True))
        if passage.is_code:
            named = (span for span, phrase in mentions if phrase.is_tool or (self.is_brief and not phrase.is_alias))
            if any(map(reading.calls, named)):
                return True
        lines = [passage.text] if passage.is_code else [passage.text, *passage.text.split("`")[1::2]]
        loaded = {one for line in lines for package in packages.loaded(line) for one in handles_of_package(package)}
        if not loaded or loaded.isdisjoint(package_handles(entry)):
            return False
        return passage.is_code or all(reading.stance(span, phrase) > Stance.REPORTS for span, phrase in mentions)

    def may_name(self, phrases: Sequence[Phrase]) -> bool:
        """A quick test. Most long replies have a phrase's words only far apart, and need not be parsed."""
        if self.is_brief or any(len(phrase.terms) == 1 for phrase in phrases):
            return True
        lines = lines_with(openings(phrases), self.text)
        return any(phrase.is_among(terms) for terms in map(catalogue().terms, lines) for phrase in phrases)

    def _readings_with(self, phrases: Sequence[Phrase]) -> list[ReadPassage]:
        stems = openings(phrases)
        if not any(map(self._plain.__contains__, stems)):
            return []
        likely = [passage for passage, plain in self._passages.items() if any(map(plain.__contains__, stems))]
        return [self._read(one) for one in likely if self._may_hold(one, phrases)]

    def _may_hold(self, passage: Passage, phrases: Sequence[Phrase]) -> bool:
        """Spares reading it. The prose of a brief text is as quickly read."""
        if self.is_brief and not passage.is_code:
            return True
        return any(phrase.terms <= self._terms_of(passage) for phrase in phrases)

    def _terms_of(self, passage: Passage) -> set[str]:
        if passage not in self._terms:
            self._terms[passage] = catalogue().possible_terms(passage.text)
        return self._terms[passage]

    def _read(self, passage: Passage) -> ReadPassage:
        if passage not in self._readings:
            self._readings[passage] = ReadPassage(passage)
        return self._readings[passage]

    @cached_property
    def _passages(self) -> dict[Passage, str]:
        """Each with its text folded."""
        return {passage: fold(passage.text) for passage in passages(self.text)}


def _mentions(
    readings: Sequence[ReadPassage], phrases: Sequence[Phrase], *, any_case: bool = False
) -> Iterator[tuple[Phrase, ReadPassage, range]]:
    """In prose only."""
    for reading in readings:
        for phrase in () if reading.passage.is_code else phrases:
            yield from ((phrase, reading, span) for span in reading.mentions(phrase, any_case=any_case))
