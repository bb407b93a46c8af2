"""The real search model, fetched and compiled once for every test run on this machine."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CACHE = Path(os.environ.get("BITACORISTA_TEST_MODEL_DIR") or Path.home() / ".cache" / "bitacorista-tests")
UNAVAILABLE = 3
INSTALL = f"""
import pathlib, sys
from bitacorista_tui.search.embedder import Unavailable
from bitacorista_tui.search.minilm.embedder import MiniLM
try:
    MiniLM(pathlib.Path(sys.argv[1])).install(progress=lambda done, total: None, stop=lambda: False)
except Unavailable as reason:
    print(reason)
    sys.exit({UNAVAILABLE})
"""


@pytest.fixture(scope="session")
def compiled_model():
    """In a process of its own, because the hub's client reads HF_HUB_OFFLINE once, on import."""
    done = subprocess.run([sys.executable, "-c", INSTALL, CACHE], capture_output=True, encoding="utf-8")
    if done.returncode == UNAVAILABLE:
        pytest.skip(done.stdout.strip())
    assert done.returncode == 0, done.stderr
    return CACHE


@pytest.fixture
def model(home, compiled_model, monkeypatch):
    """Turns search by meaning on, in this process and in those that it starts. Do not write in the folder."""
    monkeypatch.setenv("BITACORISTA_MODEL_DIR", str(compiled_model))
    return compiled_model
