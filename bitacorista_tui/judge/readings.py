"""A sentence of the person's, with all that is known of it before the model speaks."""

from collections.abc import Iterator
from functools import cached_property

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.references import Reply
from bitacorista_tui.judge.rules import core_rules
from bitacorista_tui.judge.subjects import trim
from bitacorista_tui.language.document import Document
from bitacorista_tui.language.lexicon import NOUNS
from bitacorista_tui.language.masking import PASTE
from bitacorista_tui.language.message import Message

PASSAGE = 200  # sentences read at once, so that a huge message takes little memory
BRIEF = 9  # words and marks; a sentence this short may leave its subject to a neighbour


class Reading:
    def __init__(self, message: Message, number: int, reply: Reply) -> None:
        self.message, self.number, self.reply = message, number, reply
        self.sentence, self.place = message.sentences[number], message.places[number]
        self.hits = core_rules().hits(message, self.sentence)
        self.reference = reply.reference(message, number)

    @property
    def text(self) -> str:
        return self.message.document.of(self.place)

    @property
    def borders_a_paste(self) -> bool:
        return PASTE in self.message.document.masked[max(self.place.start - 3, 0) : self.place.stop + 3]

    @cached_property
    def only_points(self) -> bool:
        """Whether it turns something down without naming it: "ditch them"."""
        verdicts = (hit for hit in self.hits if hit.rule.tipo == Tipo.DISCARD and not hit.blocked)
        return any(not trim(self.message, hit.subject) for hit in verdicts)

    @property
    def says_little(self) -> bool:
        """Whether its first clause leaves the naming to someone else: "ok, do that", "no need, it's tiny"."""
        first = self.message.clause(self.sentence.start, self.sentence)
        return sum(name in NOUNS for name in self.message.classes_of(first)) < 2 or bool(self.place.label)

    @property
    def neighbourhood(self) -> range:
        """Its words with those of the sentences before and after."""
        near = self.message.sentences[max(self.number - 1, 0) : self.number + 2]
        return range(near[0].start, near[-1].stop)

    @property
    def subject_scope(self) -> range:
        return self.neighbourhood if len(self.sentence) <= BRIEF or self.only_points else self.sentence


def read(user: str, assistant: str | None) -> Iterator[list[Reading]]:
    """The person's own sentences, a passage at a time."""
    document, reply = Document(user, typed=True), Reply(assistant)
    for start in range(0, len(document.sentences), PASSAGE):
        message = Message(document, document.sentences[start : start + PASSAGE])
        yield [Reading(message, number, reply) for number in range(len(message.sentences))]
        reply = Reply(None)
