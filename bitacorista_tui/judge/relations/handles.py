"""The handles under which an entry is filed, so that a later statement finds the few that it may bear on. Pure."""

from bitacorista_tui.judge.relations.claims import Claim
from bitacorista_tui.judge.relations.phrases import handle_of
from bitacorista_tui.judge.relations.rivalry import CHOICES

MOST_WORDS = 3


def subject_handles(claim: Claim) -> set[str]:
    """Shared by statements about the same thing, for or against."""
    if not claim.has_subject:
        flippable = claim.tipo in CHOICES and 0 < len(claim.terms) <= 2 * MOST_WORDS
        return {claim.key, handle_of(claim.terms)} if flippable else {claim.key}
    handles = {handle_of(key.split()) for key in (claim.key, *claim.parts)}
    return handles | {f"name:{name}" for name in sorted(claim.names)[:MOST_WORDS] if len(claim.terms) > 1}


def slot_handles(claim: Claim) -> set[str]:
    """Shared by choices that compete for one role, purpose or setting."""
    if claim.against or claim.negated or claim.tipo not in CHOICES:
        return set()
    handles = {f"role:{role.names[0]}" for role in claim.roles}
    if claim.value or claim.has_subject:
        handles |= {f"for:{handle_of(words)}" for words in (claim.purpose, claim.topic) if words}
    if claim.value and len(claim.topic) <= MOST_WORDS:
        handles |= {f"sets:{word}" for word in claim.topic}
    return handles


def sought_handles(claim: Claim) -> set[str]:
    """Its own, and those of wider or narrower subjects with the same name: "Redis" and "Redis cluster"."""
    names = sorted(claim.names)[:MOST_WORDS] if claim.has_subject else []
    return subject_handles(claim) | slot_handles(claim) | {*names, *(f"name:{name}" for name in names)}
