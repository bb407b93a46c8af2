"""Cursor: its agent transcripts, as JSON lines or as text, and the chats in its database."""

import re
from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, speaker, string, text_blocks
from bitacorista_tui.sources.formats import CURSOR_FOLDER
from bitacorista_tui.sources.lines import Lines, sections
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, digest, joined
from bitacorista_tui.sources.times import find_time
from bitacorista_tui.sources.tools import changed_by
from bitacorista_tui.sources.typed import inside, typed_in

_TEXT_LABEL = re.compile(r"(?:(?P<user>user)|(?P<assistant>assistant|A)):\s*$")
_TEXT_TOOL = re.compile(r"^\[(?:Thinking|Tool call|Tool result)\].*(?:\n(?:[ \t].*|(?=\n[ \t])))*", re.MULTILINE)
_TEXT_CALL = re.compile(r"^\[Tool call\] (\w+)\n[ \t]+path: (.+)", re.MULTILINE)


class CursorTranscript(RecordReader):
    def read(self, record: Record) -> Iterator[Utterance]:
        content = child(record, "message").get("content")
        files = [path for part in objects(content) for path in changed_by(part.get("name"), part.get("input"))]
        if role := speaker(record.get("role")):
            yield _in_transcript(self.path, role, joined(text_blocks(content)), files)


class CursorChats(RecordReader):
    """A `composerData` row, with its messages under `conversation`."""

    def read(self, record: Record) -> Iterator[Said]:
        chat, time = str(record["composerId"]), record.get("createdAt")
        yield Title(chat, string(record, "name") or "")
        for bubble in objects(record.get("conversation")):
            started = child(bubble, "timingInfo").get("clientStartTime")
            started = started if isinstance(started, int | float) and started > 1e11 else None  # or else a stopwatch's
            time = bubble.get("createdAt") or bubble.get("timestamp") or started or time
            text, call = joined(text_blocks(bubble.get("text"))), child(bubble, "toolFormerData")
            if bubble.get("type") == 1:
                id = string(bubble, "bubbleId")
                yield Utterance(USER, typed_in(text), chat, id and f"{chat}:{id}:{digest(text)}", time)
            elif bubble.get("type") == 2 and not bubble.get("isThought"):
                files = changed_by(call.get("name"), call.get("rawArgs") or call.get("params"))
                yield Utterance(ASSISTANT, text, chat, time=time, files=files)


def recognises(top: list[str]) -> bool:
    return any(role == USER and "<user_query>" in text for role, text in sections(top, _TEXT_LABEL, False))


def read(lines: Lines, path: Path | None) -> Iterator[Utterance]:
    for role, text in sections(lines(), _TEXT_LABEL, False):
        files = [path for name, given in _TEXT_CALL.findall(text) for path in changed_by(name, {"path": given})]
        if role:
            yield _in_transcript(path, role, text if role == USER else joined(_TEXT_TOOL.split(text)), files)


def _in_transcript(path: Path | None, role: str, text: str, files: list[str]) -> Utterance:
    """Most have no time of their own. The file's will do, but only where Cursor itself wrote it."""
    time = path.stat().st_mtime if path and CURSOR_FOLDER in path.parts else None
    chat = path.stem if path else 0
    if role != USER:
        return Utterance(role, joined(text.split("[REDACTED]")), chat, time=time, files=tuple(files))
    words = inside(text, "user_query") or ("" if text.startswith("<") else text)
    return Utterance(USER, typed_in(words), chat, time=find_time(inside(text, "timestamp")) or time)
