import json
import os
import sys
import zipfile

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Estado
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest import files as ingesting
from bitacorista_tui.system import worker
from tests.capture.transcripts import (
    SAMPLES,
    claude,
    claude_chat,
    codex,
    codex_turn,
    gemini,
    jsonl,
    resume,
    stored,
    write,
)

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

KEY = "ghp_" + "a1B2c3" * 6


def ingest(memory, path):
    return memory.capture.ingest([path])


@pytest.mark.parametrize("answer", sorted(SAMPLES.glob("*.expected.json")), ids=lambda path: path.name)
def test_each_sample_is_stored_once(memory, answer):
    (sample,) = set(SAMPLES.glob(answer.name.replace("expected.json", "*"))) - {answer}
    first, second = ingest(memory, sample), ingest(memory, sample)
    said = [
        {"role": role, "text": text}
        for pair in stored(memory)
        for role, text in zip(("user", "assistant"), pair, strict=True)
        if text
    ]
    assert said == json.loads(answer.read_text("utf-8"))
    assert (second.added, second.updated, second.skipped) == (0, 0, first.added)


@pytest.mark.parametrize("take", [ingest, resume])
@pytest.mark.parametrize(
    "name", ["claude-code.jsonl", "codex.jsonl", "codex-paginated.jsonl", "gemini.jsonl", "openai-lines.jsonl"]
)
def test_a_growing_log_gives_what_the_whole_one_does(memory, project, name, take):
    whole, log = (SAMPLES / name).read_bytes(), project / name
    for size in [*range(whole.index(b"\n") + 1, len(whole), len(whole) // 23), len(whole), len(whole) // 2, len(whole)]:
        log.write_bytes(whole[:size])
        os.utime(log, (1, 1))
        assert take(memory, log).unreadable == 0
    expected = json.loads((SAMPLES / name).with_suffix(".expected.json").read_text("utf-8"))
    assert [text for pair in stored(memory) for text in pair if text] == [message["text"] for message in expected]


def test_resuming_skips_what_was_read_unless_the_file_was_replaced(memory, project):
    log = write(project / "log.jsonl", claude_chat("a", "1", "b", "2", "c", "3"))
    resume(memory, log)
    report = resume(memory, write(log, jsonl(claude("user", "d")), "a"))
    assert (report.added, report.skipped) == (1, 1)
    assert resume(memory, write(log, claude_chat("v", "1", "w", "2", "x", "3", "y", "4", "z"))).added == 5


def test_chats_that_begin_alike_are_both_kept(memory):
    chats = ["User: hi\nAI: Hello.\nUser: sí\nAI: Done.", "User: hi\nAI: Hola.\nUser: sí\nAI: Done."]
    for chat in chats * 2:
        memory.capture.ingest_text(chat)
    assert stored(memory) == [("hi", "Hello."), ("sí", "Done."), ("hi", "Hola."), ("sí", "Done.")]


def test_specstory_and_the_clients_own_log_tell_one_story(memory, project):
    story = "<!-- Claude Code Session chat (2026-08-11 09:00Z) -->\n" + "_**User**_\nsí\n_**Agent**_\nOk.\n" * 3
    ingest(memory, write(project / "log.jsonl", claude_chat("sí", "Ok.", "sí", "Ok.")))
    ingest(memory, write(project / "story.md", story))
    assert stored(memory) == [("sí", "Ok.")] * 3


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_entries_of_a_rewound_turn_become_guesses(memory, project, client):
    decisions = ["We decided to use Vue.", "We decided to use Redis for the cache.", "thanks"]
    if client == "codex":
        records = [
            codex("session_meta", id="t"),
            *(r for text in decisions for r in codex_turn(text[-9:], text, "Ok.")),
        ]
        rewind = codex("event_msg", type="thread_rolled_back", num_turns=2)
    else:
        records = [{"sessionId": "s", "projectHash": "0"}, *(gemini(text, "user", text) for text in decisions)]
        rewind = {"$rewindTo": decisions[1]}
    log = write(project / "log.jsonl", jsonl(*records))
    resume(memory, log)
    resume(memory, write(log, jsonl(rewind), "a"))
    assert [exchange.rewound for exchange in memory.log.every()] == [False, True, True]
    assert [memory.entries.get(number).estado for number in (1, 2)] == [Estado.FIRM, Estado.INFERRED]


def test_a_decision_after_a_huge_line_is_found(memory, project):
    output = [{"type": "tool_result", "content": "x" * 5_000_000}]
    log = write(project / "log.jsonl", jsonl(claude("user", output), claude("user", "We decided to use Vue.")))
    steps = []
    memory.capture.ingest([log], lambda done, total: steps.append(done / total))
    assert memory.entries.get(1).subject == "Vue"
    assert steps[-1] > 0.99


@pytest.mark.parametrize("helpers", ["work", "die"])
def test_detecting_ahead_changes_nothing(memory, project, monkeypatch, helpers):
    said = [
        "We decided to use Vue.",
        "Redis or Memcached?",
        "The first one.",
        "Ok.",
        f"Drop React, {KEY} leaked.",
        "Use React.",
    ]
    for name in "ab":
        write(project / "logs" / f"{name}.jsonl", claude_chat(*(f"{text} {name}" for text in said * 3), session=name))
    ingest(memory, project / "logs")
    monkeypatch.setattr(ingesting, "LONG_RUN", 0)
    if helpers == "die":
        monkeypatch.setattr(worker, "_START", "")
    with Memory(project / "ahead.db") as ahead:
        numbers = ingest(ahead, project / "logs").entries
        assert stored(ahead) == stored(memory)
        assert numbers and ahead.entries.many(numbers) == memory.entries.many(numbers)


def test_compressed_files(memory, project):
    rollout = project / "rollout.jsonl.zst"
    rollout.write_bytes(zstd.compress(jsonl(codex("session_meta", id="t"), *codex_turn("a", "zst", "ok")).encode()))
    with zipfile.ZipFile(project / "export.zip", "w") as archive:
        for name in ("a/conversations-001.json", "a/conversations-000.json", "shared_conversations.json"):
            archive.writestr(name, json.dumps([{"uuid": name, "chat_messages": [{"sender": "human", "text": name}]}]))
    memory.capture.ingest([rollout, project / "export.zip"])
    assert [user for user, _ in stored(memory)] == ["zst", "a/conversations-000.json", "a/conversations-001.json"]


def test_what_expands_without_end_or_is_cut_short_is_refused(memory, project):
    blank = jsonl(claude("assistant", "")).encode() + b" " * 40_000_000
    with zipfile.ZipFile(project / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", blank)
    (project / "bomb.zst").write_bytes(zstd.compress(blank))
    (project / "cut.zip").write_bytes((SAMPLES / "chatgpt-zip.zip").read_bytes()[:500])
    (project / "cut.zst").write_bytes(zstd.compress((SAMPLES / "codex.jsonl").read_bytes())[:500])
    for name, cause in {
        "bomb.zip": "expands",
        "bomb.zst": "expands",
        "cut.zip": "unfinished",
        "cut.zst": "cannot be unpacked",
    }.items():
        with pytest.raises(Refusal, match=f"{name}.* {cause}"):
            ingest(memory, project / name)


def test_notes_are_read_only_when_named(memory, project):
    notes = write(project / "notes.md", "- the boiler is in the attic\n")
    write(project / "notes.jsonl", jsonl({"text": "a note"}))
    with pytest.raises(Refusal, match="holds no transcript"):
        ingest(memory, project)
    assert not memory.store.exists
    write(project / "deep" / "log.jsonl", claude_chat("hi", "hello"))
    assert len(ingest(memory, project).passed_over) == 2
    ingest(memory, notes)
    assert [(e.user, e.source) for e in memory.log.every()][1:] == [("the boiler is in the attic", str(notes))]


def test_a_deleted_exchange_does_not_come_back(memory):
    ingest(memory, SAMPLES / "plain.txt")
    memory.upkeep.delete_exchange(1)
    assert ingest(memory, SAMPLES / "plain.txt").added == 0


def test_secrets_and_broken_characters(memory, project, tmp_path):
    ingest(
        memory,
        write(project / "log.jsonl", claude_chat(f"We decided to use {KEY} \ud83d\0", f"Set {KEY}", session="\ud83d")),
    )
    assert stored(memory) == [("We decided to use [redacted] \ufffd\0", "Set [redacted]")]
    assert not any(KEY.lower().encode() in path.read_bytes().lower() for path in tmp_path.glob("memory.db*"))


def test_telling_a_pasted_chat_from_a_message(memory):
    assert memory.capture.is_transcript("You said:\nhi\nChatGPT said:\nhello")
    assert not any(map(memory.capture.is_transcript, ["User: postgres\nPort: 5432", "Use Vue.\n\nDrop React.", ""]))


def test_the_command_reads_what_it_can_and_names_the_rest(run, project):
    done = run("import", SAMPLES / "plain.txt", write(project / "table.csv", "a,b\n1,2\n"), "--json", code=1)
    assert json.loads(done.stdout)["added"] == 2
    assert "table.csv is not a transcript" in done.stderr
    assert run("ingest", "-", stdin="User: hi\nAI: hello").stdout.startswith("Added 1 exchange from 1 file")


def test_a_message_over_the_limit_costs_only_itself(memory, monkeypatch):
    monkeypatch.setattr("bitacorista_tui.memory.ingest.parcels.LONGEST_MESSAGE", 10)
    report = memory.capture.ingest_text(
        jsonl({"user": "far too long a prompt"}, {"user": "short", "assistant": "far too long"})
    )
    assert [(exchange.user, exchange.assistant) for exchange in memory.log.every()] == [("short", None)]
    assert (report.unreadable, report.as_json()["skipped"]) == (2, 0)
