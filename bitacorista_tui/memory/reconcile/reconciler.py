"""Notes the events of one message: finds what each may bear on, asks for a plan, and applies it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.records import Citation, Edge, Entry, Event, Exchange
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Ending, Estado, Link, Origin, Tipo
from bitacorista_tui.judge.relations import evidence
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.judge.relations.handles import sought_handles, subject_handles
from bitacorista_tui.judge.relations.phrases import handle_of
from bitacorista_tui.judge.relations.plan import (
    Contest,
    Effect,
    Precedents,
    Standing,
    Statement,
    are_alternatives,
    plan,
)
from bitacorista_tui.judge.relations.rivalry import Tone, tone_of
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.entries import fitting_estado
from bitacorista_tui.store.subjects import STANDING, HandleState

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

# The weight of a proposed edge says why it is only proposed.
HELD_BACK = 0.9  # it replaces the other once it is confirmed
FROM_THE_TEXT = 0.6
UNCLEAR = 0.5

RECENT_CHOICES = 10  # how far back "instead" or "no, the other" can point
MOST_HYPOTHESES = 2  # that one finding bears on
MOST_ALTERNATIVES = 20  # choices in one message that are compared with each other
CLOCK_SLACK = 3600  # seconds; a time further ahead than this is wrong


class Noted(NamedTuple):
    event: Event
    number: int
    retired: list[Entry]


class Reconciler:
    """With no exchange, the statements were made by hand or by a tool. `spared` entries are never retired."""

    def __init__(
        self,
        memory: Memory,
        exchange: Exchange | None = None,
        origin: Origin = Origin.DETECTOR,
        spared: frozenset[int] = frozenset(),
        **columns: Any,
    ) -> None:
        self.memory, self.store = memory, memory.store
        self.exchange, self.origin, self.spared, self.columns = exchange, origin, spared, columns
        self.now = memory.clock()
        said_at: float = exchange.timestamp if exchange else columns.get("timestamp", self.now)
        self.time = min(said_at, self.now)
        self.is_dated = (not exchange or exchange.dated) and said_at < self.now + CLOCK_SLACK
        self.noted: list[Noted] = []
        self.changed: list[int] = []

    def note(self, events: Sequence[Event]) -> list[int]:
        """The entries that hold the events, then the others that they changed."""
        purposes = {event.instead_of: event.purpose for event in events if event.instead_of}
        decided = {event.quote for event in events if event.tipo == Tipo.DECISION}
        is_rewound = self.exchange and self.exchange.rewound
        for event in events:
            if event.tipo == Tipo.DISCARD and not event.purpose:
                event = event._replace(purpose=purposes.get(event.subject or ""))
            is_aside = event.tipo in PASSING_TIPOS or (event.tipo == Tipo.CORRECTION and event.quote in decided)
            statement = self._statement(event)
            self._note(statement._replace(tone=None) if is_aside or is_rewound else statement)
        if 1 < len(self.noted) <= MOST_ALTERNATIVES and not is_rewound:
            self._link_alternatives()
        return list(dict.fromkeys([*(noted.number for noted in self.noted), *self.changed]))

    def rivals(self, entry: Entry) -> list[Entry]:
        """The standing entries that it would replace or be replaced by. Changes nothing."""
        event = Event(entry.tipo, entry.contexto or "", entry.resumen, entry.subject, inferred=False)
        statement = self._statement(event)._replace(claim=claim_of(entry))
        related = [old for old in self._related(statement) if old.number != entry.number]
        contests = plan(statement, Precedents(related), self.standing_of).contests
        return [contest.other for contest in contests if contest.effect is not Effect.DISPUTES]

    def standing_of(self, number: int) -> Standing:
        entry = self.memory.entries.get(number)
        time = entry.timestamp if entry.timestamp < self.now + CLOCK_SLACK else 0
        return Standing(
            time, entry.confirmed, entry.origin, *self.store.subjects.place_of(number), number in self.spared
        )

    def apply(self, number: int, contest: Contest) -> bool:
        """Settles a contest between that entry and another. True if the other is retired by it."""
        entry, other = self.memory.entries.get(number), self.memory.entries.get(contest.other.number)
        if entry.ending or other.ending or self.store.subjects.are_kept_apart(number, other.number):
            return False
        later, earlier = (other, entry) if contest.is_other_later else (entry, other)
        self.changed.append(other.number)
        self.store.edges.end_conflict(number, other.number)
        if contest.effect in (Effect.RULES_OUT, Effect.SUCCEEDS):
            self.memory.review.supersede(later.number, earlier, bans=contest.effect is Effect.RULES_OUT)
            return earlier is other
        weight = UNCLEAR if contest.effect is Effect.DISPUTES else HELD_BACK
        self.store.edges.add(Edge(later.number, earlier.number, Link.CONTRADICTS, weight, True))
        if contest.effect is Effect.UNDATED and not self.store.entries.is_touched(later.number):
            self.store.entries.update(later.number, estado=Estado.INFERRED)
        return False

    def _statement(self, event: Event) -> Statement:
        if self.origin in (Origin.AGENT, Origin.LLM):
            event = event._replace(inferred=True)
        claim, here = claim_of(event), self.exchange
        conversation = self.store.subjects.conversation_of(here.session) if here and not self.is_dated else None
        standing = Standing(self.time, not event.inferred, self.origin, self.is_dated, conversation)
        tone = tone_of(event, claim, here.user or "" if here else event.quote) if claim.terms else Tone()
        return Statement(event, claim, standing, tone)

    def _note(self, statement: Statement) -> None:
        event, precedents = statement.event, self._precedents(statement)
        same, contests = plan(statement, precedents, self.standing_of)
        if same:
            number = self._repeat(same, event)
        else:
            columns = {"timestamp": self.time, "mentioned_at": self.time, **self.columns}
            number = self.memory.entries.create(event, self.exchange, origin=self.origin, **columns)
        self.noted.append(Noted(event, number, [contest.other for contest in contests if self.apply(number, contest)]))
        if statement.tone and any(old.ending for old in precedents.related):
            self.changed += lift_rulings(self.memory, self.memory.entries.get(number))
        if statement.tone and not same and event.tipo in evidence.FINDINGS and self.memory.is_project:
            self._weigh(number, event.quote or event.summary)

    def _related(self, statement: Statement) -> list[Entry]:
        if not statement.claim.terms:
            return self.store.subjects.worded(statement.claim.key, self.now)
        handles = sought_handles(statement.claim)
        if statement.event.instead_of:
            handles.add(handle_of(subject_key(statement.event.instead_of).split()))
        return self.store.subjects.under(handles, STANDING, self.now)[::-1]

    def _precedents(self, statement: Statement) -> Precedents:
        """Choices made side by side in one message do not replace each other, unless one takes the other back."""
        claim, tone = statement.claim, statement.tone
        related = self._related(statement)
        if not tone:
            return Precedents(related)
        beside = set() if tone.retorts else {noted.number for noted in self.noted[-MOST_ALTERNATIVES:]}
        related = [old for old in related if old.number not in beside or old.subject_key == claim.key]
        recent = self.store.subjects.recent(Tipo.DECISION, RECENT_CHOICES, self.now) if tone.changes else []
        recent = [old for old in recent if old.number not in beside and old.timestamp <= self.time]
        just_said = recent[0] if recent and self._was_just_said(recent[0]) else None
        given_up = [old for old in related if old.ruled_out and old.successor and old.subject_key == claim.key]
        usurpers = {
            old: heir
            for old in given_up
            if (heir := self.memory.entries.ruling(old).instead) and heir.tipo == Tipo.DECISION
            if heir.subject_key != claim.key
        }
        return Precedents(related, recent, just_said, usurpers)

    def _was_just_said(self, decision: Entry) -> bool:
        """In this message, or in the one before, if the reply to that asked about nothing else."""
        if not (here := self.exchange) or decision.session != here.session:
            return False
        if decision.exchange == here.n:
            return True
        earlier = next(iter(self.memory.log.before(here.n, 1, here.session)), None)
        if not earlier or earlier.n not in (decision.exchange, decision.last_mention):
            return False
        reply = (earlier.assistant or "").rstrip()
        return not reply.endswith("?") or fold(decision.label) in fold(reply)

    def _repeat(self, entry: Entry, event: Event) -> int:
        """Adds its citation, and whatever it says that the entry did not. A guess adds nothing to a firm entry."""
        changes: dict[str, Any] = {}
        if self.exchange:
            self.store.entries.cite(Citation(entry.number, self.exchange.n, event.tipo, event.quote or event.summary))
            self.store.entries.mention([entry.number], self.exchange.n, self.time)
            if entry.exchange is None or self.time < self.store.subjects.first_said(entry):
                changes.update(exchange=self.exchange.n)
        if not (event.inferred and entry.confirmed):
            changes.update(timestamp=max(entry.timestamp, self.time if self.is_dated else 0))
            changes.update(reason=entry.reason or event.reason, purpose=entry.purpose or event.purpose)
            changes.update(importance=max(entry.importance, self.columns.get("importance", event.importance)))
            if entry.expires:
                changes.update(expires=self.columns.get("expires"))
        if not (entry.confirmed or event.inferred):
            state = {"was" if entry.ending else "estado": fitting_estado(entry.tipo, Estado.FIRM)}
            changes.update(state, confidence=event.confidence, why=event.why, origin=self.origin)
            changes.update(resumen=event.summary, contexto=event.quote or None, question=event.question)
        self.store.entries.update(entry.number, **changes)
        # A discard that had faded from the guard is watched again.
        if entry.ruled_out or "resumen" in changes or changes.get("purpose", entry.purpose) != entry.purpose:
            self.memory.notes.index(self.memory.entries.get(entry.number))
        return entry.number

    def _link_alternatives(self) -> None:
        """Joins each decision to what it beat in the same message."""
        decisions = [noted for noted in self.noted if noted.event.tipo == Tipo.DECISION]
        for loser in (noted for noted in self.noted if noted.event.tipo == Tipo.DISCARD):
            stated = [one for one in decisions if one.event.instead_of and one.event.instead_of == loser.event.subject]
            alone = len(decisions) == 1
            likely = [one for one in decisions if are_alternatives(one.event, loser.event, alone=alone)]
            for winner in (stated or likely)[:1]:
                self.store.edges.add(Edge(winner.number, loser.number, Link.INSTEAD_OF, 1.0, not stated))
                for old in loser.retired:
                    if old.number != winner.number and not (winner.event.inferred and old.confirmed):
                        self.store.edges.add(Edge(winner.number, old.number, Link.SUPERSEDES, 1.0, False))

    def _weigh(self, number: int, finding: str) -> None:
        """Proposes how a finding bears on the hypotheses that it speaks of."""
        near = self.store.subjects.under(evidence.evidence_handles(finding), (HandleState.HOLDS,), self.now)
        hypotheses = [entry for entry in near if evidence.is_about(finding, entry.resumen)][-MOST_HYPOTHESES:]
        if not hypotheses and evidence.speaks_of_a_hypothesis(finding):
            hypotheses = self.store.subjects.recent(Tipo.HYPOTHESIS, 1, self.now)
        for hypothesis in hypotheses:
            kind = evidence.verdict(finding, hypothesis.resumen)
            self.store.edges.add(Edge(number, hypothesis.number, kind, FROM_THE_TEXT, True))


def lift_rulings(memory: Memory, decision: Entry) -> list[int]:
    """Earlier decisions for the same subject were ruled out by being replaced. Now it is chosen again."""
    if decision.tipo != Tipo.DECISION or decision.ending or decision.ruled_out:
        return []
    lifted, handles = [], subject_handles(claim_of(decision))
    for old in memory.store.subjects.under(handles, (HandleState.RULED_OUT,), memory.clock()):
        if old.ending and old.subject_key == decision.subject_key:
            heir = memory.entries.get(old.successor) if old.successor else old
            still_firm = heir.confirmed and not heir.ending and not decision.confirmed
            if heir.number != decision.number and not still_firm:
                memory.review.retire(old, Ending.REVIVED)
                memory.store.edges.add(Edge(decision.number, old.number, Link.SUPERSEDES, 1.0, False))
                lifted.append(old.number)
    return lifted
