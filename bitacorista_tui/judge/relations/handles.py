"""The handles under which an entry is filed, so that a later statement finds the few that it may bear on. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Ending, Name, Origin, Tipo
from bitacorista_tui.judge.relations import paths
from bitacorista_tui.judge.relations.claims import Claim, claim_of
from bitacorista_tui.judge.relations.evidence import evidence_handles
from bitacorista_tui.judge.relations.phrases import Phrase, guarded_phrases, handle_of, hint_terms
from bitacorista_tui.judge.relations.rivalry import CHOICES
from bitacorista_tui.judge.replies.packages import LONGEST_NAME, spelling, spellings_within
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.language.aliases.keys import parts_of, subject_key

MOST_WORDS = 3
PACKAGE, WHOLE_PACKAGE, FILE, HINT = "package:", "package=", "file:", "hint:"
MOST_ALERTS = 3  # on a local guess, and in one quiet spell on anything else but a confirmed name
IDLE = 2000  # exchanges since an entry was last said


class Heed(Name):
    """In which texts the guard looks for a phrase. It opens the phrase's handle."""

    ALWAYS = "phrase:"
    IF_BRIEF = "brief:"
    IF_NEW = "new:"  # not in the replies of an imported history
    IF_ASKED = "asked:"  # only in a text that it is asked to check


class Filing(NamedTuple):
    handles: set[str]
    phrases: set[str]  # the handles that the guard looks for in running text
    words: set[str]  # stems, one of which is in any text that has one of the phrases


def filing_of(entry: Entry, guarded: Sequence[Entry], alerts: int, is_idle: bool) -> Filing:
    """`guarded` are the entries whose subjects it rules out. `alerts` is how many it has raised."""
    claim = claim_of(entry)
    phrases = [phrase for source in guarded for phrase in guarded_phrases(source)]
    handles = subject_handles(claim).union(slot_handles(claim), file_handles(entry), *map(package_handles, guarded))
    handles |= {HINT + term for term in hint_terms(entry)}
    if entry.tipo == Tipo.HYPOTHESIS:
        handles |= evidence_handles(entry.resumen)
    searched = {_heed(entry, phrase, alerts, is_idle) + phrase.handle for phrase in phrases}
    return Filing(handles, searched, {word for phrase in phrases for word in phrase.keywords})


def _heed(entry: Entry, phrase: Phrase, alerts: int, is_idle: bool) -> Heed:
    """All but a confirmed name fades, so that the guard's work does not grow with the discards."""
    if not entry.is_local_guess:
        return Heed.IF_NEW if is_idle and not (entry.confirmed and phrase.is_name) else Heed.ALWAYS
    if is_idle or alerts >= MOST_ALERTS or entry.ending == Ending.REVIVED:
        return Heed.IF_ASKED
    is_named = phrase.is_name or (phrase.literal and len(phrase.terms) > 1)  # as a package is: "json-server"
    return Heed.ALWAYS if is_named and not alerts else Heed.IF_BRIEF  # long replies name much in passing


def subject_handles(claim: Claim) -> set[str]:
    """Shared by statements about the same thing, for or against."""
    gist = {f"says:{handle_of(claim.gist)}"} if claim.gist and (claim.against or claim.tipo in CHOICES) else set()
    if not claim.has_subject:
        return {claim.key, *gist} if claim.terms else set()
    handles = gist | {handle_of(key.split()) for key in (claim.key, *claim.parts)}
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


def package_handles(entry: Entry) -> set[str]:
    """The packages that would be its subject. A known tool may be part of one; anything else must be all of it."""
    known, handles = catalogue(), set()
    phrases = guarded_phrases(entry)
    for name in (*parts_of(entry.subject or ""), *(entry.aliases or "").splitlines()) if phrases else ():
        if subject_key(name) not in known.tools:
            handles |= {WHOLE_PACKAGE + spelling(name), WHOLE_PACKAGE + spelling(name).replace("-", "")}
    for phrase in phrases:
        if phrase.handle in known.tools:
            handles |= {
                PACKAGE + spelling(name) for name in known.spellings[phrase.handle] + known.signs[phrase.handle]
            }
    return {handle for handle in handles if handle[-1].isalnum() and handle.count("-") < LONGEST_NAME}


def handles_of_package(package: str) -> set[str]:
    """Those under which it may be ruled out. "react-dom" is React, and "react-native" is not."""
    known = catalogue()
    tools = {term for term in known.terms(package) if term in known.tools}
    within = [one for one in spellings_within(package) if (key := subject_key(one)) in tools or key not in known.tools]
    scope, _, name = package.removeprefix("@types/").lstrip("@").partition("/")
    wholes = (package, scope, name.rpartition("/")[2], package.partition(".")[0])
    return {PACKAGE + one for one in within} | {WHOLE_PACKAGE + spelling(whole) for whole in wholes if whole}


def file_handles(entry: Entry) -> set[str]:
    """Only what is confirmed or distilled governs a file: a guess that names one is most often a task."""
    governs = (entry.confirmed or entry.origin == Origin.LLM) and entry.tipo not in PASSING_TIPOS
    return {FILE + paths.keyword(pattern) for pattern in paths.governed_by(entry)} if governs else set()
