"""The drift guard: speaks up when a reply recommends or uses something that is ruled out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bitacorista_tui import settings
from bitacorista_tui.memory.subjects import terms_in
from bitacorista_tui.memory.subjects.claims import claim_of
from bitacorista_tui.memory.subjects.phrases import Phrase, guarded_phrases
from bitacorista_tui.records import Alert, Entry, Exchange
from bitacorista_tui.store.exchanges import LAST
from bitacorista_tui.store.subjects import ENDED, HOLDS, RULED_OUT
from bitacorista_tui.text import one_line
from bitacorista_tui.vocabulary import Ending, Link, Origin, Tipo

if TYPE_CHECKING:
    from bitacorista_tui.memory import Memory
    from bitacorista_tui.memory.guard.speech import Speech

DOUBTFUL_ALERTS = 3  # on a common word that is only guessed to be ruled out, until the person confirms it
LONGEST_GROUNDS = 200
CORRECTION = {
    "en": ("We ruled out {}", ": {}", "Instead: {}.", "Please revise your answer without it."),
    "es": ("Descartamos {}", ": {}", "En su lugar: {}.", "Por favor, corrige tu respuesta sin eso."),
}


class Guard:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def watch(self, exchange: Exchange) -> list[Alert]:
        """Judges a reply by what was ruled out at its own time. Stores its alerts, and returns the new ones."""
        if not exchange.assistant or exchange.rewound:
            return []
        alerts = self._drift(exchange.assistant, exchange)
        return [a for a in alerts if self.store.alerts.add(exchange.n, a.entry.number, a.quote, a.confirmed)]

    def check(self, text: str) -> list[Alert]:
        """Judges any text, or the lines that a diff adds. Stores nothing."""
        self.memory.notes.follow_catalogue()
        return list(self._drift(text, None))

    def named_in(self, text: str) -> list[Entry]:
        """What a prompt or a proposal names, of all that is ruled out, whether or not it is in favour."""
        now = self.memory.clock()
        return [
            entry
            for entry, phrases, speech in self._suspects(text, None)
            if speech.names(phrases) and self._is_in_force(entry, phrases, now, heed_guesses=False)
        ]

    def alerts(self, limit: int | None = None, *, first: int = 0, last: int = LAST) -> list[Alert]:
        """The newest of those raised in exchanges `first` to `last`, oldest first."""
        rows = self.store.alerts.between(first, last, limit)
        entries = self.store.entries.many(row[1] for row in rows)
        certain = {number: self.memory.entries.ruling(entry).confirmed for number, entry in entries.items()}
        return [Alert(n, entries[number], quote, certain[number]) for n, number, quote, _ in rows]

    def count(self) -> int:
        return self.store.alerts.count()

    def correction(self, alert: Alert) -> str:
        """A message to paste to the assistant."""
        ruled_out, because, instead, request = CORRECTION[settings.language(self.memory.settings)]
        ruling = self.memory.entries.ruling(alert.entry)
        grounds = because.format(one_line(ruling.grounds, LONGEST_GROUNDS).rstrip(".")) if ruling.grounds else ""
        replacement = [instead.format(ruling.instead.label.rstrip("."))] if ruling.instead else []
        return one_line(" ".join([f"{ruled_out.format(alert.entry.label)}{grounds}.", *replacement, request]))

    def _drift(self, text: str, exchange: Exchange | None) -> Iterator[Alert]:
        time = exchange.timestamp if exchange else self.memory.clock()
        alerted: set[Phrase] = set()
        for entry, phrases, speech in self._suspects(text, exchange):
            if alerted.issuperset(phrases) or (exchange and self._has_said_enough(entry, phrases)):
                continue
            ruled_here = bool(exchange and self._was_ruled_in(entry, exchange))
            quote = speech.proposal(phrases, exchange.user if exchange else None, ruled_here)
            if quote and self._is_in_force(entry, phrases, time, heed_guesses=bool(exchange)):
                alerted.update(phrases)
                yield Alert(exchange.n if exchange else None, entry, quote, self.memory.entries.ruling(entry).confirmed)

    def _suspects(self, text: str, exchange: Exchange | None) -> Iterator[tuple[Entry, list[Phrase], Speech]]:
        """The ruled-out entries whose words are all in the text, the most telling first."""
        terms = terms_in(text)
        handles = [handle for handle in self.store.subjects.phrases_in(terms) if not handle.startswith("~")]
        if not handles:
            return
        is_old = exchange and exchange.n != (self.store.exchanges.moment(1) or (0, 0))[1]
        entries = self.store.subjects.under(
            handles, (RULED_OUT, ENDED) if is_old else (RULED_OUT,), self.memory.clock()
        )
        if not entries:
            return
        from bitacorista_tui.memory.guard.speech import Speech

        speech = Speech(text)
        for entry in sorted(entries, key=lambda e: (e.confirmed, not e.ending, bool(e.reason), e.number), reverse=True):
            if entry.ruled_out or entry.ending == Ending.REVIVED:
                sources = self.memory.notes.with_absorbed(entry)
                if phrases := [p for source in sources for p in guarded_phrases(source) if p.terms <= terms]:
                    yield entry, phrases, speech

    def _has_said_enough(self, entry: Entry, phrases: list[Phrase]) -> bool:
        is_doubtful = not (entry.confirmed or any(phrase.is_name for phrase in phrases))
        return is_doubtful and self.store.alerts.count_on(entry.number) >= DOUBTFUL_ALERTS

    def _was_ruled_in(self, entry: Entry, exchange: Exchange) -> bool:
        cited = self.store.entries.citations_between(exchange.n, exchange.n)
        return any(citation.entry in (entry.number, entry.successor) for citation in cited)

    def _is_in_force(self, entry: Entry, phrases: list[Phrase], time: float, *, heed_guesses: bool) -> bool:
        """Whether it was ruled out at that time. `heed_guesses` takes even a doubtful word of the user's as a reprieve."""
        first_said = self.store.subjects.first_said
        heirs = self.memory.entries.many(
            self.store.subjects.sources(entry.number, Link.SUPERSEDES) if entry.ending else []
        )
        turns = [first_said(heir) for heir in heirs]
        was_chosen = entry.tipo == Tipo.DECISION and entry.ending and turns
        since = min(turns) if was_chosen else first_said(entry)
        until = max(turns, default=since) if entry.ending == Ending.REVIVED else float("inf")
        if not since <= time < until:
            return False
        purpose = claim_of(entry).purpose
        for chosen in self.store.subjects.under([phrase.handle for phrase in phrases], (HOLDS,), self.memory.clock()):
            is_heeded = chosen.confirmed or (heed_guesses and chosen.origin == Origin.DETECTOR)
            claim = claim_of(chosen)
            if chosen.tipo == Tipo.DECISION and is_heeded and any(claim.terms == phrase.terms for phrase in phrases):
                serves_elsewhere = purpose and claim.purpose and purpose != claim.purpose
                is_later = (chosen.timestamp, chosen.number) > (since, entry.number)
                if first_said(chosen) <= time and (is_later or serves_elsewhere):
                    return False
        return True
