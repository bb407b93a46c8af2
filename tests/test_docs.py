"""The manual's examples work: `console` blocks in a shell, `python` blocks in an interpreter, a page at a time."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bitacorista_tui.cli.index import GROUPS
from bitacorista_tui.system.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_shell_examples(page, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("LANG", "en_US.UTF-8")
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = subprocess.run(["bash", "-c", command], input="", capture_output=True, encoding="utf-8")
            assert done.returncode == (1 if "# exits 1" in command else 0), f"{command}\n{done.stderr}"
            printed = without_dates(done.stdout + done.stderr)
            for fragment in re.split(r"\n|…|\.\.\.", without_dates(shown)):
                assert fragment.strip() in printed, command


def without_dates(text):
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:.]+Z)?", "DATE", text)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples(page):
    done = subprocess.run([sys.executable, "-c", "\n".join(blocks(page, "python"))], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", PAGES[page], flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_every_command_and_setting_is_documented():
    names = [name for group in GROUPS.values() for command in group for name in command.names.split()]
    assert [name for name in (*names, *Settings._fields) if f"`{name}" not in PAGES["docs/commands.md"]] == []
