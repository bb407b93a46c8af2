"""Making a named file in the current folder its memory.

`git clean` removes what git ignores. So in a repository the file is kept in the data folder, behind a link.
"""

import os
import subprocess
from contextlib import suppress

from bitacorista_tui.memory import locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.store import upkeep
from bitacorista_tui.system import folders, projects


def file_for(name: str) -> str:
    """Where the memory of that name is, or would be made."""
    if os.path.exists(name) and not locate.is_kept_at_home(name):
        return os.path.realpath(name)
    shelter = _shelter(name)
    return shelter if folders.checkout(".") or os.path.exists(shelter) else os.path.join(os.path.realpath("."), name)


def is_safe(name: str) -> bool:
    """False if binding it again would mend something: its link is gone, or `git clean` could remove the file."""
    in_repository = folders.checkout(os.path.dirname(os.path.abspath(name)))
    return not in_repository or (os.path.islink(name) and os.path.exists(name)) or _is_tracked(name)


def bind(name: str) -> str:
    """Binds it to this folder and all below, and has git ignore it. It must be closed. Returns where it is kept."""
    path, shelter = file_for(name), _shelter(name)
    is_in_use = os.path.exists(path + "-wal")
    if not (is_safe(name) or is_in_use or os.path.exists(shelter)):
        folders.make_private(os.path.dirname(shelter))
        upkeep.copy(path, shelter)
        os.remove(path)
        path = shelter
    if path == shelter:
        with suppress(OSError):  # Windows may allow no link; the binding works without one
            if os.path.islink(name):
                os.remove(name)
            os.symlink(shelter, name)
    point(".", path)
    _have_git_ignore(name)
    return path


def hand_over(own: Memory, path: str) -> None:
    """Moves a project's own memory, so that no copy stays where `delete` cannot reach. One in use is only copied."""
    folders.make_private(os.path.dirname(path))
    with own:
        own.capture.catch_up()
        own.upkeep.backup(path)
    if not os.path.exists(own.path + "-wal"):
        os.remove(own.path)


def point(folder: str, path: str) -> None:
    """Makes any file the memory of a folder and all below it."""
    here, there = os.path.realpath(folder), folders.in_repository(folder)

    def edit(record: projects.ProjectRecord) -> projects.ProjectRecord:
        others = {other: file for other, file in record.bindings.items() if record.absolute(other) != here}
        return record._replace(bindings=others).binding(there, path)

    projects.update(folders.project_root(here), edit)


def _shelter(name: str) -> str:
    record = projects.of_root(folders.project_root("."), projects.load())
    inside = record.relative(folders.in_repository("."))
    return os.path.normpath(
        folders.inside_home("projects", record.key, os.path.splitdrive(inside)[1].lstrip(os.sep), name)
    )


def _is_tracked(name: str) -> bool:
    with suppress(OSError):
        folder, file = os.path.split(os.path.abspath(name))
        return bool(
            subprocess.run(["git", "ls-files", "--", file], cwd=folder, capture_output=True, check=False).stdout
        )
    return False


def _have_git_ignore(name: str) -> None:
    """Through `info/exclude`, which changes no tracked file."""
    if (top := folders.checkout(".")) is None:
        return
    inside = os.path.relpath(os.path.join(os.path.realpath("."), name), top).replace(os.sep, "/")
    pattern = os.fsencode("/" + "".join("\\" + c if c in "*?[\\" else c for c in inside) + "*")
    info = os.path.join(folders.git_folder(top), "info")
    os.makedirs(info, exist_ok=True)
    with open(os.path.join(info, "exclude"), "a+b") as exclude:
        exclude.seek(0)
        if pattern not in exclude.read().splitlines():
            exclude.write(b"\n" + pattern + b"\n")
