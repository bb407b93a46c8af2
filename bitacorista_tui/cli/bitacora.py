"""The `bitacora` script."""

import gc
import os
import sys


def main(argv: list[str] | None = None, prog: str = "bitacora") -> int:
    """With no `argv` it is the whole process, which is too short to be worth collecting garbage in."""
    if argv is None:
        gc.disable()
    from bitacorista_tui.cli.track_program import run_command

    code = run_command(sys.argv[1:] if argv is None else argv, prog)
    if argv is None and "threading" not in sys.modules:  # then no memory was opened, and nothing can be running
        os._exit(code)  # all is flushed; tearing Python down would add a tenth to the time
    return code
