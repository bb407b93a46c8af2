"""A message cut into words, clauses and sentences. Every span in this package is a `range` of word positions."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.language.lexicon import LISTS, respell, word_class
from bitacorista_tui.language.masking import PASTE, QUOTE, mask

LONGEST_SENTENCE = 60  # words; longer runs are cut, which keeps all later work linear

PASTED, QUOTED = "<pasted>", "<quoted>"
SENTENCE_ENDS = frozenset({".", "?", "\n", PASTED})
PAUSES = frozenset({",", ";", ":", "-", "(", ")", "¿"})
BREAKS = SENTENCE_ENDS | PAUSES
_MAY_END = SENTENCE_ENDS | {")"}

_TOKEN = re.compile(
    r"""\w+(?=[ ]|$)
      | (?:--?|[@\#$]|[~.]{0,2}/|(?<![\w.])\.)?\w+
          (?:(?:['’´./=@\u0300-\u036f-]|://|(?<=\d)[:,](?=\d))\w+)*
          (?:[+\#%\u0300-\u036f]+|\(\)|(?<=\b\w)\*)?
      | \.{2,} | [?!]+ | [-=]+> | -+ | \*+ | \x00+ | \n | \S""",
    re.VERBOSE,
)
_MARKS = {"…": ",", "—": "-", "–": "-", "•": "-", "→": "->", "¡": "*", "&": "and", PASTE: PASTED}
_NO_APOSTROPHES = str.maketrans("", "", "'’´")


@lru_cache(maxsize=1 << 16)
def plain_word(token: str) -> str:
    """The form that rules and the model see: lower case, no accents or apostrophes, common typos mended."""
    if token.startswith(QUOTE * 3):
        return QUOTED
    if any(map(str.isalnum, token)):
        return respell(fold(token.translate(_NO_APOSTROPHES)))
    if token[0] in "?!":
        return "?" if "?" in token else "."
    if token.endswith(">") and len(token) > 1:
        return "->"
    return "," if token.startswith("..") else _MARKS.get(token[0], token[0])


@lru_cache(maxsize=1 << 16)
def token_class(token: str, opening: bool = False) -> str:
    return word_class(plain_word(token), capitalised=token[0].isupper(), opening=opening)


def plain_words(text: str) -> list[str]:
    return list(map(plain_word, _TOKEN.findall(text)))


class Message:
    def __init__(self, text: str) -> None:
        self.text = text
        self._masked = mask(text)
        self.tokens: list[str] = _TOKEN.findall(self._masked)
        self.words = list(map(plain_word, self.tokens))
        self.sentences = self._split()
        self.classes = list(map(token_class, self.tokens))
        for sentence in self.sentences:
            self.classes[sentence.start] = token_class(self.tokens[sentence.start], True)

    def _split(self) -> list[range]:
        """Each sentence includes the mark that ends it. A list number starts one, and its dot becomes a bracket."""
        words = self.words
        if 0 < len(words) <= LONGEST_SENTENCE and words[0] not in BREAKS and _MAY_END.isdisjoint(words[:-1]):
            return [range(len(words))]
        cuts = [0]
        next_number = "1"
        for at in [i for i, word in enumerate(words) if word in _MAY_END]:
            before, opens = words[at - 1] if at else "", at - 1 == cuts[-1]
            if words[at] in ".)" and before.isdecimal() and len(before) < 3 and (opens or before == next_number != "1"):
                words[at], next_number = ")", str(int(before) + 1)
                cuts.append(at - 1)
            elif words[at] == "." and before in LISTS["abbreviation"]:
                words[at] = "*"
            elif words[at] != ")":
                cuts.append(at + 1)
        cuts.append(len(words))
        sentences = []
        for start, stop in pairwise(cuts):
            while stop - start > LONGEST_SENTENCE:
                sentences.append(range(start, start + LONGEST_SENTENCE))
                start += LONGEST_SENTENCE
            if not BREAKS.issuperset(words[start:stop]):
                sentences.append(range(start, stop))
        return sentences

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        return list(map(re.Match.span, _TOKEN.finditer(self._masked)))

    @cached_property
    def spanishness(self) -> int:
        """Above zero for Spanish, below for English."""
        spanish = sum(word in LISTS["spanish"] or word.endswith(("amos", "emos", "imos")) for word in self.words)
        return spanish - sum(word in LISTS["english"] for word in self.words)

    def verbatim(self, span: range) -> str:
        """The user's own characters for those words."""
        if not span:
            return ""
        last = span[-1] - (len(span) > 1 and self.words[span[-1]] == PASTED)
        return self.text[self.offsets[span.start][0] : self.offsets[last][1]].strip()

    def phrase(self, span: range) -> str:
        """Those words on one line, without the quotes or backticks around a name."""
        text = one_line(self.verbatim(span))
        return text[1:-1] if len(span) == 1 and self.words[span.start] == QUOTED else text

    def name(self, span: range) -> str:
        """The same, less the verb in "Patreon's a no"."""
        text = self.phrase(span)
        is_verb = span.stop < len(self.words) and self.classes[span.stop] in ("@a", "@out", "@remove", "@dropped")
        return text[:-2] if is_verb and text.endswith(("'s", "’s")) else text

    def clause(self, at: int, sentence: range) -> range:
        """The words around a position, up to the nearest punctuation on each side."""
        start = stop = at
        while start > sentence.start and self.words[start - 1] not in BREAKS:
            start -= 1
        while stop < sentence.stop and self.words[stop] not in BREAKS:
            stop += 1
        return range(start, stop)

    def strip(self, span: range, leading: frozenset[str], trailing: frozenset[str] = frozenset()) -> range:
        """The span without punctuation, or those words, at its ends."""
        start, stop = span.start, span.stop
        while start < stop and (self.words[start] in leading or self.words[start] in BREAKS):
            start += 1
        while start < stop and (self.words[stop - 1] in trailing or self.words[stop - 1] in BREAKS):
            stop -= 1
        return range(start, stop)

    def of(self, span: range) -> list[str]:
        return self.words[span.start : span.stop]
