"""Lets the hook before a tool stay silent without opening the memory, which would take longer than all the rest.

The list holds checksums of the words that the guard watches for, and counts only while the memory's file is unchanged.
"""

import json
import os
import re

from bitacorista_tui.hooks.acts import Act
from bitacorista_tui.hooks.conversation import IN_CONTEXT, UNJUDGED, ConversationState, checksum
from bitacorista_tui.system import folders

LOOKED_UP = f"{IN_CONTEXT}file:"  # marks a file whose rules were looked up


class Watchlist:
    def __init__(self, memory_path: str) -> None:
        self._path = folders.inside_home("watchlists", checksum(memory_path))
        self.version = " ".join(filter(None, map(_version_of, (memory_path, memory_path + "-wal"))))
        try:
            with open(self._path, "rb") as file:
                self._saved = json.load(file)
        except (OSError, ValueError):
            self._saved = {}
        self.is_current = self._saved.get("version") == self.version

    def holds_any(self, kind: str, text: str) -> bool:
        """Whether a word of the text is among the "names" or the "files". The empty word is in any text."""
        watched = set(self._saved[kind]) if text else set()
        return bool(watched) and not watched.isdisjoint(map(checksum, {"", *re.findall("[a-z0-9]+", text.lower())}))

    def save(self, names: set[str], files: set[str]) -> None:
        """The words must have been read after this object was made: a write in between then outdates the list."""
        folders.make_private(os.path.dirname(self._path))
        with open(self._path, "w", encoding="ascii") as file:
            words = {"names": list(map(checksum, names)), "files": list(map(checksum, files))}
            file.write(json.dumps({"version": self.version, **words}))

    def mark(self, act: Act, path: str) -> str:
        return checksum(f"{act.agent} {path} {self.version}")


def may_speak(act: Act, state: ConversationState) -> bool:
    """False only if the guard would have nothing to say."""
    if not (act.command or act.plan or act.changes):
        return False
    if state.memory_path is None or (act.is_install and state.has(UNJUDGED)):  # this very prompt may rule it out
        return True
    watchlist = Watchlist(state.memory_path)
    if act.plan or not (watchlist.version and watchlist.is_current):
        return bool(watchlist.version)
    unseen = [path for path in act.paths if not state.has(LOOKED_UP, watchlist.mark(act, path))]
    texts = [act.command, *(change.added for change in act.changes)]
    return watchlist.holds_any("files", " ".join(unseen)) or watchlist.holds_any("names", " ".join(texts).strip())


def _version_of(path: str) -> str:
    """Empty for a file that is missing or empty, as SQLite's log is while a memory is only being read."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}" if status.st_size else ""
