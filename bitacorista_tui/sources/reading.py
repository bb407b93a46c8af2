"""One pass over one source: tells its format by content and streams its turns."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import EXPORT_MARKER, OUR_MARK
from bitacorista_tui.sources import formats, json_stream
from bitacorista_tui.sources.fields import Record
from bitacorista_tui.sources.files import Source
from bitacorista_tui.sources.formats import JSON_FORMATS, JsonFormat, TextFormat
from bitacorista_tui.sources.json_stream import MAX_RECORD, Unreadable, too_large
from bitacorista_tui.sources.messages import ASSISTANT, USER, Rewind, Said, Title, Utterance
from bitacorista_tui.sources.turns import NOTES, Pairing, RewoundPastStart
from bitacorista_tui.system.decoding import decode, encoding_of, is_text, text_stream
from bitacorista_tui.system.wording import t

Values = Iterator[tuple[int | None, object]]  # each with its offset, if reading could start again there

_HEAD = 1 << 16
_RECORDS_TO_JUDGE_BY = _LINES_TO_JUDGE_BY = 2000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]]|\[\s*\[\s*[{\[])')
_WRONG_SHAPE = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)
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
        self._name = os.path.basename(source.name)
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
        return Pairing(self.client, self._name, self._warn, resumed=bool(self.checkpoint)).turns(messages)

    def _messages(self) -> tuple[str, Iterable[Said]]:
        if self.checkpoint:
            kind = next(kind for kind in JSON_FORMATS if kind.client == self.checkpoint.client)
            return kind.client, self._through(kind, self._json_lines(self.checkpoint.offset))
        with self.source.open() as stream:
            start = stream.read(_HEAD)
        if self.source.path and start.startswith(formats.SQLITE_MAGIC) and (chats := self._chats(self.source.path)):
            return chats
        head, self._encoding = decode(start), encoding_of(start)
        if len(start) < _HEAD and not head.strip():
            raise self._refusal(t("is empty"))
        if not is_text(head):
            raise self._refusal(t("is not text. If it is a transcript, save it as UTF-8"))
        if f'"{EXPORT_MARKER}"' in head[:60]:
            raise self._refusal(t("is a Bitacorista export. To restore it, name its file: `bitacorista ingest FILE`"))
        if not _JSON_START.match(head) and (text := self._text_format(head)):
            return text.client, filter(_was_said, text.module.read(self._lines, self.source.path))
        values = self._json_document if json_stream.is_document(head) else self._json_lines
        kind = self._json_format(values())
        return kind.client, self._through(kind, values())

    def _chats(self, path: Path) -> tuple[str, Iterable[Said]] | None:
        from bitacorista_tui.sources import databases

        if not databases.holds_chats(path):
            return None
        records = databases.records(path, self.source.chats)
        first = list(islice(records, 1))
        kind = formats.CURSOR_CHATS if any(map(formats.CURSOR_CHATS.recognises, first)) else formats.OPENCODE
        return kind.client, self._through(kind, ((None, chat) for chat in chain(first, records)))

    def _text_format(self, head: str) -> TextFormat | None:
        """None if it is JSON after all."""
        source, top = self.source, list(islice(self._lines(), _LINES_TO_JUDGE_BY))
        if kind := formats.AIDER if self._name == formats.AIDER_FILE else formats.of_text(top):
            if kind is formats.SPECSTORY and source.size > MAX_RECORD:
                raise Refusal(t("{} {}, the limit for one SpecStory chat. Split it.", source.name, too_large()))
            return kind
        if source.name.lower().endswith((".json", ".jsonl")) or _is_mostly_json(head):
            return None
        if not source.named:
            raise self._refusal()
        from bitacorista_tui.sources import layouts, notes, pasted

        if speakers := layouts.unknown_speakers(top):
            cause = t("looks like a chat between {} and {}, in a layout that is not known", *map(repr, speakers))
            raise self._refusal(f"{cause}. {t('Start each turn with `User:` or `Assistant:`')}")
        if pasted.has_speakers(top):
            return formats.PASTED
        if source.path and source.path.suffix.lower() not in notes.SUFFIXES:
            raise self._refusal()
        return formats.NOTE_TEXT

    def _json_format(self, values: Values) -> JsonFormat:
        cause, is_blank = None, True
        for _, value in islice(values, _RECORDS_TO_JUDGE_BY):
            is_blank = False
            try:
                record = _as_record(value)
            except Unreadable as fault:
                cause = cause or str(fault)
                continue
            for kind in JSON_FORMATS:
                if kind.recognises(record) and (self.source.named or kind.client != NOTES):
                    return kind
        if is_blank:
            raise self._refusal(t("holds no whole JSON record. Each must be on a line of its own, ended by LF or CRLF"))
        raise self._refusal(cause and t("holds no transcript that can be read: a record {}", cause))

    def _through(self, kind: JsonFormat, values: Values) -> Iterator[Said]:
        reader = kind.reader(self.source.path)
        if self.checkpoint:
            reader.state = dict(self.checkpoint.state)
        for number, (offset, value) in enumerate(values, 1):
            state = reader.state.copy()
            try:
                messages = list(reader.read(value if isinstance(value, dict) else _as_record(value)))
            except (Unreadable, *_WRONG_SHAPE) as fault:
                cause = fault if isinstance(fault, Unreadable) else t("has an unexpected shape")
                self.skip(t("record {} {}", number, cause))
                continue
            for said in messages:
                if not _was_said(said):
                    continue
                if isinstance(said, Utterance):
                    if said.role not in (USER, ASSISTANT):
                        self.skip(t("a message in record {} has the unknown speaker {}", number, repr(said.role[:40])))
                        continue
                    if offset and said.resumes:
                        self.checkpoint = Checkpoint(kind.client, offset, state)
                yield said
        try:
            rest = list(reader.finish())
        except _WRONG_SHAPE:
            raise self._refusal(t("has an unexpected shape")) from None
        yield from filter(_was_said, rest)

    def _json_lines(self, offset: int = 0) -> Values:
        with self.source.open() as stream:
            if self._encoding != "utf-8":
                with text_stream(stream, self._encoding) as text:
                    yield from ((None, value) for _, value in json_stream.lines(text))
                return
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

    def _lines(self) -> Iterator[str]:
        return chain.from_iterable(self._pages())

    def _pages(self) -> Iterator[list[str]]:
        with text_stream(self.source.open(), self._encoding) as text:
            self.bytes_read = 0
            while page := text.read(_HEAD):
                if len(line_end := text.readline(MAX_RECORD)) == MAX_RECORD:
                    raise self._refusal(t("has a line that {}", too_large()))
                self.bytes_read += len(page) + len(line_end)
                yield (page + line_end).removesuffix("\n").split("\n")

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


def _as_record(value: object) -> Record:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and formats.is_openai({"messages": value}):
        return {"messages": value}
    raise value if isinstance(value, Unreadable) else Unreadable(t("is not an object"))
