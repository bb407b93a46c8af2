"""Pairs messages into turns, and gives each a key that is the same in every later or longer copy."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.sources import notes
from bitacorista_tui.sources.messages import USER, Message, Rewind, digest
from bitacorista_tui.sources.times import parse_time

# Starts the key of a turn from a chat with no id. Another chat that begins with the same words may share that key.
NAMELESS = "nameless:"
_REWINDABLE = 200


class RewoundPastStart(Exception):
    """The log takes back a turn from before the point at which this reading resumed."""


class Pairing:
    def __init__(self, client: str, title: str, warn: Callable[[str], None], resumed: bool = False) -> None:
        self._client, self._title, self._warn, self._resumed = client, title, warn, resumed
        self._standing: deque[Turn] = deque(maxlen=_REWINDABLE)
        self._repeats: Counter[int] = Counter()
        self._chat: str | int | None = None
        self._conversation = self._scope = self._previous = ""

    def turns(self, messages: Iterable[Message | Rewind]) -> Iterator[Turn]:
        """A turn that is taken back comes a second time, marked as rewound."""
        group: list[Message] = []
        for message in messages:
            if group and not _continues(group[0], message):
                yield self._turn(group)
                group = []
            if isinstance(message, Rewind):
                yield from self._rewind(message.turns)
            else:
                group.append(message)
        if group:
            yield self._turn(group)

    def _rewind(self, count: int) -> Iterator[Turn]:
        if count > len(self._standing) and self._resumed:
            raise RewoundPastStart
        for _ in range(min(count, len(self._standing))):
            yield self._standing.pop()._replace(rewound=True)

    def _turn(self, group: list[Message]) -> Turn:
        first = group[0]
        user = first.text if first.role == USER else None
        reply = "\n\n".join([message.text for message in group if message.role != USER]) or None
        if first.conversation != self._chat:
            self._begin(first, reply)
        key = f"{self._client}:{first.id}" if first.id else self._key_by_text(user, reply)
        title = first.title or (None if isinstance(first.conversation, str) else self._title)
        conversation, time = _storable(self._conversation), self._time(first)
        turn = Turn(user, reply, _storable(key), conversation, time, self._client, title, first.rewound)
        if user:
            self._standing.append(turn)
        return turn

    def _begin(self, first: Message, reply: str | None) -> None:
        self._chat, self._previous = first.conversation, ""
        if isinstance(first.conversation, str):
            self._conversation, self._scope = first.conversation, f"{self._client}:{first.conversation}"
        elif self._client == notes.CLIENT:
            self._conversation, self._scope = f"{notes.CLIENT}:{self._title}", notes.CLIENT
        else:  # a chat with no id is known by how it begins
            self._conversation = digest(first.text, (reply or "").partition("\n")[0])
            self._scope = NAMELESS + digest(first.text)

    def _key_by_text(self, user: str | None, reply: str | None) -> str:
        """Text alone would not do: people type "sí" twice. So a key also counts repeats of the same words."""
        # The reply may yet grow, so only its first line stands in for a missing prompt.
        words = user or (reply or "").partition("\n")[0]
        key = f"{self._scope}:{digest(self._previous, words)}"
        if self._scope.startswith(NAMELESS):
            self._previous = digest(user, reply)
        self._repeats[hash(key)] += 1  # by hash, which takes half the memory
        return f"{key}:{self._repeats[hash(key)]}"

    def _time(self, message: Message) -> float | None:
        seconds = parse_time(message.time) if message.time else None
        if message.time and seconds is None:
            self._warn(f"a time such as {str(message.time)[:40]!r} is not ISO 8601, so the time of reading is used")
        return seconds


def is_keyed_by_text(turn: Turn) -> bool:
    return bool(turn.key and turn.key.startswith((NAMELESS, "notes:", "pairs:", "openai:", "specstory:", "aider:")))


def _storable(id: str) -> str:
    """JSON can spell half a character, which UTF-8 cannot."""
    return id if id.isascii() else id.encode("utf-8", "backslashreplace").decode()


def _continues(first: Message, message: Message | Rewind) -> bool:
    return isinstance(message, Message) and message.role != USER and message.conversation == first.conversation
