"""Notes the events of one message against what memory already holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.records import Citation, Edge, Entry, Event, Exchange
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Ending, Estado, Link, Origin, Tipo
from bitacorista_tui.judge.relations import evidence
from bitacorista_tui.judge.relations.claims import Claim, claim_of
from bitacorista_tui.judge.relations.handles import sought_handles, subject_handles
from bitacorista_tui.judge.relations.parting import Witness
from bitacorista_tui.judge.relations.rivalry import CHOICES, Bearing, Tone, bearing, is_repeat, pointed_at, tone_of
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.entries import fitting_estado
from bitacorista_tui.store.subjects import HOLDS, RULED_OUT

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

# The weight of a proposed edge says why it is only proposed.
HELD_BACK = 0.9  # it would have replaced the other, but it is a guess and the other is firm
FROM_THE_TEXT = 0.6
UNCLEAR = 0.5

RECENT_CHOICES = 10  # how far back "instead" or "no, the other" can point
JUST_SAID = 2  # exchanges
MOST_DISPUTES = 2  # that one statement opens, where it is unclear


class Noted(NamedTuple):
    event: Event
    claim: Claim
    number: int
    retired: list[Entry]


class Sitting:
    def __init__(self, memory: Memory, exchange: Exchange | None, origin: Origin, columns: dict[str, Any]) -> None:
        self.memory, self.store = memory, memory.store
        self.exchange, self.origin, self.columns = exchange, origin, columns
        self.now = memory.clock()
        self.time: float = exchange.timestamp if exchange else columns.get("timestamp", self.now)
        self.is_rewound = bool(exchange and exchange.rewound)
        self.is_hearsay = self.is_rewound or origin in (Origin.AGENT, Origin.LLM)
        self.noted: list[Noted] = []
        self.changed: list[int] = []
        self.witness = Witness(exchange)

    def note(self, events: list[Event]) -> list[int]:
        """The entries that hold the events, then the others that they changed."""
        corrections = {event.quote for event in events if event.tipo == Tipo.CORRECTION}
        decided = {event.quote for event in events if event.tipo == Tipo.DECISION}
        self.witness.decides = bool(decided)
        purposes = {event.instead_of: event.purpose for event in events if event.instead_of}
        said = self.exchange.user or "" if self.exchange else ""
        for event in events:
            if event.tipo == Tipo.DISCARD and not event.purpose and (purpose := purposes.get(event.subject or "")):
                event = event._replace(purpose=purpose)
            is_aside = event.tipo in PASSING_TIPOS or (event.tipo == Tipo.CORRECTION and event.quote in decided)
            claim = claim_of(event)
            tone = (
                None if is_aside or self.is_rewound else tone_of(claim, event.quote, event.quote in corrections, said)
            )
            self._note(event._replace(inferred=True) if self.is_hearsay else event, claim, tone)
        if len(self.noted) > 1 and not self.is_rewound:
            self._link_alternatives()
        return list(dict.fromkeys([*(noted.number for noted in self.noted), *self.changed]))

    def _note(self, event: Event, claim: Claim, tone: Tone | None) -> None:
        """With no tone, the event is only written down: it bears on no other entry."""
        known = self.store.subjects.under(sought_handles(claim), (HOLDS, RULED_OUT), self.now)
        same = next((old for old in known[::-1] if self._is_repeated(old, claim)), None)
        rivals = self._rivals(event, claim, tone, known) if tone and not (same and same.ending) else []
        changed = rivals[0][0] if rivals and rivals[0][1] is Bearing.REPLACES and not self.is_hearsay else None
        if tone and changed and event.inferred and self.witness.bears_out(event, tone, changed):
            event = event._replace(inferred=False, why=f"{event.why}; it changes {changed.id}")
        number = self._repeat(same, event) if same else self._create(event)
        self.noted.append(Noted(event, claim, number, []))
        if same and same.confirmed and event.inferred:
            return
        for old, how in rivals:
            self._contend(number, old, how)
        if tone and event.tipo == Tipo.DECISION and any(old.ending for old in known):
            self.changed += lift_rulings(self.memory, self.memory.entries.get(number))
        if tone and not same and event.tipo in evidence.FINDINGS and self.memory.is_project:
            self._weigh(number, event.quote or event.summary)

    def _is_repeated(self, old: Entry, claim: Claim) -> bool:
        """An old message can also repeat a decision that was replaced after it."""
        if old.ending and not (old.successor and self._first_said(old.successor) > self.time):
            return False
        return is_repeat(claim, claim_of(old))

    def _rivals(self, event: Event, claim: Claim, tone: Tone, known: list[Entry]) -> list[tuple[Entry, Bearing]]:
        """The entries that it may replace, the surest first."""
        beside = {noted.number for noted in self.noted if not (tone.retorts or noted.claim.key == claim.key)}
        standing = [old for old in known[::-1] if not old.ending and old.number not in beside]
        found = {old: how for old in standing if (how := bearing(claim, claim_of(old), tone))}
        likely = [old for old, how in found.items() if how is not Bearing.UNCLEAR]
        if event.instead_of:
            found.update(dict.fromkeys(self._beaten(event.instead_of, claim), Bearing.REPLACES))
        elif len(likely) == 1:
            found[likely[0]] = Bearing.REPLACES
        elif Bearing.REPLACES not in found.values():
            found.update(self._pointed_at(claim, tone, beside))
        is_open = not (tone.doubts or tone.adds or event.instead_of or Bearing.REPLACES in found.values())
        if is_open and event.tipo == Tipo.DECISION:
            found.update(dict.fromkeys(self._left_behind(event.subject, claim, tone, found), Bearing.REPLACES))
        usurpers = dict(self._usurpers(claim, tone, known)) if event.tipo == Tipo.DECISION and not tone.adds else {}
        sure = [old for old, how in (*found.items(), *usurpers.items()) if how is Bearing.REPLACES]
        # Once it is known which choice this one replaces, the other candidates are beside the point.
        just_retired = [old.subject_key for noted in self.noted for old in noted.retired]
        is_settled = any(not old.ruled_out for old in sure) or (claim.against and claim.key in just_retired)
        unsure = [] if is_settled else [old for old in {**found, **usurpers} if old not in sure]
        return [*((old, Bearing.REPLACES) for old in sure), *((old, Bearing.UNCLEAR) for old in unsure[:MOST_DISPUTES])]

    def _left_behind(
        self, subject: str | None, claim: Claim, tone: Tone, suspects: dict[Entry, Bearing]
    ) -> list[Entry]:
        """The one recent choice that this exchange takes leave of, if there is just one."""
        if not (self.exchange and claim.has_subject) or any(noted.retired for noted in self.noted):
            return []
        own = {noted.number for noted in self.noted}
        recent = self.store.subjects.recent((Tipo.DECISION,), RECENT_CHOICES, self.now)
        held = [old for old in recent if old.number not in own and old.timestamp <= self.time]
        left = [old for old in held if self.witness.leaves(old, claim, tone, is_suspect=old in suspects)]
        if held and not left and (tone.changes or (subject or "") not in (self.exchange.user or "")):
            # It takes up what the assistant offered, so the complaint may be in the exchange before.
            for earlier in self.memory.log.before(self.exchange.n, 1, self.exchange.session):
                before = Witness(earlier)
                left = [old for old in held if old.exchange != earlier.n and before.faults(old, claim, tone)]
        return left if len(left) == 1 else []

    def _beaten(self, loser: str, winner: Claim) -> list[Entry]:
        """The decisions for Y, in "X instead of Y"."""
        discard = claim_of(Event(Tipo.DISCARD, "", loser, loser))._replace(purpose=winner.purpose, topic=winner.topic)
        standing = self.store.subjects.under(sought_handles(discard), (HOLDS,), self.now)
        return [old for old in standing if bearing(discard, claim_of(old), Tone()) is Bearing.REPLACES]

    def _usurpers(self, claim: Claim, tone: Tone, known: list[Entry]) -> Iterator[tuple[Entry, Bearing]]:
        """The decisions that took this one's place when it was given up."""
        for old in known:
            if old.ruled_out and old.successor and old.subject_key == claim.key:
                usurper = self.memory.entries.ruling(old).instead
                if usurper and usurper.tipo == Tipo.DECISION and usurper.subject_key != claim.key:
                    edges = [edge for edge in self.store.edges.touching(old.number) if edge.source == old.successor]
                    if claim.purpose <= claim_of(usurper).topic | claim_of(old).topic:
                        is_sure = tone.changes and any(not edge.proposed for edge in edges)
                        yield usurper, Bearing.REPLACES if is_sure else Bearing.UNCLEAR

    def _pointed_at(self, claim: Claim, tone: Tone, beside: set[int]) -> dict[Entry, Bearing]:
        could_point = claim.has_subject if claim.against else tone.changes and claim.tipo in CHOICES
        if not (could_point and (claim.has_subject or claim.value or claim.roles)):
            return {}
        tipos = (Tipo.DECISION, Tipo.DISCARD) if tone.returns else (Tipo.DECISION,)
        word = max(claim.key.split(), key=len, default="") if claim.against else ""
        recent = self.store.subjects.recent(tipos, RECENT_CHOICES, self.now, containing=word)
        recent = [old for old in recent if old.number not in beside and old.timestamp <= self.time]
        if not recent:
            return {}
        here, last = self.exchange, recent[0]
        just_said = bool(here and here.session == last.session and here.n - (last.exchange or 0) <= JUST_SAID)
        target = pointed_at(claim, tone, [claim_of(old) for old in recent], just_said)
        return {recent[target[0]]: target[1]} if target else {}

    def _create(self, event: Event) -> int:
        return self.memory.entries.create(event, self.exchange, origin=self.origin, **self.columns)

    def _repeat(self, entry: Entry, event: Event) -> int:
        """Adds its citation, and whatever it says that the entry did not."""
        changes: dict[str, Any] = {}
        if self.exchange:
            self.store.entries.cite(Citation(entry.number, self.exchange.n, event.tipo, event.quote or event.summary))
            self.store.entries.mention([entry.number], self.exchange.n, self.time)
            if entry.exchange is None or self.time < self.store.subjects.first_said(entry):
                changes.update(exchange=self.exchange.n)
            if not entry.confirmed and self.time >= entry.timestamp:
                changes.update(session=self.exchange.session)  # a guess about a common word only lives in one
        if not (self.is_hearsay and entry.confirmed):
            changes.update(timestamp=max(entry.timestamp, self.time))
            changes.update(reason=entry.reason or event.reason, purpose=entry.purpose or event.purpose)
            changes.update(importance=max(entry.importance, self.columns.get("importance", 0)))
            if entry.expires:
                changes.update(expires=self.columns.get("expires"))
        if not (entry.confirmed or event.inferred):
            state = {"was" if entry.ending else "estado": fitting_estado(entry.tipo, Estado.FIRM)}
            changes.update(state, confidence=event.confidence, why=event.why, origin=self.origin)
            changes.update(resumen=event.summary, contexto=event.quote or None)
        self.store.entries.update(entry.number, **changes)
        if not entry.confirmed or changes.get("purpose", entry.purpose) != entry.purpose:
            self.memory.notes.index(self.memory.entries.get(entry.number))
        return entry.number

    def _contend(self, number: int, other: Entry, how: Bearing) -> None:
        """The later of two rivals, by the messages' own times, replaces the earlier if it is sure enough."""
        entry, other = self.memory.entries.get(number), self.memory.entries.get(other.number)
        if entry == other or entry.ending or other.ending or self.store.subjects.are_kept_apart(number, other.number):
            return
        later, earlier = (other, entry) if other.timestamp > entry.timestamp else (entry, other)
        self.changed.append(other.number)
        for source, target in ((number, other.number), (other.number, number)):
            self.store.edges.remove(source, target, Link.CONTRADICTS)
        if how is Bearing.UNCLEAR or (earlier.confirmed and not later.confirmed):
            weight = UNCLEAR if how is Bearing.UNCLEAR else HELD_BACK
            self.store.edges.add(Edge(later.number, earlier.number, Link.CONTRADICTS, weight, True))
            return
        self.memory.review.supersede(later.number, earlier)
        if earlier is other:
            self.noted[-1].retired.append(other)
        if earlier.tipo == Tipo.DECISION and not earlier.ruled_out and self._is_still_chosen(earlier):
            self.store.entries.update(earlier.number, ending=Ending.DEPRECATED)

    def _is_still_chosen(self, replaced: Entry) -> bool:
        """Redis is not ruled out by losing the cache, while it still serves the queue."""
        standing = self.store.subjects.under(subject_handles(claim_of(replaced)), (HOLDS,), self.now)
        return any(entry.tipo == Tipo.DECISION and entry.subject_key == replaced.subject_key for entry in standing)

    def _link_alternatives(self) -> None:
        """Joins each decision to what it beat in the same message."""
        decisions = [noted for noted in self.noted if noted.event.tipo == Tipo.DECISION]
        discards = [noted for noted in self.noted if noted.claim.against]
        for loser in discards:
            stated = [one for one in decisions if subject_key(one.event.instead_of or "") == loser.claim.key]
            likely = [one for one in decisions if _compete(one, loser, alone=len(decisions) == 1)]
            for winner in (stated or likely)[:1]:
                self.store.edges.add(Edge(winner.number, loser.number, Link.INSTEAD_OF, 1.0, not stated))
                is_firm = not winner.event.inferred
                for old in loser.retired:
                    if old.number != winner.number and (is_firm or not old.confirmed):
                        self.store.edges.add(Edge(winner.number, old.number, Link.SUPERSEDES, 1.0, False))

    def _weigh(self, number: int, finding: str) -> None:
        """Proposes how a finding bears on the hypotheses that it speaks of."""
        near = self.store.subjects.under(evidence.evidence_handles(finding), (HOLDS,), self.now)
        hypotheses = [entry for entry in near if evidence.is_about(finding, entry.resumen)][-MOST_DISPUTES:]
        if not hypotheses and evidence.speaks_of_a_hypothesis(finding):
            hypotheses = self.store.subjects.recent((Tipo.HYPOTHESIS,), 1, self.now)
        for hypothesis in hypotheses:
            kind = evidence.verdict(finding, hypothesis.resumen)
            self.store.edges.add(Edge(number, hypothesis.number, kind, FROM_THE_TEXT, True))

    def _first_said(self, number: int) -> float:
        return self.store.subjects.first_said(self.memory.entries.get(number))


