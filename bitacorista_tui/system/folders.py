"""Where our files live, and which project a folder belongs to.

Paths are strings here because the prompt hook cannot afford to import `pathlib`.
"""

import os

# Files in the data folder whose mere presence tells a hook that there may be something to share.
PERSONAL_RULES, MACHINE = "everywhere.json", "machine"


def home() -> str:
    """The data and settings folder."""
    return os.path.abspath(os.path.expanduser(os.environ.get("BITACORISTA_HOME") or os.path.join("~", ".bitacorista")))


def inside_home(*names: str) -> str:
    return os.path.join(home(), *names)


def models() -> str:
    return os.path.expanduser(os.environ.get("BITACORISTA_MODEL_DIR") or inside_home("models"))


def packs() -> str:
    return inside_home("packs")


def make_private(folder: str) -> None:
    """Creates the folder, and any missing parent, for this user alone."""
    if not os.path.isdir(folder):
        make_private(os.path.dirname(os.path.abspath(folder)))
        os.makedirs(folder, 0o700, exist_ok=True)


def lineage(folder: str) -> list[str]:
    """The folder, then each of its parents."""
    found = [os.path.realpath(folder)]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def checkout(folder: str) -> str | None:
    """The top of the git checkout or worktree that holds the folder."""
    return next((parent for parent in lineage(folder) if os.path.exists(os.path.join(parent, ".git"))), None)


def workspace(folder: str) -> str | None:
    """Like `checkout`, but a submodule counts as the checkout that holds it."""
    top = checkout(folder)
    while top and _is_submodule(top) and (outer := checkout(os.path.dirname(top))) not in (None, top):
        top = outer
    return top


def git_folder(top: str) -> str:
    """The git folder that a checkout shares with its worktrees."""
    git = os.path.join(top, ".git")
    if os.path.isfile(git):
        git = os.path.join(top, first_line(git).removeprefix("gitdir:").strip())
    pointer = os.path.join(git, "commondir")
    return os.path.realpath(os.path.join(git, first_line(pointer)) if os.path.isfile(pointer) else git)


def project_root(folder: str) -> str:
    """The folder's repository, else the folder itself. Worktrees and submodules count as their repository."""
    top = workspace(folder)
    if top is None:
        return os.path.realpath(folder)
    if not os.path.isfile(os.path.join(top, ".git")):
        return top
    git = git_folder(top)
    return os.path.dirname(git) if os.path.basename(git) == ".git" else git


def in_repository(folder: str) -> str:
    """The folder itself or, in a worktree, the same folder in its repository."""
    folder = os.path.realpath(folder)
    return os.path.normpath(os.path.join(project_root(folder), os.path.relpath(folder, workspace(folder) or folder)))


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies below it. Links are not followed."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def folder_key(folder: str) -> str:
    """A file name that stands for a folder's full path."""
    from _blake2 import blake2b  # hashlib's, without the 3 ms that loading OpenSSL adds to the prompt hook

    digest = blake2b(os.fsencode(os.path.normcase(folder)), digest_size=8).hexdigest()
    return f"{''.join(filter(str.isalnum, os.path.basename(folder)))[:40]}-{digest}"


def fingerprint(path: str) -> str:
    """A value that changes whenever the file does. Empty if there is none."""
    try:
        about = os.stat(path)
    except OSError:
        return ""
    return f"{about.st_ino}:{about.st_size}:{about.st_mtime_ns}:{about.st_ctime_ns}"


def first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline()).strip()


def _is_submodule(top: str) -> bool:
    return (
        os.path.isfile(os.path.join(top, ".git")) and f"{os.sep}modules{os.sep}" in git_folder(top).partition(".git")[2]
    )
