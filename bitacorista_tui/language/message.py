"""Sentences of a document as words with their classes. Every span of a message is a `range` of word positions."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language.document import Document, Sentence
from bitacorista_tui.language.lexicon import LISTS, NAME, opening_class, respell, word_class
from bitacorista_tui.language.words import BREAKS, QUOTED, TOKEN, plain_word


def spelled(token: str) -> str:
    """The form that rules and the model see: the plain word, with common typos mended."""
    return respell(plain_word(token))


@lru_cache(maxsize=1 << 15)
def _word_and_class(token: str) -> tuple[str, str]:
    word = spelled(token)
    return word, word_class(word, capitalised=token[0].isupper())


def token_class(token: str) -> str:
    return _word_and_class(token)[1]


@lru_cache(maxsize=1 << 15)
def _chunk_word(chunk: str) -> str:
    return spelled(chunk.strip("*`\"'()[].,:;!?¿¡") or chunk)


def chunk_words(text: str) -> set[str]:
    """The words between its spaces: a quick look at a text that is not worth parsing."""
    return set(map(_chunk_word, text.split()))


class Prose:
    """All of the document's own sentences, or just `places`. Each ends in a mark, whether or not one was typed."""

    def __init__(self, document: Document, places: Sequence[Sentence] | None = None) -> None:
        self.document = document
        self.places = document.sentences if places is None else places
        self.tokens: list[str] = []
        self.words: list[str] = []
        self.classes: list[str] = []
        self.sentences: list[range] = []
        self.kinds: list[set[str]] = []  # the classes in each sentence
        for place in self.places:
            self._add(TOKEN.findall(document.masked, place.start, place.stop))

    def _add(self, tokens: list[str]) -> None:
        if len(tokens) == 1 or plain_word(tokens[-1]) not in (".", "?"):
            tokens.append(".")
        start = len(self.tokens)
        words, classes = zip(*map(_word_and_class, tokens), strict=True)
        self.tokens += tokens
        self.words += words
        self.classes += classes
        self.sentences.append(range(start, len(self.tokens)))
        if classes[0] == NAME:
            self.classes[start] = opening_class(words[0])
        self.kinds.append(set(self.classes[start:]))

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        """Where each word starts and stops in the text."""
        offsets: list[tuple[int, int]] = []
        for place, sentence in zip(self.places, self.sentences, strict=True):
            offsets += [token.span(1) for token in TOKEN.finditer(self.document.masked, place.start, place.stop)]
            offsets += [(place.stop, place.stop)] * (sentence.stop - len(offsets))
        return offsets

    @cached_property
    def is_spanish(self) -> bool:
        spanish = sum(word in LISTS["spanish"] or word.endswith(("amos", "emos", "imos")) for word in self.words)
        return spanish > sum(word in LISTS["english"] for word in self.words)

    def verbatim(self, span: range) -> str:
        """The writer's own characters for those words."""
        return self.document.text[self.offsets[span.start][0] : self.offsets[span[-1]][1]] if span else ""

    def phrase(self, span: range) -> str:
        """Those words on one line, without the quotes or backticks around a name."""
        text = one_line(self.verbatim(span))
        return text[1:-1] if len(span) == 1 and self.words[span.start] == QUOTED else text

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

    def classes_of(self, span: range) -> list[str]:
        return self.classes[span.start : span.stop]
