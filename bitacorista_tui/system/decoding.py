"""Bytes to text. Every text file, and standard input, comes through here.

A byte order mark names the encoding, as on the web. Text without one is UTF-8, in which any byte that UTF-8 does not
allow has its Windows-1252 meaning. So a file gives the same text whole or a line at a time.
"""

from __future__ import annotations

import codecs
import io
import os

TYPE_CHECKING = False  # importing `typing` would cost the hook before a tool a quarter of its time
if TYPE_CHECKING:
    from typing import IO

_STRAY_BYTES = "bitacorista-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def _decoded(data: bytes) -> tuple[str, str]:
    if data.isascii():  # most are, and a hook feels the import
        return data.decode(), "utf-8"
    import webencodings

    text, encoding = webencodings.decode(data, webencodings.UTF8, _STRAY_BYTES)
    return text, encoding.name


def decode(data: bytes) -> str:
    """Never fails. Line ends stay as they are."""
    return _decoded(data)[0]


def decode_line(line: bytes) -> str:
    """For text whose `encoding_of` is "utf-8". A mark at its start stays."""
    return line.decode("utf-8", _STRAY_BYTES)


def is_text(decoded: str) -> bool:
    """False for what was binary, or UTF-16 that had lost its mark: both are full of NULs."""
    return "\0" not in decoded or 4 * decoded.count("\0") <= len(decoded)


def encoding_of(start: bytes) -> str:
    """Of text that starts so: "utf-8", "utf-16le" or "utf-16be"."""
    return _decoded(start[:4])[1]


def read_text(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return decode(file.read())


def text_stream(stream: IO[bytes], encoding: str) -> IO[str]:
    """For a file too large to decode at once, given its `encoding_of`. Every line end is read as LF."""
    marked = "utf-8-sig" if encoding == "utf-8" else "utf-16"  # these two codecs take the mark off
    return io.TextIOWrapper(stream, marked, _STRAY_BYTES)
