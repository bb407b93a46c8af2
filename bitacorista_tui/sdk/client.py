"""The Python SDK: one `Client` a memory, with a part for each tier."""

from __future__ import annotations

import os
from collections.abc import Callable, Coroutine
from datetime import timedelta
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from bitacorista_tui.domain.records import Alert, Entry, Exchange
from bitacorista_tui.domain.vocabulary import Ending, Kind, Origin
from bitacorista_tui.memory.chat.chat import RECENT_TURNS
from bitacorista_tui.memory.chat.context import Context
from bitacorista_tui.memory.episodes.episodes import Episode
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.facts.facts import DEFAULT_KIND, Overlap
from bitacorista_tui.memory.ingest.log import Processed
from bitacorista_tui.search.hits import Hit

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _async_twin(call: Callable[Parameters, Result]) -> Callable[Parameters, Coroutine[Any, Any, Result]]:
    """The same call, run in a thread so that the event loop never waits for it."""

    @wraps(call)
    async def twin(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        import asyncio

        return await asyncio.to_thread(call, *args, **kwargs)

    return twin


class Client:
    """A namespace, a file, or else the current folder's memory. Safe to share between threads.

    The memory is created by its first write, and reads as empty before that. Bad input raises `Refusal`.
    """

    def __init__(self, namespace: str | None = None, *, db: str | os.PathLike[str] | None = None) -> None:
        self.namespace = namespace
        self._memory = Memory.find(None if db is None else os.fspath(db), namespace, unattended=True)
        self.memory = Facts(self._current)
        self.chat = Turns(self._current)
        self.episodes = EpisodeTier(self._current)

    def close(self) -> None:
        self._memory.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _current(self) -> Memory:
        self._memory = self._memory.refreshed()
        return self._memory


class _Tier:
    def __init__(self, memory: Callable[[], Memory]) -> None:
        self._memory = memory


class Facts(_Tier):
    """`client.memory`: lasting facts."""

    def store(
        self,
        text: str,
        kind: str = DEFAULT_KIND,
        importance: int | None = None,
        ttl: str | float | timedelta | None = None,
        *,
        by_agent: bool = False,
    ) -> Entry:
        """Importance is 1 to 5, and 3 if not given. `ttl` is seconds or "7d". A model's own claim is `by_agent`."""
        life = ttl.total_seconds() if isinstance(ttl, timedelta) else ttl
        return self._memory().facts.store(text, kind, importance, life, Origin.AGENT if by_agent else Origin.PERSON)

    def search(self, query: str, k: int = 10, *, kind: str | None = None) -> list[Hit]:
        """Best first. A hit's `standing` says if it was replaced or ruled out."""
        return self._memory().search.find(query, k, kinds=[Kind.ENTRY], tipo=kind)

    def get(self, id: str | int) -> Entry:
        return self._memory().entries.get(id)

    def check(self, proposal: str) -> list[Alert]:
        """Where a text recommends or uses something ruled out."""
        return self._memory().guard.check(proposal)

    def forget(self, id: str | int) -> Entry:
        """Hides it until it is restored."""
        return self._memory().facts.retire(id, Ending.FORGOTTEN, Origin.PERSON)

    def deprecate(self, id: str | int) -> Entry:
        """Marks it as no longer true."""
        return self._memory().facts.retire(id, Ending.DEPRECATED, Origin.PERSON)

    def restore(self, id: str | int) -> Entry:
        return self._memory().review.revive(id)

    def prune(self) -> list[Entry]:
        """Archives the expired, and returns them."""
        return self._memory().facts.prune()

    def overlaps(self) -> list[Overlap]:
        """A preview of `consolidate`."""
        return self._memory().facts.overlaps()

    def consolidate(self, overlaps: list[Overlap] | None = None) -> list[Entry]:
        """Merges those given, or all. Returns the facts that take their place."""
        return self._memory().facts.consolidate(self.overlaps() if overlaps is None else overlaps)

    def undo(self) -> list[Entry]:
        """Takes back the last change to entries, and returns those that are as they were again."""
        return self._memory().review.undo().entries

    def list(self, limit: int | None = None, *, kind: str | None = None) -> list[Entry]:
        """The newest, oldest first."""
        return self._memory().entries.matching(limit, tipo=kind)

    astore = _async_twin(store)
    asearch = _async_twin(search)
    aforget = _async_twin(forget)
    adeprecate = _async_twin(deprecate)
    arestore = _async_twin(restore)
    aprune = _async_twin(prune)
    aconsolidate = _async_twin(consolidate)
    aundo = _async_twin(undo)


class Turns(_Tier):
    """`client.chat`: the raw turns."""

    def ingest(self, user: str | None, assistant: str | None = None) -> Processed:
        """Records a turn. Returns it, with the entries found in the user's words and any drift in the reply."""
        memory = self._memory()
        processed = memory.chat.ingest(user, assistant, "sdk")
        memory.episodes.crystallise_soon()
        return processed

    def get_recent_turns(self, n: int = RECENT_TURNS) -> list[Exchange]:
        """Oldest first. Turns older than 30 days are left out."""
        return self._memory().chat.recent(n)

    def context(self, query: str | None = None, turns: int = RECENT_TURNS) -> Context:
        """All three tiers; its `text` is ready for a prompt."""
        return self._memory().chat.context(query, turns)

    def search(self, query: str, k: int = 10) -> list[Hit]:
        """Over every turn, cold ones too."""
        return self._memory().search.find(query, k, kinds=[Kind.EXCHANGE])

    aingest = _async_twin(ingest)
    acontext = _async_twin(context)
    asearch = _async_twin(search)


class EpisodeTier(_Tier):
    """`client.episodes`: finished sessions."""

    def crystallize(self) -> Episode | None:
        """Closes the session and returns its episode; None if nothing was ever said. Others due are written too."""
        episodes = self._memory().episodes
        episode = episodes.checkpoint()
        episodes.catch_up()
        return episode

    def search(self, query: str, k: int = 10) -> list[Episode]:
        """Best first."""
        return self._memory().episodes.search(query, k)

    def latest(self, n: int = 5) -> list[Episode]:
        """Newest first."""
        return self._memory().episodes.latest(n)

    acrystallize = _async_twin(crystallize)
    asearch = _async_twin(search)
