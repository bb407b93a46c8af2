"""Every test runs in its own folder, with its own home, and never sees this machine's AI clients."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from bitacorista_tui.system import wording

pytest_plugins = ["tests.model_fixture"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

CLIENT_VARIABLES = ("BITACORISTA_", "CLAUDE_", "CODEX_", "GEMINI_", "OPENAI_", "AWS_", "XDG_", "NO_COLOR", "LC_")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (tmp_path / "project").mkdir()
    home.mkdir()
    for name in [name for name in os.environ if name.startswith(CLIENT_VARIABLES)]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.delenv("LANGUAGE", raising=False)
    wording.speak("en")
    monkeypatch.chdir(tmp_path / "project")
    return home


@pytest.fixture
def project(home):
    """The current folder."""
    return Path.cwd()


@pytest.fixture
def memory(tmp_path):
    from bitacorista_tui.memory.facade import Memory

    with Memory(tmp_path / "memory.db") as memory:
        yield memory


@pytest.fixture
def run():
    """Runs `bitacorista` as a real process and checks its exit code."""

    def run(*arguments, stdin="", code=0, **options):
        command = [sys.executable, "-m", "bitacorista_tui", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300, **options)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def ask(run):
    """Runs a command with --json and returns its one value."""
    return lambda *arguments, **options: json.loads(run("--json", *arguments, **options).stdout)
