"""How a passage speaks of a subject: using it, passing over it, or knowing that it is gone. Pure."""

from enum import IntEnum
from itertools import takewhile

from bitacorista_tui.domain.text import lazy_pattern
from bitacorista_tui.judge.relations.phrases import Phrase
from bitacorista_tui.judge.replies.mentions import CUES, Mention, Reading, is_incidental, puts_to_use
from bitacorista_tui.language.aliases.wordlists import WORDS, plain_words

ASIDE_REACH = 4  # words between a "which" and the mention that it governs
REACH = 8  # words, either side of a mention, that can say how it is meant

_ENCLITIC = lazy_pattern(r"(?:se|te|me)?(?:l[aeo]s?)?$")


class Stance(IntEnum):
    DISMISSES = 1  # "since we dropped React", "unlike React"
    NAMES = 2  # a common word, in passing
    ADVISES = 3  # it is put forward by name, in code, or in a sentence that gives advice
    USES = 4  # "use React", `npm install react`


def stance_on(phrase: Phrase, reading: Reading) -> Stance | None:
    """The strongest, if the passage names the subject at all."""
    if reading.passage.is_code:
        return max((_in_code(mention, reading, phrase) for mention in reading.mentions(phrase)), default=None)
    return max((_in_prose(mention, reading) for mention in reading.mentions(phrase)), default=None)


def asks(words: list[str]) -> bool:
    return CUES["asking"].opens(words) or ("?" in words and not CUES["denying"].within(words))


def acknowledges(words: list[str]) -> bool:
    return CUES["acknowledging"].within(words)


def _in_code(mention: Mention, reading: Reading, phrase: Phrase) -> Stance:
    value = [word for word in reading.words[mention.span.stop : mention.span.stop + 3] if word.isalnum()]
    if reading.unloads(mention) or CUES["switched off"].opens(value):
        return Stance.DISMISSES
    if mention.is_loaded:
        return Stance.USES
    if mention.is_name or phrase.is_setting:
        return Stance.ADVISES
    is_coined = not any(map(_is_common, reading.words[mention.span.start : mention.span.stop]))  # such as "dompdf"
    return Stance.ADVISES if is_coined else Stance.NAMES


def _class_of(word: str) -> str:
    from bitacorista_tui.language.lexicon import word_class

    return word_class(word)


def _is_common(word: str) -> bool:
    return _class_of(word) not in ("@rare", "@code")


def _in_prose(mention: Mention, reading: Reading) -> Stance:
    words, intro = reading.words, reading.passage.intro
    before, after = clause_around(mention.span, reading)
    if (
        _turns_away(before)
        or _is_taken_away(before, after)
        or reading.unloads(mention)
        or _is_what_others_do(words, before)
        or (intro and CUES["warning"].within(plain_words(intro)))
    ):
        return Stance.DISMISSES
    is_gone = CUES["gone"].within(after) or _is_past(after) or _is_labelled_gone(words[mention.span.stop :])
    is_gone = is_gone or CUES["unreal"].within(after)
    if (mention.is_loaded or puts_to_use(before)) and not (is_gone and is_incidental(before)):
        return Stance.USES
    if is_gone or acknowledges(words):
        return Stance.DISMISSES
    if _is_an_aside(words[: mention.span.start], before, after) or _describes_another_noun(mention, words):
        return Stance.NAMES
    is_list_item = intro is not None and (len(before) < 2 or CUES["indefinite"].opens(before))
    is_offered = is_list_item or _is_brought_up(mention, before)
    return Stance.ADVISES if mention.is_name or is_offered or _gives_advice(reading) else Stance.NAMES


def _is_taken_away(before: list[str], after: list[str]) -> bool:
    """As in "you took Bluetooth out"."""
    return CUES["taking"].within(before[-2:]) and CUES["away"].opens(after)


def _describes_another_noun(mention: Mention, words: list[str]) -> bool:
    """As "local" does in "un productor local"."""
    at = mention.span.start
    if mention.is_name or len(mention.span) > 1 or at < 2 or words[at - 2] not in ("un", "una", "el", "la"):
        return False
    return _class_of(words[at - 1]) in ("@word", "@rare") and _is_common(words[at])


def _is_what_others_do(words: list[str], before: list[str]) -> bool:
    """As in "most tutorials use Redis, but a table will do"."""
    return CUES["others"].opens(before) and CUES["objection"].within(words)


def _is_brought_up(mention: Mention, before: list[str]) -> bool:
    """Common words with "a", or with no article after an opening verb: "hand out party bags"."""
    is_bare = not CUES["definite"].within(before[-2:]) and (len(mention.span) > 1 or 0 < len(before) <= 2)
    return is_bare or CUES["indefinite"].within(before[-3:])


