"""What hooks keep about a conversation: the folder that it started in, and what it has been told. Never its words."""

import os
import time
from zlib import crc32

from bitacorista_tui.hooks.protocols import START, HookEvent
from bitacorista_tui.system import folders

KEPT_FOR = 30 * 24 * 60 * 60  # as long as clients keep a session that could be resumed
IN_CONTEXT = "context:"  # starts the kinds of mark that a compaction wipes out
UNJUDGED = "unjudged prompt"  # it waits in the spool until its reply ends
_FOLDER, _MEMORY = "folder:", "memory:"


class ConversationState:
    """One line a mark, appended, since hooks for several tool calls run at once."""

    def __init__(self, event: HookEvent, chosen_memory: str) -> None:
        """`chosen_memory` is what --db or --namespace names, if either does."""
        self.id = event.conversation or "hook"
        name = "".join(filter(str.isalnum, self.id))[:64]
        key = checksum(f"{chosen_memory} {event.conversation or event.folder}")
        self._path = folders.inside_home("conversations", f"{name}-{key}")
        try:
            with open(self._path, "rb") as file:
                self._marks = os.fsdecode(file.read()).split("\n")[:-1]
        except OSError:
            self._marks = []
        if event.moment == START and event.text("source") == "startup":
            self.forget("")
        self.folder = next(filter(os.path.isdir, self.marks(_FOLDER)), event.folder)
        if not self.has(_FOLDER, self.folder):
            self.forget("")  # its folder has moved, or it is new
            self.add(_FOLDER, self.folder)

    @property
    def memory_path(self) -> str | None:
        """As it was last found, which spares the hook before a tool from looking for it."""
        return min(self.marks(_MEMORY), default=None)

    @memory_path.setter
    def memory_path(self, path: str) -> None:
        if self.marks(_MEMORY) != {path}:
            self.forget(_MEMORY)
            self.add(_MEMORY, path)

    def marks(self, kind: str) -> set[str]:
        return {mark.removeprefix(kind) for mark in self._marks if mark.startswith(kind)}

    def has(self, kind: str, mark: str = "") -> bool:
        return kind + mark in self._marks

    def add(self, kind: str, *marks: str) -> None:
        if new := [kind + mark for mark in marks if not self.has(kind, mark)]:
            self._marks += new
            self._write(new, "ab")

    def forget(self, kind: str) -> None:
        if (kept := [mark for mark in self._marks if not mark.startswith(kind)]) != self._marks:
            self._marks = kept
            self._write(kept, "wb")

    def _write(self, marks: list[str], mode: str) -> None:
        try:
            folders.make_private(os.path.dirname(self._path))
            with open(self._path, mode) as file:
                file.write(os.fsencode("".join(f"{mark}\n" for mark in marks)))
        except OSError:
            return  # at worst, something is said twice


def checksum(text: str) -> str:
    """Stands for a text that must not be kept."""
    return f"{crc32(text.encode('utf-8', 'replace')):x}"


def forget_old_conversations() -> None:
    with os.scandir(folders.inside_home("conversations")) as files:
        for file in files:
            if file.stat().st_mtime < time.time() - KEPT_FOR:
                os.remove(file)
