"""Whose a transcript is. One that git tracks may have come with a clone or a pull, so it is foreign until trusted.

Trust is for a file as it stands, since a pull may add to it. It is kept in the data folder.
"""

import hashlib
import os
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.system import folders

_PULL_WAIT = 2.0  # seconds


class Provenance:
    """Asks git once for each folder, so make a new one for each run."""

    def __init__(self, trusting: bool = False) -> None:
        self._trusting = trusting
        self._tracked = cache(_tracked_in)

    def voice(self, path: Path) -> Voice:
        tracked = self._tracked(os.path.dirname(path))
        if tracked is not None and path.name.casefold() not in tracked:
            return Voice.OWN
        with suppress(OSError):
            if self._trusting:
                trust(path)
            if _marker(path).exists():
                return Voice.OWN
        return Voice.FOREIGN


def trust(path: Path) -> None:
    folders.make_private(str((marker := _marker(path)).parent))
    marker.touch()


def _marker(path: Path) -> Path:
    content = hashlib.sha256()
    with path.open("rb") as file:
        for chunk in iter(partial(file.read, 1 << 20), b""):
            content.update(chunk)
    return Path(folders.inside_home("trusted-transcripts", content.hexdigest()))


def _tracked_in(folder: str) -> set[str] | None:
    """The names of the folder's tracked files, or None if git cannot say."""
    folder = os.path.realpath(folder)
    if (top := folders.checkout(folder)) is None:
        return set()
    git_folder = os.path.join(top, ".git")
    if os.path.isfile(git_folder):  # a worktree or a submodule, with an index of its own
        try:
            git_folder = os.path.join(top, folders.first_line(git_folder).removeprefix("gitdir:").strip())
        except OSError:
            return None
    # A pull writes its files first, and lists them in the index only as it lets go of this lock.
    deadline = time.monotonic() + _PULL_WAIT
    while os.path.exists(os.path.join(git_folder, "index.lock")):
        if time.monotonic() > deadline:
            return None
        time.sleep(0.05)
    if not os.path.exists(os.path.join(git_folder, "index")):  # nothing was ever tracked
        return set()
    import subprocess

    # A repository's own settings could otherwise name a program for git to run.
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, "ls-files", "-z", "--", ":(glob)*"]
    try:
        listed = subprocess.check_output(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return None
    return set(os.fsdecode(listed).casefold().split("\0"))
