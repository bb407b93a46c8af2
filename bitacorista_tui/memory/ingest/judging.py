"""Finds an exchange's entries and alerts: as it is stored, or afterwards if that might not end well."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Busy
from bitacorista_tui.domain.records import Event, Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory import listeners
from bitacorista_tui.memory.ingest.report import IngestReport, Recorded, TurnOutcome
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.system.foresight import foreseeable
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

HOOK_ATTEMPTS = 2  # the first may only have met a lock


class Failure(NamedTuple):
    """An exchange that is stored and searchable, but could not be judged."""

    exchange: int
    cause: str


class Mode(NamedTuple):
    """How a memory has its messages judged."""

    is_project: bool
    packs: tuple[str, ...]


@foreseeable
def events_in(user: str, reply_before: str | None, mode: Mode) -> list[Event]:
    from bitacorista_tui.judge.statements import detect

    return detect(user, reply_before, project=mode.is_project, packs=mode.packs)


def judged(memory: Memory, recorded: Recorded, events: list[Event] | None) -> Recorded:
    """With its entries and alerts. `events` is None when only the reply is new."""
    outcome, exchange, entries, *_ = recorded
    assert exchange
    if events is not None:
        entries += tuple(memory.notes.take(exchange, events))
    return Recorded(outcome, exchange, entries, tuple(memory.guard.watch(exchange)))


def cause_of(error: Exception) -> str:
    return one_line(clean(f"{type(error).__name__}: {error}"[:2000]) or "", 200)


def failures(memory: Memory) -> list[Failure]:
    return [
        Failure(n, fault or t("judging it took longer than a hook may run"))
        for n, attempts, fault in memory.store.exchanges.unjudged()
        if fault or attempts >= HOOK_ATTEMPTS
    ]


def judge_waiting(memory: Memory, report: IngestReport, stop: Callable[[], bool], *, failed_too: bool = False) -> None:
    """Judges the exchanges that were stored unjudged, oldest first. What has failed is left, unless `failed_too`."""
    exchanges = memory.store.exchanges
    for n, attempts, fault in exchanges.unjudged():
        if stop():
            return
        if not failed_too and (fault or attempts >= HOOK_ATTEMPTS):
            continue
        with memory.store.write():
            exchanges.count_attempt(n)
        try:
            report.count_judged(_judge_stored(memory, n))
        except Busy:
            raise
        except Exception as error:
            with memory.store.write():
                exchanges.await_judging(n, False, cause_of(error))
            report.unjudged += 1


def _judge_stored(memory: Memory, n: int) -> Recorded:
    exchanges = memory.store.exchanges
    exchange: Exchange | None = exchanges.get(n)
    # Detecting comes before the transaction, so that a slow turn locks nobody out.
    events = memory.log.detect(exchange.user, exchanges.reply_before(exchange)) if exchange and exchange.user else []
    with memory.action("capture", Origin.DETECTOR, undoable=False):
        if (with_prompt := exchanges.claim_for_judging(n)) is None:
            return Recorded(TurnOutcome.SKIPPED)
        recorded = judged(memory, Recorded(TurnOutcome.KNOWN, exchanges.get(n)), events if with_prompt else None)
        listeners.announce(memory, list(recorded.entries))
    return recorded
