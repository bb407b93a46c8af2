"""The program as a process, in a pseudo-terminal."""

import pytest


@pytest.fixture
def terminal(monkeypatch):
    pytest.importorskip("pty")
    from benchmarks.console import Terminal

    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("SSH_CONNECTION", "over ssh")
    return Terminal


def shows(text):
    return lambda drawn: text.encode() in drawn


def test_a_session_from_first_message_to_quitting(terminal, memory):
    with terminal("--db", memory.path) as screen:
        screen.until(shows("Welcome"))
        screen.send("wWe decided to use Vue.\r\x1b2xtoo new\r")
        screen.until(shows("Ruled out E001 Vue"))
        screen.send("y")
        screen.until(shows("]52;c;"))
        screen.send("q")
        screen.drain(5)
        assert screen.process.wait(30) == 0
    assert memory.entries.get(1).reason == "too new"


def test_a_kept_block_has_the_last_verdict_after_a_switch(terminal, run, project):
    run("--namespace", "recipes", "add", "Use spelt flour")
    run("--namespace", "recipes", "export", "--into", "AGENTS.md", "--keep")
    with terminal() as screen:
        screen.until(shows("Welcome"))
        screen.send("orecipes\rdq")
        screen.drain(5)
        assert screen.process.wait(30) == 0
    assert "spelt" not in (project / "AGENTS.md").read_text(encoding="utf-8")


def test_the_example_opens_from_the_first_screen_and_returns_to_it(terminal, home):
    with terminal() as screen:
        screen.until(shows("Look around an example"))
        screen.send("G\r")
        screen.until(shows("Where we left off"))
        screen.send("q")
        screen.until(shows("Welcome"))
    assert not list(home.rglob("*.db"))


def test_a_file_that_is_not_a_memory_is_refused_before_the_screen_changes(terminal, project):
    (project / "notes.db").write_text("Shopping list\n" * 100)
    with terminal("--db", "notes.db") as screen:
        screen.until(shows("notes.db"))
        assert screen.process.wait(30) == 1


@pytest.mark.parametrize("arguments", [(), ("demo",)])
def test_with_no_terminal_it_says_so(run, arguments):
    assert "needs a terminal" in run(*arguments, code=1).stderr
