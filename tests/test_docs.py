"""The manual's examples work: `console` blocks in a shell, `python` blocks in an interpreter, a page at a time."""

import os
import re
from pathlib import Path

import pytest

from bitacorista_tui.cli.index import GROUPS
from bitacorista_tui.system.settings import Settings
from tests.examples import blocks, run_python_examples, run_shell_examples

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], "console")])
def test_shell_examples(page):
    assert [(command, unseen) for command, unseen in run_shell_examples(PAGES[page], "en_US.UTF-8") if unseen] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], "python")])
def test_python_examples(page):
    done = run_python_examples(PAGES[page])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", PAGES[page], flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_every_command_and_setting_is_documented():
    names = [name for group in GROUPS.values() for command in group for name in command.names.split()]
    assert [name for name in (*names, *Settings._fields) if f"`{name}" not in PAGES["docs/commands.md"]] == []
