"""Keeps machines level through a shared folder. Each writes one file there, and merges the others'."""

from __future__ import annotations

import json
import os
import platform
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from glob import escape, glob
from typing import Any, NamedTuple

from bitacorista_tui.domain.errors import Busy, NotFound, Refusal
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.sharing import local, personal
from bitacorista_tui.memory.sharing.mirror import key_of
from bitacorista_tui.store import dump
from bitacorista_tui.system import folders, marks
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t

NOTE = "sync"
ENDING = ".bitacorista.json"
RULES_MARK = ".bitacorista-rules"
LONGEST_HEADER = 1 << 16


class Synced(NamedTuple):
    folder: str
    file: str | None  # ours; None if there is nothing to share yet
    merged: list[str]
    added: Counter[str]
    notices: list[str]


class Sender(NamedTuple):
    """The first line of a machine's file, by which one folder can serve many projects."""

    name: str
    remote: str
    machine: str
    memory: str  # tells apart the memories of one machine
    openings: list[str]  # digests of its first exchanges

    def is_same_project(self, other: Sender) -> bool:
        if self.remote and other.remote:
            return self.remote == other.remote
        if self.name and self.machine == other.machine:
            return self.memory == other.memory
        return self.name == other.name or bool({*self.openings} & {*other.openings})


class FolderSync:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    @property
    def folders(self) -> list[str]:
        """Those that this machine has synced it with, the latest last."""
        return list(local.read(self.memory, NOTE) or {})

    def run(self, folder: str | None = None, name: str | None = None) -> Synced:
        """A file that cannot be read, such as one still being copied, is left for the next time."""
        folder, notes = self._folder(folder), local.read(self.memory, NOTE) or {}
        note = notes.pop(folder, {"read": {}, "as": None, "id": os.urandom(4).hex()})
        note["as"] = name or note["as"]
        done = Synced(folder, None, [], Counter(), [])
        self._merge_others(note, done)
        if self.memory.folder:
            self._sync_rules(folder, done.notices)
        if self.memory.exists:
            note["file"] = self._write(folder, self._sender(note["as"], note["id"]), note)
            local.write(self.memory, NOTE, {**notes, folder: note})
        return done._replace(file=note.get("file"))

    def _merge_others(self, note: dict[str, Any], done: Synced) -> None:
        """Also our own file if it is not as we left it, and the copies that a sync service makes of a clash."""
        me, strangers = self._sender(note["as"], note["id"]), set()
        for path in sorted(glob(os.path.join(escape(done.folder), "*.bitacorista*.json"))):
            if RULES_MARK not in path and note["read"].get(path) != (version := folders.fingerprint(path)):
                with _passing_over(path, done.notices):
                    sender = _sender_of(path)
                    if sender.name == note["as"] or me.is_same_project(sender):
                        done.added.update(self.memory.archive.restore(path))
                        note["read"][path] = version
                        done.merged.append(path)
                    elif sender.machine != me.machine and sender.name:
                        strangers.add(sender.name)
        if strangers and not note["read"].keys() - {note.get("file")}:
            names = ", ".join(sorted(strangers))
            done.notices.append(t("The folder also has {}. If one is this project, add --as NAME.", names))

    def _folder(self, typed: str | None) -> str:
        if typed is None and not self.folders:
            raise Refusal(t("Name a folder that your machines share, as in `bitacorista sync ~/Dropbox/bitacorista`."))
        folder = os.path.abspath(os.path.expanduser(typed or self.folders[-1]))
        if (typed is None and not os.path.isdir(folder)) or not os.path.isdir(os.path.dirname(folder)):
            raise NotFound(t("There is no folder {}. Is its drive connected?", folder))
        folders.make_private(folder)
        return folder

    def _sender(self, alias: str | None, id: str) -> Sender:
        memory = self.memory
        root = memory.folder and folders.project_root(memory.folder)
        inside = os.path.relpath(folders.in_repository(memory.folder), root) if memory.folder and root else "."
        is_namespace = os.path.dirname(memory.path) == os.path.dirname(locate.namespace_path("any"))
        project = os.path.basename(folders.in_repository(memory.folder)) if memory.folder else ""
        name = memory.name if is_namespace else project
        remote = marks.remote(root) if root else ""
        first = [dump.find(memory.store, "exchanges", n=exchange.n) or {} for exchange in memory.log.after(0, 5)]
        openings = [key_of(row["key"], row["timestamp"]) for row in first]
        return Sender(alias or name, remote and f"{remote}/{inside}", _machine(), id, openings)

    def _write(self, folder: str, me: Sender, note: dict[str, Any]) -> str:
        """An unchanged file is not written again, so that nothing is uploaded or merged for nothing."""
        stem = "".join(filter(str.isalnum, me.name))[:40] or "memory"
        path = note.get("file") or os.path.join(folder, f"{stem}-{me.machine}{me.memory}{ENDING}")
        if not _holds(path, self.memory.archive.export(sender=me._asdict())):
            write_atomically(path, self.memory.archive.export(sender=me._asdict()), private=True)
        note["read"][path] = folders.fingerprint(path)
        return path

    def _sync_rules(self, folder: str, notices: list[str]) -> None:
        self.memory.everywhere.publish()
        own, written = os.path.join(folder, f"{_machine()}{RULES_MARK}.json"), None
        for path in glob(os.path.join(escape(folder), f"*{RULES_MARK}*.json")):
            with _passing_over(path, notices), open(path, "rb") as file:
                personal.save(rules := personal.parse(json.load(file)))
                written = rules if path == own else written
        if (rules := list(personal.load().values())) and rules != written:
            write_atomically(own, json.dumps([rule._asdict() for rule in rules]), private=True)
        self.memory.everywhere.refresh()


@contextmanager
def _passing_over(path: str, notices: list[str]) -> Iterator[None]:
    try:
        yield
    except Busy:
        raise
    except (ValueError, TypeError, LookupError, OSError) as error:
        notices.append(
            t("{} was left for the next time: it may still be arriving. ({})", path, error.__cause__ or error)
        )


def _holds(path: str, pieces: Generator[str, None, None]) -> bool:
    """Whether the file is just that text. It reads only as far as the first difference."""
    with closing(pieces), suppress(OSError), open(path, "rb") as file:
        return all(file.read(len(piece)) == piece for piece in map(str.encode, pieces)) and not file.read(1)
    return False


def _machine() -> str:
    """Not the machine's own name, which is a secret. The host's tells apart copies of one data folder."""
    return key_of(local.machine(), platform.node())[:8]


def _sender_of(path: str) -> Sender:
    with open(path, "rb") as file:
        return Sender(**json.loads(file.readline(LONGEST_HEADER).rstrip().removesuffix(b",") + b"}")["sender"])
