"""Names what a decision or a discard is about, and why it was ruled out."""

from typing import NamedTuple

from bitacorista_tui.detect import features, grammar, subjects
from bitacorista_tui.detect.findings import CHOICES, Finding
from bitacorista_tui.detect.lexicon import CODE, CONTENT, LISTS, NAME, NUMBER
from bitacorista_tui.detect.message import BREAKS, QUOTED, Message
from bitacorista_tui.detect.model import PROPOSAL, REASON, Model
from bitacorista_tui.detect.offer import Offer
from bitacorista_tui.text import fold
from bitacorista_tui.vocabulary import Tipo

SHORT_NAME = 3  # words
CONVINCING = 0.75  # the confidence that keeps an event whose subject nobody names
SECOND_GUESS = 0.55  # and that keeps a guess when a rule has already found that type
_ARTICLES = frozenset({"the", "a", "an", "el", "la", "los", "las", "un", "una", "*"})
_LINKS = LISTS["because"] | {"que", "and", "y", "but", "pero", "so", "asi"}
_PROPER = frozenset({NAME, CODE, NUMBER, QUOTED})
_NO_REASON = BREAKS | LISTS["filler"] | LISTS["pronoun"]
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
        return _distinct(self._untangled(found)) if len(found) > 1 else found

    def _untangled(self, choices: list[Choice]) -> list[Choice]:
        """Drops the model's guesses that only repeat words which a stronger choice accounts for."""
        ruled = {choice.finding.tipo for choice in choices if choice.finding.hit}
        kept = []
        for at, choice in enumerate(choices):
            finding = choice.finding
            if finding.hit:
                kept.append(choice)
            elif any(self._explains(other, choice) for other in choices[max(at - 3, 0) : at + 4]):
                if finding.tipo == Tipo.DISCARD and self._offer.proposals:  # "no, use Vue" turns the proposal down
                    kept.append(self._proposal(finding, self._offer.proposed()))
            elif finding.tipo not in ruled or finding.confidence >= SECOND_GUESS:
                kept.append(choice)
        return kept

    def _explains(self, other: Choice, guess: Choice) -> bool:
        if not (other.finding.hit or other.finding.confidence > guess.finding.confidence):
            return False
        reason = self._marked_reason(other) if other.finding.tipo == Tipo.DISCARD else _NOWHERE
        return any(at in other.span or at in reason for at in guess.span)

    def _named(self, finding: Finding, slot: range | None) -> list[Choice]:
        """A rule's slot names the subject; else the model looks in the user's words, then in the assistant's."""
        message = self._message
        span = subjects.trim(message, slot) if slot else _NOWHERE
        if not (slot and span):
            span = _NOWHERE if self._only_answers(finding) else self._guess(finding)
        elif not _is_plain_name(message, span, slot):
            span = self._guess(finding, within=slot)
        if not span or LISTS["pointer"].issuperset(message.of(span)):
            return self._pointed_at(finding, span)
        spans = subjects.parallel(message, span, message.sentences[finding.number])
        return [Choice(finding, message.phrase(each), each) for each in spans]

    def _pointed_at(self, finding: Finding, pointer: range) -> list[Choice]:
        message, offer = self._message, self._offer
        sentence = message.sentences[finding.number]
        item = grammar.list_number(message.words, sentence)
        if item and item <= len(offer.options):
            answer = message.strip(sentence[2:], _ARTICLES)
            if answer and CONTENT.issuperset(message.classes[answer.start : answer.stop]):
                return [Choice(finding, message.phrase(answer), answer)]
            return [self._proposal(finding, offer.options[item - 1])._replace(guessed=True)]
        clause = message.clause(finding.hit.cue.start, sentence) if finding.hit else sentence
        if options := offer.picked(message, pointer or clause):
            return [self._proposal(finding, offer.head(option)) for option in options]
        if any(word.isdigit() for word in message.of(pointer)):  # with no list on offer, "make it 3" names a value
            return [Choice(finding, message.phrase(pointer), pointer)]
        if offer.is_open or offer.proposals or finding.confidence >= CONVINCING:
            return [self._proposal(finding, offer.proposed())]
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
        if marked and span and turn.classes[span.start] == NAME and "@with" in turn.classes[span.start : span.stop]:
            span = range(span.start, turn.classes.index("@with", span.start))
        if (scope := marked or offer.ending) and not (span and _is_plain_name(turn, span, scope)):
            columns = features.proposal_features(offer, scope, self._message)
            span = turn.strip(self._model.best_span(PROPOSAL, scope, columns), _ARTICLES)
        return Choice(finding, turn.phrase(span) or None, guessed=not marked or len(span) > SHORT_NAME + 1)

    def reason(self, choice: Choice, others: list[Choice]) -> str | None:
        """What "because", a dash or "so" marks; else the model's pick from this sentence and its neighbours."""
        message = self._message
        span = self._marked_reason(choice) or self._likely_reason(choice)
        for other in others:  # a clause that makes a choice is no part of the reason
            if other.span and other.span.start in span:
                clause = message.clause(other.span.start, span)
                before, after = range(span.start, clause.start), range(other.span.stop, span.stop)
                span = before or (after if other is choice else range(span.start, other.span.start - 1))
        span = message.strip(span, _LINKS, _LINKS)
        return None if _NO_REASON.issuperset(message.of(span)) else message.phrase(span)

    def _marked_reason(self, choice: Choice) -> range:
        message = self._message
        sentence = message.sentences[choice.finding.number]
        for at in range(max(choice.span.stop, sentence.start), sentence.stop - 1):
            if message.words[at] in LISTS["because"]:
                return range(at + 1, sentence.stop)
        for at in range(sentence.start + 3, choice.span.start):
            if message.words[at] == "so" or message.words[at : at + 2] == ["asi", "que"]:
                return range(sentence.start, at)
        return _NOWHERE

    def _likely_reason(self, choice: Choice) -> range:
        message, finding = self._message, choice.finding
        scope = features.neighbourhood(message, finding.number)
        anchor = choice.span or message.sentences[finding.number][:0]
        if len(scope) - len(anchor) - (len(finding.hit.cue) if finding.hit else 0) < 2:
            return _NOWHERE
        columns = features.reason_features(message, scope, anchor)
        return self._model.best_span(REASON, scope, columns, features.no_reason_features(anchor))


def _is_plain_name(message: Message, span: range, slot: range) -> bool:
    """Whether a trimmed slot needs no second opinion: it is short, and either a proper name or all that was said."""
    classes = message.classes[span.start : span.stop]
    whole = message.strip(slot, _ARTICLES, LISTS["after-subject"]).stop <= span.stop
    named = whole or not _PROPER.isdisjoint(classes) or message.words[span.stop] in LISTS["purpose"]
    return named and len(span) <= SHORT_NAME + 1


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
