"""The one place that confirms a statement. A rule has to say so; the model may veto, and never confirms."""

from bitacorista_tui.judge import grammar, subjects
from bitacorista_tui.judge.findings import CHOICES, Finding
from bitacorista_tui.judge.model import LASTING
from bitacorista_tui.judge.patterns import Strength
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.judge.rules import RuleMatch
from bitacorista_tui.language.lexicon import LISTS, NAME, NUMBER, PATH, RARE
from bitacorista_tui.language.words import PAUSES

VETO = -1.5  # the log-odds of lasting, under which even an explicit statement is only a guess
EARLY = 12  # words and marks into a sentence; half as many if no pause comes between
SHORT_MESSAGE = 4  # sentences
# These rules say in so many words that a thing is settled. The others also match the orders of a day's work.
_DECLARATIONS = ("decided", "ruled out", "standing rule")
_COMPLAINTS = frozenset({"@too", "@costly", "@bad", "@worth"})
_JOKES = frozenset({"kidding", "joking", "jk", "broma"})
_FIRST_PERSON = frozenset({"@we", "@i", "@im", "@we-do", "@well-use", "@will-do"})


def is_firm(finding: Finding) -> bool:
    """True for a firm rule's statement that is the person's own, is meant to last and names its subject."""
    hit, reading, document = finding.hit, finding.reading, finding.reading.message.document
    if not hit or hit.rule.strength != Strength.FIRM:
        return False
    is_declared, is_choice = hit.rule.name in _DECLARATIONS, finding.tipo in CHOICES
    if document.may_be_secondhand or (document.is_composed and not (is_declared and _has_a_speaker(reading, hit))):
        return False
    if hit.rule.is_from_pack:
        return bool(finding.span) or not (is_choice and finding.slot)
    if not _is_said_outright(reading, hit) or (is_choice and not _names_a_thing(finding, hit, is_declared)):
        return False
    return is_declared or (finding.odds[LASTING] >= VETO and not _is_about_the_task(reading, hit))


def _has_a_speaker(reading: Reading, hit: RuleMatch) -> bool:
    """As "we all agreed" and "usaremos" do, and "drop it" and "Netflix decided" do not."""
    message, verb = reading.message, reading.message.words[hit.cue.start]
    if verb in ("were", "well", "ill", "decidi", "me", "he", "nos") or verb.endswith("mos"):
        return True
    before = message.strip(range(reading.sentence.start, hit.cue.start), frozenset(), LISTS["adverb"] | {"have"})
    return any(message.classes[at] in _FIRST_PERSON for at in (hit.cue.start, *before[-1:]))


def _is_said_outright(reading: Reading, hit: RuleMatch) -> bool:
    """Its sentence is complete, and has no question, doubt or condition. A bare order also opens an early clause."""
    message, sentence = reading.message, reading.sentence
    if message.words[sentence[-1]] == "?" or message.words[sentence[-2]] == ":":
        return False
    if message.of(sentence[:2]) == ["todo", ":"] or not _JOKES.isdisjoint(
        message.words[sentence.stop : sentence.stop + 4]
    ):
        return False
    clause = message.clause(hit.cue[-1], sentence)
    is_conditional = hit.rule.tipo in CHOICES and LISTS["condition"].within(
        message.of(range(hit.cue.stop, clause.stop))
    )
    if is_conditional or LISTS["doubting"].within(message.of(range(sentence.start, clause.stop))):
        return False
    start = min(hit.cue.start, (hit.subject or hit.cue).start)
    if start == message.strip(sentence, LISTS["filler"]).start or message.words[start] == "lets":
        return True
    is_early = start - sentence.start <= (EARLY if message.words[start - 1] in PAUSES else EARLY // 2)
    return _has_a_speaker(reading, hit) or (is_early and grammar.opens_clause(message.words, start, sentence))


def _names_a_thing(finding: Finding, hit: RuleMatch, is_declared: bool) -> bool:
    """A name will do anywhere. Common words do only when they are all that a brief message says."""
    reading, span, slot = finding.reading, finding.span, finding.slot
    message, classes = reading.message, set(reading.message.classes_of(span))
    is_brief = len(message.sentences) <= SHORT_MESSAGE
    if not span or span.start not in slot:
        # "Scrap that. Redis costs too much", but not "Forget it, Tom will do it".
        is_blamed = not _COMPLAINTS.isdisjoint(message.classes_of(reading.neighbourhood))
        return classes == {NAME} and reading.only_points and is_brief and is_blamed
    is_personal = message.of(range(max(slot.start - 3, 0), slot.start)) == ["i", "decided", "to"]
    if classes.isdisjoint(subjects.NAMES - {RARE}) and (is_personal or LISTS["passing"].within(message.of(slot[:2]))):
        return False  # "go with the next task", "I decided to take a break"
    if is_declared:
        return True
    if classes <= {NUMBER, PATH} or message.words[span.stop] == ":" or not subjects.is_plain_name(message, span, slot):
        return False
    # "The" points at something in the work at hand: "let's use the debugger", "forget about the error".
    is_at_hand = message.classes[slot.start] == "@the" and message.words[slot[-1]] not in ("idea", "feature")
    if is_at_hand and classes.isdisjoint(subjects.NAMES - {RARE}):
        return is_brief and _has_a_speaker(reading, hit) and message.words[hit.cue.start] != "vamos"
    return is_brief or bool(classes & subjects.NAMES)


def _is_about_the_task(reading: Reading, hit: RuleMatch) -> bool:
    """ "Let's use pop_state at line 32" and "drop the current branch" are over once done."""
    message = reading.message
    statement = range(reading.sentence.start, message.clause((hit.subject or hit.cue)[-1], reading.sentence).stop)
    words, later = message.of(statement), reading.sentence[1:]
    is_numbered = any(message.words[at - 1] in LISTS["work-item"] and message.words[at].isdigit() for at in later)
    is_at_hand = LISTS["at-hand"].within(words) and hit.rule.tipo in CHOICES
    return is_numbered or is_at_hand or LISTS["this-once"].within(words)
