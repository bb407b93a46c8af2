"""Episodes: what each finished session came to.

A session stays marked as due until its episode is stored, in the same transaction. So no process has to live long
enough to write it: whoever next needs episodes catches up.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import SESSION_GAP, Entry
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.memory.episodes.recap import Recap
from bitacorista_tui.store.episodes import Episode
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.search.hits import Hit

__all__ = ["Episode", "Episodes"]

LOCK_WAIT = 0.5  # seconds: a reader catches up only if that keeps nobody waiting
BACKGROUND_PAUSE = 0.01
RECONSIDERED = 5  # episodes
LEFT_OFF = 3  # conversations


class Episodes:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.episodes = memory.store.episodes
        self._in_background = threading.Lock()

    def latest(self, limit: int | None = None, since: float | None = None) -> list[Episode]:
        """Newest first."""
        self.catch_up(most=limit, since=since or 0)
        return self.episodes.latest(limit, since or 0)

    def left_off(self, *, besides: str | None = None) -> list[Recap]:
        """The last conversations, open ones too, newest first. It writes nothing. `besides` is a client's id."""
        from bitacorista_tui.memory.episodes.recapping import last_recaps

        return last_recaps(self.memory.store, LEFT_OFF, besides, [])

    def hits_during(self, periods: Sequence[tuple[float, float]], k: int) -> list[Hit]:
        """The last conversations of those times, or of any time, as search shows them."""
        from bitacorista_tui.memory.episodes.recapping import as_hit, last_recaps

        return [as_hit(recap) for recap in last_recaps(self.memory.store, k, None, periods)]

    def recap(self, session: int, since: int = 0) -> Recap | None:
        """Its conversation as far as that session, or how the matter raised in exchange `since` ended."""
        from bitacorista_tui.memory.episodes.recapping import recap

        return recap(self.memory.store, self.memory.sessions.get(session), since)

    def page(self, offset: int, limit: int) -> list[Episode]:
        """Of those already written, newest first."""
        return self.episodes.latest(limit, offset=offset)

    def count_written(self) -> int:
        return self.episodes.count_written()

    def get(self, number: int) -> Episode:
        """One that is still open, or not written yet, is told as it stands."""
        if not (episode := self.episodes.get(number) or self._draft(number, self.episodes.entries(number))):
            raise NotFound(t("There is no episode {}. `bitacorista episodes` lists them.", number))
        return episode

    def search(self, query: str, k: int) -> list[Episode]:
        """Best first. An episode carries no score, so weak matches are left out."""
        hits = self.memory.search.find(query, k, kinds=[Kind.EPISODE])
        return list(filter(None, (self.episodes.get(hit.number) for hit in hits if not hit.weak)))

    @property
    def are_due(self) -> bool:
        return self._due() is not None

    def count(self) -> int:
        """With those that are due, which exist as soon as anyone looks."""
        return self.episodes.count(self.memory.clock() - SESSION_GAP)

    def checkpoint(self, session: int | None = None) -> Episode | None:
        """Closes a session, by default the one last spoken in. None if there is none."""
        if session is None:
            if not (newest := self.memory.store.exchanges.latest(1)):
                return None
            session = newest[0].session
        self.memory.sessions.get(session)
        with self.memory.store.write():
            self.memory.store.sessions.close(session)
            if not self.episodes.is_done(session):
                self._write(session)
        return self.episodes.get(session)

    def catch_up(
        self, seconds: float | None = None, *, most: int | None = None, since: float = 0, pause: float = 0
    ) -> int:
        """Writes the episodes that are due, newest first, and counts them. On a locked file it leaves them due.

        With `most` or `since`, only those that a list of the newest would show.
        """
        written, started = 0, time.monotonic()
        with suppress(Refusal):
            if self._due(most, since) is None:
                return 0
            with self.memory.twin(wait=min(seconds or LOCK_WAIT, LOCK_WAIT)) as memory:
                while memory.episodes._write_next(most, since):
                    written += 1
                    if seconds is not None and time.monotonic() - started > seconds:
                        break
                    time.sleep(pause)
        return written

    def crystallise_soon(self) -> None:
        """Returns at once, and crystallises in a thread that never keeps the process alive."""
        if self.are_due and self._in_background.acquire(blocking=False):
            threading.Thread(target=self._crystallise_aside, name="crystallise", daemon=True).start()

    def _crystallise_aside(self) -> None:
        try:
            with suppress(Refusal), self.memory.twin() as memory:  # this one's owner may close it meanwhile
                memory.episodes.catch_up(pause=BACKGROUND_PAUSE)
        finally:
            self._in_background.release()

    def _due(self, most: int | None = None, since: float = 0) -> int | None:
        return self.episodes.due(self.memory.clock() - SESSION_GAP, most, since)

    def _write_next(self, most: int | None, since: float) -> bool:
        with self.memory.store.write():
            if (session := self._due(most, since)) is not None:
                self._write(session)
        return session is not None

    def _write(self, session: int) -> None:
        if episode := self._draft(session, entries := self.episodes.entries(session)):
            self.episodes.put(episode, entries)
            self._correct_those_before(episode)
        self.episodes.mark_done(session)

    def _correct_those_before(self, episode: Episode) -> None:
        """Its session may have taken back work that they report."""
        from bitacorista_tui.memory.episodes.draft import sample
        from bitacorista_tui.memory.episodes.progress import still_done

        before = self.episodes.before(episode, RECONSIDERED)
        turns = self.episodes.quotable(sample(self.episodes.exchange_numbers(episode.number))) if before else []
        for earlier in before:
            actions = still_done(earlier.actions, earlier.exchange + earlier.exchanges - 1, turns)
            if actions != earlier.actions:
                self.episodes.put(earlier._replace(actions=actions), self.episodes.entries(earlier.number))

    def _draft(self, session: int, entries: list[Entry]) -> Episode | None:
        from bitacorista_tui.memory.episodes.draft import draft, sample
        from bitacorista_tui.memory.episodes.recapping import later_turns

        if not (numbers := self.episodes.exchange_numbers(session)):
            return None
        turns = self.episodes.quotable(sample(numbers))
        return draft(self.memory.sessions.get(session), numbers, turns, later_turns(self.memory.store, turns), entries)
