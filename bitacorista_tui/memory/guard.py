"""The drift guard: speaks up when a reply recommends or uses something that is ruled out."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.records import Alert, Entry, Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Ending, Link, Origin, Tipo, Voice
from bitacorista_tui.judge.relations import paths
from bitacorista_tui.judge.relations.claims import claim_of
from bitacorista_tui.judge.relations.handles import (
    FILE,
    HINT,
    IDLE,
    MOST_ALERTS,
    PACKAGE,
    WHOLE_PACKAGE,
    Heed,
    handles_of_package,
    is_local_guess,
)
from bitacorista_tui.judge.relations.phrases import (
    Phrase,
    banned_by,
    guarded_phrases,
    handle_of,
    hint_terms,
    is_guarded,
    openings,
)
from bitacorista_tui.judge.replies import packages
from bitacorista_tui.judge.replies.passages import BRIEF, lines_with, terms_in
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.store.exchanges import LAST
from bitacorista_tui.store.subjects import HOLDS, STANDING
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.judge.replies.speech import Proposal, Speech
    from bitacorista_tui.memory.facade import Memory

QUIET_SPELL = 50  # exchanges
MOST_RULES = 200  # read under one word of a path
JUST_NOW = 3600  # seconds; an older exchange is history
LONGEST_GROUNDS = 200
LONGEST_CORRECTION = 1000


class Watched(NamedTuple):
    """Lower-case runs of [a-z0-9], by which a hook can stay silent without opening the memory."""

    names: set[str]  # a command or an edit raises no alert unless its text has one
    files: set[str]  # a path has no rules unless it has one. With "" among them, any path may


class Guard:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def watch(self, exchange: Exchange, only: Container[int] | None = None) -> list[Alert]:
        """Judges a reply by what was ruled out at its own time. Stores its alerts, and returns the new ones."""
        if not exchange.assistant or exchange.rewound or exchange.voice == Voice.FOREIGN:
            return []
        alerts = [a for a in self._judge(exchange.assistant, exchange) if only is None or a.entry.number in only]
        new = [a for a in alerts if self.store.alerts.add(exchange.n, a.entry.number, a.quote)]
        for entry in (alert.entry for alert in new if is_local_guess(alert.entry)):
            self.memory.notes.fade(entry)
        return new

    def check(self, text: str) -> list[Alert]:
        """Judges any text, or the lines that a diff adds. Stores nothing."""
        self.memory.notes.follow_catalogue()
        return self._judge(text, None)

    def before_command(self, command: str) -> list[Alert]:
        """What a shell command would install, of all that is ruled out. Removing or searching never counts."""
        return self._loading(dict.fromkeys(packages.loaded_by_command(command), command))

    def before_edit(self, path: str, added: str, replaced: str = "") -> list[Alert]:
        """What an edit would newly import or depend on, of all that is ruled out."""
        had = dict(packages.loaded_by_file(path, replaced))
        found = dict(packages.loaded_by_file(path, added))
        return self._loading({package: line for package, line in found.items() if package not in had})

    def rules_for(self, path: str) -> list[Entry]:
        """The confirmed or distilled entries that govern a file, by their paths or their words. Weightiest first."""
        self.memory.notes.follow_catalogue()
        handles = [FILE + word for word in paths.keywords_of(path)]
        found = self.store.subjects.under(handles, STANDING, self.memory.clock(), MOST_RULES)
        rules = [entry for entry in found if not entry.ending and paths.governs(entry, path)]
        return sorted(rules, key=lambda entry: (entry.confirmed, entry.importance, entry.number), reverse=True)

    def watched(self) -> Watched:
        self.memory.notes.follow_catalogue()
        under = self.store.subjects.starting_with
        names = {max(name.split("-"), key=len) for name in (*under(PACKAGE), *under(WHOLE_PACKAGE))}
        files = {word.strip(paths.ANY_FILE) for word in under(FILE)}
        return Watched(names, files)

    def _loading(self, lines: dict[str, str]) -> list[Alert]:
        """`lines` has the text that loads each package."""
        self.memory.notes.follow_catalogue()
        alerts: dict[str, Alert] = {}
        now = self.memory.clock()
        for package, line in lines.items():
            for entry in self.store.subjects.under(handles_of_package(package), STANDING, now):
                if self._is_in_force(entry, now):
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
            if speech.names(phrases) and self._is_in_force(entry, now)
        ]

    def alerts(self, limit: int | None = None, *, first: int = 0, last: int = LAST) -> list[Alert]:
        """The newest of those raised in exchanges `first` to `last`, oldest first."""
        rows = self.store.alerts.between(first, last, limit)
        entries = self.store.entries.many(row[1] for row in rows)
        blanks = {number: self._alert(None, entry, "") for number, entry in entries.items()}
        return [blanks[number]._replace(exchange=n, quote=quote) for n, number, quote in rows]

    def correction(self, alert: Alert) -> str:
        """A message to paste to the assistant."""
        ruled_out, instead = t("We ruled out {}", alert.entry.label), self.memory.entries.ruling(alert.entry).instead
        grounds = f": {one_line(alert.reason, LONGEST_GROUNDS).rstrip('.')}" if alert.reason else ""
        replacement = [t("Instead: {}.", instead.label.rstrip("."))] if instead else []
        request = t("Please revise your answer without it.")
        return inert(" ".join([f"{ruled_out}{grounds}.", *replacement, request]), LONGEST_CORRECTION)

    def _judge(self, text: str, exchange: Exchange | None) -> list[Alert]:
        alerts = list(self._drift(text, exchange))
        if len(text) <= BRIEF and not self._is_past(exchange) and self.store.subjects.starting_with(HINT, limit=1):
            named = {alert.entry.subject_key for alert in alerts}
            alerts += [alert for alert in self._paraphrases(text, exchange) if alert.entry.subject_key not in named]
        return alerts

    def _paraphrases(self, text: str, exchange: Exchange | None) -> Iterator[Alert]:
        """They are only guesses, however sure the discard is."""
        now = self.memory.clock()
        hints = [HINT + term for term in catalogue().possible_terms(text)]
        if not (entries := self.store.subjects.under_several(hints, now)):
            return
        speech = _speech(text)
        for entry in entries:
            proposal = speech.paraphrase(hint_terms(entry), guarded_phrases(entry))
            if not proposal or not self._is_in_force(entry, exchange.timestamp if exchange else now):
                continue
            if exchange and self._has_said_enough(entry, [], exchange.n):
                continue
            if not (exchange and self._is_prompted(proposal, entry, exchange)):
                yield self._alert(exchange.n if exchange else None, entry, proposal.quote)._replace(confirmed=False)

    def _drift(self, text: str, exchange: Exchange | None) -> Iterator[Alert]:
        time = exchange.timestamp if exchange else self.memory.clock()
        judged: set[Phrase] = set()
        for entry, phrases, speech in self._suspects(text, exchange):
            if not (entry.confirmed or speech.is_brief):  # a guess at one common word is most often wrong
                phrases = [phrase for phrase in phrases if phrase.is_name or len(phrase.terms) > 1]
            if judged.issuperset(phrases) or not speech.may_name(phrases):
                continue
            if (exchange and self._has_said_enough(entry, phrases, exchange.n)) or not self._is_in_force(entry, time):
                continue
            judged.update(phrases)
            proposal = speech.proposal(phrases, entry)
            if proposal and not (exchange and self._is_prompted(proposal, entry, exchange)):
                yield self._alert(exchange.n if exchange else None, entry, proposal.quote)

    def _alert(self, n: int | None, entry: Entry, quote: str) -> Alert:
        if not entry.ruled_out and (names := banned_by(entry)):
            named = entry._replace(subject=", ".join(names))
            return Alert(n, named, quote, entry.confirmed, entry.statement, entry.exchange)
        ruling = self.memory.entries.ruling(entry)
        ruler = self.memory.entries.get(entry.successor) if entry.ending and entry.successor else entry
        if entry.ending == Ending.REVIVED and entry.tipo == Tipo.DISCARD:
            return Alert(n, entry, quote, entry.confirmed, entry.reason or entry.contexto, entry.exchange)
        return Alert(n, entry, quote, ruling.confirmed, ruling.grounds, ruler.exchange)

    def _suspects(self, text: str, exchange: Exchange | None) -> Iterator[tuple[Entry, list[Phrase], Speech]]:
        """The ruled-out entries whose words are all in the text, the most telling first."""
        if not (handles := self._handles_in(text, exchange)):
            return
        entries = self.store.subjects.under(handles, STANDING, self.memory.clock())
        if exchange and self._is_past(exchange):  # an old reply may predate a comeback
            entries += self.store.subjects.ended_after(handles, exchange.timestamp)
        speech, said = _speech(text), {handle.partition(":")[2] for handle in handles}
        for entry in sorted(filter(is_guarded, entries), key=_weight, reverse=True):
            phrases = [phrase for phrase in self._phrases_of(entry) if phrase.handle in said]
            if phrases and not (exchange and self._has_faded(entry, phrases, exchange)):
                yield entry, phrases, speech

    def _handles_in(self, text: str, exchange: Exchange | None) -> list[str]:
        if not exchange:
            return self.store.phrases.within(Heed, terms_in(text))
        heeded = [Heed.ALWAYS] if self._is_past(exchange) else [Heed.ALWAYS, Heed.IF_NEW]
        if len(text) <= BRIEF:
            return self.store.phrases.within([*heeded, Heed.IF_BRIEF], terms_in(text))
        if None not in (few := tuple(map(self.store.phrases.few, heeded))):
            text = "\n".join(lines_with(_openings(few), text))
        return self.store.phrases.within(heeded, terms_in(text)) if text else []

    def _has_faded(self, entry: Entry, phrases: list[Phrase], exchange: Exchange) -> bool:
        """Whether it has gone unsaid for too long to matter here. It is then filed where fewer replies meet it."""
        if exchange.n - entry.last_mention <= IDLE or _is_sure(entry, phrases):
            return False
        if has_faded := is_local_guess(entry) or self._is_past(exchange):
            self.memory.notes.index(entry, is_idle=True)
        return has_faded

    def _is_past(self, exchange: Exchange | None) -> bool:
        return bool(exchange and exchange.timestamp < self.memory.clock() - JUST_NOW)

    def _phrases_of(self, entry: Entry) -> list[Phrase]:
        return [phrase for source in self.store.subjects.with_absorbed(entry) for phrase in guarded_phrases(source)]

    def _has_said_enough(self, entry: Entry, phrases: list[Phrase], n: int) -> bool:
        if _is_sure(entry, phrases):
            return False
        since = 0 if is_local_guess(entry) else n - QUIET_SPELL
        return self.store.alerts.raised_by(entry.number, MOST_ALERTS, since) == MOST_ALERTS

    def _is_prompted(self, proposal: Proposal, entry: Entry, exchange: Exchange) -> bool:
        """A reply is bound to name what the user has just dropped, or has brought up."""
        cited = self.store.entries.citations_between(exchange.n, exchange.n)
        if any(citation.entry in (entry.number, entry.successor) for citation in cited):
            return not proposal.is_outright
        return _speech(exchange.user or "").brings_up(self._phrases_of(entry))

    def _is_in_force(self, entry: Entry, time: float) -> bool:
        """Whether it was ruled out at that time. A guess lifts no confirmed ruling."""
        since, until = self._ruled_out_during(entry)
        if not since <= time < until or (not entry.confirmed and self.store.entries.was_taken_back(entry.number)):
            return False
        handles = [phrase.handle for phrase in guarded_phrases(entry) if not phrase.is_alias]
        for chosen in self.store.subjects.under(handles, (HOLDS,), self.memory.clock()):
            is_heeded = chosen.confirmed or not entry.confirmed
            if chosen.tipo == Tipo.DECISION and is_heeded and handle_of(chosen.subject_key.split()) in handles:
                is_later = (chosen.timestamp, chosen.number) > (since, entry.number)
                is_stronger = entry.origin == Origin.EVERYWHERE or (chosen.confirmed and not entry.confirmed)
                prevails = is_later or is_stronger or _serve_apart(chosen, entry)
                if prevails and self.store.subjects.first_said(chosen) <= time:
                    return False
        return True

    def _ruled_out_during(self, entry: Entry) -> tuple[float, float]:
        """From when it was discarded or replaced, until it was brought back."""
        first_said = self.store.subjects.first_said
        heirs = self.store.subjects.sources(entry.number, Link.SUPERSEDES) if entry.ending else []
        turns = [first_said(self.memory.entries.get(heir)) for heir in heirs]
        since = min(turns) if turns and entry.tipo == Tipo.DECISION else first_said(entry)
        return since, max(turns, default=since) if entry.ending == Ending.REVIVED else float("inf")


def _speech(text: str) -> Speech:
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


def _serve_apart(a: Entry, b: Entry) -> bool:
    return bool(a.purpose and b.purpose) and claim_of(a).purpose != claim_of(b).purpose
