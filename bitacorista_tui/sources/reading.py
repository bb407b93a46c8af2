"""One pass over one source: tells its format by content and streams its turns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import EXPORT_MARKER, OUR_MARK
from bitacorista_tui.sources import aider, databases, json_stream, notes
from bitacorista_tui.sources.chatgpt import ChatGPT
from bitacorista_tui.sources.claude_ai import ClaudeAi
from bitacorista_tui.sources.claude_code import ClaudeCode
from bitacorista_tui.sources.cline import ClineMessages, ClineTask
from bitacorista_tui.sources.codex import Codex
from bitacorista_tui.sources.copilot import CopilotChat, CopilotCli
from bitacorista_tui.sources.cursor import CursorChats, CursorExport, CursorText, CursorTranscript
from bitacorista_tui.sources.files import Source
from bitacorista_tui.sources.gemini import Gemini
from bitacorista_tui.sources.generic import OpenAiMessages, Pairs
from bitacorista_tui.sources.json_stream import MAX_RECORD, Unreadable, too_large
from bitacorista_tui.sources.layouts import unknown_speakers
from bitacorista_tui.sources.messages import ASSISTANT, USER, RecordReader, Rewind, Said, TextReader, Title, Utterance
from bitacorista_tui.sources.opencode import OpenCode
from bitacorista_tui.sources.pasted import ClaudeExport, Pasted, has_speakers
from bitacorista_tui.sources.specstory import SpecStory
from bitacorista_tui.sources.turns import Pairing, RewoundPastStart
from bitacorista_tui.system.decoding import decode, encoding_of, is_text, text_stream
from bitacorista_tui.system.wording import t

# The most particular first.
RECORD_READERS: tuple[type[RecordReader], ...] = (
    ClaudeCode,
    Codex,
    Gemini,
    ChatGPT,
    ClaudeAi,
    CopilotChat,
    CopilotCli,
    CursorChats,
    CursorTranscript,
    OpenCode,
    ClineTask,
    ClineMessages,
    OpenAiMessages,
    Pairs,
    notes.NoteRecords,
)
TEXT_READERS: tuple[type[TextReader], ...] = (aider.Aider, SpecStory, CursorExport, CursorText, ClaudeExport, Pasted)

Values = Iterator[tuple[int | None, object]]  # each with its offset, if reading could start again there

_HEAD = 1 << 16
_RECORDS_TO_JUDGE_BY = _LINES_TO_JUDGE_BY = 2000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]]|\[\s*\[\s*[{\[])')
_MAX_WARNINGS = 3


class UnknownFormat(Refusal):
    """Not a transcript. In a folder or zip that is no fault."""


class Checkpoint(NamedTuple):
    """Where a log's latest turn starts. That turn may still grow, so the next reading begins with it."""

    client: str
    offset: int
    state: dict[str, Any]


