"""Runs a function in a process of its own, which sends values back as it goes and never outlives its parent.

Not `multiprocessing`, which would run the caller's script again and leave its workers behind after a `kill -9`.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Queue
from typing import IO, Any

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t

Tell = Callable[[Any], int]  # returns how many values the parent has yet to take, besides this one
Stop = Callable[[], bool]

# With -I, nothing is imported from the current folder, which may be a repository that someone else wrote.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_TOLD, _RETURNED, _FAILED = range(3)
_OBJECTS_BETWEEN_COLLECTIONS = 300_000  # at the default of 700, the same caches are walked again and again
_MOST_AHEAD = 6  # values told that the parent has not taken yet


class WorkerFailed(Refusal):
    """The function raised, or its process ended early."""


class Worker:
    """Starts `function(tell, stop, *arguments)` at once. The function is a module's, and all values are pickled.

    Iterating yields what the function passes to `tell`; after that, `result` is what it returned. Its `stop()` turns
    true if the parent goes. Use it in a `with` block, which ends the process.
    """

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.result: Any = None
        self.stopped = False
        pipe, paths = subprocess.PIPE, [path for path in sys.path if path]
        package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        command = [sys.executable, "-I", "-c", _START, *paths, package]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._request = pickle.dumps((function, arguments))
        threading.Thread(target=self._send, daemon=True).start()

    def __iter__(self) -> Iterator[Any]:
        assert self._process.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            kind, value = pickle.load(self._process.stdout)
            while kind == _TOLD:
                yield value
                kind, value = pickle.load(self._process.stdout)
            if kind == _FAILED:
                raise WorkerFailed(value)
            self.result = value
            return
        if not self.stopped:
            raise WorkerFailed(t("The background work ended early, with code {}.", self._process.wait()))

    def stop(self) -> None:
        """At once, from any thread. Iteration then ends with no result."""
        self.stopped = True
        self._process.terminate()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def _send(self) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it may have been stopped already
            self._process.stdin.write(self._request)
            self._process.stdin.flush()


def serve() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    function, arguments = pickle.load(sys.stdin.buffer)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    listener = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    listener.start()

    outbox: Queue[bytes] = Queue(_MOST_AHEAD)
    threading.Thread(target=_deliver, args=(outbox, answers), daemon=True).start()

    def tell(value: object) -> int:
        if not listener.is_alive():
            raise BrokenPipeError
        backlog = outbox.unfinished_tasks
        outbox.put(pickle.dumps((_TOLD, value)))
        return backlog

    try:
        outbox.put(pickle.dumps((_RETURNED, function(tell, lambda: not listener.is_alive(), *arguments))))
    except Exception as error:
        cause = str(error) if isinstance(error, Refusal | OSError) else f"{type(error).__name__}: {error}"
        outbox.put(pickle.dumps((_FAILED, cause)))
    outbox.join()


def _deliver(outbox: Queue[bytes], pipe: IO[bytes]) -> None:
    """A pipe holds little, so without this thread the function would wait whenever the parent is busy."""
    while True:
        with suppress(OSError):  # the parent has gone
            pipe.write(outbox.get())
            pipe.flush()
        outbox.task_done()
