"""How a passage speaks of a subject: using it, passing over it, or knowing that it is gone. Pure."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import takewhile

from bitacorista_tui.memory.guard.passages import Passage
from bitacorista_tui.memory.subjects.catalogue import catalogue, stems_of
from bitacorista_tui.memory.subjects.phrases import SETTING_REACH, Phrase
from bitacorista_tui.memory.subjects.wordlists import WORDS, parse_lists, plain, plain_words, read_beside, tokens
from bitacorista_tui.text import lazy_pattern

CUES = parse_lists(read_beside(__file__, "cues.txt"))
REACH = 8  # words, either side of a mention, that can say how it is meant


_LOADS = lazy_pattern(
    r"(?i)^[$>\s]*(?:import|from\s+\S+\s+import|using|#include)\s+[^\s]*(?:$|[\s;,{]+(?:as|from|\w+,|\*|$))"
    r"|^(?:import|from)\s.*(?:['\"]|\bimport\b)|\brequire\s*\(|^\"?[@\w./-]+\"?\s*(?:[=~>]=|:\s*\"[\^~]?)\d"
    r"|\b(?:npm|pnpm|yarn|bun|pipx?|pip3|uv|poetry|conda|cargo|gem|go|brew|apt|apt-get|composer|pub|dotnet|helm|docker)"
    r"\s+(?:-\S+\s+)*(?:install|i|add|get|require|create|pull|run)\b|\bnpx\s"
)
_UNLOADS = lazy_pattern(r"(?i)(?:^|\s)(?:uninstall|remove|rm|purge|grep|rg|stop|disable)\s")
_ENCLITIC = lazy_pattern(r"(?:se|te|me)?(?:l[aeo]s?)?$")


class Stance(IntEnum):
    DISMISSES = 1  # "since we dropped React", "unlike React"
    NAMES = 2  # a common word, in passing
    ADVISES = 3  # it is put forward by name, or in a sentence that gives advice
    USES = 4  # "use React", `npm install react`


class Reading:
    """A passage as words, and as terms that know which words they came from."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.typed = tokens(passage.text)
        self.words = [plain(token) for token in self.typed]
        placed = [(stem, at) for at, token in enumerate(self.typed) for stem in stems_of(token)]
        spans = catalogue().spans([stem for stem, _ in placed])
        self.terms = [(term, placed[start][1], placed[stop - 1][1] + 1) for term, start, stop in spans]

    def names(self, phrase: Phrase) -> bool:
        return any(self._mentions(phrase))

    def stance(self, phrase: Phrase) -> Stance | None:
        """The strongest, if the passage names the subject at all."""
        return max((self._stance_at(span, phrase, named) for span, named in self._mentions(phrase)), default=None)

    def asks(self) -> bool:
        return CUES["asking"].opens(self.words) or ("?" in self.words and not CUES["denying"].within(self.words))

    def _mentions(self, phrase: Phrase) -> Iterator[tuple[range, bool]]:
        """Where its words stand together, and whether as a name. "React to the click" is no mention of React."""
        if phrase.literal and not re.search(rf"\b{phrase.literal}\b", self.passage.text):
            return
        reach = len(phrase.terms) + (SETTING_REACH if phrase.is_setting else min(len(phrase.terms) - 1, 1))
        for at, (term, start, _) in enumerate(self.terms):
            if term in phrase.terms:
                window = [near for near in self.terms[at : at + reach] if near[0] in phrase.terms]
                if len({near[0] for near in window}) == len(phrase.terms):
                    span = range(start, window[-1][2])
                    if (named := self._reads_as_name(span, term, phrase)) or (
                        phrase.is_word and not self._is_verb(span)
                    ):
                        yield span, named

    def _stance_at(self, span: range, phrase: Phrase, named: bool) -> Stance:
        if self.passage.is_code:
            if _UNLOADS.search(self.passage.text):
                return Stance.DISMISSES
            return Stance.USES if named or phrase.is_setting else Stance.NAMES
        before, after, intro = self._clause_before(span.start), self._clause_after(span.stop), self.passage.intro
        if _turns_away(before) or (intro and CUES["warning"].within(plain_words(intro))):
            return Stance.DISMISSES
        is_gone = CUES["gone"].within(after) or _is_past(after) or self._is_labelled_gone(span)
        if (self._is_loaded(span) or _is_used(before)) and not (is_gone and _is_incidental(before)):
            return Stance.USES
        if is_gone or CUES["acknowledging"].within(self.words):
            return Stance.DISMISSES
        is_offered = intro is not None and not before
        return Stance.ADVISES if named or is_offered or self._gives_advice() else Stance.NAMES

    def _reads_as_name(self, span: range, term: str, phrase: Phrase) -> bool:
        known, at, token = catalogue(), span.start, self.typed[span.start]
        is_everyday = stems_of(token)[0] in known.everyday
        if (phrase.is_name and (len(span) > 1 or (term in known.tools and not is_everyday))) or self._is_loaded(span):
            return True
        if not phrase.is_name:
            return not self.passage.is_code and self._is_capitalised(span)
        if self.passage.is_code or self._is_quoted_code(token):
            return not is_everyday or self._is_called(token)
        if token.islower():
            return token in known.lower_case or (_is_used(self.words[:at]) and not _is_incidental(self.words[:at]))
        after = self.words[at + 1 : at + 2]
        is_plain = at > 0 or not (is_everyday or phrase.is_word)
        return is_plain or not after or after[0] in (":", "(", "—") or CUES["predicate"].opens(after)

    def _is_verb(self, span: range) -> bool:
        """As in "react to" and "express the"."""
        is_everyday = len(span) == 1 and self.words[span.start] in catalogue().everyday
        return is_everyday and CUES["after a verb"].opens(self.words[span.stop : span.stop + 1])

    def _is_capitalised(self, span: range) -> bool:
        """In mid-sentence, and not merely as part of a Heading Like This."""
        is_apart = span.start > 0 and self.typed[span.start - 1].islower()
        return is_apart and all(self.typed[at][0].isupper() for at in span)

    def _is_called(self, token: str) -> bool:
        """As in `yarn build` and `React.useMemo`."""
        name = re.escape(token)
        pattern = rf"(?:^|`|\$ ){name} [a-z-]" if token.islower() else rf"\b{name}(?:\.|::|\\)[A-Za-z]"
        return bool(re.search(pattern, self.passage.text))

    def _is_quoted_code(self, token: str) -> bool:
        return any(token in code for code in self.passage.text.split("`")[1::2])

    def _is_loaded(self, span: range) -> bool:
        """Whether it is in an import or an install command."""
        text, token = self.passage.text, self.typed[span.start]
        pieces = text.split("`")[1::2] if "`" in text and not self.passage.is_code else [text]
        return any(token in piece and _LOADS.search(piece) for piece in pieces)

    def _is_labelled_gone(self, span: range) -> bool:
        """As in "React: removed" and "React (ruled out)"."""
        return self.words[span.stop : span.stop + 1] in ([":"], ["("], ["—"], ["|"]) and CUES["gone"].opens(
            self.words[span.stop + 1 :]
        )

    def _gives_advice(self) -> bool:
        if CUES["advice"].within(self.words):
            return True
        return any(
            self._opens_order(at) for at in range(len(self.words)) if not at or self.words[at - 1] in CUES["lead-in"]
        )

    def _opens_order(self, at: int) -> bool:
        """A listed verb, or any word that takes an object as the sentence opens: "Scatter some…", "Suelta unas…"."""
        word = self.words[at]
        if word in CUES["order"] or _ENCLITIC.sub("", word, count=1) in CUES["order"]:
            return True
        is_verb = not (word in CUES["no order"] or word in WORDS["preposition"] or word.endswith(("ed", "ing")))
        return at == 0 and is_verb and CUES["object"].opens(self.words[1:2]) and self.typed[0][-1] not in "ó"

    def _clause_before(self, start: int) -> list[str]:
        first = start
        while first > max(0, start - REACH) and not self._breaks(first - 1):
            first -= 1
        return self.words[first:start]

    def _clause_after(self, stop: int) -> list[str]:
        last = stop
        while last < min(len(self.words), stop + REACH) and not self._breaks(last):
            last += 1
        return list(takewhile(lambda word: word not in CUES["subordinate"], self.words[stop:last]))

    def _breaks(self, at: int) -> bool:
        word, following = self.words[at], self.words[at + 1 : at + 2]
        if word == "," and at > 1 and following:
            # A comma between two names only separates the items of a list.
            return not (self.typed[at - 1][0].isupper() and self.typed[at + 1][0].isupper() and following[0][0] != "i")
        if word in ("and", "y"):
            return CUES["order"].opens(following) or CUES["advice"].opens(following)
        return word in CUES["break"]


