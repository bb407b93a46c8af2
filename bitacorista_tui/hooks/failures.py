"""The last failure of a hook, kept for `doctor`, since nobody is watching."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bitacorista_tui.domain.errors import Busy
from bitacorista_tui.system import folders


def failure_path() -> str:
    return folders.inside_home("hook-failure.txt")


def note_failure(error: BaseException) -> None:
    from bitacorista_tui.language.redaction import redact

    if not isinstance(error, Busy):
        with suppress(OSError):
            folders.make_private(os.path.dirname(failure_path()))
            with open(failure_path(), "w", encoding="utf-8", errors="replace") as file:
                file.write(redact(f"{time.strftime('%Y-%m-%d %H:%M')} {type(error).__name__}: {error}"))


@contextmanager
def despite_failure() -> Iterator[None]:
    """For a step that the answer can do without: not being able to store is no reason not to remind."""
    try:
        yield
    except Exception as error:
        note_failure(error)
