"""Codex's rollouts: `~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl`.

A message is normally written twice: as an event, which is what the screen showed, and as an item, which is what the
model saw. We read the events, and the items only if there are none.
"""

import glob
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from bitacorista_tui.sources import json_stream
from bitacorista_tui.sources.fields import (
    OPENAI_TEXT,
    Record,
    RecordReader,
    child,
    objects,
    parsed,
    string,
    text_blocks,
    unique_id,
)
from bitacorista_tui.sources.files import sources_in
from bitacorista_tui.sources.messages import ASSISTANT, USER, Rewind, Said, Title, Utterance, digest, joined
from bitacorista_tui.sources.tools import changed_by, dialog, placed, replies_in
from bitacorista_tui.sources.typed import typed_in

_ROLES = {"user_message": USER, "UserMessage": USER, "agent_message": ASSISTANT, "AgentMessage": ASSISTANT}


class Codex(RecordReader):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self.state = {"thread": 0, "scope": "", "position": 0, "started": None, "stream": None, "subagent": False}
        self._items: list[tuple[Record, object, str]] = []
        self._questions: dict[str | None, list[Record]] = {}  # by call

    def read(self, record: Record) -> Iterator[Said]:
        kind, payload, time = record.get("type"), child(record, "payload"), record.get("timestamp")
        if self.state["subagent"]:
            return
        self._enter(string(payload, "turn_id"))
        if kind == "event_msg":
            yield from self._event(payload, time)
        elif kind == "session_meta" or (kind is None and "id" in record):
            yield from self._header(payload or record, time)
        elif kind == "message":  # the earliest files have no events and no envelopes
            yield from self._message(record.get("role"), record.get("content"), time)
        elif kind == "response_item" and self.state["stream"]:
            yield from self._call(payload, time)
        elif kind == "response_item" and payload.get("type") == "message":
            self._items.append((payload, time, self.state["scope"]))

    def _titles(self) -> Iterator[Title]:
        """Codex lists the names of threads in a file of their own."""
        with suppress(OSError), (self._root().parent / "session_index.jsonl").open("rb") as index:
            for line in index:
                if self.state["thread"] and self.state["thread"].encode(errors="replace") in line:
                    yield Title(self.state["thread"], string(parsed(line), "thread_name") or "")

    def finish(self) -> Iterator[Said]:
        yield from self._titles() if self.path else ()
        # Until there is a reply, the prompt's event may simply not be written yet.
        if self.state["stream"] or not any(item.get("role") == ASSISTANT for item, _, _ in self._items):
            return
        for item, time, scope in self._items:
            self._enter(scope)
            yield from self._message(item.get("role"), item.get("content"), time)

    def _header(self, header: Record, time: object) -> Iterator[Utterance]:
        if not self.state["position"]:  # a fork repeats the header of each ancestor, and is numbered as the oldest
            self._enter(string(header, "forked_from_id", "id"))
        if self.state["thread"]:
            return
        thread, is_subagent = string(header, "id"), "subagent" in child(header, "source")
        self.state.update(thread=thread or 0, started=time, subagent=is_subagent, cwd=string(header, "cwd"))
        if self.path and thread and (base := child(header, "history_base")):
            for earlier in sorted(self._root().rglob(f"rollout-*{glob.escape(thread)}*.jsonl*")):
                if earlier.name.partition(".")[0] < self.path.name.partition(".")[0]:
                    yield from _rewound(earlier, base)

    def _root(self) -> Path:
        assert self.path
        roots = (folder for folder in self.path.parents[:4] if folder.name in ("sessions", "archived_sessions"))
        return next(roots, self.path.parent)

    def _enter(self, scope: str | None) -> None:
        """Messages are numbered within their turn or, failing that, their thread: a fork's copies keep their ids."""
        if scope and scope != self.state["scope"]:
            self.state.update(scope=scope, position=0)

    def _place(self, id: object, time: object) -> Utterance:
        state = self.state
        id = f"{unique_id(state['scope'], state['thread'])}:{id}"
        return Utterance(ASSISTANT, "", state["thread"], id, time or state["started"])

    def _event(self, event: Record, time: object) -> Iterator[Said]:
        stream = "paginated" if event.get("type") == "item_completed" else "classic"
        body = child(event, "item") if stream == "paginated" else event
        kind, content = body.get("type", ""), body.get("message") or body.get("content")
        if kind == "thread_rolled_back":
            yield Rewind(int(event.get("num_turns", 1)))
        elif kind == "thread_name_updated":
            yield Title(self.state["thread"], string(body, "thread_name") or "")
        elif kind == "Plan":
            yield self._place(body.get("id"), time)._replace(text=joined(text_blocks(body.get("text"))))
        elif kind in ("FileChange", "patch_apply_end") and body.get("status", "completed") == "completed":
            listed = [change["path"] for change in objects(body.get("changes")) if "path" in change]
            paths = listed or child(body, "changes")
            yield self._place("", time)._replace(files=tuple(placed(path, self.state.get("cwd")) for path in paths))
        elif kind in _ROLES:
            # A thread may change from one style of event to the other, or write a message in both.
            words = digest(_ROLES[kind], joined(text_blocks(content, OPENAI_TEXT)))
            if stream == self.state["stream"] or words != self.state.get("last"):
                self.state.update(stream=stream, last=words)
                yield from self._message(_ROLES[kind], content, time)

    def _call(self, item: Record, time: object) -> Iterator[Utterance]:
        call, arguments = string(item, "call_id"), item.get("arguments") or item.get("input")
        if item.get("name") == "request_user_input":
            self._questions[call] = objects(parsed(arguments).get("questions"))
        elif "output" in item and call in self._questions:
            answers = child(parsed(item["output"]), "answers")
            for question in self._questions.pop(call):
                answer = child(answers, str(question.get("id"))).get("answers")
                yield from dialog(self._place(call, time), question, answer)
        elif files := changed_by(item.get("name"), arguments, self.state.get("cwd")):
            yield self._place(call, time)._replace(files=files)

    def _message(self, role: object, content: Any, time: object) -> list[Utterance]:
        blocks = text_blocks(content, OPENAI_TEXT)
        text = joined(map(typed_in, blocks) if role == USER else blocks)
        if role == USER and not text:
            return replies_in(joined(blocks), self._place(self.state["position"], time))
        if role not in (USER, ASSISTANT) or not text:
            return []
        self.state["position"] += 1
        place = self._place(f"{self.state['position']}:{digest(text)}", time)
        return [place._replace(role=str(role), text=text, resumes=role == USER)]


def _rewound(path: Path, base: Record) -> Iterator[Utterance]:
    """After a rewind, Codex goes on in a new file. These are the messages of an older one that it left behind."""
    reader = Codex(None)
    with next(sources_in(path)).open() as stream:
        for offset, record in json_stream.lines(stream):
            if not isinstance(record, dict):
                continue
            end = base.get("end_ordinal_exclusive" if "ordinal" in record else "end_byte_offset", math.inf)
            for message in reader.read(record):
                if isinstance(message, Utterance) and record.get("ordinal", offset) >= end:
                    yield message._replace(rewound=True, resumes=False)
