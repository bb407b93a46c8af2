"""All of the person's project memories: listing, searching and relinking them. Never for an assistant."""

from __future__ import annotations

import os
import re
import shlex
from contextlib import suppress
from glob import escape, glob
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import iso
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory import binding, locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders, marks, projects
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.search.hits import Hit


class KnownMemory(NamedTuple):
    name: str
    path: str
    folder: str | None  # None if the folder is missing, since what stands there now may be another project
    last_seen_in: str | None
    last_used: float

    @property
    def is_missing(self) -> bool:
        return self.folder is None

    @property
    def whereabouts(self) -> str:
        return self.folder or (t("no longer at {}", self.last_seen_in) if self.last_seen_in else self.path)

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "missing": self.is_missing, "last_used": iso(self.last_used)}


class Concern(NamedTuple):
    problem: str
    remedy: str


def known() -> list[KnownMemory]:
    """Most recently used first. One that format 1 made has no folder until a command is run there."""
    places: dict[str, tuple[str | None, str | None]] = {}
    records = sorted(projects.load().values(), key=lambda record: record.is_in_place)
    for record in records:
        for folder, path in {record.folder: record.own_memory, **record.bound}.items():
            places[path] = (folder if record.is_in_place else None, folder)
    owned = {record.own_memory for record in records}  # a binding of the top folder takes the place of such a file
    for path in glob(os.path.join(escape(folders.inside_home("projects")), "*.db")):
        if path not in owned:
            places.setdefault(path, (None, None))
    listed = [
        KnownMemory(_name(path, seen), path, folder, seen, _last_used(path))
        for path, (folder, seen) in places.items()
        if os.path.exists(path)
    ]
    return sorted(listed, key=lambda memory: -memory.last_used)


def search(query: str, limit: int = 20) -> list[tuple[KnownMemory, Hit]]:
    """By keyword, best first. A memory that cannot be opened is passed over."""
    found = []
    for listed in known():
        with suppress(Refusal), Memory(listed.path, folder=listed.folder) as memory:
            found += [(listed, hit) for hit in memory.search.find(query, limit, keyword=True)]
    own = (pair for pair in found if not (pair[1].entry and pair[1].entry.origin == Origin.EVERYWHERE))
    return sorted(own, key=lambda pair: (pair[1].weak, -pair[1].score))[:limit]


def relink(name: str, cwd: str) -> tuple[str, str | None]:
    """Gives the project at `cwd` that memory, without its trust. Returns its path, and that of the one it had."""
    path, root, before = _named(name), folders.project_root(cwd), locate.of_folder(cwd).path
    with Memory(path) as memory:
        memory.version()  # refuses a file that is no memory
    owners = [record for record in projects.load().values() if path in (record.own_memory, *record.bound.values())]
    if lost := next((record for record in owners if not record.is_in_place), None):
        projects.relink(lost, root)
    if locate.of_folder(root).path != path:
        if os.path.exists(before):
            projects.set_aside(root)
        binding.point(root, path)
    return path, before if before != path and os.path.exists(before) else None


def concerns(cwd: str) -> list[Concern]:
    """For `doctor`: a memory that may be this project's and is not linked to it, or one that git could remove."""
    root, path = folders.project_root(cwd), locate.of_folder(cwd).path
    remote, found = marks.remote(root), []
    same_remote = {record.folder for record in projects.load().values() if remote and record.remote == remote}
    with Memory(path) as memory:
        is_empty = not memory.log.count()
    for lost in known():
        is_alike = lost.name == os.path.basename(root) or lost.last_seen_in in same_remote
        if lost.is_missing and lost.path != path and is_empty and is_alike:
            problem = t(
                "This project's memory is empty, and that of {} has lost its folder.", lost.last_seen_in or lost.name
            )
            found.append(
                Concern(problem, t("If it is this project's: bitacorista projects --relink {}", shlex.quote(lost.path)))
            )
    top = folders.checkout(cwd)
    if top and os.path.exists(path) and folders.is_inside(path, top) and not locate.is_kept_at_home(path):
        name = os.path.basename(path)
        command = "init" if name == locate.LOCAL_FILE else f"open {shlex.quote(name)}"
        remedy = t("Close the console and your clients, then run `bitacorista {}` in its folder.", command)
        found += [Concern(t("`git clean -x` would remove {}.", path), remedy)] * (not binding.is_safe(path))
    return found


def _named(name: str) -> str:
    listed = known()
    matches = [memory for memory in listed if name in (memory.name, memory.last_seen_in)]
    matches = [memory for memory in matches if memory.is_missing] or matches
    if len(matches) > 1:
        files = ", ".join(f"{memory.path} ({memory.whereabouts})" for memory in matches)
        raise Refusal(t("Several memories are called {}. Name the file: {}", name, files))
    if not matches and not os.path.isfile(name):
        raise NotFound(t("No memory is called {}. `bitacorista projects` lists them.", name))
    return matches[0].path if matches else os.path.realpath(name)


def _name(path: str, folder: str | None) -> str:
    return os.path.basename(folder) if folder else re.sub(r"-[0-9a-f]{16}(-\d+)?\.db$", "", os.path.basename(path))


def _last_used(path: str) -> float:
    times = [0.0]
    for file in (path, path + "-wal"):
        with suppress(OSError):
            times.append(os.path.getmtime(file))
    return max(times)
