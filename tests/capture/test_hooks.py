import itertools
import json
import subprocess
import sys
from pathlib import Path

import apsw
import pytest

from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.hooks.main import answer
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import settings
from tests.capture.transcripts import claude, claude_chat, gemini, jsonl, stored, write

DRIFT = "I recommend React for this form."


@pytest.fixture
def memory(project):
    """The one that hooks in this folder use."""
    with Memory.find() as memory:
        yield memory


@pytest.fixture
def decided(memory):
    memory.log.process("We decided to use Vue. Drop React, too complex.")
    return memory


def event(name, **fields):
    return {
        "hook_event_name": name,
        "session_id": "chat",
        "cwd": str(Path.cwd()),
        "transcript_path": "log.jsonl",
        **fields,
    }


def hook(name, **fields):
    return answer(event(name, **fields))


def context(name, **fields):
    output = hook(name, **fields)
    return output["hookSpecificOutput"]["additionalContext"] if output else ""


def turn(prompt, reply, **fields):
    hook("UserPromptSubmit", prompt=prompt, **fields)
    return hook("Stop", last_assistant_message=reply, **fields)


def test_an_empty_memory_injects_nothing_and_is_not_created(memory):
    assert hook("SessionStart", source="startup") is hook("UserPromptSubmit", prompt="hi") is None
    assert not memory.exists


def test_a_prompt_is_told_once_what_bears_on_it(decided):
    assert "too complex" in context("SessionStart", source="startup")
    assert context("UserPromptSubmit", prompt="What time is it in Lima?") == ""
    reminder = context("UserPromptSubmit", prompt="Could React do this form?")
    assert "React" in reminder and "too complex" in reminder
    assert context("UserPromptSubmit", prompt="Could React do this form?") == ""
    assert "React" in context("UserPromptSubmit", prompt="Could React do this form?", session_id="other")
    assert "Vue" in context("SessionStart", source="compact")
    assert "React" in context("UserPromptSubmit", prompt="Could React do this form?")


def test_gemini_gets_the_resumen_again_only_after_a_real_compression(decided, project):
    def after_check(trigger="auto"):
        hook("PreCompress", trigger=trigger)
        return context("BeforeAgent", prompt="go on")

    def compress(summary):
        message = gemini("1", "user", f"<state_snapshot>{summary}</state_snapshot>")
        write(project / "log.jsonl", jsonl({"$set": {"messages": [message]}}))

    assert "Vue" in context("SessionStart", source="startup", timestamp="now")
    assert after_check() == ""
    compress("first")
    assert "Vue" in after_check()
    assert after_check() == ""
    compress("second")
    assert "Vue" in after_check("manual")
    assert after_check() == ""


def test_after_gemini_clears_the_resumen_comes_with_the_next_prompt(decided):
    assert hook("SessionStart", source="clear", timestamp="now") is None
    assert "Vue" in context("BeforeAgent", prompt="go on")


def test_a_resumed_conversation_gets_the_resumen_only_if_it_has_changed(decided):
    assert "Vue" in context("SessionStart", source="startup")
    assert context("SessionStart", source="resume") == ""
    decided.facts.store("Logs go to Loki")
    assert "Loki" in context("SessionStart", source="resume")


@pytest.mark.parametrize("told_by", ["an earlier event", "CLAUDE_PROJECT_DIR"])
def test_a_conversation_stays_with_its_project(decided, project, tmp_path, monkeypatch, told_by):
    other = tmp_path / "other"
    (other / ".git").mkdir(parents=True)
    if told_by == "CLAUDE_PROJECT_DIR":
        monkeypatch.setenv(told_by, str(project))
    else:
        hook("SessionStart", source="startup")
    assert "too complex" in turn("Build the form", DRIFT, cwd=str(other))["systemMessage"]
    assert stored(decided)[-1] == ("Build the form", DRIFT)
    assert not Memory.find(cwd=str(other)).exists


def test_cursor_is_heard_once_and_in_its_workspace(decided, project, home):
    def cursor(name, **fields):
        sent = {"conversation_id": "c", "generation_id": "g", "workspace_roots": [str(project)], "cwd": str(home)}
        first, _repeat = (answer({"hook_event_name": name, **sent, **fields}) for _ in range(2))
        return first

    assert "Vue" in cursor("sessionStart")["additional_context"]
    assert cursor("beforeSubmitPrompt", prompt="Is React good?") is cursor("afterAgentResponse", text="No.") is None
    assert stored(decided)[1:] == [("Is React good?", "No.")]


def test_the_end_of_a_conversation_closes_its_session(memory):
    turn("Plan the shop", "Done.")
    hook("SessionEnd")
    assert memory.sessions.newest()[0].closed


def test_a_client_that_distils_for_us_is_not_heard(decided, run, monkeypatch):
    monkeypatch.setenv("BITACORISTA_READER", "1")
    assert run("hook", stdin=json.dumps(event("SessionStart"))).stdout == ""


