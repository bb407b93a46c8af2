import json
import os
import subprocess

import pytest
import tomlkit

from bitacorista_tui.clients.catalogue import clients
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import settings
from tests.capture.transcripts import write

THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo ñ"}]}
THEIR_SETTINGS = {"model": "opus", "hooks": {"SessionStart": [THEIR_HOOK]}}
THEIR_TOML = '# mine\nmodel = "gpt"\n\n[mcp_servers.docs]\ncommand = "docs"\n\n[tui]\ntheme = "dark"\n'


@pytest.fixture(autouse=True)
def no_programs(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.fixture
def originals(home):
    for client in clients():
        client.folder.mkdir(parents=True, exist_ok=True)
    texts = {
        ".claude/settings.json": json.dumps(THEIR_SETTINGS, indent=4, ensure_ascii=False) + "\n",
        ".claude.json": '{\r\n  "history": "\\ud83d"\r\n}\r\n',
        ".codex/config.toml": THEIR_TOML,
    }
    return {write(home / name, text): text.encode() for name, text in texts.items()}


def findings(run, *options, code=0):
    return {check["name"]: check for check in json.loads(run("doctor", "--json", *options, code=code).stdout)["checks"]}


def test_setup_merges_repeats_and_removes(run, home, originals):
    edits = json.loads(run("setup", "--yes", "--json").stdout)["edits"]
    assert {edit["client"] for edit in edits} == {client.name for client in clients()}
    assert sorted(path.read_bytes() for path in home.rglob("*.bak")) == sorted(originals.values())
    assert json.loads((home / ".claude/settings.json").read_bytes())["hooks"]["SessionStart"][0] == THEIR_HOOK
    server = tomlkit.parse((home / ".codex/config.toml").read_text())["mcp_servers"]["bitacorista"]
    assert os.path.isabs(server["command"]) and server["args"][-1] == "mcp"
    assert all(findings(run)[name]["status"] == "ok" for name in ("codex", "gemini"))

    assert run("setup").stdout == "Nothing to change.\n"
    run("setup", "--remove", "--yes")
    assert {path: path.read_bytes() for path in originals} == originals
    assert json.loads((home / ".gemini/settings.json").read_text()) == {}


def test_nothing_changes_without_consent(run, home, originals):
    assert "register the MCP server" in run("setup", "--dry-run").stdout
    run("setup", code=1)
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == originals


def test_unreadable_settings_are_left_alone_and_hold_up_no_other_client(run, home):
    broken = write(home / ".gemini/settings.json", '{"theme": "dark" // mine\n}')
    done = run("setup", "gemini", "codex", "--yes", code=1)
    assert str(broken) in done.stderr and "/hooks" in done.stdout
    assert broken.read_text() == '{"theme": "dark" // mine\n}'


@pytest.mark.skipif(os.name == "nt", reason="runs a POSIX shell")
def test_the_installed_command_works_in_a_shell(run, home, project):
    db = project / "it's $mine.db"
    run("--db", db, "process", "--user", "We decided to use Vue.")
    run("--db", db, "setup", "gemini", "--yes")
    (hook,) = json.loads((home / ".gemini/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"]
    done = subprocess.run(
        hook["command"], shell=True, input=b'{"hook_event_name": "SessionStart"}', capture_output=True
    )
    assert b"Vue" in done.stdout and hook["timeout"] >= 1000


def test_choosing_an_llm_never_saves_a_key(run):
    choice = ("setup", "--llm", "openai", "--model", "small", "--url")
    assert "credential" in run(*choice, "http://ana:sesame@localhost/v1", code=1).stderr
    run(*choice, "http://localhost:11434/v1")
    assert (settings.load().llm_provider, settings.load().llm_url) == ("openai", "http://localhost:11434/v1")
    run("setup", "--llm", "none")
    assert settings.load().llm_provider == ""


def test_doctor_names_each_fault_and_its_cure(run, home, project):
    assert "bitacorista index" in findings(run)["model"]["fix"]
    assert not list(home.iterdir())
    write(home / ".cursor/mcp.json", json.dumps({"mcpServers": {"bitacorista": {"command": "/gone/bitacorista"}}}))
    write(home / ".bitacorista/settings.toml", "colour = 1")
    found = findings(run, "--db", write(project / "cut.db", "rubbish" * 1000), code=1)
    assert [found[name]["status"] for name in ("settings", "database", "cursor")] == ["failed"] * 3
    assert "setup cursor" in found["cursor"]["fix"]


def test_doctor_rebuilds_the_indexes(run):
    with Memory.find() as memory:
        memory.log.process("the boiler is in the attic")
        with memory.store.write():
            memory.store.keywords.drop("exchange", 1)
        assert memory.search.find("boiler") == []
        assert findings(run, "--rebuild")["database"]["status"] == "ok"
        assert memory.search.find("boiler")
