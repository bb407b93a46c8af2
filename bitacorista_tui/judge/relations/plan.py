"""Reconciling: a statement and the entries that it may bear on go in, and a plan of changes comes out. Pure.

Nothing here raises the certainty that the judge gave.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from bitacorista_tui.domain.records import Entry, Event
from bitacorista_tui.domain.vocabulary import Origin, Tipo
from bitacorista_tui.judge.relations.claims import Claim, claim_of
from bitacorista_tui.judge.relations.rivalry import Bearing, Tone, bearing, could_correct, is_repeat, share_a_topic
from bitacorista_tui.language.aliases.keys import subject_key

MOST_DISPUTES = 2  # that one statement opens, where it is unclear


class Standing(NamedTuple):
    """What gives one of two rivals the right to replace the other."""

    time: float
    is_firm: bool
    origin: Origin
    is_dated: bool = True  # if not, `time` only orders it within its conversation, and it was said no later
    conversation: object = None
    is_spared: bool = False  # it may only be disputed


class Statement(NamedTuple):
    event: Event
    claim: Claim
    standing: Standing
    tone: Tone | None  # with none, it is only written down, and bears on no other entry


class Precedents(NamedTuple):
    """Each is newest first."""

    related: Sequence[Entry] = ()  # they share a subject, a role or a setting with the statement
    recent: Sequence[Entry] = ()  # the last few decisions, if it speaks of a change
    just_said: Entry | None = None  # the decision that a bare "no" would answer
    usurpers: Mapping[Entry, Entry] = {}  # for a related entry that was given up, what holds in its place


class Effect(Enum):
    """What the later of two rivals does to the earlier."""

    RULES_OUT = "rules out"  # it takes its place, and bans it
    SUCCEEDS = "succeeds"  # it takes its place, and bans nothing
    HELD_BACK = "held back"  # it disputes it, and will replace it once confirmed
    UNDATED = "undated"  # the same, and since nobody knows that it came later, it is only a guess
    DISPUTES = "disputes"


class Contest(NamedTuple):
    other: Entry
    is_other_later: bool
    effect: Effect


class Plan(NamedTuple):
    repeats: Entry | None  # the entry that already says it; with none, it becomes a new one
    contests: list[Contest]


def plan(statement: Statement, precedents: Precedents, standing_of: Callable[[int], Standing]) -> Plan:
    """`standing_of` gives an entry's, by its number."""
    same = next((old for old in precedents.related if _repeats(statement, old, standing_of)), None)
    is_echo = same and (same.ending or (same.confirmed and not statement.standing.is_firm))
    if is_echo or not statement.tone:
        return Plan(same, [])
    ours = statement.standing
    if same:
        ours = ours._replace(time=max(ours.time, same.timestamp))
    rivals = _rivals(statement, statement.tone, precedents)
    return Plan(same, [contest(ours, old, standing_of(old.number), how) for old, how in rivals.items() if old != same])


def contest(ours: Standing, other: Entry, theirs: Standing, how: Bearing = Bearing.REPLACES) -> Contest:
    """The later of two rivals replaces the earlier, if it is sure enough. A project's own rule is always the later."""
    is_other_later = (theirs.origin != Origin.EVERYWHERE, theirs.time) > (ours.origin != Origin.EVERYWHERE, ours.time)
    later, earlier = (theirs, ours) if is_other_later else (ours, theirs)
    is_weaker = not later.is_firm and (
        earlier.is_firm or (later.origin, earlier.origin) == (Origin.DETECTOR, Origin.LLM)
    )
    if how is Bearing.UNCLEAR:
        effect = Effect.DISPUTES
    elif not later.is_dated and later.conversation != earlier.conversation:
        effect = Effect.UNDATED
    elif is_weaker or earlier.is_spared:
        effect = Effect.HELD_BACK
    else:
        effect = Effect.RULES_OUT if later.is_firm else Effect.SUCCEEDS
    return Contest(other, is_other_later, effect)


def are_alternatives(chosen: Event, dropped: Event, *, alone: bool) -> bool:
    """Whether a decision and a discard from one message are likely to be for the same thing."""
    winner, loser = claim_of(chosen), claim_of(dropped)
    if winner.key == loser.key or not (winner.has_subject and loser.has_subject):
        return False
    if winner.roles and loser.roles:
        return bool(winner.roles & loser.roles)
    return alone and ((winner.is_named and loser.is_named) or chosen.quote == dropped.quote)


def _repeats(statement: Statement, old: Entry, standing_of: Callable[[int], Standing]) -> bool:
    """An old message can also repeat a decision that was replaced after it."""
    if not is_repeat(statement.claim, claim_of(old)):
        return False
    return not old.ending or bool(old.successor and standing_of(old.successor).time > statement.standing.time)


def _rivals(statement: Statement, tone: Tone, precedents: Precedents) -> dict[Entry, Bearing]:
    event, claim = statement.event, statement.claim
    standing = [old for old in precedents.related if not old.ending]
    found = {old: how for old in standing if (how := bearing(claim, claim_of(old), tone))}
    if event.instead_of:
        beaten = subject_key(event.instead_of)
        found |= {old: Bearing.REPLACES for old in standing if (old.tipo, old.subject_key) == (Tipo.DECISION, beaten)}
    elif tone.changes and not tone.adds and Bearing.REPLACES not in found.values():
        found |= dict.fromkeys(_corrected(claim, tone, precedents), Bearing.REPLACES)
    if event.tipo == Tipo.DECISION and not tone.adds:
        for old, usurper in precedents.usurpers.items():
            if claim.purpose <= claim_of(usurper).topic | claim_of(old).topic:
                found.setdefault(usurper, Bearing.REPLACES if tone.changes else Bearing.UNCLEAR)
    sure: dict[Entry, Bearing] = {old: how for old, how in found.items() if how is Bearing.REPLACES}
    # Once it is known which choice this one replaces, the other precedents are beside the point.
    if any(not old.ruled_out for old in sure):
        return sure
    return sure | dict([pair for pair in found.items() if pair[0] not in sure][:MOST_DISPUTES])


def _corrected(claim: Claim, tone: Tone, precedents: Precedents) -> list[Entry]:
    """The one recent decision that a change is about, when it names none."""
    peers = [old for old in precedents.recent if could_correct(claim, claim_of(old))]
    if len(alike := [old for old in peers if share_a_topic(claim, claim_of(old))]) == 1:
        return alike
    if not claim.topic and (tone.retorts or claim.value):
        return [old for old in peers if old == precedents.just_said]
    return []
