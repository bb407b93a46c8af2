"""The log of exchanges. Recording one stores it, its entries and its alerts in one transaction."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import Alert, Entry, Event, Exchange, Session, Turn
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory import listeners
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store.exchanges import LAST

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

PAGE = 500

Foreseen = Mapping[tuple[str, str | None], list[Event]]  # what the detector said of a prompt and the reply before it


class Outcome:
    ADDED = "added"
    UPDATED = "updated"  # its reply grew, or it was rewound
    KNOWN = "known"
    SKIPPED = "skipped"  # it is empty, or the person deleted it


class Recorded(NamedTuple):
    outcome: str
    exchange: Exchange | None = None
    entries: tuple[int, ...] = ()  # the numbers of those that it made or changed
    alerts: tuple[Alert, ...] = ()


class Processed(NamedTuple):
    exchange: Exchange
    entries: list[Entry]
    alerts: tuple[Alert, ...]


class Log:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.exchanges = memory.store.exchanges

    def process(
        self,
        user: str | None,
        assistant: str | None = None,
        *,
        session: int | None = None,
        n: int | None = None,
        detecting: bool = True,
    ) -> Processed:
        """Records an exchange given by hand, as number `n` if that is free. `undo` takes back only its entries."""
        turn = _cleaned(Turn(user, assistant))
        if not (turn.user or turn.assistant):
            raise Refusal("There is nothing to record: the message is empty.")
        with self.memory.action("process", Origin.DETECTOR):
            batch = _Batch(self.memory, [], None, session)
            taken = self.exchanges.get(n) if n else None
            if taken and _is_same(taken, turn):  # stored first, and processed now
                missed = self.memory.upkeep.unnoted(taken, self.detect(taken.user or "")) if detecting else []
                recorded = _update(self.memory, taken, turn)._replace(
                    entries=tuple(self.memory.notes.take(taken, missed))
                )
            else:
                recorded = batch.add(turn, 0 if taken else max(0, n or 0), detecting)
            batch.finish([recorded])
        assert recorded.exchange
        return Processed(recorded.exchange, self.memory.entries.many(recorded.entries), recorded.alerts)

    def record(
        self,
        turns: Iterable[Turn],
        source: str | None = None,
        *,
        session: int | None = None,
        foreseen: Foreseen | None = None,
    ) -> list[Recorded]:
        """Stores a batch in one transaction. A turn whose key is known updates that exchange, if it adds anything."""
        self.memory.tracks.refresh()  # so that the guard knows what a teammate has just ruled out
        cleaned = list(map(_cleaned, turns))
        with self.memory.action("capture", Origin.DETECTOR, undoable=False):
            batch = _Batch(self.memory, cleaned, clean(source), session, foreseen)
            results = list(map(batch.record, cleaned))
            batch.finish(results)
        return results

    def reply(self, n: int, assistant: str) -> Recorded:
        """Adds the reply to an exchange that was stored without one."""
        with self.memory.action("capture", Origin.DETECTOR, undoable=False):
            return _update(self.memory, self.get(n), Turn(None, clean(assistant)))

    def detect(self, user: str, reply_before: str | None = None) -> list[Event]:
        """The events in a message, in this memory's mode and with its packs. Stores nothing."""
        from bitacorista_tui.judge.statements import detect

        return detect(user, reply_before, project=self.memory.is_project, packs=self.memory.packs)

    def get(self, n: int) -> Exchange:
        if not 0 < n < LAST or (exchange := self.exchanges.get(n)) is None:
            raise NotFound(f"There is no exchange {n}. `bitacorista exchanges` lists them.")
        return exchange

    def after(self, n: int = 0, limit: int | None = None, session: int | None = None) -> list[Exchange]:
        """The first ones above `n`, oldest first."""
        return self.exchanges.after(n, limit, session)

    def before(self, n: int | None = None, limit: int | None = None, session: int | None = None) -> list[Exchange]:
        """The last ones below `n`, or the last of all, oldest first."""
        return self.exchanges.before(n or LAST, limit, session)

    def every(self, session: int | None = None) -> Iterator[Exchange]:
        """Oldest first, a page at a time."""
        n = 0
        while page := self.after(n, PAGE, session):
            yield from page
            n = page[-1].n

    def count(self) -> int:
        return self.exchanges.count()

    def count_by_day(self, since: float) -> dict[str, int]:
        """By local date, such as 2026-03-01."""
        return self.exchanges.count_by_day(since)


class _Thread(NamedTuple):
    """Where a conversation stands."""

    session: Session
    last_reply: str | None


