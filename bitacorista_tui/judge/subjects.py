"""Cuts the words after a cue down to the shortest that name the thing, and finds what it is for."""

from itertools import pairwise

from bitacorista_tui.language.lexicon import CODE, CONTENT, FINITE, LISTS, NAME, NOUNS, RARE
from bitacorista_tui.language.message import BREAKS, Message

LONGEST_SUBJECT = 8  # words
_LEADING = LISTS["determiner"] | LISTS["before-subject"] | LISTS["adverb"]
_ENDS = LISTS["ends-subject"] | LISTS["purpose"]
_VERBS = frozenset({"@use", "@well-use", "@lets", "@will", "@chose", "@switch", "@is", "@keep"})
PREDICATES = frozenset({"@verbs", "@verbed", "@is", "@can", "@will"})
_VERB_FORMS = FINITE | {"@verb", "@verbing", "@verb-it", "@we-do", "@change", "@switch", "@use", "@put", "@do"}
_RELATIONS = frozenset({"@in", "@for", "@por", "@with", "@from", "@como"})
_IN_A_PAIRING = CONTENT - FINITE | _RELATIONS | {"@the", "@a", "@of", "@screen", "@artefact", "@source"}
_ENDS_PURPOSE = BREAKS | _ENDS | {"and", "y", "not", "go"}
_AFTER_VERB = _LEADING | {"it", "at", "in"}
_NOT_A_PURPOSE = frozenset(
    {"now", "good", "sure", "us", "me", "real", "ahora", "siempre", "mi", "nosotros", "que", "it"}
)


def trim(message: Message, slot: range) -> range:
    """Empty when the slot only points at something: "drop it", "go with that one"."""
    if ["such", "as"] in (message.words[at : at + 2] for at in slot):
        slot = range(message.words.index("such", slot.start) + 2, slot.stop)
    if _points_back(message, slot):
        return range(0)
    verb = len(slot) > 1 and message.words[slot.start] in LISTS["setting-verb"]
    slot = message.strip(slot[1:], _AFTER_VERB) if verb else message.strip(slot, _LEADING)
    stop = next((i for i in slot[1:] if message.words[i] in _ENDS or _opens_clause(message, i)), slot.stop)
    span = message.strip(range(slot.start, min(stop, slot.start + LONGEST_SUBJECT)), _LEADING, LISTS["after-subject"])
    return range(0) if LISTS["pronoun"].issuperset(message.of(span)) else span


def sharpened(message: Message, span: range) -> range:
    """ "TikTok", of "abrir TikTok" and of "post it on TikTok": a verb that only leads up to a name adds nothing."""
    lead = message.classes[span.start : span.stop]
    if len(lead) > 3 and lead[0] == NAME and lead[1] == "@and" and lead[2] != NAME:
        return span[:1]  # "FastAPI y el índice en Pinecone" is two choices
    if not 1 < len(lead) <= 5 or lead[-1] != NAME:
        return span
    while lead and lead[-1] == NAME:
        lead.pop()
    leads_up = len(lead) == 1 and lead[0] in _VERB_FORMS
    leads_up = leads_up or (len(lead) > 1 and lead[0] in _VERB_FORMS and lead[-1] in _RELATIONS | {"@to", "@the"})
    return span[len(lead) :] if leads_up else span


def _points_back(message: Message, slot: range) -> bool:
    """ "That's" and "esa" stand for something said before, but not in "esa librería"."""
    is_alone = len(slot) == 1 or message.classes[slot[1]] not in NOUNS
    return message.words[slot.start] in LISTS["points-back"] and is_alone


def own_clause(message: Message, slot: range) -> range:
    """A slot runs to the next punctuation, but "and taking payments with SumUp" is another verb's business."""
    verbs = (at for at in slot[1:-1] if message.words[at] in ("and", "y") and message.classes[at + 1] in _VERB_FORMS)
    return range(slot.start, next(verbs, slot.stop))


def conclusion(message: Message, sentence: range) -> range | None:
    """What follows ", so" or "así que", if it names something. What comes before is only the reason."""
    words = message.words
    for at in sentence[:2:-1]:
        if (words[at] in ("so", "entonces") and words[at - 1] == ",") or words[at - 1 : at + 1] == ["asi", "que"]:
            rest = range(at + 1, sentence.stop)
            return None if NOUNS.isdisjoint(message.classes[rest.start : rest.stop]) else rest
    return None


