"""The grammar of subjects: cutting the words after a cue down to a name, and finding what the thing is for."""

from itertools import groupby

from bitacorista_tui.language.lexicon import CODE, CONTENT, DATE, FINITE, LISTS, NAME, NOUNS, NUMBER, RARE
from bitacorista_tui.language.message import Prose
from bitacorista_tui.language.words import BREAKS, QUOTED

LONGEST_SUBJECT = 8  # words
SHORT_NAME = 4
NOWHERE = range(0)
ARTICLES = frozenset({"the", "a", "an", "el", "la", "los", "las", "un", "una", "*"})
NAMES = frozenset({NAME, RARE, CODE, QUOTED})
_PROPER = frozenset({NAME, CODE, NUMBER, DATE, QUOTED})

_LEADING = LISTS["determiner"] | LISTS["before-subject"] | LISTS["adverb"]
_SEPARATORS = frozenset({",", "and", "y", "or", "o", "nor", "ni"})
_ENDS = LISTS["ends-subject"] | LISTS["purpose"]
_ENDS_PURPOSE = BREAKS | _ENDS | {"and", "y", "not", "go"}
_VERBS = frozenset({"@use", "@well-use", "@lets", "@will", "@chose", "@switch", "@is", "@keep"})
_CLAUSAL = frozenset({"@i", "@we", "@you", "@i-do", "@is", "@was", "@its", "@im", "@someone", "@said", ",", ".", "?"})
_NO_NAME = FINITE | {f"@{name}" for name in LISTS["no-name-class"]}


def trim(message: Prose, slot: range) -> range:
    """Empty when the slot only points at something: "drop it", "go with option B"."""
    if not slot or (message.words[slot.start] in LISTS["points-back"] and message.classes[slot.start + 1] not in NOUNS):
        return NOWHERE
    verb = len(slot) > 1 and message.words[slot.start] in LISTS["setting-verb"]
    slot = message.strip(slot[1:], _LEADING | {"it", "at", "in"}) if verb else message.strip(slot, _LEADING)
    stop = next((at for at in slot[1:] if message.words[at] in _ENDS or _opens_clause(message, at)), slot.stop)
    span = message.strip(range(slot.start, min(stop, slot.start + LONGEST_SUBJECT)), _LEADING, LISTS["after-subject"])
    return NOWHERE if LISTS["pointer"].issuperset(message.of(span)) else span


def _opens_clause(message: Prose, at: int) -> bool:
    """ "and" joins two names in "Vue and Vite", but two clauses in "Vue and drop the rest"."""
    if message.words[at] not in ("and", "y"):
        return False
    rest = message.words[at + 1 : at + 4]
    return not rest or rest[0] in LISTS["ends-subject"] or (len(rest) > 1 and rest[1] not in _ENDS_PURPOSE)


def is_nominal(message: Prose, span: range) -> bool:
    """Whether the words could name a thing, being neither a clause, a pointer nor mere chatter."""
    classes = message.classes_of(span)
    if LISTS["pointer"].issuperset(message.of(span)) or classes[-1] in ("@this", "@it"):
        return False
    follows_an_article = len(span) == 1 and message.words[span.start - 1] in ARTICLES and classes[0] in CONTENT
    return follows_an_article or (not _NO_NAME.issuperset(classes) and _CLAUSAL.isdisjoint(classes))


def is_plain_name(message: Prose, span: range, slot: range) -> bool:
    """Whether a trimmed slot needs no second opinion: it is short, and either a proper name or all that was said."""
    classes = message.classes_of(span)
    whole = message.strip(slot, ARTICLES, LISTS["after-subject"]).stop <= span.stop
    named = whole or not _PROPER.isdisjoint(classes) or message.words[span.stop] in _ENDS
    return named and 0 < len(span) <= SHORT_NAME and FINITE.isdisjoint(classes[1:]) and is_nominal(message, span)


def limits_a_use(message: Prose, span: range, sentence: range) -> bool:
    """ "Don't expose RabbitMQ to the internet" and "no uses Docker como root" say how to use a thing that stays."""
    lead = message.strip(range(message.clause(span.start, sentence).start, span.stop), LISTS["filler"] - {"no"})
    words = [word for word in message.of(lead) if word not in ("do", "we", "should", "must", "ever", "lets")]
    if len(words) < 3 or words[0] not in ("dont", "not", "never", "no", "nunca", "shouldnt"):
        return False
    rest = message.of(range(lead.start + 2, message.clause(span.start, sentence).stop))
    is_qualified = not LISTS["manner"].isdisjoint(rest[:-1])
    if words[1] in LISTS["adopting"]:
        return not LISTS["manner"].isdisjoint(rest[1:-1]) and words[1].startswith(("us", "util"))
    is_order = words[0] != "no" or words[1].endswith(("as", "es"))
    return is_order and NAME in message.classes_of(span) and (is_qualified or words[0] != "no")


def listed(message: Prose, subject: range) -> list[range]:
    """Each name of "Redis, Kafka and Mongo". Empty unless the subject opens such a list."""
    start = subject.start + (message.words[subject.start] in ("ni", "neither"))
    rest = range(start, len(message.words))
    stop = next(at for at in rest if message.classes[at] != NAME and message.words[at] not in _SEPARATORS)
    runs = [
        list(run) for is_name, run in groupby(range(start, stop), lambda at: message.classes[at] == NAME) if is_name
    ]
    is_a_list = (
        len(runs) > 1 and message.words[runs[-1][0] - 1] != "," and message.classes[stop] not in FINITE | {"@is"}
    )
    return [range(run[0], run[-1] + 1) for run in runs] if is_a_list and runs[0][0] == start else []


def parallel(message: Prose, subject: range, sentence: range) -> list[range]:
    """The subject and those that share its verb: both tools in "Postgres for data and Redis for the cache"."""
    words, found = message.words, [subject]
    if words[subject.stop] in LISTS["purpose"] or words[sentence.start] in LISTS["purpose"]:
        for at in range(subject.stop + 3, sentence.stop):
            joins = [i for i in range(at - 3, at - 1) if words[i] in ("and", "y", ",") and i > subject.stop]
            if joins and words[at] in LISTS["purpose"]:
                name = message.strip(range(joins[-1] + 1, at), _LEADING)
                if name and NOUNS.issuperset(message.classes_of(name)):
                    found.append(name)
    return found


def purpose(message: Prose, subject: range, sentence: range) -> str | None:
    """ "the cache", in "Redis for the cache" and in "for the cache, Redis"."""
    words = message.words
    opening = message.strip(sentence, LISTS["filler"]).start
    for at, limit in ((subject.stop, message.clause(subject.start, sentence).stop), (opening, subject.start)):
        if at + 1 < limit and words[at] in LISTS["purpose"] and words[at + 1] not in LISTS["no-purpose"]:
            ends = (i for i in range(at + 1, limit) if words[i] in _ENDS_PURPOSE or message.classes[i] in _VERBS)
            span = message.strip(range(at + 1, next(ends, limit)), frozenset(), LISTS["after-subject"])
            if 0 < len(span) <= 5:
                return message.phrase(span)
    return None
