"""Cuts the words after a cue down to the shortest that name the thing, and finds what it is for."""

from bitacorista_tui.detect.lexicon import CONTENT, LISTS
from bitacorista_tui.detect.message import BREAKS, Message

LONGEST_SUBJECT = 8  # words
_LEADING = LISTS["determiner"] | LISTS["before-subject"] | LISTS["adverb"]
_ENDS = LISTS["ends-subject"] | LISTS["purpose"]
_VERBS = frozenset({"@use", "@well-use", "@lets", "@will", "@chose", "@switch", "@is", "@keep"})
_ENDS_PURPOSE = BREAKS | _ENDS | {"and", "y", "not", "go"}
_AFTER_VERB = _LEADING | {"it", "at", "in"}
_NOT_A_PURPOSE = frozenset(
    {"now", "good", "sure", "us", "me", "real", "ahora", "siempre", "mi", "nosotros", "que", "it"}
)


def trim(message: Message, slot: range) -> range:
    """Empty when the slot only points at something: "drop it", "go with that one"."""
    if ["such", "as"] in (message.words[at : at + 2] for at in slot):
        slot = range(message.words.index("such", slot.start) + 2, slot.stop)
    verb = len(slot) > 1 and message.words[slot.start] in LISTS["setting-verb"]
    slot = message.strip(slot[1:], _AFTER_VERB) if verb else message.strip(slot, _LEADING)
    stop = next((i for i in slot[1:] if message.words[i] in _ENDS or _opens_clause(message, i)), slot.stop)
    span = message.strip(range(slot.start, min(stop, slot.start + LONGEST_SUBJECT)), _LEADING, LISTS["after-subject"])
    return range(0) if LISTS["pronoun"].issuperset(message.of(span)) else span


def _opens_clause(message: Message, at: int) -> bool:
    """ "and" joins two names in "Vue and Vite", but two clauses in "Vue and drop the rest"."""
    if message.words[at] not in ("and", "y"):
        return False
    rest = message.words[at + 1 : at + 4]
    return not rest or rest[0] in LISTS["ends-subject"] or (len(rest) > 1 and rest[1] not in _ENDS_PURPOSE)


def parallel(message: Message, subject: range, sentence: range) -> list[range]:
    """The subject and those that share its verb: both tools in "Postgres for data and Redis for the cache"."""
    words, found = message.words, [subject]
    if subject.stop in sentence and words[subject.stop] in LISTS["purpose"]:
        for at in range(subject.stop + 3, sentence.stop):
            joins = [i for i in range(at - 3, at - 1) if words[i] in ("and", "y", ",") and i > subject.stop]
            if joins and words[at] in LISTS["purpose"]:
                name = message.strip(range(joins[-1] + 1, at), _LEADING)
                if name and CONTENT.issuperset(message.classes[name.start : name.stop]):
                    found.append(name)
    return found


def purpose(message: Message, subject: range, sentence: range) -> str | None:
    """ "the cache", in "Redis for the cache" and in "for the cache, Redis"."""
    clause = message.clause(subject.start, sentence)
    opening = message.strip(sentence, LISTS["filler"]).start
    for at, limit in ((subject.stop, clause.stop), (opening, subject.start)):
        if at + 1 < limit and message.words[at] in LISTS["purpose"] and message.words[at + 1] not in _NOT_A_PURPOSE:
            stop = next(
                (i for i in range(at + 1, limit) if message.words[i] in _ENDS_PURPOSE or message.classes[i] in _VERBS),
                limit,
            )
            span = message.strip(range(at + 1, stop), frozenset(), LISTS["after-subject"])
            if 0 < len(span) <= 5:
                return message.phrase(span)
    return None