def before_verb(message: Message, span: range) -> range:
    """ "A taco bar", of "a taco bar runs about $11"."""
    verbs = (at for at in span[1:] if message.classes[at] in PREDICATES and message.classes[at - 1] in NOUNS)
    return range(span.start, next(verbs, span.stop))


def _opens_clause(message: Message, at: int) -> bool:
    """ "and" joins two names in "Vue and Vite", but two clauses in "Vue and drop the rest"."""
    if message.words[at] not in ("and", "y"):
        return False
    rest = message.words[at + 1 : at + 4]
    return not rest or rest[0] in LISTS["ends-subject"] or (len(rest) > 1 and rest[1] not in _ENDS_PURPOSE)


def wished_for(message: Message, earlier: range) -> range:
    """What follows the verb in "the architect floated Kafka": a verdict on it is no verdict on the architect."""
    for at in earlier[1:-1]:
        if message.words[at] in LISTS["wishing"] and message.words[at - 1] not in LISTS["negation"]:
            rest = range(at + 1, message.clause(at, earlier).stop)
            if not NOUNS.isdisjoint(message.classes[rest.start : rest.stop]):
                return rest
    return range(0)


def parallel(message: Message, subject: range, sentence: range, *, chosen: bool) -> list[range]:
    """The subject and those that share its verb: both tools in "Postgres for data and Redis for the cache"."""
    words, found = message.words, [subject]
    if subject.stop in sentence and words[subject.stop] in LISTS["purpose"]:
        for at in range(subject.stop + 3, sentence.stop):
            joins = [i for i in range(at - 3, at - 1) if words[i] in ("and", "y", ",") and i > subject.stop]
            if joins and words[at] in LISTS["purpose"]:
                name = message.strip(range(joins[-1] + 1, at), _LEADING)
                if name and CONTENT.issuperset(message.classes[name.start : name.stop]):
                    found.append(name)
    if chosen and len(found) == 1 and message.tokens[subject.start][0].isupper():
        found += [
            name
            for part in _conjuncts(message, sentence)
            if subject.start not in part
            for name in _paired(message, part)
        ]
    return found


def _conjuncts(message: Message, sentence: range) -> list[range]:
    cuts = [sentence.start - 1, *(at for at in sentence if message.words[at] in (",", "and", "y", ".")), sentence.stop]
    return [range(a + 1, b) for a, b in pairwise(cuts) if 3 < b - a < 8]


def _paired(message: Message, part: range) -> list[range]:
    """The name in a verbless "traces in Tempo" or "Redis para las sesiones"."""
    classes = message.classes[part.start : part.stop]
    if classes[0] == "@with":
        part, classes = part[1:], classes[1:]
    names = [at for at in part if message.classes[at] in (NAME, CODE, RARE)]
    names = [at for at in names if message.classes[at] != RARE] or names
    if not (names and _IN_A_PAIRING.issuperset(classes)) or classes[0] in _RELATIONS:
        return []
    name = range(names[0], names[-1] + 1)
    follows = name.stop == part.stop and name.start > part.start and message.classes[name.start - 1] in _RELATIONS
    leads = name.start == part.start and name.stop in part and message.words[name.stop] in LISTS["purpose"]
    return [name] if len(name) == len(names) and (follows or leads) else []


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
    return _heading(message, range(opening, subject.start))


def _heading(message: Message, lead: range) -> str | None:
    """What is put first, as in "firmware: QMK" and "las ventanas, de aluminio"."""
    stop = next((at for at in lead if message.words[at] in (",", ":")), lead.start)
    head = range(lead.start, stop)
    is_set_off = head and (message.words[stop] == ":" or message.classes[head.start] == "@the")
    is_bare = _IN_A_PAIRING.issuperset(message.classes[lead.start : stop] + message.classes[stop + 1 : lead.stop])
    return message.phrase(head) if is_set_off and is_bare and len(head) <= 3 and lead.stop - stop <= 3 else None
