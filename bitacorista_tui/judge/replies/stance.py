"""Where a sentence names a subject, and how it speaks of it: against it, in passing, or for it. Pure."""

import os
import re
from collections.abc import Iterator, Set
from enum import IntEnum
from itertools import takewhile

from bitacorista_tui.judge.relations.phrases import Phrase
from bitacorista_tui.judge.replies.passages import Passage
from bitacorista_tui.language.aliases.catalogue import WORDS, catalogue, listed
from bitacorista_tui.language.wordlists import load_lists
from bitacorista_tui.language.words import plain_word, plain_words, tokens

CUES = load_lists("cues.txt", os.path.join(os.path.dirname(__file__), "data"))
REACH = 8  # words, either side of a mention, that can say how it is meant
GOVERNED = 3  # words between a verb and what it puts to use
_ANY_WORDS = Phrase(frozenset())
_SPANISH_FUTURE = ("aré", "eré", "iré", "dré", "remos")
_NO_VERBS = WORDS["empty"] | WORDS["preposition"]
_DECORATION = frozenset("`*_\"'“”«»")


class Stance(IntEnum):
    AGAINST = 1  # "since we dropped React", "unlike React"
    REPORTS = 2  # "let me read the React files", "the gift cards are in the drawer"
    NAMES = 3  # "React has a form library"
    ADVISES = 4  # "React would suit this form"
    USES = 5  # "use React", `npm install react`


