"""Claude.ai's data export: `conversations.json`."""

from collections.abc import Iterable

from bitacorista_tui.sources.messages import (
    Record,
    RecordReader,
    Said,
    Title,
    Utterance,
    active_branch,
    digest,
    joined,
    objects,
    speaker,
    string,
    text_blocks,
    unique_id,
)
from bitacorista_tui.sources.times import parse_time


class ClaudeAi(RecordReader):
    client = "claude-ai"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "chat_messages" in record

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
    return [by_id[id] for id in active_branch(parents, leaf)]
