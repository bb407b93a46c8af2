"""Finding a project's tracks and telling whether they changed. Hooks call this, so it imports and parses nothing."""

import os

from bitacorista_tui.system.folders import fingerprint

FOLDER = "bitacora"
TRACK_FILE = "track.md"
SHARED_TITLE = "Decisions"  # of the track that `decide` starts, which two people may each have started


def has_tracks(root: str) -> bool:
    return os.path.isdir(os.path.join(root, FOLDER, "tracks"))


def find_root(start: str) -> str | None:
    """The nearest folder with tracks, from `start` up to the top of its repository."""
    folder = os.path.abspath(start)
    while not has_tracks(folder):
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def is_track_id(name: str) -> bool:
    return len(name) == len("TRACK-001") and name.startswith("TRACK-") and name[-3:].isdigit() and name.isascii()


def standard_history(id: str) -> str:
    """From the root."""
    return f"{FOLDER}/history/{id}.md"


def fingerprints(root: str) -> dict[str, str]:
    """For each track, a value that changes whenever its file or its archive does."""
    tracks = os.path.join(root, FOLDER, "tracks")
    return {
        id: f"{fingerprint(f'{tracks}/{id}/{TRACK_FILE}')} {fingerprint(f'{root}/{standard_history(id)}')}"
        for id in filter(is_track_id, os.listdir(tracks))
    }
