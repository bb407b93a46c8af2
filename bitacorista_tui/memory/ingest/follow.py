"""Notices when a project's transcripts change.

It polls: a look is one `stat` for each transcript and folder, and that works alike on every system, on network
drives, and for folders that do not exist yet.
"""

from __future__ import annotations

import time
from pathlib import Path

from bitacorista_tui.sources.discovery import Finder
from bitacorista_tui.sources.files import Found, version_of

PAUSE = 0.3
_SETTLING = 2.0  # some file systems keep times no finer than this
_REST = 10  # times as long as the last search took, since an editor writes to its database all the while


class Follower:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._found: list[Found] = []
        self._places: list[str] | None = None
        self._changed_at = self._rested_at = 0.0
        self._versions: dict[Path, str] = {}
        self._left: dict[str, str] = {}

    def changed(self) -> list[Found]:
        """The transcripts that are new or different since the last call."""
        now, places = time.monotonic(), [version_of(path) for path in self._finder.watched]
        if places != self._places:
            self._changed_at = now
        is_due = self._changed_at and now - self._changed_at > _SETTLING
        if (places != self._places or is_due) and now >= self._rested_at:
            self._found, self._places = self._finder.find(), places
            self._rested_at = now + _REST * (time.monotonic() - now)
            self._changed_at = 0.0 if is_due else self._changed_at
        before, self._versions = self._versions, {found.path: found.version() for found in self._found}
        changed = [found for found in self._found if self._versions[found.path] not in ("", before.get(found.path))]
        return [rest for found in changed if (rest := found.without(self._left) if found.chats else found)]

    def leave_alone(self, transcripts: list[Found]) -> None:
        """A change to one chat of these databases will not bring the others with it."""
        self._left = {chat: version for found in transcripts for chat, version in (found.chats or {}).items()}

    def retry(self, transcripts: list[Found]) -> None:
        for found in transcripts:
            self._versions.pop(found.path, None)
