"""Which file a command uses: a named one, a namespace, the one bound to the folder, or the project's own."""

import os
from contextlib import suppress

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.system import folders, projects
from bitacorista_tui.system.wording import t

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
    here, records = os.path.realpath(cwd), projects.load()
    top, root = folders.workspace(here), folders.project_root(here)
    own = projects.of_root(root, records)
    above = folders.lineage(os.path.join(root, os.path.relpath(here, top or here)))
    bindings: dict[str, str] = {}
    if any(record.bindings for record in records.values()):
        for record in (own if folder == root else projects.recognise(folder, records) for folder in above):
            bindings = {**record.bound, **bindings} if record else bindings
    if (submodule := folders.checkout(here)) and submodule != top and submodule not in bindings:
        bindings |= _submodule_memory(submodule, records)
    for folder in (*(folder for folder in folders.lineage(here) if top and len(folder) >= len(top)), *above):
        if folder in bindings:
            return Place(bindings[folder], top if top and folder == root else folder)
    # It may have come with a clone, so nothing in it reaches an assistant until the person binds it.
    local = os.path.join(here, LOCAL_FILE)
    if not unattended and os.path.isfile(local) and not is_kept_at_home(local):
        return Place(local, top or here)
    return Place(own.own_memory, top or here)


def is_project(folder: str) -> bool:
    """False for where a client starts when it has no project open, unless a memory has been bound there."""
    folder, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    if not is_own(of_folder(folder).path):
        return True
    if folders.is_inside(home, folder):
        return False
    programs = [os.environ.get(name) for name in ("SYSTEMROOT", "PROGRAMFILES", "LOCALAPPDATA")] + ["/Applications"]
    return bool(folders.checkout(folder)) or not any(place and folders.is_inside(folder, place) for place in programs)


def owner(cwd: str, when: float) -> str:
    """The memory that a conversation belongs to, given its folder and when it was last written."""
    cwd, stays = os.path.realpath(cwd), []
    for record in projects.load().values():
        for folder in {*record.former, record.folder}:
            if folders.is_inside(cwd, folder) and not (folder == record.folder and record.is_in_place):
                stays.append((record.former.get(folder) or record.left_at(), folder, record))
    for until, folder, record in sorted(stays):
        if when < until and (cwd == folder or folders.checkout(record.folder) or record.bindings):
            now = record.absolute(os.path.relpath(cwd, folder))
            return of_folder(now).path if record.is_in_place else record.bound.get(record.folder, record.own_memory)
    return of_folder(cwd).path


def former_folders(folder: str) -> list[str]:
    """Where the project was before it moved."""
    record = projects.recognise(folders.project_root(folder), projects.load())
    return list(record.former) if record else []


def enrol(folder: str) -> None:
    """Lists the project, so that the memory that has just been made for it follows it from now on."""
    with suppress(OSError):  # then it is listed when it is next found
        projects.update(folders.project_root(folder))


def is_own(path: str) -> bool:
    """Whether it is the file that a project gets when none is bound."""
    return os.path.dirname(path) == folders.inside_home("projects")


def is_kept_at_home(path: str) -> bool:
    """Whether the file is in the data folder, or is a link to there."""
    return folders.is_inside(os.path.realpath(path), os.path.realpath(folders.inside_home("projects")))


def checked_name(name: str, what: str) -> str:
    """A name that is safe as a file name on every system."""
    plain = name[:1].isalnum() and all(c.isalnum() or c in "-_. " for c in name) and name[-1] not in ". "
    if not plain or len(name) > LONGEST_NAME or name.lower().partition(".")[0] in _WINDOWS_DEVICES:
        rule = t(
            "{} cannot name a {}. Use up to {} letters, digits, '-', '_' and '.'.", repr(name), t(what), LONGEST_NAME
        )
        raise Refusal(rule)
    return name


def namespace_path(name: str) -> str:
    """Letter case is ignored, as it would be on macOS and Windows anyway."""
    return folders.inside_home("namespaces", checked_name(name, "namespace").lower() + ".db")


def namespaces() -> list[str]:
    folder = folders.inside_home("namespaces")
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name.removesuffix(".db") for name in names if name.endswith(".db"))


def _submodule_memory(top: str, records: projects.Records) -> dict[str, str]:
    """Format 1 gave a submodule a memory of its own. One that has it keeps it, as a binding."""
    path = folders.inside_home("projects", folders.folder_key(top) + ".db")
    if not os.path.exists(path) or any(path in (r.own_memory, *r.bindings.values()) for r in records.values()):
        return {}
    with suppress(OSError):
        projects.update(folders.project_root(top), lambda record: record.binding(top, path))
    return {top: path}
