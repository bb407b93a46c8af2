"""Lets the hook before a tool stay silent without opening the memory, which would take longer than all the rest.

The list holds checksums of the words that the guard watches for, and counts only while the memory's file is unchanged.
"""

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
                self.names, self.files, version = file.read().decode().split("\n")
        except (OSError, ValueError):
            self.names = self.files = version = "none"
        self.is_current = version == self.version  # it is written last, so half a file is not current

    def save(self, names: set[str], files: set[str]) -> None:
        """The words must have been read after this object was made: a write in between then outdates the list."""
        folders.make_private(os.path.dirname(self._path))
        lines = [" ".join(map(checksum, names)), " ".join(map(checksum, files)), self.version]
        with open(self._path, "wb") as file:
            file.write("\n".join(lines).encode())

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
    return _has_any(" ".join(unseen), watchlist.files) or _has_any(" ".join(texts).strip(), watchlist.names)


def _has_any(text: str, watched: str) -> bool:
    """Whether it has a word with one of those checksums. The empty word is in any text."""
    if not (text and watched):
        return False
    return not set(map(checksum, {"", *re.findall("[a-z0-9]+", text.lower())})).isdisjoint(watched.split())


def _version_of(path: str) -> str:
    """Empty for a file that is missing or empty, as SQLite's log is while a memory is only being read."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}" if status.st_size else ""
