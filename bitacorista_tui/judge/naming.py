"""Gives a decision or a discard its subject, when one can be trusted, and a discard its reason."""

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import features, subjects
from bitacorista_tui.judge.findings import CHOICES, Finding
from bitacorista_tui.judge.model import PROPOSAL, REASON, Model
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.judge.references import Pointing
from bitacorista_tui.judge.subjects import ARTICLES, NOWHERE
from bitacorista_tui.language.document import Document
from bitacorista_tui.language.lexicon import LISTS
from bitacorista_tui.language.message import Prose
from bitacorista_tui.language.words import BREAKS

TRUSTED = 0.3  # the probability that a subject needs
LIKELY_REASON = 0.2
_LEADING = ARTICLES | {"con", "with", "de", "al", "to"}
_LINKS = LISTS["because"] | {"que", "and", "y", "but", "pero", "so", "asi"}
_NO_REASON = BREAKS | LISTS["filler"] | LISTS["pointer"]


def with_subjects(findings: list[Finding], model: Model) -> list[Finding]:
    """The findings of one sentence, a choice once for each of its subjects. No two share a word."""
    named: list[Finding] = []
    for finding in findings:
        is_choice = finding.tipo in CHOICES and not finding.is_quotation
        named += _named(finding, {at for other in named for at in other.span}, model) if is_choice else [finding]
    if len(named) == 1:
        return named
    limits = [one for one in named if one.tipo == Tipo.PREFERENCE and one.span]
    return limits[:1] or [one for one in named if one.subject or one.hit or one.tipo not in CHOICES] or named[:1]


def _named(finding: Finding, taken: set[int], model: Model) -> list[Finding]:
    reading, hit, slot = finding.reading, finding.hit, finding.slot
    message, reference = reading.message, reading.reference
    span = subjects.trim(message, slot)
    is_stated = finding.is_stated
    is_evident = is_stated or not finding.is_familiar or not subjects.NAMES.isdisjoint(message.classes_of(span))
    if not (span and is_evident and subjects.is_plain_name(message, span, slot)):
        if reference and reference.chosen and not span:
            return [finding._replace(subject=name_in(option, reading, model)) for option in reference.chosen]
        span = _likeliest(finding, slot if span else reading.subject_scope, taken, model)
    if not span:
        subject = name_in(reference.question, reading, model) if reference and reading.only_answers else None
        if not subject and finding.is_familiar and not is_stated:
            return [finding._replace(tipo=Tipo.DECISION, is_quotation=True)]
        return [finding._replace(subject=subject)]
    if (finding.tipo == Tipo.DISCARD or not hit) and subjects.limits_a_use(message, span, reading.sentence):
        return [finding._replace(tipo=Tipo.PREFERENCE, hit=None, span=span)]
    names = subjects.listed(message, span) if finding.tipo == Tipo.DISCARD else []
    return [
        finding._replace(
            subject=message.phrase(name).removesuffix("'s") or None,
            span=name,
            slot=name if slot and name != span else slot,
        )
        for name in names or subjects.parallel(message, span, reading.sentence)
    ]


def _likeliest(finding: Finding, within: range, taken: set[int], model: Model) -> range:
    reading, scope, is_familiar = finding.reading, finding.reading.subject_scope, finding.is_familiar
    seen = features.subject_features(reading, scope, is_familiar)
    span, chance = model.best_span(finding.tipo, scope, *seen, within, taken)
    return _tidied(reading.message, span) if chance >= TRUSTED else NOWHERE


def _tidied(message: Prose, span: range) -> range:
    span = range(span.start, next((at for at in span[1:] if message.words[at] in (";", ".", "?", ",")), span.stop))
    span = message.strip(span, _LEADING, LISTS["after-subject"])
    return span if subjects.is_nominal(message, span) else NOWHERE


def name_in(offer: str, reading: Reading, model: Model) -> str | None:
    """What an option or a proposal of the assistant's is called."""
    offered = Prose(Document(offer))
    if not (scope := range(len(offered.words))):
        return None
    title = offered.strip(offered.clause(0, scope), ARTICLES)
    is_option = reading.reference is not None and reading.reference.pointing == Pointing.PICK
    if is_option and 0 < len(title) <= 2 and subjects.is_nominal(offered, title):
        return offered.phrase(title)
    span, chance = model.best_span(PROPOSAL, scope, *features.proposal_features(offered, reading), scope)
    return offered.phrase(_tidied(offered, span)).replace("`", "") or None if chance >= TRUSTED else None


def reason_for(discard: Finding, others: list[Finding], model: Model) -> str | None:
    """What "because" or a dash marks; else the model's pick from this sentence and its neighbours."""
    message, sentence = discard.reading.message, discard.reading.sentence
    scope, said = discard.reading.neighbourhood, len(discard.span) + (len(discard.hit.cue) if discard.hit else 0)
    if len(scope) - said < 3:
        return None
    after = range(max(discard.span.stop, sentence.start), sentence.stop - 1)
    if mark := next((at for at in after if message.words[at] in LISTS["because"]), None):
        span = range(mark + 1 + (message.words[mark + 1] == "of"), sentence.stop)
    else:
        seen = features.reason_features(message, scope, discard.span or sentence[:0])
        span, chance = model.best_span(REASON, scope, *seen, scope)
        span = range(span.start, message.clause(span[-1], scope).stop) if chance >= LIKELY_REASON else NOWHERE
    for other in others:  # a clause that makes a choice is no part of the reason
        if other.span and other.span.start in span and abs(other.reading.number - discard.reading.number) < 2:
            before = range(span.start, message.clause(other.span.start, span).start)
            span = before or (range(other.span.stop, span.stop) if other is discard else NOWHERE)
    span = message.strip(span, _LINKS, _LINKS)
    is_the_verdict = discard.hit and discard.hit.cue.start in span and len(span) <= len(discard.hit.cue) + 1
    return None if is_the_verdict or _NO_REASON.issuperset(message.of(span)) else message.phrase(span)
