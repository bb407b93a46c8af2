"""A sentence of the person's, with all that is known of it before the model speaks."""

import re
from collections.abc import Iterator, Sequence

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.references import PreviousReply
from bitacorista_tui.judge.rules import core_rules
from bitacorista_tui.judge.subjects import trim
from bitacorista_tui.language.document import MOST_TYPED, Document, Sentence
from bitacorista_tui.language.lexicon import LISTS, NOUNS
from bitacorista_tui.language.masking import PASTE
from bitacorista_tui.language.message import Prose

PASSAGE = 200  # sentences read at once, so that a huge message takes little memory
READ_IN_FULL = 100_000  # characters at each end. Between them, only sentences with one of these cues are read.
_EXPLICIT = r"decid|descart|ruled? out|drop |[ls] (?:use|go with) |usemos|usaremos|always|never|siempre|nunca"
BRIEF = 9  # words and marks; a sentence this short may leave its subject to a neighbour
_ANSWERING = frozenset(f"@{name}" for name in LISTS["answering-class"])

Passage = tuple[Document, list[Sentence], str | None]  # some sentences of a message, and the reply before them


class Reading:
    def __init__(self, message: Prose, number: int, reply: PreviousReply) -> None:
        self.message, self.number, self.reply = message, number, reply
        self.sentence, self.place = message.sentences[number], message.places[number]
        self.words, self.classes = message.of(self.sentence), message.classes_of(self.sentence)
        self.hits = core_rules().hits(message, self.sentence)
        self.reference = reply.reference(message, number)

    @property
    def text(self) -> str:
        return self.message.document.of(self.place)

    @property
    def borders_a_paste(self) -> bool:
        return PASTE in self.message.document.masked[max(self.place.start - 3, 0) : self.place.stop + 3]

    @property
    def is_fragment(self) -> bool:
        """Whether it starts in the middle of a run that was too long to be one sentence."""
        if not self.number:
            return False
        before = self.message.places[self.number - 1]
        return before.block is self.place.block and self.message.document.masked[before.stop - 1] not in ".!?"

    @property
    def only_points(self) -> bool:
        """Whether it turns something down without naming it: "ditch them"."""
        for hit in self.hits:
            if hit.rule.tipo == Tipo.DISCARD and not hit.blocked and not trim(self.message, hit.subject):
                return True
        return False

    @property
    def only_answers(self) -> bool:
        """Whether it responds, and leaves the naming to the reply: "ok, do that", "no need, it's tiny"."""
        responds = bool(self.hits) or not _ANSWERING.isdisjoint(self.classes)
        first = self.message.classes_of(self.message.clause(self.sentence.start, self.sentence))
        return bool(self.place.label) or (responds and sum(map(NOUNS.__contains__, first)) < 2)

    @property
    def neighbourhood(self) -> range:
        """Its words with those of the sentences before and after, unless something pasted comes between."""
        message = self.message
        first, last = max(self.number - 1, 0), min(self.number + 1, len(message.places) - 1)
        is_cut_before = PASTE in message.document.masked[message.places[first].stop : self.place.start]
        is_cut_after = PASTE in message.document.masked[self.place.stop : message.places[last].start]
        return range(message.sentences[first + is_cut_before].start, message.sentences[last - is_cut_after].stop)

    @property
    def subject_scope(self) -> range:
        return self.neighbourhood if len(self.sentence) <= BRIEF or self.only_points else self.sentence


def read(user: str, assistant: str | None) -> Iterator[list[Reading]]:
    """The person's own sentences, a passage at a time."""
    return (read_each([passage])[0] for passage in passages_of(user, assistant))


def read_each(passages: Sequence[Passage]) -> list[list[Reading]]:
    messages = [Prose(document, places) for document, places, _ in passages]
    replies = [PreviousReply(assistant) for _, _, assistant in passages]
    return [
        [Reading(message, number, reply) for number in range(len(message.sentences))]
        for message, reply in zip(messages, replies, strict=True)
    ]


def passages_of(user: str, assistant: str | None) -> Iterator[Passage]:
    document = Document(user, typed=True)
    places = document.sentences
    if len(places) > MOST_TYPED:  # most of these are pasted output, whose scraps say nothing
        places = [place for place in places if place.label or document.text.count(" ", place.start, place.stop) > 1]
    if len(user) > 2 * READ_IN_FULL:
        middle = range(READ_IN_FULL, len(user) - READ_IN_FULL)
        places = [
            place for place in places if place.start not in middle or re.search(_EXPLICIT, document.of(place).lower())
        ]
    for start in range(0, len(places), PASSAGE):
        yield document, places[start : start + PASSAGE], None if start else assistant
