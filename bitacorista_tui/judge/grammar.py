"""Where clauses begin and end, and what keeps one from being a statement."""

from bitacorista_tui.language.lexicon import CONTENT, LISTS
from bitacorista_tui.language.message import Prose
from bitacorista_tui.language.words import BREAKS

FILLERS, JOINERS, NEGATIONS = LISTS["filler"], LISTS["joiner"], LISTS["negation"]
_CLAUSE_EDGES = BREAKS | JOINERS
_CLOSERS = _CLAUSE_EDGES | LISTS["adverb"] | LISTS["purpose"] | {"por", "after", "anyway", "tho"}
_DOUBTS = LISTS["condition"] | LISTS["hedge"] | LISTS["reporting"] | LISTS["third-party"] | NEGATIONS
_ADVERBS_OF_DOUBT = frozenset({"maybe", "perhaps", "possibly", "probably"})
_FIRST_PERSON = frozenset({"i", "we", "yo", "te"})
_RELATIVES = ("que", "which", "that")
_ANTECEDENTS = CONTENT | {"@it", "@the"}
_TURNS = frozenset({"but", "so", "anyway", "pero", "asi", ";"})


def opens_clause(words: list[str], at: int, sentence: range) -> bool:
    while at > sentence.start and words[at - 1] not in _CLAUSE_EDGES:
        if words[at - 1] not in FILLERS:
            return words[at - 2 : at] == ["asi", "que"]
        at -= 1
    return True


def closes_clause(words: list[str], at: int, sentence: range) -> bool:
    return at >= sentence.stop or words[at] in _CLOSERS


def follows_its_object(words: list[str], at: int, sentence: range) -> bool:
    """In "el blog lo descarto por ahora", what comes after the verb is not what is discarded."""
    return at > sentence.start and words[at - 1] in ("lo", "la", "los", "las")


def lead_up(message: Prose, at: int, sentence: range) -> range:
    """The words from the start of the clause to a position."""
    start = at
    while start > sentence.start and (
        message.words[start - 1] in ("and", "y") or message.words[start - 1] not in _CLAUSE_EDGES
    ):
        start -= 1
    return message.strip(range(start, at), FILLERS)


def obstacle(message: Prose, cue: range, sentence: range) -> str | None:
    """Why the cue states nothing: it is asked, denied, supposed, doubted or someone else's. None if it stands."""
    words = message.words
    clause = message.clause(cue.start, sentence)
    if is_asked(message, clause, sentence):
        return "question"
    if cue.start > sentence.start and words[cue.start - 1] in ("when", "cuando"):
        return "condition"
    if (
        cue.start > sentence.start + 1
        and words[cue.start - 1] in _RELATIVES
        and message.classes[cue.start - 2] in _ANTECEDENTS
    ):
        return "description"  # "el proveedor que elegimos"
    if cue.stop < sentence.stop and words[cue.stop] in _ADVERBS_OF_DOUBT:
        return "hedge"  # "let's probably go with"
    if _DOUBTS.isdisjoint(words[sentence.start : cue.start]):
        return None
    for at in range(cue.start - 1, sentence.start - 1, -1):
        word, near = words[at], at >= clause.start
        if word in _TURNS:
            break
        if word in LISTS["condition"] and not _means_yes(message, at, cue):
            return "condition"
        if word in LISTS["reporting"] and _FIRST_PERSON.isdisjoint(words[max(at - 1, 0) : at]):
            if near or at == clause.start - 2:
                return "reported speech"
        elif near and word in LISTS["third-party"] and at >= cue.start - 2:
            return "reported speech"
        elif near and word in LISTS["hedge"]:
            return "hedge"
        elif near and word in NEGATIONS and _denies(words, at, cue):
            return "negation"
    return None


def is_asked(message: Prose, clause: range, sentence: range) -> bool:
    words = message.words
    if "¿" in words[sentence.start : clause.start]:
        return True
    if words[sentence[-1]] == "?" and clause.stop == sentence[-1]:
        return True
    first, second = [*message.of(message.strip(clause, FILLERS)), "", ""][:2]
    if first == "what":
        return second in ("if", "about")
    inverted = first in LISTS["asking"] and second in ("we", "i", "you", "did", "do", "should", "if", "about")
    return inverted and first not in ("when", "where")


def _means_yes(message: Prose, at: int, cue: range) -> bool:
    """Spanish "si" is "if", but also "sí" typed without its accent."""
    if message.words[at] != "si":
        return False
    following = message.words[at + 1]
    orders = at + 1 == cue.start and not following.endswith(("amos", "imos"))  # "si usa Vue", not "si usamos Vue"
    return orders or message.tokens[at].lower() == "sí" or following in BREAKS or following in FILLERS - {"no", "ya"}


def _denies(words: list[str], at: int, cue: range) -> bool:
    """A negation reaches a few words, but not past a joiner; and English "no let's use..." is an answer."""
    between = words[at + 1 : cue.start]
    if words[at] == "no" and words[at + 1] in LISTS["english"] | {"well", "were", "im", "thats", "drop", "mejor"}:
        return False
    return len(between) <= 4 and JOINERS.isdisjoint(between)
