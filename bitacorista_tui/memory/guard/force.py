"""Whether a ruling held at a given time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Ending, Link, Origin, Tipo
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.judge.relations.phrases import guarded_phrases, handle_of
from bitacorista_tui.store.subjects import HandleState

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory


def is_in_force(memory: Memory, entry: Entry, time: float) -> bool:
    """Whether it was ruled out at that time. A guess lifts no confirmed ruling."""
    since, until = _ruled_out_during(memory, entry)
    if not since <= time < until or (not entry.confirmed and memory.store.entries.was_taken_back(entry.number)):
        return False
    handles = [phrase.handle for phrase in guarded_phrases(entry) if not phrase.is_alias]
    for chosen in memory.store.subjects.under(handles, (HandleState.HOLDS,), memory.clock()):
        is_heeded = chosen.confirmed or not entry.confirmed
        if chosen.tipo == Tipo.DECISION and is_heeded and handle_of(chosen.subject_key.split()) in handles:
            is_later = (chosen.timestamp, chosen.number) > (since, entry.number)
            is_stronger = entry.origin == Origin.EVERYWHERE or (chosen.confirmed and not entry.confirmed)
            prevails = is_later or is_stronger or _serve_apart(chosen, entry)
            if prevails and memory.store.subjects.first_said(chosen) <= time:
                return False
    return True


def _ruled_out_during(memory: Memory, entry: Entry) -> tuple[float, float]:
    """From when it was discarded or replaced, until it was brought back."""
    first_said = memory.store.subjects.first_said
    heirs = memory.store.subjects.sources(entry.number, Link.SUPERSEDES) if entry.ending else []
    turns = [first_said(memory.entries.get(heir)) for heir in heirs]
    since = min(turns) if turns and entry.tipo == Tipo.DECISION else first_said(entry)
    return since, max(turns, default=since) if entry.ending == Ending.REVIVED else float("inf")


def _serve_apart(a: Entry, b: Entry) -> bool:
    return bool(a.purpose and b.purpose) and claim_of(a).purpose != claim_of(b).purpose
