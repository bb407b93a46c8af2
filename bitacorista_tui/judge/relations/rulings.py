"""Why something is ruled out, and what holds in its place. Pure."""

import re
from collections.abc import Callable

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.typing import Any, NamedTuple
from bitacorista_tui.domain.vocabulary import Estado, Tipo

# In a subject's key, whose terms are English stems.
_VALUE = r"(?:^| )(?:\d|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:dai|week|month)(?:li)?\b)"
LONGEST_CHAIN = 20  # successors followed in search of the one that holds


class Ruling(NamedTuple):
    """Something ruled out, with why and what holds in its place."""

    entry: Entry
    grounds: str | None
    instead: Entry | None
    confirmed: bool  # False if it is a guess, or a guess replaced it

    @property
    def name(self) -> str:
        """What is ruled out. A bare value says nothing alone: Monday is only out as the day of the launch."""
        entry = self.entry
        is_value = entry.tipo == Tipo.DECISION and re.search(_VALUE, entry.subject_key)
        return entry.resumen if is_value else entry.label

    def as_json(self) -> dict[str, Any]:
        """A replaced decision's own reason says why it was chosen, so the grounds take its place."""
        reason = self.grounds if self.entry.ending else self.entry.reason
        instead = self.instead and self.instead.label
        return {**self.entry.as_json(), "reason": reason, "instead": instead, "confirmed": self.confirmed}


def ruling_on(entry: Entry, get: Callable[[int], Entry]) -> Ruling:
    chain = [entry]
    while (successor := chain[-1].successor) and successor not in (earlier.number for earlier in chain):
        if len(chain) > LONGEST_CHAIN or (len(chain) > 1 and not (chain[-1].ending or chain[-1].ruled_out)):
            break
        chain.append(get(successor))
    speaker = chain[1] if entry.ending and len(chain) > 1 else entry
    grounds = _grounds(entry, speaker)
    instead = chain[-1] if not (chain[-1].ending or chain[-1].ruled_out) else None
    return Ruling(entry, None if grounds == entry.label else grounds, instead, speaker.confirmed and entry.confirmed)


def _grounds(entry: Entry, speaker: Entry) -> str | None:
    """Why `speaker` rules the entry out. With no reason given, the person's own words say more than a bare name."""
    if speaker.tipo == Tipo.DISCARD:
        return speaker.reason or speaker.contexto
    was_rejected = (speaker.was or speaker.estado) == Estado.DISCARDED
    if speaker is not entry:  # once rejected, its reason speaks against itself
        return speaker.contexto if was_rejected else speaker.reason or speaker.contexto
    # The words in which it was chosen are no grounds against it.
    return (entry.reason or (None if entry.exchange else entry.contexto)) if was_rejected else None
