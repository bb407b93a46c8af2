"""What Claude Code's `/export` writes: the screen, with a mark before each message and the rest indented."""

import re
from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.lines import Lines, sections
from bitacorista_tui.sources.messages import ASSISTANT, USER, Utterance
from bitacorista_tui.sources.typed import typed_in_prompt

_LABEL = re.compile(r"(?P<user>[❯>] )|(?P<assistant>[⏺●] )|(?P<system>[✻∴※] |\s*⎿)")
_CALL = re.compile(r"[\w :-]{1,60}(?: ?\(MCP\))?\((?<! \()|.*\(ctrl\+\w to expand\)$|Update Todos|User \w+ Claude's")
_EDIT = re.compile(r"(?:Update|Write|Create|Edit)\((.+)\)")


def recognises(top: list[str]) -> bool:
    marks = {line[:2] for line in top}
    has_banner = any("Claude Code" in line for line in top[:10])
    return bool(marks & {"❯ ", "> "}) and ("⏺ " in marks or ("● " in marks and has_banner))


def read(lines: Lines, path: Path | None) -> Iterator[Utterance]:
    for role, text in sections(lines(), _LABEL, heed_fences=False):
        text = text.replace("\n  ", "\n")
        if role == USER:
            yield Utterance(USER, typed_in_prompt(text))
        elif role == ASSISTANT:
            edit = _EDIT.match(text)
            yield Utterance(role, "" if _CALL.match(text) else text, files=(edit[1],) if edit else ())
