"""The `bitacora` script, also `bitacorista tracks`. Its commands, flags and exit codes include bitacora-cli's."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from bitacorista_tui.cli import track_commands as run
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import printable
from bitacorista_tui.trackfiles.track import PRIORITIES, STATUSES

Option = tuple[str, dict[str, Any]]


class Command(NamedTuple):
    run: Callable[[argparse.Namespace], run.Reply]
    options: tuple[Option, ...] = ()


def _value(name: str, help: str, **settings: Any) -> Option:
    return name, {"help": help, **settings}


def _flag(name: str, help: str) -> Option:
    return _value(name, help, action="store_true")


_EVERYWHERE = (
    _value("--root", "the project's folder (default: this one, or the nearest above with tracks)", metavar="PATH"),
    _value("--db", "the memory file, for commands that use one", metavar="PATH"),
    _value("--namespace", "the memory's namespace, for commands that use one", metavar="NAME"),
    _flag("--json", "print one JSON value"),
    _flag("--verbose", "show the details of an unexpected error"),
)
_TRACK = (
    _value("id", "the track, such as TRACK-002 or 2", nargs="?", metavar="TRACK"),
    _value("--track-id", "the same, as an option", metavar="TRACK"),
)
_TITLE = _value("--title", "a short name")
_STATUS = _value("--status", ", ".join(STATUSES))
_PRIORITY = _value("--priority", ", ".join(PRIORITIES))

COMMANDS = {
    "init": Command(run.init, (_flag("--force", "start anew, keeping the old tree as a backup"),)),
    "skill": Command(run.skill),
    "new-track": Command(
        run.new_track,
        (
            *_TRACK,
            _TITLE,
            _STATUS,
            _PRIORITY,
            _value("--goal", "what will be true when it is done"),
            _value("--task", "a first task; repeat for more", action="append", default=[]),
        ),
    ),
    "list": Command(run.list_tracks, (_STATUS,)),
    "show": Command(run.show, _TRACK),
    "set": Command(run.set_fields, (*_TRACK, _TITLE, _STATUS, _PRIORITY)),
    "add-task": Command(run.add_task, (*_TRACK, _value("text", "the task"))),
    "tick": Command(
        run.tick, (*_TRACK, _value("text", "the task's number, or words from it"), _flag("--undo", "open it again"))
    ),
    "log": Command(run.log, (*_TRACK, _value("--message", "what happened", required=True))),
    "decide": Command(
        run.decide,
        (
            *_TRACK,
            _value("text", "what was decided, or what was ruled out"),
            _value("--reason", "why"),
            _flag("--ruled-out", "the text names an option that was dropped"),
        ),
    ),
    "file": Command(run.file_entry, (_value("entry", "an entry of the memory, such as E007"), *_TRACK)),
    "compact": Command(
        run.compact,
        (
            *_TRACK,
            _flag("--all", "every eligible track"),
            _flag("--complete", "also finish a track with no open task whose last TEST: line passed"),
            _flag("--dry-run", "show the savings and change nothing"),
        ),
    ),
    "history": Command(run.history, (*_TRACK, _flag("--show", "print the archive itself"))),
    "validate": Command(run.validate),
    "rebuild-state": Command(run.rebuild_state),
    "trust": Command(run.trust_folder, (_flag("--revoke", "take the trust back"),)),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """bitacora-cli exits 1 on a usage error, where argparse exits 2."""
        raise Refusal(f"{self.prog}: {message}. See `{self.prog} --help`.")


def main(argv: list[str] | None = None, prog: str = "bitacora") -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    try:
        arguments = _parse(argv, prog)
        reply = COMMANDS[arguments.command].run(arguments)
        _print(reply, arguments.json)
    except Refusal as refusal:
        print(printable(str(refusal)), file=sys.stderr)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as fault:
        if "--verbose" in argv:
            sys.excepthook(*sys.exc_info())
        print(printable(f"Unexpected error: {fault}"), file=sys.stderr)
        return 2
    return reply.code


def _parse(argv: list[str], prog: str) -> argparse.Namespace:
    """Builds the parser of the one command that was named, which is quicker than building all."""
    argv = _with_values_joined(["--help", *argv[1:]] if argv[:1] == ["help"] else argv)
    name = next((word for word in argv if not word.startswith("-")), None)
    if name not in COMMANDS:
        _overview(prog).parse_args(argv)
        raise Refusal(f"Name a command. `{prog} --help` lists them.")
    argv.remove(name)
    parser = _Parser(prog=f"{prog} {name}", description=COMMANDS[name].run.__doc__, allow_abbrev=False)
    parser.set_defaults(command=name)
    for option, settings in (*COMMANDS[name].options, *_EVERYWHERE):
        parser.add_argument(option, **settings)
    # Options go first, so that one between two positional words does not end the run of them.
    end = argv.index("--") if "--" in argv else len(argv)
    return parser.parse_args(sorted(argv[:end], key=lambda word: not word.startswith("--")) + argv[end:])


def _overview(prog: str) -> _Parser:
    parser = _Parser(prog=prog, description="Project memory in Markdown files: one track for each piece of work.")
    for option, settings in _EVERYWHERE:
        parser.add_argument(option, **settings)
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, command in COMMANDS.items():
        commands.add_parser(name, help=command.run.__doc__)
    return parser


def _with_values_joined(argv: list[str]) -> list[str]:
    """`--message --force` becomes `--message=--force`: as in bitacora-cli, a value may begin with a dash."""
    options = (*_EVERYWHERE, *(option for command in COMMANDS.values() for option in command.options))
    valued = {name for name, settings in options if name.startswith("--") and settings.get("action") != "store_true"}
    joined: list[str] = []
    for word in argv:
        joined.append(f"{joined.pop()}={word}" if joined and joined[-1] in valued else word)
    return joined


def _print(reply: run.Reply, as_json: bool) -> None:
    if as_json:
        import json

        print(json.dumps(reply.data, indent=2), flush=True)
    elif reply.text:
        print(printable(reply.text).removesuffix("\n"), flush=True)
    for notice in reply.notices:
        print(printable(notice), file=sys.stderr)
