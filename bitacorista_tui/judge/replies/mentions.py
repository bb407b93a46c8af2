"""Where a passage names a subject, and whether as a name or as ordinary words. Pure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bitacorista_tui.domain.text import lazy_pattern
from bitacorista_tui.judge.relations.phrases import SETTING_REACH, Phrase
from bitacorista_tui.judge.replies.passages import Passage
from bitacorista_tui.language.aliases.catalogue import catalogue, stems_of
from bitacorista_tui.language.aliases.wordlists import WORDS, parse_lists, plain, read_beside, tokens

CUES = parse_lists(read_beside(__file__, "cues.txt"))

# Whatever the pattern below matches holds one of these. They spare most prompts the 3 ms of compiling it.
_LOAD_HINTS = ("=", '"', " i ", "import", "using", "include", "require", "install", "add", "get", "create", "pull",
               "run", "npx")  # fmt: skip
_LOADS = lazy_pattern(
    r"""(?ix)
    ^[$>\s]* (?:import|using|\#include) \s+ \S+ (?: $ | \s+ (?:as|from)\b )  # import x, import x as y
    | ^(?:import|from)\s .* (?: ['"] | \bimport\b ) | \brequire\s*\(
    | ^"?[@\w./-]+"? \s* (?: [=~>]= | :\s*"[\^~]? ) \d  # a line of requirements.txt or package.json
    | \b(?:npm|pnpm|yarn|bun|pip[x3]?|uv|poetry|conda|cargo|gem|go|brew|apt|apt-get|composer|pub|dotnet|helm|docker)
      \s+ (?:-\S+\s+)* (?:install|i|add|get|require|create|pull|run)\b | \bnpx\s
    """
)
_UNLOADS = lazy_pattern(r"(?i)(?:^|\s)(?:uninstall|remove|rm|purge|grep|rg|stop|disable)\s")


class Mention(NamedTuple):
    span: range  # of words
    is_name: bool
    is_loaded: bool  # by an import or an install command


class Reading:
    """A passage as words, and as terms that know which words they came from."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.typed = tokens(passage.text)
        self.words = [plain(token) for token in self.typed]
        placed = [(stem, at) for at, token in enumerate(self.typed) for stem in stems_of(token)]
        spans = catalogue().spans([stem for stem, _ in placed])
        self.terms = [(term, placed[start][1], placed[stop - 1][1] + 1) for term, start, stop in spans]
        self._code = [passage.text] if passage.is_code else passage.text.split("`")[1::2]

    def mentions(self, phrase: Phrase) -> Iterator[Mention]:
        """Where its words stand together and mean it. "React to the click" is no mention of React."""
        reach = len(phrase.terms) + (SETTING_REACH if phrase.is_setting else min(len(phrase.terms) - 1, 1))
        for at, (term, start, _) in enumerate(self.terms):
            window = (
                [near for near in self.terms[at : at + reach] if near[0] in phrase.terms]
                if term in phrase.terms
                else []
            )
            if len({near[0] for near in window}) == len(phrase.terms):
                span = range(start, window[-1][2])
                if phrase.literal and not self._is_whole(phrase.literal, span):
                    continue
                is_loaded = self._is_loaded(self.typed[start])
                is_name = is_loaded or self._reads_as_name(span, term, phrase)
                if is_name or (phrase.is_word and not self._is_verb(span)):
                    yield Mention(span, is_name, is_loaded)

    def unloads(self, mention: Mention) -> bool:
        """Whether it stands in a command that removes it, or only looks for it."""
        return any(self.typed[mention.span.start] in code and _UNLOADS.search(code) for code in self._code)

    def _reads_as_name(self, span: range, term: str, phrase: Phrase) -> bool:
        if not phrase.is_name:
            return not self.passage.is_code and self._is_capitalised(span)
        known, at, token = catalogue(), span.start, self.typed[span.start]
        is_everyday = stems_of(token)[0] in known.everyday
        if any(token in code for code in self._code):
            return len(span) > 1 or (self._is_called(token) if is_everyday else f" {token}/" not in self.passage.text)
        if len(span) > 1 or (term in known.tools and not is_everyday):
            return True
        if token.islower():
            return token in known.lower_case or (puts_to_use(self.words[:at]) and not is_incidental(self.words[:at]))
        if at > 0 or not (is_everyday or phrase.is_word):
            return True
        return len(self.words) == 1 or CUES["predicate"].opens(self.words[1:2])

    def _is_whole(self, identifier: str, span: range) -> bool:
        """Whether it is spelled as given, and is not the start or the end of a longer one."""
        before, after = self.typed[span.start - 1 : span.start], self.typed[span.stop : span.stop + 1]
        longer = [*(f"{word}_{identifier}" for word in before), *(f"{identifier}_{word}" for word in after)]
        return identifier in self.passage.text and not any(name in self.passage.text for name in longer)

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
        pattern = rf"^(?:\$ )?{name} [a-z-]" if token.islower() else rf"\b{name}(?:\(|(?:\.|::|\\)[A-Za-z])"
        return any(re.search(pattern, code) for code in self._code)

    def _is_loaded(self, token: str) -> bool:
        pieces = [piece for piece in self._code or [self.passage.text] if token in piece]
        return any(any(map(piece.lower().__contains__, _LOAD_HINTS)) and _LOADS.search(piece) for piece in pieces)


def puts_to_use(before: list[str]) -> bool:
    """Whether the words before a mention end in "use", "try a", "with the" or the like."""
    content = [word for word in before[-3:] if word not in WORDS["article"]]
    return bool(content) and content[-1] in CUES["using"]


def is_incidental(before: list[str]) -> bool:
    """Of the words that put to use, these may also not: "with React gone"."""
    return CUES["incidental"].within(before[-2:])
