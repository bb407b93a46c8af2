"""Keeping up after a conversation ends, in a process of its own. Hooks import this, so it imports little."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from bitacorista_tui.memory.distil import consent
from bitacorista_tui.system import folders

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

_DETACHED_ON_WINDOWS = 0x08000200  # CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP


def keep_up_soon(memory: Memory) -> None:
    """Returns at once. If the person has agreed, finished conversations are distilled within the day's budget."""
    if not (consent.agreed(memory.path) and memory.exists):
        return
    import subprocess

    with suppress(OSError):
        subprocess.Popen(
            [sys.executable, "-m", "bitacorista_tui", "--db", memory.path, "distil", "--keep-up"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folders.home(),  # `-m` imports from the current folder, and the project's is not ours
            start_new_session=True,
            creationflags=_DETACHED_ON_WINDOWS if sys.platform == "win32" else 0,
        )
