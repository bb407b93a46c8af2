"""Cuts a reply, a document or a diff into the sentences and lines of code that could propose something. Pure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bitacorista_tui.domain.text import lazy_pattern
from bitacorista_tui.domain.vocabulary import BEGIN, END

LONGEST_PASSAGE = 1000  # characters

_PIECE = lazy_pattern(rf".{{1,{LONGEST_PASSAGE}}}(?!\w)|.{{1,{LONGEST_PASSAGE}}}")
_DIFF_HEADER = lazy_pattern(r"^(?:diff --git |@@ -\d|--- .*\n\+\+\+ )", re.MULTILINE)
_SENTENCE_END = lazy_pattern(r"(?<=[.!?…])\s+")
_LIST_ITEM = lazy_pattern(r"(?:[-*•+]|\d+[.)]|[A-Za-z]\))\s")
_COMMENT = lazy_pattern(r"(?:^|\s)(?:#(?!include)|//|/\*|<!--|--\s)|^\*\s")
_PROSE_FILE = lazy_pattern(r"\.(?:md|mdx|rst|adoc)\b|(?<!requirements)\.txt\b", re.IGNORECASE)


class Passage(NamedTuple):
    text: str
    is_code: bool = False
    intro: str | None = None  # for an item of a list, the line that introduced the list


def passages(text: str) -> Iterator[Passage]:
    """Of a diff, only what it adds. Our own resumen, quotations and comments in code propose nothing."""
    intro, fence, in_resumen = "", None, False
    is_old_code = False  # the first half of a SEARCH/REPLACE block
    for line, is_source, is_new in _lines(text):
        if BEGIN in line or END in line:
            in_resumen = END not in line
        elif line.startswith(("```", "~~~")) and line.count(line[:3]) == 1 and not is_source:
            fence = line.strip("`~ ") if fence is None else None
        elif is_source or fence is not None:
            is_old_code = line.startswith("<<<<<<<") or (is_old_code and not line.startswith("======="))
            if is_new and not is_old_code and not (fence == "diff" and line.startswith("-")):
                for command in _COMMENT.split(line, maxsplit=1)[0].split("&&"):
                    yield from _pieces(Passage(command.strip(), is_code=True))
        elif line:
            is_item = bool(_LIST_ITEM.match(line))
            if is_new and not in_resumen and not line.startswith(">"):
                body = _LIST_ITEM.sub("", line, count=1) if is_item else line
                for sentence in _SENTENCE_END.split(body):
                    yield from _pieces(Passage(sentence, intro=intro if is_item else None))
            if not is_item:
                intro = line[-LONGEST_PASSAGE:]


def is_prose_file(path: str) -> bool:
    return bool(_PROSE_FILE.search(path))


def _pieces(passage: Passage) -> Iterator[Passage]:
    """Minified code is one endless line, and judging a mention takes time in proportion to its passage."""
    if len(passage.text) <= LONGEST_PASSAGE:
        yield passage
    else:
        yield from (passage._replace(text=piece[0]) for piece in _PIECE.finditer(passage.text))


def _lines(text: str) -> Iterator[tuple[str, bool, bool]]:
    """Each line, whether it belongs to a source file, and whether it is new."""
    lines = text.removeprefix("\ufeff").splitlines()
    if not _is_diff(text, lines):
        yield from ((line.strip(), False, True) for line in lines)
        return
    is_source = True
    for line in lines:
        if line.startswith("+++ "):
            is_source = not is_prose_file(line)
        elif line.startswith(("+", " ")):
            yield line[1:].strip(), is_source, line[0] == "+"


def _is_diff(text: str, lines: list[str]) -> bool:
    if header := _DIFF_HEADER.search(text):
        return "```" not in text[: header.start()]
    marks = {line[:1] for line in lines}
    is_list = all(line[1:2] in ("", " ") for line in lines) and "+" not in marks
    return bool(marks & {"+", "-"}) and marks <= {"+", "-", " ", "@", ""} and not is_list
