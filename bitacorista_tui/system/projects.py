"""The person's projects: where each one is now, which files are bound to it, and what in it they trust.

The list is `projects.json` in the data folder, so nothing in a repository can add to it. Every hook reads it.
"""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.system import folders, marks
from bitacorista_tui.system.files import backup_name, write_atomically
from bitacorista_tui.system.wording import t

Folder = str | os.PathLike[str]


class ProjectRecord(NamedTuple):
    """Paths in `bindings` and `trusted` are relative to `folder` when they lie inside it."""

    key: str  # names its own memory, and never changes
    folder: str  # where it was last seen
    bindings: dict[str, str]  # folder -> memory file
    trusted: list[list[str]]  # [what, folder]
    former: dict[str, float]  # folder -> until when it was there
    mark: str = ""  # empty where the file system can hold none: then it goes by its path
    stamp: str = ""
    original: str = ""  # the stamp of the folder that a copy stands in for, should it turn up again
    remote: str = ""

    @property
    def own_memory(self) -> str:
        return folders.inside_home("projects", self.key + ".db")

    @property
    def bound(self) -> dict[str, str]:
        return {self.absolute(folder): self.absolute(path) for folder, path in self.bindings.items()}

    @property
    def is_in_place(self) -> bool:
        return self.mark in dict(marks.read(self.folder)) if self.mark else os.path.isdir(self.folder)

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.folder, path))

    def relative(self, path: str) -> str:
        is_inside = folders.is_inside(path, self.folder) and not folders.is_inside(path, folders.home())
        return os.path.relpath(path, self.folder) if is_inside else path

    def binding(self, folder: str, path: str) -> "ProjectRecord":
        return self._replace(bindings={**self.bindings, self.relative(folder): self.relative(path)})

    def at(self, root: str) -> "ProjectRecord":
        former = {**self.former, self.folder: self.left_at()} if root != self.folder else self.former
        return self._replace(folder=root, former={old: until for old, until in former.items() if old != root})

    def left_at(self) -> float:
        """When it left its folder, at the latest."""
        return marks.arrival(self.folder) if os.path.isdir(self.folder) else time.time()


Records = dict[str, ProjectRecord]


def load() -> Records:
    records = _read()
    if any(map(os.path.exists, _format_1_files())):
        _take_format_1(records)
        with suppress(OSError):
            return _change(lambda records: None)
    return records


def recognise(root: str, records: Records) -> ProjectRecord | None:
    """The project whose top folder this is. If it has moved, or has been cloned afresh, that is written down."""
    found = _identify(root, records)
    if found and (found != records[found.key] or not found.mark or marks.is_unmarked_repository(root)):
        with suppress(OSError):  # the data folder may be read-only, and then this is worked out each time
            if (found := _marked(found)) != records[found.key]:
                save(found)
    return found


def of_root(root: str, records: Records) -> ProjectRecord:
    """The project there, or the one that it would become. A memory that format 1 kept for that path is its own."""
    if known := recognise(root, records):
        return known
    new = _newcomer(root, records)
    if os.path.exists(new.own_memory):
        with suppress(OSError):
            return update(root)
    return new


def update(root: str, edit: Callable[[ProjectRecord], ProjectRecord] = lambda record: record) -> ProjectRecord:
    """Changes the project's record, marking the folder and listing it first if it is new."""
    keys = []

    def change(records: Records) -> None:
        record = edit(_marked(_identify(root, records) or _newcomer(root, records)))
        records[record.key] = record
        keys.append(record.key)

    return _change(change)[keys[0]]


def save(record: ProjectRecord) -> None:
    _change(lambda records: records.update({record.key: record}))


def set_aside(root: str) -> None:
    """The folder is no longer the project that it was. That one stays listed, as having lost its folder."""
    if record := recognise(root, load()):
        save(record._replace(mark=_new_name(), stamp="", original="", remote=""))


def relink(record: ProjectRecord, root: str) -> None:
    """Makes the folder that project, with nothing in it trusted."""
    set_aside(root)
    save(_marked(record.at(root)._replace(mark="", original="", trusted=[])))


def is_trusted(folder: Folder, what: str) -> bool:
    """Whether the person has said that this kind of file, in this folder, may reach their assistant."""
    folder, records = _vouched_for(folder), load()
    owners = (recognise(root, records) for root in {folder, _root_of(folder)})
    return any(owner and [what, owner.relative(folder)] in owner.trusted for owner in owners)


def trusts_anything() -> bool:
    return any(record.trusted for record in load().values())


def trust(folder: Folder, what: str, granted: bool = True) -> None:
    folder = _vouched_for(folder)

    def edit(record: ProjectRecord) -> ProjectRecord:
        grant = [what, record.relative(folder)]
        return record._replace(trusted=[other for other in record.trusted if other != grant] + [grant] * granted)

    for root in (_root_of(folder), folder):
        if is_trusted(folder, what) != granted:
            update(root, edit)


