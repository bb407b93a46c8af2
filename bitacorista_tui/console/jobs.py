"""Long work runs in a process of its own, so that it holds neither the interpreter nor the console's memory.

The console writes one line of JSON, the request, and reads lines back: progress, then a result or a failure.
A job stops when that pipe closes, so it never outlives its console.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.facade import Memory

Progress = Callable[[int, int], None]
Stop = Callable[[], bool]
NICENESS = 10


class Job:
    """The console's end."""

    def __init__(self, memory: Memory, name: str, argument: str = "") -> None:
        self.name = name
        self.done = self.total = 0
        self.stopped = False
        self._request = [memory.path, memory.folder, os.getcwd(), name, argument]
        self._process: subprocess.Popen[bytes] | None = None

    def run(self) -> Any:
        """Blocks until it ends. The result is None if it was stopped."""
        # `-m` imports from the current folder, which must not be a repository that someone else wrote.
        command, installed_in = [sys.executable, "-m", __name__], Path(__file__).parents[2]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=installed_in, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
            self._process = process
            assert process.stdin and process.stdout
            if self.stopped:
                process.terminate()
            with suppress(OSError), open(process.stdin.fileno(), "wb", closefd=False) as requests:  # it may have ended
                requests.write(json.dumps(self._request).encode() + b"\n")
            last: dict[str, Any] = {}
            for last in (json.loads(line) for line in process.stdout if line.endswith(b"\n")):
                self.done, self.total = last.get("progress", (self.done, self.total))
        if self.stopped or "result" in last:
            return None if self.stopped else last["result"]
        raise Refusal(last.get("failure") or f"The background work ended early, with code {process.returncode}.")

    def stop(self) -> None:
        """At once, even if it is stuck on the network. The store and the download both survive that."""
        self.stopped = True
        if self._process:
            self._process.terminate()


def _work(memory: Memory, name: str, argument: str, progress: Progress, stop: Stop) -> object:
    match name:
        case "take":
            return memory.capture.take(memory.capture.discover(unread=True), progress, stop).as_json()
        case "import":
            return memory.capture.ingest([argument], progress, stop).as_json()
        case "paste":
            return memory.capture.ingest_text(argument).as_json()
        case "fetch":
            memory.search.fetch_model(progress, stop)
            return True
        case "index":
            return memory.search.index(progress, stop, background=True)
        case "tidy":
            memory.episodes.crystallise(pause=0.01)
            memory.facts.keep_to_budget()
            return True
    raise ValueError(name)


def _serve() -> None:
    path, folder, cwd, name, argument = json.loads(sys.stdin.buffer.readline())
    os.chdir(cwd)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    answers, sys.stdout = sys.stdout, sys.stderr
    listener = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    listener.start()

    def tell(**message: object) -> None:
        print(json.dumps(message), file=answers, flush=True)

    try:
        with Memory(path, folder=folder) as memory:
            tell(result=_work(memory, name, argument, lambda *at: tell(progress=at), lambda: not listener.is_alive()))
    except Exception as error:
        tell(failure=str(error) if isinstance(error, Refusal | OSError) else f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    _serve()
