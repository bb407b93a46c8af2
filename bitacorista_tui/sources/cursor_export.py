"""Cursor's Markdown export. Its only time is that of the export, which says nothing of when the chat took place."""

import re
from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.lines import Lines, sections
from bitacorista_tui.sources.messages import USER, Said, Title, Utterance
from bitacorista_tui.sources.typed import typed_in

_EXPORTED = re.compile(r"_Exported on .* from Cursor")
_LABEL = re.compile(r"\*\*(?:(?P<user>User)|(?P<assistant>Cursor))\*\*\s*$")


def recognises(top: list[str]) -> bool:
    return any(map(_EXPORTED.match, top))


def read(lines: Lines, path: Path | None) -> Iterator[Said]:
    for role, text in sections(lines(), _LABEL, False):
        text = text.removesuffix("---").strip()
        if role:
            yield Utterance(role, typed_in(text) if role == USER else text)
        elif text.startswith("# "):
            yield Title(0, text[2:].partition("\n")[0])
