"""Between the memory's entries and a track's decisions, both ways."""

from __future__ import annotations

import re
from collections.abc import Callable

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry, Event
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo
from bitacorista_tui.system.wording import display, t
from bitacorista_tui.trackfiles import decisions
from bitacorista_tui.trackfiles.decisions import Decision

Detect = Callable[[str], list[Event]]


def decision_of(entry: Entry, successor: Entry | None) -> Decision:
    if entry.ruled_out:
        # The reason of a replaced decision says why it was once chosen, not why it was dropped.
        reason = None if entry.ending else entry.reason
        reason = reason or (f"replaced by {successor.label}" if successor else None)
        return Decision(entry.label, Tipo.DISCARD, purpose=entry.purpose, reason=reason)
    if entry.ending:
        raise Refusal(
            t(
                "{} no longer holds ({}), so it is not filed. `bitacorista revive` restores it.",
                entry.id,
                display(entry.ending),
            )
        )
    return Decision(entry.resumen, entry.tipo, entry.subject, entry.purpose, entry.reason)


def events_of(line: str, track_id: str, detect: Detect) -> list[Event]:
    """A line under Decisions is firm because of where it stands. Only what the detector reads into it is a guess."""
    decision = decisions.parse(line)
    tipo = decision.tipo or Tipo.DECISION
    stated = Event(tipo, line, decision.text, inferred=False, why=f"written under the Decisions of {track_id}")
    if tipo == Tipo.DISCARD:
        events = _discards(stated, decision, detect)
    elif decision.subject:
        events = [stated]
    else:
        events = _with_detected(stated, _read_note(decision.text, detect), is_free_text=decision.tipo is None)
    first, *rest = events
    given = {field: value for field in ("subject", "purpose", "reason") if (value := getattr(decision, field))}
    return [first._replace(**given), *rest]


def _read_note(note: str, detect: Detect) -> list[Event]:
    """Where we had to supply words, all that the detector finds is a guess."""
    sentence = _sentence(note)
    return [event._replace(inferred=event.inferred or sentence != note) for event in detect(sentence)]


def _sentence(note: str) -> str:
    """The detector knows sentences, and notes leave words out: "Dropped Redis", "Postgres over MySQL"."""
    if re.match(r"(?:[A-Z][a-z]{2,}ed|Chose|Went|Kept) (?!is |are |for |over )", note):
        return f"We {note[0].lower()}{note[1:]}"
    if re.match(r"(?!(?:No|Not|Never) )\S+(?:$| (?:for|over|instead of|rather than) )", note):
        return f"We decided on {note}"
    return note


def _discards(stated: Event, decision: Decision, detect: Detect) -> list[Event]:
    """By hand, people add a verb or run the reason on: "Ruled out: use React", "Ruled out: React, too complex"."""
    if decision.subject:
        return [stated]
    named = [event for event in detect(decision.text) if event.subject and not event.inferred][:1]
    if not (named or decision.reason):
        found = detect(f"We ruled out {decision.text}")
        named = [event for event in found if event.subject and event.tipo == Tipo.DISCARD]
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
