"""Scripted readers: a server on loopback, and stand-ins for the installed programs."""

import json
import os
import sys

import pytest

from bitacorista_tui.domain.records import Turn
from tests.agents.conftest import eventually, llm  # noqa: F401

PROGRAM = """#!{python}
import json, os, sys, time
from pathlib import Path

here = Path(__file__).parent
files = {{str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}}
call = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), env=dict(os.environ), files=files, pid=os.getpid())
(here / "call.tmp").write_text(json.dumps(call | dict(cwd=os.getcwd())))
(here / "call.tmp").rename(here / "call.json")
script = json.loads((here / "script.json").read_text())
time.sleep(script["sleep"])
print(script["stdout"])
print(script["stderr"], file=sys.stderr)
sys.exit(script["code"])
"""


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH, so that no real client can be found."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def install(programs):
    """Installs a stand-in, and returns a function that gives its last call."""
    if os.name == "nt":
        pytest.skip("The stand-ins are scripts.")

    def install(name, stdout="", stderr="", code=0, sleep=0):
        (programs / name).write_text(PROGRAM.format(python=sys.executable))
        (programs / name).chmod(0o755)
        (programs / "script.json").write_text(
            json.dumps({"stdout": stdout, "stderr": stderr, "code": code, "sleep": sleep})
        )
        return lambda: (programs / "call.json").exists() and json.loads((programs / "call.json").read_text())

    return install


@pytest.fixture
def say(memory):
    """Records messages as one conversation, long finished."""

    def say(*messages, reply="Done.", **fields):
        start = 1_700_000_000 + memory.log.count()
        turns = [Turn(text, reply, conversation="c", timestamp=start + i, **fields) for i, text in enumerate(messages)]
        memory.log.record(turns)

    return say
