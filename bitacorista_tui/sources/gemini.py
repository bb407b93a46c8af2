"""Gemini CLI's chats: `~/.gemini/tmp/<project>/chats/session-*.jsonl`, or `.json` in older versions.

A later record may rewrite or take back any earlier message, so nothing is settled before the end of the file.
"""

import re
from collections.abc import Iterable
from typing import Any

from bitacorista_tui.sources.messages import (
    ASSISTANT,
    USER,
    Message,
    Record,
    RecordReader,
    child,
    is_slash_command,
    joined,
    speaker,
    string,
    unique_id,
)

# How the texts start that the client writes in the person's name.
GENERATED = ("<session_context>", "<state_snapshot>", "I ran the following shell command:")
_NUDGES = ("Please continue.", "System: Please continue.")
_SYNTHETIC_REPLY = "Got it. Thanks for the additional context!"
_EXPANDED_FILES = "--- Content from referenced files ---"
_HOOK_CONTEXT = re.compile(r"^<hook_context>.*?(?:</hook_context>|\Z)", re.MULTILINE | re.DOTALL)


def own_words(text: str) -> str:
    """What the person typed in this user message."""
    words = _HOOK_CONTEXT.sub("", text.partition(_EXPANDED_FILES)[0]).strip()
    return "" if words.startswith(GENERATED) or words in _NUDGES or is_slash_command(words) else words


class Gemini(RecordReader):
    client = "gemini"

    def __init__(self) -> None:
        super().__init__()
        self._session: str | int = 0
        self._subagent = False
        self._messages: dict[str, Message] = {}  # noise too, with no text: a rewind may name it

    @staticmethod
    def recognises(record: Record) -> bool:
        return "sessionId" in record and "projectHash" in record

    def read(self, record: Record) -> Iterable[Message]:
        if "$rewindTo" in record:
            self._rewind(str(record["$rewindTo"]))
        elif "type" in record:
            self._put(record)
        else:
            self._update(child(record, "$set") or record, is_snapshot="$set" in record)
        return ()

    def finish(self) -> Iterable[Message]:
        return () if self._subagent else self._messages.values()

    def _update(self, fields: Record, is_snapshot: bool) -> None:
        self._session = string(fields, "sessionId") or self._session
        self._subagent |= fields.get("kind") == "subagent"
        records = [record for record in fields.get("messages") or () if isinstance(record, dict)]
        if is_snapshot and records:
            # It repeats the history, at times under new ids.
            said = {(message.role, message.text) for message in self._messages.values()}
            records = [r for r in records if string(r, "id") not in self._messages and _speech(r) not in said]
        for record in records:
            self._put(record)

    def _put(self, record: Record) -> None:
        id = string(record, "id")
        role, text = _speech(record)
        message = Message(role, text, self._session, unique_id(id, self._session), record.get("timestamp"))
        place = id or f"#{len(self._messages)}"
        self._messages[place] = self._messages.get(place, message)._replace(text=text)

    def _rewind(self, target: str) -> None:
        if target not in self._messages:
            return
        for id in reversed(self._messages):
            self._messages[id] = self._messages[id]._replace(rewound=True)
            if id == target:
                break


def _speech(record: Record) -> tuple[str, str]:
    role = speaker(record.get("type"))
    if role == USER:
        return USER, joined([own_words(_text(record.get("displayContent")) or _text(record.get("content")))])
    text = joined([_text(record.get("content"))]) if role == ASSISTANT else ""
    return ASSISTANT, "" if text == _SYNTHETIC_REPLY else text


def _text(content: Any) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) and not part.get("thought") else part for part in parts)
    return "".join(
        _HOOK_CONTEXT.sub("", text) if text.startswith("<") else text for text in texts if isinstance(text, str)
    )
