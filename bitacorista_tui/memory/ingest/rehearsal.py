"""Does ahead of the writer, outside its transaction and often in a worker, whatever depends on text alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.language.terms import index_terms
from bitacorista_tui.memory.ingest.judging import Mode, events_in
from bitacorista_tui.memory.ingest.parcels import Errand, Parcel, of_files
from bitacorista_tui.store.facade import Store
from bitacorista_tui.store.keywords import entry_text
from bitacorista_tui.system import foresight, wording

if TYPE_CHECKING:
    from bitacorista_tui.system.worker import Stop, Tell

Rehearsed = tuple[list[Parcel], foresight.Results]


def work_ahead(
    tell: Tell, stop: Stop, errands: list[Errand], most_turns: int, path: str, mode: Mode, language: str
) -> None:
    """While the writer keeps up, it is left the index terms to make, so that neither process waits for the other."""
    wording.speak(language)
    backlog = 0

    def has_time() -> bool:
        return backlog > 0

    with closing(Store(path)) as store:
        for load in rehearsed(of_files(errands, most_turns), store, mode, has_time):
            backlog = tell(load)


def rehearsed(
    loads: Iterable[list[Parcel]], store: Store, mode: Mode, has_time: Callable[[], bool] = lambda: True
) -> Iterator[Rehearsed]:
    """Each load, with the results that writing its new turns will ask for."""
    turns = [Turn(None)]
    for load in loads:
        turns = [turns[-1], *(turn for parcel in load for turn in parcel.turns)]
        known = store.exchanges.known(turn.key or "" for turn in turns) if store.exists else {}
        results: foresight.Results = {}
        if new := [(before, turn) for before, turn in pairwise(turns) if turn.key not in known]:
            with suppress(Exception), foresight.keeping(results):  # the writer will meet a fault again, and record it
                events = _judge(new, mode)
                if has_time():
                    _index([turn for _, turn in new], events)
        yield load, results


def _judge(new: list[tuple[Turn, Turn]], mode: Mode) -> list[Event]:
    """One step at a time for them all, which keeps each step in the processor's caches."""
    # Imported late, so that a worker is started before its parent loads them.
    from bitacorista_tui.judge.relations.claims import claim_of
    from bitacorista_tui.judge.relations.rivalry import tone_of
    from bitacorista_tui.judge.replies.passages import BRIEF, terms_in
    from bitacorista_tui.judge.statements import detect_each

    messages = [
        (turn.user, before.assistant if before.conversation == turn.conversation else None)
        for before, turn in new
        if turn.user and turn.voice != Voice.FOREIGN
    ]
    said = []
    for message, events in zip(messages, detect_each(messages, project=mode.is_project, packs=mode.packs), strict=True):
        foresight.foresee(events_in, (*message, mode), events)
        said += [(event, message[0]) for event in events]
    for event, user in said:
        if (claim := claim_of(event)).terms:
            tone_of(event, claim, user)
    for _, turn in new:
        if turn.assistant and len(turn.assistant) <= BRIEF:
            terms_in(turn.assistant)
    return [event for event, _ in said]


def _index(turns: list[Turn], events: list[Event]) -> None:
    for text in (text for turn in turns for text in (turn.user, turn.assistant) if text):
        index_terms(text)
    for event in events:
        index_terms(entry_text(event.summary, event.subject, event.purpose, event.reason, event.quote, event.question))
