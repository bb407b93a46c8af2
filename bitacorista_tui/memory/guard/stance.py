"""How a passage speaks of a subject: using it, passing over it, or knowing that it is gone. Pure."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from bitacorista_tui.memory.guard.passages import Passage
from bitacorista_tui.memory.subjects.catalogue import catalogue, stems_of
from bitacorista_tui.memory.subjects.phrases import Phrase
from bitacorista_tui.memory.subjects.wordlists import MARKS, WORDS, parse_lists, plain, read_beside, tokens

CUES = parse_lists(read_beside(__file__, "cues.txt"))
REACH = 8  # words, either side of a mention, that can say how it is meant
SETTING_REACH = 8  # terms between a setting's name and its value

_LOADS = re.compile(
    r"(?i)^[$>\s]*(?:import|from\s+\S+\s+import|using|#include)\s+[^\s]*(?:$|[\s;,{]+(?:as|from|\w+,|\*|$))"
    r"|^(?:import|from)\s.*(?:['\"]|\bimport\b)|\brequire\s*\(|^\"?[@\w./-]+\"?\s*(?:[=~>]=|:\s*\"[\^~]?)\d"
    r"|\b(?:npm|pnpm|yarn|bun|pipx?|pip3|uv|poetry|conda|cargo|gem|go|brew|apt|apt-get|composer|pub|dotnet|helm|docker)"
    r"\s+(?:-\S+\s+)*(?:install|i|add|get|require|create|pull|run)\b|\bnpx\s"
)
_UNLOADS = re.compile(r"(?i)(?:^|\s)(?:uninstall|remove|rm|purge|grep|rg|stop|disable)\s")
_ENCLITIC = re.compile(r"(?:se|te|me)?(?:l[aeo]s?)?$")


class Stance(IntEnum):
    DISMISSES = 1  # "since we dropped React", "unlike React"
    NAMES = 2  # neither for nor against
    ADVISES = 3  # the sentence recommends something, and has the subject in it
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

    def mentions(self, phrase: Phrase) -> Iterator[range]:
        """Where its words stand together and mean it, rather than "react to" or "a sense of unity"."""
        slack = SETTING_REACH if phrase.is_setting else min(len(phrase.terms) - 1, 1)
        for at, (term, start, _) in enumerate(self.terms):
            if term in phrase.terms:
                window = [near for near in self.terms[at : at + len(phrase.terms) + slack] if near[0] in phrase.terms]
                if len({near[0] for near in window}) == len(phrase.terms):
                    span = range(start, window[-1][2])
                    if not phrase.is_name or len(span) > 1 or self._reads_as_name(start, term):
                        yield span

    def stance(self, phrase: Phrase) -> Stance | None:
        """The strongest, if the passage names the subject at all."""
        return max(filter(None, (self._stance_at(span, phrase) for span in self.mentions(phrase))), default=None)

    def is_question(self) -> bool:
        return "?" in self.words or CUES["asking"].opens(self.words)

    def _stance_at(self, span: range, phrase: Phrase) -> Stance | None:
        text, intro = self.passage.text, self.passage.intro
        if self.passage.is_code:
            if _UNLOADS.search(text):
                return Stance.DISMISSES
            return Stance.USES if phrase.is_name or phrase.is_setting or _LOADS.search(text) else None
        before, after = self._clause_before(span.start), self._clause_after(span.stop)
        if _is_denied(before) or _is_left(before) or (intro and CUES["warning"].within(_plain_words(intro))):
            return Stance.DISMISSES
        if self._is_loaded(span) or self._is_used(before):
            return Stance.DISMISSES if _is_incidental(before) and CUES["gone"].within(after) else Stance.USES
        if CUES["gone"].within(after) or CUES["acknowledging"].within(self.words) or self._is_labelled_gone(span):
            return Stance.DISMISSES
        is_offered = intro is not None and not before
        return Stance.ADVISES if is_offered or self._gives_advice() else Stance.NAMES

    def _reads_as_name(self, at: int, term: str) -> bool:
        known, token = catalogue(), self.typed[at]
        is_everyday = stems_of(token)[0] in known.everyday
        if term in known.tools and not is_everyday:
            return True
        if self._is_loaded(range(at, at + 1)):
            return True
        if self.passage.is_code or self._is_quoted_code(token):
            return not is_everyday or bool(
                re.search(rf"^[$\s]*{re.escape(token)} [a-z-]|\b{re.escape(token)}\.[A-Za-z]", self.passage.text)
                and (at == 0 or token[0].isupper())
            )
        before, after = self.words[at - 1 : at], self.words[at + 1 : at + 2]
        if token.islower():
            return token in known.lower_case or (CUES["using"].within(before) and before[0] not in ("with", "con"))
        return at > 0 or not is_everyday or not after or after[0] in (":", "(", "—") or CUES["predicate"].opens(after)

    def _is_quoted_code(self, token: str) -> bool:
        return any(token in code for code in self.passage.text.split("`")[1::2])

    def _is_loaded(self, span: range) -> bool:
        """Whether it is in an import or an install command."""
        text, token = self.passage.text, self.typed[span.start]
        pieces = text.split("`")[1::2] if "`" in text and not self.passage.is_code else [text]
        return any(token in piece and _LOADS.search(piece) for piece in pieces)

    def _is_used(self, before: list[str]) -> bool:
        content = [word for word in before if word not in WORDS["article"]]
        return bool(content) and content[-1] in CUES["using"]

    def _is_labelled_gone(self, span: range) -> bool:
        """As in "React: removed" and "React (ruled out)"."""
        return self.words[span.stop : span.stop + 1] in ([":"], ["("], ["—"], ["|"]) and CUES["gone"].opens(
            self.words[span.stop + 1 :]
        )

    def _gives_advice(self) -> bool:
        if CUES["advice"].within(self.words):
            return True
        openings = [word for at, word in enumerate(self.words) if at == 0 or self.words[at - 1] in _LEAD_INS]
        return any(word in CUES["order"] or _ENCLITIC.sub("", word, count=1) in CUES["order"] for word in openings)

    def _clause_before(self, start: int) -> list[str]:
        first = start
        while first > max(0, start - REACH) and not self._breaks(first - 1):
            first -= 1
        return self.words[first:start]

    def _clause_after(self, stop: int) -> list[str]:
        last = stop
        while last < min(len(self.words), stop + REACH) and not self._breaks(last):
            last += 1
        return self.words[stop:last]

    def _breaks(self, at: int) -> bool:
        word, following = self.words[at], self.words[at + 1 : at + 2]
        if word == "," and at > 1 and following:
            # A comma between two names only separates the items of a list.
            return not (self.typed[at - 1][0].isupper() and self.typed[at + 1][0].isupper() and following[0][0] != "i")
        if word in ("and", "y"):
            return CUES["order"].opens(following) or CUES["advice"].opens(following)
        return word in CUES["break"]


_LEAD_INS = MARKS | {"and", "y", "then", "just", "also", "or", "o", "so", "luego", "despues"}


def _is_denied(before: list[str]) -> bool:
    if before[:2] == ["why", "not"] or before[:3] == ["por", "que", "no"]:
        return False
    return CUES["denying"].within(before)


def _is_left(before: list[str]) -> bool:
    """Looks back from the mention for a word of leaving, with no turn towards it in between."""
    if before[:2] == ["why", "not"] or before[:3] == ["por", "que", "no"]:
        return False
    for at in reversed(range(len(before))):
        if CUES["leaving"].opens(before[at:]) and not (before[at] == "like" and _gives_example(before[:at])):
            return not any(word in CUES["turning"] for word in before[at + 2 :] if before[at + 1] != "of")
    return False


def _gives_example(before: list[str]) -> bool:
    """ "Use a broker like Kafka", against "it works like Kafka"."""
    return CUES["advice"].within(before) or CUES["order"].opens(before) or "something" in before


def _is_incidental(before: list[str]) -> bool:
    """ "With React gone" uses nothing."""
    return bool({"with", "con", "using", "usando", "usar"}.intersection(before[-2:]))


@lru_cache(maxsize=16)
def _plain_words(text: str) -> list[str]:
    return [plain(token) for token in tokens(text)]
