"""GitHub Copilot: its chat sessions in VS Code, and the event logs of its command line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, string, text_blocks
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, joined
from bitacorista_tui.sources.tools import changed_by, dialog
from bitacorista_tui.sources.typed import typed_in, typed_in_prompt

_WHOLE, _SET, _APPEND, _DELETE = range(4)
_EDITS = ("textEditGroup", "notebookEditGroup")
_EMPTY_FENCE = re.compile(r"^(`{3,})\w*\s+\1$", re.MULTILINE)  # where an edit was shown


class CopilotChat(RecordReader):
    """One object or, in newer versions, a log of changes to it."""

    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self._session: Record = {}

    def read(self, record: Record) -> Iterable[Utterance]:
        if record.get("kind", _WHOLE) == _WHOLE:
            self._session = child(record, "v") or record
            return ()
        *path, last = record["k"]
        holder: Any = self._session
        for step in path:
            holder = holder[step]
        if record["kind"] == _SET:
            holder[last] = record.get("v")
        elif record["kind"] == _APPEND:
            before = holder.get(last) if isinstance(holder, dict) else holder[last]
            holder[last] = (before or [])[: record.get("i")] + (record.get("v") or [])
        elif record["kind"] == _DELETE:
            holder[last] = None
        return ()

    def finish(self) -> Iterator[Said]:
        chat = string(self._session, "sessionId") or 0
        yield Title(chat, string(self._session, "customTitle") or "")
        for request in objects(self._session.get("requests")):
            time = request.get("timestamp") or self._session.get("creationDate")
            if not (request.get("confirmation") or request.get("isSystemInitiated")):  # a button wrote it
                words = typed_in_prompt(string(child(request, "message"), "text") or "")
                yield Utterance(USER, words, chat, string(request, "requestId"), time)
            items = objects(request.get("response"))
            edited = [child(item, "uri") for item in items if item.get("kind") in _EDITS]
            files = tuple(filter(None, (string(uri, "fsPath", "path") for uri in edited)))
            reply = joined(_EMPTY_FENCE.split("".join(map(_shown, items)))[::2])
            yield Utterance(ASSISTANT, reply, chat, time=time, files=files)


def _shown(item: Record) -> str:
    if item.get("kind") == "inlineReference":
        target = child(item, "inlineReference")
        path = string(child(target, "uri") or target, "path") or ""
        return string(item, "name") or string(target, "name") or PurePosixPath(path).name
    if item.get("kind") == "markdownContent":
        return string(child(item, "content"), "value") or ""
    return "" if "kind" in item else string(item, "value") or ""


class CopilotCli(RecordReader):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self._calls: dict[str | None, tuple[object, Any]] = {}

    def read(self, record: Record) -> Iterator[Said]:
        kind, data, state = record.get("type"), child(record, "data"), self.state
        if kind == "session.start":
            state.update(session=string(data, "sessionId"), cwd=string(child(data, "context"), "cwd"))
        if data.get("parentToolCallId") or record.get("agentId"):  # a subagent's
            return
        chat, id, text = state.get("session") or 0, string(record, "id"), joined(text_blocks(data.get("content")))
        place = Utterance(ASSISTANT, "", chat, id and f"{chat}:{id}", record.get("timestamp"))
        if kind == "user.message" and data.get("source") in (None, "user"):
            yield place._replace(role=USER, text=typed_in(text), resumes=bool(id))
        elif kind == "assistant.message":
            for call in objects(data.get("toolRequests")):
                self._calls[string(call, "toolCallId")] = call.get("name"), call.get("arguments")
            yield place._replace(text=text)
        elif kind == "session.title_changed":
            yield Title(chat, string(data, "title") or "")
        elif kind == "tool.execution_start":
            self._calls[string(data, "toolCallId")] = data.get("toolName"), data.get("arguments")
        elif kind == "tool.execution_complete" and data.get("success", True):
            name, given = self._calls.pop(string(data, "toolCallId"), (None, None))
            answer = string(child(data, "result"), "content") or ""
            if name == "ask_user" and answer.startswith(("User selected: ", "User responded: ")):
                yield from dialog(place, given, answer)
            yield place._replace(files=changed_by(name, given, state.get("cwd")))
