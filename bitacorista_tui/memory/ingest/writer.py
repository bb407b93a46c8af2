"""Writes turns inside one transaction: a new one is added, and a known one is brought up to date."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.records import Event, Exchange, SessionRecord, Turn
from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.memory import listeners
from bitacorista_tui.memory.ingest.judging import events_in, judged
from bitacorista_tui.memory.ingest.report import Recorded, TurnOutcome
from bitacorista_tui.system.times import DAY

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

CLOCK_SLACK = 60  # seconds by which two times for one turn may differ


class Manner(NamedTuple):
    """How turns are to be written."""

    source: str | None = None
    session: int | None = None  # None lets each conversation have its own
    judging: bool = True  # False leaves them waiting to be judged
    fault: str | None = None  # why they could not be judged


class _Thread(NamedTuple):
    """Where a conversation stands."""

    session: SessionRecord
    last_reply: str | None


class TurnWriter:
    """Holds what several turns share, so that it is read and written once. Their text is clean already."""

    def __init__(self, memory: Memory, manner: Manner) -> None:
        self.memory, self.manner, self.exchanges = memory, manner, memory.store.exchanges
        self._session = memory.sessions.get(manner.session) if manner.session else None
        self._mode = memory.log.mode
        self._known: dict[str | None, int | None] = {}
        self._threads: dict[str | None, _Thread] = {}
        self._last_active: dict[int, float] = {}
        self._redated: set[int] = set()  # sessions

    def write(self, turns: list[Turn]) -> list[Recorded]:
        self._known.update(self.exchanges.known(turn.key for turn in turns if turn.key).items())
        results = list(map(self._write, turns))
        kept = [turn for turn, result in zip(turns, results, strict=True) if result.exchange]
        for conversation, title in {turn.conversation: turn.title for turn in kept if turn.title}.items():
            if conversation:
                self.memory.sessions.entitle(conversation, title)
        return self.finish(results)

    def finish(self, results: list[Recorded]) -> list[Recorded]:
        for session, timestamp in self._last_active.items():
            self.memory.store.sessions.touch(session, timestamp)
        for session in self._redated:
            self.memory.store.sessions.refit(session)
        listeners.announce(self.memory, [number for result in results for number in result.entries])
        return results

    def add(self, turn: Turn, n: int = 0, detecting: bool = True) -> Recorded:
        timestamp, dated = self._time(turn)
        session, reply_before = self._thread(turn, timestamp)
        key = turn.key or os.urandom(12).hex()
        said = (turn.user, turn.assistant, self.manner.source or turn.client, turn.rewound, dated, turn.voice)
        exchange = self.exchanges.add(key, Exchange(n, session.id, timestamp, *said))
        self.exchanges.add_files(exchange.n, turn.files)
        self._known[key] = exchange.n
        self._last_active[session.id] = last_active = max(timestamp, session.last_active)
        self._threads[turn.conversation] = _Thread(session._replace(last_active=last_active), turn.assistant)
        return self._judged(Recorded(TurnOutcome.ADDED, exchange), reply_before, detecting)

    def update(self, stored: Exchange, turn: Turn) -> Recorded:
        """Takes what a later reading adds: more of the reply, its files, a rewind, a truer time or a surer voice."""
        if turn.voice == Voice.FOREIGN != stored.voice and stored.source != self.manner.source:
            return Recorded(TurnOutcome.KNOWN, stored)
        self.exchanges.add_files(stored.n, turn.files)
        now_own = turn.voice == Voice.OWN != stored.voice and turn.user is not None
        was_retold = now_own and stored.voice == Voice.RELAYED
        reply_grew = was_retold or len(turn.assistant or "") > len(stored.assistant or "")
        exchange = self._mended(stored, turn)._replace(
            assistant=turn.assistant if reply_grew else stored.assistant,
            rewound=stored.rewound or turn.rewound,
            voice=turn.voice if now_own else stored.voice,
            session=self._thread(turn, stored.timestamp).session.id if was_retold else stored.session,
        )
        if exchange == stored:
            return Recorded(TurnOutcome.KNOWN, stored)
        self.exchanges.update(exchange, reworded=reply_grew)
        self.memory.store.sessions.touch(exchange.session, exchange.timestamp)
        entries = self.memory.notes.rewind(exchange) if exchange.rewound != stored.rewound else []
        if (exchange.timestamp, exchange.dated) != (stored.timestamp, stored.dated):
            self.memory.notes.retime(exchange)
            self._redated.add(exchange.session)
        recorded = Recorded(TurnOutcome.UPDATED, exchange, tuple(entries))
        if now_own:
            return self._judged(recorded, self.exchanges.reply_before(exchange), True)
        return self._judged(recorded, None, False) if reply_grew else recorded

    def _write(self, turn: Turn) -> Recorded:
        if not (turn.user or turn.assistant):
            return Recorded(TurnOutcome.SKIPPED)
        if turn.key not in self._known:
            return self.add(turn)
        if (n := self._known[turn.key]) is None:
            return Recorded(TurnOutcome.SKIPPED)
        recorded = self.update(self.memory.log.get(n), turn)
        if recorded.exchange and (thread := self._threads.get(turn.conversation)):
            self._threads[turn.conversation] = thread._replace(last_reply=recorded.exchange.assistant)
        return recorded

    def _time(self, turn: Turn) -> tuple[float, bool]:
        """Nothing is stored in the future, where it would outrank all that is said until then."""
        now = self.memory.clock()
        if turn.timestamp is None:
            return now, turn.dated
        return min(turn.timestamp, now), turn.dated and turn.timestamp < now + DAY

    def _mended(self, stored: Exchange, turn: Turn) -> Exchange:
        """A time only ever moves back, since a turn that was stored without its own got the time of reading."""
        timestamp, dated = self._time(turn)
        if dated and turn.timestamp and (not stored.dated or timestamp < stored.timestamp - CLOCK_SLACK):
            return stored._replace(timestamp=min(timestamp, stored.timestamp), dated=True)
        if not dated and stored.dated and stored.source == self.manner.source:
            return stored._replace(timestamp=min(timestamp, stored.timestamp), dated=False)
        return stored

    def _judged(self, recorded: Recorded, reply_before: str | None, with_prompt: bool) -> Recorded:
        exchange, manner = recorded.exchange, self.manner
        assert exchange
        if exchange.voice == Voice.FOREIGN:
            return recorded
        if not manner.judging:
            self.exchanges.await_judging(exchange.n, with_prompt, manner.fault)
            return recorded._replace(fault=manner.fault)
        events: list[Event] | None = [] if recorded.outcome == TurnOutcome.ADDED else None
        if with_prompt and exchange.user:
            events = events_in(exchange.user, reply_before, self._mode)
        return judged(self.memory, recorded, events)

    def _thread(self, turn: Turn, timestamp: float) -> _Thread:
        thread = self._threads.get(turn.conversation)
        if thread is None and (latest := self._session or self.memory.store.sessions.latest_of(turn.conversation)):
            last = self.memory.log.before(limit=1, session=latest.id)
            thread = _Thread(latest, last[0].assistant if last else None)
        if thread and self._session:
            return thread
        session = self.memory.sessions.continued(thread.session if thread else None, turn, timestamp)
        return _Thread(session, thread.last_reply if thread else None)
