"""Pairs messages into turns, and gives each a time, and a key that is the same in every later or longer copy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.sources.messages import USER, Rewind, Said, Title, Utterance, digest
from bitacorista_tui.sources.times import find_time, parse_time
from bitacorista_tui.system.wording import t

# Starts the key of a turn from a chat with no id. Another chat that begins with the same words may share that key.
NAMELESS = "nameless:"
NOTES = "notes"
REWINDABLE = 200
_MOST_HELD = 200  # turns at the start of a chat that may wait for a later one's time


class RewoundPastStart(Exception):
    """The log takes back a turn from before the point at which this reading resumed."""


class Pairing:
    def __init__(self, client: str, name: str, warn: Callable[[str], None], resumed: bool = False) -> None:
        """`name` is the file's."""
        self._client, self._name, self._warn, self._resumed = client, name, warn, resumed
        self._standing: deque[Turn] = deque(maxlen=REWINDABLE)
        self._repeats: dict[int, int] = {}
        self._chat: str | int | None = None
        self._conversation = self._scope = self._previous = ""
        self._titles: dict[str | int, str] = {}
        self._last_time: float | None = None  # in this chat
        self._held: list[Turn] = []

    def turns(self, messages: Iterable[Said]) -> Iterator[Turn]:
        """A turn that is taken back comes a second time, marked as rewound."""
        group: list[Utterance] = []
        try:
            for message in messages:
                if isinstance(message, Title):
                    self._titles[message.conversation] = message.text
                    continue
                if group and not _continues(group[0], message):
                    yield from self._close(group)
                    group = []
                if isinstance(message, Rewind):
                    yield from self._rewind(message.turns)
                else:
                    group.append(message)
        except Exception:
            yield from self._release()  # what came before a fault is kept
            raise
        yield from self._close(group)
        yield from self._release()

    def _close(self, group: list[Utterance]) -> Iterator[Turn]:
        if not (spoken := [message for message in group if message.text]):
            return
        if group[0].conversation != self._chat:
            yield from self._release()
        self._held.append(self._turn(group, spoken))
        if self._last_time or group[0].resumes or len(self._held) == _MOST_HELD:
            yield from self._release()

    def _release(self) -> list[Turn]:
        """A turn with no time has its neighbour's, or else the date in its title or its file's name."""
        turns, self._held = self._held, []
        if turns and not turns[0].timestamp:
            time = self._last_time or find_time(turns[0].title or "") or find_time(self._name)
            turns = [turn._replace(timestamp=time, dated=bool(time)) for turn in turns]
        self._standing += [turn for turn in turns if turn.user]
        return turns

    def _rewind(self, count: int) -> Iterator[Turn]:
        yield from self._release()
        if count > len(self._standing) and self._resumed:
            raise RewoundPastStart
        for _ in range(min(count, len(self._standing))):
            yield self._standing.pop()._replace(rewound=True)

    def _turn(self, group: list[Utterance], spoken: list[Utterance]) -> Turn:
        first, client = spoken[0], self._client
        user = first.text if first.role == USER else None
        reply = "\n\n".join([message.text for message in spoken if message.role != USER]) or None
        if first.conversation != self._chat:
            self._begin(first, reply)
        self._last_time = self._time(group) or self._last_time
        key = _storable(f"{client}:{first.id}" if first.id else self._key_by_text(user, reply))
        title = self._titles.get(first.conversation) or (None if isinstance(first.conversation, str) else self._name)
        paths = [_storable(path) for message in group for path in message.files]
        files = tuple(dict.fromkeys(paths)) if paths else ()
        return Turn(user, reply, key, self._conversation, self._last_time, client, title, first.rewound, files=files)

    def _begin(self, first: Utterance, reply: str | None) -> None:
        self._chat, self._previous, self._last_time = first.conversation, "", None
        if isinstance(first.conversation, str):
            self._conversation, self._scope = first.conversation, f"{self._client}:{first.conversation}"
        elif self._client == NOTES:
            self._conversation, self._scope = f"{NOTES}:{self._name}", NOTES
        else:  # a chat with no id is known by how it begins
            self._conversation = digest(first.text, (reply or "").partition("\n")[0])
            self._scope = NAMELESS + digest(first.text)
        self._conversation = _storable(self._conversation)

    def _key_by_text(self, user: str | None, reply: str | None) -> str:
        """Text alone would not do: people type "sí" twice. So a key also counts repeats of the same words."""
        # The reply may yet grow, so only its first line stands in for a missing prompt.
        words = user or (reply or "").partition("\n")[0]
        key = f"{self._scope}:{digest(self._previous, words)}"
        if self._scope.startswith(NAMELESS):
            self._previous = digest(user, reply)
        repeats = self._repeats[hash(key)] = self._repeats.get(hash(key), 0) + 1  # by hash: half the memory
        return f"{key}:{repeats}"

    def _time(self, group: list[Utterance]) -> float | None:
        for message in group:
            if message.time:
                if (seconds := parse_time(message.time)) is None:
                    self._warn(t("a time such as {} is not used. Write the year first", repr(str(message.time)[:40])))
                return seconds
        return None


def is_keyed_by_text(turn: Turn) -> bool:
    """Whether it comes from a kind of file that gives no ids, and that people edit."""
    return bool(turn.key and turn.key.startswith((NAMELESS, NOTES, "pairs:", "openai:", "specstory:", "aider:")))


def _storable(id: str) -> str:
    """JSON can spell half a character, which UTF-8 cannot."""
    return id if id.isascii() else id.encode("utf-8", "backslashreplace").decode()


def _continues(first: Utterance, message: Utterance | Rewind) -> bool:
    return isinstance(message, Utterance) and message.role != USER and message.conversation == first.conversation
