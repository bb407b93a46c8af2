"""The examples of the released manual (4c64484) still run. Wording for people may change; JSON may only grow."""

import os
from pathlib import Path

import pytest

from tests.examples import blocks, run_python_examples, run_shell_examples

PAGES = {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("examples").glob("*.md"))}


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], "console")])
def test_shell_examples(page):
    results = run_shell_examples(PAGES[page], "C.UTF-8")
    assert [(command, unseen) for command, unseen in results if unseen and "--json" in command] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(PAGES[page], "python")])
def test_python_examples(page):
    done = run_python_examples(PAGES[page])
    assert done.returncode == 0, done.stderr
