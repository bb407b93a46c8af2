"""A clock that tests move, and an OpenAI-compatible server on loopback that follows a script."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import settings


class Clock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def memory(tmp_path, clock):
    with Memory(tmp_path / "memory.db", clock=clock) as memory:
        yield memory


@pytest.fixture
def eventually():
    def eventually(condition):
        for _ in range(3000):
            if result := condition():
                return result
            time.sleep(0.02)
        pytest.fail("It never happened.")

    return eventually


class ScriptedLlm(ThreadingHTTPServer):
    """Each request takes the next of `replies`: an HTTP status, a status and its error, or a list of steps.

    A step is a piece of text, a whole choice (dict), raw bytes, or an event to wait for.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.requests, self.keys = [], [], []
        self.stall = threading.Event()

    def says(self, *pieces, ending="stop"):
        self.replies.append([*pieces, {"delta": {}, "finish_reason": ending}])

    def handle_error(self, request, client_address):
        """A client that cancels hangs up, which is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.keys.append(self.headers["Authorization"])
        reply = self.server.replies.pop(0)
        if isinstance(reply, int):
            reply = reply, {"message": f"No, {self.headers['Authorization']}"}
        if isinstance(reply, tuple):
            self._begin(reply[0], "application/json")
            self.wfile.write(json.dumps({"error": reply[1]}).encode())
            return
        self._begin(200, "text/event-stream")
        for step in reply:
            if isinstance(step, threading.Event):
                step.wait()
                continue
            choice = {"delta": {"content": step}} if isinstance(step, str) else step
            data = step if isinstance(step, bytes) else json.dumps({"choices": [choice]}).encode()
            self.wfile.write(b"data: " + data + b"\n\n")
        self.wfile.write(b"data: [DONE]\n\n")

    def _begin(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def llm():
    with ScriptedLlm() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings.save(llm_provider="openai", llm_model="tiny", llm_url=f"http://127.0.0.1:{server.server_port}/v1")
        yield server
        server.stall.set()
        server.shutdown()