def lift_rulings(memory: Memory, decision: Entry) -> list[int]:
    """Earlier decisions for the same subject were ruled out by being replaced. Now it is chosen again."""
    if decision.tipo != Tipo.DECISION or decision.ending or decision.ruled_out:
        return []
    lifted = []
    for old in memory.store.subjects.under(subject_handles(claim_of(decision)), (RULED_OUT,), memory.clock()):
        if old.ending and old.subject_key == decision.subject_key:
            heir = memory.entries.get(old.successor) if old.successor else old
            still_firm = heir.confirmed and not heir.ending and not decision.confirmed
            if heir.number != decision.number and not still_firm:
                memory.review.retire(old, Ending.REVIVED)
                memory.store.edges.add(Edge(decision.number, old.number, Link.SUPERSEDES, 1.0, False))
                lifted.append(old.number)
    return lifted


def _compete(winner: Noted, loser: Noted, alone: bool) -> bool:
    """Whether a decision and a discard from one message are likely to be alternatives."""
    chosen, dropped = winner.claim, loser.claim
    if chosen.key == dropped.key or not (chosen.has_subject and dropped.has_subject):
        return False
    if chosen.roles and dropped.roles:
        return bool(chosen.roles & dropped.roles)
    both_named = chosen.is_named and dropped.is_named
    return alone and (both_named or bool(loser.retired) or winner.event.quote == loser.event.quote)
