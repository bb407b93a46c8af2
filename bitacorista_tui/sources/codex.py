"""Codex's rollouts: `~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl`.

A message is normally written twice: as an event, which is what the screen showed, and as an item, which is what the
model saw. We read the events, and the items only if there are none.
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
    Rewind,
    child,
    digest,
    joined,
    string,
    text_blocks,
    unique_id,
)

# How the texts start that the client writes in the person's name.
GENERATED = (
    "# AGENTS.md instructions",
    "<user_instructions>",
    "<environment_context>",
    "<user_shell_command>",
    "<turn_aborted>",
    "<skill>",
    "<subagent_notification>",
    "<recommended_plugins>",
    "<goal_context>",
    "<codex_internal_context",
    "<hook_prompt",
)
_EDITOR_CONTEXT = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_IMAGE_WRAPPER = re.compile(r"</?image( name=[^>]*)?>")
_TEXT_PARTS = ("text", "input_text", "output_text")
_ROLES = {"user_message": USER, "UserMessage": USER, "agent_message": ASSISTANT, "AgentMessage": ASSISTANT}


def own_words(block: str) -> str:
    """What the person typed in this block of a user message."""
    words = block.strip()
    if words.startswith(_EDITOR_CONTEXT):
        return "".join(_REQUEST.split(words, maxsplit=1)[1:]).strip()
    return "" if words.startswith(GENERATED) or _IMAGE_WRAPPER.fullmatch(words) else words


class Codex(RecordReader):
    client = "codex"
    resumable = True

    def __init__(self) -> None:
        super().__init__()
        self.state = {"thread": 0, "scope": "", "position": 0, "started": None, "stream": None, "subagent": False}
        self._items: list[tuple[Record, object, str]] = []

    @staticmethod
    def recognises(record: Record) -> bool:
        if "payload" in record:
            return record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context")
        return "record_type" in record or {"id", "timestamp", "instructions"} <= record.keys()

    def read(self, record: Record) -> Iterable[Message | Rewind]:
        kind, payload, time = record.get("type"), child(record, "payload"), record.get("timestamp")
        if self.state["subagent"]:
            return ()
        self._enter(string(payload, "turn_id"))
        if kind == "event_msg":
            return self._event(payload, time)
        if kind == "session_meta" or (kind is None and "id" in record):
            self._header(payload or record, time)
        elif kind == "message":  # the earliest files have no events and no envelopes
            return self._message(record.get("role"), record.get("content"), time)
        elif kind == "response_item" and payload.get("type") == "message" and not self.state["stream"]:
            self._items.append((payload, time, self.state["scope"]))
        return ()

    def finish(self) -> Iterable[Message]:
        # Until there is a reply, the prompt's event may simply not be written yet.
        if self.state["stream"] or not any(item.get("role") == ASSISTANT for item, _, _ in self._items):
            return
        for item, time, scope in self._items:
            self._enter(scope)
            yield from self._message(item.get("role"), item.get("content"), time)

    def _header(self, header: Record, time: object) -> None:
        if self.state["thread"]:  # a fork repeats its parent's header
            return
        self.state.update(
            thread=string(header, "id") or 0, started=time, subagent="subagent" in child(header, "source")
        )
        self._enter(string(header, "forked_from_id", "id"))

    def _enter(self, scope: str | None) -> None:
        """Messages are numbered within their turn or, failing that, their thread: a fork's copies keep their ids."""
        if scope and scope != self.state["scope"]:
            self.state.update(scope=scope, position=0)

    def _event(self, event: Record, time: object) -> Iterable[Message | Rewind]:
        if event.get("type") == "thread_rolled_back":
            return [Rewind(int(event.get("num_turns", 1)))]
        stream = "paginated" if event.get("type") == "item_completed" else "classic"
        body = child(event, "item") if stream == "paginated" else event
        role = _ROLES.get(body.get("type", ""))
        if role is None or self.state["stream"] not in (None, stream):
            return ()
        self.state["stream"] = stream
        return self._message(role, body.get("message") or body.get("content"), time)

    def _message(self, role: object, content: Any, time: object) -> list[Message]:
        blocks = text_blocks(content, _TEXT_PARTS)
        text = joined(map(own_words, blocks) if role == USER else blocks)
        if role not in (USER, ASSISTANT) or not text:
            return []
        state = self.state
        state["position"] += 1
        id = f"{unique_id(state['scope'], state['thread'])}:{state['position']}:{digest(text)}"
        return [Message(str(role), text, state["thread"], id, time or state["started"])]
