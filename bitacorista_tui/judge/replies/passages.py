"""Cuts a reply, a document or a diff into the sentences and lines of code that could propose something. Pure."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bitacorista_tui.domain.text import fold
from bitacorista_tui.judge.replies.packages import is_prose_file, uncommented
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.language.document import LONGEST_SENTENCE, Document, Form
from bitacorista_tui.system.foresight import foreseeable

BRIEF = 400  # characters. A reply this short names only what it puts forward; a longer one also reports and explains

_DIFF_HEADER = re.compile(r"^(?:diff --git |@@ -\d|--- .*\n\+\+\+ )", re.MULTILINE)


class Passage(NamedTuple):
    text: str
    is_code: bool = False
    intro: str | None = None  # for an item of a list, the line that introduced the list


def passages(text: str) -> Iterator[Passage]:
    """Of a diff, only what it adds. Our own resumen, quotations and comments in code propose nothing."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return _of_diff(text) if _is_diff(text) else _of_document(text)


@foreseeable
def terms_in(text: str) -> set[str]:
    return catalogue().possible_terms(text)


def lines_with(openings: Collection[str], text: str) -> list[str]:
    """The lines, folded, in which a word may start in one of those ways. It is much quicker than stemming."""
    lines = list(map(fold, text.split("\n"))) if openings else []  # most lines are ASCII, which folds quickest
    found = list(filter("\n".join(lines).__contains__, openings))
    return [line for line in lines if any(map(line.__contains__, found))] if found else []


def _of_document(text: str) -> Iterator[Passage]:
    document, intro = Document(text), ""
    for block in document.blocks:
        if block.form is Form.CODE:
            code = document.of(block)
            yield from _of_diff(code) if block.label == "diff" else _of_code(code)
            continue
        is_item = block.form is Form.ITEM
        for sentence in document.sentences_in(block):
            yield Passage(document.of(sentence), intro=intro if is_item else None)
        if not is_item:
            intro = document.of(block)[-LONGEST_SENTENCE:]


def _of_code(code: str) -> Iterator[Passage]:
    is_old = False  # the first half of a SEARCH/REPLACE block
    for line in map(str.strip, code.splitlines()):
        is_old = line.startswith("<<<<<<<") or (is_old and not line.startswith("======="))
        if not is_old and (bare := uncommented(line)):
            yield Passage(bare, is_code=True)


def _of_diff(diff: str) -> Iterator[Passage]:
    is_source = True
    for line in diff.splitlines():
        if line.startswith("+++ "):
            is_source = not is_prose_file(line)
        elif line.startswith("+"):
            yield from _of_code(line[1:]) if is_source else _of_document(line[1:])


def _is_diff(text: str) -> bool:
    if header := _DIFF_HEADER.search(text):
        return "```" not in text[: header.start()]
    lines = text.splitlines()
    marks = {line[:1] for line in lines}
    is_list = all(line[1:2] in ("", " ") for line in lines) and "+" not in marks
    return bool(marks & {"+", "-"}) and marks <= {"+", "-", " ", "@", ""} and not is_list
