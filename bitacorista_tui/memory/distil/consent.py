"""To whom the person agreed to send a memory's digest, and what has been spent today without their asking.

Both are kept in the data folder, so that no memory or repository can bring its own consent.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.files import write_atomically

EVERYWHERE = "*"


def agreed(memory_path: str) -> list[str]:
    """The reader's name and address, or nothing."""
    readers = _load().get("readers", {})
    return list(readers.get(memory_path, readers.get(EVERYWHERE, ())))


def agree(scope: str, *reader: str) -> None:
    """For the memory at a path, or for `EVERYWHERE` but where the person said otherwise. No reader is a refusal."""
    with _editing() as state:
        state.setdefault("readers", {})[scope] = reader


def withdraw_everywhere() -> None:
    with _editing() as state:
        state["readers"] = {}


def spend(day: str, tokens: int, budget: int | None = None) -> bool:
    """Adds to the day's tokens, which all memories share, unless that would pass the `budget`."""
    with _editing() as state:
        total = state.get("spent", {}).get(day, 0) + tokens
        if fits := budget is None or total <= budget:
            state["spent"] = {day: total}
    return fits


def spent(day: str) -> int:
    return int(_load().get("spent", {}).get(day, 0))


def file_for(memory_path: str, suffix: str) -> str:
    """A private file that belongs to a memory's runs."""
    folders.make_private(folders.inside_home("distil"))
    return folders.inside_home("distil", folders.folder_key(os.path.realpath(memory_path)) + suffix)


def _path() -> str:
    return folders.inside_home("distil.json")


def _load() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):  # a damaged file agrees to nothing
        return dict(json.loads(read_text(_path())))
    return {}


@contextmanager
def _editing() -> Iterator[dict[str, Any]]:
    from filelock import FileLock

    folders.make_private(folders.home())
    with FileLock(_path() + ".lock"):
        yield (state := _load())
        write_atomically(_path(), json.dumps(state, indent=2), private=True)
