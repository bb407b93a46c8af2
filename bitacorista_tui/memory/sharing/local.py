"""Notes in a memory that only the machine which wrote them heeds, such as which files to write to.

A memory may have come with a clone. It cannot know this machine's name, which is random.
"""

import json
import os
from typing import Any

from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically


def read(memory: Memory, name: str) -> Any:
    stored = os.path.exists(_path()) and memory.store.meta(_key(name))
    return json.loads(stored) if stored else None


def write(memory: Memory, name: str, value: object) -> None:
    memory.store.set_meta(_key(name), json.dumps(value))


def machine() -> str:
    if not os.path.exists(_path()):
        folders.make_private(folders.home())
        write_atomically(_path(), os.urandom(16).hex() + "\n", private=True)
    return folders.first_line(_path())


def _key(name: str) -> str:
    return f"local:{machine()}:{name}"


def _path() -> str:
    return folders.inside_home(folders.MACHINE)
