"""ChatGPT's data export: `conversations.json`, where each chat is a tree of edits and regenerations."""

import re
from collections.abc import Iterable

from bitacorista_tui.sources.messages import (
    ASSISTANT,
    USER,
    Record,
    RecordReader,
    Said,
    Title,
    Utterance,
    active_branch,
    child,
    digest,
    joined,
    string,
    text_blocks,
)
from bitacorista_tui.sources.times import parse_time

_CITATION = re.compile(r"(?<! ) *(?:\ue200\w*cite\ue202[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】)|[\ue203\ue204]")


class ChatGPT(RecordReader):
    client = "chatgpt"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "mapping" in record or {"conversation_id", "create_time", "current_node"} <= record.keys()

    def read(self, record: Record) -> Iterable[Said]:
        nodes = {id: node for id, node in (record.get("mapping") or {}).items() if isinstance(node, dict)}
        parents = {id: string(node, "parent") for id, node in nodes.items()}
        leaf = string(record, "current_node")
        if leaf not in nodes:
            leaves = sorted(nodes.keys() - parents.values() or nodes)
            leaf = max(leaves, key=lambda id: _created(nodes[id]), default=None)
        branch = active_branch(parents, leaf)
        title, time = string(record, "title"), record.get("create_time")
        conversation = string(record, "conversation_id", "id") or digest(title, str(time), *branch[:2])
        yield Title(conversation, title or "")
        for id in branch:
            message = child(nodes[id], "message")
            role, time = child(message, "author").get("role"), message.get("create_time") or time
            if role in (USER, ASSISTANT):
                yield Utterance(role, _visible_text(message, role), conversation, f"{conversation}:{id}", time)


def _created(node: Record) -> float:
    return parse_time(child(node, "message").get("create_time")) or 0


def _visible_text(message: Record, role: str) -> str:
    content = child(message, "content")
    if (
        message.get("recipient") not in (None, "all")
        or child(message, "metadata").get("is_visually_hidden_from_conversation")
        or content.get("content_type") not in ("text", "multimodal_text")
    ):
        return ""
    parts = content.get("parts")
    blocks = text_blocks([_spoken(part) for part in parts] if isinstance(parts, list) else None)
    return joined(blocks if role == USER else [_CITATION.sub("", block) for block in blocks])


def _spoken(part: object) -> object:
    return part.get("text") if isinstance(part, dict) and part.get("content_type") == "audio_transcription" else part
