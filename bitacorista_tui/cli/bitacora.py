"""The `bitacora` script."""

import gc
import sys


def main(argv: list[str] | None = None, prog: str = "bitacora") -> int:
    """With no `argv` it is the whole process, which is too short to be worth collecting garbage in."""
    if argv is None:
        gc.disable()
    from bitacorista_tui.cli.track_program import run_command

    code = run_command(sys.argv[1:] if argv is None else argv, prog)
    if argv is None:
        gc.freeze()  # or Python would collect it on the way out
    return code
