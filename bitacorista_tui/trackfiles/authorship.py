"""Which decisions were written on this machine, so that the person is not told of their own as a teammate's."""

from contextlib import suppress
from zlib import crc32

from bitacorista_tui.system import folders


def note(line: str) -> None:
    with suppress(OSError):
        folders.make_private(folders.home())
        with open(_path(), "a", encoding="ascii") as file:
            file.write(_digest(line))


def is_own(line: str) -> bool:
    with suppress(OSError), open(_path(), encoding="ascii") as file:
        return _digest(line) in file
    return False


def _digest(line: str) -> str:
    return f"{crc32(line.encode()):08x}\n"


def _path() -> str:
    return folders.inside_home("own-decisions")
