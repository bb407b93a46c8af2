"""Names what a decision or a discard is about, and why it was ruled out."""

from typing import NamedTuple

from bitacorista_tui.detect import features, subjects
from bitacorista_tui.detect.findings import CHOICES, Finding
from bitacorista_tui.detect.lexicon import CONTENT, LISTS
from bitacorista_tui.detect.message import BREAKS, Message
from bitacorista_tui.detect.model import PROPOSAL, REASON, Model
from bitacorista_tui.detect.offer import Offer
from bitacorista_tui.detect.patterns import FIRM
from bitacorista_tui.text import fold
from bitacorista_tui.vocabulary import Tipo

SHORT_NAME = 3  # words
CONVINCING = 0.75  # the confidence that keeps an event whose subject nobody names
_ARTICLES = frozenset({"the", "a", "an", "el", "la", "los", "las", "un", "una", "*"})
_LINKS = LISTS["because"] | {"que", "and", "y", "but", "pero", "so", "asi"}
_NO_REASON = BREAKS | LISTS["filler"]
_NOWHERE = range(0)


class Choice(NamedTuple):
    """A decision or a discard, with its subject."""

    finding: Finding
    subject: str | None
    span: range = _NOWHERE  # empty when the subject comes from the assistant's turn
    guessed: bool = False  # nothing in the assistant's turn marks the subject out

    @property
    def sure(self) -> bool:
        return self.finding.sure and self.subject is not None and not self.guessed


class Chooser:
    def __init__(self, message: Message, offer: Offer, model: Model) -> None:
        self._message, self._offer, self._model = message, offer, model

    def choices(self, findings: list[Finding]) -> list[Choice]:
        found = []
        for finding in findings:
            hit = finding.hit
            if finding.tipo in CHOICES:
                found += self._named(finding, hit.subject if hit else None)
                if hit and hit.old:
                    found += self._named(finding._replace(tipo=Tipo.DISCARD), hit.old)
        return _distinct(found)

    def _named(self, finding: Finding, slot: range | None) -> list[Choice]:
        """A rule's slot names the subject; else the model looks in the user's words, then in the assistant's."""
        message, hit = self._message, finding.hit
        sentence = message.sentences[finding.number]
        span = subjects.trim(message, slot) if slot else _NOWHERE
        if not span:
            span = _NOWHERE if self._only_answers(finding) else self._guess(finding)
        elif hit and len(span) > (SHORT_NAME + 1 if hit.rule.strength == FIRM else 2):
            span = self._guess(finding, within=slot)
        if span and not LISTS["pointer"].issuperset(message.of(span)):
            return [Choice(finding, message.phrase(span), span)]
        clause = message.clause(hit.cue.start, sentence) if hit else sentence
        if options := self._offer.picked(message, span or clause):
            return [self._proposal(finding, self._offer.head(option)) for option in options]
        if span and any(word[0].isdigit() for word in message.of(span)):
            return [Choice(finding, message.phrase(span), span)]
        if self._offer.is_open or self._offer.proposals or finding.confidence >= CONVINCING:
            return [self._proposal(finding, self._offer.proposed())]
        return []

    def _only_answers(self, finding: Finding) -> bool:
        """ "The first, it's simpler" and "no thanks" open the message and name nothing themselves."""
        hit = finding.hit
        if not hit or hit.subject or finding.number or not self._offer.is_open:
            return False
        clause = self._message.clause(hit.cue.start, self._message.sentences[0])
        return clause.stop == hit.cue.stop and CONTENT.isdisjoint(self._message.classes[: hit.cue.start])

    def _guess(self, finding: Finding, within: range | None = None) -> range:
        message, offer = self._message, self._offer
        sentence = message.sentences[finding.number]
        scope = sentence if within else features.subject_scope(message, finding.number)
        columns = features.subject_features(message, scope, sentence, finding.hits, offer)
        none = None if within else features.no_subject_features(message, sentence, finding.hits, offer)
        span = self._model.best_span(finding.tipo, scope, columns, none, within)
        return message.strip(span, _ARTICLES, LISTS["after-subject"]) or span

    def _proposal(self, finding: Finding, marked: range | None) -> Choice:
        """`marked` is an option, or what follows "I suggest". Without it the model searches the end of the turn."""
        offer, turn = self._offer, self._offer.message
        span = subjects.trim(turn, marked) if marked else _NOWHERE
        if span and "@with" in turn.classes[span.start : span.stop]:
            span = range(span.start, turn.classes.index("@with", span.start))
        if (scope := marked or offer.ending) and (not span or len(span) > SHORT_NAME):
            columns = features.proposal_features(offer, scope, self._message)
            span = turn.strip(self._model.best_span(PROPOSAL, scope, columns), _ARTICLES)
        return Choice(finding, turn.phrase(span) or None, guessed=not marked or len(span) > SHORT_NAME + 1)

    def reason(self, choice: Choice, others: list[Choice]) -> str | None:
        """What follows "because" or a dash; else the model's pick from this sentence and its neighbours."""
        message, number = self._message, choice.finding.number
        sentence = message.sentences[number]
        anchor = choice.span or sentence[:0]
        after = range(max(anchor.stop, sentence.start), sentence.stop)
        span = next((range(at + 1, after.stop) for at in after if message.words[at] in LISTS["because"]), _NOWHERE)
        if not message.strip(span, _LINKS) or any(span.start in other.span for other in others):
            scope = features.neighbourhood(message, number)
            cue = choice.finding.hit.cue if choice.finding.hit else _NOWHERE
            if len(scope) - len(cue) - len(anchor) < 2:
                return None
            columns = features.reason_features(message, scope, anchor)
            span = self._model.best_span(REASON, scope, columns, features.no_reason_features(anchor))
        if choice.span and choice.span.start in span[:2]:
            span = range(choice.span.stop, span.stop)
        for other in others:  # a clause that makes another choice is no part of the reason
            start = other.finding.hit.cue.start if other.finding.hit else other.span.start
            if other is not choice and start in span and (other.span or other.finding.hit):
                stop = message.clause(start, span).start
                span = range(span.start, stop if stop > span.start else start)
        span = message.strip(span, _LINKS, _LINKS)
        return None if _NO_REASON.issuperset(message.of(span)) else message.phrase(span)


def _distinct(choices: list[Choice]) -> list[Choice]:
    """One event for each subject: the last sure one, else the likeliest.

    A mere "that" yields to a subject that the user names close by, as in "Scrap that. Redis costs too much."
    """
    named = {(c.finding.tipo, c.finding.number + step) for c in choices if c.span for step in (-1, 0, 1)}
    best: dict[str, Choice] = {}
    for choice in choices:
        finding = choice.finding
        picks = finding.hit is not None and finding.hit.subject is None and choice.sure
        if choice.span or picks or (finding.tipo, finding.number) not in named:
            key = fold(choice.subject or finding.tipo)
            if key not in best or finding.confidence >= best[key].finding.confidence:
                best[key] = choice
    kept = set(map(id, best.values()))
    return [choice for choice in choices if id(choice) in kept]
