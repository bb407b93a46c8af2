"""What hooks have heard and the memory has not yet stored: one small file a message, in the data folder.

Writing here needs no lock, so a hook never waits and a turn survives a locked or damaged database. The prompt hook
imports this, which is why it stands apart from `capture`.
"""

import json
import os
import time
from contextlib import suppress

from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.system import folders

_TELLING = 20  # characters; shorter texts are alike by chance


class Heard(NamedTuple):
    conversation: str
    client: str
    transcript: str | None = None
    prompt: str | None = None
    reply: str | None = None
    is_end: bool = False  # the reply is over; a prompt that comes with it repeats one already heard
    timestamp: float = 0.0


class Spool:
    def __init__(self, memory_path: str) -> None:
        self.folder = folders.inside_home("spool", folders.folder_key(memory_path))

    def add(self, heard: Heard) -> None:
        heard = heard._replace(prompt=clean(heard.prompt), reply=clean(heard.reply), timestamp=time.time())
        folders.make_private(self.folder)
        path = os.path.join(self.folder, f"{time.time_ns()}-{os.getpid()}")
        with open(path + ".part", "w", encoding="utf-8") as file:
            file.write(json.dumps(heard))
        os.replace(path + ".part", path + ".json")

    def waiting(self) -> dict[str, Heard]:
        """By name, oldest first."""
        found = {}
        for name in sorted(os.listdir(self.folder)) if os.path.isdir(self.folder) else ():
            if name.endswith(".json"):
                # Another process may have stored it just now.
                with (
                    suppress(OSError, TypeError, ValueError),
                    open(os.path.join(self.folder, name), encoding="utf-8") as file,
                ):
                    found[name] = Heard(*json.load(file))
        return found

    def purge(self, conversation: str | None, texts: list[str]) -> None:
        """Removes the conversation's messages that repeat one of these texts, and any that shares a long one."""
        gone = ["".join(text.split()) for text in texts]
        for name, heard in self.waiting().items():
            said = ["".join(part.split()) for part in (heard.prompt, heard.reply) if part]
            pairs = [(part, text) for part in said for text in gone]
            is_copy = heard.conversation == conversation and any(part == text for part, text in pairs)
            if is_copy or any(min(map(len, (a, b))) > _TELLING and (a in b or b in a) for a, b in pairs):
                self.remove(name)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.remove(os.path.join(self.folder, name))