class _Batch:
    """What several turns share, so that it is read and written once."""

    def __init__(
        self,
        memory: Memory,
        turns: list[Turn],
        source: str | None,
        session: int | None,
        foreseen: Foreseen | None = None,
    ) -> None:
        self.memory = memory
        self.source = source
        self.foreseen = foreseen or {}
        self.session = memory.sessions.get(session) if session else None
        self.project, self.packs = memory.is_project, memory.packs
        self.known = memory.store.exchanges.known(turn.key for turn in turns if turn.key)
        self.threads: dict[str | None, _Thread] = {}
        self.last_active: dict[int, float] = {}

    def record(self, turn: Turn) -> Recorded:
        if not (turn.user or turn.assistant):
            return Recorded(Outcome.SKIPPED)
        if turn.key not in self.known:
            return self.add(turn)
        if (n := self.known[turn.key]) is None:
            return Recorded(Outcome.SKIPPED)
        recorded = _update(self.memory, self.memory.log.get(n), turn)
        if recorded.exchange and (thread := self.threads.get(turn.conversation)):
            self.threads[turn.conversation] = thread._replace(last_reply=recorded.exchange.assistant)
        return recorded

    def finish(self, results: list[Recorded]) -> None:
        for session, timestamp in self.last_active.items():
            self.memory.store.sessions.touch(session, timestamp)
        listeners.announce(self.memory, [number for result in results for number in result.entries])

    def add(self, turn: Turn, n: int = 0, detecting: bool = True) -> Recorded:
        memory = self.memory
        timestamp = memory.clock() if turn.timestamp is None else turn.timestamp
        session, reply_before = self._thread(turn, timestamp)
        key = turn.key or os.urandom(12).hex()
        said = (turn.user, turn.assistant, self.source or turn.client, turn.rewound, turn.dated, turn.voice)
        exchange = memory.store.exchanges.add(key, Exchange(n, session.id, timestamp, *said))
        self.known[key] = exchange.n
        self.last_active[session.id] = last_active = max(timestamp, session.last_active)
        self.threads[turn.conversation] = _Thread(session._replace(last_active=last_active), turn.assistant)

        events = self._events(turn.user, reply_before) if turn.user and detecting else []
        entries = memory.notes.take(exchange, events)
        return Recorded(Outcome.ADDED, exchange, tuple(entries), tuple(memory.guard.watch(exchange)))

    def _events(self, user: str, reply_before: str | None) -> list[Event]:
        if (events := self.foreseen.get((user, reply_before))) is not None:
            return events
        from bitacorista_tui.judge.statements import detect

        return detect(user, reply_before, project=self.project, packs=self.packs)

    def _thread(self, turn: Turn, timestamp: float) -> _Thread:
        thread = self.threads.get(turn.conversation)
        if thread is None and (latest := self.session or self.memory.store.sessions.latest_of(turn.conversation)):
            last = self.memory.log.before(limit=1, session=latest.id)
            thread = _Thread(latest, last[0].assistant if last else None)
        if thread and self.session:
            return thread
        session = self.memory.sessions.continued(thread.session if thread else None, turn, timestamp)
        return _Thread(session, thread.last_reply if thread else None)


def _cleaned(turn: Turn) -> Turn:
    return turn._replace(user=clean(turn.user), assistant=clean(turn.assistant))


def _is_same(stored: Exchange, turn: Turn) -> bool:
    """The same message, with a reply that at most continues the stored one."""
    replies = sorted((stored.assistant or "", turn.assistant or ""), key=len)
    return stored.user == turn.user and replies[1].startswith(replies[0])


def _update(memory: Memory, stored: Exchange, turn: Turn) -> Recorded:
    """A shorter copy of a reply never replaces a longer one."""
    reply_grew = turn.assistant is not None and turn.assistant not in (stored.assistant or "")
    now_rewound = turn.rewound and not stored.rewound
    if not (reply_grew or now_rewound):
        return Recorded(Outcome.KNOWN, stored)
    exchange = stored._replace(
        assistant=turn.assistant if reply_grew else stored.assistant, rewound=stored.rewound or turn.rewound
    )
    memory.store.exchanges.update(exchange)
    memory.store.sessions.touch(exchange.session, exchange.timestamp)
    entries = memory.notes.rewind(exchange) if now_rewound else []
    return Recorded(
        Outcome.UPDATED, exchange, tuple(entries), tuple(memory.guard.watch(exchange) if reply_grew else ())
    )
