"""Cursor: its agent transcripts, as JSON lines or as text, the chats in its database, and its Markdown export."""

import re
from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.messages import (
    ASSISTANT,
    USER,
    Lines,
    Record,
    RecordReader,
    Said,
    TextReader,
    Title,
    Utterance,
    child,
    digest,
    joined,
    objects,
    sections,
    speaker,
    string,
    text_blocks,
)
from bitacorista_tui.sources.times import find_time
from bitacorista_tui.sources.tools import changed_by
from bitacorista_tui.sources.typed import inside, typed_in

TRANSCRIPTS = "agent-transcripts"

_TEXT_LABEL = re.compile(r"(?:(?P<user>user)|(?P<assistant>assistant|A)):\s*$")
_TEXT_TOOL = re.compile(r"^\[(?:Thinking|Tool call|Tool result)\].*(?:\n(?:[ \t].*|(?=\n[ \t])))*", re.MULTILINE)
_TEXT_CALL = re.compile(r"^\[Tool call\] (\w+)\n[ \t]+path: (.+)", re.MULTILINE)
_EXPORTED = re.compile(r"_Exported on .* from Cursor")
_EXPORT_LABEL = re.compile(r"\*\*(?:(?P<user>User)|(?P<assistant>Cursor))\*\*\s*$")


class CursorTranscript(RecordReader):
    client = "cursor"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "role" in record and "content" in child(record, "message")

    def read(self, record: Record) -> Iterator[Utterance]:
        content = child(record, "message").get("content")
        files = [path for part in objects(content) for path in changed_by(part.get("name"), part.get("input"))]
        if role := speaker(record.get("role")):
            yield _in_transcript(self.path, role, joined(text_blocks(content)), files)


class CursorText(TextReader):
    client = CursorTranscript.client

    @staticmethod
    def recognises(lines: Lines) -> bool:
        return any(role == USER and "<user_query>" in text for role, text in sections(lines(), _TEXT_LABEL, False))

    def read(self, lines: Lines) -> Iterator[Utterance]:
        for role, text in sections(lines(), _TEXT_LABEL, False):
            files = [path for name, given in _TEXT_CALL.findall(text) for path in changed_by(name, {"path": given})]
            if role:
                yield _in_transcript(self.path, role, text if role == USER else joined(_TEXT_TOOL.split(text)), files)


class CursorChats(RecordReader):
    """A `composerData` row, with its messages under `conversation`."""

    client = "cursor-chats"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "composerId" in record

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


class CursorExport(TextReader):
    """Its only time is that of the export, which says nothing of when the chat took place."""

    client = "cursor-export"

    @staticmethod
    def recognises(lines: Lines) -> bool:
        return any(map(_EXPORTED.match, lines()))

    def read(self, lines: Lines) -> Iterator[Said]:
        for role, text in sections(lines(), _EXPORT_LABEL, False):
            text = text.removesuffix("---").strip()
            if role:
                yield Utterance(role, typed_in(text) if role == USER else text)
            elif text.startswith("# "):
                yield Title(0, text[2:].partition("\n")[0])


def _in_transcript(path: Path | None, role: str, text: str, files: list[str]) -> Utterance:
    """Most have no time of their own. The file's will do, but only where Cursor itself wrote it."""
    time = path.stat().st_mtime if path and TRANSCRIPTS in path.parts else None
    chat = path.stem if path else 0
    if role != USER:
        return Utterance(role, joined(text.split("[REDACTED]")), chat, time=time, files=tuple(files))
    words = inside(text, "user_query") or ("" if text.startswith("<") else text)
    return Utterance(USER, typed_in(words), chat, time=find_time(inside(text, "timestamp")) or time)
