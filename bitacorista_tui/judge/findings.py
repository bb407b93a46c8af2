"""Weighs the rules against the model, a sentence at a time, to settle which events a message holds."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo
from bitacorista_tui.judge import subjects
from bitacorista_tui.judge.features import CHAT_LINE, sentence_features
from bitacorista_tui.judge.model import TIPOS, Model, probability
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.patterns import FIRM, HINT, LIKELY, NEVER
from bitacorista_tui.judge.rules import Hit, RuleBook, core_rules
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NAME
from bitacorista_tui.language.message import BREAKS, Message

CHOICES = (Tipo.DECISION, Tipo.DISCARD)

# Thresholds on the model's log-odds, chosen by cross-validation.
NOTED = -1.5  # enough for an inferred event
PROMPTED = -1.4  # is enough where a likely rule saw the same
NAMED = -2.0  # and where it says all of a short message
HINTED = -0.9  # for a decision or discard, which can retire others, in a sentence where some rule saw something
UNPROMPTED = -0.1  # and where none did
ALONGSIDE = -0.1  # for a second type in a sentence that has a stronger one
AGREES = 1.3  # turns a likely rule into a firm one
_PLAIN_RULES = frozenset(
    {"is out", "second thoughts", "will do", "contrast", "do without", "gives up", "no that", "new value"}
)
_WISH = "not wanted"  # beside another discard, "I don't want..." gives its reason
_COMPANIONS = frozenset({Tipo.CORRECTION, Tipo.TOPIC_CHANGE})  # these open sentences that carry other events
_AGAINST = frozenset(f"@{name}" for name in LISTS["against-class"])
_MERE_NAMES = CONTENT | BREAKS | {"*"}

Odds = dict[str, float]


class Finding(NamedTuple):
    tipo: Tipo
    number: int  # of the sentence, from 0
    hits: list[Hit]  # all that the core rules saw in the sentence
    hit: Hit | None  # the one that makes this finding
    sure: bool
    confidence: float
    why: str


def find(message: Message, offer: Offer, model: Model, packs: Sequence[RuleBook]) -> list[Finding]:
    findings = []
    all_hits = [core_rules().hits(message, sentence) for sentence in message.sentences]
    for number, (sentence, hits) in enumerate(zip(message.sentences, all_hits, strict=True)):
        features = sentence_features(message, number, all_hits, offer)
        scores = model.log_odds(features, len(sentence))
        stated = hits + [hit for pack in packs for hit in pack.hits(message, sentence)] if packs else hits
        quiet = max(scores) < NOTED
        if quiet and not (stated and any(hit.rule.tipo for hit in stated)):
            continue
        odds = dict(zip(TIPOS, scores, strict=True))
        standing = _standing(message, stated, odds) if stated else []
        for hit in standing:
            sure, confidence = _certainty(hit, odds)
            findings.append(Finding(hit.rule.tipo, number, hits, hit, sure, confidence, f"rule: {hit.rule.name}"))
        if quiet:
            continue
        closed = _closed(message, sentence, offer, stated, standing, odds)
        for tipo in _inferred(odds, closed, standing, prompted=bool(hits)):
            why = f"model: {model.evidence(features, tipo) or 'the shape of the sentence'}"
            findings.append(Finding(tipo, number, hits, None, False, _confidence(odds[tipo]), why))
    return findings


def _confidence(log_odds: float) -> float:
    return round(min(probability(log_odds), 0.99), 2)


def _certainty(hit: Hit, odds: Odds) -> tuple[bool, float]:
    """ "Don't use X" is a sure discard only when it does not read more like a standing preference."""
    score = odds.get(hit.rule.tipo, 0.0)
    if hit.rule.strength == FIRM or (hit.rule.strength == LIKELY and score >= max(AGREES, odds[Tipo.PREFERENCE])):
        return True, 1.0
    return False, _confidence(max(score, PROMPTED))


def _standing(message: Message, hits: list[Hit], odds: Odds) -> list[Hit]:
    """The hits that make an event, in the order said. Where they clash, the one that says most wins."""
    kept: list[Hit] = []
    for hit in sorted((hit for hit in hits if _holds(message, hit, odds)), key=partial(_precedence, message)):
        if not any(_clash(hit, stronger) for stronger in kept):
            kept.append(hit)
    return sorted((hit for hit in kept if hit.rule.strength != NEVER), key=lambda hit: hit.cue.start)


def _holds(message: Message, hit: Hit, odds: Odds) -> bool:
    if hit.blocked or hit.rule.strength == HINT:
        return False
    if hit.rule.strength == LIKELY and odds.get(hit.rule.tipo, 0.0) < (
        NAMED if _is_pointed(message, hit) else PROMPTED
    ):
        return False
    return not _is_routine(message, hit)


def _is_pointed(message: Message, hit: Hit) -> bool:
    """Whether a rule's subject is short and the whole message too, which leaves little room for another reading."""
    slot = hit.subject
    is_short = slot and len(slot) <= 4 and len(message.words) <= 30 and message.words[-1] != "?"
    return bool(is_short) and hit.rule.name in _PLAIN_RULES


