import subprocess
from pathlib import Path

import pytest

from bitacorista_tui.memory.facade import Memory


@pytest.fixture
def git():
    def git(folder, *arguments, check=True):
        Path(folder).mkdir(parents=True, exist_ok=True)
        settings = ["user.name=Test", "user.email=test@example.org", "protocol.file.allow=always", "pull.rebase=false"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout

    return git


@pytest.fixture
def repository(git, tmp_path):
    def repository(name):
        git(folder := tmp_path / name, "init", "-b", "main")
        git(folder, "commit", "--allow-empty", "-m", "Start")
        return folder

    return repository


@pytest.fixture
def at():
    """The memory that a hook in that folder would use, brought up to date."""

    def at(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        memory = Memory.find(cwd=str(folder), unattended=True)
        memory.refresh()
        return memory

    return at
