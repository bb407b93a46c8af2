"""The log of exchanges. Recording one stores it, its entries and its alerts in one transaction."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Busy, NotFound, Refusal
from bitacorista_tui.domain.records import SESSION_GAP, Alert, Entry, Event, Exchange, Turn
from bitacorista_tui.domain.vocabulary import Origin, Voice
from bitacorista_tui.memory.ingest.judging import Mode, cause_of, events_in
from bitacorista_tui.memory.ingest.report import Recorded
from bitacorista_tui.memory.ingest.writer import Manner, TurnWriter
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store.exchanges import LAST
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

PAGE = 500
_RECENT = 20


class Processed(NamedTuple):
    exchange: Exchange
    entries: list[Entry]
    alerts: tuple[Alert, ...]


class TurnBatch(NamedTuple):
    turns: list[Turn]  # `cleaned` already
    manner: Manner
    settle: Callable[[list[Turn]], list[Turn]] = list  # may change their keys, inside the transaction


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
        voice: Voice = Voice.OWN,
    ) -> Processed:
        """Records an exchange given by hand, as number `n` if that is free. `undo` takes back only its entries.

        What an agent relays is not stored again if a hook or a transcript has just given the same prompt.
        """
        turn = cleaned(Turn(user, assistant, voice=voice))
        if not (turn.user or turn.assistant):
            raise Refusal(t("There is nothing to record: the message is empty."))
        if voice == Voice.RELAYED and (witnessed := self._witnessed(turn)):
            citations = self.memory.store.entries.citations_between(witnessed.n, witnessed.n)
            return Processed(witnessed, self.memory.entries.many(citation.entry for citation in citations), ())

        def write(manner: Manner) -> list[Recorded]:
            with self.memory.action("process", Origin.DETECTOR, undoable=voice == Voice.OWN):
                writer, taken = TurnWriter(self.memory, manner), self.exchanges.get(n) if n else None
                if not (taken and _is_same(taken, turn)):
                    return writer.finish([writer.add(turn, 0 if taken else max(0, n or 0), detecting)])
                recorded = writer.update(taken, turn)  # stored first, and processed now
                if detecting and manner.judging:
                    missed = self.memory.rescan.unnoted(taken, self.detect(taken.user or ""))
                    recorded = recorded._replace(entries=tuple(self.memory.notes.take(taken, missed)))
                return writer.finish([recorded])

        (recorded,) = _despite_faults(write, Manner(session=session))
        assert recorded.exchange
        if recorded.fault:
            import logging

            warning = t("Exchange {} is stored, but could not be judged: {}", recorded.exchange.n, recorded.fault)
            logging.getLogger("bitacorista_tui").warning("%s", warning)
        return Processed(recorded.exchange, self.memory.entries.many(recorded.entries), recorded.alerts)

    def record(self, turns: Iterable[Turn], source: str | None = None) -> list[Recorded]:
        """Stores them in one transaction. A turn whose key is known updates that exchange, if it adds anything."""
        return self.write(TurnBatch(list(map(cleaned, turns)), Manner(clean(source))))

    def write(self, *batches: TurnBatch) -> list[Recorded]:
        """In one transaction or, if that fails, a turn at a time, so that a bad one costs no other."""
        self.memory.tracks.refresh()  # so that the guard knows what a teammate has just ruled out
        if sum(len(batch.turns) for batch in batches) > 1:
            try:
                return self._write(batches)
            except Busy:
                raise
            except Exception:
                pass
        singles = (batch._replace(turns=[turn]) for batch in batches for turn in batch.turns)
        return [one for batch in singles for one in _despite_faults(partial(self._write_as, batch), batch.manner)]

    def reply(self, n: int, assistant: str) -> Recorded:
        """Adds the reply to an exchange that was stored without one."""
        voice = self.get(n).voice
        return self.record([Turn(None, assistant, self.exchanges.key_of(n), voice=voice)])[0]

    @property
    def mode(self) -> Mode:
        return Mode(self.memory.is_project, tuple(self.memory.packs))

    def detect(self, user: str, reply_before: str | None = None) -> list[Event]:
        """The events in a message, in this memory's mode. Stores nothing."""
        return events_in(user, reply_before, self.mode)

    def get(self, n: int) -> Exchange:
        if not 0 < n < LAST or (exchange := self.exchanges.get(n)) is None:
            raise NotFound(t("There is no exchange {}. `bitacorista exchanges` lists them.", n))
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

    def files(self, n: int) -> list[str]:
        """The paths that the assistant changed in an exchange."""
        return self.exchanges.files(n)

    def count(self) -> int:
        return self.exchanges.count()

    def count_by_day(self, since: float) -> dict[str, int]:
        """By local date, such as 2026-03-01."""
        return self.exchanges.count_by_day(since)

    def _write(self, batches: Iterable[TurnBatch]) -> list[Recorded]:
        with self.memory.action("capture", Origin.DETECTOR, undoable=False):
            written = (TurnWriter(self.memory, manner).write(settle(turns)) for turns, manner, settle in batches)
            return [recorded for results in written for recorded in results]

    def _write_as(self, batch: TurnBatch, manner: Manner) -> list[Recorded]:
        return self._write([batch._replace(manner=manner)])

    def _witnessed(self, turn: Turn) -> Exchange | None:
        self.memory.capture.catch_up()
        said = (turn.user or "").split()
        for exchange in reversed(self.exchanges.latest(_RECENT, self.memory.clock() - SESSION_GAP)):
            if said and exchange.source and exchange.voice == Voice.OWN and (exchange.user or "").split() == said:
                return exchange
        return None


def cleaned(turn: Turn, voice: Voice | None = None) -> Turn:
    return turn._replace(user=clean(turn.user), assistant=clean(turn.assistant), voice=voice or turn.voice)


def _despite_faults(write: Callable[[Manner], list[Recorded]], manner: Manner) -> list[Recorded]:
    """If judging fails, the turn is stored without it. A fault of the memory itself fails again, and is raised."""
    try:
        return write(manner)
    except Busy:
        raise
    except Exception as error:
        return write(manner._replace(judging=False, fault=cause_of(error)))


def _is_same(stored: Exchange, turn: Turn) -> bool:
    """The same message, with a reply that at most continues the stored one."""
    replies = sorted((stored.assistant or "", turn.assistant or ""), key=len)
    return stored.user == turn.user and replies[1].startswith(replies[0])
