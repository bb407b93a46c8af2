"""Settles which findings of a message are kept, and which of its words each one quotes."""

from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Tipo
from bitacorista_tui.judge.findings import Finding
from bitacorista_tui.judge.firmness import is_firm
from bitacorista_tui.judge.model import LASTING, Odds
from bitacorista_tui.judge.readings import BRIEF, Reading
from bitacorista_tui.judge.summaries import LONGEST_SUMMARY, question_of
from bitacorista_tui.language.masking import PASTE

_RETRACTION = "no this one"  # the rule for "let's use React, no wait, Vue"


def distinct(findings: list[Finding]) -> list[Finding]:
    """The strongest for each subject, or the last among equals, and one correction.

    A mere "that" yields to a subject that is named close by, as in "Scrap that. Redis costs too much."
    """
    if len(findings) < 2:
        return findings
    near_a_name = {(one.tipo, one.reading.number + step) for one in findings if one.span for step in (-1, 0, 1)}
    retractions = [at for at, one in enumerate(findings) if one.hit and one.hit.rule.name == _RETRACTION]
    best: dict[object, int] = {}
    for at, finding in enumerate(findings):
        if _is_vague(finding) and (finding.tipo, finding.reading.number) in near_a_name:
            continue
        if at + 1 in retractions and finding.tipo == Tipo.DECISION and finding.reading is findings[at + 1].reading:
            continue
        place = None if finding.tipo == Tipo.CORRECTION else finding.reading.number
        key = fold(finding.subject) if finding.subject else (finding.tipo, place)
        if key not in best or _strength(finding) >= _strength(findings[best[key]]):
            best[key] = at
    return [findings[at] for at in sorted(best.values())]


def _is_vague(finding: Finding) -> bool:
    reference = finding.reading.reference
    picks = reference is not None and bool(reference.chosen)
    return len(finding.reading.sentence) < BRIEF and not (finding.span or finding.is_quotation or picks)


def _strength(finding: Finding) -> tuple[int, float]:
    return (2, 0.0) if is_firm(finding) else (finding.hit is not None, finding.odds.get(finding.tipo, 0.0))


def with_quotes(findings: list[Finding], odds: list[Odds]) -> list[tuple[Finding, str]]:
    """Each finding with its words. `odds` are those of each sentence.

    A guess takes in the sentences around it that fit, so that it stands alone. Those that were only quotations
    themselves are then left out.
    """
    if len(findings) == len(odds) == 1:
        return [(findings[0], findings[0].reading.text)]
    reserved = {one.reading.number for one in findings if not one.is_quotation or question_of(one)}
    free = {number: scores[LASTING] for number, scores in enumerate(odds) if number not in reserved}
    quoted = {}
    for at in sorted(range(len(findings)), key=lambda at: (findings[at].is_quotation, -findings[at].odds[LASTING])):
        finding, number = findings[at], findings[at].reading.number
        if number in free or number in reserved:
            stands_alone = not free or finding.tipo in PASSING_TIPOS or is_firm(finding) or question_of(finding)
            numbers = range(number, number + 1) if stands_alone else _passage_around(finding.reading, free)
            for used in numbers:
                free.pop(used, None)
            quoted[at] = finding, _quote(finding, numbers)
    return [quoted[at] for at in sorted(quoted)]


def _passage_around(reading: Reading, free: dict[int, float]) -> range:
    """The numbers of a sentence and of the free neighbours that fit beside it, the likeliest to last first."""
    places, masked = reading.message.places, reading.message.document.masked
    first = last = reading.number

    def fits(added: int) -> bool:
        start, stop = places[min(first, added)].start, places[max(last, added)].stop
        return stop - start <= LONGEST_SUMMARY and PASTE not in masked[start:stop]

    while fitting := [number for number in (first - 1, last + 1) if number in free and fits(number)]:
        added = max(fitting, key=free.__getitem__)
        first, last = min(first, added), max(last, added)
    return range(first, last + 1)


def _quote(finding: Finding, numbers: range) -> str:
    """Those sentences, and the one that names the subject if that is another."""
    message, number = finding.reading.message, finding.reading.number
    if finding.span and finding.span.start not in finding.reading.sentence:
        number += -1 if finding.span.start < finding.reading.sentence.start else 1
    first, last = message.places[min(numbers.start, number)], message.places[max(numbers[-1], number)]
    return message.document.text[first.start : last.stop]
