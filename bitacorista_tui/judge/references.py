"""What a sentence points at in the reply before it: "B", "the second", "2. yes", "no thanks"."""

from functools import cached_property
from typing import NamedTuple

from bitacorista_tui.domain.vocabulary import Name
from bitacorista_tui.judge.options import BARE_TITLE, ListItem, labelled_items, lists_of, plain_line, unlabelled_options
from bitacorista_tui.language.document import Document, Form
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NOUNS, pairs
from bitacorista_tui.language.message import Prose, chunk_words, token_class
from bitacorista_tui.language.words import BREAKS

LONGEST_REPLY = 20_000  # characters from the end, in which options are looked for
ENDING = 450  # characters, in which a question or a proposal is looked for
CLOSING = 4  # sentences, likewise
LONGEST_DIALOG = 2000
GLANCE = 250  # characters, which the model sees of every reply
SHORT_ANSWER = 14  # words and marks
EARLY = 9

_ORDINALS = pairs("position")
_POSITIONS = _ORDINALS | {mark + label: label for label in "123456789abcdefgh" for mark in ("", "#")}
_BEFORE_LABEL = LISTS["before-label"] | LISTS["filler"] | BREAKS
_AFTER_LABEL = LISTS["after-label"] | LISTS["filler"] | BREAKS
_MERE_PICK = (LISTS["pointer"] | LISTS["filler"] | LISTS["picking"] | {".", ","}) - {"no", "but"}
_LIST_MARKS = ("\n- ", "2)", "2. ", "b)", "B)", "B. ")
_VERDICTS = frozenset({"@yes", "@si", "@ok", "@good", "@no"})


class Pointing(Name):
    PICK = "pick"  # "B", "the second"
    NUMBERED = "numbered"  # "2. yes"
    VERDICT = "verdict"  # "yes, do that", "no thanks"
    ANSWER = "answer"  # other brief words after a question or a proposal


class Reference(NamedTuple):
    pointing: Pointing
    question: str  # may be empty, when options were only listed
    chosen: tuple[str, ...] = ()
    is_exact: bool = False  # the sentence does nothing but pick


