"""Stopping a reply at once. A blocked socket cannot be interrupted, so another thread waits on it."""

import queue
import threading
from collections.abc import Generator
from contextlib import closing, suppress

from bitacorista_tui.llm.protocol import Cancelled
from bitacorista_tui.system.wording import t

POLL_SECONDS = 0.05


def interruptibly(stream: Generator[str, None, None], stop: threading.Event) -> Generator[str, None, None]:
    """The same pieces and failures, until `stop` is set, which raises `Cancelled`."""
    arrivals: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def receive() -> None:
        try:
            with closing(stream):
                for piece in stream:
                    if abandoned.is_set():
                        return
                    arrivals.put(piece)
            arrivals.put(None)
        except Exception as error:
            arrivals.put(error)

    if not stop.is_set():
        threading.Thread(target=receive, name="llm", daemon=True).start()
    try:
        while not stop.is_set():
            with suppress(queue.Empty):
                if (arrival := arrivals.get(timeout=POLL_SECONDS)) is None:
                    return
                if isinstance(arrival, Exception):
                    raise arrival
                yield arrival
        raise Cancelled(t("The reply was cancelled."))
    finally:
        abandoned.set()
