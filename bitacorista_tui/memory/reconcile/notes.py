"""Events to entries: a repeat joins the entry that it repeats, and a change of mind retires the old one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.records import Entry, Event, Exchange
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Estado, Link, Origin, Tipo, Voice
from bitacorista_tui.judge.relations import evidence
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.judge.relations.handles import file_handles, package_handles, slot_handles, subject_handles
from bitacorista_tui.judge.relations.phrases import guarded_phrases, recalling_phrases, session_term
from bitacorista_tui.judge.relations.rivalry import SHORT_MESSAGE
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.language.aliases.wordlists import WORDS
from bitacorista_tui.memory.reconcile import distilled
from bitacorista_tui.memory.reconcile.reconciler import HELD_BACK, Sitting, lift_rulings
from bitacorista_tui.store.subjects import REMINDER

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

PAGE = 1000
LONGEST_ECHO = 100  # exchanges; a guess last mentioned before that has all but faded
LONGEST_REPLY_ECHO = 20  # replies are long to read, and the assistant's echo is worth less


class Notes:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store
        self._follows_catalogue = False

    def take(self, exchange: Exchange, events: list[Event], spared: frozenset[int] = frozenset()) -> list[int]:
        """Notes what an exchange said, inside the caller's action. Returns the entries made or changed."""
        self.follow_catalogue()
        events = self.as_heard(exchange, events)
        events = [self._with_antecedent(event, exchange) for event in events]
        numbers = Sitting(self.memory, exchange, Origin.DETECTOR, {}).note(events) if events else []
        self.store.gather(self._note_mentions, exchange)
        return numbers

    def state(self, event: Event, origin: Origin, **columns: Any) -> list[int]:
        """Notes a statement made outside any exchange. The entry that holds it comes first, then those it changed."""
        return self.state_all([event], origin, **columns)

    def state_all(self, events: list[Event], origin: Origin, **columns: Any) -> list[int]:
        with self.memory.action("add", origin):
            self.follow_catalogue()
            return Sitting(self.memory, None, origin, columns).note(events)

    def as_heard(self, exchange: Exchange, events: list[Event]) -> list[Event]:
        """Only the person's own words, in a turn that still stands, can be sure. A stranger's yield nothing."""
        if exchange.voice == Voice.FOREIGN:
            return []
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
        """After an exchange's stored time was mended, inside the caller's action: its entries follow."""
        for citation in self.store.entries.citations_between(exchange.n, exchange.n):
            said = [self.memory.log.get(other.exchange) for other in self.store.entries.citations(citation.entry)]
            latest = max(one.timestamp for one in said)
            self.store.entries.update(citation.entry, timestamp=latest, mentioned_at=latest)

    def index(self, entry: Entry) -> None:
        """Files an entry under its handles. Called whenever its words may have changed."""
        claim = claim_of(entry)
        phrases: set[str] = set()
        about = evidence.evidence_handles(entry.resumen) if entry.tipo == Tipo.HYPOTHESIS else set()
        if entry.ruled_out or entry.tipo in (Tipo.DECISION, Tipo.DISCARD):
            sources = self.store.subjects.with_absorbed(entry)
            phrases = {phrase.handle_on(entry) for source in sources for phrase in guarded_phrases(source)}
            about |= {handle for source in sources for handle in package_handles(source)}
        if not entry.confirmed and entry.tipo not in PASSING_TIPOS:
            reminders = {phrase.handle_on(entry) for phrase in recalling_phrases(entry)} - phrases
            phrases |= {REMINDER + handle for handle in reminders}
        about |= file_handles(entry)
        self.store.subjects.put(entry, subject_handles(claim) | slot_handles(claim) | phrases | about, phrases)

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
            if self._rests_on_rewound_turns(citation.entry):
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
        """A discard that only points ("skip it") is about what the last reply drifted to, or the last prompt raised."""
        if event.tipo != Tipo.DISCARD or (event.subject and not _points(event.subject, exchange.user or "")):
            return event
        if not (earlier := next(iter(self.memory.log.before(exchange.n, 1, exchange.session)), None)):
            return event
        if len(alerts := self.memory.guard.alerts(first=earlier.n, last=earlier.n)) == 1 and alerts[0].entry.subject:
            return event._replace(subject=alerts[0].entry.subject, purpose=None, inferred=True)
        if event.subject or not 0 < len(earlier.user or "") < SHORT_MESSAGE:
            return event
        from bitacorista_tui.judge.statements import about

        return about(event, earlier.user or "")

    def _note_mentions(self, exchanges: list[Exchange]) -> None:
        """Restarts the decay of the guesses that they mention. Of a batch, only the newest can keep one fresh."""
        subjects, terms, seen = self.store.subjects, catalogue().terms, set[str]()
        newest = nlargest(LONGEST_ECHO, exchanges, key=lambda exchange: (exchange.timestamp, exchange.n))
        for age, exchange in enumerate(newest):
            here = {session_term(exchange.session)}
            asked = set(terms(exchange.user or "")) | here
            named, echoed = set(subjects.phrases.within(asked)), set(subjects.reminders.within(asked))
            if exchange.assistant and age < LONGEST_REPLY_ECHO:
                echoed.update(subjects.phrases.within(set(terms(exchange.assistant)) | here))
            # The user naming a guess revives it at any age. A mere echo only keeps a recent one alive.
            for phrases, since in ((named - seen, 0), (echoed - seen - named, exchange.n - LONGEST_ECHO)):
                if phrases:
                    subjects.mention_guesses(phrases, exchange.n, exchange.timestamp, since)
            seen |= named | echoed

    def _rests_on_rewound_turns(self, number: int) -> bool:
        actions = [change.action for change in self.store.journal.history(number)]
        if any(action.origin == Origin.PERSON and not action.undone and action.verb != "tag" for action in actions):
            return False
        return all(self.memory.log.get(citation.exchange).rewound for citation in self.store.entries.citations(number))

    def _unsay(self, number: int) -> list[int]:
        edges = [edge for edge in self.store.edges.touching(number) if edge.source == number]
        self.memory.review.release(number)
        for edge in edges:
            if edge.kind == Link.CONTRADICTS and edge.proposed:
                self.store.edges.remove(*edge[:3])
        state = "was" if self.memory.entries.get(number).ending else "estado"
        self.store.entries.update(number, **{state: Estado.INFERRED})
        self.index(self.memory.entries.get(number))
        return [edge.target for edge in edges if edge.kind == Link.SUPERSEDES]


def _points(subject: str, said: str) -> bool:
    """Whether the user did not say the subject, or said only "esa red"."""
    return subject not in said or (subject.partition(" ")[0] in WORDS["demonstrative"] and subject.islower())
