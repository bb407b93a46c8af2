"""What the readers of JSON share. Any field of a record may be missing or of another type."""

import json
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from bitacorista_tui.domain.text import fold
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said

Record = dict[str, Any]

OPENAI_TEXT = ("text", "input_text", "output_text")
_SPEAKERS: dict[str, str | None] = {
    **dict.fromkeys(("user", "human", "usuario"), USER),
    **dict.fromkeys(("assistant", "ai", "model", "gemini", "asistente"), ASSISTANT),
    **dict.fromkeys(("system", "developer", "tool", "function", "info", "warning", "error")),
}


class RecordReader:
    """Reads one JSON format, a record at a time. A record of the wrong shape may raise: it costs only itself."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.state: dict[str, Any] = {}  # saved between readings, so it never holds what was said

    def read(self, record: Record) -> Iterable[Said]:
        raise NotImplementedError

    def finish(self) -> Iterable[Said]:
        """The messages that could not be settled before the end of the file."""
        return ()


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
        if (value := record.get(name)) and (type(value) is str or type(value) is int):
            return str(value)
    return None


def parsed(value: object) -> Record:
    """The object that a value is, or that it spells in JSON. Else an empty one."""
    if isinstance(value, (str, bytes)):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}


def text_blocks(content: Any, types: Container[str] = ("text",)) -> list[str]:
    """The texts in a content field, which is null, a string, one typed part or a list of parts."""
    if isinstance(content, str):
        return [content]
    texts = []
    for part in [content] if isinstance(content, dict) else content or ():
        if isinstance(part, dict) and "text" in part and str(part.get("type")).strip().lower() in types:
            part = part["text"]
        if isinstance(part, str):
            texts.append(part)
    return texts


def speaker(name: object) -> str | None:
    """USER, ASSISTANT, None for one that is no party to the chat, or else the name as written."""
    return None if name is None else _role_of(str(name))


@lru_cache(64)
def _role_of(name: str) -> str | None:
    return _SPEAKERS.get("".join(filter(str.isalpha, fold(name))), name)


def unique_id(id: str | None, conversation: str | int) -> str | None:
    """A short id such as "m1" is unique only in its own chat. A long one also marks its copies in other chats."""
    if id is None or len(id) >= 20:
        return id
    return f"{conversation}:{id}" if isinstance(conversation, str) else None
