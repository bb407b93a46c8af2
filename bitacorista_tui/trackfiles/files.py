"""Reading, atomic writing and locking of the files in a project."""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import decode
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from pathlib import Path

MAX_MEGABYTES = 32
LOCK_WAIT_SECONDS = 30
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def read(path: Path | str, about: os.stat_result | None = None) -> str:
    """The text with its line endings as they are, and no byte-order mark. It is written back as UTF-8."""
    about = about or os.stat(path)
    if not stat.S_ISREG(about.st_mode):
        raise Refusal(t("{} is not a plain file. Put a Markdown file there.", path))
    _check_size(path, about.st_size)
    descriptor = os.open(path, _READING)  # `open` asks the system twice as many things, for each of hundreds of tracks
    try:
        return decode(b"".join(iter(lambda: os.read(descriptor, 1 << 16), b"")))
    finally:
        os.close(descriptor)


def read_or_empty(path: Path | str) -> str:
    return read(path) if os.path.exists(path) else ""


def write(path: Path | str, text: str) -> None:
    """Leaves the old text or the new, whenever the process dies. The caller holds the lock."""
    _check_size(path, len(text.encode()))
    folder, file = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    # Drafts that a killed writer left would otherwise end up in a commit.
    for name in os.listdir(folder):
        if name.startswith(f".{file}.") and name.endswith(".tmp"):
            os.remove(os.path.join(folder, name))
    write_atomically(path, text)


@contextmanager
def new_folder(path: Path, draft: Path) -> Iterator[Path]:
    """Fill the draft folder, and it appears at `path` whole or not at all. The caller holds the lock."""
    if draft.exists():
        import shutil

        shutil.rmtree(draft)
    draft.mkdir()
    yield draft
    draft.rename(path)


@contextmanager
def lock(root: Path | str) -> Iterator[None]:
    """One writer at a time in a project. It puts no file there, and the system frees it if the holder dies."""
    busy = Busy(t("Another process has been writing the tracks in {} for {} s. Try again.", root, LOCK_WAIT_SECONDS))
    if sys.platform == "win32":
        import tempfile

        import filelock

        name = f"bitacora-{folders.folder_key(os.path.realpath(root))}.lock"
        try:
            held = filelock.FileLock(os.path.join(tempfile.gettempdir(), name)).acquire(LOCK_WAIT_SECONDS)
        except filelock.Timeout:
            raise busy from None
        with held:
            yield
    else:
        # Importing filelock takes twice as long as the rest of `bitacora log`, and it cannot lock a folder.
        import fcntl

        folder = os.open(root, os.O_RDONLY)
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        try:
            while True:
                try:
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if time.monotonic() > deadline:
                        raise busy from None
                    time.sleep(0.005)
            yield
        finally:
            os.close(folder)


def _check_size(path: Path | str, size: int) -> None:
    if size > MAX_MEGABYTES << 20:
        raise Refusal(t("{} would be over the limit of {} MB. Move part of it to another file.", path, MAX_MEGABYTES))
