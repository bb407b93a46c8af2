"""What a sentence states, when someone wrote it in order to have it remembered. Pure.

`found` is what the judge sees in it.
"""

from collections.abc import Sequence

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, PASSING_TIPOS, Tipo


def events_in(text: str, found: Sequence[Event], otherwise: Tipo) -> list[Event]:
    """One for each choice that it names, or else one in its own words."""
    choices = [event for event in found if event.tipo in CORE_TIPOS]
    if len(choices) > 1 and all(event.subject for event in choices):
        return choices
    return [with_subject(Event(tipo_of(found, otherwise), text, text), found)]


def tipo_of(found: Sequence[Event], otherwise: Tipo = Tipo.DECISION) -> Tipo:
    lasting = [event for event in found if event.tipo not in PASSING_TIPOS]
    return max(lasting, key=lambda event: event.confidence).tipo if lasting else otherwise


def with_subject(event: Event, found: Sequence[Event]) -> Event:
    """The guard needs to know that "Drop React, too complex" is about React."""
    alike = [seen for seen in found if seen.tipo == event.tipo and event.tipo in (Tipo.DECISION, Tipo.DISCARD)]
    if len(alike) != 1:
        return event
    return event._replace(subject=alike[0].subject, reason=event.reason or alike[0].reason, purpose=alike[0].purpose)
