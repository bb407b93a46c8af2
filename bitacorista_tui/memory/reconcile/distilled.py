"""Facts that an LLM distilled from an exchange. They are guesses, and never override a person's verdict."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Citation, Edge, Entry, Event, Exchange
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Ending, Link, Origin, Tipo
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.reconcile.reconciler import HELD_BACK

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

MOST_HINTS = 12  # lines of aliases, of tasks and of paths

Hints = dict[str, str | None]  # aliases, tasks and paths, one a line


def note(
    memory: Memory, event: Event, exchange: Exchange, repeats: int | None, replaces: Sequence[int], hints: Hints
) -> int | None:
    """The entry that holds the fact, or None if the person has turned that very thing down."""
    event, entries = event._replace(inferred=True), memory.store.entries
    here = memory.entries.many(citation.entry for citation in entries.citations_between(exchange.n, exchange.n))
    if event.tipo in memory.store.exchanges.buried_tipos(exchange.n):
        return None
    if any(_was_turned_down(entry) and _says_the_same(entry, event) for entry in here):
        return None
    named = memory.entries.many([repeats] if repeats else [])
    alike = [entry for entry in here if entry.confirmed and _says_the_same(entry, event)]
    equal = [entry for entry in entries.about(subject_key(event.subject or event.summary)) if _is_equal(entry, event)]
    if same := next((e for e in (*named, *alike, *equal) if _can_hold(e, event, exchange)), None):
        number = same.number
        _repeat(memory, same, event, exchange, hints)
    else:
        number = memory.entries.create(event, exchange, origin=Origin.LLM, **hints)
    for old in memory.entries.many(replaces):
        if old.number != number and not old.ending:
            _replace(memory, number, old, exchange)
    return number


def withdraw_guesses(memory: Memory, exchanges: Iterable[int]) -> list[int]:
    """Hides the detector's untouched guesses that rest on those exchanges alone. Returns their numbers."""
    entries, read = memory.store.entries, set(exchanges)
    cited = memory.entries.many(citation.entry for n in sorted(read) for citation in entries.citations_between(n, n))
    guesses = [
        entry.number
        for entry in reversed(cited)
        if entry.is_local_guess and entry.ending not in HIDDEN_ENDINGS
        if read.issuperset(citation.exchange for citation in entries.citations(entry.number))
        if not entries.is_touched(entry.number)
    ]
    for number in guesses:
        memory.review.set_aside(number)
    return guesses


def _was_turned_down(entry: Entry) -> bool:
    was_rejected = entry.ruled_out and not entry.ending and entry.tipo != Tipo.DISCARD
    return was_rejected or entry.ending in (Ending.DISMISSED, Ending.FORGOTTEN, Ending.DEPRECATED)


def _says_the_same(entry: Entry, event: Event) -> bool:
    """Of an entry from the same exchange: it has the same side and subject or, with no subject, the same words."""
    if entry.subject and event.subject:
        ours, theirs = claim_of(entry).terms, claim_of(event).terms
        return (entry.tipo == Tipo.DISCARD) == (event.tipo == Tipo.DISCARD) and (ours <= theirs or theirs <= ours)
    quote = entry.contexto or entry.resumen
    return (entry.tipo == event.tipo or not entry.confirmed) and (quote in event.quote or event.quote in quote)


def _is_equal(entry: Entry, event: Event) -> bool:
    """Two discards of one subject say the same. Two decisions about it may not."""
    return entry.tipo == event.tipo and (entry.resumen == event.summary or entry.tipo == Tipo.DISCARD)


def _can_hold(entry: Entry, event: Event, exchange: Exchange) -> bool:
    """What was replaced since then can still be cited at its own exchange."""
    is_there = not entry.ending or (entry.ending not in HIDDEN_ENDINGS and entry.exchange == exchange.n)
    return is_there and (entry.tipo == Tipo.DISCARD) == (event.tipo == Tipo.DISCARD)


def _repeat(memory: Memory, entry: Entry, event: Event, exchange: Exchange, hints: Hints) -> None:
    entries = memory.store.entries
    entries.cite(Citation(entry.number, exchange.n, event.tipo, event.quote))
    entries.mention([entry.number], exchange.n, exchange.timestamp)
    changes: dict[str, object] = {name: _joined(getattr(entry, name), lines) for name, lines in hints.items()}
    if not entries.is_touched(entry.number):
        changes.update(importance=max(entry.importance, event.importance), reason=entry.reason or event.reason)
        if entry.is_local_guess:
            changes.update(origin=Origin.LLM, tipo=event.tipo, resumen=event.summary, contexto=event.quote)
            changes.update(subject=event.subject, subject_key=subject_key(event.subject or event.summary))
            changes.update(confidence=event.confidence, why=event.why)
    entries.update(entry.number, **changes)
    memory.notes.index(memory.entries.get(entry.number))


def _replace(memory: Memory, number: int, old: Entry, exchange: Exchange) -> None:
    """It only disputes what is confirmed, touched, or not known to be older."""
    if memory.store.subjects.are_kept_apart(number, old.number):
        return
    is_older = old.timestamp <= exchange.timestamp and (exchange.dated or old.session == exchange.session)
    if is_older and not (old.confirmed or memory.store.entries.is_touched(old.number)):
        memory.review.supersede(number, old)
    else:
        memory.store.edges.add(Edge(number, old.number, Link.CONTRADICTS, HELD_BACK, True))


def _joined(*texts: str | None) -> str | None:
    lines = dict.fromkeys(line for text in texts for line in (text or "").splitlines())
    return "\n".join(list(lines)[:MOST_HINTS]) or None
