"""Notes: text with no speakers, or JSON lines with a `text` field. Each note becomes a message of the person's."""

import re
from collections.abc import Iterable, Iterator

from bitacorista_tui.domain.vocabulary import BEGIN, END
from bitacorista_tui.sources.generic import time_of
from bitacorista_tui.sources.messages import (
    ASSISTANT,
    USER,
    Fence,
    Lines,
    Record,
    RecordReader,
    TextReader,
    Utterance,
    joined,
    speaker,
)
from bitacorista_tui.sources.times import find_time
from bitacorista_tui.sources.turns import NOTES

SUFFIXES = (".txt", ".md", ".markdown")

_MARKER = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+")
_SPEAKER = {"role", "speaker", "sender", "from", "is_user", "isUser"}
_WRAP_WIDTH = 60  # a shorter line was ended on purpose


class NoteRecords(RecordReader):
    client = NOTES

    @staticmethod
    def recognises(record: Record) -> bool:
        """Not if it names a speaker: then it is a chat, in a layout that we do not know."""
        named = (speaker(value[:40]) for name, value in record.items() if name != "text" and isinstance(value, str))
        return isinstance(record.get("text"), str) and not (record.keys() & _SPEAKER or {USER, ASSISTANT} & set(named))

    def read(self, record: Record) -> Iterable[Utterance]:
        return [Utterance(USER, joined([record["text"]]), time=time_of(record))]


class NoteText(TextReader):
    client = NOTES

    def read(self, lines: Lines) -> Iterator[Utterance]:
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
