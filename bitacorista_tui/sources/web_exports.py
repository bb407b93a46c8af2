"""The data exports of ChatGPT and Claude.ai: `conversations.json`, where a chat is a tree of edits and retries."""

import re
from collections.abc import Iterable

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, speaker, string, text_blocks, unique_id
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, digest, joined
from bitacorista_tui.sources.times import parse_time

_CITATION = re.compile(r"(?<! ) *(?:\ue200\w*cite\ue202[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】)|[\ue203\ue204]")


class ChatGPT(RecordReader):
    def read(self, record: Record) -> Iterable[Said]:
        nodes = {id: node for id, node in (record.get("mapping") or {}).items() if isinstance(node, dict)}
        parents = {id: string(node, "parent") for id, node in nodes.items()}
        leaf = string(record, "current_node")
        if leaf not in nodes:
            leaves = sorted(nodes.keys() - parents.values() or nodes)
            leaf = max(leaves, key=lambda id: _created(nodes[id]), default=None)
        branch = _active_branch(parents, leaf)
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


class ClaudeAi(RecordReader):
    def read(self, record: Record) -> Iterable[Said]:
        messages = objects(record.get("chat_messages"))
        title = string(record, "name")
        conversation = string(record, "uuid") or digest(title, string(record, "created_at"), str(messages[:1]))
        yield Title(conversation, title or "")
        for message in _shown(messages, string(record, "current_leaf_message_uuid")):
            if role := speaker(message.get("sender")):
                text = joined(text_blocks(message.get("content") or message.get("text")))
                id = unique_id(string(message, "uuid"), conversation)
                yield Utterance(role, text, conversation, id, message.get("created_at") or record.get("created_at"))


def _shown(messages: list[Record], leaf: str | None) -> list[Record]:
    """The active branch. Older exports have no parent links, and list only that."""
    by_id = {id: message for message in messages if (id := string(message, "uuid"))}
    parents = {id: string(message, "parent_message_uuid") for id, message in by_id.items()}
    if not any(parents.values()):
        return messages
    if leaf not in by_id:
        inner = set(parents.values())
        leaf = max(reversed(by_id), key=lambda id: (parse_time(by_id[id].get("created_at")) or 0, id not in inner))
    return [by_id[id] for id in _active_branch(parents, leaf)]


def _active_branch(parents: dict[str, str | None], leaf: str | None) -> list[str]:
    """The ids from the root of a tree of messages down to `leaf`. A cycle ends the walk."""
    path: dict[str, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))
