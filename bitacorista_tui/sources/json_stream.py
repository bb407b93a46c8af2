"""Reads JSON a record at a time, so that a file of any size takes the memory of its largest record."""

import json
import re
from collections.abc import Iterator
from typing import IO, AnyStr

from bitacorista_tui.system.decoding import decode_line
from bitacorista_tui.system.wording import t

MAX_RECORD = 64 << 20  # bytes in a line, or characters in one chat of an export

_LINE_END = (b"\n", "\n")
_CHUNK = 1 << 20
_LIST_START = re.compile(r'\s*(?P<wrapped>\{\s*"conversations"\s*:\s*)?\[')
_SEPARATOR = re.compile(r"[\s,]*")
_decoder = json.JSONDecoder(strict=False)


class Unreadable(Exception):
    """Stands in for a record that could not be parsed, and says why."""


class BrokenDocument(Exception):
    """Nothing after this point of the document can be read."""


def too_large() -> str:
    return t("is larger than {} MB", MAX_RECORD >> 20)


def is_document(head: str) -> bool:
    """Whether text that starts so is one JSON value, rather than a value a line."""
    first, _, rest = head.strip().partition("\n")
    if not rest:
        return bool(_LIST_START.match(first))
    if first.startswith("{") and first.strip() != "{" and (rest.startswith('{"') or '\n{"' in rest):
        return bool(_LIST_START.match(first))
    return first.startswith(("{", "[")) and isinstance(_parse(first), Unreadable)


def lines(stream: IO[AnyStr], offset: int = 0) -> Iterator[tuple[int, object]]:
    """Each line's offset and value. A last line that does not parse is still being written, and is left for later."""
    while line := stream.readline(MAX_RECORD):
        start, offset = offset, offset + len(line)
        if len(line) == MAX_RECORD and line[-1:] not in _LINE_END:
            while line and line[-1:] not in _LINE_END:
                line = stream.readline(_CHUNK)
                offset += len(line)
            yield start, Unreadable(too_large())
        elif not line.isspace():
            value = _parse(line)
            if not isinstance(value, Unreadable) or line[-1:] in _LINE_END:
                yield start, value


def document(stream: IO[str]) -> Iterator[object]:
    """The items of a list, or the one object. `json` decodes each, since it takes half an emoji in its stride."""
    text = stream.read(_CHUNK)
    opening = _LIST_START.match(text)
    at, lines_before = opening.end() if opening else 0, 0
    while True:
        at = gap.end() if (gap := _SEPARATOR.match(text, at)) else at
        if opening and text.startswith("]", at):
            return
        try:
            value, at = _decoder.raw_decode(text, at)
        except RecursionError:
            raise BrokenDocument(t("a record is nested too deeply")) from None
        except ValueError as error:
            line = lines_before + getattr(error, "lineno", 1)
            if len(text) - at >= MAX_RECORD:
                raise BrokenDocument(t("the record around line {} is not JSON or {}", line, too_large())) from None
            more = stream.read(max(_CHUNK, len(text) - at))
            if not more and not opening and at == len(text):
                return
            if not more:
                raise BrokenDocument(t("the JSON is broken or cut short at line {}", line)) from None
            lines_before += text.count("\n", 0, at)
            text, at = text[at:] + more, 0
        else:
            yield value


def _parse(line: str | bytes) -> object:
    text = (line if isinstance(line, str) else decode_line(line)).strip(" \t\r\n\ufeff")
    try:
        value, end = _decoder.raw_decode(text)
        return value if end == len(text) else Unreadable(t("is not JSON"))
    except ValueError:
        return Unreadable(t("is not JSON"))
    except RecursionError:
        return Unreadable(t("is nested too deeply"))  # past Python's limit, some hundreds of levels
