"""Which folders' tracks may reach the assistant. It is kept in the data folder, so a repository cannot trust itself."""

import os

from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically

Folder = str | os.PathLike[str]


def is_granted(root: Folder) -> bool:
    return os.path.exists(_marker(root))


def grant(root: Folder) -> None:
    folders.make_private(os.path.dirname(_marker(root)))
    write_atomically(_marker(root), f"{_in_repository(root)}\n", private=True)


def revoke(root: Folder) -> None:
    if is_granted(root):
        os.remove(_marker(root))


def _marker(root: Folder) -> str:
    return folders.inside_home("trusted", folders.folder_key(_in_repository(root)))


def _in_repository(root: Folder) -> str:
    """The folder itself or, in a git worktree, the same folder in its repository."""
    root = os.path.realpath(root)
    top = folders.checkout(root)
    if top is None or not _is_worktree(top):
        return root
    return os.path.normpath(os.path.join(folders.project_root(top), os.path.relpath(root, top)))


def _is_worktree(top: str) -> bool:
    """Any download can hold a `.git` file that claims a trusted repository, so the repository must claim it back."""
    if not os.path.isfile(pointer := os.path.join(top, ".git")):
        return False
    from pathlib import Path

    claims = Path(folders.git_folder(top)).glob("worktrees/*/gitdir")
    return any((claim.parent / os.fsdecode(claim.read_bytes()).strip()).resolve() == Path(pointer) for claim in claims)
