"""Finds the transcripts that a project's AI clients have left on this machine.

A conversation belongs to the folder that it started in, wherever the assistant went afterwards.
"""

import hashlib
import math
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlparse

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.sources import databases, json_stream
from bitacorista_tui.sources.fields import Record, child, objects, parsed, string, text_blocks
from bitacorista_tui.sources.files import Found, sources_in, version_of
from bitacorista_tui.sources.formats import AIDER_FILE, CURSOR_FOLDER
from bitacorista_tui.system.decoding import read_text

Value = TypeVar("Value")
Candidates = Iterator[tuple[Path, str | None]]  # each transcript, and the folder that its conversation started in

_EDITORS = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
_CLINE, _ROO = "saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline"
_RECORDS_TO_FIND_CWD = 200
_TWO_DAYS = 2 * 24 * 60 * 60


def claude_home() -> Path:
    return _home("CLAUDE_CONFIG_DIR", "~/.claude")


def codex_home() -> Path:
    return _home("CODEX_HOME", "~/.codex")


def gemini_home() -> Path:
    return _home("GEMINI_CLI_HOME", "~") / ".gemini"


def editor_home(editor: str) -> Path:
    """The `User` folder of VS Code, or of an editor built on it."""
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / editor / "User"
    return _home("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", "~/.config") / editor / "User"


def history_of(client: str, conversation: str) -> Iterator[Found]:
    """That conversation alone, for the clients whose hooks name no transcript."""
    for path in _opencode_home().glob("*.db") if client == "opencode" else ():
        with suppress(Refusal):
            chats = {chat.id: chat.version for chat in databases.listed(path, conversation)}
            yield from (found._replace(chats=chats) for found in [Found.at(path, client)] if found and chats)
    if client == "copilot" and re.fullmatch(r"[\w-]+", conversation):
        pattern = f"workspaceStorage/*/chatSessions/{conversation}.json*"
        yield from filter(None, (Found.at(path) for editor in _EDITORS for path in editor_home(editor).glob(pattern)))


def _opencode_home() -> Path:
    return _home("XDG_DATA_HOME", "~/.local/share") / "opencode"


def _home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


