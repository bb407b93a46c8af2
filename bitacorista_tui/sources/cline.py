"""Cline and Roo Code: what a task showed (`ui_messages.json`), and what it sent to the model."""

import re
from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.fields import Record, RecordReader, objects, parsed, string, text_blocks
from bitacorista_tui.sources.formats import CLINE_OPENINGS
from bitacorista_tui.sources.messages import ASSISTANT, USER, Utterance, digest, joined
from bitacorista_tui.sources.tools import asked, changed_by
from bitacorista_tui.sources.typed import inside

_REPLIES = ("text", "completion_result", "followup", "plan_mode_respond", "act_mode_respond")
_TYPED = ("task", "feedback", "answer", "user_message", "user_input")
# A tool's result may quote those tags, so only these results are searched for them.
_DIALOG_RESULT = re.compile(r"\[(?:ask_followup_question|attempt_completion|plan_mode_respond)\b")
_FEEDBACK = ("The user ", "[TASK RESUMPTION]", "<answer>", "<feedback>", *CLINE_OPENINGS[:3])
_TOOL = re.compile(r"^<(thinking|\w+_\w+)>(.*?)(?:</\1>|\Z)", re.MULTILINE | re.DOTALL)
_SPOKEN = {"attempt_completion": "result", "ask_followup_question": "question", "plan_mode_respond": "response"}


class ClineTask(RecordReader):
    def read(self, record: Record) -> Iterator[Utterance]:
        kind, text, time = string(record, "say", "ask"), joined([string(record, "text") or ""]), record.get("ts")
        is_first, self.state["begun"] = not self.state, True
        place = Utterance(ASSISTANT, "", _task(self.path), f"{time}:{digest(text)}", time)
        if record.get("partial"):
            return
        if kind in ("task", "user_feedback") or (kind == "text" and is_first):
            yield place._replace(role=USER, text=text)
        elif kind in _REPLIES:
            question = parsed(text) if record["type"] == "ask" else None
            yield place._replace(text=asked(question) if question else text)
        elif kind == "tool":
            yield place._replace(files=changed_by(parsed(text).get("tool"), text))


class ClineMessages(RecordReader):
    """It looks like OpenAI-style messages, but tools' results come as the user's."""

    def read(self, record: Record) -> Iterator[Utterance]:
        for item in objects(record.get("messages")) or [record]:
            place = Utterance(ASSISTANT, "", _task(self.path), time=item.get("ts"))
            if item.get("role") == USER:
                yield place._replace(role=USER, text=joined(_typed(text_blocks(item.get("content")))))
                continue
            for text in text_blocks(item.get("content")):
                files = (changed_by(name, {"path": inside(body, "path")}) for name, body in _TOOL.findall(text))
                yield place._replace(text=joined([_TOOL.sub(_spoken, text)]), files=sum(files, ()))
            for call in objects(item.get("content")):
                yield place._replace(files=changed_by(call.get("name"), call.get("input")))


def _task(path: Path | None) -> str | int:
    """The name of its folder, if it is still in that."""
    return path.parent.name if path and path.parent.parent.name in ("tasks", "sessions") else 0


def _typed(blocks: list[str]) -> Iterator[str]:
    for before, block in zip(["", *blocks], blocks, strict=False):
        is_result = before.endswith("Result:") and not _DIALOG_RESULT.match(before)
        if _DIALOG_RESULT.match(block) or block.startswith("The user " if is_result else _FEEDBACK):
            yield inside(block, *_TYPED)


def _spoken(element: re.Match[str]) -> str:
    return inside(element[2], _SPOKEN[element[1]]) if element[1] in _SPOKEN else ""
