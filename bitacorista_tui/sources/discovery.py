"""Finds the transcripts that a project's AI clients have left on this machine."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.sources import aider, json_stream, specstory
from bitacorista_tui.sources.claude_code import ClaudeCode
from bitacorista_tui.sources.codex import Codex
from bitacorista_tui.sources.files import Found, sources_in
from bitacorista_tui.sources.gemini import Gemini
from bitacorista_tui.sources.messages import child, string, text_blocks

_RECORDS_TO_FIND_CWD = 200
_TWO_DAYS = 2 * 24 * 60 * 60


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()


def gemini_home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser() / ".gemini"


class Finder:
    def __init__(self, folders: list[str], belongs: Callable[[str], bool]) -> None:
        """`folders` are known to be the project's; `belongs` judges any other that a client ran in."""
        self._folders = list(dict.fromkeys(folders))
        self._belongs = cache(belongs)
        self._cwds: dict[Path, str] = {}
        self.watched: list[Path] = []  # until one of these changes, `find` would give the same files

    def find(self) -> list[Found]:
        """Oldest first, so that a later change of mind is read after what it changes."""
        self.watched = []
        found = []
        for client, paths in (
            (ClaudeCode.client, self._claude_code()),
            (Codex.client, self._codex()),
            (Gemini.client, self._gemini()),
            (aider.CLIENT, self._aider()),
            (specstory.CLIENT, self._specstory()),
        ):
            for path in filter(os.path.isfile, paths):
                with suppress(OSError):
                    status = path.stat()
                    found.append(Found(path, client, status.st_size, status.st_mtime))
        return sorted(found, key=lambda transcript: transcript.modified)

    def _claude_code(self) -> Iterator[Path]:
        # A project folder's name is lossy, so each file is asked where it ran.
        for project in self._inside(claude_home() / "projects"):
            sessions = [path for path in self._inside(project, ".jsonl") if not path.name.startswith("agent-")]
            yield from filter(self._ran_here, sessions)

    def _codex(self) -> Iterator[Path]:
        folders = [codex_home() / "sessions", codex_home() / "archived_sessions"]
        while folders:
            folder = folders.pop()
            for path in self._inside(folder, watch=not _is_past_day(folder)):
                if path.name.isdigit():
                    folders.append(path)
                elif path.name.endswith((".jsonl", ".jsonl.zst")) and self._ran_here(path):
                    yield path

    def _gemini(self) -> Iterator[Path]:
        registry = gemini_home() / "projects.json"
        self.watched.append(registry)
        names = dict.fromkeys(self._folders, "")
        with suppress(OSError, ValueError, TypeError, KeyError):
            names.update(json.loads(registry.read_text("utf-8-sig"))["projects"])
        # Older versions name a project by a hash of its path, newer ones by a short name.
        cwds = {name: cwd for cwd in names for name in (hashlib.sha256(os.fsencode(cwd)).hexdigest(), str(names[cwd]))}
        for project in self._inside(gemini_home() / "tmp"):
            self.watched.append(project)
            cwd = cwds.get(project.name)
            with suppress(OSError, ValueError):
                cwd = cwd or (project / ".project_root").read_text("utf-8").strip()
            if cwd and self._belongs(cwd):
                yield from self._inside(project / "chats", (".jsonl", ".json"))

    def _aider(self) -> Iterator[Path]:
        for folder in self._folders:
            self.watched.append(Path(folder, aider.FILE_NAME))
            yield self.watched[-1]

    def _specstory(self) -> Iterator[Path]:
        for folder in self._folders:
            yield from self._inside(Path(folder, ".specstory", "history"), ".md")

    def _inside(self, folder: Path, ending: str | tuple[str, ...] = "", watch: bool = True) -> list[Path]:
        if watch:
            self.watched.append(folder)
        try:
            return [folder / name for name in sorted(os.listdir(folder)) if name.endswith(ending)]
        except OSError:
            return []

    def _ran_here(self, path: Path) -> bool:
        if path not in self._cwds:
            if (cwd := _cwd_of(path)) is None:
                self.watched.append(path)  # it may not have said yet
                return False
            self._cwds[path] = cwd
        return os.path.isabs(self._cwds[path]) and self._belongs(self._cwds[path])


def _is_past_day(folder: Path) -> bool:
    """Codex keeps a folder a day, and starts no session in an old one."""
    is_day = all(part.isdigit() for part in folder.parts[-3:])
    return is_day and folder.is_dir() and folder.stat().st_mtime < time.time() - _TWO_DAYS


def _cwd_of(path: Path) -> str | None:
    """Where the client ran: empty for a subagent's file, and None if the file does not say."""
    if not os.path.isfile(path):
        return ""
    with suppress(OSError, Refusal, TypeError), next(sources_in(path)).open() as stream:
        for _, record in islice(json_stream.lines(stream), _RECORDS_TO_FIND_CWD):
            if isinstance(record, dict) and (cwd := _cwd_in(child(record, "payload") or record)) is not None:
                return cwd
    return None


def _cwd_in(fields: dict[str, object]) -> str | None:
    if "subagent" in child(fields, "source"):
        return ""
    # The earliest Codex files name it only in a message.
    for text in text_blocks(fields.get("content"), ("input_text",)):
        if text.startswith("<environment_context>") and "<cwd>" in text:
            return text.partition("<cwd>")[2].partition("</cwd>")[0]
    return string(fields, "cwd")