class Finder:
    def __init__(self, folders: list[str], belongs: Callable[[str, float], bool]) -> None:
        """`folders` are, or were, the project's. `belongs` judges a conversation by its folder and its last change."""
        self._folders = list(dict.fromkeys(folders))
        self._belongs = belongs
        self._cwds: dict[Path, str] = {}
        self._loaded: dict[tuple[Path, object], tuple[str, Any]] = {}
        self.watched: list[Path] = []  # until one of these changes, `find` would give the same

    def find(self) -> list[Found]:
        """Oldest first, so that a later change of mind is read after what it changes."""
        self.watched = []
        clients = {
            "claude-code": self._claude_code(),
            "codex": self._codex(),
            "gemini": self._gemini(),
            "cursor": self._cursor_transcripts(),
            "opencode": self._opencode_files(),
            "copilot": self._copilot(),
            "copilot-cli": self._copilot_cli(),
            "cline": self._cline(),
        }
        found = [
            transcript
            for client, candidates in clients.items()
            for path, cwd in candidates
            if cwd and (transcript := Found.at(path, client)) and self._is_ours(cwd, transcript.modified)
        ]
        for folder in self._folders:
            found += self._in_project(Path(folder)) if self._is_ours(folder, math.inf) else []
        for path in self._inside(_opencode_home(), ".db"):
            found += self._database(path, "opencode")
        found += self._database(editor_home("Cursor") / "globalStorage" / "state.vscdb", "cursor")
        return sorted(found, key=lambda transcript: transcript.modified)

    def _is_ours(self, cwd: str | None, when: float) -> bool:
        return bool(cwd and os.path.isabs(cwd) and self._belongs(cwd, when))

    def _claude_code(self) -> Candidates:
        # A project folder's name is lossy, so each file is asked where it ran.
        for project in self._inside(claude_home() / "projects"):
            yield from (self._ran_in(path) for path in self._inside(project, ".jsonl") if path.name[:6] != "agent-")

    def _codex(self) -> Candidates:
        folders = [codex_home() / "sessions", codex_home() / "archived_sessions"]
        while folders:
            folder = folders.pop()
            for path in self._inside(folder, watch=not _is_past_day(folder)):
                if path.name.isdigit():
                    folders.append(path)
                elif path.name.endswith((".jsonl", ".jsonl.zst")):
                    yield self._ran_in(path)

    def _gemini(self) -> Candidates:
        names = dict.fromkeys(self._folders, "") | child(self._json(gemini_home() / "projects.json"), "projects")
        # Older versions name a project by a hash of its path, newer ones by a short name.
        cwds = {name: cwd for cwd in names for name in (hashlib.sha256(os.fsencode(cwd)).hexdigest(), str(names[cwd]))}
        for project in self._inside(gemini_home() / "tmp"):
            cwd = cwds.get(project.name) or self._load(project / ".project_root", read_text, "").strip()
            yield from ((path, cwd) for path in self._inside(project / "chats", (".jsonl", ".json")))

    def _cursor_transcripts(self) -> Candidates:
        """Only the name of their folder says where they ran, so the folders that we know are spelled in its way."""
        cwds = {_slug(cwd): cwd for cwd in (*self._folders, *(cwd for _, cwd in self._workspaces("Cursor")))}
        for project in self._inside(Path.home() / ".cursor" / "projects"):
            if cwd := cwds.get(_slug(project.name)):
                for path in self._inside(project / CURSOR_FOLDER):
                    paths = [path] if path.suffix in (".jsonl", ".txt") else self._inside(path, ".jsonl")
                    yield from ((transcript, cwd) for transcript in paths)

    def _opencode_files(self) -> Candidates:
        for project in self._inside(_opencode_home() / "storage" / "session"):
            for path in self._inside(project, ".json"):
                yield path, None if (session := self._json(path)).get("parentID") else string(session, "directory")

    def _copilot(self) -> Candidates:
        for storage, cwd in (workspace for editor in _EDITORS for workspace in self._workspaces(editor)):
            yield from ((path, cwd) for path in self._inside(storage / "chatSessions", (".json", ".jsonl")))

    def _copilot_cli(self) -> Candidates:
        for path in self._inside(_home("COPILOT_HOME", "~/.copilot") / "session-state"):
            yield self._ran_in(path if path.suffix == ".jsonl" else path / "events.jsonl")

    def _cline(self) -> Candidates:
        data = _home("CLINE_DIR", "~/.cline") / "data"
        storages = [editor_home(editor) / "globalStorage" / name for editor in _EDITORS for name in (_CLINE, _ROO)]
        for storage in (data, *storages):
            tasks = self._inside(storage / "tasks")
            listed = self._json(storage / "state" / "taskHistory.json").get("list") if tasks else None
            history = {str(item.get("id")): item for item in objects(listed)}
            for task in tasks:
                item = history.get(task.name) or self._json(task / "history_item.json")
                if not item.get("parentTaskId"):
                    yield self._watch(task / "ui_messages.json"), string(item, "workspace", "cwdOnTaskInitialization")
        for session in self._inside(data / "sessions"):
            manifest = self._json(session / f"{session.name}.json")
            yield self._watch(session / f"{session.name}.messages.json"), string(manifest, "cwd", "workspace_root")

    def _in_project(self, folder: Path) -> list[Found]:
        paths = {self._watch(folder / AIDER_FILE): "aider"}
        paths |= dict.fromkeys(self._inside(folder / ".specstory" / "history", ".md"), "specstory")
        return list(filter(None, map(Found.at, paths, paths.values())))

    def _database(self, path: Path, client: str) -> list[Found]:
        """It holds every project's chats. Older versions of Cursor say only in a workspace which are its own."""
        self._watch(path.with_name(path.name + "-wal"))
        if not (found := Found.at(self._watch(path), client)):
            return []
        cwds: dict[str, str] = {}
        for storage, cwd in self._workspaces("Cursor") if client == "cursor" else ():
            if self._is_ours(cwd, 0) or self._is_ours(cwd, found.modified):
                named = self._load(storage / "state.vscdb", databases.cursor_workspace_chats, set[str]())
                cwds |= dict.fromkeys(named, cwd)
        listed = self._load(path, databases.listed, list[databases.Listed]())
        chats = {chat.id: chat.version for chat in listed if self._is_ours(chat.folder or cwds.get(chat.id), chat.time)}
        return [found._replace(chats=chats)] if chats else []

    def _workspaces(self, editor: str) -> Iterator[tuple[Path, str]]:
        """The storage of each workspace that is one folder on this machine, and that folder."""
        for storage in self._inside(editor_home(editor) / "workspaceStorage"):
            if (address := string(self._json(storage / "workspace.json"), "folder") or "").startswith("file:"):
                from urllib.request import url2pathname

                yield storage, url2pathname(urlparse(address).path)

    def _inside(self, folder: Path, ending: str | tuple[str, ...] = "", watch: bool = True) -> list[Path]:
        if watch:
            self._watch(folder)
        try:
            return [folder / name for name in sorted(os.listdir(folder)) if name.endswith(ending)]
        except OSError:
            return []

    def _watch(self, path: Path) -> Path:
        self.watched.append(path)
        return path

    def _json(self, path: Path) -> Record:
        return self._load(path, _json_in, {})

    def _load(self, path: Path, load: Callable[[Path], Value], default: Value) -> Value:
        """What the file gave when it last changed. It may be missing, or locked for the moment."""
        version = version_of(self._watch(path))
        version += version and version_of(path.with_name(path.name + "-wal"))
        if version and self._loaded.get((path, load), ("",))[0] != version:
            with suppress(OSError, Refusal):
                self._loaded[path, load] = version, load(path)
        value: Value = self._loaded.get((path, load), ("", default))[1]
        return value

    def _ran_in(self, path: Path) -> tuple[Path, str | None]:
        if path not in self._cwds:
            if (cwd := _cwd_of(path)) is None:
                return self._watch(path), None  # it may not have said yet
            self._cwds[path] = cwd
        return path, self._cwds[path]


