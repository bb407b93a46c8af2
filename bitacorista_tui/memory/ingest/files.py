"""Stores the parcels of any number of files, in order, and remembers how far each file was read."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.ingest import parcels
from bitacorista_tui.memory.ingest.dedupe import Dedupe
from bitacorista_tui.memory.ingest.parcels import Errand, Parcel
from bitacorista_tui.memory.ingest.report import IngestReport
from bitacorista_tui.memory.ingest.writer import Manner
from bitacorista_tui.sources.files import Found, Source, project_path
from bitacorista_tui.sources.provenance import Provenance
from bitacorista_tui.store.database import IN_MEMORY
from bitacorista_tui.store.sources import Bookmark
from bitacorista_tui.system import wording

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.system.worker import Stop

Progress = Callable[[int, int], object]  # bytes done, and in all

LONG_RUN = 500_000  # bytes that repay starting a worker
MOST_WORKERS = 2  # more would only wait for the one writer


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
        self.manner = Manner(judging=judging)
        self._progress = progress or (lambda done, total: None)
        self._provenance = Provenance(trusting)

    def errand(self, found: Found, *, named: bool = False, resume: bool = True) -> Errand | None:
        """With `resume`, for only what has changed since the last time: None if nothing has."""
        version, bookmark = found.version(), self.memory.store.sources.bookmark(found.path) if resume else None
        if (rest := unread(found, bookmark)) is None:
            return None
        return Errand(found.path, found.size, named, self._provenance.voice(found.path), version, bookmark, rest.chats)

    def files(self, wanted: Iterable[Errand | None]) -> None:
        errands = [errand for errand in wanted if errand]
        done, total = 0, sum(errand.size for errand in errands)
        with ExitStack() as stack:
            for errand, ahead in zip(errands, cycle(self._workers(errands, total, stack))):
                dedupe = Dedupe(self.memory, str(errand.path))
                for parcel in self._parcels(errand, ahead):
                    if self.stopped():
                        return
                    self._store(parcel, dedupe)
                    if parcel.bookmark and self.memory.exists:
                        with self.memory.store.write():
                            self.memory.store.sources.set_bookmark(errand.path, parcel.bookmark)
                    self._progress(done + int(errand.size * min(1, parcel.done)), total)
                done += errand.size

    def source(self, source: Source) -> None:
        dedupe = Dedupe(self.memory)
        for parcel in parcels.of_source(source, self.report):
            self._store(parcel, dedupe)

    def _workers(self, errands: list[Errand], total: int, stack: ExitStack) -> list[Iterator[Any]]:
        """What each will tell. They take the files by turns."""
        memory = self.memory
        count = min(MOST_WORKERS, (os.cpu_count() or 1) - 1, len(errands))  # the writer needs a core too
        if not count or total < LONG_RUN or not self.manner.judging or memory.path == IN_MEMORY:
            return [iter(())]
        from bitacorista_tui.system.worker import Worker

        setting = (memory.path, {"project": memory.is_project, "packs": memory.packs}, wording.spoken())
        workers = (Worker(parcels.work_ahead, errands[first::count], *setting) for first in range(count))
        return [iter(stack.enter_context(worker)) for worker in workers]

    def _parcels(self, errand: Errand, ahead: Iterator[Any]) -> Iterator[Parcel]:
        """From a worker, if there is one and it lasts. Reading a file again stores nothing twice."""
        with suppress(Refusal):
            for told in ahead:
                if isinstance(told, IngestReport):
                    self.report.add_reading(told)
                    return
                yield told
        yield from parcels.of_file(errand, self.report)

    def _store(self, parcel: Parcel, dedupe: Dedupe) -> None:
        if not parcel.turns:
            return
        inside = partial(project_path, folder=self.memory.folder or os.getcwd())
        turns = [turn._replace(files=tuple(map(inside, turn.files))) if turn.files else turn for turn in parcel.turns]
        manner = self.manner._replace(source=parcel.source, foreseen=parcel.foreseen)
        self.report.count(self.memory.log.write(turns, manner, partial(dedupe.settled, wordings=parcel.wordings)))
