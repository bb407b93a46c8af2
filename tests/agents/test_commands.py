import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from bitacorista_tui.memory.facade import Memory


def test_store_consolidate_and_prune(run):
    run("store", "Logs go to Loki")
    run("store", "Logs", "go", "to", "Loki", "via", "Promtail", "--importance", "5")
    assert len(json.loads(run("consolidate", "--dry-run", "--json").stdout)[0]["sources"]) == 2
    assert "→ Logs go to Loki via Promtail" in run("consolidate", stdin="n\n", code=1).stderr
    (merged,) = json.loads(run("consolidate", "--json", stdin="y\n").stdout)
    assert merged["importance"] == 5
    run("store", "-", "--ttl", "0.001s", stdin="Staging is frozen\n")
    assert "frozen" not in run("list", "--since", "1h").stdout
    assert "frozen" in run("prune").stdout


def test_episodes_and_ask_need_no_llm(run):
    assert json.loads(run("episodes", "--json").stdout) == []
    run("process", "--user", "Plan the [bold]shop\x1b[2J. Drop React, too complex.")
    shown = run("episodes", "--checkpoint").stdout
    assert "Plan the [bold]shop" in shown and "\x1b" not in shown
    answer = run("ask", "why not React?").stdout
    assert "E001" in answer and "exchange 1" in answer and "too complex" in answer
    assert "Episode 1" in run("ask", "what was I working on?").stdout
    assert "setup" in run("chat", code=1).stderr


def test_namespaces(run):
    run("namespace", "create", "Work")
    run("store", "The shop sells tea", "--namespace", "shop")
    assert json.loads(run("namespace", "list", "--json").stdout) == ["shop", "work"]
    assert json.loads(run("--namespace", "work", "list", "--json").stdout) == []
    run("namespace", "remove", "shop", code=1)
    run("namespace", "remove", "../shop", "--yes", code=1)
    run("namespace", "remove", "shop", stdin="y\n")
    assert run("namespace", "list").stdout == "work\n"


def test_chat_streams_warns_and_goes_on_after_a_failure(llm, run):
    llm.replies.append(429)
    llm.says("I recommend ", "using React.\x1b[2J")
    done = run("chat", stdin="Drop React, too complex.\n\nWhich library?\n/checkpoint\n/quit\nunread\n", code=1)
    assert done.stdout == "I recommend using React.�[2J\n"
    assert all(said in done.stderr for said in ("rate limit", "kept", "React was ruled out", "Episode 1"))


def test_ask_with_an_llm(llm, run):
    llm.says("Tea.")
    run("store", "The shop sells tea")
    assert json.loads(run("ask", "What does the shop sell?", "--json").stdout)["answer"] == "Tea."
    assert "sells tea" in llm.requests[0]["messages"][0]["content"]


@pytest.mark.skipif(os.name == "nt", reason="needs SIGINT")
def test_ctrl_c_stops_the_reply_and_keeps_the_message(llm):
    llm.says("So far", llm.stall)
    command = [sys.executable, "-m", "bitacorista_tui", "ask", "Hello"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits it as ignored
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=heed
    ) as asking:
        assert asking.stdout.read(6) == "So far"
        asking.send_signal(signal.SIGINT)
        assert "cancelled" in asking.communicate()[1]
    with Memory.find() as memory:
        assert (asking.returncode, *memory.log.get(1)[3:5]) == (130, "Hello", "So far […]")
