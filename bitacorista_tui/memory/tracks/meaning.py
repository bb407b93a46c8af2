"""Between the memory's entries and a track's decisions, both ways."""

from __future__ import annotations

from collections.abc import Callable

from bitacorista_tui.errors import Refusal
from bitacorista_tui.records import Entry, Event
from bitacorista_tui.tracks import decisions
from bitacorista_tui.tracks.decisions import Decision
from bitacorista_tui.vocabulary import CORE_TIPOS, Tipo

Detect = Callable[[str], list[Event]]


def decision_of(entry: Entry, successor: Entry | None) -> Decision:
    if entry.ruled_out:
        # The reason of a replaced decision says why it was once chosen, not why it was dropped.
        reason = None if entry.ending else entry.reason
        reason = reason or (f"replaced by {successor.label}" if successor else None)
        return Decision(entry.label, Tipo.DISCARD, purpose=entry.purpose, reason=reason)
    if entry.ending:
        raise Refusal(
            f"{entry.id} no longer holds ({entry.ending}), so it is not filed. `bitacorista revive` restores it."
        )
    return Decision(entry.resumen, entry.tipo, entry.subject, entry.purpose, entry.reason)


def events_of(line: str, track_id: str, detect: Detect) -> list[Event]:
    """A line under Decisions is firm because of where it stands. Only what the detector reads into it is a guess."""
    decision = decisions.parse(line)
    tipo = decision.tipo or Tipo.DECISION
    stated = Event(tipo, line, decision.text, inferred=False, why=f"written under the Decisions of {track_id}")
    if tipo == Tipo.DISCARD:
        events = _discards(stated, decision, detect)
    else:
        events = [stated] if decision.subject else _with_detected(stated, detect(decision.text), decision.tipo is None)
    first, *rest = events
    given = {field: value for field in ("subject", "purpose", "reason") if (value := getattr(decision, field))}
    return [first._replace(**given), *rest]


def _discards(stated: Event, decision: Decision, detect: Detect) -> list[Event]:
    """By hand, people run the reason on: "Ruled out: React, too complex"."""
    found = [] if decision.reason or decision.subject else detect(f"We ruled out {decision.text}")
    named = [event for event in found if event.tipo == Tipo.DISCARD and event.subject]
    events = [stated._replace(subject=event.subject, reason=event.reason, purpose=event.purpose) for event in named]
    return events or [stated._replace(subject=decision.text)]


def _with_detected(stated: Event, found: list[Event], is_free_text: bool) -> list[Event]:
    """The detector finds the subject and the reason, and in free text what it rules out: "Vue instead of React"."""
    found = [event for event in found if event.tipo in CORE_TIPOS or event.tipo == stated.tipo]
    discards = [event._replace(quote=stated.quote) for event in found if event.tipo == Tipo.DISCARD and is_free_text]
    if chosen := next((event for event in found if event.tipo != Tipo.DISCARD), None):
        details = {field: getattr(chosen, field) for field in ("subject", "reason", "purpose", "instead_of")}
        return [stated._replace(**details), *discards]
    return discards if any(not discard.inferred for discard in discards) else [stated, *discards]
