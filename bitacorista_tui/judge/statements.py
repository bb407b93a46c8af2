"""Text to events: what a person's message decides, rules out, prefers or corrects. Pure and deterministic.

`readings` cuts out their own sentences; `findings` weighs the rules against the model; `naming` looks for subjects;
`firmness` confirms; `quoting` and `summaries` choose the words; `worth` scores a guess.
"""

from collections.abc import Sequence

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import subjects, summaries, worth
from bitacorista_tui.judge.features import sentence_features
from bitacorista_tui.judge.findings import Finding, Odds, find
from bitacorista_tui.judge.firmness import is_firm
from bitacorista_tui.judge.model import FAMILIAR, LASTING, Model, probability, shipped_model
from bitacorista_tui.judge.naming import name_in, reason_for, with_subjects
from bitacorista_tui.judge.quoting import distinct, with_quotes
from bitacorista_tui.judge.readings import Reading, read
from bitacorista_tui.judge.rules import RuleBook, usable_packs
from bitacorista_tui.language.document import Sentence

PROJECT_TIPOS = (Tipo.HYPOTHESIS, Tipo.SOURCE)


def detect(
    user: str,
    assistant: str | None = None,
    *,
    project: bool = False,
    packs: Sequence[str] = (),
    model: Model | None = None,
) -> list[Event]:
    """The events in one message, in the order said. `assistant` is the reply before it."""
    books, model = usable_packs(packs), model or shipped_model()
    events = [event for readings in read(user, assistant) for event in _events(readings, books, model)]
    return [event for event in events if project or event.tipo not in PROJECT_TIPOS]


def lasting(user: str, assistant: str | None = None) -> list[tuple[Sentence, float]]:
    """Each of the person's own sentences, with a score from 0 to 1 for stating a lasting fact."""
    readings = (reading for passage in read(user, assistant) for reading in passage)
    return [(reading.place, probability(_odds(reading, shipped_model())[LASTING])) for reading in readings]


def about(discard: Event, asked: str) -> Event:
    """A discard that only points ("skip it"), given the subject of the person's message before, if that has one."""
    readings = next(read(discard.quote, asked), [])
    if not (readings and (subject := name_in(asked, readings[0], shipped_model()))):
        return discard
    return discard._replace(subject=subject, summary=f"{discard.summary} → “{subject}”")


def _odds(reading: Reading, model: Model) -> Odds:
    return model.log_odds(sentence_features(reading), len(reading.sentence))


def _events(readings: list[Reading], packs: Sequence[RuleBook], model: Model) -> list[Event]:
    odds = [_odds(reading, model) for reading in readings]
    familiar = sum(scores[FAMILIAR] for scores in odds) / len(odds)
    odds = [scores | {FAMILIAR: familiar} for scores in odds]
    found = [find(reading, odds[reading.number], packs) for reading in readings]
    if not (findings := distinct([one for some in found if some for one in with_subjects(some, model)])):
        return []
    quoted = with_quotes(findings, [scores[LASTING] for scores in odds])
    return [_event(finding, quote, findings, model) for finding, quote in quoted]


def _event(finding: Finding, quote: str, findings: list[Finding], model: Model) -> Event:
    reading, tipo, span = finding.reading, finding.tipo, finding.span
    message, sentence = reading.message, reading.sentence
    near = [other for other in findings if abs(other.reading.number - reading.number) < 2]
    firm = is_firm(finding)
    beside = [other for other in near if other.reading is reading and other is not finding]
    is_in_place = bool(span) and span.start in sentence
    losers = (other.subject for other in beside if other.tipo == Tipo.DISCARD and tipo == Tipo.DECISION)
    return Event(
        tipo=tipo,
        quote=quote,
        summary=summaries.of_fact(finding, quote, beside) if firm else summaries.of_guess(finding, quote, beside),
        subject=finding.subject,
        reason=reason_for(finding, near, model) if tipo == Tipo.DISCARD and finding.subject else None,
        inferred=not firm,
        confidence=1.0 if firm else worth.confidence(finding, quote),
        why=_why(finding, model),
        purpose=subjects.purpose(message, span, sentence) if is_in_place else None,
        instead_of=next(filter(None, losers), None),
        question=None if firm else summaries.question_of(finding),
        importance=worth.importance(finding),
    )


def _why(finding: Finding, model: Model) -> str:
    if finding.hit:
        return f"rule: {finding.hit.rule.name}"
    words = finding.reading.message.of(finding.reading.sentence)
    evidence = model.evidence(words, LASTING if finding.is_quotation else finding.tipo)
    return f"model: {', '.join(f'“{word}”' for word in evidence) or 'the shape of the sentence'}"
