import re
from pathlib import Path

from bitacorista_tui import console
from bitacorista_tui.console.actions import ACTIONS
from bitacorista_tui.system import wording
from tests.console.phrases import phrases

MANUAL = Path(__file__).parents[2] / "docs" / "console.md"


def test_the_phrases_in_tables_have_their_spanish():
    assert [phrase for phrase in phrases() if phrase not in wording.spanish()] == []


def test_actions_and_their_handlers_match():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(console.__file__).parent.rglob("*.py"))
    assert set(re.findall(r"def do_(\w+)", source)) == set(ACTIONS)


def test_the_manual_lists_every_action_with_its_keys():
    rows = re.findall(r"^\| (.*) \| (.*) \| `(\w+)` \|$", MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    documented = {id: (re.findall("`(.+?)`", keys), help) for keys, help, id in rows}
    assert documented == {action.id: (action.keys.split(), action.help) for action in ACTIONS.values()}
