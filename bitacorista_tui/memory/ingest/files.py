"""Stores the parcels of any number of files, in order, and remembers how far each file was read."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.ingest import parcels
from bitacorista_tui.memory.ingest.dedupe import Dedupe
from bitacorista_tui.memory.ingest.log import TurnBatch
from bitacorista_tui.memory.ingest.parcels import Errand, Parcel
from bitacorista_tui.memory.ingest.rehearsal import Rehearsed, rehearsed, work_ahead
from bitacorista_tui.memory.ingest.report import IngestReport
from bitacorista_tui.memory.ingest.writer import Manner
from bitacorista_tui.sources.files import Found, Source, project_path
from bitacorista_tui.sources.provenance import Provenance
from bitacorista_tui.store.database import IN_MEMORY
from bitacorista_tui.store.sources import Bookmark
from bitacorista_tui.system import foresight, wording

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.system.worker import Stop

Progress = Callable[[int, int], object]  # bytes done, and in all

LONG_RUN = 600_000  # bytes that repay starting a worker
LARGEST_LOAD = 1000  # turns


def unread(found: Found, bookmark: Bookmark | None) -> Found | None:
    """What of it has changed since the bookmark, if anything."""
    if found.chats is not None:
        return found.without(parcels.chats_read(bookmark))
    return None if bookmark and bookmark.version == found.version() else found


class Ingest:
    """One run. A bad file costs only itself; a fault of the memory ends the run."""

    def __init__(
        self,
        memory: Memory,
        progress: Progress | None = None,
        stop: Stop | None = None,
        *,
        judging: bool = True,
        trusting: bool = False,
    ) -> None:
        """Without `judging`, exchanges are only stored, and wait. With `trusting`, every file is the person's."""
        self.memory = memory
        self.report = IngestReport()
        self.stopped = stop or (lambda: False)
        # A run that can be stopped has someone beside it, who may want to write too.
        self._most_turns = parcels.MOST_TURNS if stop else LARGEST_LOAD
        self.manner = Manner(judging=judging)
        self._progress = progress or (lambda done, total: None)
        self._provenance = Provenance(trusting)
        self._dedupe: Dedupe | None = None  # of the file that is being stored

    def errand(self, found: Found, *, named: bool = False, resume: bool = True) -> Errand | None:
        """With `resume`, for only what has changed since the last time: None if nothing has."""
        version, bookmark = found.version(), self.memory.store.sources.bookmark(found.path) if resume else None
        if (rest := unread(found, bookmark)) is None:
            return None
        return Errand(found.path, found.size, named, self._provenance.voice(found.path), version, bookmark, rest.chats)

    def files(self, wanted: Iterable[Errand | None]) -> None:
        errands = deque(filter(None, wanted))
        done, total = 0, sum(errand.size for errand in errands)
        with closing(self._loads(errands, total)) as loads:
            for load, foreseen in loads:
                if self.stopped():
                    return
                with foresight.keeping(foreseen):
                    self._store(load)
                for report in (parcel.report for parcel in load if parcel.report):
                    self.report.add_reading(report)
                    done += errands.popleft().size
                begun = 0 if load[-1].report else int(errands[0].size * min(1, load[-1].done))
                self._progress(done + begun, total)

    def source(self, source: Source) -> None:
        for parcel in parcels.of_source(source, self.report):
            self._store([parcel])

    def _loads(self, errands: deque[Errand], size: int) -> Generator[Rehearsed]:
        """From a worker, if one pays and for as long as it lasts. Reading a file again stores nothing twice."""
        memory = self.memory
        if not (errands and self.manner.judging):
            yield from ((load, {}) for load in parcels.of_files(list(errands)))
            return
        mode = memory.log.mode
        if size >= LONG_RUN and (os.cpu_count() or 1) > 1 and memory.path != IN_MEMORY:
            from bitacorista_tui.system.worker import Worker

            setting = (self._most_turns, memory.path, mode, wording.spoken())
            with suppress(Refusal), Worker(work_ahead, list(errands), *setting) as worker:
                yield from worker
        yield from rehearsed(parcels.of_files(list(errands), self._most_turns), memory.store, mode)

    def _store(self, load: list[Parcel]) -> None:
        store = self.memory.store
        if filled := [parcel for parcel in load if parcel.turns]:
            store.create()  # or the first read would make an empty memory to answer from
            self.report.count(self.memory.log.write(*map(self._batch, filled)))
        marks = {parcel.errand.path: parcel.bookmark for parcel in load if parcel.errand and parcel.bookmark}
        if marks and store.exists:
            with store.write():
                for path, bookmark in marks.items():
                    store.sources.set_bookmark(path, bookmark)

    def _batch(self, parcel: Parcel) -> TurnBatch:
        path = str(parcel.errand.path) if parcel.errand else None
        if self._dedupe is None or self._dedupe.path != path:
            self._dedupe = Dedupe(self.memory, path)
        inside = partial(project_path, folder=self.memory.folder or os.getcwd())
        turns = [turn._replace(files=tuple(map(inside, turn.files))) if turn.files else turn for turn in parcel.turns]
        settle = partial(self._dedupe.settled, wordings=parcel.wordings)
        return TurnBatch(turns, self.manner._replace(source=parcel.source), settle)
