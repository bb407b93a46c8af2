"""Finds the command, parses its arguments, runs it, and turns failures into exit codes."""

import argparse
import io
import os
import sys
from importlib import import_module

from bitacorista_tui import __version__
from bitacorista_tui.cli.index import COMMANDS, GROUPS, Command
from bitacorista_tui.cli.invocation import ARGUMENTS, Handler, Invocation
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import printable

PROGRAM = "bitacorista"
INTERRUPTED = 130


def main(argv: list[str]) -> int:
    _prepare_streams()
    cli = Invocation(argparse.Namespace(db=None, namespace=None, json=False, verbose=False))
    try:
        try:
            code = _run(cli, argv)
            sys.stdout.flush()
            return code
        finally:
            cli.close()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except Refusal as refusal:
        cli.notice(str(refusal))
        return 1
    except UnicodeEncodeError as error:
        cli.notice(f"“{error.object[:80]}” is not valid UTF-8. Check the terminal's encoding, and type it again.")
        return 1
    except OSError as error:
        cli.notice(f"{error.filename or PROGRAM}: {error.strerror or error}.")
        return 1
    except Exception as error:
        if cli.args.verbose:
            sys.excepthook(type(error), error, error.__traceback__)
        cli.notice(f"Unexpected error: {type(error).__name__}: {error}\nRun it again with --verbose for the details.")
        return 2


def handler_of(command: Command) -> Handler:
    module, function = command.target.split(":")
    handler: Handler = getattr(import_module(f"bitacorista_tui.cli.commands.{module}"), function)
    return handler


def add_arguments(parser: argparse.ArgumentParser, handler: Handler | None = None) -> None:
    """A command's own arguments, then those that work before or after any command."""
    for flags, options in ARGUMENTS[handler] if handler else ():
        parser.add_argument(*flags, **options)
    common = parser.add_argument_group("on any command")
    common.add_argument("--db", metavar="PATH", help="use this memory file")
    common.add_argument("--namespace", metavar="NAME", help="use this named memory")
    common.add_argument("--json", action="store_true", help="print one JSON value")
    common.add_argument("--verbose", action="store_true", help="show the details of an unexpected error")


def _run(cli: Invocation, argv: list[str]) -> int:
    position = _command_position(argv)
    top = argparse.ArgumentParser(
        PROGRAM,
        usage="%(prog)s [COMMAND] [OPTIONS]",
        description="A logbook for long AI conversations: what you decided, what you ruled out, and why.",
        epilog=_overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    add_arguments(top)
    top.parse_args(argv[:position], cli.args)
    name, rest = (argv[position], argv[position + 1 :]) if position < len(argv) else ("console", [])
    if name == "help":
        return _run(cli, [*rest[:1], "--help"])
    if name not in COMMANDS:
        top.error(_unknown(name))
    command = COMMANDS[name]
    handler = handler_of(command)
    if command.target.startswith("forwarded:"):
        cli.args.argv = argv[:position] + rest
    else:
        description = handler.__doc__ or command.summary[0].upper() + command.summary[1:] + "."
        parser = argparse.ArgumentParser(f"{PROGRAM} {name}", description=description, allow_abbrev=False)
        add_arguments(parser, handler)
        _parse(parser, rest, cli.args)
    code = handler(cli) or 0
    cli.notice_missing_file()
    return code


def _parse(parser: argparse.ArgumentParser, argv: list[str], args: argparse.Namespace) -> None:
    """An option may stand between two other words, as in `namespace remove --yes old`. That way is slower."""
    _, left_over = parser.parse_known_args(argv)
    (parser.parse_intermixed_args if left_over else parser.parse_args)(argv, args)


def _command_position(argv: list[str]) -> int:
    position = 0
    while position < len(argv) and argv[position].startswith("-"):
        position += 2 if argv[position] in ("--db", "--namespace") else 1
    return position


def _overview() -> str:
    lines = []
    for title, commands in GROUPS.items():
        lines += [f"{title}:", *(f"  {', '.join(c.names.split()):23}{c.summary}" for c in commands), ""]
    return "\n".join([*lines, "`%(prog)s COMMAND --help` gives a command's options."])


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), COMMANDS, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"`{PROGRAM} --help` lists them."
    return f"there is no command {printable(name)!r}. {hint}"


def _prepare_streams() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
