"""The commands of `bitacora`, also `bitacorista tracks`. They, their flags and exit codes include bitacora-cli's."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable

from bitacorista_tui.cli import track_commands as run
from bitacorista_tui.cli.program import COMMON, Argument, Program, UsageError, argument, flag
from bitacorista_tui.domain.text import printable
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles.track import PRIORITIES, STATUSES


class TrackCommand(NamedTuple):
    run: Callable[[Namespace], run.TrackReply]
    arguments: tuple[Argument, ...] = ()


_ROOT = argument("--root", metavar="PATH", help="the project's folder; else the nearest with tracks")
_TRACK = (
    argument("id", help="the track, such as TRACK-002 or 2", nargs="?", metavar="TRACK"),
    argument("--track-id", help="the same, as an option", metavar="TRACK"),
)
_TITLE = argument("--title", help="a short name")
_STATUS = argument("--status", help=", ".join(STATUSES))
_PRIORITY = argument("--priority", help=", ".join(PRIORITIES))

COMMANDS = {
    "init": TrackCommand(run.init, (flag("--force", help="start anew, keeping the old tree as a backup"),)),
    "skill": TrackCommand(run.skill),
    "new-track": TrackCommand(
        run.new_track,
        (
            *_TRACK,
            _TITLE,
            _STATUS,
            _PRIORITY,
            argument("--goal", help="what will be true when it is done"),
            argument("--task", help="a first task; repeat for more", action="append", default=[]),
        ),
    ),
    "list": TrackCommand(run.list_tracks, (_STATUS,)),
    "show": TrackCommand(run.show, _TRACK),
    "set": TrackCommand(run.set_fields, (*_TRACK, _TITLE, _STATUS, _PRIORITY)),
    "add-task": TrackCommand(run.add_task, (*_TRACK, argument("text", help="the task"))),
    "tick": TrackCommand(
        run.tick,
        (*_TRACK, argument("text", help="the task's number, or words from it"), flag("--undo", help="open it again")),
    ),
    "log": TrackCommand(run.log, (*_TRACK, argument("--message", help="what happened", required=True))),
    "decide": TrackCommand(
        run.decide,
        (
            *_TRACK,
            argument("text", help="what was decided, or what was ruled out"),
            argument("--reason", help="why"),
            flag("--ruled-out", help="the text names an option that was dropped"),
        ),
    ),
    "file": TrackCommand(
        run.file_entry,
        (argument("entries", nargs="+", metavar="ENTRY", help="such as E007; a track may follow them"), _TRACK[1]),
    ),
    "compact": TrackCommand(
        run.compact,
        (
            *_TRACK,
            flag("--all", help="every eligible track"),
            flag("--complete", help="also finish a track with no open task whose last TEST: line passed"),
            flag("--dry-run", help="show the savings and change nothing"),
        ),
    ),
    "history": TrackCommand(run.history, (*_TRACK, flag("--show", help="print the archive itself"))),
    "validate": TrackCommand(run.validate),
    "rebuild-state": TrackCommand(run.rebuild_state),
    "trust": TrackCommand(run.trust_folder, (flag("--revoke", help="take the trust back"),)),
}


def run_command(argv: list[str], prog: str) -> int:
    def overview(whole: bool) -> str:
        usage = t("Usage: {} COMMAND [--root PATH] [--json]", prog)
        listed = (f"  {name:15}{t(command.run.__doc__ or '')}" for name, command in COMMANDS.items())
        return "\n".join([usage, t("Project memory in Markdown files: one track for each piece of work."), "", *listed])

    def perform(name: str | None, words: list[str]) -> int:
        if name is None:
            raise UsageError(t("Name a command. `{} --help` lists them.", prog))
        command = COMMANDS[name]
        arguments = program.parse(name, command.run.__doc__ or "", command.arguments, _options_first(words))
        arguments.command = name
        try:
            reply = command.run(arguments)
        except OSError as fault:  # to bitacora-cli, it is unexpected
            reply = run.TrackReply("", None, [t("Unexpected error: {}", fault)], code=2)
        _print(reply, arguments.json and reply.data is not None)
        return reply.code

    # bitacora-cli exits 1 on a usage error, where argparse exits 2.
    program = Program(prog, COMMANDS, overview, (_ROOT, *COMMON), usage_code=1)
    return program.run(argv, perform)


def _options_first(words: list[str]) -> list[str]:
    """Each with its value joined on: as in bitacora-cli, that may begin with a dash, as in `--message --force`."""
    known = (_ROOT, *COMMON, *(option for command in COMMANDS.values() for option in command.arguments))
    valued = {flags[0] for flags, options in known if flags[0][0] == "-" and options.get("action") != "store_true"}
    joined: list[str] = []
    for word in words:
        joined.append(f"{joined.pop()}={word}" if joined and joined[-1] in valued else word)
    end = joined.index("--") if "--" in joined else len(joined)
    return sorted(joined[:end], key=lambda word: not word.startswith("--")) + joined[end:]


def _print(reply: run.TrackReply, as_json: bool) -> None:
    if as_json:
        import json

        print(json.dumps(reply.data, indent=2), flush=True)
    elif reply.text:
        print(printable(reply.text).removesuffix("\n"), flush=True)
    for notice in reply.notices:
        print(printable(notice), file=sys.stderr)
