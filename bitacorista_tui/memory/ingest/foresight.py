"""Runs the detector one batch ahead of a long ingest, on another core, while this process stores.

It is only a short cut: whatever the helper process has not answered, the log detects by itself.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from bitacorista_tui.memory.ingest.log import Foreseen
from bitacorista_tui.memory.intake import clean

Question = tuple[str, str | None]  # a prompt, and the reply before it

# Not `multiprocessing`, which would run the caller's script again and leave its workers behind after a `kill -9`.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Foresight:
    """Take each answer before asking again, so that neither side waits on a full pipe."""

    def __init__(self, project: bool, packs: Sequence[str]) -> None:
        self._options = {"project": project, "packs": packs}
        command, pipe = [sys.executable, "-I", "-c", _START, *sys.path], subprocess.PIPE
        self._helper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def ask(self, questions: list[Question]) -> None:
        assert self._helper.stdin
        with suppress(OSError):
            pickle.dump((questions, self._options), self._helper.stdin)
            self._helper.stdin.flush()

    def answer(self) -> Foreseen:
        assert self._helper.stdout
        try:
            return dict(pickle.load(self._helper.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            self._helper.kill()
            return {}

    def close(self) -> None:
        with suppress(OSError), self._helper:
            self._helper.kill()


def serve() -> None:
    """The helper's life, which ends with its input."""
    from bitacorista_tui.judge.statements import detect

    with suppress(EOFError):
        while True:
            questions, options = pickle.load(sys.stdin.buffer)
            cleaned = {(clean(user) or "", clean(before)) for user, before in questions}
            pickle.dump({question: detect(*question, **options) for question in cleaned}, sys.stdout.buffer)
            sys.stdout.buffer.flush()
