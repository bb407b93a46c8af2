"""Which file a command uses: a named one, a namespace, the one bound to the folder, or the project's own."""

import json
import os
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically

LOCAL_FILE = "sesion.db"
LONGEST_NAME = 64
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


class Place(NamedTuple):
    path: str
    folder: str | None  # the project, when that is how the file was found


def find(db: str | None, namespace: str | None, cwd: str, unattended: bool) -> Place:
    if db is not None:
        return Place(db, None)
    if namespace is not None:
        return Place(namespace_path(namespace), None)
    if named := os.environ.get("BITACORISTA_DB"):
        return Place(named, None)
    return of_folder(cwd, unattended)


def of_folder(cwd: str, unattended: bool = True) -> Place:
    checkout = folders.checkout(cwd)
    root = folders.project_root(cwd)
    here = os.path.realpath(cwd)
    if bindings := _bindings():
        inside = [folder for folder in folders.lineage(here) if checkout and len(folder) >= len(checkout)]
        in_repository = os.path.join(root, os.path.relpath(here, checkout or here))
        for folder in (*inside, *folders.lineage(in_repository)):
            if folder in bindings:
                return Place(bindings[folder], checkout if checkout and folder == root else folder)
    # It may have come with a clone, so nothing in it reaches an assistant until the person binds it.
    if not unattended and os.path.isfile(local := os.path.join(here, LOCAL_FILE)):
        return Place(local, checkout or here)
    return Place(folders.inside_home("projects", folders.folder_key(root) + ".db"), checkout or here)


def is_own(path: str) -> bool:
    """Whether it is the file that a project gets when none is bound."""
    return os.path.dirname(path) == folders.inside_home("projects")


def checked_name(name: str, what: str) -> str:
    """A name that is safe as a file name on every system."""
    plain = name[:1].isalnum() and all(c.isalnum() or c in "-_. " for c in name) and name[-1] not in ". "
    if not plain or len(name) > LONGEST_NAME or name.lower().partition(".")[0] in _WINDOWS_DEVICES:
        raise Refusal(f"{name!r} cannot name a {what}. Use up to {LONGEST_NAME} letters, digits, '-', '_' and '.'.")
    return name


def namespace_path(name: str) -> str:
    """Letter case is ignored, as it would be on macOS and Windows anyway."""
    return folders.inside_home("namespaces", checked_name(name, "namespace").lower() + ".db")


def namespaces() -> list[str]:
    folder = folders.inside_home("namespaces")
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name.removesuffix(".db") for name in names if name.endswith(".db"))


def bound_places() -> list[Place]:
    return [Place(path, folder) for folder, path in _bindings().items() if os.path.exists(path)]


def bind(folder: str, path: str) -> None:
    """Makes `path` the memory of the folder and all below it, and has git ignore it."""
    from filelock import FileLock

    folders.make_private(folders.home())
    with FileLock(_bindings_path() + ".lock"):
        bindings = {**_bindings(), os.path.realpath(folder): os.path.abspath(path)}
        write_atomically(_bindings_path(), json.dumps(bindings, indent=2) + "\n", private=True)
    _have_git_ignore(path)


def _have_git_ignore(path: str) -> None:
    """Through `info/exclude`, which changes no tracked file."""
    if (top := folders.checkout(os.path.dirname(os.path.abspath(path)))) is None:
        return
    inside = os.path.relpath(os.path.realpath(path), top).replace(os.sep, "/")
    pattern = os.fsencode("/" + "".join("\\" + c if c in "*?[\\" else c for c in inside) + "*")
    info = os.path.join(folders.git_folder(top), "info")
    os.makedirs(info, exist_ok=True)
    with open(os.path.join(info, "exclude"), "a+b") as exclude:
        exclude.seek(0)
        if pattern not in exclude.read().splitlines():
            exclude.write(b"\n" + pattern + b"\n")


def _bindings_path() -> str:
    return folders.inside_home("bindings.json")


def _bindings() -> dict[str, str]:
    if not os.path.exists(_bindings_path()):
        return {}
    try:
        with open(_bindings_path(), encoding="utf-8-sig") as file:
            return dict(json.load(file))
    except (ValueError, TypeError) as error:
        raise Refusal(
            f"{_bindings_path()} is damaged. Remove it, then run `bitacorista init` in each project."
        ) from error
