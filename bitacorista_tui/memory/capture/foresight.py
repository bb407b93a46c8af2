"""Runs the detector ahead of a long ingest, on the other cores, while this process stores.

It is only a short cut: whatever a helper process has not answered, the log detects by itself.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from bitacorista_tui.memory.intake import clean
from bitacorista_tui.memory.log import Foreseen

MOST_HELPERS = 2  # by then, storing is the slower side

Question = tuple[str, str | None]  # a prompt, and the reply before it

# Not `multiprocessing`, which would run the caller's script again and leave its workers behind after a `kill -9`.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Foresight:
    """Each helper has one batch at a time, so neither side ever waits on a full pipe."""

    def __init__(self, project: bool, packs: Sequence[str]) -> None:
        self._options = {"project": project, "packs": packs}
        self._idle: deque[subprocess.Popen[bytes]] = deque()
        self._busy: deque[subprocess.Popen[bytes]] = deque()
        cores = os.cpu_count() or 1
        command = [sys.executable, "-I", "-c", _START, *sys.path]
        with suppress(OSError):
            for _ in range(min(cores, MOST_HELPERS) if cores > 1 else 0):
                pipe = subprocess.PIPE
                self._idle.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL))
        self.size = len(self._idle)

    def ask(self, questions: list[Question]) -> None:
        self._busy.append(helper := self._idle.popleft())
        assert helper.stdin
        with suppress(OSError):
            pickle.dump((questions, self._options), helper.stdin)
            helper.stdin.flush()

    def answer(self) -> Foreseen:
        """To the oldest batch that is still unanswered."""
        self._idle.append(helper := self._busy.popleft())
        assert helper.stdout
        try:
            return dict(pickle.load(helper.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            helper.kill()
            return {}

    def close(self) -> None:
        for helper in (*self._idle, *self._busy):
            with suppress(OSError), helper:
                helper.kill()


def serve() -> None:
    """A helper's life, which ends with its input."""
    from bitacorista_tui.detect import detect

    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        questions, options = pickle.load(sys.stdin.buffer)
        cleaned = {(clean(user) or "", clean(before)) for user, before in questions}
        pickle.dump({question: detect(*question, **options) for question in cleaned}, sys.stdout.buffer)
        sys.stdout.buffer.flush()
