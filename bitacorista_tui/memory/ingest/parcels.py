"""The pure half of an ingest: from a file to parcels of clean turns. It writes nothing, so workers can do it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.memory.ingest.dedupe import Wordings
from bitacorista_tui.memory.ingest.judging import cause_of
from bitacorista_tui.memory.ingest.log import cleaned
from bitacorista_tui.memory.ingest.report import IngestReport
from bitacorista_tui.memory.intake import LONGEST_MESSAGE, clean
from bitacorista_tui.sources.files import Source, sources_in
from bitacorista_tui.sources.reading import Checkpoint, SourceReader, UnknownFormat
from bitacorista_tui.store.sources import Bookmark
from bitacorista_tui.system.wording import t

MOST_TURNS = 100  # in a parcel: few enough that other writers never wait long
MOST_CHARACTERS = 2_000_000
GROWTH = 30  # a load may hold this small a share of the turns before it
_FINGERPRINT_BYTES = 2048


class Errand(NamedTuple):
    """A file to read."""

    path: Path
    size: int
    named: bool
    voice: Voice
    version: str
    bookmark: Bookmark | None  # how far it was read before, if that need not be read again
    chats: dict[str, str] | None = None  # of a database, those to read, each with its version


class Parcel(NamedTuple):
    turns: list[Turn]
    errand: Errand | None = None
    source: str = ""
    wordings: Mapping[str, str] = {}
    bookmark: Bookmark | None = None  # true once the turns are stored
    done: float = 1  # the share of the file
    report: IngestReport | None = None  # on the empty parcel that ends a file: what could not be read


def of_files(errands: list[Errand], most_turns: int = MOST_TURNS) -> Iterator[list[Parcel]]:
    """Loads of parcels, one a transaction. They grow to `most_turns`, since commits cost more in a large file."""
    load: list[Parcel] = []
    loaded = turns = characters = 0
    for errand in errands:
        report = IngestReport()
        for parcel in chain(_of_file(errand, report), [Parcel([], errand, report=report)]):
            room = min(max(MOST_TURNS, loaded // GROWTH), most_turns) - turns
            if parcel.turns and (len(parcel.turns) > room or characters > MOST_CHARACTERS):
                yield load
                load, loaded, turns, characters = [], loaded + turns, 0, 0
            load.append(parcel)
            turns, characters = turns + len(parcel.turns), characters + sum(map(_length, parcel.turns))
    if load:
        yield load


def _of_file(errand: Errand, report: IngestReport) -> Iterator[Parcel]:
    """What cannot be read is noted in the report, and what came before it is kept."""
    with _noting_faults(report, str(errand.path), errand.named):
        for source in sources_in(errand.path, errand.named):
            if errand.chats is None:
                yield from of_source(source, report, errand, _checkpoint(errand.path, errand.bookmark))
                continue
            whole = Bookmark(errand.version, json.dumps(chats_read(errand.bookmark) | errand.chats), None)
            for parcel in of_source(source._replace(chats=list(errand.chats)), report, errand):
                yield parcel._replace(bookmark=whole if parcel.bookmark and parcel.bookmark.version else None)


def chats_read(bookmark: Bookmark | None) -> dict[str, str]:
    """A database's bookmark has the version of each chat that was read."""
    return dict(json.loads(bookmark.checkpoint)) if bookmark and bookmark.checkpoint else {}


def of_source(
    source: Source, report: IngestReport, errand: Errand | None = None, checkpoint: Checkpoint | None = None
) -> Iterator[Parcel]:
    reading = SourceReader(source, checkpoint)
    wordings, name = Wordings(source.name if errand else None), clean(source.name) or ""
    for turns, is_last in _batches(reading, report):
        turns = [cleaned(turn, errand.voice if errand else Voice.OWN) for turn in turns]
        worded = {turn.key: words for turn in turns if turn.key and (words := wordings.of(turn))}
        bookmark = None
        if errand and source.path:
            bookmark = _bookmark(source.path, errand.version if is_last else "", reading.checkpoint)
        yield Parcel(turns, errand, name, worded, bookmark, 1 if is_last else reading.bytes_read / max(1, source.size))
    report.files += reading.client is not None
    report.unreadable += reading.unreadable
    report.warnings += reading.warnings


def _batches(reading: SourceReader, report: IngestReport) -> Iterator[tuple[list[Turn], bool]]:
    """Each batch, and whether the source has been read to its end."""
    batch: list[Turn] = []
    characters, is_whole = 0, False
    with _noting_faults(report, reading.source.name, reading.source.named):
        for turn in _within_limits(reading):
            batch.append(turn)
            characters += _length(turn)
            if len(batch) == MOST_TURNS or characters > MOST_CHARACTERS:
                yield batch, False
                batch, characters = [], 0
        is_whole = True
    if batch or is_whole:
        yield batch, is_whole


def _length(turn: Turn) -> int:
    return len(turn.user or "") + len(turn.assistant or "")


@contextmanager
def _noting_faults(report: IngestReport, name: str, named: bool) -> Iterator[None]:
    try:
        yield
    except UnknownFormat as refusal:
        (report.refused if named else report.passed_over).append(str(refusal))
    except Refusal as refusal:
        report.refused.append(str(refusal))
    except OSError as error:
        report.refused.append(t("Cannot read {}: {}.", name, error.strerror or error))
    except Exception as error:  # a fault of ours in one reader must not stop the other files, or the hooks
        report.refused.append(t("Cannot read {}: {}.", name, cause_of(error)))


def _within_limits(reading: SourceReader) -> Iterator[Turn]:
    for turn in reading:
        user, reply = (text if len(text or "") <= LONGEST_MESSAGE else None for text in (turn.user, turn.assistant))
        if user is turn.user and reply is turn.assistant:
            yield turn
            continue
        reading.skip(t("a message is longer than {} characters", f"{LONGEST_MESSAGE:,}"))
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
