"""The `bitacorista` command line: its help, and running one command."""

import argparse
from contextlib import closing
from importlib import import_module

from bitacorista_tui.cli.index import COMMANDS, EVERYDAY, GROUPS, Command
from bitacorista_tui.cli.invocation import ARGUMENTS, Handler, Invocation
from bitacorista_tui.cli.program import Program
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import t


def main(argv: list[str]) -> int:
    return PROGRAM.run(argv, _perform)


def handler_of(command: Command) -> Handler:
    module, function = command.target.split(":")
    handler: Handler = getattr(import_module(f"bitacorista_tui.cli.commands.{module}"), function)
    return handler


def _perform(name: str | None, argv: list[str]) -> int:
    command = COMMANDS[name := name or "console"]
    handler = handler_of(command)
    if command.target.startswith("forwarded:"):
        args = argparse.Namespace(argv=argv, db=None)
    else:
        args = PROGRAM.parse(name, " ".join((handler.__doc__ or command.summary).split()), ARGUMENTS[handler], argv)
    with closing(Invocation(args)) as cli:
        for problem in settings.problems() if name not in ("doctor", "hook") else ():
            cli.notice(problem)
        code = handler(cli) or 0
        cli.notice_missing_file()
    return code


def _overview(whole: bool) -> str:
    lines = [
        t("Usage: bitacorista [COMMAND] [--db PATH | --namespace NAME] [--json]"),
        t("A logbook for long AI conversations: what you decided, what you ruled out, and why."),
        "",
    ]
    if whole:
        for title, commands in GROUPS.items():
            lines += [f"{t(title)}:", *(f"  {', '.join(c.names.split()):23}{t(c.summary)}" for c in commands), ""]
    else:
        lines += [*(f"  {name:11}{t(COMMANDS[name].summary)}" for name in t(EVERYDAY).split()), ""]
        lines.append(t("`bitacorista help` lists every command."))
    return "\n".join([*lines, t("`bitacorista COMMAND --help` gives a command's options.")])


PROGRAM = Program("bitacorista", COMMANDS, _overview)
