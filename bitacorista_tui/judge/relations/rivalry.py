"""Whether a new statement repeats an older one, replaces it, may clash with it, or stands beside it. Pure."""

from enum import Enum
from typing import NamedTuple

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.relations.claims import LONGEST_CLAIM, NUMBER, Claim, roots
from bitacorista_tui.language.aliases.catalogue import WORDS, catalogue, listed
from bitacorista_tui.language.words import plain_words
from bitacorista_tui.system.foresight import foreseeable

CHOICES = (Tipo.DECISION, Tipo.CORRECTION, Tipo.PREFERENCE, Tipo.PREMISE)
SHORT_MESSAGE = 240  # characters
LEAD = 40  # characters before a subject


class Bearing(Enum):
    REPLACES = "replaces"
    UNCLEAR = "unclear"


class Tone(NamedTuple):
    """What the words around a statement say about earlier ones."""

    changes: bool = False  # "instead", "switch", "mejor"
    retorts: bool = False  # "no, ...", "actually"
    returns: bool = False  # "back", "after all"
    adds: bool = False  # "also"


def tone_of(event: Event, claim: Claim, message: str = "") -> Tone:
    """ "Changed my mind." bears on the whole of a short message, and not only on its own sentence."""
    lead = message.rpartition(event.subject)[0][-LEAD:] if event.subject else ""
    around = message if len(event.quote) < len(message) < SHORT_MESSAGE else ""
    return _tone(event.quote[:LONGEST_CLAIM], around, lead, bool(claim.value or claim.roles))


@foreseeable
def _tone(quote: str, message: str, lead: str, is_setting: bool) -> Tone:
    words = [*plain_words(quote), "."]
    around = plain_words(message) if message else words
    retorts = WORDS["retort"].opens(words) or WORDS["retort"].opens(around)
    retorts = retorts or WORDS["taking-back"].within([word for word in plain_words(lead) if word.isalpha()][-3:])
    returns = WORDS["rethink"].within(around) or WORDS["return"].within(words)
    adjusts = is_setting and WORDS["adjustment"].within(words)
    changes = retorts or returns or adjusts or WORDS["change"].within(words)
    return Tone(changes, retorts, returns, WORDS["addition"].within(words))


def is_repeat(new: Claim, old: Claim) -> bool:
    """The same text, or the same subject and stance."""
    if (new.tipo != old.tipo and not new.against) or (new.against, new.negated) != (old.against, old.negated):
        return False
    if new.key != old.key or (new.value and old.value and new.value != old.value):
        return False
    has_one_stance = new.against or new.tipo == Tipo.DECISION
    return (has_one_stance or not new.has_subject or new.wording == old.wording) and _serve_alike(new, old)


