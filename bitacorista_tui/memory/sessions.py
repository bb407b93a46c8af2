"""Sessions: when one ends and the next begins."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import NotFound
from bitacorista_tui.domain.records import SESSION_GAP, Exchange, SessionRecord, Turn
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

LONGEST_NAME = 80
SAME_TOPIC_COSINE = 0.5
SAME_TOPIC_SHARE = 0.2  # of the earlier words that recur


class Sessions:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.sessions = memory.store.sessions

    def active(self) -> SessionRecord | None:
        """The one that takes what is typed here. Captured conversations have their own."""
        return self.sessions.latest_of(None)

    def start(self, name: str | None = None) -> SessionRecord:
        """Closes the active session and begins another."""
        with self.memory.store.write():
            if active := self.active():
                self.sessions.close(active.id)
            return self.sessions.add(_name(name), None, None, self.memory.clock())

    def continued(self, latest: SessionRecord | None, turn: Turn, timestamp: float) -> SessionRecord:
        """The session for a turn: its conversation's latest, unless that was closed or has gone quiet."""
        if latest and not latest.closed:
            is_recent = latest.started - SESSION_GAP < timestamp < latest.last_active + SESSION_GAP
            if is_recent or not self.memory.log.before(limit=1, session=latest.id):
                return latest
        inherited = latest.name if latest and latest.name != latest.code else None
        name = inherited if turn.conversation else _name(turn.title) or inherited
        return self.sessions.add(name, turn.conversation, turn.client, timestamp)

    def entitle(self, conversation: str, title: str | None) -> None:
        """Gives a conversation's sessions its client's title. Call it inside a transaction."""
        if name := _name(title):
            self.sessions.entitle(conversation, name)

    def title(self, session: SessionRecord) -> str:
        """Its name or, if it has none, how it begins."""
        if session.name != session.code:
            return session.name
        prompts = (exchange.user for exchange in self.memory.log.after(0, 3, session.id))
        return one_line(next(filter(None, prompts), session.code)[: 10 * LONGEST_NAME], LONGEST_NAME)

    def forget_title(self, exchange: Exchange) -> None:
        """Clears a title that may have been made from an exchange: the opening one, or one that holds its words."""
        session = self.get(exchange.session)
        if not session.conversation:
            return
        is_opening = self.memory.log.after(0, 1, self.sessions.named(session.conversation)[0].id) == [exchange]
        words, said = fold(session.name).rstrip("…").split(), fold(f"{exchange.user} {exchange.assistant}")
        if is_opening or 2 * sum(word in said for word in words) > len(words):
            self.sessions.untitle(session.conversation)

    def touch(self, id: int) -> None:
        with self.memory.store.write():
            self.sessions.touch(id, self.memory.clock())

    def has_changed_topic(self, span: int) -> bool:
        """Compares the last `span` exchanges with those before: by meaning, or by words if there is no model."""
        said = [exchange.user or "" for exchange in self.memory.log.before(limit=2 * span)]
        if len(said) < 2 * span:
            return False
        earlier, later = " ".join(said[:span]), " ".join(said[span:])
        if (a := self.memory.search.embed(earlier)) and (b := self.memory.search.embed(later)):
            return sum(x * y for x, y in zip(a, b, strict=True)) < SAME_TOPIC_COSINE
        words = set(fold(earlier).split())
        return len(words & set(fold(later).split())) < SAME_TOPIC_SHARE * len(words)

    def get(self, id: int) -> SessionRecord:
        if (session := self.sessions.get(id)) is None:
            raise NotFound(t("There is no session {}. `bitacorista sessions` lists them.", id))
        return session

    def named(self, name: str) -> SessionRecord:
        """By its code, name or number, or by the client's id. Of several, the newest."""
        if found := self.sessions.named(name):
            return found[-1]
        if name.isascii() and name.isdigit() and len(name) < 18:
            return self.get(int(name))
        raise NotFound(t("There is no session {}. `bitacorista sessions` lists them.", repr(name)))

    def newest(self, limit: int | None = None) -> list[SessionRecord]:
        """Oldest first."""
        return self.sessions.newest(limit)


def _name(text: str | None) -> str | None:
    return one_line(clean(text) or "", LONGEST_NAME) or None
