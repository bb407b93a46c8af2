"""Text to events: what a person's message decides, rules out, prefers or corrects. Pure and deterministic.

`readings` cuts out their own sentences; `findings` weighs the rules against the model; `naming` looks for subjects;
`firmness` confirms; `quoting` and `summaries` choose the words; `worth` scores a guess.
"""

from collections.abc import Sequence
from itertools import islice

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import subjects, worth
from bitacorista_tui.judge.features import sentence_features
from bitacorista_tui.judge.findings import Finding, find
from bitacorista_tui.judge.firmness import is_firm
from bitacorista_tui.judge.model import FAMILIAR, LASTING, Model, Odds, probability, shipped_model
from bitacorista_tui.judge.naming import name_in, reason_for, with_subjects
from bitacorista_tui.judge.quoting import distinct, with_quotes
from bitacorista_tui.judge.readings import Reading, passages_of, read, read_each
from bitacorista_tui.judge.rules import RuleBook, usable_packs
from bitacorista_tui.judge.summaries import of_fact, of_guess, question_of
from bitacorista_tui.language.document import Sentence

PROJECT_TIPOS = (Tipo.HYPOTHESIS, Tipo.SOURCE)
BATCH = 50  # passages


def detect(
    user: str,
    assistant: str | None = None,
    *,
    project: bool = False,
    packs: Sequence[str] = (),
    model: Model | None = None,
) -> list[Event]:
    """The events in one message, in the order said. `assistant` is the reply before it."""
    return detect_each([(user, assistant)], project=project, packs=packs, model=model)[0]


def detect_each(
    messages: Sequence[tuple[str, str | None]],
    *,
    project: bool = False,
    packs: Sequence[str] = (),
    model: Model | None = None,
) -> list[list[Event]]:
    """`detect` for each message and the reply before it.

    Taking a batch through one step at a time keeps that step in the processor's caches, and saves a tenth of the time.
    """
    books, model = usable_packs(packs), model or shipped_model()
    events: list[list[Event]] = [[] for _ in messages]
    passages = ((at, passage) for at, message in enumerate(messages) for passage in passages_of(*message))
    while batch := list(islice(passages, BATCH)):
        readings = read_each([passage for _, passage in batch])
        odds = [_passage_odds(some, model) for some in readings]
        found = [_findings(some, scores, books, model) for some, scores in zip(readings, odds, strict=True)]
        for (at, _), scores, findings in zip(batch, odds, found, strict=True):
            for finding, quote in with_quotes(findings, scores) if findings else ():
                if project or finding.tipo not in PROJECT_TIPOS:
                    events[at].append(_event(finding, quote, findings, model))
    return events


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


def _passage_odds(readings: list[Reading], model: Model) -> list[Odds]:
    """Those of each sentence. Whether the talk is familiar is judged from them all."""
    odds = [_odds(reading, model) for reading in readings]
    if len(odds) > 1:
        familiar = sum([scores[FAMILIAR] for scores in odds]) / len(odds)
        for scores in odds:
            scores[FAMILIAR] = familiar
    return odds


def _findings(readings: list[Reading], odds: list[Odds], packs: list[RuleBook], model: Model) -> list[Finding]:
    findings = []
    for reading in readings:
        if found := find(reading, odds[reading.number], packs):
            findings += with_subjects(found, model)
    return distinct(findings)


def _event(finding: Finding, quote: str, findings: list[Finding], model: Model) -> Event:
    reading, tipo, span, firm = finding.reading, finding.tipo, finding.span, is_firm(finding)
    beside = [other for other in findings if other.reading is reading and other is not finding]
    losers = [other.subject for other in beside if other.tipo == Tipo.DISCARD and other.subject]
    is_in_place = bool(span) and span.start in reading.sentence
    question = None if firm else question_of(finding)
    summary = of_fact(finding, quote, beside) if firm else of_guess(finding, quote, question, beside)
    return Event(
        tipo=tipo,
        quote=quote,
        summary=summary,
        subject=finding.subject,
        reason=reason_for(finding, findings, model) if finding.subject and tipo == Tipo.DISCARD else None,
        inferred=not firm,
        confidence=1.0 if firm else worth.confidence(finding, quote),
        why=_why(finding, model),
        purpose=subjects.purpose(reading.message, span, reading.sentence) if is_in_place else None,
        instead_of=losers[0] if losers and tipo == Tipo.DECISION else None,
        question=question,
        importance=worth.importance(finding),
    )


def _why(finding: Finding, model: Model) -> str:
    if finding.hit:
        return f"rule: {finding.hit.rule.name}"
    evidence = model.evidence(finding.reading.words, LASTING if finding.is_quotation else finding.tipo)
    return f"model: “{'”, “'.join(evidence)}”" if evidence else "model: the shape of the sentence"
