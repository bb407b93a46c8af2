"""Writing a file so that a crash leaves the old text or the new one, never half."""

import os
import time
from collections.abc import Iterable


def backup_name(path: str) -> str:
    stem = f"{path}.{time.strftime('%Y%m%d-%H%M%S')}"
    names = (f"{stem}{f'-{attempt}' if attempt else ''}.bak" for attempt in range(10**6))
    return next(name for name in names if not os.path.exists(name))


def write_atomically(path: str | os.PathLike[str], text: str | Iterable[str], *, private: bool = False) -> None:
    """Line endings are written as given. An existing file keeps its permissions, and a symlink stays one."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".{os.path.basename(target)}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode & 0o7777)
            file.writelines(
                piece.encode("utf-8", "surrogateescape") for piece in ([text] if isinstance(text, str) else text)
            )
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        error.filename = os.fspath(path)  # the person knows nothing of the draft
        raise
    finally:
        if os.path.exists(draft):
            os.remove(draft)
