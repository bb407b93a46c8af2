"""Whether a new statement repeats an older one, replaces it, may clash with it, or stands beside it. Pure."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.relations.claims import LONGEST_CLAIM, NUMBER, Claim, roots
from bitacorista_tui.language.aliases.catalogue import catalogue, listed
from bitacorista_tui.language.aliases.wordlists import WORDS, plain_words

CHOICES = (Tipo.DECISION, Tipo.CORRECTION, Tipo.PREFERENCE, Tipo.PREMISE)
SHORT_MESSAGE = 240  # characters


class Bearing(Enum):
    REPLACES = "replaces"
    LIKELY = "likely"  # it replaces the other if there is no second candidate; else it is unclear
    UNCLEAR = "unclear"


class Tone(NamedTuple):
    """What the words around a statement say about earlier ones."""

    changes: bool = False  # "instead", "switch", "mejor"
    retorts: bool = False  # "no, ...", "actually"
    returns: bool = False  # "back", "after all"
    adds: bool = False  # "also"
    doubts: bool = False  # "maybe"
    follows: bool = False  # "then", "it'll have to be"


def tone_of(claim: Claim, quote: str, corrects: bool, message: str = "") -> Tone:
    """ "Changed my mind." bears on the whole of a short message, and not only on its own sentence."""
    words = plain_words(quote[:LONGEST_CLAIM])
    around = plain_words(message) if len(quote) < len(message) < SHORT_MESSAGE else words
    rethinks = WORDS["rethink"].within(around)
    retorts = corrects or WORDS["retort"].opens(words)
    returns = rethinks or WORDS["return"].within(words) or {"bring", "back"} <= set(words)
    adjusts = bool(claim.value or claim.roles) and WORDS["adjustment"].within(words)
    adjusts = adjusts or (bool(claim.value) and WORDS["change it"].within(around))
    switches = WORDS["change"].within(words)
    adds = WORDS["addition"].within(words) or words[-1:] == ["too"] or (WORDS["another"].within(words) and not switches)
    changes = retorts or returns or adjusts or switches
    return Tone(changes, retorts, returns, adds, WORDS["doubt"].within(words), WORDS["consequence"].within(around))


def is_repeat(new: Claim, old: Claim) -> bool:
    """The same text, or the same subject and stance."""
    if new.against != old.against or new.key != old.key or (new.tipo != old.tipo and not new.against):
        return False
    if not new.has_subject or new.wording == old.wording:
        return _serve_alike(new, old)
    if not (new.against or new.tipo == Tipo.DECISION) or (new.value and old.value and new.value != old.value):
        return False
    return _serve_alike(new, old)


def bearing(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """None if both can hold."""
    if new.against != old.against:
        return _opposed(new, old, tone)
    if new.against or new.tipo not in CHOICES or old.tipo not in CHOICES:
        return None
    if new.negated or old.negated:
        return Bearing.REPLACES if new.negated != old.negated and new.terms and new.terms == old.terms else None
    if tone.adds:
        return None
    if new.value and old.value:
        return _other_value(new, old, tone)
    if new.key == old.key:
        return Bearing.LIKELY if new.describes and old.describes and not _serve_alike(new, old) else None
    if new.names & old.names:
        return None
    return _other_tool(new, old, tone) if new.roles and old.roles else _other_choice(new, old, tone)


def pointed_at(new: Claim, tone: Tone, recent: Sequence[Claim], just_said: bool) -> tuple[int, Bearing] | None:
    """Which recent claim, newest first, a statement is about when it names none exactly."""
    if new.against or tone.returns:
        shortened = [at for at, old in enumerate(recent) if _is_short_for(new, old)]
        if len(shortened) == 1:
            return shortened[0], Bearing.REPLACES
    if new.against or new.negated or tone.adds or not tone.changes:
        return None
    peers = [at for at, old in enumerate(recent) if _are_peers(new, old)]
    for are_alike in (_narrows, _overlap):
        if len(alike := [at for at in peers if are_alike(new.topic, recent[at].topic)]) == 1:
            return alike[0], Bearing.REPLACES
    same_unit = [at for at in peers if new.measure == recent[at].measure not in ("", NUMBER)]
    if len(same_unit) == 1 and not (_telling(new.topic) and _telling(recent[same_unit[0]].topic)):
        return same_unit[0], Bearing.REPLACES
    if not new.topic and just_said and peers[:1] == [0] and (tone.retorts or new.value):
        return 0, Bearing.REPLACES
    return None


def share_a_slot(a: Claim, b: Claim) -> bool:
    """Whether they fill one role, or speak of one thing."""
    return bool(a.roles & b.roles) or _overlap(a.topic, b.topic) or a.measure == b.measure not in ("", NUMBER)


def could_succeed(new: Claim, old: Claim) -> bool:
    """Whether nothing that is known of two choices keeps one from taking the other's place."""
    serve_apart = new.purpose and old.purpose and not _overlap(new.purpose, old.purpose)
    return (_are_peers(new, old) or (new.names != old.names and _are_akin(new, old))) and not serve_apart


def _are_akin(a: Claim, b: Claim) -> bool:
    """Their roles differ but go by one name: Hive and SQLite are both storage."""
    ours, theirs = ({name for role in claim.roles for name in role.names} for claim in (a, b))
    return bool(ours & theirs - listed("wide", "kind"))


def _serve_alike(a: Claim, b: Claim) -> bool:
    """Redis for the cache is not Redis for the queue, nor is a 30 s read timeout a 30 s write timeout."""
    if a.value or b.value:
        return not _diverge(a.topic, b.topic)
    if a.purpose and b.purpose and a.purpose.isdisjoint(b.purpose):
        return not (a.purpose | b.purpose) - _job(a)
    is_attribute = not (a.names or b.names or a.against or b.against)
    return not (is_attribute and _diverge(a.topic, b.topic))


