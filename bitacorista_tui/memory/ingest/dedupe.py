"""Tells when two readings are of the same turn, and when they only look so. Call it in the recording transaction."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import SESSION_GAP, Exchange, Turn
from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.sources.messages import digest
from bitacorista_tui.sources.turns import NAMELESS, is_keyed_by_text
from bitacorista_tui.store.sources import Sighting, Sources

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

HOOK, LOG = "hook", "log"
_WORDING, _OPENING = "wording", "opening"  # not witnesses, but other ways to know a turn and a chat
_EDITORS = ("cursor", "cursor-chats", "copilot")  # whose chats SpecStory once saved with no id
_COPIES = ("specstory", "cursor-export")  # they word a reply in their own way
_WITNESS_OF = {
    **dict.fromkeys(("claude-code", "codex", "gemini", "opencode", "copilot-cli", "cline", "cursor", "copilot"), LOG),
    **{client: client for client in ("cursor-chats", *_COPIES)},
}
_TELLING = 24  # characters; shorter prompts are alike by chance
_PUNCTUATION = re.compile(r"[\W_]+")


class Wordings:
    """Knows the turns of one file by their words alone, which an edit elsewhere in the file does not change."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._repeats: Counter[int] = Counter()

    def of(self, turn: Turn) -> str | None:
        """None for a turn that has an id, or too few words to be known by them."""
        if not is_keyed_by_text(turn):
            return None
        words = _bare(turn.user)
        if len(words) < _TELLING:
            if not (self._path and (words or turn.assistant)):
                return None
            words += "\n" + _bare((turn.assistant or "").partition("\n")[0])
        elif not self._path:
            words += "\n" + _bare(turn.assistant)
        wording = digest(self._path, words, str(turn.timestamp) if turn.dated else None)
        self._repeats[hash(wording)] += 1
        return f"{wording}:{self._repeats[hash(wording)]}"


class _Format1Keys:
    """Keys with no id depend on the replies before, and format 1 kept SpecStory's tool output in those.

    So the first time that such a file is read again, its turns are matched by their prompts.
    """

    def __init__(self, sources: Sources, path: str | None) -> None:
        rows = [row for row in sources.read_in_format_1(path) if row[0].startswith(NAMELESS)] if path else []
        self._conversation = rows[0][2] if rows else None
        self._deleted = sources.deleted_keys(rows[0][0].rsplit(":", 2)[0]) if rows else []
        self._by_prompt: dict[str, list[str]] = defaultdict(list)
        for key, user, _ in rows:
            self._by_prompt[_squeezed(user)].append(key)
        self._given: dict[str, str] = {}

    def applied(self, turn: Turn) -> Turn:
        if not (self._conversation and turn.key):
            return turn
        if turn.key not in self._given:
            old = self._deleted if turn.key in self._deleted else self._by_prompt[_squeezed(turn.user)] or self._deleted
            self._given[turn.key] = old.pop(old.index(turn.key) if turn.key in old else 0) if old else turn.key
        return turn._replace(key=self._given[turn.key], conversation=self._conversation)


