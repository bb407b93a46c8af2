"""JSON that people write themselves: OpenAI-style messages, and pairs of a prompt and its reply."""

from collections.abc import Iterable
from pathlib import Path

from bitacorista_tui.sources.messages import (
    ASSISTANT,
    USER,
    Record,
    RecordReader,
    Said,
    Title,
    Utterance,
    digest,
    joined,
    speaker,
    string,
    text_blocks,
    unique_id,
)

_TEXT_PARTS = ("text", "input_text", "output_text")
_TIME = ("timestamp", "created_at", "createdAt", "created", "create_time", "datetime", "date", "time", "ts")
_CONVERSATION = ("conversation_id", "session_id")


class OpenAiMessages(RecordReader):
    client = "openai"

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self._chats = 0

    @staticmethod
    def recognises(record: Record) -> bool:
        messages = record["messages"] if isinstance(record.get("messages"), list) else [record]
        return any(isinstance(item, dict) and "role" in item and item.keys() & {"content", "text"} for item in messages)

    def read(self, record: Record) -> Iterable[Said]:
        whole_chat = "messages" in record
        self._chats += whole_chat
        conversation = string(record, *_CONVERSATION) or self._chats
        yield Title(conversation, string(record, "title") or "")
        for item in record["messages"] if whole_chat else [record]:
            if isinstance(item, dict) and (role := speaker(item.get("role"))):
                text = joined(text_blocks(item.get("content") or item.get("text"), _TEXT_PARTS))
                if id := unique_id(string(item, "id"), conversation):
                    id += f":{digest(text)}"  # nothing says that such ids are not reused
                yield Utterance(role, text, conversation, id, time_of(item) or time_of(record))
        self._chats += whole_chat


class Pairs(RecordReader):
    client = "pairs"

    @staticmethod
    def recognises(record: Record) -> bool:
        # Many kinds of log have a `user` field, which is a name.
        return bool(record.keys() & {"user_msg", "asst_msg", ASSISTANT}) or record.keys() == {USER}

    def read(self, record: Record) -> Iterable[Utterance]:
        user = joined(text_blocks(record.get(USER) or record.get("user_msg")))
        reply = joined(text_blocks(record.get(ASSISTANT) or record.get("asst_msg")))
        if not user and not reply:
            raise ValueError("neither a prompt nor a reply")
        conversation, time = string(record, *_CONVERSATION) or 0, time_of(record)
        return [Utterance(USER, user, conversation, time=time), Utterance(ASSISTANT, reply, conversation, time=time)]


def time_of(record: Record) -> object:
    return next(filter(None, map(record.get, _TIME)), None)