def bearing(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """None if both can hold."""
    if new.against != old.against:
        return _opposed(new, old, tone)
    if new.against or new.tipo not in CHOICES or old.tipo not in CHOICES:
        return None
    if new.negated or old.negated:
        return Bearing.REPLACES if new.negated != old.negated and new.gist and new.gist == old.gist else None
    if tone.adds:
        return None
    if new.value and old.value:
        return _other_value(new, old, tone)
    if new.key == old.key and new.describes and old.describes and not _serve_alike(new, old):
        return Bearing.REPLACES
    if not _are_peers(new, old):
        return None
    return _other_tool(new, old, tone) if new.roles and old.roles else _other_choice(new, old, tone)


def could_correct(new: Claim, old: Claim) -> bool:
    """Whether a change that names no earlier choice ("no, Postgres", "make it 60") could be of that one."""
    return not (new.against or new.negated) and _are_peers(new, old) and not _serve_apart(new, old)


def share_a_topic(a: Claim, b: Claim) -> bool:
    """In wordy statements, one word in common is chance."""
    shared = a.topic & b.topic - _wide() - roots(listed("vague"))
    return bool(shared) and (bool(a.value or a.roles & b.roles) or 3 * len(shared) >= len(a.topic | b.topic))


def _opposed(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """One of them rules out a subject, and the other may choose it."""
    pro, con = (old, new) if new.against else (new, old)
    if pro.negated or pro.tipo not in CHOICES:
        return None
    if not con.has_subject or pro.tipo != Tipo.DECISION:
        return Bearing.REPLACES if pro.gist and pro.gist == con.gist else None
    if not _serve_alike(pro, con):
        return Bearing.UNCLEAR if new.against and new.is_named and pro.key == con.key else None
    if pro.key == con.key or (pro.gist and pro.gist == con.gist):
        return Bearing.REPLACES if pro.value == con.value or not (pro.value and con.value) else None
    if con.key in pro.parts or pro.key in con.parts:
        return Bearing.REPLACES if old.key in new.parts else Bearing.UNCLEAR
    if pro.value and pro.value == con.value and _nested(pro.terms, con.terms):
        return Bearing.REPLACES
    if pro.has_subject and con.is_named and con.terms <= con.names and con.terms < pro.terms:
        return Bearing.REPLACES if new.against or tone.returns else Bearing.UNCLEAR
    return None


def _other_value(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """The access token's life is not the refresh token's, and "port 5432 for Postgres" is not "port 8080"."""
    if not (_are_peers(new, old) and new.topic and old.topic and _nested(new.topic, old.topic)):
        return None
    if new.topic == old.topic or tone.changes:
        return Bearing.REPLACES
    return None if new.purpose - old.topic else Bearing.UNCLEAR


def _other_tool(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """Both play one role."""
    job = _job(new) | _job(old)
    new_use, old_use = new.topic - job, old.topic - job
    has_same_purpose = bool(new.purpose) and new.purpose == old.purpose
    if not any(role.exclusive for role in new.roles & old.roles):
        return Bearing.REPLACES if tone.changes and (has_same_purpose or new_use <= old_use) else None
    if has_same_purpose or new_use == old_use:
        return Bearing.REPLACES
    if new.tipo != Tipo.DECISION or new.tipo != old.tipo or (new.purpose - job and new.purpose.isdisjoint(old.topic)):
        return None
    has_own_purpose = old.purpose - job and old.purpose.isdisjoint(new.topic)
    return Bearing.REPLACES if tone.changes and not has_own_purpose else Bearing.UNCLEAR


def _other_choice(new: Claim, old: Claim, tone: Tone) -> Bearing | None:
    """At least one subject is not in the catalogue, so only the words can say that they compete."""
    if any(a.purpose - _wide() and a.purpose in (b.purpose, b.topic) for a, b in ((new, old), (old, new))):
        return Bearing.REPLACES
    if not new.topic or new.topic != old.topic:
        return None
    if tone.changes or new.topic & roots(listed("naming")):
        return Bearing.REPLACES
    return Bearing.UNCLEAR if new.is_named and old.is_named else None


def _are_peers(new: Claim, old: Claim) -> bool:
    """Whether one could stand in for the other: two values of one measure, or two things that share no name."""
    if old.against or old.negated or old.tipo not in CHOICES:
        return False
    if new.value or old.value:
        measures = {new.measure, old.measure}
        return new.value != old.value and "" not in measures and (len(measures) == 1 or NUMBER in measures)
    if new.names & old.names:
        return False
    if new.roles and old.roles:
        return bool(new.roles & old.roles)
    are_decisions = new.tipo == old.tipo == Tipo.DECISION
    return are_decisions and new.has_subject and old.has_subject and not _nested(new.terms, old.terms)


def _serve_alike(a: Claim, b: Claim) -> bool:
    """Redis for the cache is not Redis for the queue, nor is a 30 s read timeout a 30 s write timeout."""
    if a.value or b.value:
        return _nested(a.topic, b.topic)
    if _serve_apart(a, b):
        return not (a.purpose | b.purpose) - _job(a)
    return bool(a.names or b.names or a.against or b.against) or _nested(a.topic, b.topic)


def _serve_apart(a: Claim, b: Claim) -> bool:
    return bool(a.purpose and b.purpose) and a.purpose.isdisjoint(b.purpose)


def _job(claim: Claim) -> frozenset[str]:
    return roots(term for name in claim.names for term in catalogue().job_of(name)) if claim.roles else frozenset()


def _wide() -> frozenset[str]:
    return roots(listed("wide"))


def _nested(a: frozenset[str], b: frozenset[str]) -> bool:
    return a <= b or b <= a
