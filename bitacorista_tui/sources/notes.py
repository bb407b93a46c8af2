"""Notes: text with no speakers. Each note becomes a message of the person's."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bitacorista_tui.domain.vocabulary import BEGIN, END
from bitacorista_tui.sources.lines import Fence, Lines
from bitacorista_tui.sources.messages import USER, Utterance
from bitacorista_tui.sources.times import find_time

SUFFIXES = (".txt", ".md", ".markdown")

_MARKER = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+")
_WRAP_WIDTH = 60  # a shorter line was ended on purpose


def read(lines: Lines, path: Path | None) -> Iterator[Utterance]:
    for note in _notes(_not_ours(lines())):
        text = "\n".join(note).strip()
        time = find_time(text) if text.startswith("#") else None  # as in a diary
        if marker := _MARKER.match(text):
            text = text[marker.end() :]
        if any(map(str.isalnum, text)):
            yield Utterance(USER, text, time=time)


def _not_ours(lines: Iterable[str]) -> Iterator[str]:
    """Blanks a resumen that was exported into the file."""
    is_ours = False
    for line in lines:
        is_ours = is_ours or line.strip() == BEGIN
        yield "" if is_ours else line
        is_ours = is_ours and line.strip() != END


def _notes(lines: Iterable[str]) -> Iterator[list[str]]:
    note: list[str] = []
    fence = Fence()
    for line in lines:
        if not fence.covers(line) and not _continues(note, line):
            yield note
            note = []
        if note or line.strip():
            note.append(line)
    yield note


def _continues(note: list[str], line: str) -> bool:
    """Whether the line is the rest of a wrapped paragraph or bullet, rather than a note of its own."""
    if not note or not line.strip() or _MARKER.match(line) or note[-1].startswith(("#", "---")):
        return False
    last = note[-1].rstrip()
    is_mid_sentence = line[0].islower() and not note[0][0].islower()
    return line[0].isspace() or (not last.endswith((".", "!", "?")) and (is_mid_sentence or len(last) >= _WRAP_WIDTH))
