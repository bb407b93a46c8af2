"""Turns findings into events: names the subject and the reason, and words a summary that stands alone."""

from typing import NamedTuple

from bitacorista_tui.detect import features, subjects
from bitacorista_tui.detect.findings import CHOICES, Finding
from bitacorista_tui.detect.lexicon import LISTS
from bitacorista_tui.detect.message import Message
from bitacorista_tui.detect.model import PROPOSAL, REASON, Model
from bitacorista_tui.detect.offer import Offer
from bitacorista_tui.detect.patterns import FIRM
from bitacorista_tui.records import Event
from bitacorista_tui.text import fold, one_line
from bitacorista_tui.vocabulary import Tipo

LONGEST_SUMMARY = 200
BRIEF = 5  # words; so few do not read well alone
_OPENING_NOISE = LISTS["filler"] - {"no", "si", "just", "now", "first", "next", "mejor", "ya", "nada", "look", "wait"}
_ARTICLES = frozenset({"the", "a", "an", "el", "la", "los", "las", "un", "una", "*"})
_WORDING = {  # English, Spanish
    Tipo.DECISION: ("Go with {}", "Vamos con {}"),
    Tipo.DISCARD: ("Rule out {}", "Descartar {}"),
    "instead": ("{} instead of {}", "{} en vez de {}"),
    "purpose": ("{} for {}", "{} para {}"),
    "reply": ("{} (in reply to “{}”)", "{} (en respuesta a «{}»)"),
}


class Choice(NamedTuple):
    """A decision or a discard, with its subject."""

    finding: Finding
    subject: str | None
    span: range  # empty when the subject comes from the assistant's turn


