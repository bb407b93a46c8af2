"""One entry in place of several that say the same."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Edge, Entry, Event
from bitacorista_tui.domain.vocabulary import Ending, Estado, Link, Origin
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory


def merge(memory: Memory, sources: list[Entry], resumen: str | None, contexto: str | None, origin: Origin) -> Entry:
    """Inside the caller's action. The sources stay, retired, behind the new entry."""
    number = _create_merged(memory, sources, resumen, contexto, origin)
    numbers = {source.number for source in sources}
    for source in sources:
        _inherit(memory, number, source, numbers)
        memory.review.retire(source, Ending.MERGED)
        memory.store.edges.add(Edge(number, source.number, Link.MERGES, 1.0, False))
    memory.notes.index(merged := memory.entries.get(number))
    return merged


def checked(entries: list[Entry]) -> list[Entry]:
    """Oldest first."""
    sources = sorted(entries, key=lambda entry: (entry.timestamp, entry.number))
    if len({source.number for source in sources}) < max(2, len(sources)):
        raise Refusal(t("A merge needs two different entries."))
    if retired := [source.id for source in sources if source.estado == Estado.OBSOLETE]:
        raise Refusal(t("{} no longer holds, so it cannot be merged. `bitacorista revive` brings it back.", retired[0]))
    if len({source.ruled_out for source in sources}) > 1:
        raise Refusal(t("One of these is ruled out and the other is not, so they do not say the same thing."))
    return sources


def _create_merged(
    memory: Memory, sources: list[Entry], resumen: str | None, contexto: str | None, origin: Origin
) -> int:
    # A guess must not become firm by being merged, so a confirmed source lends its words.
    lead = max(reversed(sources), key=lambda source: source.confirmed)
    subjects = {source.subject_key: source.subject for source in sources if source.subject}
    expiries = [source.expires for source in sources]
    event = Event(
        sources[-1].tipo,
        contexto or _joined((source.contexto for source in sources), " … ") or "",
        resumen or lead.resumen,
        _joined(subjects.values(), ", ") if lead.ruled_out else lead.subject,
        _joined((source.reason for source in sources), "; "),
        confidence=max(source.confidence for source in sources),
        why="merged from " + ", ".join(source.id for source in sources),
        purpose=lead.purpose,
    )
    return memory.entries.create(
        event,
        None,
        estado=lead.estado if lead.ruled_out or not lead.confirmed else Estado.FIRM,
        exchange=next((source.exchange for source in sources if source.exchange), None),
        session=sources[-1].session,
        timestamp=sources[-1].timestamp,
        importance=max(source.importance for source in sources),
        expires=None if None in expiries else max(filter(None, expiries)),
        pinned=int(any(source.pinned for source in sources)),
        **{name: _joined((getattr(one, name) for one in sources), "\n") for name in ("aliases", "tasks", "paths")},
        origin=lead.origin if origin == Origin.PERSON else origin,
    )


def _inherit(memory: Memory, heir: int, source: Entry, merged: set[int]) -> None:
    for citation in memory.store.entries.citations(source.number):
        memory.store.entries.cite(citation._replace(entry=heir))
    for tag in source.tags:
        memory.store.entries.tag(heir, tag)
    for edge in memory.store.edges.touching(source.number):
        if edge.kind not in (Link.MERGES, Link.SIMILAR) and edge.other(source.number) not in merged:
            is_outgoing = edge.source == source.number
            memory.store.edges.add(edge._replace(source=heir) if is_outgoing else edge._replace(target=heir))


def _joined(texts: Iterable[str | None], separator: str) -> str | None:
    return separator.join(dict.fromkeys(filter(None, texts))) or None
