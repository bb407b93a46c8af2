"""Lets the hook before a tool stay silent without opening the memory, which would take longer than all the rest.

The list holds checksums of the words that the guard watches for, and counts only while the memory's file is unchanged.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from zlib import crc32

from bitacorista_tui.system import folders


class Watchlist:
    def __init__(self, memory_path: str) -> None:
        self._path = folders.inside_home("watchlists", folders.folder_key(memory_path))
        self.version = " ".join(filter(None, map(_version_of, (memory_path, memory_path + "-wal"))))
        self._saved = {}
        with suppress(OSError, ValueError), open(self._path, encoding="ascii") as file:
            self._saved = json.load(file)
        self.is_current = self._saved.get("version") == self.version

    def may_alert(self, text: str) -> bool:
        return self._may_hold("names", text)

    def may_have_rules(self, path: str) -> bool:
        return self._may_hold("files", path)

    def save(self, names: Iterable[str], files: Iterable[str]) -> None:
        """The words must have been read after this object was made: a write in between then outdates the list."""
        saved = {"version": self.version, "names": list(map(checksum, names)), "files": list(map(checksum, files))}
        with suppress(OSError):
            folders.make_private(os.path.dirname(self._path))
            with open(self._path, "w", encoding="ascii") as file:
                file.write(json.dumps(saved))

    def _may_hold(self, kind: str, text: str) -> bool:
        if not (text and self.is_current):
            return bool(text)
        watched = set(self._saved[kind])
        return bool(watched) and not watched.isdisjoint(map(checksum, {"", *re.findall("[a-z0-9]+", text.lower())}))


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def _version_of(path: str) -> str:
    """Empty for a file that is missing or empty, as SQLite's log is while a memory is only being read."""
    with suppress(OSError):
        if (status := os.stat(path)).st_size:
            return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"
    return ""
