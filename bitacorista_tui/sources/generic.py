"""JSON that people write themselves: OpenAI-style messages, pairs of a prompt and its reply, and notes."""

from collections.abc import Iterable
from pathlib import Path

from bitacorista_tui.sources.fields import OPENAI_TEXT, Record, RecordReader, speaker, string, text_blocks, unique_id
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, digest, joined

_TIME = ("timestamp", "created_at", "createdAt", "created", "create_time", "datetime", "date", "time", "ts")
_CONVERSATION = ("conversation_id", "session_id")


class OpenAiMessages(RecordReader):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self._chats = 0

    def read(self, record: Record) -> Iterable[Said]:
        whole_chat = "messages" in record
        self._chats += whole_chat
        conversation = string(record, *_CONVERSATION) or self._chats
        yield Title(conversation, string(record, "title") or "")
        for item in record["messages"] if whole_chat else [record]:
            if isinstance(item, dict) and (role := speaker(item.get("role"))):
                text = joined(text_blocks(item.get("content") or item.get("text"), OPENAI_TEXT))
                if id := unique_id(string(item, "id"), conversation):
                    id += f":{digest(text)}"  # nothing says that such ids are not reused
                yield Utterance(role, text, conversation, id, _time_of(item) or _time_of(record))
        self._chats += whole_chat


class Pairs(RecordReader):
    def read(self, record: Record) -> Iterable[Utterance]:
        user = joined(text_blocks(record.get(USER) or record.get("user_msg")))
        reply = joined(text_blocks(record.get(ASSISTANT) or record.get("asst_msg")))
        if not user and not reply:
            raise ValueError("neither a prompt nor a reply")
        conversation, time = string(record, *_CONVERSATION) or 0, _time_of(record)
        return [Utterance(USER, user, conversation, time=time), Utterance(ASSISTANT, reply, conversation, time=time)]


class NoteRecords(RecordReader):
    def read(self, record: Record) -> Iterable[Utterance]:
        return [Utterance(USER, joined([record["text"]]), time=_time_of(record))]


def _time_of(record: Record) -> object:
    return next(filter(None, map(record.get, _TIME)), None)
