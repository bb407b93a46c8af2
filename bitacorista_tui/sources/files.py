"""Opens what a person may point at: a file, a compressed file, a zip, a folder or text in hand."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.sources.messages import digest
from bitacorista_tui.system.wording import t

MAX_EXPANSION = 500  # chats compress about 10 to 1
MAX_PIPED = 256 << 20
_FREE_EXPANSION = 16 << 20  # a small file may compress as well as it likes

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".md", ".txt", ".zst", ".zip")
_SKIPPED_FOLDERS = {".git", ".venv", "venv", "node_modules", "__pycache__", "__MACOSX", "subagents"}
_EXPORT_MEMBER = r"conversations(-\d+)?\.json"
_UUID_NAME = r"[0-9a-fA-F-]{36}\."
_ZIP_MAGIC, _ZSTD_MAGIC = b"PK\x03\x04", b"\x28\xb5\x2f\xfd"


class Source(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]  # from the start, as often as needed
    size: int
    named: bool = True  # the person chose this very file, rather than a folder or zip that holds it
    path: Path | None = None  # if it is a whole file on disk
    compressed: bool = False
    chats: list[str] | None = None  # of a database, the ids of those to read; None is all


class Found(NamedTuple):
    """A transcript on disk."""

    path: Path
    client: str
    size: int
    modified: float
    chats: dict[str, str] | None = None  # of a database, the project's, each with its version

    @classmethod
    def at(cls, path: Path, client: str = "") -> Found | None:
        try:
            status = path.stat()
        except (OSError, ValueError):
            return None
        return cls(path, client, status.st_size, status.st_mtime) if stat.S_ISREG(status.st_mode) else None

    def version(self) -> str:
        return version_of(self.path) if self.chats is None else digest(str(self.chats))

    def without(self, versions: dict[str, str]) -> Found | None:
        """A database without the chats that are at these versions. None if that leaves none."""
        rest = {chat: version for chat, version in (self.chats or {}).items() if versions.get(chat) != version}
        return self._replace(chats=rest) if rest else None


def version_of(path: os.PathLike[str]) -> str:
    """Changes whenever the file or folder does. Empty if there is none."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


def project_path(path: str, folder: str) -> str:
    """With forward slashes, and from the top of the folder's checkout if it lies inside."""
    path, top = path.replace("\\", "/"), _top(folder)
    return path[len(top) :] if path.startswith(top) else path


@lru_cache(64)
def _top(folder: str) -> str:
    """As the client spelled it, which may be through a link, or on another system."""
    tops = (parent for parent in (Path(folder), *Path(folder).parents) if os.path.exists(parent / ".git"))
    top = next(tops, folder) if os.path.isabs(folder) else folder
    return str(top).replace("\\", "/").rstrip("/") + "/"


def from_stream(stream: IO[bytes], name: str) -> Source:
    """Held in memory, since telling the format takes more than one look."""
    if len(data := stream.read(MAX_PIPED + 1)) > MAX_PIPED:
        raise Refusal(t("{} is larger than {} MB. Save it as a file, which may be of any size.", name, MAX_PIPED >> 20))
    return Source(name, partial(io.BytesIO, data), len(data))


def files_in(folder: Path) -> Iterator[Path]:
    """The files at any depth that might be transcripts: by name or, where a name is a random id, oldest first."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        if "ui_messages.json" in names:  # the other files of a Cline task tell the same, less well
            names = ["ui_messages.json"]
        paths = [Path(parent, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES)]
        found = filter(None, map(Found.at, paths))
        for file in sorted(found, key=lambda file: file.modified if re.match(_UUID_NAME, file.path.name) else 0):
            yield file.path


def sources_in(path: Path, named: bool = True) -> Iterator[Source]:
    """The file itself or, for a zip, its members. Each can be read until the next is asked for."""
    with path.open("rb") as file:
        magic, size = file.read(4), os.fstat(file.fileno()).st_size
    if magic == _ZIP_MAGIC:
        yield from _members(path)
    elif magic == _ZSTD_MAGIC:
        yield Source(str(path), partial(_unpack, path, partial(_open_zstd, path)), size, named, path, compressed=True)
    else:
        yield Source(str(path), lambda: path.open("rb", buffering=1 << 16), size, named, path)


def _members(path: Path) -> Iterator[Source]:
    import zipfile

    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refusal(t("{} is a damaged or unfinished zip. Download it again.", path)) from error
    with archive:
        names = [name for name in archive.namelist() if _SKIPPED_FOLDERS.isdisjoint(PurePosixPath(name).parts)]
        # The other files of a web export are attachments and account details.
        exported = [name for name in names if re.fullmatch(_EXPORT_MEMBER, PurePosixPath(name).name)]
        members = [archive.getinfo(name) for name in sorted(exported or names) if name.lower().endswith(_SUFFIXES)]
        # zipfile never returns more than the size that a member declares.
        _check_expansion(path, sum(member.file_size for member in members), path.stat().st_size)
        for member in members:
            opener = partial(_unpack, path, partial(archive.open, member))
            yield Source(f"{path}/{member.filename}", opener, member.file_size, named=False, compressed=True)


def _check_expansion(path: Path, expanded: int, size: int) -> None:
    if expanded > max(_FREE_EXPANSION, size * MAX_EXPANSION):
        raise Refusal(
            t("{} expands more than {} times. If you trust it, unpack it and ingest that.", path, MAX_EXPANSION)
        )


def _open_zstd(path: Path) -> IO[bytes]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return cast(IO[bytes], zstd.ZstdFile(path))


def _unpack(path: Path, opener: Callable[[], IO[bytes]]) -> IO[bytes]:
    return io.BufferedReader(_Unpacking(path, opener), 1 << 16)


class _Unpacking(io.RawIOBase):
    """A compressed stream whose failures, which each codec names in its own way, become refusals."""

    def __init__(self, path: Path, opener: Callable[[], IO[bytes]]) -> None:
        self._path, self._opener, self._size = path, opener, path.stat().st_size
        self._stream: IO[bytes] | None = None
        self._expanded = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._expanded

    def readinto(self, buffer: Any) -> int:
        try:
            self._stream = self._stream or self._opener()
            data = self._stream.read(len(buffer))
        except Exception as error:
            raise Refusal(
                t("{} cannot be unpacked ({}). Unpack it yourself, or fetch it again.", self._path, error)
            ) from error
        self._expanded += len(data)
        _check_expansion(self._path, self._expanded, self._size)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        super().close()