def _is_an_aside(lead: list[str], before: list[str], after: list[str]) -> bool:
    """It only explains or compares: "which is where Electron spends its time", "antes que Pinecone"."""
    start = max((at for at, word in enumerate(before) if word in CUES["aside"]), default=None)
    if start is not None and start >= len(before) - ASIDE_REACH:
        inside = before[start + 1 :]
        is_wish = CUES["urging"].within(before[:start])  # "te sugiero que uses"
        return not (is_wish or CUES["advice"].within([*inside, *after]) or CUES["using"].within(inside))
    explains = CUES["explaining"].opens(lead) and len(lead) == len(before) and before[-1] not in ("for", "para")
    return explains and not CUES["advice"].within([*lead, *after])


def clause_around(span: range, reading: Reading) -> tuple[list[str], list[str]]:
    words, first, last = reading.words, span.start, span.stop
    while first > max(0, span.start - REACH) and not _breaks(first - 1, reading):
        first -= 1
    while last < min(len(words), span.stop + REACH) and not _breaks(last, reading):
        last += 1
    after = takewhile(lambda word: word not in CUES["subordinate"], words[span.stop : last])
    return words[first : span.start], list(after)


def _breaks(at: int, reading: Reading) -> bool:
    word, following = reading.words[at], reading.words[at + 1 : at + 2]
    if word == "," and at > 1 and following and not CUES["advice"].opens(following) and following != ["i"]:
        # A comma between two names only separates the items of a list.
        return not (reading.typed[at - 1][0].isupper() and reading.typed[at + 1][0].isupper())
    if word in ("and", "y"):
        return CUES["order"].opens(following) or CUES["advice"].opens(following)
    return word in CUES["break"]


def _turns_away(before: list[str]) -> bool:
    """Whether the words that lead up to a mention deny it, or leave it behind with no turn back towards it."""
    if CUES["suggesting"].opens(before):
        return False
    if CUES["denying"].within(before) or CUES["bygone"].within(before[-2:]):
        return True
    if CUES["drawing on"].opens(before):
        return False
    for at in reversed(range(len(before))):
        is_noun = before[at - 1 : at] in (["a"], ["an"], ["una"], ["un"]) and before[at + 1 : at + 2] in (
            ["of"],
            ["de"],
        )
        if (
            CUES["leaving"].opens(before[at:])
            and not is_noun
            and not (before[at] == "like" and (_gives_example(before[:at]) or CUES["pointing"].opens(before[at + 1 :])))
        ):
            left = [word for word in before[at + 1 :] if not (word in ("of", "de", "than") or word.endswith("ing"))]
            return not CUES["turning"].within(left[1:])
    return False


def _gives_example(before: list[str]) -> bool:
    """As in "use a broker like Kafka", and not in "it works like Kafka"."""
    return CUES["advice"].within(before) or CUES["order"].opens(before) or "something" in before


def _is_past(after: list[str]) -> bool:
    """As in "Redis needed a server" and "Redis pedía un servidor"; but "Redis haría" is advice."""
    verb = after[0] if after else ""
    if verb in CUES["past"]:
        return True
    if len(verb) < 5 or verb in CUES["no past"] or verb.endswith(("ria", "rian")):
        return False
    return verb.endswith(("ed", "aba", "aban", "ia", "ian"))


def _is_labelled_gone(rest: list[str]) -> bool:
    """As in "React: removed" and "React (ruled out)"."""
    return bool(rest) and rest[0] in ":(—|" and CUES["gone"].opens(rest[1:])


def _gives_advice(reading: Reading) -> bool:
    words = reading.words
    openings = [word for at, word in enumerate(words) if at == 0 or words[at - 1] in CUES["lead-in"]]
    if any(
        typed.endswith("á") and len(typed) > 4 and typed[-3:] not in ("ará", "erá", "irá") for typed in reading.typed
    ):
        return True  # voseo: "entregá"
    is_order = any(CUES["order"].within([word, _ENCLITIC.sub("", word, count=1)]) for word in openings)
    return is_order or CUES["advice"].within(words) or _opens_with_a_verb(reading) or any(map(_is_command, openings))


def _is_command(word: str) -> bool:
    """Any plain English verb, and the Spanish forms that only give orders: "instalad", "ponle", "activemos"."""
    is_listed = word in CUES["no order"] or word in CUES["leaving"]
    return not is_listed and (
        _class_of(word) in ("@verb", "@verb-it", "@add", "@put", "@create") or word.endswith("emos")
    )


def _opens_with_a_verb(reading: Reading) -> bool:
    """A first word that takes an object is an order, listed or not: "Scatter some seed", "Suelta unas gallinas"."""
    word = reading.words[0]
    if word in CUES["no order"] or word in WORDS["preposition"] or reading.typed[0].endswith(("ed", "ing", "ó")):
        return False
    return CUES["object"].opens(reading.words[1:2])
