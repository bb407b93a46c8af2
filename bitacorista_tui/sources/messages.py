"""What every format's reader produces."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

USER, ASSISTANT = "user", "assistant"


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


def joined(blocks: Iterable[str]) -> str:
    """Text blocks as one message: trimmed, with a blank line between them."""
    trimmed = [(block.replace("\r\n", "\n") if "\r" in block else block).strip() for block in blocks]
    return "\n\n".join(filter(None, trimmed))


def digest(*texts: str | None) -> str:
    data = "\0".join([text or "" for text in texts]).encode("utf-8", "replace")
    return hashlib.blake2b(data, digest_size=8).hexdigest()
