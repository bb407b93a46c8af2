"""The `bitacorista` script."""

import gc
import os
import sys


def main() -> int:
    # A hook runs on every prompt and must never fail, so it goes around the argument parser.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        gc.disable()
        from bitacorista_tui.hooks.main import main as answer_hook

        answer_hook()
        os._exit(0)  # all is flushed and closed; tearing Python down would add a tenth to the time
    from bitacorista_tui.cli.main import main as run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
