"""`bitacorista hook`: answers one event from Claude Code, Codex or Gemini CLI.

Whatever goes wrong, it prints no verdict and exits 0: to a client, some other codes mean "erase the prompt".
"""

import json
import os
import sys
import time
from contextlib import suppress

from bitacorista_tui.system import folders

LONGEST_INPUT = 64 << 20


def main(db: str | None = None, namespace: str | None = None) -> None:
    try:
        from bitacorista_tui.hooks.events import answer

        event = json.loads(sys.stdin.buffer.read(LONGEST_INPUT).decode("utf-8-sig", "replace"))
        if output := answer(event, db or _option("--db"), namespace or _option("--namespace")):
            print(json.dumps(output), flush=True)
    except (Exception, KeyboardInterrupt) as error:
        note_failure(error)


def failure_path() -> str:
    return folders.inside_home("hook-failure.txt")


def note_failure(error: BaseException) -> None:
    """Keeps the latest one for `doctor`, since nobody is watching."""
    from bitacorista_tui.domain.errors import Busy
    from bitacorista_tui.language.redaction import redact

    if not isinstance(error, Busy):
        with suppress(OSError):
            folders.make_private(os.path.dirname(failure_path()))
            with open(failure_path(), "w", encoding="utf-8", errors="replace") as file:
                file.write(redact(f"{time.strftime('%Y-%m-%d %H:%M')} {type(error).__name__}: {error}"))


def _option(name: str) -> str | None:
    words = [part for word in sys.argv[1:] for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return words[words.index(name) + 1] if name in words[:-1] else None
