"""Entries are derived, so a better judge can redo whatever no person has touched."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Citation, Entry, Event, Exchange
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Ending, Origin, Voice
from bitacorista_tui.judge.relations.phrases import is_guarded
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.store import tracks

DUE = "rescan due"  # set by the upgrade from format 1

Progress = Callable[[int, int], object]


class Judged(NamedTuple):
    exchange: Exchange
    events: list[Event]

    def as_json(self) -> list[dict[str, Any]]:
        n = self.exchange.n
        return [{"exchange_n": n, "tipo": e.tipo, "resumen": e.summary, "context": e.quote} for e in self.events]


class Rescanned(NamedTuple):
    noted: list[Entry]  # made or changed
    withdrawn: list[Entry]


class Preview(NamedTuple):
    missed: list[Judged]  # events that have no entry
    outdated: list[Entry]  # entries that the judge no longer finds


class Differences(NamedTuple):
    """All that is kept of a pass over the history, so that it grows only with what would change."""

    doubtful: list[Judged]  # exchanges with an event that may have no entry
    rescored: dict[int, dict[str, Any]]  # by entry
    unstated: list[int]  # the entries that no event states, newest first


class Rescan:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    @property
    def is_due(self) -> bool:
        """Whether an earlier release judged this memory. One indexed read."""
        return bool(self.store.meta(DUE))

    def preview(self, progress: Progress | None = None) -> Preview:
        """What `apply` would note and withdraw. Changes nothing."""
        judged, _, unstated = self._compare(progress)
        outdated = self._derived(unstated)
        ignored = frozenset(entry.number for entry in outdated)
        missed = [Judged(exchange, self.unnoted(exchange, events, ignored)) for exchange, events in judged]
        return Preview([one for one in missed if one.events], outdated)

    def apply(self, progress: Progress | None = None) -> Rescanned:
        """One step, which `undo` takes back. Verdicts and distilled facts stay, and nothing is deleted."""
        if not self.memory.exists:
            return Rescanned([], [])
        entries, notes = self.memory.entries, self.memory.notes
        notes.follow_catalogue()
        judged, rescored, unstated = self._compare(progress)  # before taking the lock
        with self.memory.action("scan", Origin.DETECTOR):
            spared = frozenset(self.store.entries.standing_verdicts())
            for entry in self._derived(rescored):
                self.store.entries.update(entry.number, **rescored[entry.number])
            withdrawn = [entry.number for entry in self._derived(unstated)]
            for number in withdrawn:
                self.memory.review.set_aside(number)
            noted = [
                number
                for exchange, events in judged
                if (missed := self.unnoted(exchange, events))
                for number in notes.take(exchange, missed, spared)
            ]
            self._guard_replies(entries.many(noted))
            self.store.set_meta(DUE, "")
            return Rescanned(entries.many(noted), entries.many(withdrawn))

    def unnoted(self, exchange: Exchange, events: list[Event], ignored: frozenset[int] = frozenset()) -> list[Event]:
        """The events that have no entry, and never had one that the person dismissed or deleted."""
        cited = [
            (citation, entry)
            for citation in self.store.entries.citations_between(exchange.n, exchange.n)
            if (entry := self.memory.entries.get(citation.entry)).ending != Ending.WITHDRAWN
            if entry.number not in ignored and entry.origin != Origin.LLM
        ]
        buried = self.store.exchanges.buried_tipos(exchange.n)
        is_distilled = self.store.distilled.is_read(exchange.n)
        return [
            event
            for event in events
            if event.tipo not in buried and not (event.inferred and is_distilled)
            if not any(self._covers(citation, entry, event) for citation, entry in cited)
        ]

    def _covers(self, citation: Citation, entry: Entry, event: Event) -> bool:
        """The person's verdict on some words holds however the judge now reads them."""
        overlaps = citation.quote in event.quote or event.quote in citation.quote
        if citation.tipo != event.tipo:
            return overlaps and entry.ending == Ending.DISMISSED
        if entry.subject_key == subject_key(event.subject or event.summary):
            return True
        return overlaps and (not (entry.subject and event.subject) or self.store.entries.is_touched(entry.number))

    def _compare(self, progress: Progress | None) -> Differences:
        doubtful, rescored = [], {}
        is_stated = bytearray(self.store.entries.last_number() + 1)
        for exchange, events in self._judge_all(progress):
            cited = [citation.entry for citation in self.store.entries.citations_between(exchange.n, exchange.n)]
            unsettled = {number for number in cited if number < len(is_stated) and not is_stated[number]}
            for entry in self.store.entries.many(unsettled).values():
                if event := next((event for event in events if _states(event, entry, exchange)), None):
                    is_stated[entry.number] = True
                    unsettled.remove(entry.number)
                    if scores := _new_scores(entry, event):
                        rescored[entry.number] = scores
            if self.unnoted(exchange, events, frozenset(unsettled)):
                doubtful.append(Judged(exchange, events))
        unstated = [number for number in range(len(is_stated) - 1, 0, -1) if not is_stated[number]]
        return Differences(doubtful, rescored, unstated)

    def _judge_all(self, progress: Progress | None) -> Iterator[Judged]:
        sessions = {session.id: session for session in self.memory.sessions.newest()}
        replies: dict[str | None, str | None] = {}
        last = self.store.exchanges.last_number()
        for exchange in self.memory.log.every():
            session = sessions.get(exchange.session)
            if session and session.client != tracks.CLIENT and exchange.voice != Voice.FOREIGN:
                before, replies[session.conversation] = replies.get(session.conversation), exchange.assistant
                if exchange.user and (events := self.memory.log.detect(exchange.user, before)):
                    yield Judged(exchange, self.memory.notes.as_heard(exchange, events))
            if progress:
                progress(exchange.n, last)

    def _derived(self, numbers: Iterable[int]) -> list[Entry]:
        """Those that the detector made from an exchange, that are shown, and that no person has touched."""
        entries = self.store.entries
        return [
            entry
            for entry in filter(None, map(entries.get, numbers))
            if entry.origin == Origin.DETECTOR and entry.ending not in HIDDEN_ENDINGS
            if entries.citations(entry.number) and not entries.is_touched(entry.number)
        ]

    def _guard_replies(self, noted: list[Entry]) -> None:
        """Gives the new discards the alerts that they would have raised."""
        if ruled_out := {entry.number for entry in noted if is_guarded(entry)}:
            for exchange in self.memory.log.every():
                self.memory.guard.watch(exchange, only=ruled_out)


def _new_scores(entry: Entry, event: Event) -> dict[str, Any]:
    importance = max(entry.importance, event.importance) if entry.aliases or entry.tasks else event.importance
    scores = {"question": event.question, "confidence": event.confidence, "importance": importance, "why": event.why}
    return {name: value for name, value in scores.items() if value != getattr(entry, name)}


def _states(event: Event, entry: Entry, exchange: Exchange) -> bool:
    """An explicit statement of unknown time may have been left a guess."""
    same_subject = subject_key(event.subject or event.summary) == subject_key(entry.subject or entry.resumen)
    is_as_sure = event.inferred != entry.confirmed or not (event.inferred or exchange.dated)
    return same_subject and is_as_sure and (event.tipo, event.summary) == (entry.tipo, entry.resumen)
