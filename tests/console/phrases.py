"""The phrases that the console keeps in tables, where the test of the catalogue cannot see them."""

from bitacorista_tui.console import actions
from bitacorista_tui.console.dialogs.help import MEANINGS
from bitacorista_tui.console.panes.log import VOICES
from bitacorista_tui.console.panes.search import SCOPES
from bitacorista_tui.console.screens.review import QUESTIONS
from bitacorista_tui.trackfiles.track import PRIORITIES, STATUSES


def phrases():
    listed = [words for table in (MEANINGS, SCOPES, QUESTIONS, VOICES) for words in table.values()]
    declared = [words for action in actions.ACTIONS.values() for words in (action.label, action.help)]
    return [*actions.GROUPS, *declared, *listed, *STATUSES, *PRIORITIES]
