import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.hooks.main import answer
from bitacorista_tui.memory.facade import Memory
from tests.capture.transcripts import write

IMPORT = 'import React from "react"'
CODEX, GEMINI = {"turn_id": "1"}, {"hook_event_name": "BeforeTool"}


@pytest.fixture(autouse=True)
def memory(project):
    with Memory.find() as memory:
        memory.log.process("We decided to use Vue. Drop React, too complex.")
        memory.facts.store("Never edit db/schema.sql by hand", "preference")
    yield memory
    memory.close()


def event(tool, arguments, **fields):
    common = {"hook_event_name": "PreToolUse", "session_id": "chat", "cwd": str(Path.cwd())}
    return {**common, "tool_name": tool, "tool_input": arguments, **fields}


def call(tool, arguments, **fields):
    return answer(event(tool, arguments, **fields))


def decision(output):
    output = output or {}
    return (
        output.get("decision")
        or output.get("permission")
        or output.get("hookSpecificOutput", {}).get("permissionDecision")
    )


@pytest.mark.parametrize(
    ("client", "expected"),
    [
        ({}, "ask"),
        ({"agent_id": "helper"}, "ask"),
        ({"timestamp": "now"}, "ask"),
        ({"hook_event_name": "beforeShellExecution"}, "ask"),
        (CODEX, "deny"),
        (GEMINI, "deny"),
        ({"client": "opencode"}, "deny"),
    ],
    ids=str,
)
def test_an_install_is_put_to_the_person_or_refused(client, expected):
    output = call("Bash", {"command": "cd web && npm install react"}, **client)
    assert decision(output) == expected
    assert "too complex" in str(output) and time.strftime("%Y-%m-%d") in str(output)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Write", {"file_path": "a.js", "content": IMPORT}),
        ("Edit", {"file_path": "a.js", "old_string": "", "new_string": IMPORT}),
        ("MultiEdit", {"file_path": "a.js", "edits": [{"old_string": "x", "new_string": IMPORT}]}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "a.js", "newString": IMPORT}]}),
        ("apply_patch", {"command": f"*** Begin Patch\n*** Add File: a.js\n+{IMPORT}\n*** End Patch"}),
        ("ExitPlanMode", {"plan": "# Plan\n\n1. I recommend React for the form."}),
        ("exit_plan_mode", {"plan_filename": "plan.md"}),
    ],
)
def test_an_edit_or_a_plan_is_guarded_too(project, tool, arguments):
    write(project / "plan.md", "I recommend React for the form.")
    assert decision(call(tool, arguments)) == "ask"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Bash", {"command": "npm uninstall react"}),
        ("Bash", {"command": "grep -rn \"from 'react'\" src"}),
        ("Bash", {"command": "npm install vue"}),
        ("Edit", {"file_path": "a.js", "old_string": IMPORT, "new_string": ""}),
        ("Write", {"file_path": "old.js", "content": f"{IMPORT}\nfix()"}),
        ("apply_patch", {"command": f"*** Begin Patch\n*** Update File: a.js\n@@\n-{IMPORT}\n*** End Patch"}),
        ("ExitPlanMode", {"plan": "Remove React from the form."}),
        ("mcp__notes__save", {"command": "npm install react"}),
        ("Bash", None),
    ],
)
def test_removing_or_searching_is_never_stopped(project, tool, arguments):
    write(project / "old.js", IMPORT)
    assert call(tool, arguments) is None


def test_a_rule_that_bans_a_name_is_its_own_reason(memory, run):
    memory.log.process("Never use jQuery.")
    said = str(call("Bash", {"command": "npm i jquery"}))
    assert "Never use jQuery" in said and "Instead" not in said
    run(*said.split("`")[1].split()[1:])
    assert call("Bash", {"command": "npm i jquery"}) is None


def test_a_guess_only_warns_and_once(memory):
    memory.log.process("Drop Redis, too costly.", voice=Voice.RELAYED)
    output = call("Bash", {"command": "pip install redis"}, **CODEX)
    assert decision(output) is None and "unconfirmed" in output["systemMessage"]
    assert call("Bash", {"command": "pip install redis"}, **CODEX) is None


def test_what_the_person_brings_back_in_this_very_prompt_is_not_stopped():
    answer({**event("", {}), "hook_event_name": "UserPromptSubmit", "prompt": "Let's go back to React after all."})
    assert call("Bash", {"command": "npm install react"}) is None


def test_what_the_person_rules_out_in_this_very_prompt_is_not_installed():
    answer({**event("", {}), "hook_event_name": "SessionStart"})
    answer({**event("", {}), "hook_event_name": "UserPromptSubmit", "prompt": "Drop Redis, too costly. Add a cache."})
    assert decision(call("Bash", {"command": "pip install redis"})) == "ask"


def test_a_new_discard_is_guarded_at_once(memory):
    assert call("Bash", {"command": "pip install redis"}) is None
    memory.log.process("Drop Redis, too costly.")
    assert decision(call("Bash", {"command": "pip install redis"})) == "ask"


def test_the_rules_of_a_file_are_told_once(memory, project):
    edit = {"file_path": str(project / "db/schema.sql"), "old_string": "a", "new_string": "b"}
    answer({**event("", {}), "hook_event_name": "SessionStart"})
    output = call("Edit", edit)
    assert decision(output) is None and "by hand" in output["hookSpecificOutput"]["additionalContext"]
    assert call("Edit", edit) is None
    memory.log.process("Anything else")
    assert call("Edit", edit) is call("Edit", {**edit, "file_path": "other.sql"}) is None
    assert "by hand" in str(call("Edit", edit, agent_id="helper"))


def test_gemini_is_told_the_rules_when_it_reads_the_file():
    assert call("replace", {"file_path": "db/schema.sql", "new_string": "b"}, **GEMINI) is None
    assert "by hand" in str(call("read_file", {"file_path": "db/schema.sql"}, hook_event_name="AfterTool"))


def test_a_damaged_memory_blocks_nothing(memory, run):
    Path(memory.path).write_bytes(b"rubbish" * 1000)
    done = run("hook", stdin=json.dumps(event("Bash", {"command": "npm install react"})))
    assert done.stdout == done.stderr == ""


def test_with_nothing_to_say_it_does_not_open_the_memory(home):
    answer({**event("", {}), "hook_event_name": "SessionStart"})
    sent = json.dumps(event("Write", {"file_path": "a.js", "content": 'import Vue from "vue"'}))
    command = [sys.executable, "-X", "importtime", "-m", "bitacorista_tui", "hook"]
    done = subprocess.run(command, input=sent, capture_output=True, text=True)
    assert done.stdout == "" and "hooks.watchlist" in done.stderr and "apsw" not in done.stderr
    assert not any("react" in file.read_text() for file in (home / ".bitacorista/watchlists").iterdir())