class EventWriter:
    def __init__(self, message: Message, offer: Offer, model: Model) -> None:
        self._message, self._offer, self._model = message, offer, model

    def events(self, findings: list[Finding]) -> list[Event]:
        choices = _distinct([choice for f in findings if f.tipo in CHOICES for choice in self._choices(f)])
        losers = {c.finding.index: c.subject for c in choices if c.finding.tipo == Tipo.DISCARD and c.subject}
        placed = [(c.finding.index, self._choice_event(c, losers.get(c.finding.index))) for c in choices]
        placed += [(f.index, self._plain_event(f)) for f in _one_correction(findings) if f.tipo not in CHOICES]
        return [event for _, event in sorted(placed, key=lambda pair: pair[0])]

    def _choices(self, finding: Finding) -> list[Choice]:
        hit = finding.hit
        if hit and hit.old:
            return self._named(finding, hit.subject) + self._named(finding._replace(tipo=Tipo.DISCARD), hit.old)
        return self._named(finding, hit.subject if hit else None)

    def _named(self, finding: Finding, slot: range | None) -> list[Choice]:
        """A rule's slot names the subject; else the model looks in the user's words, then in the assistant's."""
        message = self._message
        sentence = message.sentences[finding.index]
        span = subjects.trim(message, slot) if slot else range(0)
        if not (span and finding.hit and finding.hit.rule.strength == FIRM and len(span) <= 3):
            span = self._guess_subject(finding, slot if span else None)
        pointer = slot or (finding.hit and message.clause(finding.hit.cue.start, sentence)) or sentence
        if not span or LISTS["pointer"].issuperset(message.of(span)):
            names = self._pointed_at(span or pointer)
            if names or not span or LISTS["pronoun"].issuperset(message.of(span)):
                return [Choice(finding, name, range(0)) for name in names or [None]]
        return [Choice(finding, message.phrase(span), span)]

    def _guess_subject(self, finding: Finding, within: range | None) -> range:
        message, offer = self._message, self._offer
        sentence = message.sentences[finding.index]
        scope = features.subject_scope(message, finding.index)
        columns = features.subject_features(message, scope, sentence, finding.hits, offer)
        if within:
            part = slice(within.start - scope.start, within.stop - scope.start)
            span = self._model.best_span(finding.tipo, within, {name: column[part] for name, column in columns.items()})
        else:
            none = features.no_subject_features(message, sentence, offer)
            span = self._model.best_span(finding.tipo, scope, columns, none)
        return message.strip(span, _ARTICLES)

    def _pointed_at(self, pointer: range) -> list[str]:
        offer = self._offer
        names = []
        for scope in offer.picked(self._message, pointer) or [features.proposal_scope(offer)]:
            if scope:
                span = self._model.best_span(PROPOSAL, scope, features.proposal_features(offer, scope, self._message))
                names.append(offer.message.phrase(offer.message.strip(span, _ARTICLES)))
        return [name for name in names if name]

    def _reason(self, choice: Choice) -> str | None:
        message, index = self._message, choice.finding.index
        scope = features.neighbourhood(message, index)
        anchor = choice.span or message.sentences[index][:0]
        columns = features.reason_features(message, scope, anchor)
        span = self._model.best_span(REASON, scope, columns, features.no_reason_features(anchor))
        if choice.span and choice.span.start in span[:2]:
            span = range(choice.span.stop, span.stop)
        return message.phrase(message.strip(span, frozenset({"because", "porque"}))) or None

    def _choice_event(self, choice: Choice, loser: str | None) -> Event:
        finding, subject, span = choice
        message, decided = self._message, finding.tipo == Tipo.DECISION
        sentence = message.sentences[finding.index]
        purpose = subjects.purpose(message, span, sentence) if span and span.start in sentence else None
        covered = range(min(sentence.start, span.start), max(sentence.stop, span.stop)) if span else sentence
        sure = finding.sure and subject is not None
        return Event(
            finding.tipo,
            message.verbatim(covered),
            self._choice_summary(choice, purpose, loser if decided else None) if subject else self._summary(finding),
            subject,
            None if decided else self._reason(choice),
            not sure,
            finding.confidence if sure else min(finding.confidence, 0.99),
            finding.why,
            purpose,
            loser if decided else None,
        )

    def _choice_summary(self, choice: Choice, purpose: str | None, loser: str | None) -> str:
        """The user's own clause when it says enough, else a set phrase around the subject."""
        finding, subject, span = choice
        message = self._message
        sentence = message.sentences[finding.index]
        if span and span.start in sentence and finding.tipo == Tipo.DECISION:
            clause = range(message.clause(span.start, sentence).start, message.clause(span[-1], sentence).stop)
            own = message.strip(clause if finding.hit else sentence, LISTS["filler"])
            if len(own) > len(span) + 1 and own.start <= span.start:
                return _sentence_case(message.phrase(own))
        summary = self._word(finding.tipo, subject)
        if purpose:
            summary = self._word("purpose", summary, purpose)
        return self._word("instead", summary, loser) if loser else summary

    def _plain_event(self, finding: Finding) -> Event:
        quote = self._message.verbatim(self._message.sentences[finding.index])
        return Event(
            finding.tipo, quote, self._summary(finding), None, None, not finding.sure, finding.confidence, finding.why
        )

    def _summary(self, finding: Finding) -> str:
        """The sentence. A brief one ("That's wrong.") takes the next with it, or what it answers."""
        message = self._message
        sentence = message.sentences[finding.index]
        start = (message.strip(sentence, _OPENING_NOISE) or sentence).start
        leans = sentence.stop - start <= BRIEF and finding.tipo in (*CHOICES, Tipo.CORRECTION, Tipo.TOPIC_CHANGE)
        stop = features.neighbourhood(message, finding.index).stop if leans else sentence.stop
        summary = _sentence_case(message.verbatim(range(start, stop)).rstrip(". "))
        if stop - start <= BRIEF and leans and finding.tipo != Tipo.TOPIC_CHANGE and self._offer.message.sentences:
            turn = self._offer.message
            return self._word("reply", summary, one_line(turn.verbatim(turn.sentences[-1]), LONGEST_SUMMARY // 2))
        return summary

    def _word(self, wording: str, *parts: str | None) -> str:
        leaning = self._message.spanishness or self._offer.message.spanishness
        return _WORDING[wording][leaning > 0].format(*parts)


def _distinct(choices: list[Choice]) -> list[Choice]:
    """One event a subject: a rule's before the model's, then the likelier. A nameless one yields to a named one."""
    named = {choice.finding.tipo for choice in choices if choice.subject}
    best: dict[object, Choice] = {}
    for choice in sorted(choices, key=lambda choice: -choice.finding.confidence):
        tipo = choice.finding.tipo
        if choice.subject:
            best.setdefault(
                (fold(choice.subject), choice.finding.index) if choice.finding.sure else fold(choice.subject), choice
            )
        elif tipo not in named:
            best.setdefault(tipo, choice)
    firm = {key[0] for key in best if isinstance(key, tuple)}
    kept = {id(choice) for key, choice in best.items() if key not in firm}
    return [choice for choice in choices if id(choice) in kept]


def _one_correction(findings: list[Finding]) -> list[Finding]:
    """A reproach often runs over several sentences, and is still one correction."""
    corrections = [finding for finding in findings if finding.tipo == Tipo.CORRECTION]
    best = max(corrections, key=lambda finding: finding.confidence, default=None)
    return [finding for finding in findings if finding.tipo != Tipo.CORRECTION or finding is best]


def _sentence_case(text: str) -> str:
    line = one_line(text, LONGEST_SUMMARY)
    first = line.partition(" ")[0].replace("'", "").rstrip(",:")
    return line[0].upper() + line[1:] if first.islower() and first.isalpha() else line