def _precedence(message: Message, hit: Hit) -> tuple[int, ...]:
    """Among equals a discard goes first, since "we decided to drop X" also starts like a decision."""
    strength = hit.rule.strength
    is_named = any(message.classes[at] == NAME for at in hit.subject or ())
    weaknesses = (strength != NEVER, not hit.old, strength != FIRM, hit.rule.tipo != Tipo.DISCARD, not is_named)
    return *weaknesses, hit.rule.name == _WISH, not hit.subject, -len(hit.cue)


def _clash(hit: Hit, stronger: Hit) -> bool:
    overlap = hit.cue.start in stronger.cue or stronger.cue.start in hit.cue
    same_type = hit.rule.tipo == stronger.rule.tipo
    if stronger.rule.strength == NEVER:
        return same_type and overlap
    # The model judged the sentence as a whole, so it vouches for only one likely rule of each type.
    if hit.rule.strength == LIKELY and hit.rule != stronger.rule and (same_type or _also_discards(stronger, hit)):
        return True
    if not same_type:
        return overlap
    if not (hit.subject and stronger.subject):
        return True
    return overlap or hit.subject.start in {*stronger.subject[:4], *(stronger.old or ())}


def _also_discards(contrast: Hit, hit: Hit) -> bool:
    return bool(contrast.old) and hit.rule.tipo == Tipo.DISCARD


def _is_routine(message: Message, hit: Hit) -> bool:
    """ "Scrap the comment" is an edit, and "vamos con calma" a manner of speaking."""
    if not hit.subject or hit.subject.start < hit.cue.start:
        return False
    named = message.of(subjects.trim(message, hit.subject))
    edits = hit.rule.tipo == Tipo.DISCARD and len(hit.cue) == 1 and len(named) < 4
    return bool(named) and (named[0] in LISTS["idiom"] or (edits and named[-1] in LISTS["routine"]))


def _closed(
    message: Message, sentence: range, offer: Offer, hits: list[Hit], standing: list[Hit], odds: Odds
) -> set[str]:
    """The types that the model may not add: a rule has found them, or has shown that they are not there."""
    closed = {hit.rule.tipo for hit in standing} | {Tipo.DISCARD for hit in standing if hit.old}
    for hit in hits:
        if hit.rule.strength == NEVER or (hit.rule.strength == FIRM and (hit.blocked or _is_routine(message, hit))):
            closed.add(hit.rule.tipo)
    if any(hit.rule.tipo == Tipo.TOPIC_CHANGE and len(sentence) <= len(hit.cue) + 1 for hit in standing):
        closed.update(CHOICES)  # "cambiemos de tema" leaves no words to choose with
    words = message.of(sentence)
    if words[-1] != "?" and "¿" not in words:
        closed.add(Tipo.QUESTION)
    if (
        not hits
        and odds[Tipo.DECISION] > odds[Tipo.DISCARD]
        and _AGAINST.isdisjoint(message.classes[sentence.start : sentence.stop])
    ):
        closed.add(Tipo.DISCARD)  # a choice rules something out only if some word says so
    if len(words) <= 3 and not hits and _MERE_NAMES.issuperset(message.classes[sentence.start : sentence.stop]):
        follows_up = len(message.sentences) > 1 and len(message.words) <= CHAT_LINE  # "Too slow, pass. Turborepo."
        answers = follows_up or (len(message.sentences) == 1 and offer.is_echoed(words)) or message.words[0] == "no"
        if not (answers or (offer.is_open and offer.picked(message, sentence))):
            closed.update(CORE_TIPOS)  # "Payments." chooses something only if it was on offer
    return closed


def _inferred(odds: Odds, closed: set[str], standing: list[Hit], *, prompted: bool) -> list[str]:
    """The types that the model adds to what the rules found."""
    taken = any(hit.rule.tipo not in _COMPANIONS for hit in standing)
    added = []
    for tipo in sorted(TIPOS, key=odds.__getitem__, reverse=True):
        if odds[tipo] < (ALONGSIDE if taken else NOTED):
            break
        if tipo not in closed and (tipo not in CHOICES or odds[tipo] >= (HINTED if prompted else UNPROMPTED)):
            added.append(tipo)
        taken = taken or tipo not in _COMPANIONS
    return added
