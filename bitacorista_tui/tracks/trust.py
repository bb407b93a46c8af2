"""Which folders' tracks may reach the assistant. It is kept in the data folder, so a repository cannot trust itself."""

from __future__ import annotations

import os
from pathlib import Path

from bitacorista_tui import folders
from bitacorista_tui.files import write_atomically


def is_granted(root: Path) -> bool:
    return _marker(root).exists()


def grant(root: Path) -> None:
    marker = _marker(root)
    folders.make_private(str(marker.parent))
    write_atomically(marker, f"{home_folder(root)}\n", private=True)


def revoke(root: Path) -> None:
    _marker(root).unlink(missing_ok=True)


def home_folder(root: Path) -> Path:
    """The folder itself or, in a git worktree, the same folder in its repository."""
    root = root.resolve()
    top = folders.checkout(str(root))
    if top is None or not _is_worktree(Path(top)):
        return root
    return folders.project_root(top) / root.relative_to(top)


def _is_worktree(top: Path) -> bool:
    """Any download can hold a `.git` file that claims a trusted repository, so the repository must claim it back."""
    if not (top / ".git").is_file():
        return False
    claims = Path(folders.git_folder(str(top))).glob("worktrees/*/gitdir")
    return any((claim.parent / os.fsdecode(claim.read_bytes()).strip()).resolve() == top / ".git" for claim in claims)


def _marker(root: Path) -> Path:
    return Path(folders.inside_home("trusted", folders.folder_key(str(home_folder(root)))))
