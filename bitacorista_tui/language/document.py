"""The one parser: a message or a reply as Markdown blocks and sentences, with their offsets in the text."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from bitacorista_tui.domain.vocabulary import Name
from bitacorista_tui.language.handover import hints_at_a_paste
from bitacorista_tui.language.masking import FENCE, PASTE, mask, without_our_own

LONGEST_SENTENCE = 500  # characters; a longer run is cut, which keeps all later work linear
LONGEST_TYPED = 220  # people run sentences together, and a quotation has to fit on a line
MOST_TYPED = 12  # sentences; a longer message often holds pasted text that nothing marks

_LINE = re.compile(
    r"""(?P<indent>[ \t]*)
        (?P<marker>\#{1,6}[ ]+ | > | (?=\|) | [-*•+][ ]+)?
        (?: \**(?P<label>\d{1,2}|[A-Za-z](?=\))|[A-Ha-h](?=[.:][ *]))(?:[.):]|[ ]-)\**(?:[ ]+|(?<=\*)) )?
        (?P<body>.*)\n*""",
    re.VERBOSE,
)
# A paste, or closing marks that are not "...". It opens with one set of characters, which a search finds fastest.
_END = re.compile(r"""[.!?\x00](?:(?<=\x00)\x00*|(?<![.!?]{2})(?!(?<=\.)\.)[.!?]*[)"”'*]{0,4}(?=\s))""")
_NUMBER = re.compile(r"\s(\d)[.)](?=\s)")
_WORD = re.compile(r"\w")
_ABBREVIATED = re.compile(r"(?i)(?<![\w.])(?:e\.?g|i\.?e|vs|approx|dra?|mrs?|ms|sra?|(?:p\.)?ej|aprox|et al|fig)\.$")


class Form(Name):
    PROSE = "prose"
    ITEM = "item"  # of a list
    HEADING = "heading"
    TABLE = "table"  # one row
    QUOTE = "quote"
    CODE = "code"  # all that is inside a fence
    PASTED = "pasted"  # not the writer's own words


_MARKED = {"#": Form.HEADING, ">": Form.QUOTE, "": Form.TABLE}
_NO_PROSE = (Form.CODE, Form.QUOTE, Form.PASTED)


class Block(NamedTuple):
    """A line without its Markdown marker, or a whole fenced block."""

    form: Form
    start: int
    stop: int
    label: str = ""  # "2" or "b" on a numbered item or heading; the language of code
    indent: int = 0


class Sentence(NamedTuple):
    start: int
    stop: int
    block: Block
    label: str = ""  # the number or letter that it follows: "2" in "1. tabs 2. skip it"


class Document:
    """With `typed`, the text is a person's message, in which code, logs and other people's words are all PASTED."""

    def __init__(self, text: str, *, typed: bool = False) -> None:
        self.text = text
        self.masked = mask(text) if typed else without_our_own(text)
        self._longest = LONGEST_TYPED if typed else LONGEST_SENTENCE

    def of(self, span: Block | Sentence) -> str:
        return self.text[span.start : span.stop]

    @cached_property
    def blocks(self) -> list[Block]:
        """In order, without blank lines."""
        blocks: list[Block] = []
        start = 0
        for fence in FENCE.finditer(self.masked) if "```" in self.masked or "~~~" in self.masked else ():
            blocks += self._lines(start, fence.start())
            blocks.append(Block(Form.CODE, *fence.span("code"), (fence["language"] or "").strip().lower()))
            start = fence.end()
        return [*blocks, *self._lines(start, len(self.masked))]

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The writer's own prose: nothing from code, quoted lines or pasted text."""
        return [sentence for block in self.blocks for sentence in self.sentences_in(block)]

    @cached_property
    def is_composed(self) -> bool:
        """Whether it is laid out or runs on like a document, which the person may or may not have written."""
        has_heading = self.text.lstrip().startswith("# ") or any(block.form == Form.HEADING for block in self.blocks)
        return has_heading or len(self.sentences) > MOST_TYPED

    @cached_property
    def may_be_secondhand(self) -> bool:
        """Whether it opens or ends as a message does when the rest of it is pasted."""
        return len(self.sentences) > 1 and PASTE not in self.masked and hints_at_a_paste(self.masked)

    def sentences_in(self, block: Block) -> list[Sentence]:
        if block.form in _NO_PROSE:
            return []
        masked, sentences = self.masked, []
        start, label = block.start, block.label
        for stop, resume, next_label in self._breaks(block):
            while start < stop:
                cut = stop if stop - start <= self._longest else self._pause_after(start)
                if _WORD.search(piece := masked[start:cut]):
                    sentences.append(Sentence(cut - len(piece.lstrip()), start + len(piece.rstrip()), block, label))
                start, label = cut, ""
            if resume > start:
                start, label = resume, next_label
        return sentences

    def _breaks(self, block: Block) -> list[tuple[int, int, str]]:
        """Where each sentence stops, where the next starts, and the number that the next has."""
        masked, breaks = self.masked, []
        for end in _END.finditer(masked, block.start, block.stop):
            at, after = end.span()
            if masked[at] == PASTE:
                breaks.append((at, after, ""))
            elif not _ABBREVIATED.search(masked, max(at - 6, 0), after):
                breaks.append((after, after, ""))
        if block.label.isdecimal():  # "1. tabs 2. skip it"
            awaited = int(block.label) + 1
            for number in _NUMBER.finditer(masked, block.start, block.stop):
                if int(number[1]) == awaited:
                    breaks.append((*number.span(), number[1]))
                    awaited += 1
            breaks.sort()
        return [*breaks, (block.stop, block.stop, "")]

    def _pause_after(self, start: int) -> int:
        """Where to cut a run that is too long: at its strongest late pause."""
        limit = start + self._longest
        for pause in (".. ", "; ", " - ", ") ", ", ", " (", " and ", " y ", " "):
            at = self.masked.rfind(pause, start + self._longest // 3, limit)
            in_brackets = self.masked.count("(", start, at + 1) > self.masked.count(")", start, at + 1)
            if at > 0 and (pause == " " or not in_brackets):
                return at + pause.index(" ") + 1
        return limit

    def _lines(self, start: int, stop: int) -> Iterator[Block]:
        for line in _LINE.finditer(self.masked, start, stop):
            indent, marker, label, body = line.groups()
            if not (body := body.rstrip()):
                continue
            if body[0] == PASTE and not body.strip(PASTE):
                form = Form.PASTED
            elif marker is not None:
                form = _MARKED.get(marker[:1], Form.ITEM)
            else:
                form = Form.ITEM if label else Form.PROSE
            first = line.start("body")
            yield Block(form, first, first + len(body), label.lower() if label else "", len(indent))
