"""One pass over one source: tells its format by content and streams its turns."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple, Protocol

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import EXPORT_MARKER, OUR_MARK
from bitacorista_tui.sources import aider, json_stream, notes, pasted, specstory
from bitacorista_tui.sources.chatgpt import ChatGPT
from bitacorista_tui.sources.claude_ai import ClaudeAi
from bitacorista_tui.sources.claude_code import ClaudeCode
from bitacorista_tui.sources.codex import Codex
from bitacorista_tui.sources.files import Source
from bitacorista_tui.sources.gemini import Gemini
from bitacorista_tui.sources.generic import OpenAiMessages, Pairs
from bitacorista_tui.sources.json_stream import MAX_RECORD, TOO_LARGE, Unreadable
from bitacorista_tui.sources.messages import ASSISTANT, USER, Lines, Message, RecordReader, Rewind
from bitacorista_tui.sources.turns import Pairing, RewoundPastStart

# The most particular first.
RECORD_READERS: tuple[type[RecordReader], ...] = (
    ClaudeCode,
    Codex,
    Gemini,
    ChatGPT,
    ClaudeAi,
    OpenAiMessages,
    Pairs,
    notes.NoteRecords,
)

_HEAD = 1 << 16
_RECORDS_TO_JUDGE_BY = _LINES_TO_JUDGE_BY = 2000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]]|\[\s*\[\s*[{\[])')
_MAX_WARNINGS = 3


class UnknownFormat(Refusal):
    """Not a transcript. In a folder or zip that is no fault."""


class TextFormat(Protocol):
    """A module that reads a format made of lines."""

    CLIENT: str

    def read(self, lines: Lines) -> Iterator[Message]: ...


class Checkpoint(NamedTuple):
    """Where a log's latest turn starts. That turn may still grow, so the next reading begins with it."""

    client: str
    offset: int
    state: dict[str, Any]


