"""Takes conversations in: from files that are named, from the project's clients as they write, and from hooks."""

from __future__ import annotations

import io
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.text import well_formed
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.ingest import files, heard
from bitacorista_tui.memory.ingest.files import Ingest, Progress
from bitacorista_tui.memory.ingest.follow import PAUSE, Follower
from bitacorista_tui.memory.ingest.judging import Failure, failures, judge_waiting
from bitacorista_tui.memory.ingest.parcels import Errand
from bitacorista_tui.memory.ingest.report import IngestReport, TurnOutcome
from bitacorista_tui.memory.ingest.spool import Spool
from bitacorista_tui.sources import provenance
from bitacorista_tui.sources.databases import holds_chats
from bitacorista_tui.sources.discovery import Finder
from bitacorista_tui.sources.files import Found, files_in, from_stream
from bitacorista_tui.sources.reading import SourceReader
from bitacorista_tui.system import folders
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from threading import Event

    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.system.worker import Stop

__all__ = ["Capture", "Failure", "Found", "IngestReport"]


class Capture:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def ingest(
        self,
        paths: Iterable[str | os.PathLike[str]],
        progress: Progress | None = None,
        stop: Stop | None = None,
        *,
        trusting: bool = False,
    ) -> IngestReport:
        """Files, folders and zips. Refuses if nothing could be read; else the report names any file that could not."""
        named = [_existing(path) for path in paths]
        listed = [(file, file == path) for path in named for file in (files_in(path) if path.is_dir() else [path])]
        run = Ingest(self.memory, progress, stop, trusting=trusting)
        run.files(self._errand(run, file, is_named) for file, is_named in listed)
        return run.report if run.stopped() else _unless_empty(run.report, ", ".join(map(str, named)))

    def ingest_stream(self, stream: IO[bytes], name: str = "stdin") -> IngestReport:
        """Text in any format that a file could have."""
        run = Ingest(self.memory)
        run.source(from_stream(stream, name))
        return _unless_empty(run.report, name)

    def ingest_text(self, text: str, name: str = "pasted text") -> IngestReport:
        return self.ingest_stream(_stream(text), name)

    def is_transcript(self, text: str) -> bool:
        """Whether pasted text is a conversation in which both sides speak, rather than one message."""
        try:
            turns = list(islice(SourceReader(from_stream(_stream(text), "")._replace(named=False)), 50))
        except Refusal:
            return False
        return any(turn.user for turn in turns) and any(turn.assistant for turn in turns)

    def discover(self, *, unread: bool = False) -> list[Found]:
        """The project's transcripts, oldest first. `unread` leaves out those that were read as they now stand."""
        return [found for found in self._finder().find() if not (unread and self._is_read(found))]

    def take(
        self,
        transcripts: list[Found],
        progress: Progress | None = None,
        stop: Stop | None = None,
        *,
        trusting: bool = False,
    ) -> IngestReport:
        """Reads what is new in discovered transcripts, and what hooks have left waiting."""
        run = Ingest(self.memory, progress, stop, trusting=trusting)
        run.files(run.errand(found, resume=not trusting) for found in transcripts)
        return self._caught_up(run)

    def catch_up(self, stop: Stop | None = None) -> IngestReport:
        """Stores what hooks have left waiting, and only then judges it, since a hook may be killed at any moment."""
        return self._caught_up(Ingest(self.memory, stop=stop, judging=False))

    def failures(self) -> list[Failure]:
        """The exchanges that are stored, but could not be judged."""
        return failures(self.memory)

    def judge_again(self) -> IngestReport:
        """Tries the `failures` once more, with no time limit."""
        report = IngestReport()
        judge_waiting(self.memory, report, lambda: False, failed_too=True)
        return report

    def untrusted(self) -> dict[str, int]:
        """The files that came through git, each with the number of its exchanges that are searchable and no more."""
        return self.memory.store.exchanges.foreign_sources()

    def trust(self, sources: Iterable[str] | None = None, stop: Stop | None = None) -> IngestReport:
        """Takes those files, or all that are `untrusted`, as the person's own words, and judges them."""
        report, untrusted = IngestReport(), self.untrusted()
        for source in untrusted.keys() & set(untrusted if sources is None else sources):
            with self.memory.store.write():
                self.memory.store.exchanges.trust(source)
            if (found := Found.at(Path(source))) and self._is_read(found):  # else a pull has changed it since
                with suppress(OSError):
                    provenance.trust(found.path)
            report.files += 1
            report.outcomes[TurnOutcome.UPDATED] += untrusted[source]
        judge_waiting(self.memory, report, stop or (lambda: False))
        return report

    def forget(self, exchange: Exchange) -> None:
        """Removes its text from the spool, and a title made from it. Call it in the transaction that will delete it."""
        conversation = self.memory.sessions.get(exchange.session).conversation
        Spool(self.memory.path).purge(conversation, [text for text in (exchange.user, exchange.assistant) if text])
        self.memory.sessions.forget_title(exchange)

    def last_exchange(self, conversation: str) -> Exchange | None:
        return next(iter(heard.recent(self.memory, conversation)), None)

    def follow(self, stop: Event, *, history: bool = True) -> Iterator[IngestReport]:
        """Stores the project's transcripts as they are written, and yields each change, until `stop` is set.

        Without `history`, a transcript that was never read, or a chat in a database, is left alone until it changes.
        """
        follower = Follower(self._finder())
        changed = follower.changed()
        if not history:
            follower.leave_alone(changed)
            changed = [found for found in changed if not found.chats and self.memory.store.sources.bookmark(found.path)]
        is_behind = True
        while not stop.is_set():
            if changed or is_behind:
                run = Ingest(self.memory, stop=stop.is_set)
                try:
                    run.files(map(run.errand, changed))
                    self._caught_up(run)
                    is_behind = False
                except Busy:
                    follower.retry(changed)
                if run.report.latest or run.report.refused:
                    yield run.report
            stop.wait(PAUSE)
            changed = follower.changed()

    def _caught_up(self, run: Ingest) -> IngestReport:
        heard.catch_up(run)
        judge_waiting(self.memory, run.report, run.stopped)
        return run.report

    def _errand(self, run: Ingest, file: Path, named: bool) -> Errand | None:
        """None for what is no transcript on disk, which is taken in at once."""
        if (found := Found.at(file)) is None:  # a pipe can be read only once
            with file.open("rb") as pipe:
                run.source(from_stream(pipe, file.name))
        elif named and self.memory.archive.recognises(file) and not self._is_a_clients(file):
            run.report.restored.update(self.memory.archive.restore(file))
            run.report.files += 1
        else:
            return run.errand(found, named=named, resume=False)
        return None

    def _is_a_clients(self, file: Path) -> bool:
        """Our own file is not even opened, since closing it would drop SQLite's locks on it."""
        return not (os.path.exists(self.memory.path) and file.samefile(self.memory.path)) and holds_chats(file)

    def _is_read(self, found: Found) -> bool:
        return files.unread(found, self.memory.store.sources.bookmark(found.path)) is None

    def _finder(self) -> Finder:
        here = os.path.realpath(self.memory.folder or os.getcwd())
        ours = locate.of_folder(here).path

        @cache
        def owns(cwd: str, when: float) -> bool:
            try:
                return locate.owner(cwd, when) == ours
            except (OSError, ValueError):  # not a path that this system can look at
                return False

        def belongs(cwd: str, when: float) -> bool:
            """Most folders have only ever had one owner, and are looked up only once."""
            return owns(cwd, 0) if owns(cwd, 0) == owns(cwd, math.inf) else owns(cwd, when)

        known = [here, folders.checkout(here) or here, folders.project_root(here), os.getcwd()]
        return Finder([*known, *locate.former_folders(here)], belongs)


def _existing(name: str | os.PathLike[str]) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if not os.fspath(name) or not path.exists():
        raise Refusal(t("There is no file or folder called {}.", repr(os.fspath(name))))
    return path


def _stream(text: str) -> IO[bytes]:
    return io.BytesIO(well_formed(text).encode())


def _unless_empty(report: IngestReport, name: str) -> IngestReport:
    if report.files and (report.outcomes or report.restored or not report.refused):
        return report
    causes = report.refused or (report.passed_over if len(report.passed_over) == 1 else [])
    advice = t("{} holds no transcript in a known format. Notes are read only when their file is named.", name)
    raise Refusal("\n".join(causes) or advice)
