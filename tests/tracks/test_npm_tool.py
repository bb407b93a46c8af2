"""Both ways against the real bitacora-cli, installed from npm into a temporary folder."""

import json
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")


@pytest.fixture(scope="module")
def npm_tool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    options = ["--prefix", folder, "--cache", folder / "cache", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run([shutil.which("npm"), "install", *options, "bitacora-cli@1.1.1"], check=True, timeout=300)
    script = shutil.which("bitacora", path=folder / "node_modules" / ".bin")

    def npm_tool(*arguments):
        done = subprocess.run([script, *arguments], capture_output=True, encoding="utf-8", timeout=60)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return npm_tool


def assert_both_read_the_same(bitacora, npm_tool):
    assert json.loads(bitacora("validate", "--json").out) == json.loads(npm_tool("validate", "--json"))


def test_we_read_and_edit_what_it_wrote(bitacora, npm_tool, project):
    npm_tool("init")
    npm_tool("new-track", "--status", "completed", "--priority", "high")
    npm_tool("log", "--track-id", "TRACK-001", "--message", "ñ 🌱 | two\nlines")
    bitacora("log", "1", "--message", "ours")
    npm_tool("compact", "--all")
    assert_both_read_the_same(bitacora, npm_tool)
    assert "RED" in bitacora("history", "2", "--show").out
    assert bitacora("skill").err == ""
    bitacora("tick", "1", "green")
    bitacora("new-track", "--title", "Ours")
    assert_both_read_the_same(bitacora, npm_tool)


def test_it_reads_and_edits_what_we_wrote(bitacora, npm_tool):
    bitacora("init")
    bitacora("new-track", "--title", "Labels: v2", "--goal", "print them", "--task", "Choose a printer")
    bitacora("decide", "2", "Inkjet", "--ruled-out", "--reason", "it smudges | runs")
    bitacora("log", "2", "--message", "hello\n- 2099-01-01T00:00:00.000Z | forged")
    bitacora("tick", "2", "1")
    bitacora("set", "1", "--status", "blocked")
    assert_both_read_the_same(bitacora, npm_tool)
    npm_tool("log", "--track-id", "TRACK-002", "--message", "TEST: pytest -> 6 passed")
    bitacora("compact", "--all", "--complete")
    npm_tool("new-track")
    assert_both_read_the_same(bitacora, npm_tool)
    assert "6 passed" in npm_tool("history", "--track-id", "TRACK-002", "--show")


def test_it_reads_a_track_that_git_merged(bitacora, npm_tool):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments], check=True)

    git("init", "-b", "main")
    bitacora("decide", "Use Vue")
    git("add", "-A")
    git("commit", "-m", "Start")
    for branch in ("early", "late"):
        git("checkout", "-b", branch, "main")
        bitacora("log", "1", "--message", branch)
        bitacora("decide", f"Ship {branch}")
        git("commit", "-am", branch)
    git("merge", "--no-edit", "early")
    assert_both_read_the_same(bitacora, npm_tool)
