"""Opening the console."""

import gc
import os
import sys

from bitacorista_tui.cli.invocation import Invocation, command
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import t

LOCK_WAIT = 3  # seconds; the keyboard waits too, so a locked memory is reported early


@command()
def console(cli: Invocation) -> int:
    """Open the console on this folder's memory, or on the one named."""
    _require_terminal(cli)
    while True:
        with Memory.find(cli.args.db, cli.args.namespace, wait=LOCK_WAIT) as memory:
            memory.version()  # refuses a file that is not ours, while that can still be said plainly
            wants_example, code = _open(memory)
        if not wants_example:
            return code
        demo(cli)


@command()
def demo(cli: Invocation) -> int:
    """Open the console on an invented project, in a temporary folder. Nothing of yours is read or changed."""
    from bitacorista_tui.console.demo.demo import example_memory

    _require_terminal(cli)
    with example_memory() as memory:
        return _open(memory, is_example=True)[1]


def _require_terminal(cli: Invocation) -> None:
    if not (cli.is_interactive and sys.stdout.isatty()):
        raise Refusal(
            t("The console needs a terminal. In a script or a pipe, use a command: `bitacorista --help` lists them.")
        )


def _open(memory: Memory, *, is_example: bool = False) -> tuple[bool, int]:
    os.environ.setdefault("TEXTUAL_FPS", "250")  # a key waits for the next frame; none is drawn while idle
    # Textual's many objects live as long as the process. Collecting among them only delays the paint and the keys.
    gc.disable()
    from bitacorista_tui.console.app import ConsoleApp

    app = ConsoleApp(memory, is_example=is_example)
    gc.freeze()
    gc.set_threshold(5000, 10, 100)
    gc.enable()
    wants_example = app.run() == "example"
    app.memory.close()  # it may have switched to another, whose last changes are yet to be passed on
    return wants_example, app.return_code or 0
