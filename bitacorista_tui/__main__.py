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
    gc.set_threshold(200_000)  # at the default of 700, a short command spends a tenth of its time collecting
    from bitacorista_tui.cli.main import main as run

    status = run(sys.argv[1:])
    gc.freeze()  # or Python would walk every object again on its way out
    return status


if __name__ == "__main__":
    sys.exit(main())
