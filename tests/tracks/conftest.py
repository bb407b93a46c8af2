import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bitacorista_tui.cli.bitacora import main
from bitacorista_tui.trackfiles.project import Project


@pytest.fixture
def tree(project):
    """The current folder, holding a tree that bitacora-cli wrote: 001 compacted, 002 active, 003 blocked."""
    shutil.copytree(Path(__file__).with_name("sample") / "bitacora", project / "bitacora")
    return Project(project)


@pytest.fixture
def edit(tree):
    """Changes a track as a person would, in an editor."""

    def edit(old, new, id="TRACK-002"):
        path = Path(tree.track_path(id))
        text = path.read_bytes().decode()
        assert old in text
        path.write_bytes(text.replace(old, new).encode())

    return edit


@pytest.fixture
def snapshot(project):
    """Every file in the project, to show what changed."""
    return lambda: {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}


@pytest.fixture
def bitacora(capsys):
    """Runs a command in this process and checks its exit code."""

    def bitacora(*arguments, code=0):
        actual = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert actual == code, printed
        return printed

    return bitacora


@pytest.fixture
def spawn():
    """Starts a real process that runs a script, with the command line's `main` at hand."""

    def spawn(script):
        return subprocess.Popen([sys.executable, "-c", f"from bitacorista_tui.cli.bitacora import main\n{script}"])

    return spawn
