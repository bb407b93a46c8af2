"""Long work, with its progress. Its threads only set attributes, which the console reads on its next tick."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import wording
from bitacorista_tui.system.worker import Stop, Tell, Worker

NICENESS = 10
PAUSE = 0.005  # seconds between an import's transactions, in which a waiting verdict gets the lock


class Job:
    """It runs in a process of its own, so that it holds neither the interpreter nor the console's memory."""

    def __init__(self, memory: Memory, name: str, argument: Any = None) -> None:
        self.memory, self.name, self.argument = memory, name, argument
        self.done = self.total = self.tokens = 0
        self.stopped = False
        self._halt: Callable[[], object] = lambda: None

    def run(self) -> Any:
        """Blocks until it ends. The result is None if it was stopped."""
        memory = self.memory
        with Worker(_work, memory.path, memory.folder, wording.spoken(), self.name, self.argument) as worker:
            self._halt_with(worker.stop)  # at once, even if it is stuck on the network: the store survives that
            for done, total in worker:
                self.done, self.total = done, total
            return worker.result

    def stop(self) -> None:
        self.stopped = True
        self._halt()

    def _halt_with(self, halt: Callable[[], object]) -> None:
        self._halt = halt
        if self.stopped:
            halt()


class DistilJob(Job):
    """It runs in a thread: it mostly waits, and has to end its reader and keep what was paid for."""

    def run(self) -> Any:
        self._halt_with((stop := threading.Event()).set)
        return self.memory.distil.run(self._advance, stop)

    def _advance(self, done: int, total: int, tokens: int) -> None:
        self.done, self.total, self.tokens = done, total, tokens


def _work(tell: Tell, stop: Stop, path: str, folder: str | None, language: str, name: str, argument: Any) -> object:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    wording.speak(language)

    def progress(done: int, total: int) -> None:
        tell((done, total))
        if name in ("take", "import"):
            time.sleep(PAUSE)

    with Memory(path, folder=folder) as memory:
        match name:
            case "take":
                return memory.capture.take(memory.capture.discover(unread=True), progress, stop).as_json()
            case "import":
                return memory.capture.ingest([argument], progress, stop).as_json()
            case "paste":
                return memory.capture.ingest_text(argument).as_json()
            case "trust":
                memory.capture.trust(argument, stop)
            case "rescan":
                return tuple(map(len, memory.rescan.apply(progress)))
            case "fetch":
                memory.search.fetch_model(progress, stop)
            case "index":
                memory.search.index(progress, stop, background=True)
            case "tidy":
                memory.episodes.catch_up(pause=PAUSE)
                memory.facts.keep_to_budget()
    return None
