"""How a project's folder is recognised wherever it goes, with nothing added to its working tree.

A repository's mark is a random name in its git folder, which no clone carries and `git clean` spares. Another
folder's is an extended attribute on Linux, and its time of birth elsewhere.
"""

import os
import sys
from contextlib import suppress

from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.system import folders

MARK_FILE = "bitacorista-id"
ATTRIBUTE = "user.bitacorista.id"


class Mark(NamedTuple):
    name: str
    stamp: str  # a renamed folder keeps it, and a copy cannot have it


def read(root: str) -> list[Mark]:
    """The folder's marks, the one to keep first. It has two if it became a repository after it was marked."""
    marks = []
    with suppress(OSError):
        about = os.stat(path := os.path.join(_git(root), MARK_FILE))
        marks.append(Mark(folders.first_line(path), f"{about.st_ino}:{about.st_ctime_ns}"))
    with suppress(OSError, AttributeError):
        inode = os.stat(root).st_ino
        if sys.platform == "linux":
            marks.append(Mark(os.fsdecode(os.getxattr(root, ATTRIBUTE)), str(inode)))
        else:
            born = os.stat(root).st_ctime if sys.platform == "win32" else os.stat(root).st_birthtime
            marks.append(Mark(f"{inode}@{born}", str(inode)))
    return [mark for mark in marks if mark.name]


def write(root: str, name: str) -> Mark:
    """Marks the folder as well as it allows. Where it allows nothing, the mark is empty."""
    try:
        with open(os.path.join(_git(root), MARK_FILE), "w", encoding="utf-8") as file:
            file.write(name + "\n")
    except OSError:  # it is no repository, or a read-only one
        if sys.platform == "linux":
            with suppress(OSError):
                os.setxattr(root, ATTRIBUTE, os.fsencode(name))
    return next(iter(read(root)), Mark("", ""))


def is_unmarked_repository(root: str) -> bool:
    git = _git(root)
    return not os.path.exists(os.path.join(git, MARK_FILE)) and os.access(git, os.W_OK)


def remote(root: str) -> str:
    """Where the repository was cloned from, as host/path: the same over SSH and HTTPS, and with no password."""
    import re

    from bitacorista_tui.system.decoding import read_text

    with suppress(OSError):
        config = read_text(os.path.join(_git(root), "config"))
        if url := re.search(r'^\[remote "origin"\][^[]*?^\s*url\s*=\s*(.*\S)', config, re.MULTILINE):
            return re.sub(r"^\w+://|[^/]*@|(\.git)?/*$", "", url[1]).replace(":", "/").lower()
    return ""


def arrival(root: str) -> float:
    """A time by which the folder was already there."""
    folder = git if os.path.isdir(git := _git(root)) else root
    return min(
        [os.stat(folder).st_ctime, *(entry.stat(follow_symlinks=False).st_ctime for entry in os.scandir(folder))]
    )


def _git(root: str) -> str:
    is_bare = os.path.isfile(os.path.join(root, "HEAD")) and os.path.isdir(os.path.join(root, "objects"))
    return root if is_bare else os.path.join(root, ".git")
