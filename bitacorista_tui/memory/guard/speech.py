"""Whether a whole text proposes a subject, and in which words. Pure."""

from collections.abc import Sequence
from functools import cached_property

from bitacorista_tui.memory.guard.passages import Passage, passages
from bitacorista_tui.memory.guard.stance import CUES, Reading, Stance
from bitacorista_tui.memory.subjects import terms_in
from bitacorista_tui.memory.subjects.catalogue import catalogue
from bitacorista_tui.memory.subjects.phrases import Phrase
from bitacorista_tui.text import one_line

LONGEST_QUOTE = 200
MOST_PASSAGES = 200  # read for one subject; a long diff may name it thousands of times


class Speech:
    def __init__(self, text: str) -> None:
        self.text = text
        self._readings: dict[Passage, Reading] = {}

    def names(self, phrases: Sequence[Phrase]) -> bool:
        """People type names in lower case, so only an everyday word has to look like one."""
        known = catalogue()
        sought = [p if p.terms <= known.everyday else p._replace(is_name=False) for p in phrases]
        return any(any(reading.mentions(phrase)) for phrase in sought for reading in self._about(phrase))

    def proposal(self, phrases: Sequence[Phrase], prompt: str | None, just_ruled_out: bool) -> str | None:
        """The passage that recommends or uses the subject. What the prompt itself brought up is only an answer."""
        spoken = [(stance, p, r) for p in phrases for r in self._about(p) if (stance := r.stance(p))]
        if not spoken:
            return None
        stance, phrase, reading = max(spoken, key=lambda found: found[0])
        is_aware = any(CUES["acknowledging"].within(reading.words) for _, _, reading in spoken)
        enough = Stance.USES if just_ruled_out or is_aware else Stance.NAMES if phrase.is_name else Stance.ADVISES
        if stance < enough or (prompt and not just_ruled_out and _brings_up(prompt, phrases)):
            return None
        return one_line(reading.passage.text, LONGEST_QUOTE)

    def _about(self, phrase: Phrase) -> list[Reading]:
        found = [passage for passage, terms in self._passages if phrase.terms <= terms][:MOST_PASSAGES]
        return [self._readings.get(p) or self._readings.setdefault(p, Reading(p)) for p in found]

    @cached_property
    def _passages(self) -> list[tuple[Passage, frozenset[str]]]:
        return [(p, frozenset(catalogue().terms(p.text))) for p in dict.fromkeys(passages(self.text, bool))]


def _brings_up(prompt: str, phrases: Sequence[Phrase]) -> bool:
    """Whether the user asks about the subject, or for it. "No React, remember?" does neither."""
    asked = Speech(prompt)
    for phrase in phrases:
        if phrase.terms <= terms_in(prompt):
            loose = phrase._replace(is_name=False)
            for reading in asked._about(loose):
                stance = reading.stance(loose)
                if stance and (stance > Stance.DISMISSES or CUES["asking"].opens(reading.words)):
                    return True
    return False