def _opposed(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """One of them rules out a subject, and the other may choose it."""
    pro, con = (old, new) if new.against else (new, old)
    if pro.negated:
        return None
    if not _serve_alike(pro, con):
        return Bearing.UNCLEAR if new.against and new.is_named and pro.key == con.key else None
    if pro.tipo != Tipo.DECISION:
        names_it = pro.tipo == Tipo.PREFERENCE and con.has_subject and pro.terms == con.terms
        return Bearing.UNCLEAR if names_it else None
    if pro.key == con.key:
        return Bearing.REPLACES if pro.value == con.value or not (pro.value and con.value) else None
    if con.key in pro.parts or pro.key in con.parts:
        return Bearing.REPLACES if old.key in new.parts else Bearing.UNCLEAR
    if pro.value and pro.value == con.value and (pro.terms <= con.terms or con.terms <= pro.terms):
        return Bearing.REPLACES
    if con.is_named and con.terms <= con.names and con.terms < pro.terms:
        return Bearing.REPLACES if (new.against or tone.returns) and pro.has_subject else Bearing.UNCLEAR
    return None


def _other_value(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    if new.value == old.value or not _same_measure(new, old) or not _narrows(new.topic, old.topic):
        return None
    if new.topic <= old.topic:
        return Bearing.REPLACES if new.topic == old.topic else Bearing.LIKELY
    # "Port 5432 for Postgres" says nothing of "port 8080".
    if tone.changes:
        return Bearing.LIKELY
    return None if new.purpose - old.topic else Bearing.UNCLEAR


def _other_tool(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    shared = new.roles & old.roles
    own = _job(new) | _job(old)
    new_use, old_use = new.topic - own, old.topic - own
    if not shared:
        return (
            Bearing.REPLACES
            if _are_akin(new, old) and new.purpose and new.purpose == old.purpose and tone.changes
            else None
        )
    if new.purpose and new.purpose == old.purpose and (tone.changes or any(role.exclusive for role in shared)):
        return Bearing.REPLACES
    if not any(role.exclusive for role in shared):
        return Bearing.LIKELY if tone.changes and new_use <= old_use else None
    if new_use == old_use or (old.purpose and old.purpose <= new.topic and not new.purpose):
        return Bearing.REPLACES
    if not _are_decisions(new, old) or (new.purpose - own and new.purpose.isdisjoint(old.topic)):
        return None
    if tone.changes and not (old.purpose - own and old.purpose.isdisjoint(new.topic)):
        return Bearing.LIKELY
    return Bearing.UNCLEAR


def _other_choice(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """At least one subject is not in the catalogue, so only the words can say that they compete."""
    if not _are_peers(new, old):
        return None
    wide = roots(list(listed("wide")))
    if new.purpose - wide and new.purpose in (old.purpose, old.topic):
        return Bearing.REPLACES
    if old.purpose - wide and old.purpose == new.topic:
        return Bearing.REPLACES
    if new.topic and new.topic == old.topic:
        if tone.changes or tone.follows or new.topic & roots(list(listed("naming"))):
            return Bearing.REPLACES
        return Bearing.UNCLEAR if new.is_named and old.is_named else None
    if any(a.purpose - wide and a.purpose <= _job(b) and not b.topic for a, b in ((new, old), (old, new))):
        return Bearing.REPLACES if tone.changes else Bearing.UNCLEAR
    return None


def _are_peers(new: Claim, old: Claim) -> bool:
    """Whether one could stand in for the other: two values of one measure, or two things that share no word."""
    if old.against or old.negated or old.tipo not in CHOICES:
        return False
    if new.value or old.value:
        return new.value != old.value and _same_measure(new, old)
    if new.roles and old.roles:
        return new.names != old.names and bool(new.roles & old.roles)
    return _are_decisions(new, old) and new.has_subject and old.has_subject and not _nested(new.terms, old.terms)


def _is_short_for(new: Claim, old: Claim) -> bool:
    """As "the widget" is for "home screen widget"."""
    opposed = new.against != old.against and {new.tipo, old.tipo} == {Tipo.DECISION, Tipo.DISCARD}
    telling = new.terms - listed("vague", "empty", "preposition")
    whole = opposed and new.has_subject and old.has_subject and len(old.parts) == 1
    return whole and bool(telling) and new.terms < old.terms and old.names <= new.terms


def _are_decisions(*claims: Claim) -> bool:
    return all(claim.tipo == Tipo.DECISION for claim in claims)


def _same_measure(a: Claim, b: Claim) -> bool:
    measures = {a.measure, b.measure}
    return "" not in measures and (len(measures) == 1 or NUMBER in measures)


def _job(claim: Claim) -> frozenset[str]:
    return roots([term for name in claim.names for term in catalogue().job_of(name)]) if claim.roles else frozenset()


def _diverge(a: frozenset[str], b: frozenset[str]) -> bool:
    return not _nested(a, b)


def _nested(a: frozenset[str], b: frozenset[str]) -> bool:
    return a <= b or b <= a


def _telling(topic: frozenset[str]) -> set[str]:
    """Cut short, so that "publicaré" meets "publicación"."""
    return {word[:5] for word in topic - roots(list(listed("wide")))}


def _overlap(a: frozenset[str], b: frozenset[str]) -> bool:
    return a == b != frozenset() or not _telling(a).isdisjoint(_telling(b))


def _narrows(a: frozenset[str], b: frozenset[str]) -> bool:
    """One topic is the other, perhaps with more words."""
    return bool(a and b) and _nested(a, b)
