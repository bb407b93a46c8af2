"""Runs a command beside a scripted model server on loopback: `server.py SCRIPT LOG COMMAND...`.

It is started inside a network namespace of its own. SCRIPT is JSON: `turns` answers, in order, the requests that offer
the tool `marker`, each with text or a tool call; `otherwise` answers the rest, such as requests for a title.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

PORT = 8123
NUMBERS = count(1)


def anthropic(answer, id):
    if isinstance(answer, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    else:
        block, stop = {"type": "tool_use", "id": f"toolu_{id}", "name": answer["name"], "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(answer["input"])}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(answer, id):
    if isinstance(answer, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    elif isinstance(answer["input"], str):
        item = {"type": "custom_tool_call", "call_id": f"call_{id}", **answer}
    else:
        arguments = json.dumps(answer["input"])
        item = {"type": "function_call", "call_id": f"call_{id}", "name": answer["name"], "arguments": arguments}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    return [
        {"type": "response.created", "response": {"id": f"resp_{id}"}},
        {"type": "response.output_item.done", "item": {"id": f"item_{id}", **item}},
        {"type": "response.completed", "response": {"id": f"resp_{id}", "usage": usage}},
    ]


def gemini(answer, id):
    is_text = isinstance(answer, str)
    part = {"text": answer} if is_text else {"functionCall": {"name": answer["name"], "args": answer["input"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 100, "totalTokenCount": 110}}]


def chat_completions(answer, id):
    if isinstance(answer, str):
        delta, stop = {"content": answer}, "stop"
    else:
        function = {"name": answer["name"], "arguments": json.dumps(answer["input"])}
        delta = {"tool_calls": [{"index": 0, "id": f"call_{id}", "type": "function", "function": function}]}
        stop = "tool_calls"
    choices = [{"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": stop}]
    return [*({"id": id, "choices": [{"index": 0, **choice}]} for choice in choices), "[DONE]"]


PROTOCOLS = {
    "/messages": anthropic,
    "/responses": responses,
    "enerateContent": gemini,
    "/completions": chat_completions,
}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])).decode(), self.path.partition("?")[0]
        protocol = next((protocol for end, protocol in PROTOCOLS.items() if path.endswith(end)), None)
        if protocol is None:
            return self.answer("application/json", json.dumps({"input_tokens": 100, "totalTokens": 100}))
        is_turn = bool(script["marker"]) and script["marker"] in body
        with log.open("a") as file:
            print(json.dumps({"is_turn": is_turn, "body": json.loads(body)}), file=file)
        answer = script["turns"].pop(0) if is_turn and script["turns"] else script["otherwise"]
        if plan_file := re.search(r"/[\w./-]*/plans/[\w-]+\.md", body):  # Claude Code makes its name up
            answer = json.loads(json.dumps(answer).replace("PLAN_FILE", plan_file[0]))
        events = protocol(answer, f"{log.stem}{next(NUMBERS)}")
        if path.endswith(":generateContent"):
            return self.answer("application/json", json.dumps(events[0]))
        return self.answer("text/event-stream", "".join(map(spelled, events)))

    def answer(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def spelled(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


if __name__ == "__main__":
    script, log = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Model).serve_forever, daemon=True).start()
    sys.exit(subprocess.run(sys.argv[3:]).returncode)
