"""A worker's part in an ingest: it reads the files, and does ahead of the writer whatever depends on text alone."""

from __future__ import annotations

from contextlib import closing, suppress
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.judge.relations.rivalry import tone_of
from bitacorista_tui.judge.replies.passages import BRIEF, terms_in
from bitacorista_tui.language.terms import index_terms
from bitacorista_tui.memory.ingest import parcels
from bitacorista_tui.memory.ingest.judging import Mode, events_in
from bitacorista_tui.store.facade import Store
from bitacorista_tui.store.keywords import entry_text
from bitacorista_tui.system import foresight, wording

if TYPE_CHECKING:
    from bitacorista_tui.system.worker import Stop, Tell


def work_ahead(tell: Tell, stop: Stop, errands: list[parcels.Errand], path: str, mode: Mode, language: str) -> None:
    """Tells each load of parcels, with the results that writing it will ask for."""
    wording.speak(language)
    before = Turn(None)
    with closing(Store(path)) as store:
        for load in parcels.of_files(errands):
            turns = [turn for parcel in load for turn in parcel.turns]
            known = store.exchanges.known(turn.key or "" for turn in turns) if store.exists else {}
            with foresight.keeping({}) as results:
                for turn in turns:
                    if turn.key not in known:
                        with suppress(Exception):  # the writer will meet it again, and record it
                            _rehearse(
                                turn, before.assistant if before.conversation == turn.conversation else None, mode
                            )
                    before = turn
            tell((load, results))


def _rehearse(turn: Turn, reply_before: str | None, mode: Mode) -> None:
    for text in filter(None, (turn.user, turn.assistant)):
        index_terms(text)
    if turn.voice == Voice.FOREIGN:
        return
    if turn.assistant and len(turn.assistant) <= BRIEF:
        terms_in(turn.assistant)
    for event in events_in(turn.user, reply_before, mode) if turn.user else ():
        index_terms(entry_text(event.summary, event.subject, event.purpose, event.reason, event.quote, event.question))
        if (claim := claim_of(event)).terms:
            tone_of(event, claim, turn.user or "")
