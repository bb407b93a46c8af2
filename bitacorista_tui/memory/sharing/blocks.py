"""The resumen as a marked block in a file that clients load, such as AGENTS.md."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from zlib import crc32

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import BEGIN, END
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.sharing import local
from bitacorista_tui.system import folders
from bitacorista_tui.system.wording import t

NOTE = "blocks"
TRACKS_LINE = "Tracks read: {}"


class Blocks:
    """Every hook that writes calls `refresh`, so nothing heavy is imported until a block is kept."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._is_writing = False  # making a resumen refreshes the memory, which would come back here

    def exported(self) -> dict[str, dict[str, Any]]:
        """How each block that this machine wrote was made, by its file's name."""
        return dict(local.read(self.memory, NOTE) or {})

    def write(self, path: str, *, keep: bool | None = None, **options: Any) -> bool:
        """True if the file changed. `options` are the resumen's. With `keep` it is rewritten as the memory changes."""
        from bitacorista_tui.memory.export import keep_block

        self._check_link(path)
        text, entries = self._text(path, options)
        changed, blocks, name = keep_block(path, text), self.exported(), self._name(path)
        made = {
            "keep": blocks.get(name, {}).get("keep", False) if keep is None else keep,
            "options": options,
            "text": _digest(block_in(path)),
            "entries": list(map(_standing, entries)),
        }
        if blocks.get(name) != made and (self.memory.exists or keep):
            local.write(self.memory, NOTE, {**blocks, name: made})
        return changed

    def staleness(self, path: str, **options: Any) -> str | None:
        """Why the block is out of date, if it is. With no memory, as in CI, it is held against the tracks alone."""
        from bitacorista_tui.memory.export import escaped

        if (block := block_in(path)) is None:
            return t("{} has no block.", path)
        if not self.memory.entries.stats().entries:
            line = _tracks_line(path)
            return t("The tracks' decisions have changed since {} was written.", path) if line not in block else None
        options = options if any(options.values()) else self.exported().get(self._name(path), {}).get("options", {})
        is_current = block == escaped(self._text(path, options)[0])
        return None if is_current else t("{} is out of date.", path)

    def refresh(self) -> None:
        """Rewrites those that are kept. One whose file or markers have been removed is left so."""
        for name, made in () if self._is_writing else self.exported().items():
            with suppress(Refusal, OSError):
                if made["keep"] and block_in(path := self._path(name)) is not None:
                    self.write(path, **made["options"])

    def stated_in(self, name: str) -> set[int]:
        """The entries that the file's block states as they now stand."""
        made = self.exported()[name]
        if made["text"] != _digest(block_in(self._path(name))):
            return set()
        entries = self.memory.entries.many(number for number, _ in made["entries"])
        return {entry.number for entry in entries if _standing(entry) in made["entries"]}

    def after_delete(self, texts: Iterable[str | None]) -> list[str]:
        """Rewrites our blocks that held any of the deleted texts. Returns a line for each copy that remains."""
        from bitacorista_tui.memory.sharing import copies, rulefiles

        holds, blocks, notices = copies.Matcher(texts), self.exported(), []
        in_project = rulefiles.find(self.memory.folder) if self.memory.folder else []
        for name in dict.fromkeys([*blocks, *in_project]):
            path = self._path(name)
            with suppress(Refusal, OSError):
                if holds(block_in(path) or ""):
                    self.write(path, **blocks.get(name, {}).get("options", {}))
                    notices.append(t("{} was rewritten without it. If it was committed, git's history has it.", name))
            notices += [t("It is still in {}.", path)] * holds.in_file(path)
        return notices + copies.elsewhere(self.memory, holds)

    def _text(self, path: str, options: dict[str, Any]) -> tuple[str, list[Entry]]:
        """Teammates read it, so it has nothing personal. Nor does it repeat what the project's files say."""
        from bitacorista_tui.store import mirrored

        without = mirrored.copies(self.memory.store)
        self._is_writing = True
        try:
            resumen = self.memory.recall.resumen(**options, confirmed_only=True, without=without)
        finally:
            self._is_writing = False
        return "\n\n".join(filter(None, [resumen.text, _tracks_line(path)])), resumen.entries

    def _check_link(self, path: str) -> None:
        """A link may have come with a clone, and could lead to any of the person's files."""
        named, real = os.path.abspath(path), os.path.realpath(path)
        tops = (self.memory.folder, folders.workspace("."), os.getcwd())
        if (top := next((top for top in tops if top and folders.is_inside(named, top)), None)) is None:
            top = folders.workspace(os.path.dirname(named)) or os.path.realpath(os.path.dirname(named))
        if not folders.is_inside(real, top) or ".git" in os.path.relpath(real, top).split(os.sep):
            raise Refusal(t("{} is a link that leaves the project, to {}. If you mean that file, name it.", path, real))

    def _name(self, path: str) -> str:
        path, folder = os.path.abspath(path), self.memory.folder
        return os.path.relpath(path, folder) if folder and folders.is_inside(path, folder) else path

    def _path(self, name: str) -> str:
        return os.path.join(self.memory.folder or os.getcwd(), name)


def block_in(path: str) -> str | None:
    from bitacorista_tui.system.decoding import read_text

    text = read_text(path).replace("\r\n", "\n") if os.path.isfile(path) else ""
    found = re.search(rf"^{BEGIN}[ \t]*\n(.*?)^{END}", text, re.DOTALL | re.MULTILINE)
    return found[1].strip() if found else None


def _standing(entry: Entry) -> list[object]:
    return [entry.number, _digest(entry.estado, entry.ruled_out, entry.successor, entry.wording)]


def _tracks_line(path: str) -> str:
    """Stands for the decisions in the tracks beside the file, so that a check needs no memory."""
    from pathlib import Path

    from bitacorista_tui.trackfiles.project import Project

    if not (project := Project.find(Path(os.path.abspath(path)).parent)):
        return ""
    versions = (version for track in project.validate().tracks for version in project.versions(track))
    decisions = sorted({item.text for version in versions for item in version.decisions})
    return TRACKS_LINE.format(_digest(decisions)) if decisions else ""


def _digest(*values: object) -> str:
    """Only for noticing a change. The prompt hook comes here, and cannot afford to import `hashlib`."""
    return f"{crc32(ascii(values).encode()):08x}"
