"""Reads JSON a record at a time, so that a file of any size takes the memory of its largest record."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

MAX_RECORD = 64 << 20  # bytes in a line, or characters in one chat of an export
TOO_LARGE = f"is larger than {MAX_RECORD >> 20} MB"
TOO_DEEP = "is nested too deeply"  # past Python's recursion limit, some hundreds of levels

_CHUNK = 1 << 20
_LIST_START = re.compile(r'\s*(?P<wrapped>\{\s*"conversations"\s*:\s*)?\[')
_SEPARATOR = re.compile(r"[\s,]*")
_decoder = json.JSONDecoder(strict=False)


class Unreadable(NamedTuple):
    """Stands in for a record that could not be parsed."""

    cause: str


class BrokenDocument(Exception):
    """Nothing after this point of the document can be read."""


def is_document(head: str) -> bool:
    """Whether text that starts so is one JSON value, rather than a value a line."""
    first, _, rest = head.strip().partition("\n")
    if not rest:
        return bool(_LIST_START.match(first))
    if first.startswith("{") and first.strip() != "{" and re.search(r'^\{"', rest, re.MULTILINE):
        return bool(_LIST_START.match(first))
    return first.startswith(("{", "[")) and isinstance(_parse(first), Unreadable)


def lines(stream: IO[bytes], offset: int = 0) -> Iterator[tuple[int, object]]:
    """Each line's offset and value. A last line that does not parse is still being written, and is left for later."""
    while line := stream.readline(MAX_RECORD):
        start, offset = offset, offset + len(line)
        if len(line) == MAX_RECORD and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = stream.readline(_CHUNK)
                offset += len(line)
            yield start, Unreadable(TOO_LARGE)
        elif not line.isspace():
            value = _parse(line)
            if line.endswith(b"\n") or not isinstance(value, Unreadable):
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
            raise BrokenDocument(f"a record {TOO_DEEP}") from None
        except ValueError as error:
            line = lines_before + getattr(error, "lineno", 1)
            if len(text) - at >= MAX_RECORD:
                raise BrokenDocument(f"the record around line {line} is not JSON or {TOO_LARGE}") from None
            more = stream.read(max(_CHUNK, len(text) - at))
            if not more and not opening and at == len(text):
                return
            if not more:
                raise BrokenDocument(f"the JSON is broken or cut short at line {line}") from None
            lines_before += text.count("\n", 0, at)
            text, at = text[at:] + more, 0
        else:
            yield value


def _parse(line: str | bytes) -> object:
    try:
        return _decoder.decode((line if isinstance(line, str) else line.decode()).removeprefix("\ufeff"))
    except UnicodeDecodeError:
        return Unreadable("is not UTF-8")
    except ValueError:
        return Unreadable("is not JSON")
    except RecursionError:
        return Unreadable(TOO_DEEP)
