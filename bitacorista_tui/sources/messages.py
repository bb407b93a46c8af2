"""What every format's reader produces, and the helpers that they share."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bitacorista_tui.domain.text import fold

USER, ASSISTANT = "user", "assistant"

Record = dict[str, Any]
Lines = Callable[[], Iterator[str]]  # each call reads the text again from the top, without line ends

_SPEAKERS: dict[str, str | None] = {
    **dict.fromkeys(("user", "human", "usuario"), USER),
    **dict.fromkeys(("assistant", "ai", "model", "gemini", "asistente"), ASSISTANT),
    **dict.fromkeys(("system", "developer", "tool", "function", "info", "warning", "error")),
}
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")


class Utterance(NamedTuple):
    role: str
    text: str
    conversation: str | int = 0  # the client's id for the chat or, if it gives none, the chat's place in the file
    id: str | None = None  # unique among all of this client's chats
    time: object = None  # as written
    rewound: bool = False
    files: tuple[str, ...] = ()  # that the assistant changed
    resumes: bool = False  # reading can start again at its record, given the reader's `state` before that


class Title(NamedTuple):
    conversation: str | int
    text: str


class Rewind(NamedTuple):
    """The person took back their latest turns."""

    turns: int


Said = Utterance | Rewind | Title


class TextReader:
    """Reads one format made of lines."""

    client: str

    def __init__(self, path: Path | None = None) -> None:
        self.path = path

    @staticmethod
    def recognises(lines: Lines) -> bool:
        raise NotImplementedError

    def read(self, lines: Lines) -> Iterable[Said]:
        raise NotImplementedError


class RecordReader:
    """Reads one JSON format, a record at a time. A record of the wrong shape may raise: it costs only itself."""

    client: str

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.state: dict[str, Any] = {}  # saved between readings, so it never holds what was said

    @staticmethod
    def recognises(record: Record) -> bool:
        raise NotImplementedError

    def read(self, record: Record) -> Iterable[Said]:
        raise NotImplementedError

    def finish(self) -> Iterable[Said]:
        """The messages that could not be settled before the end of the file."""
        return ()


class Fence:
    """Follows Markdown code fences, line by line."""

    def __init__(self) -> None:
        self.opener = ""

    def covers(self, line: str) -> bool:
        """Whether this line, the next of the text, is part of a code block."""
        match = _FENCE.match(line)
        if not match:
            return bool(self.opener)
        if not self.opener:
            self.opener = match[1]
        elif match[1].startswith(self.opener) and not match[2].strip():
            self.opener = ""
        return True


def sections(lines: Iterable[str], labels: re.Pattern[str], heed_fences: bool = True) -> Iterator[tuple[str, str]]:
    """The text after each label, with the name of the group that matched it. What comes before the first has none."""
    fence, role, body = Fence(), "", list[str]()
    for line in lines:
        # Pages are full of no-break spaces.
        if label := None if fence.opener else labels.match(line.replace("\xa0", " ")):
            yield role, "\n".join(body).strip()
            role, body, line = label.lastgroup or "", [], line[label.end() :].lstrip()
        if heed_fences:
            fence.covers(line)
        body.append(line)
    yield role, "\n".join(body).strip()


def joined(blocks: Iterable[str]) -> str:
    """Text blocks as one message: trimmed, with a blank line between them."""
    return "\n\n".join(filter(None, [block.replace("\r\n", "\n").strip() for block in blocks]))


def speaker(name: object) -> str | None:
    """USER, ASSISTANT, None for one that is no party to the chat, or else the name as written."""
    if name is None:
        return None
    return _SPEAKERS.get("".join(filter(str.isalpha, fold(str(name)))), str(name))


def text_blocks(content: Any, types: Container[str] = ("text",)) -> list[str]:
    """The texts in a content field, which is null, a string, one typed part or a list of parts."""
    if isinstance(content, str):
        return [content]
    parts = [content] if isinstance(content, dict) else content or ()
    texts = (part.get("text") if _type_of(part) in types else part for part in parts)
    return [text for text in texts if isinstance(text, str)]


def _type_of(part: object) -> str:
    return str(part.get("type")).strip().lower() if isinstance(part, dict) else ""


def child(record: Record, name: str) -> Record:
    """The object under that name, or an empty one."""
    value = record.get(name)
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Record]:
    """The objects in a list, and none if it is no list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(record: Record, *names: str) -> str | None:
    """The first of these fields that holds text or a whole number."""
    for name in names:
        if (value := record.get(name)) and type(value) in (str, int):
            return str(value)
    return None


def active_branch(parents: dict[str, str | None], leaf: str | None) -> list[str]:
    """The ids from the root of a tree of messages down to `leaf`. A cycle ends the walk."""
    path: dict[str, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def unique_id(id: str | None, conversation: str | int) -> str | None:
    """A short id such as "m1" is unique only in its own chat. A long one also marks its copies in other chats."""
    if id is None or len(id) >= 20:
        return id
    return f"{conversation}:{id}" if isinstance(conversation, str) else None


def digest(*texts: str | None) -> str:
    data = "\0".join([text or "" for text in texts]).encode("utf-8", "replace")
    return hashlib.blake2b(data, digest_size=8).hexdigest()