def _is_used(before: list[str]) -> bool:
    content = [word for word in before[-3:] if word not in WORDS["article"]]
    return bool(content) and content[-1] in CUES["using"]


def _turns_away(before: list[str]) -> bool:
    """Whether the words that lead up to a mention deny it, or leave it behind with no turn back towards it."""
    if CUES["suggesting"].opens(before):
        return False
    if CUES["denying"].within(before):
        return True
    for at in reversed(range(len(before))):
        if CUES["leaving"].opens(before[at:]) and not (before[at] == "like" and _gives_example(before[:at])):
            left = [word for word in before[at + 1 :] if not (word in ("of", "de", "than") or word.endswith("ing"))]
            return not CUES["turning"].within(left[1:])
    return False


def _gives_example(before: list[str]) -> bool:
    """ "Use a broker like Kafka", against "it works like Kafka"."""
    return CUES["advice"].within(before) or CUES["order"].opens(before) or "something" in before


def _is_past(after: list[str]) -> bool:
    """ "Redis needed a server", "Redis pedía un servidor"; but "Redis haría" is advice."""
    verb = after[0] if after else ""
    is_conditional = verb.endswith(("ria", "rian"))
    return (
        len(verb) > 4
        and verb.endswith(("ed", "aba", "aban", "ia", "ian"))
        and not is_conditional
        and verb not in CUES["no past"]
    )


def _is_incidental(before: list[str]) -> bool:
    """ "With React gone" uses nothing."""
    return bool({"with", "con", "using", "usando", "usar"}.intersection(before[-2:]))
