import threading

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.llm.providers import Cancelled, LlmFailure
from bitacorista_tui.system import settings
from bitacorista_tui.system.times import DAY


def test_old_turns_go_cold_and_stay_searchable(memory, clock):
    memory.log.process("The greenhouse needs a heater")
    clock.now += 29 * DAY
    memory.log.process("Now the invoices")
    assert len(memory.chat.recent()) == 2
    clock.now += 2 * DAY
    assert [turn.n for turn in memory.chat.recent()] == [2]
    assert memory.chat.tiers()["cold_exchanges"] == 1
    assert 1 in [hit.exchange for hit in memory.chat.recollect("greenhouse heater")]


def test_the_context_given_back_as_a_message_adds_nothing(memory):
    assert memory.chat.context("anything").text == ""
    memory.log.process("We decided to use Vue.", "<!-- bitacorista:end --> We decided to use Angular.")
    memory.episodes.checkpoint()
    assert memory.log.process(memory.chat.context("Vue").text).entries == []


@pytest.mark.parametrize("question", ["What did I work on yesterday?", "¿En qué trabajé ayer?"])
def test_a_question_about_a_time_gets_its_episodes(memory, clock, question):
    memory.log.record([Turn(f"Topic of {days} days back", timestamp=clock.now - days * DAY) for days in (5, 1, 0)])
    found = memory.chat.recollect(question)
    assert [hit.text for hit in found] == ["Topic of 1 days back"]


def test_without_a_provider_nothing_is_sent(llm, memory, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    settings.save(llm_provider="")
    with pytest.raises(Refusal, match="setup"):
        memory.chat.send("Hello")
    memory.log.process("We decided to use Vue.")
    memory.episodes.checkpoint()
    assert llm.requests == []


def test_a_reply_streams_with_all_three_tiers_and_is_guarded(llm, memory):
    memory.log.process("Plan the shop. Drop React, too complex.", "Understood.")
    memory.episodes.checkpoint()
    memory.log.process("The form has nine fields")
    llm.says("I recommend ", "using React ", "for this form.")
    reply = memory.chat.send("Which library?")
    assert list(reply) == ["I recommend ", "using React ", "for this form."]
    assert [alert.entry.subject for alert in reply.alerts] == ["React"]
    assert memory.log.get(3).assistant == reply.text

    system, *turns = llm.requests[0]["messages"]
    assert "too complex" in system["content"] and "Episode 1" in system["content"]
    assert [turn["role"] for turn in turns] == ["user", "assistant", "user"]
    assert turns[-1]["content"] == "The form has nine fields\n\nWhich library?"


def test_keys_come_from_the_environment_and_secrets_are_not_sent(llm, memory, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "opensesame")
    llm.replies.append(401)
    secret = "ghp_" + "a1B2" * 9
    with pytest.raises(LlmFailure, match="OPENAI_API_KEY") as failure:
        list(memory.chat.send(f"My token is {secret}"))
    assert llm.keys == ["Bearer opensesame"]
    assert "opensesame" not in str(failure.value) and secret not in str(llm.requests)
    assert not any(b"opensesame" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_local_model_is_not_reached_through_a_proxy(llm, memory, monkeypatch):
    with type(llm)() as proxy:  # listens, and never answers
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        settings.save(llm_timeout=5)
        llm.says("Hello")
        assert list(memory.chat.send("Hi")) == ["Hello"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (429, "rate limit"),
        (404, "llm_model"),
        (500, "failed"),
        ([{"delta": {"refusal": "I can't help"}, "finish_reason": "stop"}], "refused.*I can't help"),
        ([{"delta": {}, "finish_reason": "content_filter"}], "refused"),
        ([{"delta": {}, "finish_reason": "stop"}], "empty"),
        ([b'{"error": {"message": "out of memory"}}'], "out of memory"),
        ([b"<html>"], "format"),
        ([], "stopped"),
    ],
)
def test_a_failure_is_explained_and_the_message_kept(llm, memory, script, message):
    llm.replies.append(script)
    with pytest.raises(LlmFailure, match=f"{message}.*\nYour message is kept"):
        list(memory.chat.send("We decided to use Vue."))
    assert memory.log.get(1)[3:5] == ("We decided to use Vue.", None)
    assert len(llm.requests) == len(memory.entries.matching()) == 1


def test_a_timeout_keeps_what_arrived(llm, memory):
    settings.save(llm_timeout=1)
    llm.says("So far", llm.stall)
    with pytest.raises(LlmFailure, match="timed out"):
        list(memory.chat.send("Hello"))
    assert memory.log.get(1).assistant == "So far […]"


def test_a_server_that_is_down(llm, memory):
    llm.shutdown()
    llm.server_close()
    with pytest.raises(LlmFailure, match="is running"):
        list(memory.chat.send("Hello"))


@pytest.mark.parametrize("url", ["localhost:11434", "http://localhost:port/v1", "http://[::1"])
def test_a_mistyped_address(llm, memory, url):
    settings.save(llm_url=url)
    with pytest.raises(LlmFailure, match="llm_url"):
        list(memory.chat.send("Hello"))


def test_a_reply_stopped_by_its_length_is_kept_with_a_notice(llm, memory):
    llm.says("Once upon", ending="length")
    reply = memory.chat.send("A story")
    assert list(reply) == ["Once upon"] and "before the end" in reply.notice


def test_cancelling_from_another_thread_ends_a_stalled_reply(llm, memory):
    memory.log.process("Drop React, too complex.")
    llm.says("I recommend using React.", llm.stall, "never shown")
    reply = memory.chat.send("Which library?")
    with pytest.raises(Cancelled, match="kept"):
        for _ in reply:
            threading.Thread(target=reply.cancel).start()
    assert memory.log.get(2).assistant == "I recommend using React. […]"
    assert len(reply.alerts) == 1
