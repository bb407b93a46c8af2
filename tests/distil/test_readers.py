"""The installed programs, by their stand-ins, and the quirks of OpenAI-style servers."""

import json
import os
import signal
import subprocess
import sys
import threading
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitacorista_tui.llm import providers, readers
from bitacorista_tui.llm.thinking import without_thinking
from bitacorista_tui.system import settings
from tests.distil.answers import INVOICES, answer, fact

ANSWER = answer(fact())
GEMINI_STATS = {"models": {"m": {"tokens": {"total": 900}}}}


def read(name, prompt="prompt"):
    chosen = settings.load()
    return readers.choose(chosen, name).read(prompt, chosen, threading.Event())


@pytest.mark.parametrize(
    ("name", "stdout", "stderr", "flag"),
    [
        ("claude", {"result": ANSWER, "usage": {"input_tokens": 800, "output_tokens": 100}}, "", "--safe-mode"),
        ("codex", json.loads(ANSWER), "codex\ntokens used\n900", "--ephemeral"),
        ("gemini", {"response": ANSWER, "stats": GEMINI_STATS}, "", "--allowed-mcp-server-names"),
    ],
)
def test_a_program_reads_alone_and_leaves_nothing(install, name, stdout, stderr, flag):
    last_call = install(name, json.dumps(stdout), stderr)
    text, tokens, failure = read(name, "see @notes.txt and ana@shop.example")
    assert (json.loads(text), tokens, failure) == (json.loads(ANSWER), 900, None)
    call = last_call()
    assert flag in call["arguments"] and call["env"]["BITACORISTA_READER"] and not os.path.exists(call["cwd"])
    assert "@notes" not in call["stdin"] and "ana@shop" in call["stdin"]


def test_codex_starts_none_of_the_persons_servers(install, home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text('[mcp_servers.mail]\ncommand = "mail"\n')
    last_call = install("codex", ANSWER)
    read("codex")
    assert "mcp_servers.mail.enabled=false" in last_call()["arguments"]


@pytest.mark.parametrize(
    ("name", "stdout", "stderr", "expected"),
    [
        ("claude", '{"is_error": true, "result": "Not logged in · Please run /login"}', "", "not signed in"),
        ("codex", "", "user\nthe rate limit\nERROR: unexpected status 401 Unauthorized", "not signed in"),
        ("gemini", "", '{\n"error": {"message": "Please set an Auth method", "code": 41}\n}', "not signed in"),
        ("claude", '{"is_error": true, "result": "You\'ve hit your limit"}', "", "rate limit"),
        ("claude", "", "error: unknown option '--safe-mode'", "up to date"),
    ],
)
def test_a_programs_failure_is_named(install, name, stdout, stderr, expected):
    install(name, stdout, stderr, code=1)
    text, tokens, failure = read(name)
    assert expected in str(failure) and (text, tokens) == ("", 0)


def test_a_program_that_hangs_is_ended_and_counted(install, monkeypatch):
    monkeypatch.setattr(readers, "PROGRAM_PATIENCE", 0)
    install("claude", sleep=60)
    _, tokens, failure = read("claude")
    assert tokens and "timed out" in str(failure)


def test_ctrl_c_ends_the_program_and_loses_nothing(install, memory, say, eventually):
    say(INVOICES)
    last_call = install("claude", sleep=60)
    command = [sys.executable, "-m", "bitacorista_tui", "--db", memory.path, "distil", "--yes"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        pid = eventually(last_call)["pid"]
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert (process.returncode, memory.distil.waiting()) == (130, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_content_in_parts_is_text_without_the_thoughts(llm):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Maybe React."}]}
    llm.says({"delta": {"content": [thought, {"type": "text", "text": "Use "}]}}, "Vue.")
    assert read("openai").text == "Use Vue."


@given(st.sets(st.integers(0, 60)))
def test_thoughts_are_dropped_wherever_the_stream_is_cut(cuts):
    text, edges = "\n<think>Maybe React.</think>\n\nUse the <think> tag.", [0, *sorted(cuts), 99]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    assert "".join(without_thinking(pieces)) == "Use the <think> tag."


@pytest.mark.parametrize(
    ("status", "error", "expected"),
    [
        (429, {"message": "You exceeded your current quota", "code": "insufficient_quota"}, "billing"),
        (400, {"message": "Too many tokens", "code": "context_length_exceeded"}, "too long"),
        (400, {"message": "the request exceeds the available context size"}, "too long"),
    ],
)
def test_what_a_retry_cannot_mend_does_not_ask_for_one(llm, status, error, expected):
    llm.replies.append((status, error))
    with pytest.raises(providers.LlmFailure, match=expected) as raised:
        list(providers.stream(settings.load(), "system", [providers.Message("user", "hello")]))
    assert "again" not in str(raised.value)