class Dedupe:
    """Gives the turns of one file the keys that they are stored with."""

    def __init__(self, memory: Memory, path: str | None = None) -> None:
        self.memory, self.sources, self.path = memory, memory.store.sources, path
        self._chat: tuple[str | None, str | None] = (None, None)  # as its file knows it, and as its first witness did
        self._format_1 = _Format1Keys(self.sources, path)

    def settled(self, turns: list[Turn], wordings: Mapping[str, str]) -> list[Turn]:
        """`wordings` has, by key, those of the turns that have no id."""
        earlier = self.sources.first_seen(wordings.values(), _WORDING) if wordings else {}
        known = self.memory.store.exchanges.known(
            turn.key for turn in turns if turn.key and turn.key.startswith(NAMELESS)
        )
        settled = []
        for turn in turns:
            wording = wordings.get(turn.key or "")
            if turn.client in (*_EDITORS, *_COPIES):
                turn = self._format_1.applied(turn._replace(conversation=self._conversation(turn)))
            if wording and wording in earlier:
                turn = _as_known(turn, earlier[wording])
            else:
                turn = self._shared(self._told_apart(turn) if turn.key in known else turn)
                if wording and turn.key:
                    self.sources.add_sighting(Sighting(wording, _WORDING, turn.key))
            settled.append(turn)
        return settled

    def _shared(self, turn: Turn) -> Turn:
        if (witness := _WITNESS_OF.get(turn.client or "")) is None:
            return turn
        return _as_known(turn, shared_key(self.memory, turn, witness, lambda keys: keys[0]))

    def _conversation(self, turn: Turn) -> str | None:
        """A copy with no id is of the chat that opens with the same words."""
        if turn.conversation != self._chat[0]:
            self._chat = turn.conversation, turn.conversation
            if len(words := _bare(turn.user)) >= _TELLING and turn.conversation:
                opening, is_nameless = digest(words), (turn.key or "").startswith(NAMELESS)
                ours, theirs = f"{_OPENING}:{is_nameless:d}", f"{_OPENING}:{not is_nameless:d}"
                if twin := self.sources.first_seen([opening], theirs).get(opening):
                    self._chat = turn.conversation, twin
                elif not self.sources.first_seen([opening], ours):
                    self.sources.add_sighting(Sighting(opening, ours, turn.conversation))
        return self._chat[1]

    def _told_apart(self, turn: Turn) -> Turn:
        """Two chats with no ids may begin with the same words. Then only the reply tells them apart."""
        assert turn.key
        if (other := stored(self.memory, turn.key)) is None or other.source == self.path:
            return turn
        ours, theirs = turn.assistant or "", other.assistant or ""
        is_same = ours.startswith(theirs) or theirs.startswith(ours)
        return turn if is_same else turn._replace(key=f"{turn.key}:{digest(ours)}")


def shared_key(memory: Memory, turn: Turn, witness: str, choose: Callable[[list[str]], str | None]) -> str:
    """`choose` picks among the turns of this conversation, with the same prompt, that only others have seen."""
    assert turn.key
    sources = memory.store.sources
    sighting = Sighting(digest(turn.conversation, _squeezed(turn.user)), witness, turn.key)
    is_familiar = sources.were_seen(sighting.words)
    if is_familiar and (key := sources.stored_as(sighting)):
        return key
    candidates = sources.seen_only_by_others(sighting) if is_familiar else []
    twin = choose(candidates) if candidates else None
    if twin is None and (twin := _relayed(memory, turn)):
        sources.add_sighting(Sighting(sighting.words, Voice.RELAYED, twin))  # so that later witnesses find it too
    sources.add_sighting(sighting, twin)
    return twin or turn.key


def stored(memory: Memory, key: str) -> Exchange | None:
    n = memory.store.exchanges.known([key]).get(key)
    return memory.log.get(n) if n else None


def holds(text: str | None, part: str | None) -> bool:
    """Clients differ in the blank space that they put between the pieces of a reply."""
    return _squeezed(part) in _squeezed(text)


def _relayed(memory: Memory, turn: Turn) -> str | None:
    """The key under which an agent passed on the same prompt, before any witness saw it."""
    if not (turn.user and turn.timestamp and turn.voice == Voice.OWN):
        return None
    relayed = memory.store.exchanges.relayed(turn.timestamp - SESSION_GAP, turn.timestamp + SESSION_GAP)
    return next((key for key, user in relayed if _squeezed(user) == _squeezed(turn.user)), None)


def _as_known(turn: Turn, key: str) -> Turn:
    """A copy changes neither the reply nor the time that another witness gave."""
    if turn.client in _COPIES and not key.startswith((NAMELESS, f"{turn.client}:")):
        return turn._replace(key=key, assistant=None, timestamp=None, dated=True)
    return turn if key == turn.key else turn._replace(key=key)


def _squeezed(text: str | None) -> str:
    return "".join((text or "").split())


def _bare(text: str | None) -> str:
    return _PUNCTUATION.sub("", text or "").casefold()