class ReadPassage:
    """A sentence as words, and as terms that know which words they came from."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.typed = [token for token in tokens(passage.text) if not _DECORATION.issuperset(token)]
        self.words = list(map(plain_word, self.typed))
        known = catalogue()
        placed = [(stem, at) for at, token in enumerate(self.typed) for stem in known.stems(token)]
        spans = known.spans([stem for stem, _ in placed])
        self.terms = [(term, placed[start][1], placed[stop - 1][1] + 1) for term, start, stop in spans]

    def mentions(self, phrase: Phrase, *, any_case: bool = False) -> Iterator[range]:
        """The words that name it. "React to the click" does not name React, nor does `src/react/a.js`."""
        for at, (term, start, _) in enumerate(self.terms):
            if term in phrase.terms:
                near = {one[0]: one for one in self.terms[at : at + phrase.reach][::-1] if one[0] in phrase.terms}
                span = range(start, max(stop for _, _, stop in near.values()))
                if len(near) == len(phrase.terms) and self._means(phrase, span, any_case):
                    yield span

    def stance(self, span: range, phrase: Phrase) -> Stance:
        before, after = self._clause_around(span)
        lead = [word for word in before if word not in WORDS["article"]]
        intro = plain_words(self.passage.intro) if self.passage.intro else []
        if _turns_away(before) or CUES["bygone"].within(lead[-2:]) or CUES["warning"].within(intro):
            return Stance.AGAINST
        is_labelled = self.words[span.stop : span.stop + 1] in ([":"], ["("], ["-"])  # "React: removed"
        is_gone = CUES["gone"].within(self.words[span.stop + 1 : span.stop + 3] if is_labelled else after)
        is_gone = is_gone or CUES["away"].within(after[:2])
        looks_ahead = not is_gone and self._looks_ahead()
        is_known = CUES["definite"].within(before[-1:])
        if lead and lead[-1] in CUES["using"] and lead[-1] not in CUES["incidental"]:
            return Stance.ADVISES if is_known else Stance.USES
        if is_gone or CUES["acknowledging"].within(self.words):
            return Stance.AGAINST
        is_offered = self.passage.intro is not None or CUES["indefinite"].within(before[-3:])
        is_capitalised = self.typed[span.start][0].isupper() and not any(mark in phrase.literal for mark in "_.(")
        is_proper = phrase.is_tool or (phrase.is_name and is_capitalised)
        if self._reports() or not (looks_ahead or is_proper or (is_offered and not is_known)):
            return Stance.REPORTS
        is_governed = phrase.is_tool or CUES["using"].within(lead[-GOVERNED:]) or CUES["would"].opens(after)
        return Stance.ADVISES if looks_ahead and is_governed and not is_known else Stance.NAMES

    def hints_at(self, terms: Set[str]) -> bool:
        """Whether it puts forward something that it describes with two or more of those terms."""
        spans = {term: range(start, stop) for term, start, stop in self.terms if term in terms}
        meant = {term: span for term, span in spans.items() if self.stance(span, _ANY_WORDS) is not Stance.AGAINST}
        if len({span.start for span in meant.values()}) < 2 or meant.keys() <= listed("vague"):
            return False
        return self._looks_ahead() and not (self._reports() or CUES["denying"].within(self.words))

    def calls(self, span: range) -> bool:
        """Of a line of code: whether it runs what those words name, or calls it."""
        token, following = self.typed[span[-1]], self.words[span.stop : span.stop + 1]
        is_run = span.start == 0 and token.islower() and following not in (["="], [":"], ["/"], [])
        return (is_run or following == ["("] or token.endswith("()")) and not CUES["unloading"].within(self.words)

    @property
    def asks(self) -> bool:
        return CUES["asking"].opens(self.words) or ("?" in self.words and not CUES["denying"].within(self.words))

    def _looks_ahead(self) -> bool:
        words = self.words
        openings = (word for at, word in enumerate(words) if at == 0 or words[at - 1] in CUES["lead-in"])
        is_order = any(word in CUES["order"] or _without_pronoun(word) in CUES["order"] for word in openings)
        is_verb = words[0] not in _NO_VERBS and not words[0].endswith(("ed", "ing"))
        takes_an_object = is_verb and CUES["object"].opens(words[1:2])
        is_future = any(token.endswith(_SPANISH_FUTURE) for token in self.typed)
        return is_order or is_future or takes_an_object or CUES["advice"].within(words)

    def _reports(self) -> bool:
        """Whether it tells of work done or under way."""
        if CUES["narrating"].within(self.words):
            return True
        openings = (word for word in self.words[:3] if word not in CUES["doer"])
        verb = next(openings, "")
        is_verb = len(verb) > 4 and verb.endswith(("ed", "ing", "ado", "ido")) and verb not in CUES["using"]
        return is_verb and not CUES["advice"].within(self.words)

    def _means(self, phrase: Phrase, span: range, any_case: bool) -> bool:
        first, word = self.typed[span.start], self.words[span.start]
        if any(self._is_longer_name(at, phrase) for at in {span.start, span[-1]}):
            return False
        if len(span) > 1 or word not in catalogue().everyday:
            return True
        if span.start > 0 and not first.islower():
            return True
        before, after = self.words[max(span.start - 1, 0) : span.start], self.words[span.stop : span.stop + 1]
        is_spelled = first in catalogue().spellings[min(phrase.terms)] if phrase.is_name else True
        return not CUES["after-a-verb"].opens(after) and (any_case or is_spelled or CUES["using"].opens(before))

    def _is_longer_name(self, at: int, phrase: Phrase) -> bool:
        """Whether that word is a path or an identifier with more in it. "Redis-backed" does name Redis."""
        token, literal = self.typed[at], phrase.literal
        if "/" in token and "/" not in literal:
            is_pair = token[0].isupper() and token.count("/") == 1 and "." not in token  # "Redis/Memcached"
            return not (is_pair or (not literal.isalpha() and token.lower().endswith(f"/{literal}")))
        if all(term in phrase.terms for term, start, stop in self.terms if start <= at < stop):
            return False
        if literal and re.search(rf"(?<![\w-]){re.escape(literal)}(?![\w-])", token.lower()):
            return token.lower().endswith(f".{literal}") and not phrase.is_name  # `res.json` is no JSON
        return "_" in token or "." in token or (token.islower() and not phrase.is_loose)

    def _clause_around(self, span: range) -> tuple[list[str], list[str]]:
        first = span.start
        while first > max(0, span.start - REACH) and not self._breaks(first - 1):
            first -= 1
        stop = min(len(self.words), span.stop + REACH)
        after = takewhile(lambda at: not self._breaks(at) and self.words[at] != ".", range(span.stop, stop))
        return self.words[first : span.start], [self.words[at] for at in after]

    def _breaks(self, at: int) -> bool:
        word, following = self.words[at], self.words[at + 1 : at + 2]
        if word not in (",", "and", "y"):
            return word in CUES["break"]
        starts_anew = CUES["order"].opens(following) or CUES["advice"].opens(following) or following == ["i"]
        if word == "," and at > 1 and following and not starts_anew:
            # A comma between two names only separates the items of a list.
            return not (self.typed[at - 1][0].isupper() and self.typed[at + 1][0].isupper())
        return starts_anew if word in ("and", "y") else word in CUES["break"]


def _turns_away(before: list[str]) -> bool:
    """Whether the words that lead up to a mention deny it, or leave it behind with no turn back towards it."""
    if CUES["suggesting"].opens(before):
        return False
    if CUES["denying"].within(before):
        return True
    for at in reversed(range(len(before))):
        if before[at] == "from" and CUES["order"].opens(before) and not CUES["leaving"].within(before[:at]):
            return CUES["moving"].opens(before)
        if CUES["leaving"].opens(before[at:]):
            left = [word for word in before[at + 1 :] if not (word in ("of", "de", "than") or word.endswith("ing"))]
            return not CUES["turning"].within(left[1:])
    return False


def _without_pronoun(word: str) -> str:
    """ "Mándales" is "manda"."""
    stem = word.removesuffix("s")
    return stem[:-2] if stem.endswith(("le", "lo", "la")) else word