class PreviousReply:
    """The assistant's turn before a message. It is parsed only if the message points at it."""

    def __init__(self, text: str | None) -> None:
        self.text = (text or "").rstrip()
        glance = self.text[-GLANCE:]
        self.words = chunk_words(glance)
        self.size = (len(self.text) // 100).bit_length()
        self.shape = self._shape(glance) + "?" * ("?" in glance)
        self.is_open = self.shape not in ("none", "statement", "step")  # it asks, proposes or lists

    def _shape(self, glance: str) -> str:
        if not glance:
            return "none"
        if not self.words.isdisjoint(LISTS["or"]) or any(map(glance.__contains__, _LIST_MARKS)):
            return "choice"
        for name, shape in (("recommending", "advice"), ("routine-step", "step"), ("proposing", "proposal")):
            if not self.words.isdisjoint(LISTS[name]):
                return shape
        return "statement"

    def reference(self, message: Prose, number: int) -> Reference | None:
        """What that sentence of the message answers, if anything."""
        if not self.text:
            return None
        sentence, label = message.sentences[number], message.places[number].label
        if label and (numbered := self._numbered(label, message, sentence)):
            return numbered
        positions = _positions(message, sentence, may_be_bare=number < 2)
        if positions and (chosen := self._picked(positions)):
            is_exact = len(sentence) <= 8 and _MERE_PICK.issuperset(message.of(sentence))
            intro = chosen[0].intro if chosen[0].intro.endswith("?") else self._last_question or chosen[0].intro
            return Reference(Pointing.PICK, intro, tuple(item.text for item in chosen), is_exact)
        if not number and (option := self._repeated(message)):
            return Reference(Pointing.PICK, option.intro, (option.text,), is_exact=True)
        if number > 1 or (number and len(message.sentences[0]) > 4):
            return None
        if not (self.shape.endswith("?") or self.shape == "advice" or len(self.text) <= GLANCE):
            return None
        is_verdict = message.classes[sentence.start] in _VERDICTS
        if (is_verdict or len(sentence) <= SHORT_ANSWER) and self.proposal:
            return Reference(Pointing.VERDICT if is_verdict else Pointing.ANSWER, self.proposal)
        return None

    def _numbered(self, label: str, message: Prose, sentence: range) -> Reference | None:
        """People number their own lists too, so the item has to be a question, or the words a verdict."""
        items = [item for item in self._items if item.label == label]
        questions = [item for item in items if "?" in item.text]
        is_verdict = message.classes[sentence.start] in _VERDICTS or len(sentence) <= 5
        if not (questions or (items and is_verdict)):
            return None
        item = (questions or items)[-1]
        letters = set(_positions(message, sentence, may_be_bare=True))
        below = (other for other in self._items if other.line >= item.line and other.label in letters - {label})
        chosen = next(below, None)
        return Reference(Pointing.NUMBERED, item.text, (chosen.text,) if chosen and chosen.label.isalpha() else ())

    def _repeated(self, message: Prose) -> ListItem | None:
        """The option whose title is all that was said, as when a client's dialog is answered."""
        said = message.document.of(message.places[0])
        if len(said) > BARE_TITLE * 2 or f". {said}" not in self.text[-LONGEST_DIALOG:]:
            return None
        items = (item for item in reversed(self._items) if item.text == said or item.text.startswith(f"{said}:"))
        return next(items, None)

    def _picked(self, positions: list[str]) -> list[ListItem]:
        for run in reversed(lists_of(self._items)):
            if chosen := _at(run, positions):
                return chosen
        return _at(unlabelled_options(self._document), positions)

    @cached_property
    def _document(self) -> Document:
        return self._last(LONGEST_REPLY)

    @cached_property
    def _items(self) -> list[ListItem]:
        return labelled_items(self._document)

    def _last(self, length: int) -> Document:
        start = max(len(self.text) - length, 0)
        start = (start and self.text.rfind("\n", max(start - length, 0), start) + 1) or start
        return Document("```\n" * (self.text.count("```", 0, start) % 2) + self.text[start:])

    @cached_property
    def _closing_lines(self) -> list[str]:
        """Its last sentences, less the options that may follow a question."""
        ending = self._last(ENDING if "?" in self.text[-ENDING:] else 2 * ENDING)
        lines: list[str] = []
        for block in reversed(ending.blocks):
            if len(lines) < CLOSING and (block.form == Form.PROSE or "?" in ending.of(block)):
                said = map(ending.of, ending.sentences_in(block))
                lines[:0] = [line for line in said if block.form == Form.PROSE or line.endswith(("?", "?**"))]
        return [plain_line(line) for line in lines[-CLOSING:]]

    @cached_property
    def _last_question(self) -> str:
        return next((line for line in reversed(self._closing_lines) if line.endswith("?")), "")

    @cached_property
    def proposal(self) -> str:
        """What a yes would accept. "Shall I go ahead?" says nothing alone, so the advice before it comes too."""
        lines, question = self._closing_lines, self._last_question
        if question and len(_telling_words(question)) > 1:
            return question
        earlier = lines[: lines.index(question)] if question else lines
        advice = [line for line in earlier if LISTS["recommending"] & chunk_words(line)]
        return " ".join([*(advice[-1:] or earlier[-1 if question else -2 :]), question]).strip()

    def is_echoed(self, words: list[str]) -> bool:
        """Whether those words repeat a name from the end of the reply."""
        return not CONTENT.isdisjoint(map(token_class, self.words.intersection(words)))


def _telling_words(line: str) -> list[str]:
    return [word for word in chunk_words(line) - LISTS["go-ahead"] if token_class(word) in NOUNS]


def _at(run: list[ListItem], positions: list[str]) -> list[ListItem]:
    """A letter needs a list with letters. A number or an ordinal counts along any list."""
    count = len(run)
    places = {str(number): [number] for number in range(1, count + 1)}
    places |= {item.label: [number] for number, item in enumerate(run, 1)}
    places |= {"last": [count], "middle": [count // 2 + 1], "both": [1, 2] * (count == 2)} if run else {}
    return [run[number - 1] for number in dict.fromkeys(n for position in positions for n in places.get(position, ()))]


def _positions(message: Prose, sentence: range, *, may_be_bare: bool) -> list[str]:
    """ "2" for "the second" and "option 2"; "b" for a "B" that stands alone, early in the sentence."""
    words, found = message.words, []
    for at in [at for at in sentence if words[at] in _POSITIONS]:
        before, after = words[at - 1] if at > sentence.start else ".", words[at + 1]
        is_ordinal = words[at] in _ORDINALS
        is_titled = (before in LISTS["option"] and after not in ("lot", "bit")) or (
            is_ordinal and after in LISTS["option"]
        )
        is_adverb = is_ordinal and at == sentence.start and len(sentence) > 4  # "First, run the tests"
        is_alone = before in _BEFORE_LABEL and after in _AFTER_LABEL and at - sentence.start < EARLY and not is_adverb
        if is_titled or (may_be_bare and is_alone):
            found.append("both" if before in ("las", "los") and words[at] == "dos" else _POSITIONS[words[at]])
    return found
