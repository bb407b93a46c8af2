"""Reads files into the log, a short batch of whole exchanges at a time, and remembers how far it got."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.memory.ingest import dedupe as twins
from bitacorista_tui.memory.ingest.report import Report
from bitacorista_tui.memory.intake import LONGEST_MESSAGE
from bitacorista_tui.sources.files import Source, sources_in
from bitacorista_tui.sources.reading import Checkpoint, Reading, UnknownFormat
from bitacorista_tui.store.sources import Bookmark

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.ingest.foresight import Foresight, Question
    from bitacorista_tui.memory.ingest.log import Foreseen

Progress = Callable[[int, int], object]  # bytes done, and in all
Stop = Callable[[], bool]

# Small enough that other writers never wait long.
BATCH_TURNS = 200
BATCH_CHARACTERS = 2_000_000
LONG_RUN = 1_000_000  # bytes
_FINGERPRINT_BYTES = 2048


def version_of(path: os.PathLike[str]) -> str:
    """Changes whenever the file or folder does. Empty if there is none."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


class Batch(NamedTuple):
    turns: list[Turn]
    source: Source
    bookmark: Bookmark | None  # true once the turns are stored
    done: int  # bytes of the whole run


class Ingest:
    """One run over any number of files. A bad file costs only itself; a fault of the memory ends the run."""

    def __init__(
        self, memory: Memory, total: int = 0, progress: Progress | None = None, stop: Stop | None = None
    ) -> None:
        self.memory = memory
        self.report = Report()
        self.stopped = stop or (lambda: False)
        self._progress = progress or (lambda done, total: None)
        self._done, self._total = 0, total
        self._foresight: Foresight | None = None
        self._ahead: Batch | None = None  # read, and being detected, but not yet stored

    @contextmanager
    def detecting_ahead(self) -> Iterator[None]:
        """If the run is long enough to repay it, detects in another process. All is stored by the end."""
        if self._total < LONG_RUN or os.cpu_count() == 1:
            yield
            return
        from bitacorista_tui.memory.ingest.foresight import Foresight

        with closing(Foresight(self.memory.is_project, self.memory.packs)) as foresight:
            self._foresight = foresight
            yield
            if self._ahead:
                self._store(self._ahead, foresight.answer())
            self._foresight = self._ahead = None

    def file(self, path: Path, *, named: bool = True, resume: bool = False) -> None:
        """With `resume`, reads only what has changed since the last time."""
        version = version_of(path)
        bookmark = self.memory.store.sources.bookmark(path) if resume else None
        if self.stopped() or (bookmark and bookmark.version == version):
            return
        for source in self._sources(path, named):
            self.source(source, version, _checkpoint(path, bookmark))

    def source(self, source: Source, version: str = "", checkpoint: Checkpoint | None = None) -> None:
        reading = Reading(source, checkpoint)
        for turns, is_last in self._batches(reading):
            bookmark = _bookmark(source.path, version if is_last else "", reading.checkpoint) if source.path else None
            self._take(Batch(turns, source, bookmark, self._done + min(reading.bytes_read, source.size)))
            if self.stopped():
                break
        self._done += source.size
        self.report.files += reading.client is not None
        self.report.unreadable += reading.unreadable
        self.report.warnings += reading.warnings

    def _take(self, batch: Batch) -> None:
        if self._foresight is None:
            self._store(batch, {})
            return
        previous, self._ahead = self._ahead, batch
        foreseen = self._foresight.answer() if previous else {}
        self._foresight.ask(self._questions(batch.turns))
        if previous:
            self._store(previous, foreseen)

    def _questions(self, turns: list[Turn]) -> list[Question]:
        known = self.memory.store.exchanges.known(turn.key or "" for turn in turns)
        return [
            (turn.user, before.assistant if before.conversation == turn.conversation else None)
            for before, turn in pairwise([Turn(None), *turns])
            if turn.user and turn.key not in known
        ]

    def _store(self, batch: Batch, foreseen: Foreseen) -> None:
        memory = self.memory
        if batch.turns or memory.store.exists:
            with memory.store.write():
                turns = [twins.settled(memory, turn) for turn in batch.turns]
                results = memory.log.record(turns, batch.source.name, foreseen=foreseen)
                if batch.source.path and batch.bookmark:
                    memory.store.sources.set_bookmark(batch.source.path, batch.bookmark)
            self.report.count(results)
        self._progress(min(batch.done, self._total), self._total)

    def _sources(self, path: Path, named: bool) -> Iterator[Source]:
        with self._noting_faults(str(path), named):
            for source in sources_in(path, named):
                if source.path is None and self._total:  # a zip's member counts at its unpacked size
                    self._total += source.size
                yield source

    def _batches(self, reading: Reading) -> Iterator[tuple[list[Turn], bool]]:
        """Each batch, and whether the source has been read to its end. What came before a fault is kept."""
        batch: list[Turn] = []
        characters, is_whole = 0, False
        with self._noting_faults(reading.source.name, reading.source.named):
            for turn in _within_limits(reading):
                batch.append(turn)
                characters += len(turn.user or "") + len(turn.assistant or "")
                if len(batch) == BATCH_TURNS or characters > BATCH_CHARACTERS:
                    yield batch, False
                    batch, characters = [], 0
            is_whole = True
        if batch or is_whole:
            yield batch, is_whole

    @contextmanager
    def _noting_faults(self, name: str, named: bool) -> Iterator[None]:
        try:
            yield
        except UnknownFormat as refusal:
            (self.report.refused if named else self.report.passed_over).append(str(refusal))
        except Refusal as refusal:
            self.report.refused.append(str(refusal))
        except OSError as error:
            self.report.refused.append(f"Cannot read {name}: {error.strerror or error}.")


def _within_limits(reading: Reading) -> Iterator[Turn]:
    for turn in reading:
        user, reply = (text if len(text or "") <= LONGEST_MESSAGE else None for text in (turn.user, turn.assistant))
        if user is turn.user and reply is turn.assistant:
            yield turn
            continue
        reading.skip(f"a message is longer than {LONGEST_MESSAGE:,} characters")
        if user or reply:
            yield turn._replace(user=user, assistant=reply)


def _bookmark(path: Path, version: str, checkpoint: Checkpoint | None) -> Bookmark:
    if checkpoint is None:
        return Bookmark(version, None, None)
    return Bookmark(version, json.dumps(checkpoint), _fingerprint(path, checkpoint.offset))


def _checkpoint(path: Path, bookmark: Bookmark | None) -> Checkpoint | None:
    """Where to resume, unless the file has been cut or replaced since."""
    if not (bookmark and bookmark.checkpoint and bookmark.fingerprint):
        return None
    checkpoint = Checkpoint(*json.loads(bookmark.checkpoint))
    return checkpoint if bookmark.fingerprint == _fingerprint(path, checkpoint.offset) else None


def _fingerprint(path: Path, offset: int) -> str | None:
    size = min(offset, _FINGERPRINT_BYTES)
    try:
        with path.open("rb") as file:
            start = file.read(size)
            file.seek(offset - size)
            return hashlib.blake2b(start + file.read(size), digest_size=8).hexdigest()
    except OSError:
        return None
