import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bitacorista_tui.system.worker import Worker, WorkerFailed

MORE_THAN_A_PIPE = "x" * 300_000


def tells_and_signs(tell, stop, path):
    for number in range(5):
        tell((number, MORE_THAN_A_PIPE))
    Path(path).touch()
    return "done"


def tells_and_fails(tell, stop):
    tell(MORE_THAN_A_PIPE)
    raise ValueError("no more")


def tells_for_ever(tell, stop, path):
    try:
        while True:
            tell(MORE_THAN_A_PIPE)
    finally:
        Path(path).touch()


def appears(path):
    deadline = time.monotonic() + 30
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    return path.exists()


def test_a_worker_runs_ahead_of_a_busy_parent(tmp_path):
    with Worker(tells_and_signs, tmp_path / "signed") as worker:
        assert appears(tmp_path / "signed")
        assert [number for number, _ in worker] == list(range(5))
        assert worker.result == "done"


def test_what_was_told_comes_before_a_failure():
    with Worker(tells_and_fails) as worker:
        told = iter(worker)
        assert next(told) == MORE_THAN_A_PIPE
        with pytest.raises(WorkerFailed, match="no more"):
            next(told)


def test_a_worker_that_waits_for_its_parent_ends_with_it(tmp_path):
    script = (
        f"import os, sys; from {__name__} import Worker, tells_for_ever;"
        "worker = Worker(tells_for_ever, sys.argv[1]); next(iter(worker)); os._exit(0)"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script, tmp_path / "ended"], env=environment, check=True)
    assert appears(tmp_path / "ended")
