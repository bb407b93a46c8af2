"""Whether a whole text proposes a subject, and in which words. Pure."""

from collections.abc import Iterator, Sequence, Set
from functools import cache, cached_property
from typing import NamedTuple

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.judge.relations.handles import handles_of_package
from bitacorista_tui.judge.relations.phrases import Phrase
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
        self._terms_of = cache(catalogue().possible_terms)
        self._read = cache(ReadPassage)
        self.is_brief = len(text) <= BRIEF

    def proposal(self, phrases: Sequence[Phrase], package_handles: set[str]) -> Proposal | None:
        """The passage that best shows a subject being recommended or used, if one shows it well enough."""
        readings = self._readings_with(phrases)
        for reading in readings:
            if self._is_used_in_code(reading, phrases, package_handles):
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
        readings = (self._read(passage) for passage in self._passages if len(self._terms_of(passage.text) & terms) > 1)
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

    def _is_used_in_code(self, reading: ReadPassage, phrases: Sequence[Phrase], package_handles: set[str]) -> bool:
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

    def _readings_with(self, phrases: Sequence[Phrase]) -> list[ReadPassage]:
        keywords = {word for phrase in phrases for word in phrase.keywords}
        likely = [passage for passage in self._passages if lines_with(keywords, passage.text)]
        return [
            self._read(one) for one in likely if any(phrase.terms <= self._terms_of(one.text) for phrase in phrases)
        ]

    @cached_property
    def _passages(self) -> list[Passage]:
        return list(dict.fromkeys(passages(self.text)))


def _mentions(
    readings: Sequence[ReadPassage], phrases: Sequence[Phrase], *, any_case: bool = False
) -> Iterator[tuple[Phrase, ReadPassage, range]]:
    """In prose only."""
    for reading in readings:
        for phrase in () if reading.passage.is_code else phrases:
            yield from ((phrase, reading, span) for span in reading.mentions(phrase, any_case=any_case))
