"""Makes the memory's copy of a folder's tracks match the files.

Each decision and log line, those in history included, is stored as an exchange, which makes it searchable.
Decisions also become entries, by the same rules as what is said in a chat. Log lines never do.
"""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Citation, Entry, Exchange
from bitacorista_tui.domain.vocabulary import Ending, Link, Origin
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.memory.tracks.meaning import events_of
from bitacorista_tui.store.tracks import TrackSummary
from bitacorista_tui.trackfiles import authorship, decisions, lines
from bitacorista_tui.trackfiles.places import SHARED_TITLE
from bitacorista_tui.trackfiles.project import Project, is_placeholder_task
from bitacorista_tui.trackfiles.track import PRIORITIES, Track

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory


class Line(NamedTuple):
    timestamp: float
    track: str
    is_decision: bool
    text: str
    key: str


class Sync:
    """Run it inside an action."""

    def __init__(self, memory: Memory, root: str, filed: dict[str, Entry]) -> None:
        """`filed` gives the entry that a line has just been written from, so that it is not read as a new one."""
        self.filed = filed
        self.memory = memory
        self.store = memory.store
        self.root = root
        self.project = Project(root)
        self.last_entry = self.store.entries.last_number()

    def run(self, fingerprints: dict[str, str], everything: bool) -> None:
        before = self.store.tracks.fingerprints(self.root)
        for id in before.keys() - fingerprints.keys():
            self._forget(self.store.tracks.keep_only(self.root, id, []))
            self.store.tracks.remove(self.root, id)
        changed = [id for id in sorted(fingerprints) if everything or fingerprints[id] != before.get(id)]
        new = [line for id in changed for line in self._read(id, fingerprints[id], everything)]
        for line in sorted(new, key=lambda line: line.timestamp):
            self._add(line)

    def _read(self, id: str, fingerprint: str, undelete: bool) -> list[Line]:
        """Forgets the lines that a track has lost, and returns those that are new."""
        tracks = self.store.tracks
        try:
            track = self.project.get(id)
        except Refusal:
            # It may be in the middle of an edit or a merge, so what it last said stands.
            tracks.mark_read(self.root, id, fingerprint)
            return []
        tracks.save(self.root, fingerprint, _summary(track))
        found = {line.key: line for version in self.project.versions(track) for line in self._lines(version)}
        if undelete:
            self._forget([n for n in self.store.exchanges.known(tracks.unbury(found)).values() if n is not None])
        known = self.store.exchanges.known(found)
        kept = [n for n in known.values() if n is not None]
        self._forget(tracks.keep_only(self.root, id, kept))
        for n in kept:
            tracks.hold(self.root, id, n)
        return [line for key, line in found.items() if key not in known]

    def _lines(self, track: Track) -> Iterator[Line]:
        now = self.memory.clock()
        created = lines.Item(track.fields["created_at"], "").timestamp or now
        for is_decision, items in ((True, track.decisions), (False, track.log)):
            timestamp = None
            for item in items:
                # A line with no date, or only a day, is no older than the line above it.
                timestamp = max(filter(None, (timestamp, item.timestamp)), default=created)
                if not decisions.is_placeholder(item.text) and (text := clean(item.text)):
                    digest = blake2b(f"{is_decision} {item.when} {text}".encode(), digest_size=12).hexdigest()
                    yield Line(min(timestamp, now), track.id, is_decision, text, f"track:{track.id}:{digest}")

    def _add(self, line: Line) -> None:
        session = self.store.tracks.session(line.track, line.timestamp)
        source = f"{line.track} {'decisions' if line.is_decision else 'log'}"
        exchange = self.store.exchanges.add(
            line.key, Exchange(0, session, line.timestamp, line.text, None, source, False)
        )
        self.store.tracks.hold(self.root, line.track, exchange.n)
        if source_entry := self.filed.get(line.text):
            self.store.entries.cite(Citation(source_entry.number, exchange.n, source_entry.tipo, line.text))
        elif line.is_decision:
            numbers = self.memory.notes.take(exchange, events_of(line.text, line.track, self.memory.log.detect))
            for entry in self.memory.entries.many(numbers):
                if entry.exchange == exchange.n:
                    self.store.entries.update(entry.number, origin=Origin.TRACK)
                    self._note_overturned(entry, line)

    def _note_overturned(self, entry: Entry, line: Line) -> None:
        edges = self.store.edges.touching(entry.number)
        rivals = (edge.other(entry.number) for edge in edges if edge.kind in (Link.SUPERSEDES, Link.CONTRADICTS))
        for old in self.memory.entries.many(number for number in rivals if number <= self.last_entry):
            was_ruled_out = old.ending == Ending.REVIVED or (old.ruled_out and not old.ending)
            if was_ruled_out and old.confirmed and not (entry.ruled_out or authorship.is_own(line.text)):
                self.store.tracks.note_overturned(old.number, entry.number, self.memory.clock())

    def _forget(self, exchanges: list[int]) -> None:
        for n in exchanges:
            cited = self.store.entries.citations_between(n, n)
            self.store.tracks.drop_line(n)
            for entry in self.memory.entries.many(citation.entry for citation in cited):
                if remaining := self.store.entries.citations(entry.number):
                    if entry.exchange == n:
                        self.store.entries.update(entry.number, exchange=remaining[0].exchange)
                elif entry.origin == Origin.TRACK:
                    self._withdraw(entry)

    def _withdraw(self, entry: Entry) -> None:
        """What it replaced holds again. If the person has worked on it, it is hidden rather than erased."""
        worked_on = any(change.action.origin == Origin.PERSON for change in self.store.journal.history(entry.number))
        if entry.ending and entry.successor:  # it was replaced in its turn, so what it replaced stays so
            for edge in self.store.edges.touching(entry.number):
                if edge.source == entry.number and edge.kind == Link.SUPERSEDES:
                    self.store.edges.add(edge._replace(source=entry.successor))
        self.memory.review.release(entry.number)
        if worked_on:
            self.store.entries.update(entry.number, exchange=None)
            self.memory.review.retire(entry, Ending.FORGOTTEN)
        else:
            self.store.tracks.drop_entry(entry.number)


def _summary(track: Track) -> TrackSummary:
    """A track that is still its template, or only holds decisions, is no work in hand."""
    tasks = [text for task in track.open_tasks if not is_placeholder_task(task.text) and (text := clean(task.text))]
    urgency = PRIORITIES.index(track.priority)
    status = track.status if tasks or track.title not in ("", SHARED_TITLE) else ""
    return TrackSummary(track.id, clean(track.title) or "", status, tasks, urgency, track.updated_at)