def _json_in(path: Path) -> Record:
    """A list comes under the name "list"."""
    text = read_text(path).lstrip()
    return parsed(f'{{"list": {text}}}' if text.startswith("[") else text)


def _slug(path: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", path.lower()))


def _is_past_day(folder: Path) -> bool:
    """Codex keeps a folder a day, and starts no session in an old one."""
    is_day = all(part.isdigit() for part in folder.parts[-3:])
    return is_day and folder.is_dir() and folder.stat().st_mtime < time.time() - _TWO_DAYS


def _cwd_of(path: Path) -> str | None:
    """Where the client started: empty for a subagent's file, and None if the file does not say."""
    if not os.path.isfile(path):
        return None
    with suppress(OSError, Refusal, TypeError), next(sources_in(path)).open() as stream:
        for _, record in islice(json_stream.lines(stream), _RECORDS_TO_FIND_CWD):
            fields = parsed(record)
            fields = child(fields, "payload") or child(child(fields, "data"), "context") or fields
            if (cwd := _cwd_in(fields)) is not None:
                return cwd
    return None


def _cwd_in(fields: Record) -> str | None:
    if "subagent" in child(fields, "source"):
        return ""
    # The earliest Codex files name it only in a message.
    for text in text_blocks(fields.get("content"), ("input_text",)):
        if text.startswith("<environment_context>") and "<cwd>" in text:
            return text.partition("<cwd>")[2].partition("</cwd>")[0]
    return string(fields, "cwd")
