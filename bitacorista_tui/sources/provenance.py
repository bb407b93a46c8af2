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
        tracked = self._tracked(os.path.realpath(path.parent))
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
    if (top := folders.checkout(folder)) is None:
        return set()
    import subprocess

    # A repository's own settings could otherwise name a program for git to run.
    git = ["git", "-c", "core.fsmonitor=false", "-C", folder]
    ask = partial(subprocess.check_output, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30)
    try:
        # A pull writes its files first, and lists them in the index only as it lets go of this lock.
        lock = Path(top, os.fsdecode(ask([*git[:-1], top, "rev-parse", "--git-path", "index.lock"]).strip()))
        deadline = time.monotonic() + _PULL_WAIT
        while lock.exists():
            if time.monotonic() > deadline:
                return None
            time.sleep(0.05)
        listed = ask([*git, "ls-files", "-z", "--", ":(glob)*"])
    except (OSError, subprocess.SubprocessError):
        with suppress(OSError):
            if not os.path.exists(os.path.join(folders.git_folder(top), "index")):  # nothing was ever tracked
                return set()
        return None
    return set(os.fsdecode(listed).casefold().split("\0"))
