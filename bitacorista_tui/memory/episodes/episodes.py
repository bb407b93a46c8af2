"""Episodes: what each finished session came to.

A session stays marked as due until its episode is stored, in the same transaction. So no process has to live long
enough to write it: whoever next needs episodes catches up.
"""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import SESSION_GAP
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.store.episodes import Episode

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

__all__ = ["Episode", "Episodes"]

LOCK_WAIT = 0.5  # seconds: a reader catches up only if that keeps nobody waiting
BACKGROUND_PAUSE = 0.01
NEWEST_TO_POLISH = 3  # so that importing years of history does not send it all to an LLM
LLM_RETRY = 600  # seconds


class Episodes:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.episodes = memory.store.episodes
        self.notice: str | None = None  # why the LLM last failed to polish one
        self._in_background = threading.Lock()
        self._retry_at = 0.0

    def latest(self, limit: int | None = None, since: float | None = None) -> list[Episode]:
        """Newest first."""
        self.catch_up(most=limit)
        return self.episodes.latest(limit, since or 0)

    def page(self, offset: int, limit: int) -> list[Episode]:
        """Of those already written, newest first."""
        return self.episodes.latest(limit, offset=offset)

    def count_written(self) -> int:
        return self.episodes.count_written()

    def get(self, number: int) -> Episode:
        if not self.episodes.is_done(number):
            self.catch_up()
        if not (episode := self.episodes.get(number)):
            raise NotFound(f"There is no episode {number}. `bitacorista episodes` lists them.")
        return episode

    def search(self, query: str, k: int) -> list[Episode]:
        """Best first. An episode carries no score, so weak matches are left out."""
        hits = self.memory.search.find(query, k, kinds=[Kind.EPISODE])
        return list(filter(None, (self.episodes.get(hit.number) for hit in hits if not hit.weak)))

    def count(self) -> int:
        """With those that are due, which exist as soon as anyone looks."""
        return self.episodes.count(self.memory.clock() - SESSION_GAP)

    def checkpoint(self, session: int | None = None, *, background: bool = False) -> Episode | None:
        """Closes a session, by default the one last spoken in. None if there is none, or the episode is to follow."""
        if session is None:
            if not (newest := self.memory.store.exchanges.latest(1)):
                return None
            session = newest[0].session
        self.memory.sessions.get(session)
        with self.memory.store.write():
            self.memory.store.sessions.close(session)
            if not background and not self.episodes.is_done(session):
                self._write(session)
        if background:
            self.crystallise_soon()
            return None
        self._polish([episode for episode in self._unpolished() if episode.number == session])
        return self.episodes.get(session)

    def catch_up(self, seconds: float | None = None, *, most: int | None = None, pause: float = 0) -> int:
        """Writes the episodes that are due, newest first, and counts them. On a locked file it leaves them due."""
        written, started = 0, time.monotonic()
        with suppress(Refusal):
            if self._due() is None:
                return 0
            with self.memory.twin(wait=min(seconds or LOCK_WAIT, LOCK_WAIT)) as memory:
                while written != most and memory.episodes._write_next():
                    written += 1
                    if seconds is not None and time.monotonic() - started > seconds:
                        break
                    time.sleep(pause)
        return written

    def crystallise(self, *, most: int | None = None, pause: float = 0) -> None:
        """Catches up, and has the LLM polish the newest if the settings ask for that."""
        self.catch_up(most=most, pause=pause)
        self._polish(self._unpolished())

    def crystallise_soon(self) -> None:
        """Returns at once, and crystallises in a thread that never keeps the process alive."""
        if (self._due() is not None or self._unpolished()) and self._in_background.acquire(blocking=False):
            threading.Thread(target=self._crystallise_aside, name="crystallise", daemon=True).start()

    def _crystallise_aside(self) -> None:
        try:
            with suppress(Refusal), self.memory.twin() as memory:  # this one's owner may close it meanwhile
                aside = memory.episodes
                aside._retry_at = self._retry_at
                aside.crystallise(pause=BACKGROUND_PAUSE)
                self.notice, self._retry_at = aside.notice, aside._retry_at
        finally:
            self._in_background.release()

    def _due(self) -> int | None:
        return self.episodes.due(self.memory.clock() - SESSION_GAP)

    def _write_next(self) -> bool:
        with self.memory.store.write():
            if (session := self._due()) is not None:
                self._write(session)
        return session is not None

    def _write(self, session: int) -> None:
        from bitacorista_tui.memory.episodes.draft import draft, sample

        if numbers := self.episodes.exchange_numbers(session):
            turns, entries = self.episodes.quotable(sample(numbers)), self.episodes.entries(session)
            self.episodes.put(draft(self.memory.sessions.get(session), numbers, turns, entries), entries)
        self.episodes.mark_done(session)

    def _unpolished(self) -> list[Episode]:
        """None for a while after the LLM has failed, because front ends ask on a timer."""
        if not self.memory.chat.enriches or time.monotonic() < self._retry_at:
            return []
        return [episode for episode in self.episodes.latest(NEWEST_TO_POLISH) if episode.polished is None]

    def _polish(self, episodes: list[Episode]) -> None:
        self.notice = None
        try:
            for episode in episodes:
                self._polish_one(episode)
        except Refusal as failure:
            self.notice = f"The episode was written without the LLM. {failure}"
            self._retry_at = time.monotonic() + LLM_RETRY

    def _polish_one(self, episode: Episode) -> None:
        from bitacorista_tui.memory.episodes.draft import sample
        from bitacorista_tui.memory.episodes.polish import polish

        store, session = self.memory.store, episode.number
        turns = self.episodes.quotable(sample(self.episodes.exchange_numbers(session)))
        polished = polish(self.memory.settings, episode, turns)
        with store.write():
            # While the LLM wrote, the session may have grown or lost something that the answer quotes.
            if self.episodes.get(session) != episode or not self.episodes.is_done(session):
                return
            self.episodes.put(polished.episode, self.episodes.entries(session))
            # Once a session, or a proposal that the person deleted would come back with the next rewrite.
            if polished.facts and not store.meta(key := f"facts proposed for session {session}"):
                store.set_meta(key, "yes")
                self.memory.facts.propose(polished.facts, session)
