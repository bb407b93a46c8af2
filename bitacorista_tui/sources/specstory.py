"""SpecStory's Markdown: `.specstory/history/*.md`, one conversation a file."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from bitacorista_tui.sources.lines import Fence, Lines, outside_fences
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, joined
from bitacorista_tui.sources.times import find_time
from bitacorista_tui.sources.typed import typed_in

_HEADER = re.compile(
    r"_\*\*(?P<speaker>User|Agent|Assistant|)(?P<detail>(?: - sidechain)?(?: \(.*\))?(?: - sidechain)?)\*\*_\s*$"
)
_HEADING = re.compile(r"#{1,2} (.*?)(?: \(([^()]*\d{4}[^()]*)\))?\s*$")
_SESSION = re.compile(r"<!-- .{1,40} Session (\S+) (?:\((.*)\) )?-->")
_MESSAGE_ID = re.compile(r"<!-- message-id: .*-->\s*$")
_BLOCK_START = re.compile(r"\s*<(tool-use|think|details)[ >]")
# A tag next to a quote mark is only being talked about, in prose or in code.
_TAG = re.compile(r"""<(?<![`"']<)(/?)(tool-use|think|details)(?: |>(?![`"']|\\n))""")
_RULE = "---"
_MARKUP = frozenset("<_`~-")  # how a tag, a header, a fence and a rule start
# Between rules, older files show a tool's call, or a command and what it printed, with no tag around them.
_TOOL_PIECE = re.compile(r"Tool use: \*\*|<(?:tool-use|think|details)[ >]|Read file: [^\n]*$")
_COMMAND_PIECE = re.compile(r"```(?:bash|sh|powershell)\n(?:(?!\n```).)*\n```(?:\s+```\n.*```)?", re.DOTALL)
_CHANGED = re.compile(
    r"(?:Edit file: |Apply patch for |File created successfully at: |Tool use: \*\*(?:Multi)?(?:Edit|Write)\*\* `)"
    r"([^\s<`]+)|^The file (\S+) has been updated",
    re.MULTILINE,
)
_TOOL_HEAD = 6  # lines of a tool's block that may name its file

Place = tuple[int, int]  # a line and a column


class _Section(NamedTuple):
    header: re.Match[str]
    heading: str | None  # the date of the chat that it opens, in a file that holds several
    pieces: list[list[str]]  # an agent's text is split at rules, and where tool blocks were
    tools: list[str]  # how each of those blocks starts


def recognises(top: list[str]) -> bool:
    return any(map(_HEADER.match, outside_fences(top)))


def read(lines: Lines, path: Path | None) -> Iterator[Said]:
    text = list(lines())
    top = list(takewhile(lambda line: not _HEADER.match(line), text[:20]))
    session = next(filter(None, map(_SESSION.match, top)), None)
    heading = next(filter(None, map(_HEADING.match, top)), None)
    conversation = session[1] if session else 0
    time = find_time(session[2] or "") if session else None
    if heading:
        time = time or find_time(heading[0])
        yield Title(conversation, "" if find_time(heading[1][:10]) else heading[1])
    command_time, time_in = None, cache(find_time)  # many messages share a minute
    for header, opened, lines_of_pieces, tools in _sections(text):
        stated, pieces = time_in(header["detail"]), _trimmed(lines_of_pieces)
        time = stated or time_in(opened or "") or time
        is_template, command_time = stated is not None and stated == command_time, None
        if " - sidechain" in header["detail"] or "<synthetic>" in header["detail"]:
            continue
        if header["speaker"] != "User":
            calls = dict.fromkeys(piece for piece in pieces if _is_call(piece, len(pieces)))
            files = tuple("".join(groups) for start in (*tools, *calls) for groups in _CHANGED.findall(start[:1000]))
            reply = joined(piece for piece in pieces if piece not in calls)
            yield Utterance(ASSISTANT, reply, conversation, time=time, files=files)
        elif not is_template:
            command_time = stated if pieces[0].startswith("<command-message>") else None
            yield Utterance(USER, typed_in(pieces[0]), conversation, time=time)


def _is_call(piece: str, pieces: int) -> bool:
    return bool(_TOOL_PIECE.match(piece) or (pieces > 1 and _COMMAND_PIECE.fullmatch(piece)))


def _sections(lines: list[str]) -> Iterator[_Section]:
    block_ends = _block_ends(lines)
    section: _Section | None = None
    pieces = [list[str]()]
    fence, last_line, row = Fence(), "", 0
    while row < len(lines):
        line = lines[row]
        if (bare := line.strip())[:1] not in _MARKUP:
            pieces[-1].append(line)
            last_line, row = bare or last_line, row + 1
            continue
        block = _BLOCK_START.match(line) if section and section.header["speaker"] != "User" else None
        if section and block and row in block_ends and not (fence.opener and block[1] == "details"):
            end, column = block_ends.pop(row)
            section.tools.append("\n".join(lines[row : min(end + 1, row + _TOOL_HEAD)]))
            row, lines[end] = end, lines[end][column:]
            pieces.append([])
            continue
        # Fences are often left open, so a header that is surely one closes the fence.
        if (match := _HEADER.match(line)) and (not fence.opener or last_line == _RULE or find_time(line)):
            opened = heading[2] if (heading := _HEADING.match(last_line)) else None
            while opened and pieces[-1] and pieces[-1].pop().strip() != last_line:
                pass
            if section:
                yield section
            pieces, fence = [[]], Fence()
            section = _Section(match, opened, pieces, [])
        elif fence.covers(line):
            pieces[-1].append(line)
        elif block or (section and section.header["speaker"] != "User" and line.rstrip() == _RULE):
            pieces.append([line] if block else [])  # a block that is never closed runs to the next rule
        elif not _MESSAGE_ID.match(line):
            pieces[-1].append(line)
        last_line, row = bare, row + 1
    if section:
        yield section


def _trimmed(pieces: list[list[str]]) -> list[str]:
    last = pieces[-1]
    while last and last[-1].strip() in ("", _RULE):
        last.pop()
    return ["\n".join(piece).strip() for piece in pieces]


def _block_ends(lines: list[str]) -> dict[int, Place]:
    """Where the element ends that opens each line. Tool output may quote such elements, whole or in part."""
    tags = [(row, tag) for row, line in enumerate(lines) if "<" in line for tag in _TAG.finditer(line)]
    prompts = [row for row, line in enumerate(lines) if line.startswith("_**User")]
    ends: dict[int, Place] = {}
    nearest: dict[str, Place] = {}
    unclaimed: dict[str, list[Place]] = {"tool-use": [], "think": [], "details": []}
    for row, tag in reversed(tags):
        closes, name = tag.groups()
        if closes:
            nearest[name] = (row, tag.end())
            unclaimed[name].append(nearest[name])
        elif name in nearest:
            is_sure = name != "details" and bool(unclaimed[name])  # else it may just have been left open
            end = unclaimed[name].pop() if unclaimed[name] else nearest[name]
            if is_sure or bisect(prompts, row) == bisect(prompts, end[0]):
                ends[row] = end
    return ends
