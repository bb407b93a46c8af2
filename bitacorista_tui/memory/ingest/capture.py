"""Takes conversations in: from files that are named, from the project's clients as they write, and from hooks."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.text import well_formed
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.ingest import heard
from bitacorista_tui.memory.ingest.files import Ingest, Progress, Stop, version_of
from bitacorista_tui.memory.ingest.follow import PAUSE, Follower
from bitacorista_tui.memory.ingest.report import Report
from bitacorista_tui.sources.discovery import Finder, Found
from bitacorista_tui.sources.files import files_in, from_stream
from bitacorista_tui.sources.reading import Reading
from bitacorista_tui.system import folders

if TYPE_CHECKING:
    from threading import Event

    from bitacorista_tui.memory.facade import Memory

__all__ = ["Capture", "Found", "Report"]


class Capture:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def ingest(
        self, paths: Iterable[str | os.PathLike[str]], progress: Progress | None = None, stop: Stop | None = None
    ) -> Report:
        """Files, folders and zips. Refuses if nothing could be read; else the report names any file that could not."""
        named = [_existing(path) for path in paths]
        files = [(file, file == path) for path in named for file in (files_in(path) if path.is_dir() else [path])]
        run = Ingest(self.memory, sum(file.stat().st_size for file, _ in files), progress, stop)
        with run.detecting_ahead():
            for file, is_named in files:
                self._read(run, file, is_named)
        return run.report if run.stopped() else _unless_empty(run.report, ", ".join(map(str, named)))

    def ingest_stream(self, stream: IO[bytes], name: str = "stdin") -> Report:
        """Text in any format that a file could have."""
        run = Ingest(self.memory)
        run.source(from_stream(stream, name))
        return _unless_empty(run.report, name)

    def ingest_text(self, text: str, name: str = "pasted text") -> Report:
        return self.ingest_stream(_stream(text), name)

    def is_transcript(self, text: str) -> bool:
        """Whether pasted text is a conversation in which both sides speak, rather than one message."""
        try:
            turns = list(islice(Reading(from_stream(_stream(text), "")._replace(named=False)), 50))
        except Refusal:
            return False
        return any(turn.user for turn in turns) and any(turn.assistant for turn in turns)

    def discover(self, *, unread: bool = False) -> list[Found]:
        """The project's transcripts, oldest first. `unread` leaves out those that were read as they now stand."""
        return [found for found in self._finder().find() if not (unread and self._is_read(found.path))]

    def take(self, transcripts: list[Found], progress: Progress | None = None, stop: Stop | None = None) -> Report:
        """Reads what is new in discovered transcripts, and what hooks have left waiting."""
        unread = [found for found in transcripts if not self._is_read(found.path)]
        run = Ingest(self.memory, sum(found.size for found in unread), progress, stop)
        with run.detecting_ahead():
            for found in unread:
                run.file(found.path, named=False, resume=True)
        heard.catch_up(run)
        return run.report

    def catch_up(self, stop: Stop | None = None) -> Report:
        """Stores what hooks have left waiting."""
        return self.take([], stop=stop)

    def last_exchange(self, conversation: str) -> Exchange | None:
        return next(iter(heard.recent(self.memory, conversation)), None)

    def follow(self, stop: Event, *, history: bool = True) -> Iterator[Report]:
        """Stores the project's transcripts as they are written, and yields each change, until `stop` is set.

        Without `history`, a transcript that was never read is left alone until it changes.
        """
        follower = Follower(self._finder())
        paths = [path for path in follower.changed() if history or self.memory.store.sources.bookmark(path)]
        is_behind = True
        while not stop.is_set():
            if paths or is_behind:
                run = Ingest(self.memory, stop=stop.is_set)
                try:
                    for path in paths:
                        run.file(path, named=False, resume=True)
                    heard.catch_up(run)
                    is_behind = False
                except Busy:
                    follower.retry(paths)
                if run.report.latest or run.report.refused:
                    yield run.report
            stop.wait(PAUSE)
            paths = follower.changed()

    def _read(self, run: Ingest, file: Path, named: bool) -> None:
        if not file.is_file():  # a pipe can be read only once
            with file.open("rb") as pipe:
                run.source(from_stream(pipe, file.name))
        elif named and self.memory.archive.recognises(file):
            run.report.restored.update(self.memory.archive.restore(file))
            run.report.files += 1
        else:
            run.file(file, named=named)

    def _is_read(self, path: Path) -> bool:
        bookmark = self.memory.store.sources.bookmark(path)
        return bookmark is not None and bookmark.version == version_of(path)

    def _finder(self) -> Finder:
        here = os.path.realpath(self.memory.folder or os.getcwd())
        ours = locate.of_folder(here).path

        def belongs(cwd: str) -> bool:
            try:
                return locate.of_folder(cwd).path == ours
            except (OSError, ValueError):  # not a path that this system can look at
                return False

        known = [here, folders.checkout(here) or here, folders.project_root(here), os.getcwd()]
        return Finder(list(filter(belongs, known)), belongs)


def _existing(name: str | os.PathLike[str]) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if not os.fspath(name) or not path.exists():
        raise Refusal(f"There is no file or folder called {os.fspath(name)!r}.")
    return path


def _stream(text: str) -> IO[bytes]:
    return io.BytesIO(well_formed(text).encode())


def _unless_empty(report: Report, name: str) -> Report:
    if report.files and (report.outcomes or report.restored or not report.refused):
        return report
    causes = report.refused or (report.passed_over if len(report.passed_over) == 1 else [])
    advice = f"{name} holds no transcript in a known format. Notes are read only when their file is named."
    raise Refusal("\n".join(causes) or advice)
