"""Text to events: what a person's message decides, rules out, prefers or corrects. Pure and deterministic.

`readings` cuts out their own sentences; `findings` weighs the rules against the model; `naming` looks for subjects;
`firmness` confirms; `summaries` words the result.
"""

from collections.abc import Sequence

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Event
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Tipo
from bitacorista_tui.judge import subjects, summaries
from bitacorista_tui.judge.features import sentence_features
from bitacorista_tui.judge.findings import CHOICES, LASTING_TIPOS, Finding, Odds, find
from bitacorista_tui.judge.firmness import is_firm
from bitacorista_tui.judge.model import FAMILIAR, LASTING, WEIGHTY, Model, probability, shipped_model
from bitacorista_tui.judge.naming import name_in, named, reason_for
from bitacorista_tui.judge.readings import Reading, read
from bitacorista_tui.judge.rules import RuleBook, usable_packs
from bitacorista_tui.language.document import Sentence

PROJECT_TIPOS = (Tipo.HYPOTHESIS, Tipo.SOURCE)
MOST_CONFIDENT = 0.95  # of a guess
IMPORTANCE_STEPS = (0.1, 0.3, 0.55)  # the chances of belonging on a brief at which importance passes 2, 3 and 4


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
    """Each of the person's own sentences, with the probability that it states a lasting fact."""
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
    findings = []
    for reading in readings:
        for finding in find(reading, odds[reading.number], packs):
            findings += named(finding, model) if finding.tipo in CHOICES and not finding.is_quotation else [finding]
    findings = _distinct(findings)
    # A guess is quoted with its neighbours, unless they are events of their own.
    taken = {finding.reading.number for finding in findings if not _may_be_absorbed(finding)}
    free = {number: scores[LASTING] for number, scores in enumerate(odds) if number not in taken}
    placed = []
    for finding in sorted(findings, key=lambda finding: (_may_be_absorbed(finding), -finding.odds[LASTING])):
        number = finding.reading.number
        if number not in free and number not in taken:
            continue
        is_quoted = finding.tipo not in PASSING_TIPOS and not is_firm(finding) and not summaries.question_of(finding)
        numbers = summaries.passage_around(finding.reading, free) if is_quoted else range(number, number + 1)
        for used in numbers:
            free.pop(used, None)
        near = [other for other in findings if abs(other.reading.number - number) < 2]
        placed.append((findings.index(finding), _event(finding, numbers, near, model)))
    return [event for _, event in sorted(placed, key=lambda pair: pair[0])]


def _may_be_absorbed(finding: Finding) -> bool:
    return finding.is_quotation and not summaries.question_of(finding)


def _distinct(findings: list[Finding]) -> list[Finding]:
    """One finding for each subject and one correction. A mere "that" yields to a subject that is named close by."""
    spans = {(f.tipo, f.reading.number + step) for f in findings if f.span for step in (-1, 0, 1)}
    best: dict[object, int] = {}

    def strength(at: int) -> tuple[bool, bool, float]:
        finding = findings[at]
        return is_firm(finding), finding.hit is not None, 0.0 if is_firm(finding) else finding.odds.get(finding.tipo, 0)

    for at, finding in enumerate(findings):
        reference = finding.reading.reference
        is_vague = not finding.span and not finding.is_quotation and not (reference and reference.chosen)
        if is_vague and len(finding.reading.sentence) <= 7 and (finding.tipo, finding.reading.number) in spans:
            continue
        key = fold(finding.subject) if finding.subject else (finding.tipo, finding.reading.number)
        key = finding.tipo if finding.tipo == Tipo.CORRECTION else key
        if key not in best or strength(at) >= strength(best[key]):
            best[key] = at
    return [findings[at] for at in sorted(best.values())]


def _event(finding: Finding, numbers: range, near: list[Finding], model: Model) -> Event:
    reading, tipo, span = finding.reading, finding.tipo, finding.span
    message, sentence = reading.message, reading.sentence
    first, last = message.sentences[numbers.start], message.sentences[numbers[-1]]
    quote = message.verbatim(range(min(first.start, (span or first).start), max(last.stop, span.stop)))
    firm = is_firm(finding)
    beside = [other for other in near if other.reading is reading and other is not finding]
    is_in_place = bool(span) and span.start in sentence
    losers = (other.subject for other in beside if other.tipo == Tipo.DISCARD and tipo == Tipo.DECISION)
    weighty = probability(finding.odds[WEIGHTY])
    return Event(
        tipo=tipo,
        quote=quote,
        summary=summaries.of_fact(finding, quote, beside) if firm else summaries.of_guess(finding, quote, beside),
        subject=finding.subject,
        reason=reason_for(finding, near, model) if tipo == Tipo.DISCARD and finding.subject else None,
        inferred=not firm,
        confidence=1.0 if firm else round(min(probability(finding.odds[LASTING]), MOST_CONFIDENT), 3),
        why=_why(finding, model),
        purpose=subjects.purpose(message, span, sentence) if is_in_place else None,
        instead_of=next(filter(None, losers), None),
        question=None if firm else summaries.question_of(finding),
        importance=2 + sum(weighty >= step for step in IMPORTANCE_STEPS)
        if tipo in LASTING_TIPOS
        else DEFAULT_IMPORTANCE,
    )


def _why(finding: Finding, model: Model) -> str:
    if finding.hit:
        return f"rule: {finding.hit.rule.name}"
    words = finding.reading.message.of(finding.reading.sentence)
    evidence = model.evidence(words, LASTING if finding.is_quotation else finding.tipo)
    return f"model: {', '.join(f'“{word}”' for word in evidence) or 'the shape of the sentence'}"
