"""Gemini CLI's chats: `~/.gemini/tmp/<project>/chats/session-*.jsonl`, or `.json` in older versions.

A later record may rewrite or take back any earlier message, so nothing is settled before the end of the file.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, parsed, speaker, string, unique_id
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, joined
from bitacorista_tui.sources.tools import changed_by, dialog
from bitacorista_tui.sources.typed import typed_in_prompt

_NUDGE = "Please continue."
_SYNTHETIC_REPLY = "Got it. Thanks for the additional context!"
_DIALOGS = ("ask_user", "exit_plan_mode")
_KEPT_CALLS = (*_DIALOGS, "write_file")


class Gemini(RecordReader):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self._session: str | int = 0
        self._title = self._prompt = ""
        self._subagent = False
        self._messages: dict[str, Utterance] = {}  # noise too, with no text: a rewind may name it
        self._calls: dict[str, list[Record]] = {}  # by message
        self._outputs: dict[str | None, str] = {}  # of dialogs, by call

    def read(self, record: Record) -> Iterable[Utterance]:
        if "$rewindTo" in record:
            self._rewind(str(record["$rewindTo"]))
        elif "type" in record:
            self._put(record)
        else:
            self._update(child(record, "$set") or record, is_snapshot="$set" in record)
        return ()

    def finish(self) -> Iterator[Said]:
        yield Title(self._session, self._title)
        plan = ""  # the last Markdown file that it wrote
        for place, message in () if self._subagent else self._messages.items():
            yield message
            for call in self._calls.get(place, ()):
                given, output = child(call, "args"), self._outputs.get(string(call, "id"), "")
                at = message._replace(id=f"{message.id}:{call.get('id')}", time=call.get("timestamp") or message.time)
                if call["name"] == "ask_user":
                    for number, question in enumerate(objects(given.get("questions"))):
                        yield from dialog(at, question, child(parsed(output), "answers").get(str(number)))
                elif call["name"] == "exit_plan_mode":
                    yield at._replace(text=plan)
                    yield at._replace(role=USER, text=joined([output.partition("User feedback:")[2]]), files=())
                elif (string(given, "file_path") or "").endswith(".md"):
                    plan = joined([string(given, "content") or ""])

    def _update(self, fields: Record, is_snapshot: bool) -> None:
        self._session = string(fields, "sessionId") or self._session
        self._title = string(fields, "summary") or self._title
        self._subagent |= fields.get("kind") == "subagent"
        records = objects(fields.get("messages"))
        if is_snapshot and records:
            # It repeats the history, at times under new ids.
            said = {(message.role, message.text) for message in self._messages.values()}
            records = [r for r in records if string(r, "id") not in self._messages and _speech(r) not in said]
        for record in records:
            self._put(record)

    def _put(self, record: Record) -> None:
        id, calls = string(record, "id"), objects(record.get("toolCalls"))
        place = id or f"#{len(self._messages)}"
        role, text = _speech(record)
        if role == USER and text and place not in self._messages:
            # When a hook sends the assistant back, the retry shows the last prompt again, and sends something else.
            text, self._prompt = "" if text == self._prompt and text not in _text(record.get("content")) else text, text
        done = [call for call in calls if call.get("status") not in ("error", "cancelled")]
        files = tuple(path for call in done for path in changed_by(call.get("name"), call.get("args")))
        message = Utterance(role, text, self._session, unique_id(id, self._session), record.get("timestamp"))
        self._messages[place] = self._messages.get(place, message)._replace(text=text, files=files)
        self._calls[place] = [{**call, "result": None} for call in calls if call.get("name") in _KEPT_CALLS]
        for part in objects(record.get("content")) + [part for call in calls for part in objects(call.get("result"))]:
            if (response := child(part, "functionResponse")).get("name") in _DIALOGS:
                self._outputs[string(response, "id")] = string(child(response, "response"), "output", "error") or ""

    def _rewind(self, target: str) -> None:
        if target not in self._messages:
            return
        self._prompt = ""
        for id in reversed(self._messages):
            self._messages[id] = self._messages[id]._replace(rewound=True)
            if id == target:
                break


def _speech(record: Record) -> tuple[str, str]:
    role = speaker(record.get("type"))
    if role == USER:
        words = typed_in_prompt(_text(record.get("displayContent")) or _text(record.get("content")))
        return USER, "" if words == _NUDGE else words
    text = joined([_text(record.get("content"))]) if role == ASSISTANT else ""
    return ASSISTANT, "" if text == _SYNTHETIC_REPLY else text


def _text(content: Any) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) and not part.get("thought") else part for part in parts)
    strings = (text for text in texts if isinstance(text, str))
    return "".join(f"\n{text}" if text.startswith("<hook_context>") else text for text in strings)
