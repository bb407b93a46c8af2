"""The real clients, installed fresh from npm. Only `pytest tests/live` runs these tests."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.live.sandbox import Sandbox

PACKAGES = ("@anthropic-ai/claude-code", "@openai/codex", "@google/gemini-cli", "opencode-ai")
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-x64/claude",
    "codex": ".bin/codex",
    "gemini": ".bin/gemini",
    "opencode": "opencode-linux-x64/bin/opencode",
}


def pytest_ignore_collect(config):
    here = Path(__file__).parent
    return None if any(Path(named).resolve().is_relative_to(here) for named in config.args) else True


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """A folder with the clients and Node. LIVE_CLIENTS names a folder in which to keep the installation."""
    prefix, folder = (
        Path(os.environ.get("LIVE_CLIENTS") or tmp_path_factory.mktemp("npm")),
        tmp_path_factory.mktemp("bin"),
    )
    if not (prefix / "node_modules").exists():
        subprocess.run(["npm", "install", "--prefix", prefix, "--ignore-scripts", *PACKAGES], check=True)
    (folder / "node").symlink_to(shutil.which("node"))
    for name, path in PROGRAMS.items():
        (folder / name).symlink_to(prefix.resolve() / "node_modules" / path)
    return folder


@pytest.fixture
def box(tmp_path, programs):
    return Sandbox(tmp_path, programs)
