"""What a conversation has already been told, so that hooks do not repeat themselves. It holds ids, never text."""

import json
import os
import time
from contextlib import suppress

from bitacorista_tui.system import folders

KEPT_FOR = 30 * 24 * 60 * 60  # as long as clients keep a session that could be resumed


class Told:
    def __init__(self, conversation: str, memory_path: str) -> None:
        self._path = folders.inside_home("told", folders.folder_key(os.path.join(memory_path, conversation)))
        self._marks: set[str] = set()
        with suppress(OSError, ValueError, TypeError), open(self._path, encoding="utf-8") as file:
            self._marks = set(json.load(file))

    def __contains__(self, mark: str) -> bool:
        return mark in self._marks

    def add(self, *marks: str) -> None:
        if not self._marks.issuperset(marks):
            self._save(self._marks.union(marks))

    def forget(self, prefix: str) -> None:
        if (kept := {mark for mark in self._marks if not mark.startswith(prefix)}) != self._marks:
            self._save(kept)

    def _save(self, marks: set[str]) -> None:
        self._marks = marks
        with suppress(OSError):  # at worst, something is said twice
            folders.make_private(os.path.dirname(self._path))
            with open(self._path, "w", encoding="utf-8") as file:
                file.write(json.dumps(sorted(marks)))


def forget_old_conversations() -> None:
    with suppress(OSError), os.scandir(folders.inside_home("told")) as files:
        for file in files:
            if file.stat().st_mtime < time.time() - KEPT_FOR:
                os.remove(file)
