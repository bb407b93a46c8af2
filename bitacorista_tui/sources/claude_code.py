"""Claude Code's session logs: `~/.claude/projects/<project>/<session>.jsonl`."""

import re
from collections.abc import Iterable

from bitacorista_tui.sources.messages import (
    ASSISTANT,
    USER,
    Message,
    Record,
    RecordReader,
    child,
    digest,
    joined,
    string,
    text_blocks,
)

# How the texts start that the client writes in the person's name.
GENERATED = (
    "<local-command-caveat>",
    "<local-command-stdout>",
    "<local-command-stderr>",
    "<command-name>",
    "<command-message>",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<task-notification>",
    "[Image: source:",
    "[Request interrupted by user",
    "Base directory for this skill",
    "Caveat: The messages below",
    "Implement the following plan:",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
)
_LEADING_CONTEXT = re.compile(
    r"(?:\s*<(system-reminder|ide_opened_file|ide_selection|user-prompt-submit-hook)>.*?(?:</\1>|\Z))*", re.DOTALL
)
_BOOKKEEPING = ("file-history-snapshot", "queue-operation", "permission-mode")
_REMEMBERED_IDS = 20_000  # past these, the keys absorb any repeat


def own_words(block: str) -> str:
    """What the person typed in this block of a user message."""
    words = _LEADING_CONTEXT.sub("", block, count=1).strip()
    return "" if words.startswith(GENERATED) else words


class ClaudeCode(RecordReader):
    client = "claude-code"
    resumable = True

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[str] = set()

    @staticmethod
    def recognises(record: Record) -> bool:
        is_entry = "uuid" in record and "sessionId" in record and ("message" in record or "parentUuid" in record)
        return is_entry or "leafUuid" in record or record.get("type") in _BOOKKEEPING

    def read(self, record: Record) -> Iterable[Message]:
        role, text = _speech(record)
        uuid, time = string(record, "uuid"), record.get("timestamp")
        if not text or uuid in self._seen:  # resuming and forking copy earlier records, which keep their uuid
            return ()
        if len(self._seen) > _REMEMBERED_IDS:
            self._seen.clear()
        if uuid:
            self._seen.add(uuid)
        if role == USER or "session" not in self.state:
            self.state["session"] = string(record, "sessionId") or self.state.get("session", 0)
        session = self.state["session"]
        place = uuid or f"{session}:{time}"
        return [Message(role, text, session, f"{place}:{digest(text)}", time)]


def _speech(record: Record) -> tuple[str, str]:
    kind, message = record.get("type"), child(record, "message")
    if record.get("isSidechain"):
        return USER, ""
    if kind == ASSISTANT:
        return ASSISTANT, "" if message.get("model") == "<synthetic>" else joined(text_blocks(message.get("content")))
    content = None
    if kind == USER and not _is_generated(record):
        content = message.get("content")
    elif kind == "attachment":
        queued = child(record, "attachment")
        is_prompt = queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt"
        if is_prompt and not _is_generated(queued):
            content = queued.get("prompt")
    return USER, joined(map(own_words, text_blocks(content)))


def _is_generated(record: Record) -> bool:
    return bool(
        record.get("isMeta")
        or record.get("isCompactSummary")
        or record.get("promptSource") == "system"
        or child(record, "origin").get("kind") == "task-notification"
    )
