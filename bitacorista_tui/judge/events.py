"""Turns findings into events, each with a summary that reads well alone."""

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import features, subjects
from bitacorista_tui.judge.choice import Choice
from bitacorista_tui.judge.choices import Chooser
from bitacorista_tui.judge.findings import CHOICES, Finding
from bitacorista_tui.judge.model import Model
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.reasons import Reasons
from bitacorista_tui.language.lexicon import LISTS
from bitacorista_tui.language.message import Message

LONGEST_SUMMARY = 200
BRIEF = 5  # words; so few do not read well alone
_NOISE = LISTS["filler"] - {"well", "no", "si", "just", "now", "first", "next", "mejor", "ya", "nada", "look", "wait"}
_PADDING = LISTS["filler"] | LISTS["determiner"]
_FORBIDDING = frozenset({"@dont", "@drop", "@remove", "@stop"})
_WORDING = {  # English, Spanish
    Tipo.DECISION: ("Go with {}", "Vamos con {}"),
    Tipo.DISCARD: ("Rule out {}", "Descartar {}"),
    "instead": ("{} instead of {}", "{} en vez de {}"),
    "purpose": ("{} for {}", "{} para {}"),
    "reply": ("{} (in reply to “{}”)", "{} (en respuesta a «{}»)"),
}


class EventWriter:
    def __init__(self, message: Message, offer: Offer, model: Model) -> None:
        self._message, self._offer = message, offer
        self._chooser, self._reasons = Chooser(message, offer, model), Reasons(message, model)

    def events(self, findings: list[Finding]) -> list[Event]:
        by_sentence: dict[int, list[Choice]] = {}
        for choice in self._chooser.choices(findings):
            by_sentence.setdefault(choice.finding.number, []).append(choice)
        others = _one_correction([finding for finding in findings if finding.tipo not in CHOICES])
        placed = [(finding.number, self._plain_event(finding)) for finding in others]
        for number, choices in by_sentence.items():
            near = [*by_sentence.get(number - 1, ()), *choices, *by_sentence.get(number + 1, ())]
            placed += [(number, self._choice_event(choice, near)) for choice in choices]
        return [event for _, event in sorted(placed, key=lambda pair: pair[0])]

    def _plain_event(self, finding: Finding) -> Event:
        quote = self._message.verbatim(self._message.sentences[finding.number])
        summary = self._sentence_summary(finding)
        return Event(finding.tipo, quote, summary, None, None, not finding.sure, finding.confidence, finding.why)

    def _choice_event(self, choice: Choice, near: list[Choice]) -> Event:
        message, finding, span = self._message, choice.finding, choice.span
        sentence = message.sentences[finding.number]
        decided = finding.tipo == Tipo.DECISION
        purpose = subjects.purpose(message, span, sentence) if span and span.start in sentence else None
        loser = _loser(choice, near) if decided else None
        covered = range(min(sentence.start, span.start), max(sentence.stop, span.stop)) if span else sentence
        return Event(
            tipo=finding.tipo,
            quote=message.verbatim(covered),
            summary=self._choice_summary(choice, purpose, loser) if choice.subject else self._sentence_summary(finding),
            subject=choice.subject,
            reason=None if decided else self._reasons.of(choice, near),
            inferred=not choice.sure,
            confidence=1.0 if choice.sure else min(finding.confidence, 0.95),
            why=finding.why,
            purpose=purpose,
            instead_of=loser,
        )

    def _choice_summary(self, choice: Choice, purpose: str | None, loser: str | None) -> str:
        """The user's own clause when it says more than the name, else a set phrase around the name."""
        message, finding, span = self._message, choice.finding, choice.span
        sentence, hit = message.sentences[finding.number], finding.hit
        is_in_place = bool(span) and span.start in sentence
        is_order = is_in_place and message.classes[message.clause(span.start, sentence).start] in _FORBIDDING
        if is_in_place and (finding.tipo == Tipo.DECISION or (not hit.old if hit else is_order)):
            cue = hit.cue if hit else span
            first = message.clause(min(span.start, cue.start), sentence)
            joined = cue.start <= span.start and cue.start > 0 and message.words[cue.start - 1] in LISTS["joiner"]
            own = message.strip(
                range(
                    cue.start if joined and hit else first.start, message.clause(max(span[-1], cue[-1]), sentence).stop
                ),
                _NOISE,
            )
            if own.start <= span.start and (len(span) > BRIEF - 2 or not _adds_nothing(message, own, span)):
                return _sentence_case(message.phrase(own))
        summary = self._word(finding.tipo, choice.subject)
        if purpose:
            summary = self._word("purpose", summary, purpose)
        return self._word("instead", summary, loser) if loser else summary

    def _sentence_summary(self, finding: Finding) -> str:
        """The sentence. A brief one ("That's wrong.") takes the next with it, or what it answers."""
        message = self._message
        sentence = message.sentences[finding.number]
        start = (message.strip(sentence, _NOISE) or sentence).start
        leans = sentence.stop - start <= BRIEF and finding.tipo in (*CHOICES, Tipo.CORRECTION, Tipo.TOPIC_CHANGE)
        stop = features.neighbourhood(message, finding.number).stop if leans else sentence.stop
        summary = _sentence_case(message.verbatim(range(start, stop)).rstrip(". "))
        if stop - start <= BRIEF and leans and finding.tipo != Tipo.TOPIC_CHANGE and self._offer.message.sentences:
            turn = self._offer.message
            return self._word("reply", summary, one_line(turn.verbatim(turn.sentences[-1]), LONGEST_SUMMARY // 2))
        return summary

    def _word(self, wording: str, *parts: str | None) -> str:
        leaning = self._message.spanishness or self._offer.message.spanishness
        return worded(wording, leaning > 0, *parts)


def worded(wording: str, in_spanish: bool, *parts: str | None) -> str:
    return _WORDING[wording][in_spanish].format(*parts)


def _adds_nothing(message: Message, clause: range, subject: range) -> bool:
    return all(at in subject or message.words[at] in _PADDING for at in clause)


def _loser(decision: Choice, near: list[Choice]) -> str | None:
    """What was ruled out by the same rule, or else in the same sentence."""
    here = [c for c in near if c.finding.tipo == Tipo.DISCARD and c.finding.number == decision.finding.number]
    paired = [choice for choice in here if choice.finding.hit is decision.finding.hit]
    return next((choice.subject for choice in paired + here), None)


def _one_correction(findings: list[Finding]) -> list[Finding]:
    """A reproach often runs over several sentences, and is still one correction."""
    corrections = [finding for finding in findings if finding.tipo == Tipo.CORRECTION]
    if len(corrections) < 2:
        return findings
    best = max(corrections, key=lambda finding: finding.confidence)
    return [finding for finding in findings if finding.tipo != Tipo.CORRECTION or finding is best]


def _sentence_case(text: str) -> str:
    line = one_line(text, LONGEST_SUMMARY)
    first = line.partition(" ")[0].replace("'", "").rstrip(",:")
    return line[0].upper() + line[1:] if first.islower() and first.isalpha() else line
