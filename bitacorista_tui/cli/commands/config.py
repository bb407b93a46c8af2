"""Settings, and shell completion."""

import argparse
import json

from bitacorista_tui.cli.index import COMMANDS
from bitacorista_tui.cli.invocation import ARGUMENTS, Invocation, argument, command, flag
from bitacorista_tui.cli.main import PROGRAM, handler_of
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import t


@command(
    argument("name", nargs="?", metavar="NAME"),
    argument("value", nargs="?", metavar="VALUE"),
    flag("--mend", help="turn the lines that cannot be used into comments"),
)
def config(cli: Invocation) -> None:
    """Show the settings, or one of them, or change one."""
    name, typed = cli.args.name, cli.args.value
    if name and name not in settings.Settings._fields:
        raise Refusal(t("There is no setting called {}. `bitacorista config` lists them.", repr(name)))
    if cli.args.mend:
        settings.mend()
    if typed is not None:
        settings.save(**{name: typed if isinstance(settings.Settings._field_defaults[name], str) else _value(typed)})
    shown = {key: value for key, value in settings.load()._asdict().items() if name in (None, key)}
    cli.emit(shown, (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in shown.items()))
    if not name:
        cli.notice(t("These are kept in {}", settings.path()))


@command(argument("shell", choices=("bash", "zsh", "fish", "tcsh")))
def completion(cli: Invocation) -> None:
    """Print a completion script. For bash, add this to ~/.bashrc: eval "$(bitacorista completion bash)"."""
    import shtab

    parser = argparse.ArgumentParser(PROGRAM.name)
    PROGRAM.declare(parser)
    commands = parser.add_subparsers()
    for name, found in COMMANDS.items():
        PROGRAM.declare(commands.add_parser(name, help=found.summary.replace("`", "")), ARGUMENTS[handler_of(found)])
    script = shtab.complete(parser, cli.args.shell)
    cli.emit(script, [script])


def _value(typed: str) -> object:
    """A number, truth value or table. Anything else stays text, for the settings to refuse by name."""
    try:
        return json.loads(typed.lower() if typed.isalpha() else typed)
    except ValueError:
        return typed
