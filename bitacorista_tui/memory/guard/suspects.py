"""Which of the ruled-out entries a text may name, and which of them are still worth an alert."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry, Exchange
from bitacorista_tui.judge.relations.handles import IDLE, MOST_ALERTS, Heed
from bitacorista_tui.judge.relations.phrases import Phrase, guarded_phrases, is_guarded, openings
from bitacorista_tui.judge.replies.passages import BRIEF, lines_with, terms_in
from bitacorista_tui.store.subjects import STANDING

if TYPE_CHECKING:
    from bitacorista_tui.judge.replies.speech import Speech
    from bitacorista_tui.memory.facade import Memory

QUIET_SPELL = 50  # exchanges
JUST_NOW = 3600  # seconds; an older exchange is history


class Suspects:
    """With no exchange, the text is one that the guard was asked to check."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def of(self, text: str, exchange: Exchange | None) -> Iterator[tuple[Entry, list[Phrase], Speech]]:
        """The ruled-out entries whose words are all in the text, the most telling first."""
        if not (handles := self._handles_in(text, exchange)):
            return
        entries = self.store.subjects.under(handles, STANDING, self.memory.clock())
        if exchange and self.is_past(exchange):  # an old reply may predate a comeback
            entries += self.store.subjects.ended_after(handles, exchange.timestamp)
        speech, said = speech_of(text), {handle.partition(":")[2] for handle in handles}
        for entry in sorted(filter(is_guarded, entries), key=_weight, reverse=True):
            phrases = [phrase for phrase in self.phrases_of(entry) if phrase.handle in said]
            if exchange and self.has_faded(entry, phrases, exchange):
                self.memory.notes.index(entry, is_idle=True)  # so that fewer replies meet it
            elif phrases:
                yield entry, phrases, speech

    def is_past(self, exchange: Exchange | None) -> bool:
        return bool(exchange and exchange.timestamp < self.memory.clock() - JUST_NOW)

    def phrases_of(self, entry: Entry) -> list[Phrase]:
        return [phrase for source in self.store.subjects.with_absorbed(entry) for phrase in guarded_phrases(source)]

    def has_said_enough(self, entry: Entry, phrases: list[Phrase], exchange: Exchange) -> bool:
        if _is_sure(entry, phrases):
            return False
        since = 0 if entry.is_local_guess else exchange.n - QUIET_SPELL
        return self.store.alerts.raised_by(entry.number, MOST_ALERTS, since) == MOST_ALERTS

    def has_faded(self, entry: Entry, phrases: list[Phrase], exchange: Exchange) -> bool:
        """Whether it has gone unsaid for too long to matter to that reply."""
        if exchange.n - entry.last_mention <= IDLE or _is_sure(entry, phrases):
            return False
        if not (entry.is_local_guess or self.is_past(exchange)):
            return False
        # By time too, since what was stored since may be an import of older talk.
        return self.store.exchanges.are_more_between(IDLE, entry.mentioned_at, exchange.timestamp)

    def note_alert(self, entry: Entry) -> None:
        """After a guess's first alert and its last, it is filed where fewer replies meet it."""
        if entry.is_local_guess and self.store.alerts.raised_by(entry.number, MOST_ALERTS) in (1, MOST_ALERTS):
            self.memory.notes.index(self.memory.entries.get(entry.number))

    def _handles_in(self, text: str, exchange: Exchange | None) -> list[str]:
        if not exchange:
            return self.store.phrases.within(Heed, terms_in(text))
        heeded = [Heed.ALWAYS] if self.is_past(exchange) else [Heed.ALWAYS, Heed.IF_NEW]
        if len(text) <= BRIEF:
            return self.store.phrases.within([*heeded, Heed.IF_BRIEF], terms_in(text))
        if None not in (few := tuple(map(self.store.phrases.few, heeded))):
            text = "\n".join(lines_with(_openings(few), text))
        return self.store.phrases.within(heeded, terms_in(text)) if text else []


def speech_of(text: str) -> Speech:
    """Imported late, since most texts hold no word of anything ruled out."""
    from bitacorista_tui.judge.replies.speech import Speech

    return Speech(text)


@lru_cache(maxsize=1)
def _openings(groups: tuple[tuple[str, ...], ...]) -> set[str]:
    return openings(Phrase(frozenset(phrase.split())) for phrases in groups for phrase in phrases)


def _is_sure(entry: Entry, phrases: list[Phrase]) -> bool:
    """Only a confirmed discard of a name is worth an alert every time."""
    return entry.confirmed and any(phrase.is_name for phrase in phrases)


def _weight(entry: Entry) -> tuple[bool, bool, bool, int]:
    return entry.confirmed, not entry.ending, bool(entry.reason), entry.number
