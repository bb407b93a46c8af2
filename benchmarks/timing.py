"""Timing whole processes and warm calls."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
BETWEEN_SAMPLES = 0.25  # seconds
QUERIES = [
    "which database did we choose",
    "por qué descartamos la caché",
    "retry policy for failed uploads",
    "formato de las fechas en el informe",
    "how are passwords stored",
    "dark mode colours",
    "límite de tamaño de los archivos",
]


class Cost(NamedTuple):
    milliseconds: float
    megabytes: float | None = None  # peak resident memory, with that of its workers


def query(attempt: int) -> str:
    """Never the same text twice, so that no cache answers it."""
    return f"{QUERIES[attempt % len(QUERIES)]} {attempt}"


def message(attempt: int) -> str:
    return f"We decided to use Widget{attempt} for report {attempt}. Drop Gadget{attempt}, too slow."


def process(command: Sequence[object], stdin: str = "", codes: Sequence[int] = (0,)) -> Cost:
    """A child's peak memory starts at its parent's, so the process that calls this must stay small."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdin=given, stdout=subprocess.DEVNULL, stderr=errors)
        ended, samples = threading.Event(), [0]
        threading.Thread(target=_sample_memory, args=(child.pid, ended, samples), daemon=True).start()
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - started
        ended.set()
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in codes:
            errors.seek(0)
            sys.exit(f"{command} exited {child.returncode}: {errors.read().decode()[-600:]}")
    return Cost(1000 * elapsed, max(usage.ru_maxrss * BYTES_PER_RSS_UNIT, *samples) / 1e6)


def _sample_memory(pid: int, ended: threading.Event, samples: list[int]) -> None:
    """The system's own peak is that of the largest process, and not the sum of those that ran together."""
    while not ended.wait(BETWEEN_SAMPLES):
        samples.append(_resident_bytes(pid))


def _resident_bytes(pid: int) -> int:
    """Of a process and all its descendants. It is 0 where there is no /proc."""
    total = 0
    with suppress(OSError):  # it may end at any moment
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_resident_bytes(int(child)) for child in children.read_text().split())
    return total


def typical(measure: Callable[[int], Cost], runs: int) -> Cost:
    """The median time and the highest memory, after one run that is not counted."""
    costs = [measure(attempt) for attempt in range(runs + 1)][1:]
    return Cost(
        statistics.median(cost.milliseconds for cost in costs), max(cost.megabytes or 0 for cost in costs) or None
    )


def in_turns(measures: Sequence[Callable[[int], Cost]], runs: int) -> list[Cost]:
    """The `typical` cost of each. They take turns, so that a change in the machine's speed touches them all."""
    rounds = [[measure(attempt) for measure in measures] for attempt in range(runs + 1)]
    return [typical(costs.__getitem__, runs) for costs in zip(*rounds, strict=True)]


def warm(call: Callable[[int], object], runs: int = 30) -> Cost:
    def timed(attempt: int) -> Cost:
        started = time.perf_counter()
        call(attempt)
        return Cost(1000 * (time.perf_counter() - started))

    return typical(timed, runs)
