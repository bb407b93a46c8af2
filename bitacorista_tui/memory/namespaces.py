"""Named memories. Each is a file of its own in the data folder, so they share nothing."""

import glob
import os
import shutil

from bitacorista_tui.domain.errors import NotFound
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.spool import Spool
from bitacorista_tui.system.wording import t


def create(name: str) -> bool:
    """False if it was there already."""
    with Memory(locate.namespace_path(name)) as memory:
        is_new = not memory.exists
        memory.upkeep.create()
    return is_new


def existing_path(name: str) -> str:
    if not os.path.exists(path := locate.namespace_path(name)):
        raise NotFound(t("There is no namespace {}. `bitacorista namespace list` lists them.", repr(name)))
    return path


def remove(name: str) -> list[str]:
    """Returns the backups of it that remain."""
    path = existing_path(name)
    for file in (path, path + "-wal", path + "-shm"):
        if os.path.exists(file):
            os.remove(file)
    shutil.rmtree(Spool(path).folder, ignore_errors=True)
    return sorted(glob.glob(glob.escape(path) + ".[0-9]*.bak"))
