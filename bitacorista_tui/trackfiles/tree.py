"""Where a project's files are, and reading them. No path that comes from a file or a person leads outside."""

from __future__ import annotations

import os
import re
import stat
from functools import cached_property

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles import files
from bitacorista_tui.trackfiles.places import FOLDER, TRACK_FILE, is_track_id, standard_history
from bitacorista_tui.trackfiles.track import Track

if TYPE_CHECKING:
    from pathlib import Path
    from typing import TypeVar

    Somewhere = TypeVar("Somewhere", str, Path)


def track_id(typed: str) -> str:
    """TRACK-007, track-7 and 7 all name track 7."""
    if not (number := re.fullmatch(r"(?i)(?:track-?)?([0-9]{1,3})", typed.strip())):
        raise Refusal(t("Invalid track ID {}. Track IDs look like TRACK-001.", repr(typed)))
    return f"TRACK-{int(number[1]):03}"


def parse_track(id: str, text: str) -> Track:
    try:
        return Track(id, text)
    except Refusal as fault:
        raise _invalid(id, fault) from None


def _invalid(id: str, fault: Exception) -> Refusal:
    return Refusal(t("Invalid track file {}: {}", id, fault))


class Tree:
    """Reading and editing a track need no `pathlib`, which would add a tenth to the time of `log` and `validate`."""

    def __init__(self, root: str | Path) -> None:
        self.top = os.fspath(root)
        self.tracks_folder = os.path.join(root, FOLDER, "tracks")
        self._has_linked_tracks = os.path.islink(self.tracks_folder)
        self._bounds = tuple(os.path.join(os.path.realpath(top), "") for top in (root, f"{root}/{FOLDER}"))

    @cached_property
    def root(self) -> Path:
        from pathlib import Path

        return Path(self.top)

    @property
    def folder(self) -> Path:
        return self.root / FOLDER

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.tracks_folder)

    @property
    def missing_message(self) -> str:
        return t(
            "No bitacora/tracks folder found in {}. Run `bitacora init`, or name the project with --root.", self.root
        )

    @property
    def registry_path(self) -> str:
        return self.inside(os.path.join(self.tracks_folder, "tracks.md"))

    @property
    def has_registry(self) -> bool:
        """A tree that `decide` started is one file, until `init` adds the rest."""
        return any(os.path.lexists(os.path.join(self.top, FOLDER, name)) for name in ("tracks/tracks.md", "index.md"))

    def require(self) -> None:
        if not self.exists:
            raise NotFound(self.missing_message)

    def folder_names(self) -> list[str]:
        self.require()
        with os.scandir(self.tracks_folder) as found:
            return sorted(entry.name for entry in found if entry.is_dir())

    def ids(self) -> list[str]:
        return list(filter(is_track_id, self.folder_names()))

    def track_path(self, id: str) -> str:
        return f"{self.tracks_folder}{os.sep}{id}{os.sep}{TRACK_FILE}"  # quicker than `join`, for hundreds

    def get(self, typed_id: str) -> Track:
        id = typed_id if is_track_id(typed_id) else track_id(typed_id)
        return parse_track(id, self.read(id))

    def read(self, id: str) -> str:
        path = self.track_path(id)
        try:
            about = os.lstat(path)  # resolving each track's whole path would take a quarter of the time of `validate`
            if self._has_linked_tracks or stat.S_ISLNK(about.st_mode) or os.path.islink(path[: -len(TRACK_FILE) - 1]):
                return files.read(self.inside(path))
            return files.read(path, about)
        except FileNotFoundError:
            self.require()
            if os.path.isdir(os.path.dirname(path)):
                raise NotFound(t("Missing {}: {}", TRACK_FILE, id)) from None
            raise NotFound(t("Track not found: {}. `bitacora list` shows the tracks.", id)) from None
        except (Refusal, OSError) as fault:
            raise _invalid(id, fault) from None

    def history_path(self, track: Track) -> Path:
        written = (track.fields.get("history_path") or standard_history(track.id)).replace("\\", "/")
        if re.search(r"^/|[:\0]|(^|/)\.\.(/|$)", written) or not written.lower().endswith(".md"):
            raise Refusal(
                t(
                    "Invalid history_path for {}: {}. Name a .md file in the project, without `..`.",
                    track.id,
                    repr(written),
                )
            )
        return self.inside(self.root / written)

    def history(self, typed_id: str) -> str:
        """The track's archive: its text before each compaction."""
        track = self.get(typed_id)
        path = self.history_path(track)
        if not path.exists():
            raise NotFound(t("History not found for {}: {}. A track has one once it is compacted.", track.id, path))
        return files.read(path)

    def inside(self, path: Somewhere) -> Somewhere:
        """A repository can hold symbolic links to anywhere."""
        if not os.path.realpath(path).startswith(self._bounds):
            raise Refusal(t("{} is a link that leads outside the project. Put the file itself there.", path))
        return path
