"""Lasting facts: storing one, archiving the expired, and merging those that overlap."""

import time
from contextlib import suppress
from itertools import pairwise

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Edge, Entry, Event
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Ending, Estado, Link, Origin, Tipo, parse_tipo
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.entries import Id, checked_importance
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.facts import overlap
from bitacorista_tui.memory.facts.overlap import Overlap
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store.entries import Tally
from bitacorista_tui.system.times import DAY, parse_duration
from bitacorista_tui.system.wording import display, t

__all__ = ["DEFAULT_KIND", "FactKeeper", "Overlap"]

DEFAULT_KIND = "fact"
LONGEST_FACT = 10_000  # characters
LONGEST_LIFE = 36_500 * DAY
PARAPHRASE = 0.85  # cosine
OFFERED = 0.8  # the weight of an edge that puts two facts in the inbox, as a merge to review
GUESS_CONFIDENCE = 0.7
EMBED_SECONDS = 20
TIDY_BATCH = 100  # entries a transaction
TIDY_SECONDS = 0.25
SURVEYED = 2000  # comparing facts takes time, so the budget looks at only the newest entries
SURVEY_GROWTH = 0.01  # the share of those that must be new before all are compared again


class FactKeeper:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.entries = memory.store.entries

    def store(
        self,
        text: str,
        kind: str = DEFAULT_KIND,
        importance: int | None = None,
        ttl: str | float | None = None,
        origin: Origin = Origin.PERSON,
    ) -> Entry:
        """Firm if a person says it, else inferred. `ttl` is seconds, or a length such as "7d"."""
        event = self.memory.entries.with_detected_subject(_event(text, parse_tipo(kind), origin))
        weight = checked_importance(DEFAULT_IMPORTANCE if importance is None else importance)
        expires = None if ttl is None else self.memory.clock() + _seconds(ttl)
        with self.memory.action("store", origin):
            if same := self._standing_repeat(event):
                number = same.number
                # An agent's repeat must not put an end date on what the person holds firm.
                if not (event.inferred and same.confirmed):
                    self.entries.update(number, importance=importance or same.importance, expires=expires)
                if not (event.inferred or same.confirmed):
                    self.memory.review.confirm(number)
            elif event.subject and not expires:  # a decision or a discard, which may overturn an earlier one
                number = self.memory.notes.state(event, origin, importance=weight)[0]
            else:
                number = self.memory.entries.create(event, None, importance=weight, expires=expires, origin=origin)
        self.keep_to_budget(undoable=True)
        entry = self.memory.entries.get(number)
        return self.memory.recall.current(entry) or entry

    def retire(self, id: Id, ending: Ending, origin: Origin) -> Entry:
        """Forgets or deprecates it, in a way that `revive` takes back. Of a confirmed entry, an agent only asks."""
        entry = self.memory.entries.get(id)
        if entry.ending:
            raise Refusal(t("{} is already retired ({}).", entry.id, display(entry.ending)))
        return self.memory.review.end(id, ending, origin)

    def expired(self) -> list[Entry]:
        return self.entries.expired(self.memory.clock())

    def prune(self) -> list[Entry]:
        """Archives the expired, as one step."""
        if not self.expired():
            return []
        with self.memory.action("prune"):
            return [self.memory.review.end(entry.number, Ending.EXPIRED) for entry in self.expired()]

    def overlaps(self) -> list[Overlap]:
        """What `consolidate` would merge. Changes no fact."""
        deadline = time.monotonic() + EMBED_SECONDS
        with suppress(Refusal):  # without vectors, overlaps are still found by their words
            self.memory.search.index_entries(stop=lambda: time.monotonic() > deadline)
        pairs = self.memory.inbox.merge_candidates(floor=PARAPHRASE)
        near = [(pair.first.number, pair.second.number) for pair in pairs]
        return list(filter(self._unrelated, overlap.find(self.entries.facts(self.memory.clock()), near)))

    def consolidate(self, overlaps: list[Overlap]) -> list[Entry]:
        """Merges each, all as one step. The sources stay, retired, behind the fact that takes their place."""
        if not overlaps:
            return []
        with self.memory.action("consolidate"):
            return [self._merge(found) for found in overlaps]

    def count(self) -> int:
        return sum(row.entries for row in self.entries.tally() if _is_fact(row))

    def keep_to_budget(self, *, undoable: bool = False) -> None:
        """Past the budget, merges new exact overlaps and puts the others in the review inbox.

        A large backlog is left for later calls. Only what the person has just caused should be `undoable`.
        """
        if self.count() <= self.memory.settings.fact_budget:
            return
        newest, deadline = self.entries.last_number(), time.monotonic() + TIDY_SECONDS
        while (tidied := max(self._mark("tidied"), newest - SURVEYED)) < newest:
            if time.monotonic() > deadline:
                return
            last = min(tidied + TIDY_BATCH, newest)
            with self.memory.action("consolidate", Origin.DETECTOR, undoable=undoable and last == newest):
                self._merge_repeats(range(tidied + 1, last + 1))
        if newest - self._mark("surveyed") > SURVEY_GROWTH * min(newest, SURVEYED):
            recent = filter(_is_fact, self.memory.entries.matching(SURVEYED))
            overlaps = list(filter(self._unrelated, overlap.find(recent)))  # before taking the lock
            with self.memory.action("offer merges", Origin.DETECTOR, undoable=False):
                self._offer(overlaps)
                self.memory.store.set_meta("facts surveyed", str(newest))

    def _merge_repeats(self, new: range) -> None:
        """Each entry is looked at once, so that a merge that the person undid stays undone."""
        for found in overlap.find_exact(self.entries.facts(self.memory.clock(), sharing_subject_with=new)):
            if any(entry.number in new for entry in found.entries) and self._unrelated(found):
                self._merge(found)
        self.memory.store.set_meta("facts tidied", str(new[-1]))

    def _mark(self, name: str) -> int:
        """The newest entry at the time of the last such pass."""
        return int(self.memory.store.meta(f"facts {name}") or 0)

    def _standing_repeat(self, event: Event) -> Entry | None:
        now = self.memory.clock()
        for entry in self.entries.about(subject_key(event.subject or event.summary)):
            stands = entry.estado != Estado.OBSOLETE and (entry.expires is None or entry.expires > now)
            rejected = entry.ruled_out and entry.tipo != Tipo.DISCARD
            if stands and not rejected and (entry.tipo, entry.resumen) == (event.tipo, event.summary):
                return entry
        return None

    def _unrelated(self, found: Overlap) -> bool:
        """Entries that conflict, or that the person chose to keep both of, are never offered."""
        numbers = {entry.number for entry in found.entries}
        edges = (edge for number in numbers for edge in self.memory.store.edges.touching(number))
        return not any(edge.kind != Link.SIMILAR and {edge.source, edge.target} <= numbers for edge in edges)

    def _offer(self, overlaps: list[Overlap]) -> None:
        edges = self.memory.store.edges
        for found in overlaps:
            for older, newer in pairwise(sorted(self.entries.many(entry.number for entry in found.entries))):
                if all(edge.other(newer) != older for edge in edges.touching(newer)):
                    edges.add(Edge(newer, older, Link.SIMILAR, OFFERED, True))

    def _merge(self, found: Overlap) -> Entry:
        numbers = [entry.number for entry in found.entries]
        if [entry.resumen for entry in self.memory.entries.many(numbers)] != [entry.resumen for entry in found.entries]:
            raise Refusal(t("The facts have changed since the preview, so nothing was merged. Run it again."))
        return self.memory.review.merge(numbers, found.text)


def _is_fact(entry: Entry | Tally) -> bool:
    return entry.tipo not in PASSING_TIPOS and entry.estado != Estado.OBSOLETE


def _event(text: str, tipo: Tipo, origin: Origin) -> Event:
    if len(text) > LONGEST_FACT:
        raise Refusal(
            t("A fact has at most {} characters. `bitacorista ingest` takes longer texts.", f"{LONGEST_FACT:,}")
        )
    if not (summary := clean(text.strip())):
        raise Refusal(t("A fact needs some text."))
    guess = origin != Origin.PERSON
    confidence = GUESS_CONFIDENCE if guess else 1.0
    return Event(tipo, "", summary, inferred=guess, confidence=confidence, why=f"stored by the {origin}")


def _seconds(ttl: str | float) -> float:
    if isinstance(ttl, str) and (number := ttl.strip()).replace(".", "").isdecimal():
        raise Refusal(t("A time to live needs its unit: {}s, {}h or {}d.", number, number, number))
    seconds = parse_duration(ttl) if isinstance(ttl, str) else ttl
    if not 0 < seconds <= LONGEST_LIFE:
        raise Refusal(
            t("A time to live is more than zero and at most 100 years. Leave it out to keep the fact for good.")
        )
    return seconds
