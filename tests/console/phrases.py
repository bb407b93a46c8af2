"""Every phrase that the console may ask to have translated."""

import ast
from pathlib import Path

from bitacorista_tui import console
from bitacorista_tui.console import actions, cards
from bitacorista_tui.console.diagram import RELATIONS
from bitacorista_tui.console.dialogs.help import MEANINGS
from bitacorista_tui.console.language import ENGINE_OPENINGS
from bitacorista_tui.console.panes.search import SCOPES
from bitacorista_tui.console.screens.review import QUESTIONS
from bitacorista_tui.trackfiles.track import PRIORITIES, STATUSES


def written_out():
    for path in sorted(Path(console.__file__).parent.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and (name := getattr(node.func, "id", None)) in ("t", "counted"):
                arguments = node.args[:1] if name == "t" else node.args[1:]
                yield from (argument.value for argument in arguments if isinstance(argument, ast.Constant))


def phrases():
    tables = cards.ENDINGS, cards.AUTHORS, MEANINGS, RELATIONS, SCOPES, QUESTIONS
    listed = [words for table in tables for words in table.values()]
    declared = [words for action in actions.ACTIONS.values() for words in (action.label, action.help)]
    return list(
        dict.fromkeys([*actions.GROUPS, *declared, *listed, *ENGINE_OPENINGS, *STATUSES, *PRIORITIES, *written_out()])
    )
