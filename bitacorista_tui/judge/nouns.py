"""Whether some words could name a thing."""

from bitacorista_tui.language.lexicon import CODE, DATE, FINITE, LISTS, NAME, NOUNS, NUMBER
from bitacorista_tui.language.message import QUOTED, Message

SHORT_NAME = 3  # words
ARTICLES = frozenset({"the", "a", "an", "el", "la", "los", "las", "un", "una", "*"})
PROPER = frozenset({NAME, CODE, NUMBER, DATE, QUOTED})
_PERSONS = frozenset({"@i", "@we", "@you"})
_CLAUSAL = _PERSONS | {"@verbed", "@i-do", "@is", "@was", "@its", "@im", "@someone", "@said", ","}
_SMALL = frozenset({"@it", "@this", "@the", "@of", "@me", "@se", "@some", "@nothing", "@wh", "@dont", "@a", "@not"})
_NO_NAME = FINITE | _PERSONS | _SMALL | {"@chatter", "@adverb", "@too", "@still", "@have"}
_REACTING = _NO_NAME | {"@good", "@said", "@so"}


def is_reaction(message: Message, span: range) -> bool:
    """As "god" is in "god no", and "así" in "queda así"."""
    return _REACTING.issuperset(message.classes[span.start : span.stop]) and not follows_an_article(message, span)


def is_plain_name(message: Message, span: range, slot: range) -> bool:
    """Whether a trimmed slot needs no second opinion: it is short, and either a proper name or all that was said."""
    classes = message.classes[span.start : span.stop]
    whole = message.strip(slot, ARTICLES, LISTS["after-subject"]).stop <= span.stop
    named = whole or not PROPER.isdisjoint(classes) or message.words[span.stop] in LISTS["purpose"]
    return named and len(span) <= SHORT_NAME + 1 and FINITE.isdisjoint(classes)


def names_nothing(message: Message, span: range) -> bool:
    """As "always show" and "it warm" do. The sentence itself then has to stand for the choice."""
    classes = message.classes[span.start : span.stop]
    return (
        len(span) > 1
        and classes[0] in ("@it", "@only", "@always")
        and NOUNS.isdisjoint(classes)
        and classes[-1] in ("@show", "@run", "@verb", "@adjective", "@add", "@use", "@do")
    )


def is_nominal(message: Message, span: range) -> bool:
    """Whether the words could name a thing, being neither a clause nor mere chatter."""
    classes = message.classes[span.start : span.stop]
    if len(span) == 1 and follows_an_article(message, span):
        return True
    return not _NO_NAME.issuperset(classes) and _CLAUSAL.isdisjoint(classes)


def follows_an_article(message: Message, span: range) -> bool:
    """Then it is a noun, even if it looks like a verb: "un servo"."""
    return span.start > 0 and message.words[span.start - 1] in ("the", "a", "an", "el", "un", "una", "del", "al")
