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
        ".cursor/hooks.json": '{"version": 1, "hooks": {}}',
        ".gemini/settings.json": '\ufeff{\n\t/* mine */\n\t"mcpServers": {},\n\t"theme": "dark" // too\n}',
        ".config/opencode/opencode.jsonc": '{"share": "disabled", "tools": ["a", "b"],}',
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
    assert '"theme": "dark", // too' in (home / ".gemini/settings.json").read_text()
    assert "${workspaceFolder}" in (home / ".cursor/mcp.json").read_text()
    allowed = json.loads((home / ".claude/settings.json").read_bytes())["permissions"]["allow"]
    assert "mcp__bitacorista__check_proposal" in allowed and "mcp__bitacorista__memory_forget" not in allowed
    found = findings(run)
    assert [client.name for client in clients() if found[client.name]["status"] != "ok"] == ["codex"]
    assert "not trusted" in found["codex"]["detail"]

    assert run("setup").stdout == "Nothing to change.\n"
    run("setup", "--remove", "--yes")
    left = [path for path in home.rglob("*") if path.is_file() and path.suffix != ".bak"]
    assert {path: path.read_bytes() for path in left} == originals


def test_what_was_changed_since_setup_survives_its_removal(run, home):
    run("setup", "gemini", "--yes")
    file = home / ".gemini/settings.json"
    write(file, file.read_text().replace("{", '{\n  // later\n  "theme": "light",', 1))
    run("setup", "gemini", "--remove", "--yes")
    assert file.read_text() == '{\n  // later\n  "theme": "light"\n}\n'


def test_running_it_again_keeps_the_memory_that_was_chosen(run):
    run("setup", "claude-desktop", "opencode", "codex", "--namespace", "work", "--yes")
    assert run("setup", "claude-desktop", "opencode", "codex").stdout == "Nothing to change.\n"


def test_claude_desktop_is_found_in_its_windows_package(run, home, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(home / "local"))
    folder = home / "local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    folder.mkdir(parents=True)
    run("setup", "--yes")
    server = json.loads((folder / "claude_desktop_config.json").read_text())["mcpServers"]["bitacorista"]
    assert server["args"][-2:] == ["--namespace", "personal"]


def test_nothing_changes_without_consent(run, home, originals):
    assert "register the MCP server" in run("setup", "--dry-run").stdout
    run("setup", code=1)
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == originals


def test_unreadable_settings_are_left_alone_and_hold_up_no_other_client(run, home):
    broken = write(home / ".gemini/settings.json", '{"theme": "dark" "mine"\n}')
    done = run("setup", "gemini", "codex", "--yes", code=1)
    assert str(broken) in done.stderr and "/hooks" in done.stdout
    assert broken.read_text() == '{"theme": "dark" "mine"\n}'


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
    assert [found[name]["status"] for name in ("settings", "database", "cursor")] == ["warning", "failed", "failed"]
    assert "setup cursor" in found["cursor"]["fix"]


def test_doctor_finds_a_stored_secret_and_erases_it_only_if_asked(run):
    key = "ghp_" + "a1B2c3" * 6
    with Memory.find() as memory:
        exchange = memory.log.process("Deploy it", "Done.").exchange
        with memory.store.write():
            memory.store.exchanges.update(exchange._replace(assistant=f"I used {key}"))
    assert "--erase-secrets" in findings(run)["secrets"]["fix"]
    run("doctor", "--erase-secrets", code=1)
    assert key in run("exchanges", "--json").stdout
    assert "secrets" not in findings(run, "--erase-secrets", "--yes")
    assert key not in run("exchanges", "--json").stdout


def test_doctor_rebuilds_the_indexes(run):
    with Memory.find() as memory:
        memory.log.process("the boiler is in the attic")
        with memory.store.write():
            memory.store.keywords.drop("exchange", 1)
        assert memory.search.find("boiler") == []
        assert findings(run, "--rebuild")["database"]["status"] == "ok"
        assert memory.search.find("boiler")
