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
        (?: (?P<heading>\#{1,6}[ ]+) | (?P<quote>>) | (?P<table>(?=\|)) | (?P<bullet>[-*•+][ ]+) )?
        (?: \**(?P<label>\d{1,2}|[A-Za-z](?=\))|[A-Ha-h](?=[.:][ *]))(?:[.):]|[ ]-)\**(?:[ ]+|(?<=\*)) )?
        (?P<body>[^\n]*)\n?""",
    re.VERBOSE,
)
# Each branch opens with a character, not a look behind or a repeat, which halves the time of a search.
_END = re.compile(r"""[.!?](?<![.!?]{2})[.!?]*[)"”'*]{0,4}(?=\s)|\x00\x00*|\s(?=(?P<number>\d)[.)]\s)""")
_WORD = re.compile(r"\w")
_ABBREVIATED = re.compile(r"(?i)(?<![\w.])(?:e\.?g|i\.?e|vs|approx|dra?|mrs?|ms|sra?|(?:p\.)?ej|aprox|et al|fig)$")


class Form(Name):
    PROSE = "prose"
    ITEM = "item"  # of a list
    HEADING = "heading"
    TABLE = "table"  # one row
    QUOTE = "quote"
    CODE = "code"  # all that is inside a fence
    PASTED = "pasted"  # not the writer's own words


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

    def sentences_in(self, block: Block) -> Iterator[Sentence]:
        if block.form in (Form.CODE, Form.QUOTE, Form.PASTED):
            return
        start, label, numbered = block.start, block.label, block.label
        for end in _END.finditer(self.masked, block.start, block.stop):
            if end.start() < start:
                continue
            if end["number"]:
                if numbered.isdecimal() and int(end["number"]) == int(numbered) + 1:
                    yield from self._pieces(start, end.start(), block, label)
                    start, label, numbered = end.end() + 2, end["number"], end["number"]
            elif end[0][0] == PASTE:
                yield from self._pieces(start, end.start(), block, label)
                start, label = end.end(), ""
            elif not end[0].startswith("..") and not self._is_abbreviation(end):
                yield from self._pieces(start, end.end(), block, label)
                start, label = end.end(), ""
        yield from self._pieces(start, block.stop, block, label)

    def _is_abbreviation(self, end: re.Match[str]) -> bool:
        return end[0] == "." and bool(_ABBREVIATED.search(self.masked, max(end.start() - 6, 0), end.start()))

    def _pieces(self, start: int, stop: int, block: Block, label: str) -> Iterator[Sentence]:
        while start < stop:
            cut = stop if stop - start <= self._longest else self._pause_after(start)
            piece = self.masked[start:cut]
            if _WORD.search(piece):
                first = cut - len(piece.lstrip())
                yield Sentence(first, start + len(piece.rstrip()), block, label)
            start, label = cut, ""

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
            if body := line["body"].rstrip():
                first, label = line.start("body"), (line["label"] or "").lower()
                yield Block(_form(line, body), first, first + len(body), label, len(line["indent"]))


def _form(line: re.Match[str], body: str) -> Form:
    if body[0] == PASTE and not body.strip(PASTE):
        return Form.PASTED
    if line["heading"]:
        return Form.HEADING
    if line["quote"]:
        return Form.QUOTE
    if line["table"] is not None:
        return Form.TABLE
    return Form.ITEM if line["bullet"] or line["label"] else Form.PROSE
