"""Tells when two readings are of the same turn, and when they only look so."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Exchange, Turn
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.sources.messages import digest
from bitacorista_tui.sources.turns import NAMELESS
from bitacorista_tui.store.sources import Sighting

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

HOOK, LOG, SPECSTORY = "hook", "log", "specstory"
_WITNESS_OF = {"claude-code": LOG, "codex": LOG, "gemini": LOG, "specstory": SPECSTORY}


def settled(memory: Memory, turn: Turn) -> Turn:
    """A transcript's turn, under the key that it is stored with. Call it in the transaction that records it."""
    assert turn.key
    if turn.key.startswith(NAMELESS):
        return _told_apart(memory, turn)
    if (witness := _WITNESS_OF.get(turn.client or "")) is None:
        return turn
    key = shared_key(memory, turn, witness, lambda keys: keys[0])
    if key == turn.key:
        return turn
    # SpecStory words a reply in its own way, so it never replaces another witness's.
    return turn._replace(key=key, assistant=None if witness == SPECSTORY else turn.assistant)


def shared_key(memory: Memory, turn: Turn, witness: str, choose: Callable[[list[str]], str | None]) -> str:
    """`choose` picks among the turns of this conversation, with the same prompt, that only others have seen."""
    assert turn.key
    sources = memory.store.sources
    sighting = Sighting(digest(turn.conversation, _squeezed(clean(turn.user))), witness, turn.key)
    if key := sources.stored_as(sighting):
        return key
    candidates = sources.seen_only_by_others(sighting)
    twin = choose(candidates) if candidates else None
    sources.add_sighting(sighting, twin)
    return twin or turn.key


def stored(memory: Memory, key: str) -> Exchange | None:
    n = memory.store.exchanges.known([key]).get(key)
    return memory.log.get(n) if n else None


def holds(text: str | None, part: str | None) -> bool:
    """Clients differ in the blank space that they put between the pieces of a reply."""
    return _squeezed(part) in _squeezed(text)


def _told_apart(memory: Memory, turn: Turn) -> Turn:
    """Two chats with no ids may begin with the same words. Then only the reply tells them apart."""
    assert turn.key
    if (other := stored(memory, turn.key)) is None:
        return turn
    ours, theirs = clean(turn.assistant) or "", other.assistant or ""
    is_same = ours.startswith(theirs) or theirs.startswith(ours)
    return turn if is_same else turn._replace(key=f"{turn.key}:{digest(ours)}")


def _squeezed(text: str | None) -> str:
    return "".join((text or "").split())
