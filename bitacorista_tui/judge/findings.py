"""Weighs the rules against the model, to settle which kinds of event a sentence holds."""

from collections.abc import Sequence
from typing import NamedTuple

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.model import AGAINST, FAMILIAR, HABIT, LASTING, TIPOS, Odds
from bitacorista_tui.judge.patterns import Strength
from bitacorista_tui.judge.readings import BRIEF, Reading
from bitacorista_tui.judge.rules import RuleBook, RuleMatch
from bitacorista_tui.judge.subjects import NAMES, NOWHERE, SHORT_NAME, trim
from bitacorista_tui.language.lexicon import LISTS, NAME
from bitacorista_tui.language.message import Prose

CHOICES = (Tipo.DECISION, Tipo.DISCARD)
LASTING_TIPOS = (*CHOICES, Tipo.PREFERENCE)

# Thresholds on the model's log-odds.
LEANS = -1.6  # for a type that a likely rule saw too
NOTED = -0.9  # for a type that no rule saw
UNPROMPTED = -0.5  # for a choice, which can replace others, where no rule saw one; an errand needs more
ALONGSIDE = -0.1  # for a second type in the sentence
MAY_LAST = -1.1  # for a choice in a working session
WORTH_QUOTING = -0.8  # for a sentence of no clear type there
TURNS_DOWN = -1.3  # for reading such a sentence as a discard
_ERRAND, _REMOVAL = "errand", "removes"  # hints in the core rules
_COMPANIONS = {Tipo.CORRECTION, Tipo.TOPIC_CHANGE}  # these open sentences that carry other events
_AGAINST = frozenset(f"@{name}" for name in LISTS["against-class"])


class Finding(NamedTuple):
    reading: Reading
    odds: Odds
    tipo: Tipo
    hit: RuleMatch | None = None  # None when only the model saw it
    slot: range = NOWHERE  # where the rule says that the subject is
    subject: str | None = None
    span: range = NOWHERE  # of the subject; empty when it comes from the reply
    is_quotation: bool = False  # it may last, but is of no clear type, so it gets no subject

    @property
    def is_familiar(self) -> bool:
        """Whether its message is like those of a working session, from which the model learned what lasts."""
        return self.odds[FAMILIAR] > 0

    @property
    def is_stated(self) -> bool:
        """Whether a rule saw it that needs no backing from the model."""
        return self.hit is not None and self.hit.rule.strength != Strength.LIKELY


def find(reading: Reading, odds: Odds, packs: Sequence[RuleBook]) -> list[Finding]:
    hits, is_exact = reading.hits, reading.reference and reading.reference.is_exact
    for pack in packs:
        hits = hits + pack.hits(reading.message, reading.sentence)
    findings = []
    for hit in _standing(reading.message, hits, odds) if hits else ():
        findings.append(Finding(reading, odds, hit.rule.tipo or Tipo.DECISION, hit, hit.subject))
        if hit.old and (hit.rule.strength != Strength.LIKELY or odds[Tipo.DISCARD] >= 2 * LEANS):
            findings.append(Finding(reading, odds, Tipo.DISCARD, hit, hit.old))
    noted = [tipo for tipo in TIPOS if odds[tipo] >= NOTED]
    if not (findings or noted or is_exact or odds[LASTING] >= MAY_LAST):
        return []
    closed, is_prompted = _closed(reading, hits), bool({hit.rule.name for hit in hits} - {_ERRAND})
    for tipo in sorted(noted, key=odds.__getitem__, reverse=True):
        found = {other.tipo for other in findings}
        if odds[tipo] < ALONGSIDE and not found <= _COMPANIONS:
            break
        is_weak = tipo in CHOICES and not is_prompted and odds[tipo] + odds[LASTING] / 2 < UNPROMPTED + 2 * bool(hits)
        if not (is_weak or tipo in closed or tipo in found):
            findings.append(Finding(reading, odds, tipo))
    if is_exact:
        return [one for one in findings if one.tipo in CHOICES] or [Finding(reading, odds, Tipo.DECISION)]
    return _what_lasts(reading, odds, findings, closed) if odds[FAMILIAR] > 0 else findings


def _what_lasts(reading: Reading, odds: Odds, findings: list[Finding], closed: set[Tipo]) -> list[Finding]:
    """In a working session most choices are over once done, and most of what lasts is not worded as a choice."""
    if odds[LASTING] < MAY_LAST + (odds[Tipo.QUESTION] > 1):
        is_plain = len(reading.message.words) <= BRIEF and odds[Tipo.DECISION] > 0  # "the timeout is 30 s"
        return [one for one in findings if is_plain or one.tipo not in LASTING_TIPOS or one.is_stated]
    is_against = odds[AGAINST] > 2 * TURNS_DOWN
    kept = [
        one for one in findings if one.tipo == Tipo.DECISION or (one.tipo in CHOICES and is_against) or one.is_stated
    ]
    if is_against and Tipo.DISCARD not in closed.union([one.tipo for one in kept]):
        if removal := _removal_by_name(reading):
            kept = [*(one for one in kept if one.hit), Finding(reading, odds, Tipo.DISCARD, slot=removal)]
        elif odds[AGAINST] >= TURNS_DOWN:
            kept.append(Finding(reading, odds, Tipo.DISCARD))
    if any(one.tipo in LASTING_TIPOS for one in kept):
        return kept
    if Tipo.DECISION in closed or odds[LASTING] < WORTH_QUOTING:
        return [one for one in findings if one.tipo not in LASTING_TIPOS]
    return [Finding(reading, odds, Tipo.PREFERENCE if odds[HABIT] > 0 else Tipo.DECISION, is_quotation=True)]