def _identify(root: str, records: Records) -> ProjectRecord | None:
    found = dict(marks.read(root))
    for record in records.values():
        if (stamp := found.get(record.mark)) is None:
            continue
        if root == record.folder or stamp in (record.stamp, record.original):
            return record.at(root)._replace(stamp=stamp)
        if not _is_somewhere(record):
            return _standing_in(record, root)._replace(stamp=stamp)
    for record in records.values():
        if root == record.folder:
            if not record.mark:
                return record
            if record.remote and record.remote == marks.remote(root) and not _is_somewhere(record):
                return _standing_in(record, root)
    return None


def _is_somewhere(record: ProjectRecord) -> bool:
    """Whether the folder is where it was, or has only been renamed."""
    if record.is_in_place:
        return True
    parent = os.path.dirname(record.folder)
    siblings = os.listdir(parent) if os.access(parent, os.R_OK) else []
    mark = (record.mark, record.stamp)
    return any(mark in marks.read(os.path.join(parent, name)) for name in siblings)


def _standing_in(record: ProjectRecord, root: str) -> ProjectRecord:
    """A copy or a new clone of a folder that is gone gets its memory. It may hold anything, so it gets no trust."""
    is_clone = record.mark not in dict(marks.read(root))  # so a file at a bound path came with it
    bindings = {folder: path for folder, path in record.bindings.items() if os.path.isabs(path) or not is_clone}
    return record.at(root)._replace(bindings=bindings, trusted=[], original=record.original or record.stamp)


def _newcomer(root: str, records: Records) -> ProjectRecord:
    stem = folders.folder_key(root)
    key = next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in records)
    return ProjectRecord(key, root, {}, [], {})


def _marked(record: ProjectRecord) -> ProjectRecord:
    root = record.folder
    has_mark = record.mark in dict(marks.read(root))
    if not has_mark or marks.is_unmarked_repository(root):
        # A folder that becomes a repository gets a new name, so that another repository in it is a stranger.
        name, stamp = marks.write(root, _new_name() if has_mark or not record.mark else record.mark)
        record = record._replace(mark=name, stamp=stamp)
    return record._replace(remote=marks.remote(root))


def _new_name() -> str:
    return os.urandom(16).hex()


def _vouched_for(folder: Folder) -> str:
    """The folder or, in a worktree, the same folder in its repository."""
    folder = os.path.realpath(folder)
    return folder if _is_impostor(folder) else folders.in_repository(folder)


def _root_of(folder: str) -> str:
    return folder if _is_impostor(folder) else folders.project_root(folder)


def _is_impostor(folder: str) -> bool:
    """Any download can hold a `.git` file that claims a trusted repository, so the repository must claim it back."""
    top = folders.workspace(folder)
    if top is None or not os.path.isfile(pointer := os.path.join(top, ".git")):
        return False
    worktrees = os.path.join(folders.git_folder(top), "worktrees")
    for name in os.listdir(worktrees) if os.path.isdir(worktrees) else ():
        with suppress(OSError):
            claim = folders.first_line(os.path.join(worktrees, name, "gitdir"))
            if os.path.realpath(os.path.join(worktrees, name, claim)) == pointer:
                return False
    return True


def _path() -> str:
    return folders.inside_home("projects.json")


def _read() -> Records:
    try:
        with open(_path(), "rb") as file:
            return {fields["key"]: ProjectRecord(**fields) for fields in json.load(file)}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, TypeError, KeyError) as error:
        advice = t("{} is damaged. Remove it; `bitacorista projects` then shows which memories to relink.", _path())
        raise Refusal(advice) from error


def _change(change: Callable[[Records], object]) -> Records:
    from filelock import FileLock

    folders.make_private(folders.home())
    with FileLock(_path() + ".lock"):
        records = _read()
        _take_format_1(records)
        change(records)
        lines = ",\n".join(json.dumps(record._asdict()) for record in records.values())
        write_atomically(_path(), f"[\n{lines}\n]\n", private=True)
        for path in filter(os.path.exists, _format_1_files()):
            os.rename(path, backup_name(path))
    return records


def _format_1_files() -> tuple[str, str]:
    return folders.inside_home("bindings.json"), folders.inside_home("trusted")


def _take_format_1(records: Records) -> None:
    """It kept bindings and trust by path."""

    def owner(folder: str) -> ProjectRecord:
        root = folders.project_root(folder) if os.path.isdir(folder) else folder
        return _marked(_identify(root, records) or _newcomer(root, records))

    bindings, trusted = _format_1_files()
    with suppress(OSError, ValueError), open(bindings, "rb") as file:
        for folder, path in json.load(file).items():
            record = owner(folder)
            records[record.key] = record.binding(folder, path)
    for name in os.listdir(trusted) if os.path.isdir(trusted) else ():
        if os.path.isdir(folder := folders.first_line(os.path.join(trusted, name))):
            record = owner(folder)
            records[record.key] = record._replace(trusted=[*record.trusted, ["tracks", record.relative(folder)]])
