"""Weighs the rules against the model, a sentence at a time, to settle which events a message holds."""

from collections.abc import Sequence
from typing import NamedTuple

from bitacorista_tui.detect import subjects
from bitacorista_tui.detect.features import sentence_features
from bitacorista_tui.detect.lexicon import LISTS
from bitacorista_tui.detect.message import Message
from bitacorista_tui.detect.model import TIPOS, Model, probability
from bitacorista_tui.detect.offer import Offer
from bitacorista_tui.detect.patterns import FIRM, INFERRED, LIKELY
from bitacorista_tui.detect.rules import Hit, RuleBook, core_rules
from bitacorista_tui.vocabulary import Tipo

CHOICES = (Tipo.DECISION, Tipo.DISCARD)

# Thresholds on the model's log-odds, chosen by cross-validation.
NOTED = -0.8  # enough for an inferred event
AGREES = 1.0  # turns a likely rule into a firm one
ALONGSIDE = 0.3  # what a second type needs in a sentence that has a stronger one
_COMPANIONS = frozenset({Tipo.CORRECTION, Tipo.TOPIC_CHANGE})  # these open sentences that carry other events


class Finding(NamedTuple):
    tipo: str
    index: int  # of the sentence
    hits: list[Hit]  # all that the core rules saw in the sentence
    hit: Hit | None  # the one that makes this finding
    sure: bool
    confidence: float
    why: str


def find(message: Message, offer: Offer, model: Model, packs: Sequence[RuleBook]) -> list[Finding]:
    findings = []
    for index, sentence in enumerate(message.sentences):
        hits = core_rules().hits(message, sentence)
        features = sentence_features(message, index, hits, offer)
        scores = model.log_odds(features, len(sentence))
        stated = hits + [hit for pack in packs for hit in pack.hits(message, sentence)]
        if not stated and max(scores) < NOTED:
            continue
        odds = dict(zip(TIPOS, scores, strict=True))
        ruled = [
            Finding(hit.rule.tipo, index, hits, hit, *_certainty(hit, odds), f"rule: {hit.rule.name}")
            for hit in _standing(message, stated, odds)
        ]
        findings += ruled
        for tipo in _inferred(message, sentence, odds, stated, ruled):
            evidence = ", ".join(f"“{words}”" for words in model.evidence(features, tipo) if words)
            why = f"model: {evidence or 'the shape of the sentence'}"
            findings.append(Finding(tipo, index, hits, None, False, _confidence(odds[tipo]), why))
    return findings


def _confidence(log_odds: float) -> float:
    return round(min(probability(log_odds), 0.99), 2)


def _certainty(hit: Hit, odds: dict[str, float]) -> tuple[bool, float]:
    score = odds.get(hit.rule.tipo, 0.0)
    if hit.rule.strength == FIRM or (hit.rule.strength == LIKELY and score >= AGREES):
        return True, 1.0
    return False, _confidence(max(score, NOTED))


def _standing(message: Message, hits: list[Hit], odds: dict[str, float]) -> list[Hit]:
    """The hits that make an event. Where cues overlap, the one that says most wins."""

    def holds(hit: Hit) -> bool:
        if hit.blocked or _is_routine(message, hit):
            return False
        if hit.rule.strength == LIKELY:
            return odds.get(hit.rule.tipo, 0.0) >= NOTED
        return hit.rule.strength in (FIRM, INFERRED)

    kept: list[Hit] = []
    for hit in sorted(filter(holds, hits), key=lambda hit: (not hit.old, hit.rule.strength != FIRM, -len(hit.cue))):
        if not any(_clash(hit, other) for other in kept):
            kept.append(hit)
    return sorted(kept, key=lambda hit: hit.cue.start)


def _clash(one: Hit, other: Hit) -> bool:
    if one.rule.tipo == other.rule.tipo and one.rule.tipo not in CHOICES:
        return True
    same_subject = one.subject and other.subject and one.subject.start in other.subject
    return bool(same_subject or set(one.cue).intersection(other.cue))


def _is_routine(message: Message, hit: Hit) -> bool:
    """ "Drop table users" and "scrap the comment" are edits."""
    if hit.rule.tipo != Tipo.DISCARD or not hit.subject or hit.subject.start < hit.cue.start:
        return False
    named = message.of(subjects.trim(message, hit.subject))
    return bool(named) and (named[0] in LISTS["routine"] or named[-1] in LISTS["routine"])


def _inferred(
    message: Message, sentence: range, odds: dict[str, float], hits: list[Hit], ruled: list[Finding]
) -> list[str]:
    """The types that the model adds to what the rules found."""
    closed = {finding.tipo for finding in ruled}
    closed |= {Tipo.DISCARD for finding in ruled if finding.hit and finding.hit.old}
    closed |= {
        hit.rule.tipo for hit in hits if hit.rule.strength == FIRM and (hit.blocked or _is_routine(message, hit))
    }
    if "?" != message.words[sentence[-1]] and "¿" not in message.of(sentence):
        closed.add(Tipo.QUESTION)
    taken = any(finding.sure and finding.tipo not in _COMPANIONS for finding in ruled)
    added = []
    for tipo in sorted(TIPOS, key=odds.__getitem__, reverse=True):
        if odds[tipo] < (ALONGSIDE if taken else NOTED):
            break
        if tipo not in closed:
            added.append(tipo)
        taken = taken or tipo not in _COMPANIONS
    return added
