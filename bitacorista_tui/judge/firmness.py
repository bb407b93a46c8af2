"""The one place that confirms a statement. A rule has to say so; the model may veto, and never confirms."""

from bitacorista_tui.judge import grammar, subjects
from bitacorista_tui.judge.findings import CHOICES, Finding
from bitacorista_tui.judge.model import LASTING
from bitacorista_tui.judge.patterns import Strength
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.judge.rules import Hit
from bitacorista_tui.language.lexicon import CODE, LISTS, NAME, NUMBER, PATH, RARE
from bitacorista_tui.language.words import PAUSES, QUOTED

VETO = -1.5  # the log-odds of lasting, under which even an explicit statement is only a guess
EARLY = 12  # words and marks into a sentence; half as many if no pause comes between
SHORT_MESSAGE = 4  # sentences
_SPEAKERS = frozenset({"@we", "@i", "@im", "@lets", "@we-do", "@well-use", "@will-do", "@chose"})
# These rules say in so many words that a thing is settled. The others also match the orders of a day's work.
_DECLARATIONS = ("decided", "ruled out", "standing rule")


def is_firm(finding: Finding) -> bool:
    """True for a firm rule's statement that is the person's own, is meant to last and names its subject."""
    hit, reading = finding.hit, finding.reading
    if not hit or hit.rule.strength != Strength.FIRM or (finding.slot and not finding.span and finding.tipo in CHOICES):
        return False
    is_declared = hit.rule.name in _DECLARATIONS
    if reading.message.document.is_composed and not (is_declared and _is_first_person(reading)):
        return False
    if hit.rule.is_from_pack:
        return True
    if not _is_said_outright(reading, hit) or (finding.tipo in CHOICES and not _names_a_thing(finding, is_declared)):
        return False
    return is_declared or (finding.odds[LASTING] >= VETO and not _is_about_the_task(reading, hit))


def _is_first_person(reading: Reading) -> bool:
    return not {"@we", "@i", "@we-do", "@chose"}.isdisjoint(reading.message.classes_of(reading.sentence)[:3])


def _is_said_outright(reading: Reading, hit: Hit) -> bool:
    """Its sentence asks nothing and is complete. A bare order also has to open an early clause."""
    message, sentence = reading.message, reading.sentence
    if message.words[sentence[-1]] == "?" or message.words[sentence[-2]] == ":":
        return False
    start = min(hit.cue.start, (hit.subject or hit.cue).start)
    while start > sentence.start and message.classes[start - 1] in ("@we", "@i", "@have"):
        start -= 1
    if start == message.strip(sentence, LISTS["filler"]).start:
        return True
    if message.classes[start] in _SPEAKERS or message.words[start] in ("were", "well", "ill"):
        return True
    is_early = start - sentence.start <= EARLY // (1 + (message.words[start - 1] not in PAUSES))
    return grammar.opens_clause(message.words, start, sentence) and is_early


def _names_a_thing(finding: Finding, is_declared: bool) -> bool:
    """A name will do anywhere. Common words do only when they are all that a brief message says."""
    message, span, slot = finding.reading.message, finding.span, finding.slot
    classes = set(message.classes_of(span))
    if span.start not in slot:  # "Scrap that. Redis costs too much", or the second of two
        is_second = (
            finding.reading.sentence.start < slot.start < span.start and message.words[span.stop] in LISTS["purpose"]
        )
        is_pointed_at = finding.reading.only_points and len(message.sentences) <= SHORT_MESSAGE
        return classes == {NAME} and (is_pointed_at or (is_second and bool(subjects.trim(message, slot))))
    if is_declared:
        return True
    if classes <= {NUMBER, PATH} or message.words[span.stop] == ":" or not subjects.is_plain_name(message, span, slot):
        return False
    return bool(classes & {NAME, RARE, CODE, QUOTED}) or len(message.sentences) <= SHORT_MESSAGE


def _is_about_the_task(reading: Reading, hit: Hit) -> bool:
    """ "Let's use pop_state at line 32" and "drop the current branch" are over once done."""
    message = reading.message
    statement = range(reading.sentence.start, message.clause((hit.subject or hit.cue)[-1], reading.sentence).stop)
    words, later = message.of(statement), reading.sentence[1:]
    is_numbered = any(message.words[at - 1] in LISTS["work-item"] and message.words[at].isdigit() for at in later)
    is_at_hand = LISTS["at-hand"].within(words) and hit.rule.tipo in CHOICES
    return is_numbered or is_at_hand or LISTS["this-once"].within(words)
