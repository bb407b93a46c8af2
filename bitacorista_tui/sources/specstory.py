"""SpecStory's Markdown: `.specstory/history/*.md`, one conversation a file."""

import re
from collections.abc import Iterator

from bitacorista_tui.sources import claude_code, codex
from bitacorista_tui.sources.messages import ASSISTANT, USER, Fence, Lines, Message, joined

CLIENT = "specstory"

_HEADER = re.compile(
    r"_\*\*(?P<speaker>User|Agent|Assistant)(?P<detail>(?: - sidechain)?(?: \(.*\))?(?: - sidechain)?)\*\*_\s*$"
)
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)? ?(?:Z|[+-]\d\d:?\d\d)?")
_SESSION = re.compile(r"<!-- .{1,40} Session (\S+) (?:\((.*)\) )?-->")
_MESSAGE_ID = re.compile(r"<!-- message-id: .*-->\s*$")
_BLOCK_START = re.compile(r"\s*<(tool-use|think|details)[ >]")
# A tag next to a quote mark is only being talked about, in prose or in code.
_TAG = re.compile(r"""(?<![`"'])<(/?)(tool-use|think|details)(?: |>(?![`"']|\\n))""")
_RULE = "---"

Place = tuple[int, int]  # a line and a column


def is_dialogue(lines: Lines) -> bool:
    fence = Fence()
    return any(not fence.covers(line) and _HEADER.match(line) for line in lines())


def read(lines: Lines) -> Iterator[Message]:
    text = list(lines())
    session = next(filter(None, map(_SESSION.match, text[:20])), None)
    conversation, started = (session[1], session[2]) if session else (0, None)
    command_time = None
    for header, pieces in _sections(text):
        time = match[0] if (match := _TIME.search(header["detail"])) else None
        is_template, command_time = time is not None and time == command_time, None
        if " - sidechain" in header["detail"] or "<synthetic>" in header["detail"]:
            continue
        if header["speaker"] != "User":
            reply = joined(piece for piece in pieces if not piece.startswith("Tool use: **"))
            yield Message(ASSISTANT, reply, conversation, time=time or started)
        elif pieces[0].startswith("<command-message>"):
            command_time = time
        elif not is_template:
            yield Message(USER, codex.own_words(claude_code.own_words(pieces[0])), conversation, time=time or started)


def _sections(lines: list[str]) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each header with its text. An agent's comes in pieces, split at rules and where tool blocks were."""
    block_ends = _block_ends(lines)
    header, pieces = None, [list[str]()]
    fence, last_line, row = Fence(), "", 0
    while row < len(lines):
        line = lines[row]
        is_agent = header is not None and header["speaker"] != "User"
        block = _BLOCK_START.match(line) if is_agent and row in block_ends else None
        if block and not (fence.opener and block[1] == "details"):
            row, column = block_ends.pop(row)
            lines[row] = lines[row][column:]
            pieces.append([])
            continue
        # Fences are often left open, so a header that is surely one closes the fence.
        if (match := _HEADER.match(line)) and (not fence.opener or last_line == _RULE or _TIME.search(line)):
            if header:
                yield header, _trimmed(pieces)
            header, pieces, fence = match, [[]], Fence()
        elif fence.covers(line):
            pieces[-1].append(line)
        elif is_agent and line.rstrip() == _RULE:
            pieces.append([])
        elif not _MESSAGE_ID.match(line):
            pieces[-1].append(line)
        last_line = line.strip() or last_line
        row += 1
    if header:
        yield header, _trimmed(pieces)


def _trimmed(pieces: list[list[str]]) -> list[str]:
    last = pieces[-1]
    while last and last[-1].strip() in ("", _RULE):
        last.pop()
    return ["\n".join(piece).strip() for piece in pieces]


def _block_ends(lines: list[str]) -> dict[int, Place]:
    """Where the element ends that opens each line. Tool output may quote such elements, whole or in part."""
    tags = [(row, tag) for row, line in enumerate(lines) if "<" in line for tag in _TAG.finditer(line)]
    ends: dict[int, Place] = {}
    nearest: dict[str, Place] = {}
    unclaimed: dict[str, list[Place]] = {"tool-use": [], "think": [], "details": []}
    for row, tag in reversed(tags):
        closes, name = tag.groups()
        if closes:
            nearest[name] = (row, tag.end())
            unclaimed[name].append(nearest[name])
        elif name in nearest:
            ends[row] = unclaimed[name].pop() if unclaimed[name] else nearest[name]
    return ends