def test_a_mistyped_setting_and_a_missing_pack_stop_nothing(decided, home):
    write(home / ".bitacorista/settings.toml", "resumen_budjet = 9\nreconsider = yes")
    decided.store.set_meta("packs", str(home / "gone.rules"))
    assert "Vue" in context("SessionStart")
    assert "too complex" in turn("Build the form", DRIFT)["systemMessage"]
    turn("Drop Redis, too costly.", "Ok.")
    assert "too costly" in context("SessionStart")


@pytest.mark.parametrize("lags", list(itertools.product(range(4), repeat=2)), ids=str)
def test_a_turn_seen_by_hook_and_transcript_is_stored_once(memory, project, lags):
    log, records = project / "log.jsonl", []
    for number, lag in enumerate(lags):
        said = [("user", "sí"), ("assistant", "Looking."), ("assistant", f"Done {number}.")]
        records += [claude(role, text, f"{number}{text}") for role, text in said]
        write(log, jsonl(*records[: len(records) - lag]))
        turn("sí", f"Done {number}.")
        assert [reply.endswith(f"Done {n}.") for n, (_, reply) in enumerate(stored(memory))] == [True] * (number + 1)
    memory.capture.ingest([write(log, jsonl(*records))])
    assert stored(memory) == [("sí", f"Looking.\n\nDone {number}.") for number in range(2)]


def test_gemini_names_the_prompt_twice(memory):
    for _ in range(2):
        hook("BeforeAgent", prompt="sí")
        hook("AfterAgent", prompt="sí", prompt_response="Hecho.")
    hook("AfterAgent", prompt="<hook_context>notes</hook_context>\n\nadiós", prompt_response="Adiós.")
    assert stored(memory) == [("sí", "Hecho."), ("sí", "Hecho."), ("adiós", "Adiós.")]


def test_interrupted_prompts_are_kept_and_generated_ones_are_not(memory):
    hook("UserPromptSubmit", prompt="first", transcript_path=None)
    turn("second", "One.", transcript_path=None)
    turn("<task-notification>We decided to use Vue</task-notification>", "Two.", transcript_path=None)
    assert stored(memory) == [("first", None), ("second", "One.\n\nTwo.")]


def test_a_deleted_turn_is_not_brought_back_by_the_transcript(memory, project):
    turn("private", "Ok.")
    memory.upkeep.delete_exchange(1)
    memory.capture.ingest([write(project / "log.jsonl", claude_chat("private", "Ok."))])
    assert stored(memory) == []


def test_drift_is_told_and_by_a_setting_sent_back_once(decided):
    output = turn("Build the form", DRIFT)
    assert output.keys() == {"systemMessage"} and "too complex" in output["systemMessage"]
    settings.save(reconsider=True)
    output = turn("Build another form", DRIFT)
    assert output["decision"] == "block" and "React" in output["reason"]
    assert hook("Stop", last_assistant_message="Let's use React anyway.", stop_hook_active=True) is None
    assert "decision" not in turn("Build the login page", DRIFT, stop_hook_active=True)


def test_a_guessed_discard_never_sends_the_assistant_back(decided):
    decided.log.process("Drop Redis, too costly.", voice=Voice.RELAYED)
    settings.save(reconsider=True)
    output = turn("Add a cache", "I recommend Redis for the cache.")
    assert "decision" not in output and "unconfirmed" in output["systemMessage"]


@pytest.mark.parametrize("fault", ["locked", "corrupt"])
def test_a_turn_waits_out_a_fault_of_the_database(memory, run, home, fault):
    key, path = "ghp_" + "a1B2c3" * 6, Path(memory.path)
    memory.log.process("earlier")
    memory.close()
    sound, lock = path.read_bytes(), apsw.Connection(memory.path)
    lock.execute("BEGIN IMMEDIATE") if fault == "locked" else path.write_bytes(b"rubbish" * 1000)
    for sent in (
        event("UserPromptSubmit", prompt=f"use {key}"),
        event("Stop", last_assistant_message="Ok."),
        event("SessionStart"),
    ):
        assert run("hook", stdin=json.dumps(sent)).stderr == ""
    lock.close()
    path.write_bytes(sound)
    assert not any(key.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    hook("SessionStart", session_id="next")
    assert stored(memory)[1:] == [("use [redacted]", "Ok.")]


@pytest.mark.parametrize("stdin", ["", "[]", '{"hook_event_name": "Stop", "cwd": 7}', '{"hook_event_name": "New"}'])
def test_bad_input_is_silent(run, stdin):
    done = run("hook", "--unknown", stdin=stdin)
    assert done.stdout == done.stderr == ""


def test_the_prompt_hook_imports_nothing_heavy(decided):
    settings.save(theme="nord")
    hook("SessionStart", session_id="earlier")
    command = [sys.executable, "-X", "importtime", "-m", "bitacorista_tui", "hook"]
    done = subprocess.run(
        command, input=json.dumps(event("UserPromptSubmit", prompt="React?")), capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "too complex" in done.stdout
    assert not imported & {
        "argparse",
        "dataclasses",
        "logging",
        "numpy",
        "rich",
        "tomllib",
        "typing",
        "bitacorista_tui.memory.sharing.everywhere",
        "bitacorista_tui.memory.ingest.capture",
    }
