"""The drift guard: speaks up when a reply recommends or uses something that is ruled out."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.records import Alert, Entry, Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Ending, Tipo, Voice
from bitacorista_tui.judge.relations import paths
from bitacorista_tui.judge.relations.handles import FILE, HINT, PACKAGE, WHOLE_PACKAGE, handles_of_package
from bitacorista_tui.judge.relations.phrases import Phrase, banned_by, guarded_phrases, hint_terms
from bitacorista_tui.judge.replies import packages
from bitacorista_tui.judge.replies.passages import BRIEF, terms_in
from bitacorista_tui.memory.guard.force import is_in_force
from bitacorista_tui.memory.guard.suspects import Suspects, speech_of
from bitacorista_tui.store.exchanges import LAST
from bitacorista_tui.store.subjects import STANDING
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.judge.replies.speech import Proposal
    from bitacorista_tui.memory.facade import Memory

MOST_RULES = 200  # read under one word of a path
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
        self.suspects = Suspects(memory)

    def watch(self, exchange: Exchange, only: Container[int] | None = None) -> list[Alert]:
        """Judges a reply by what was ruled out at its own time. Stores its alerts, and returns the new ones."""
        if not exchange.assistant or exchange.rewound or exchange.voice == Voice.FOREIGN:
            return []
        alerts = [a for a in self._judge(exchange.assistant, exchange) if only is None or a.entry.number in only]
        new = [a for a in alerts if self.store.alerts.add(exchange.n, a.entry.number, a.quote)]
        for alert in new:
            self.suspects.note_alert(alert.entry)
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
                if is_in_force(self.memory, entry, now):
                    alert = self._alert(None, entry, one_line(line, LONGEST_GROUNDS))
                    if alert.confirmed or entry.subject_key not in alerts:
                        alerts[entry.subject_key] = alert
        return list(alerts.values())

    def named_in(self, text: str) -> list[Entry]:
        """What a prompt or a proposal names, of all that is ruled out, whether or not it is in favour."""
        now = self.memory.clock()
        return [
            entry
            for entry, phrases, speech in self.suspects.of(text, None)
            if speech.names(phrases) and is_in_force(self.memory, entry, now)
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
        is_brief_and_new = len(text) <= BRIEF and not self.suspects.is_past(exchange)
        if is_brief_and_new and self.store.subjects.starting_with(HINT, limit=1):
            named = {alert.entry.subject_key for alert in alerts}
            alerts += [alert for alert in self._paraphrases(text, exchange) if alert.entry.subject_key not in named]
        return alerts

    def _paraphrases(self, text: str, exchange: Exchange | None) -> Iterator[Alert]:
        """They are only guesses, however sure the discard is."""
        now = self.memory.clock()
        hints = [HINT + term for term in terms_in(text)]
        if not (entries := self.store.subjects.under_several(hints, now)):
            return
        speech = speech_of(text)
        for entry in entries:
            proposal = speech.paraphrase(hint_terms(entry), guarded_phrases(entry))
            if not proposal or not is_in_force(self.memory, entry, exchange.timestamp if exchange else now):
                continue
            if exchange and self.suspects.has_said_enough(entry, [], exchange):
                continue
            if exchange and self.suspects.has_faded(entry, [], exchange):
                continue
            if not (exchange and self._is_prompted(proposal, entry, exchange)):
                yield self._alert(exchange.n if exchange else None, entry, proposal.quote)._replace(confirmed=False)

    def _drift(self, text: str, exchange: Exchange | None) -> Iterator[Alert]:
        time = exchange.timestamp if exchange else self.memory.clock()
        judged: set[Phrase] = set()
        for entry, phrases, speech in self.suspects.of(text, exchange):
            if not (entry.confirmed or speech.is_brief):  # a guess at one common word is most often wrong
                phrases = [phrase for phrase in phrases if phrase.is_name or len(phrase.terms) > 1]
            if judged.issuperset(phrases) or not speech.may_name(phrases):
                continue
            if exchange and self.suspects.has_said_enough(entry, phrases, exchange):
                continue
            if not is_in_force(self.memory, entry, time):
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

    def _is_prompted(self, proposal: Proposal, entry: Entry, exchange: Exchange) -> bool:
        """A reply is bound to name what the user has just dropped, or has brought up."""
        cited = self.store.entries.citations_between(exchange.n, exchange.n)
        if any(citation.entry in (entry.number, entry.successor) for citation in cited):
            return not proposal.is_outright
        return speech_of(exchange.user or "").brings_up(self.suspects.phrases_of(entry))
