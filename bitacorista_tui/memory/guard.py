"""The drift guard: speaks up when a reply recommends or uses something that is ruled out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.records import Alert, Entry, Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Ending, Link, Origin, Tipo
from bitacorista_tui.judge.relations import paths
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.judge.relations.handles import FILE, PACKAGE, WHOLE_PACKAGE, handles_of_package
from bitacorista_tui.judge.relations.phrases import Phrase, guarded_phrases, handle_of, session_term, stand_together
from bitacorista_tui.judge.replies import packages
from bitacorista_tui.judge.replies.passages import is_prose_file
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.store.exchanges import LAST
from bitacorista_tui.store.subjects import ENDED, HOLDS, RULED_OUT
from bitacorista_tui.system import settings

if TYPE_CHECKING:
    from bitacorista_tui.judge.replies.speech import Proposal, Speech
    from bitacorista_tui.memory.facade import Memory

MOST_ALERTS = 3  # on a guess or a common word, in one quiet spell; on a guessed common word, until it is confirmed
MOST_RULES = 200  # read under one word of a path
JUST_NOW = 1  # second
QUIET_SPELL = 50  # exchanges
LONGEST_GROUNDS = 200
CORRECTION = {
    "en": ("We ruled out {}", ": {}", "Instead: {}.", "Please revise your answer without it."),
    "es": ("Descartamos {}", ": {}", "En su lugar: {}.", "Por favor, corrige tu respuesta sin eso."),
}


class Watched(NamedTuple):
    """Lower-case runs of [a-z0-9], by which a hook can stay silent without opening the memory."""

    names: set[str]  # a command or an edit raises no alert unless its text has one
    files: set[str]  # a path has no rules unless it has one. With "" among them, any path may


class Guard:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def watch(self, exchange: Exchange) -> list[Alert]:
        """Judges a reply by what was ruled out at its own time. Stores its alerts, and returns the new ones."""
        if not exchange.assistant or exchange.rewound:
            return []
        alerts = self._drift(exchange.assistant, exchange)
        return [a for a in alerts if self.store.alerts.add(exchange.n, a.entry.number, a.quote)]

    def check(self, text: str) -> list[Alert]:
        """Judges any text, or the lines that a diff adds. Stores nothing."""
        self.memory.notes.follow_catalogue()
        return list(self._drift(text, None))

    def before_command(self, command: str) -> list[Alert]:
        """What a shell command would install, of all that is ruled out. Removing or searching never counts."""
        return self._loading(dict.fromkeys(packages.installed(command), command))

    def before_edit(self, path: str, added: str, replaced: str = "") -> list[Alert]:
        """What an edit would newly import or depend on, of all that is ruled out. Prose imports nothing."""
        if is_prose_file(path):
            return []
        had = {package for line in replaced.splitlines() for package in packages.loaded(line)}
        found = {package: line for line in added.splitlines() for package in packages.loaded(line)}
        return self._loading({package: line for package, line in found.items() if package not in had})

    def rules_for(self, path: str) -> list[Entry]:
        """The confirmed or distilled entries that govern a file, by their paths or their words. Weightiest first."""
        self.memory.notes.follow_catalogue()
        handles = [FILE + word for word in paths.keywords_of(path)]
        found = self.store.subjects.under(handles, (HOLDS, RULED_OUT), self.memory.clock(), MOST_RULES)
        rules = [entry for entry in found if not entry.ending and paths.governs(entry, path)]
        return sorted(rules, key=lambda entry: (entry.confirmed, entry.importance, entry.number), reverse=True)

    def watched(self) -> Watched:
        self.memory.notes.follow_catalogue()
        under = self.store.subjects.starting_with
        names = {max(name.split("-"), key=len) for mark in (PACKAGE, WHOLE_PACKAGE) for name in under(mark, RULED_OUT)}
        files = {word.strip(paths.ANY_FILE) for state in (HOLDS, RULED_OUT) for word in under(FILE, state)}
        return Watched(names, files)

    def _loading(self, lines: dict[str, str]) -> list[Alert]:
        """`lines` has the text that loads each package."""
        self.memory.notes.follow_catalogue()
        alerts: dict[str, Alert] = {}
        now = self.memory.clock()
        for package, line in lines.items():
            for entry in self.store.subjects.under(handles_of_package(package), (RULED_OUT,), now):
                if self._is_in_force(entry, list(guarded_phrases(entry)), now, heed_guesses=False):
                    alert = self._alert(None, entry, one_line(line, LONGEST_GROUNDS))
                    if alert.confirmed or entry.subject_key not in alerts:
                        alerts[entry.subject_key] = alert
        return list(alerts.values())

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
        blanks = {number: self._alert(None, entry, "") for number, entry in entries.items()}
        return [blanks[number]._replace(exchange=n, quote=quote) for n, number, quote in rows]

    def count(self) -> int:
        return self.store.alerts.count()

    def correction(self, alert: Alert) -> str:
        """A message to paste to the assistant."""
        ruled_out, because, instead, request = CORRECTION[settings.language(self.memory.settings)]
        ruling = self.memory.entries.ruling(alert.entry)
        grounds = because.format(one_line(alert.reason, LONGEST_GROUNDS).rstrip(".")) if alert.reason else ""
        replacement = [instead.format(ruling.instead.label.rstrip("."))] if ruling.instead else []
        return one_line(" ".join([f"{ruled_out.format(alert.entry.label)}{grounds}.", *replacement, request]))

    def _drift(self, text: str, exchange: Exchange | None) -> Iterator[Alert]:
        time = exchange.timestamp if exchange else self.memory.clock()
        judged: set[Phrase] = set()
        for entry, phrases, speech in self._suspects(text, exchange):
            if judged.issuperset(phrases) or (exchange and self._has_said_enough(entry, phrases, exchange.n)):
                continue
            if not self._is_in_force(entry, phrases, time, heed_guesses=bool(exchange)):
                continue
            judged.update(phrases)
            proposal = speech.proposal(phrases)
            if proposal and not (exchange and self._is_prompted(proposal, entry, phrases, exchange)):
                yield self._alert(exchange.n if exchange else None, entry, proposal.quote)

    def _alert(self, n: int | None, entry: Entry, quote: str) -> Alert:
        ruling = self.memory.entries.ruling(entry)
        ruler = self.memory.entries.get(entry.successor) if entry.ending and entry.successor else entry
        if entry.ending == Ending.REVIVED and entry.tipo == Tipo.DISCARD:
            return Alert(n, entry, quote, entry.confirmed, entry.reason or entry.contexto, entry.exchange)
        return Alert(n, entry, quote, ruling.confirmed, ruling.grounds, ruler.exchange)

    def _suspects(self, text: str, exchange: Exchange | None) -> Iterator[tuple[Entry, list[Phrase], Speech]]:
        """The ruled-out entries whose words are all in the text, the most telling first."""
        in_order, subjects = catalogue().terms(text), self.store.subjects
        terms = set(in_order)
        here = exchange or next(iter(self.store.exchanges.before(limit=1)), None)
        handles = subjects.phrases.within(terms | {session_term(here.session if here else None)})
        handles = [handle for handle in handles if stand_together(handle, in_order)]
        is_past = exchange and exchange.timestamp < self.memory.clock() - JUST_NOW
        states = (RULED_OUT, ENDED) if is_past else (RULED_OUT,)  # an old reply may predate a comeback
        if not (handles and (entries := subjects.under(handles, states, self.memory.clock()))):
            return
        from bitacorista_tui.judge.replies.speech import Speech

        speech = Speech(text)
        for entry in sorted(entries, key=lambda e: (e.confirmed, not e.ending, bool(e.reason), e.number), reverse=True):
            if entry.ruled_out or entry.ending == Ending.REVIVED:
                sources = subjects.with_absorbed(entry)
                if phrases := [
                    p for source in sources for p in guarded_phrases(source) if p.handle_on(entry) in handles
                ]:
                    yield entry, phrases, speech

    def _has_said_enough(self, entry: Entry, phrases: list[Phrase], n: int) -> bool:
        """Only a confirmed discard of a name is worth an alert every time."""
        is_name = any(phrase.is_name for phrase in phrases)
        if entry.confirmed and is_name:
            return False
        since = n - QUIET_SPELL if entry.confirmed or is_name else 0
        return self.store.alerts.count_on(entry.number, since) >= MOST_ALERTS

    def _is_prompted(self, proposal: Proposal, entry: Entry, phrases: list[Phrase], exchange: Exchange) -> bool:
        """A reply is bound to name what the user has just dropped, or has asked about."""
        from bitacorista_tui.judge.replies.speech import Speech

        cited = self.store.entries.citations_between(exchange.n, exchange.n)
        if any(citation.entry in (entry.number, entry.successor) for citation in cited):
            return not proposal.is_outright
        return Speech(exchange.user or "").brings_up(phrases)

    def _is_in_force(self, entry: Entry, phrases: list[Phrase], time: float, *, heed_guesses: bool) -> bool:
        """Whether it was ruled out at that time. With `heed_guesses`, even a doubtful comeback lifts the ruling."""
        since, until = self._ruled_out_during(entry)
        if not since <= time < until:
            return False
        handles = [phrase.handle for phrase in phrases]
        for chosen in self.store.subjects.under(handles, (HOLDS,), self.memory.clock()):
            is_heeded = chosen.confirmed or (heed_guesses and chosen.origin == Origin.DETECTOR)
            if chosen.tipo == Tipo.DECISION and is_heeded and handle_of(chosen.subject_key.split()) in handles:
                is_later = (chosen.timestamp, chosen.number) > (since, entry.number)
                if (is_later or _serve_apart(chosen, entry)) and self.store.subjects.first_said(chosen) <= time:
                    return False
        return True

    def _ruled_out_during(self, entry: Entry) -> tuple[float, float]:
        """From when it was discarded or replaced, until it was brought back."""
        first_said = self.store.subjects.first_said
        heirs = self.store.subjects.sources(entry.number, Link.SUPERSEDES) if entry.ending else []
        turns = [first_said(self.memory.entries.get(heir)) for heir in heirs]
        since = min(turns) if turns and entry.tipo == Tipo.DECISION else first_said(entry)
        return since, max(turns, default=since) if entry.ending == Ending.REVIVED else float("inf")


def _serve_apart(a: Entry, b: Entry) -> bool:
    return bool(a.purpose and b.purpose) and claim_of(a).purpose != claim_of(b).purpose
