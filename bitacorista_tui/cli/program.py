"""What `bitacorista` and `bitacora` share: finding the command, parsing its arguments, and exit codes."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Callable, Collection, Sequence

from bitacorista_tui import __version__
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import printable
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any, NamedTuple
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import speak, t

if TYPE_CHECKING:
    from typing import NoReturn

Argument = tuple[tuple[str, ...], dict[str, Any]]
INTERRUPTED = 130


def argument(*flags: str, **options: Any) -> Argument:
    """Takes what `ArgumentParser.add_argument` takes."""
    return flags, options


def flag(*flags: str, help: str) -> Argument:
    return argument(*flags, action="store_true", help=help)


COMMON = (
    argument("--db", metavar="PATH", help="use this memory file"),
    argument("--namespace", metavar="NAME", help="use this named memory"),
    flag("--json", help="print one JSON value"),
    flag("--verbose", help="show the details of an unexpected error"),
)


class UsageError(Refusal):
    """The command line itself is wrong."""


class Program(NamedTuple):
    name: str
    commands: Collection[str]
    overview: Callable[[bool], str]  # the help; given True, with every command
    common: Sequence[Argument] = COMMON  # these work before or after the command
    usage_code: int = 2

    def run(self, argv: list[str], perform: Callable[[str | None, list[str]], int]) -> int:
        """Calls `perform(command, the other words)`, and turns any failure into a message and an exit code."""
        if isinstance(sys.stdin, io.TextIOWrapper):  # for commands that answer a line at a time
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            speak(settings.language(settings.load(), default=""))
            code = self._dispatch(argv, perform)
            sys.stdout.flush()
            return code
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except KeyboardInterrupt:
            return INTERRUPTED
        except Exception as error:
            message, code = self._explain(error)
            if "--verbose" in argv and not isinstance(error, Refusal):
                sys.excepthook(type(error), error, error.__traceback__)
            print(printable(message), file=sys.stderr)
            return code

    def parse(self, command: str, about: str, arguments: Sequence[Argument], argv: list[str]) -> argparse.Namespace:
        parser = _Parser(
            f"{self.name} {command}", description=t(about), allow_abbrev=False, formatter_class=_help_formatter
        )
        self.declare(parser, arguments)
        args, left_over = parser.parse_known_args(argv)
        # An option may stand between two other words, as in `namespace remove --yes old`. That way is slower.
        return parser.parse_intermixed_args(argv) if left_over else args

    def declare(self, parser: argparse.ArgumentParser, arguments: Sequence[Argument] = ()) -> None:
        for group, members in ((parser, arguments), (parser.add_argument_group(t("on any command")), self.common)):
            for flags, options in members:
                group.add_argument(*flags, **{**options, "help": options.get("help") and t(options["help"])})

    def _dispatch(self, argv: list[str], perform: Callable[[str | None, list[str]], int]) -> int:
        valued = {name for flags, options in self.common if "action" not in options for name in flags}
        position = 0
        while position < len(argv) and argv[position].startswith("-"):
            position += 2 if argv[position] in valued else 1
        before, name, after = argv[:position], next(iter(argv[position:]), None), argv[position + 1 :]
        if name == "help" and after and after[0] not in ("all", "--all"):
            before, name, after = [], after[0], ["--help"]
        if "--version" in before:
            print(self.name, __version__)
        elif name == "help" or {"-h", "--help"} & set(before):
            print(self.overview(name == "help"))
        elif name is None or name in self.commands:
            return perform(name, before + after)
        else:
            raise UsageError(self._unknown(name))
        return 0

    def _unknown(self, name: str) -> str:
        from difflib import get_close_matches

        close = get_close_matches(name.lower(), self.commands, n=1)
        hint = t("Did you mean {}?", close[0]) if close else t("`{} help` lists them.", self.name)
        return f"{t('{}: there is no command {}.', self.name, repr(name))} {hint}"

    def _explain(self, error: Exception) -> tuple[str, int]:
        if isinstance(error, Refusal):
            return str(error), self.usage_code if isinstance(error, UsageError) else 1
        if isinstance(error, UnicodeEncodeError):
            return t("“{}” is not valid UTF-8. Check the terminal's encoding, and type it again.", error.object[:80]), 1
        if isinstance(error, OSError):
            return f"{error.filename or self.name}: {error.strerror or error}.", 1
        return t(
            "Unexpected error: {}: {}\nRun it again with --verbose for the details.", type(error).__name__, error
        ), 2


def _help_formatter(prog: str) -> argparse.HelpFormatter:
    """One is made for each argument. Left to find the width itself, it imports shutil and three compressors."""
    return argparse.HelpFormatter(prog, width=os.get_terminal_size(1).columns - 2 if os.isatty(1) else 78)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(t("{}: {}. See `{} --help`.", self.prog, message, self.prog))
