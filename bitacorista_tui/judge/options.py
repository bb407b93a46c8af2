"""The lists of options and of questions in a reply, wherever in it they stand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language.document import Block, Document, Form

LONGEST_ITEM = 300  # characters
BARE_TITLE = 60  # an item shorter than this takes the line under it too

_LABEL = re.compile(
    r"""(?: \b(?P<titled>(?i:option|opci[oó]n|approach|alternativ[ea]|enfoque))
            [ ]\(?(?P<name>[1-9A-H])\**(?:[.):]|[ ][-–—(]|$)
          | (?<![^\s*])\(?(?P<label>[1-9A-Ha-h](?=\))|[1-9A-H](?=[.:]\s))[.):] )""",
    re.VERBOSE,
)
_MAY_LABEL = re.compile(r"[1-9A-H](?:[.):*]| [-–—(]|$)|\)(?<=[a-h]\))")  # far quicker to search for
_OFFERING = re.compile(r"(?i)option|opci[oó]n|approach|alternativ|choice|choose|ways|which|prefer|cu[aá]l|formas|\?")
_JOINER = re.compile(r"[,;]?(?: (?:or|o|u))?$")  # between options that share a line
_OR = re.compile(r",? (?:or|o|u|vs\.?|versus) ")


class ListItem(NamedTuple):
    label: str  # "2" or "b"; empty for a bullet
    text: str
    intro: str  # the line above its list
    is_titled: bool = False  # as in "Option B:"
    indent: int = 0
    line: int = 0


def plain_line(text: str) -> str:
    """On one line, without Markdown's emphasis."""
    return one_line(text[: 2 * LONGEST_ITEM].replace("**", ""), LONGEST_ITEM).strip("*:-–— ")


def labelled_items(document: Document) -> list[ListItem]:
    """Every numbered or lettered item, also those that share a line."""
    blocks = [block for block in document.blocks if block.form not in (Form.CODE, Form.PASTED)]
    items = []
    for line, block in enumerate(blocks):
        for label, text, is_titled, lead in _labelled_parts(document, block):
            above = plain_line(document.of(blocks[line - 1])) if line else ""
            below = blocks[line + 1] if line + 1 < len(blocks) else None
            describes = below and not below.label and (is_titled or below.indent > block.indent or not block.label)
            if below and describes and len(text) < BARE_TITLE and not _LABEL.search(document.of(below)[:20]):
                text = f"{text} — {plain_line(document.of(below))}".strip("— ")
            items.append(ListItem(label, text, lead or above, is_titled, block.indent, line))
    return [item for item in items if item.text]


def _labelled_parts(document: Document, block: Block) -> Iterator[tuple[str, str, bool, str]]:
    text = document.of(block)
    marks = list(_LABEL.finditer(text)) if _MAY_LABEL.search(text) else []
    if not (marks or block.label):
        return
    stops = [*(mark.start() for mark in marks), len(text)]
    lead = plain_line(text[: stops[0]])
    if block.label and lead:
        is_row = bool(marks) and (marks[0]["label"] or "").lower() == chr(ord(block.label[-1]) + 1)
        yield block.label, lead if is_row else plain_line(text), False, ""
    for mark, stop in zip(marks, stops[1:], strict=True):
        words = plain_line(text[mark.end() : stop])
        if stop < len(text):
            words = _JOINER.sub("", words)
        yield (mark["name"] or mark["label"]).lower(), words, bool(mark["titled"]), lead


def lists_of(items: list[ListItem]) -> list[list[ListItem]]:
    """The runs 1, 2, 3 and A, B, C, with the likeliest to be a choice last."""
    runs: list[list[ListItem]] = []
    awaited: dict[tuple[str, bool], list[ListItem]] = {}
    for item in items:
        if item.label in ("1", "a"):
            runs.append(run := [])
        elif not (run := awaited.pop((item.label, item.is_titled), [])):
            continue
        run.append(item)
        awaited[chr(ord(item.label[-1]) + 1), item.is_titled] = run
    return sorted((run for run in runs if len(run) > 1), key=_promise)


def _promise(run: list[ListItem]) -> tuple[bool, bool, bool]:
    return run[0].is_titled, not all(item.text.endswith("?") for item in run), bool(_OFFERING.search(run[0].intro))


def unlabelled_options(document: Document) -> list[ListItem]:
    """The last bulleted list, or else the sides of the last "X, Y or Z"."""
    blocks = document.blocks
    if bullets := [at for at, block in enumerate(blocks) if block.form == Form.ITEM and not block.indent][-9:]:
        run = [at for count, at in enumerate(bullets) if bullets[-1] - at == len(bullets) - 1 - count]
        intro = plain_line(document.of(blocks[run[0] - 1])) if run[0] else ""
        if len(run) > 1:
            return [ListItem("", plain_line(document.of(blocks[at])), intro) for at in run]
    endings = [plain_line(document.of(sentence)) for sentence in document.sentences[-3:]]
    for sentence in reversed(endings):
        *first, last = _OR.split(sentence.rpartition(": ")[2].rstrip("?."))
        sides = [side for part in first for side in part.split(", ")]
        if sides:
            return [ListItem("", side, sentence) for side in (*sides, last) if side.strip()]
    return [ListItem("", sentence, "") for sentence in endings] if len(document.sentences) == 2 else []
