"""Events to entries: a repeat joins the entry that it repeats, and a change of mind retires the old one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.records import Entry, Event, Exchange
from bitacorista_tui.domain.vocabulary import Estado, Link, Origin, Tipo, Voice
from bitacorista_tui.judge.relations.handles import MOST_ALERTS, filing_of
from bitacorista_tui.judge.relations.phrases import is_guarded
from bitacorista_tui.judge.relations.plan import Effect, contest
from bitacorista_tui.judge.relations.rivalry import SHORT_MESSAGE
from bitacorista_tui.language.aliases.catalogue import catalogue, listed
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.reconcile import distilled
from bitacorista_tui.memory.reconcile.reconciler import HELD_BACK, Reconciler, lift_rulings
from bitacorista_tui.store.subjects import WORD

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

PAGE = 1000
LAST_EXCHANGES = 10  # of a batch, only these can keep a guess fresh
FRESHEST_GUESSES = 60


class Notes:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store
        self._follows_catalogue = False

    def take(self, exchange: Exchange, events: list[Event], spared: frozenset[int] = frozenset()) -> list[int]:
        """Notes what an exchange said, inside the caller's action. Returns the entries made or changed."""
        self.follow_catalogue()
        events = self.as_heard(exchange, events)
        numbers = Reconciler(self.memory, exchange, spared=spared).note(events) if events else []
        self.store.gather(self._note_mentions, exchange)
        return numbers

    def state(self, event: Event, origin: Origin, **columns: Any) -> list[int]:
        """Notes a statement made outside any exchange. The entry that holds it comes first, then those it changed."""
        return self.state_all([event], origin, **columns)

    def state_all(self, events: list[Event], origin: Origin, **columns: Any) -> list[int]:
        with self.memory.action("add", origin):
            self.follow_catalogue()
            return Reconciler(self.memory, None, origin, **columns).note(events)

    def rivals(self, entry: Entry) -> list[Entry]:
        """The standing entries that it would replace or be replaced by. Changes nothing."""
        return Reconciler(self.memory).rivals(entry)

    def as_heard(self, exchange: Exchange, events: list[Event]) -> list[Event]:
        """The events as they are noted. Only the person's own words, in a turn that stands, can be sure."""
        if exchange.voice == Voice.FOREIGN:
            return []
        events = [self._with_antecedent(event, exchange) for event in events]
        is_hearsay = exchange.rewound or exchange.voice == Voice.RELAYED
        return [event._replace(inferred=True) for event in events] if is_hearsay else events

    def distilled(
        self,
        event: Event,
        exchange: Exchange,
        *,
        repeats: int | None = None,
        replaces: Sequence[int] = (),
        aliases: str | None = None,
        tasks: str | None = None,
        paths: str | None = None,
    ) -> int | None:
        """Notes an LLM's fact as a guess, inside the caller's action. None if the person has turned it down."""
        self.follow_catalogue()
        hints = {"aliases": aliases, "tasks": tasks, "paths": paths}
        return distilled.note(self.memory, event, exchange, repeats, replaces, hints)

    def withdraw_guesses(self, exchanges: Iterable[int]) -> list[int]:
        """Hides the detector's untouched guesses that rest on those exchanges alone, inside the caller's action."""
        return distilled.withdraw_guesses(self.memory, exchanges)

    def retime(self, exchange: Exchange) -> None:
        """After an exchange's stored time was mended, inside the caller's action: its entries follow.

        A replacement that now runs the wrong way in time is turned round.
        """
        for citation in self.store.entries.citations_between(exchange.n, exchange.n):
            said = [self.memory.log.get(other.exchange) for other in self.store.entries.citations(citation.entry)]
            latest = min(max(one.timestamp for one in said), self.memory.clock())
            self.store.entries.update(citation.entry, timestamp=latest, mentioned_at=latest)
            for edge in self.store.edges.touching(citation.entry):
                if edge.kind == Link.SUPERSEDES and not self.store.entries.is_touched(edge.source):
                    self._replace_again(*self.memory.entries.many(edge[:2]))

    def index(self, entry: Entry, *, is_idle: bool = False) -> None:
        """Files an entry under its handles. Called whenever its words may have changed."""
        guarded = self.store.subjects.with_absorbed(entry) if is_guarded(entry) else []
        alerts = self.store.alerts.raised_by(entry.number, MOST_ALERTS) if guarded else 0
        handles, phrases, words = filing_of(entry, guarded, alerts, is_idle)
        self.store.subjects.put(entry, handles | {WORD + word for word in words}, phrases)

    def settle(self, entry: Entry) -> None:
        """An entry has been confirmed, so it now replaces what it could only dispute."""
        self.index(entry)
        for edge in self.store.edges.touching(entry.number):
            was_held_back = edge == (entry.number, edge.target, Link.CONTRADICTS, HELD_BACK, True)
            if was_held_back and not (old := self.memory.entries.get(edge.target)).ending:
                self.store.edges.remove(*edge[:3])
                self.memory.review.supersede(entry.number, old)
        lift_rulings(self.memory, entry)

    def rewind(self, exchange: Exchange) -> list[int]:
        """What only rewound turns said becomes a guess, and whatever it had retired holds again."""
        changed = []
        for citation in self.store.entries.citations_between(exchange.n, exchange.n):
            if self.store.entries.was_taken_back(citation.entry):
                changed += [citation.entry, *self._unsay(citation.entry)]
        return list(dict.fromkeys(changed))

    def follow_catalogue(self) -> None:
        """Keys and handles depend on the catalogue, so they are made again when it has changed."""
        if self._follows_catalogue or not self.store.exists:
            return
        if self.store.meta("catalogue") != catalogue().fingerprint:
            with self.store.write():
                below = None
                while page := self.memory.entries.matching(PAGE, below=below, hidden=True):
                    for entry in page:
                        self.store.subjects.rekey(entry.number, subject_key(entry.subject or entry.resumen))
                        self.index(entry)
                    below = page[0].number
                self.store.set_meta("catalogue", catalogue().fingerprint)
        self._follows_catalogue = True

    def _with_antecedent(self, event: Event, exchange: Exchange) -> Event:
        """A discard that only points ("skip it") is about what the last prompt asked."""
        if event.tipo != Tipo.DISCARD or event.subject or len(exchange.user or "") > SHORT_MESSAGE:
            return event
        earlier = next(iter(self.memory.log.before(exchange.n, 1, exchange.session)), None)
        if not (earlier and earlier.user and len(earlier.user) < SHORT_MESSAGE and "?" in earlier.user):
            return event
        from bitacorista_tui.judge.statements import about

        return about(event, earlier.user)

    def _replace_again(self, heir: Entry, old: Entry) -> None:
        reconciler = Reconciler(self.memory)
        now = contest(reconciler.standing_of(heir.number), old, reconciler.standing_of(old.number))
        if now.is_other_later or now.effect is Effect.UNDATED:
            self.store.alerts.clear(old.number)
            self.memory.review.release(heir.number, only=old.number)
            reconciler.apply(heir.number, now)

    def _note_mentions(self, exchanges: list[Exchange]) -> None:
        """Restarts the decay of the guesses that they name, or whose telling words a prompt takes up."""
        idle = listed("vague", "empty", "preposition")
        guesses = {
            entry.number: terms
            for entry in self.store.subjects.last_mentioned_guesses(FRESHEST_GUESSES)
            if (terms := set(catalogue().terms(entry.label)) - idle)
        }
        for exchange in nlargest(LAST_EXCHANGES if guesses else 0, exchanges, key=lambda one: (one.timestamp, one.n)):
            asked = catalogue().possible_terms(exchange.user or "")
            said = asked | catalogue().possible_terms(exchange.assistant or "")
            named = [
                number
                for number, terms in guesses.items()
                if terms <= said or len(terms & asked) > max(1, len(terms) / 3)
            ]
            self.store.entries.mention(named, exchange.n, min(exchange.timestamp, self.memory.clock()))

    def _unsay(self, number: int) -> list[int]:
        edges = [edge for edge in self.store.edges.touching(number) if edge.source == number]
        self.memory.review.release(number)
        self.store.alerts.clear(number)
        for edge in edges:
            if edge.kind == Link.CONTRADICTS and edge.proposed:
                self.store.edges.remove(*edge[:3])
        state = "was" if self.memory.entries.get(number).ending else "estado"
        self.store.entries.update(number, **{state: Estado.INFERRED})
        self.index(self.memory.entries.get(number))
        return [edge.target for edge in edges if edge.kind == Link.SUPERSEDES]