class SourceReader:
    def __init__(self, source: Source, checkpoint: Checkpoint | None = None) -> None:
        self.source = source
        self.checkpoint = checkpoint  # all turns before it have been yielded
        self.client: str | None = None  # once the format is known
        self.bytes_read = 0
        self.unreadable = 0  # records that were skipped
        self.warnings: list[str] = []
        self._encoding = "utf-8"

    def __iter__(self) -> Iterator[Turn]:
        try:
            yield from self._turns()
        except RewoundPastStart:
            self.checkpoint = None
            yield from self._turns()
        except json_stream.BrokenDocument as error:
            raise self._refusal(t("cannot be read to its end: {}. Mend it or export it again", error)) from None

    def skip(self, cause: str) -> None:
        self.unreadable += 1
        self._warn(t("{} and was skipped", cause))

    def _turns(self) -> Iterator[Turn]:
        self.client, messages = self._messages()
        pairing = Pairing(self.client, PurePath(self.source.name).name, self._warn, resumed=bool(self.checkpoint))
        return pairing.turns(filter(_was_said, messages))

    def _messages(self) -> tuple[str, Iterable[Said]]:
        path = self.source.path
        if self.checkpoint:
            resumed = next(kind for kind in RECORD_READERS if kind.client == self.checkpoint.client)(path)
            resumed.state = dict(self.checkpoint.state)
            return resumed.client, self._through(resumed, self._json_lines(self.checkpoint.offset))
        with self.source.open() as stream:
            start = stream.read(_HEAD)
        if path and start.startswith(databases.MAGIC) and databases.holds_chats(path):
            records = databases.records(path, self.source.chats)
            first = next(records, None)
            reader = CursorChats() if first and CursorChats.recognises(first) else OpenCode()
            return reader.client, self._through(
                reader, ((None, chat) for chat in chain(filter(None, [first]), records))
            )
        head, self._encoding = decode(start), encoding_of(start)
        if not head.strip() and len(start) < _HEAD:
            raise self._refusal(t("is empty"))
        if not is_text(head):
            raise self._refusal(t("is not text. If it is a transcript, save it as UTF-8"))
        if f'"{EXPORT_MARKER}"' in head[:60]:
            raise self._refusal(t("is a Bitacorista export. To restore it, name its file: `bitacorista ingest FILE`"))
        if not _JSON_START.match(head) and (kind := self._text_reader(head)):
            return kind.client, kind(path).read(self._lines)
        values = self._json_document if json_stream.is_document(head) else self._json_lines
        chosen = self._record_reader(values())
        return chosen.client, self._through(chosen, values())

    def _text_reader(self, head: str) -> type[TextReader] | None:
        """None if it is JSON after all."""
        source, top = self.source, list(self._lines(_LINES_TO_JUDGE_BY))
        if PurePath(source.name).name == aider.FILE_NAME:
            return aider.Aider
        if kind := next((kind for kind in TEXT_READERS if kind.recognises(top.__iter__)), None):
            if kind is SpecStory and source.size > MAX_RECORD:
                raise Refusal(t("{} {}, the limit for one SpecStory chat. Split it.", source.name, too_large()))
            return kind
        if source.name.lower().endswith((".json", ".jsonl")) or _is_mostly_json(head):
            return None
        if not source.named:
            raise self._refusal()
        if speakers := unknown_speakers(top):
            cause = t("looks like a chat between {} and {}, in a layout that is not known", *map(repr, speakers))
            raise self._refusal(f"{cause}. {t('Start each turn with `User:` or `Assistant:`')}")
        if has_speakers(top.__iter__):
            return Pasted
        if source.path and source.path.suffix.lower() not in notes.SUFFIXES:
            raise self._refusal()
        return notes.NoteText

    def _record_reader(self, values: Values) -> RecordReader:
        cause, is_blank = None, True
        for _, value in islice(values, _RECORDS_TO_JUDGE_BY):
            is_blank = False
            record = _as_record(value)
            if isinstance(record, Unreadable):
                cause = cause or record.cause
                continue
            for kind in RECORD_READERS:
                if kind.recognises(record) and (self.source.named or kind is not notes.NoteRecords):
                    return kind(self.source.path)
        if is_blank:
            raise self._refusal(t("holds no whole JSON record. Each must be on a line of its own, ended by LF or CRLF"))
        raise self._refusal(cause and t("holds no transcript that can be read: a record {}", cause))

    def _through(self, reader: RecordReader, values: Values) -> Iterator[Said]:
        for number, (offset, value) in enumerate(values, 1):
            state, record = reader.state.copy(), _as_record(value)
            messages = record if isinstance(record, Unreadable) else _read(partial(reader.read, record))
            if isinstance(messages, Unreadable):
                self.skip(t("record {} {}", number, messages.cause))
                continue
            for message in filter(_was_said, messages):
                if isinstance(message, Utterance) and message.role not in (USER, ASSISTANT):
                    self.skip(t("a message in record {} has the unknown speaker {}", number, repr(message.role[:40])))
                    continue
                if offset and isinstance(message, Utterance) and message.resumes:
                    self.checkpoint = Checkpoint(reader.client, offset, state)
                yield message
        if isinstance(rest := _read(reader.finish), Unreadable):
            raise self._refusal(rest.cause)
        yield from rest

    def _json_lines(self, offset: int = 0) -> Values:
        if self._encoding != "utf-8":
            with self._text() as text:
                yield from ((None, value) for _, value in json_stream.lines(text))
            return
        with self.source.open() as stream:
            if offset:
                stream.seek(offset)
            for self.bytes_read, value in json_stream.lines(stream, offset):
                yield None if self.source.compressed else self.bytes_read, value

    def _json_document(self) -> Values:
        stream = self.source.open()
        with text_stream(stream, self._encoding) as text:
            for value in json_stream.document(text):
                self.bytes_read = stream.tell()
                yield None, value

    def _lines(self, limit: int | None = None) -> Iterator[str]:
        with self._text() as text:
            self.bytes_read = 0
            for line in islice(iter(partial(text.readline, MAX_RECORD), ""), limit):
                if len(line) == MAX_RECORD:
                    raise self._refusal(t("has a line that {}", too_large()))
                self.bytes_read += len(line)
                yield line.removesuffix("\n")

    def _text(self) -> IO[str]:
        return text_stream(self.source.open(), self._encoding)

    def _warn(self, warning: str) -> None:
        if len(self.warnings) < _MAX_WARNINGS:
            self.warnings.append(f"{self.source.name}: {warning}")

    def _refusal(self, cause: str | None = None) -> Refusal:
        cause = cause or t("is not a transcript in a known format. `bitacorista ingest --help` lists them")
        return (Refusal if self.client else UnknownFormat)(f"{self.source.name} {cause}.")


def _was_said(said: Said) -> bool:
    if isinstance(said, Rewind):
        return True
    if said.text:
        return not said.text.startswith(OUR_MARK)
    return not isinstance(said, Title) and bool(said.files)


def _is_mostly_json(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip()]
    return 2 * sum(line.lstrip().startswith('{"') for line in lines) >= len(lines)


def _as_record(value: object) -> dict[str, Any] | Unreadable:
    if isinstance(value, dict | Unreadable):
        return value
    is_chat = isinstance(value, list) and OpenAiMessages.recognises({"messages": value})
    return {"messages": value} if is_chat else Unreadable(t("is not an object"))


def _read(read: Callable[[], Iterable[Said]]) -> list[Said] | Unreadable:
    try:
        return list(read())
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        return Unreadable(t("has an unexpected shape"))
