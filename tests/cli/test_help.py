from bitacorista_tui.cli.index import COMMANDS, EVERYDAY, GROUPS
from bitacorista_tui.cli.invocation import ARGUMENTS
from bitacorista_tui.cli.main import handler_of
from bitacorista_tui.cli.program import COMMON
from bitacorista_tui.system import wording


def test_the_help_is_short_and_one_more_command_lists_all(run):
    short, whole = run("--help").stdout, run("help").stdout
    assert len(short.splitlines()) < 24
    assert "latentes" not in short
    assert [name for name in COMMANDS if name not in whole] == []


def test_the_help_names_commands_in_the_language_of_the_locale(run, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_GB.UTF-8")
    assert "\n  search " in run("--help").stdout
    monkeypatch.setenv("LC_ALL", "es_ES.UTF-8")
    assert "\n  buscar " in run("--help").stdout


def test_all_help_has_its_spanish():
    phrases = [EVERYDAY, *GROUPS]
    for command in COMMANDS.values():
        handler = handler_of(command)
        phrases += [command.summary, " ".join((handler.__doc__ or command.summary).split())]
        phrases += [options["help"] for _, options in (*COMMON, *ARGUMENTS.get(handler, ())) if "help" in options]
    assert {phrase for phrase in phrases if phrase not in wording.spanish()} == set()