def _removal_by_name(reading: Reading) -> range:
    """The slot after "remove", "instead of" or "we don't need", if it holds a name or a piece of code."""
    for hit in reading.hits:
        if not hit.blocked and (hit.rule.tipo == Tipo.DISCARD or hit.rule.name == _REMOVAL):
            span = trim(reading.message, hit.subject)
            if len(span) <= SHORT_NAME and not NAMES.isdisjoint(reading.message.classes_of(span)):
                return hit.subject
    return NOWHERE


def _standing(message: Prose, hits: list[RuleMatch], odds: Odds) -> list[RuleMatch]:
    """The hits that make an event, in the order said. Where they clash, the one that says most wins."""
    holding = [hit for hit in hits if hit.rule.tipo and not hit.blocked and _holds(message, hit, odds)]
    if len(holding) > 1:
        kept: list[RuleMatch] = []
        for hit in sorted(holding, key=lambda hit: _precedence(message, hit)):
            if not any(_clash(hit, stronger) for stronger in kept):
                kept.append(hit)
        holding = sorted(kept, key=lambda hit: hit.cue.start)
    return [hit for hit in holding if hit.rule.strength != Strength.NEVER]


def _holds(message: Prose, hit: RuleMatch, odds: Odds) -> bool:
    is_backed = hit.rule.strength != Strength.LIKELY or odds.get(hit.rule.tipo or "", 0.0) >= LEANS
    return is_backed and not _is_routine(message, hit)


def _precedence(message: Prose, hit: RuleMatch) -> tuple[int, ...]:
    """Among equals a discard goes first, since "we decided to drop X" also starts like a decision."""
    strength, tipo, is_named = hit.rule.strength, hit.rule.tipo, NAME in message.classes_of(hit.subject)
    is_firm, is_against = strength == Strength.FIRM, tipo == Tipo.DISCARD
    merits = (strength == Strength.NEVER, hit.old, is_firm, is_firm and hit.subject, is_against, is_named)
    return *(not merit for merit in merits), hit.cue.start, -len(hit.cue)


def _clash(hit: RuleMatch, stronger: RuleMatch) -> bool:
    overlap = hit.cue.start in stronger.cue or stronger.cue.start in hit.cue
    same_type = hit.rule.tipo == stronger.rule.tipo
    if stronger.rule.strength == Strength.NEVER:
        return same_type and overlap
    # The model judged the sentence as a whole, so it vouches for only one likely rule of each type.
    if hit.rule.strength == Strength.LIKELY and (same_type or (stronger.old and hit.rule.tipo == Tipo.DISCARD)):
        return True
    if not same_type:
        return overlap
    return (
        overlap or not (hit.subject and stronger.subject) or hit.subject.start in {*stronger.subject[:4], *stronger.old}
    )


def _is_routine(message: Prose, hit: RuleMatch) -> bool:
    """ "Scrap the comment" is an edit, and "vamos con calma" a manner of speaking."""
    named = message.of(trim(message, hit.subject)) if hit.subject.start > hit.cue.start else []
    edits = hit.rule.tipo == Tipo.DISCARD and len(hit.cue) <= 2 and len(named) < 4
    return bool(named) and (named[0] in LISTS["idiom"] or (edits and LISTS["routine"].within([named[0], named[-1]])))


def _closed(reading: Reading, hits: list[RuleMatch]) -> set[Tipo]:
    """The types that the model may not add, because a rule or the wording shows that they are not there."""
    message, closed = reading.message, set()
    for hit in hits:
        tipo, strength = hit.rule.tipo, hit.rule.strength
        if not tipo:
            continue
        if strength == Strength.NEVER or (strength == Strength.FIRM and (hit.blocked or _is_routine(message, hit))):
            closed.add(tipo)
        if tipo in closed and tipo == Tipo.DISCARD and len(reading.sentence) <= BRIEF and not reading.reference:
            closed.add(Tipo.DECISION)  # "should we drop Redis" is no statement of any kind
        if tipo == Tipo.TOPIC_CHANGE and len(reading.sentence) <= len(hit.cue) + 1:
            closed.update(CHOICES)  # "cambiemos de tema" leaves no words to choose with
    if not hits and _AGAINST.isdisjoint(reading.classes):
        closed.add(Tipo.DISCARD)  # a choice rules something out only if some word says so
    if reading.words[-1] != "?" and "¿" not in reading.words:
        closed.add(Tipo.QUESTION)
    return closed
