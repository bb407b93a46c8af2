"""Aider's `.aider.chat.history.md`: the person's lines start with `#### `, Aider's own with `> `.

Aider also ends those lines with two spaces, which tells them from the model's headings and quotes.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from bitacorista_tui.sources.lines import Fence, Lines, outside_fences
from bitacorista_tui.sources.messages import ASSISTANT, USER, Utterance, joined

_START, _OUTPUT = "start", "output"
_STARTED = re.compile(r"# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\s*$")
_LINE_END = "  "
_GENERATED = ("/", "!", "# Fix any errors below", "# Question:")
_AUTOMATIC_ANSWER = re.compile(r"\(Y\)es/\(N\)o.{0,80}\[\w+\]: ?\w*$")
_APPLIED = re.compile(r"^> Applied edit to (.*\S)", re.MULTILINE)
_THINKING = re.compile(r"<(thinking-content-\w*)>.*?(?:</\1>|\Z)", re.DOTALL)


def recognises(top: list[str]) -> bool:
    return any(map(_STARTED.match, outside_fences(top)))


def read(lines: Lines, path: Path | None) -> Iterator[Utterance]:
    started, last_reply = None, ""
    for kind, group in groupby(_classified(lines), itemgetter(0)):
        texts = [text for _, text in group]
        if kind == _START:
            started, last_reply = texts[-1], ""
        elif kind == _OUTPUT:
            yield Utterance(ASSISTANT, "", started or 0, files=tuple(_APPLIED.findall("\n".join(texts))))
        elif kind == ASSISTANT and (reply := joined(_THINKING.split("\n".join(_without_output(texts)))[::2])):
            last_reply = reply
            yield Utterance(ASSISTANT, reply, started or 0, time=started)
        elif kind == USER and _is_typed(prompt := "\n".join(texts).strip(), last_reply):
            last_reply = ""
            yield Utterance(USER, prompt, started or 0, time=started)


def _is_typed(prompt: str, last_reply: str) -> bool:
    is_plan_handed_to_editor = prompt.split() == last_reply.split()
    is_generated = prompt == "<blank>" or prompt.startswith(_GENERATED) or _AUTOMATIC_ANSWER.search(prompt)
    return not (is_generated or is_plan_handed_to_editor)


def _classified(lines: Lines) -> Iterator[tuple[str, str]]:
    runs = _runs_with_line_ends(lines)
    fence, has_line_ends = Fence(), next(runs)
    for line in lines():
        is_aiders = line.endswith(_LINE_END) if has_line_ends else not fence.covers(line)
        if line[:2] == "# " and (started := _STARTED.match(line)):
            fence, has_line_ends = Fence(), next(runs, True)
            yield _START, started[1]
        elif is_aiders and line[:5].rstrip() == "####":
            yield USER, line[5:].removesuffix(_LINE_END)
        elif is_aiders and (line.startswith("> ") or line == ">"):
            yield _OUTPUT, line
        else:
            yield ASSISTANT, line


def _runs_with_line_ends(lines: Lines) -> Iterator[bool]:
    """For each run, whether its trailing spaces have survived the person's editor."""
    found = False
    for line in lines():
        if line[:2] == "# " and _STARTED.match(line):
            yield found
            found = False
        elif not found:
            found = line.startswith(("#### ", "> ")) and line.endswith(_LINE_END)
    yield found


def _without_output(lines: list[str]) -> list[str]:
    """Drops output of several lines, which has `> ` only on its first and the two spaces only on its last."""
    kept: list[str] = []
    # A reply starts after a blank line, so a `> ` that does not is surely output. Any other may be a quote.
    is_output = lines[0].startswith("> ")
    start = 0 if is_output else None
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not is_output and line.startswith("> ") and not (kept and kept[-1]):
            start = len(kept)
        kept.append(line)
        if start is not None and line.endswith(_LINE_END) and line.strip() and not following:
            del kept[max(start - 1, 0) :]
            is_output, start = False, None
    return [] if is_output else kept
