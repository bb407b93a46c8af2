"""Notices when a project's transcripts change.

It polls: a look is one `stat` for each transcript and folder, and that works alike on every system, on network
drives, and for folders that do not exist yet.
"""

from __future__ import annotations

import time
from pathlib import Path

from bitacorista_tui.memory.ingest.files import version_of
from bitacorista_tui.sources.discovery import Finder

PAUSE = 0.3
_SETTLING = 2.0  # some file systems keep times no finer than this


class Follower:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._places: list[str] | None = None
        self._changed_at = 0.0
        self._versions: dict[Path, str | None] = {}

    def changed(self) -> list[Path]:
        """The transcripts that are new or different since the last call."""
        places = [version_of(path) for path in self._finder.watched]
        if places != self._places:
            self._changed_at = time.monotonic()
        is_due = self._changed_at and time.monotonic() - self._changed_at > _SETTLING
        if places != self._places or is_due:
            self._versions = {found.path: self._versions.get(found.path) for found in self._finder.find()}
            self._places = places
        if is_due:
            self._changed_at = 0.0
        before, self._versions = self._versions, {path: version_of(path) for path in self._versions}
        return [path for path, version in self._versions.items() if version and version != before[path]]

    def retry(self, paths: list[Path]) -> None:
        self._versions.update(dict.fromkeys(paths))
