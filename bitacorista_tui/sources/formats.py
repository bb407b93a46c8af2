"""Tells a format by its content, the most particular first. Only the module that reads it is imported."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, speaker, text_blocks
from bitacorista_tui.sources.messages import ASSISTANT, USER
from bitacorista_tui.sources.turns import NOTES

AIDER_FILE = ".aider.chat.history.md"
CURSOR_FOLDER = "agent-transcripts"
CLINE_OPENINGS = ("<task>", "<user_message>", "<user_input", "<environment_details>")
SQLITE_MAGIC = b"SQLite format 3\0"
_COPILOT_EVENTS = ("session.start", "user.message")
_SPEAKER_FIELDS = {"role", "speaker", "sender", "from", "is_user", "isUser"}


class JsonFormat(NamedTuple):
    client: str
    reader_name: str  # its module and class
    recognises: Callable[[Record], object]

    def reader(self, path: Path | None) -> RecordReader:
        module, name = self.reader_name.split(".")
        reader: RecordReader = getattr(import_module(f"{__package__}.{module}"), name)(path)
        return reader


class TextFormat(NamedTuple):
    """Its module has `recognises(top)`, which is given the first lines, and `read(lines, path)`."""

    client: str
    module_name: str
    hints: tuple[str, ...] = ("",)  # the first lines hold one of them

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module_name}")


def _is_claude_code(record: Record) -> bool:
    is_entry = _has(record, "uuid", "sessionId") and ("message" in record or "parentUuid" in record)
    is_bookkeeping = record.get("type") in ("file-history-snapshot", "queue-operation", "permission-mode")
    return is_entry or is_bookkeeping or "leafUuid" in record


def _is_codex(record: Record) -> bool:
    if "payload" in record:
        return record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context")
    return "record_type" in record or _has(record, "id", "timestamp", "instructions")


def _is_chatgpt(record: Record) -> bool:
    return "mapping" in record or _has(record, "conversation_id", "create_time", "current_node")


def _is_copilot_chat(record: Record) -> bool:
    session = child(record, "v") or record
    return "requests" in session and bool(session.keys() & {"sessionId", "responderUsername", "creationDate"})


def _is_opencode(record: Record) -> bool:
    return ("messages" in record and "id" in child(record, "info")) or _has(record, "id", "projectID", "time")


def _is_cline_messages(record: Record) -> bool:
    first = (objects(record.get("messages")) or [record])[0]
    blocks = text_blocks(first.get("content")) if isinstance(first.get("content"), list) else []
    return first.get("role") == USER and any(block.lstrip().startswith(CLINE_OPENINGS) for block in blocks)


def is_openai(record: Record) -> bool:
    messages = objects(record["messages"]) if isinstance(record.get("messages"), list) else [record]
    return any("role" in message and message.keys() & {"content", "text"} for message in messages)


def _is_pair(record: Record) -> bool:
    """Many kinds of log have a `user` field, which is a name."""
    return bool(record.keys() & {"user_msg", "asst_msg", ASSISTANT}) or record.keys() == {USER}


def _is_note(record: Record) -> bool:
    """Not if it names a speaker: then it is a chat, in a layout that we do not know."""
    if not isinstance(record.get("text"), str) or record.keys() & _SPEAKER_FIELDS:
        return False
    values = (value for name, value in record.items() if name != "text" and isinstance(value, str))
    return not any(speaker(value[:40]) in (USER, ASSISTANT) for value in values)


def _has(record: Record, *names: str) -> bool:
    return record.keys() >= set(names)


CURSOR_CHATS = JsonFormat("cursor-chats", "cursor.CursorChats", lambda r: "composerId" in r)
OPENCODE = JsonFormat("opencode", "opencode.OpenCode", _is_opencode)
JSON_FORMATS = (
    JsonFormat("claude-code", "claude_code.ClaudeCode", _is_claude_code),
    JsonFormat("codex", "codex.Codex", _is_codex),
    JsonFormat("gemini", "gemini.Gemini", lambda r: _has(r, "sessionId", "projectHash")),
    JsonFormat("chatgpt", "web_exports.ChatGPT", _is_chatgpt),
    JsonFormat("claude-ai", "web_exports.ClaudeAi", lambda r: "chat_messages" in r),
    JsonFormat("copilot", "copilot.CopilotChat", _is_copilot_chat),
    JsonFormat("copilot-cli", "copilot.CopilotCli", lambda r: "data" in r and r.get("type") in _COPILOT_EVENTS),
    CURSOR_CHATS,
    JsonFormat("cursor", "cursor.CursorTranscript", lambda r: "role" in r and "content" in child(r, "message")),
    OPENCODE,
    JsonFormat("cline", "cline.ClineTask", lambda r: "ts" in r and r.get("type") in ("say", "ask")),
    JsonFormat("cline", "cline.ClineMessages", _is_cline_messages),
    JsonFormat("openai", "generic.OpenAiMessages", is_openai),
    JsonFormat("pairs", "generic.Pairs", _is_pair),
    JsonFormat(NOTES, "generic.NoteRecords", _is_note),
)

AIDER = TextFormat("aider", "aider", ("# aider chat started",))
SPECSTORY = TextFormat("specstory", "specstory", ("_**",))
PASTED = TextFormat("pasted", "pasted")
NOTE_TEXT = TextFormat(NOTES, "notes")  # what is left when no other is recognised
TEXT_FORMATS = (
    AIDER,
    SPECSTORY,
    TextFormat("cursor-export", "cursor_export", ("_Exported on ",)),
    TextFormat("cursor", "cursor", ("<user_query>",)),
    TextFormat("claude-export", "claude_export", ("⏺ ", "● ")),
    PASTED,
)


def of_text(top: list[str]) -> TextFormat | None:
    text = "\n".join(top)
    hinted = (kind for kind in TEXT_FORMATS if any(hint in text for hint in kind.hints))
    return next((kind for kind in hinted if kind.module.recognises(top)), None)
