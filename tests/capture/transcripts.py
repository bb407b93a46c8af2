"""Builds small transcripts, as each client writes them."""

import io
import json
from pathlib import Path

from bitacorista_tui.sources.files import Found, from_stream
from bitacorista_tui.sources.reading import SourceReader

SAMPLES = Path(__file__).parent / "samples"
TIME = "2026-08-11T09:00:00.000Z"


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude(role, content, uuid=None, session="chat", cwd="/demo", **more):
    message = {"role": role, "content": content}
    fields = {"uuid": uuid or str(content)[:40], "sessionId": session, "cwd": str(cwd), "timestamp": TIME}
    return {"type": role, **fields, "message": message, **more}


def claude_chat(*texts, **more):
    """The texts are the user's and the assistant's by turns."""
    roles = ("user", "assistant")
    return jsonl(*(claude(roles[n % 2], text, f"{n}-{text[:30]}", **more) for n, text in enumerate(texts)))


def codex(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def codex_turn(turn_id, prompt, reply):
    return [
        codex("event_msg", type="task_started", turn_id=turn_id.ljust(36, "0")),
        codex("event_msg", type="user_message", message=prompt),
        codex("event_msg", type="agent_message", message=reply),
    ]


def gemini(id, kind, content, **more):
    return {"id": id, "timestamp": TIME, "type": kind, "content": content, **more}


def reading(content, name="chat"):
    return SourceReader(from_stream(io.BytesIO(content if isinstance(content, bytes) else content.encode()), name))


def read(content):
    return [(turn.user, turn.assistant) for turn in reading(content)]


def resume(memory, path):
    return memory.capture.take([Found(path, "any", 0, 0)])


def stored(memory):
    return [(exchange.user, exchange.assistant) for exchange in memory.log.every()]


def write(path, text, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8", newline="") as file:
        file.write(text)
    return path