class Reading:
    def __init__(self, source: Source, checkpoint: Checkpoint | None = None) -> None:
        self.source = source
        self.checkpoint = checkpoint  # all turns before it have been yielded
        self.client: str | None = None  # once the format is known
        self.bytes_read = 0
        self.unreadable = 0  # records that were skipped
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[Turn]:
        try:
            yield from self._turns()
        except RewoundPastStart:
            self.checkpoint = None
            yield from self._turns()
        except UnicodeDecodeError:
            raise self._refusal("is not UTF-8 text. If it is a transcript, save it as UTF-8") from None
        except json_stream.BrokenDocument as error:
            raise self._refusal(f"cannot be read to its end: {error}. Mend it or export it again") from None

    def skip(self, cause: str) -> None:
        self.unreadable += 1
        self._warn(f"{cause} and was skipped")

    def _turns(self) -> Iterator[Turn]:
        self.client, messages = self._messages()
        pairing = Pairing(self.client, PurePath(self.source.name).name, self._warn, resumed=bool(self.checkpoint))
        return pairing.turns(filter(_was_said, messages))

    def _messages(self) -> tuple[str, Iterable[Message | Rewind]]:
        if self.checkpoint:
            reader = next(kind for kind in RECORD_READERS if kind.client == self.checkpoint.client)()
            reader.state = dict(self.checkpoint.state)
            return reader.client, self._through(reader, self._json_lines(self.checkpoint.offset))
        with self.source.open() as stream:
            start = stream.read(_HEAD)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            start.decode()  # raises
        head = start.decode("utf-8-sig", "replace")
        if not head.strip() and len(start) < _HEAD:
            raise self._refusal("is empty")
        if f'"{EXPORT_MARKER}"' in head[:60]:
            raise self._refusal("is a Bitacorista export. To restore it, name its file: `bitacorista ingest FILE`")
        if not _JSON_START.match(head):
            if text_format := self._dialogue_format():
                return text_format.CLIENT, text_format.read(self._lines)
            if not (self.source.name.lower().endswith((".json", ".jsonl")) or _is_mostly_json(head)):
                return notes.CLIENT, self._notes()
        values = self._json_document if json_stream.is_document(head) else self._json_lines
        reader = self._record_reader(values())
        return reader.client, self._through(reader, values())

    def _dialogue_format(self) -> TextFormat | None:
        head = partial(self._lines, _LINES_TO_JUDGE_BY, errors="replace")
        if PurePath(self.source.name).name == aider.FILE_NAME or aider.is_dialogue(head):
            return aider
        if specstory.is_dialogue(head):
            if self.source.size > MAX_RECORD:
                raise Refusal(f"{self.source.name} {TOO_LARGE}, the limit for one SpecStory chat. Split it.")
            return specstory
        if pasted.is_dialogue(head) or (self.source.named and pasted.has_speakers(head)):
            return pasted
        return None

    def _notes(self) -> Iterator[Message]:
        path = self.source.path
        if not self.source.named or (path and path.suffix.lower() not in notes.SUFFIXES):
            raise self._refusal()
        return notes.read(self._lines)

    def _record_reader(self, values: Iterator[tuple[int | None, object]]) -> RecordReader:
        cause, is_blank = None, True
        for _, value in islice(values, _RECORDS_TO_JUDGE_BY):
            is_blank = False
            record = _as_record(value)
            if isinstance(record, Unreadable):
                cause = cause or record.cause
                continue
            for kind in RECORD_READERS:
                if kind.recognises(record) and (self.source.named or kind is not notes.NoteRecords):
                    return kind()
        if is_blank:
            raise self._refusal("holds no whole JSON record. Each must be on a line of its own, ended by LF or CRLF")
        raise self._refusal(cause and f"holds no transcript that can be read: a record {cause}")

    def _through(self, reader: RecordReader, values: Iterable[tuple[int | None, object]]) -> Iterator[Message | Rewind]:
        resumable = reader.resumable and not self.source.compressed
        for number, (offset, value) in enumerate(values, 1):
            state = reader.state.copy()
            messages = _read(reader, value)
            if isinstance(messages, Unreadable):
                self.skip(f"record {number} {messages.cause}")
                continue
            for message in filter(_was_said, messages):
                if isinstance(message, Message) and message.role not in (USER, ASSISTANT):
                    self.skip(f"a message in record {number} has the unknown speaker {message.role[:40]!r}")
                    continue
                if resumable and offset and isinstance(message, Message) and message.role == USER:
                    self.checkpoint = Checkpoint(reader.client, offset, state)
                yield message
        yield from reader.finish()

    def _json_lines(self, offset: int = 0) -> Iterator[tuple[int | None, object]]:
        with self.source.open() as stream:
            if offset:
                stream.seek(offset)
            for self.bytes_read, value in json_stream.lines(stream, offset):
                yield self.bytes_read, value

    def _json_document(self) -> Iterator[tuple[int | None, object]]:
        stream = self.source.open()
        with io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
            for value in json_stream.document(text):
                self.bytes_read = stream.tell()
                yield None, value

    def _lines(self, limit: int | None = None, errors: str = "strict") -> Iterator[str]:
        with io.TextIOWrapper(self.source.open(), encoding="utf-8-sig", errors=errors) as text:
            self.bytes_read = 0
            for line in islice(iter(partial(text.readline, MAX_RECORD), ""), limit):
                if len(line) == MAX_RECORD:
                    raise self._refusal(f"has a line that {TOO_LARGE}")
                self.bytes_read += len(line)
                yield line.removesuffix("\n")

    def _warn(self, warning: str) -> None:
        if len(self.warnings) < _MAX_WARNINGS:
            self.warnings.append(f"{self.source.name}: {warning}")

    def _refusal(self, cause: str | None = None) -> Refusal:
        cause = cause or "is not a transcript in a known format. `bitacorista ingest --help` lists them"
        return (Refusal if self.client else UnknownFormat)(f"{self.source.name} {cause}.")


def _was_said(message: Message | Rewind) -> bool:
    return isinstance(message, Rewind) or (bool(message.text) and not message.text.startswith(OUR_MARK))


def _is_mostly_json(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip()]
    return 2 * sum(line.lstrip().startswith('{"') for line in lines) >= len(lines)


def _as_record(value: object) -> dict[str, Any] | Unreadable:
    if isinstance(value, dict | Unreadable):
        return value
    is_chat = isinstance(value, list) and OpenAiMessages.recognises({"messages": value})
    return {"messages": value} if is_chat else Unreadable("is not an object")


def _read(reader: RecordReader, value: object) -> list[Message | Rewind] | Unreadable:
    record = _as_record(value)
    try:
        return record if isinstance(record, Unreadable) else list(reader.read(record))
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return Unreadable("has an unexpected shape")
