"""Times, voices, edited files, deleted turns and turns that cannot be judged."""

import subprocess
import sys
from datetime import datetime, timezone

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Estado, Voice
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.spool import Heard, Spool
from tests.capture.transcripts import claude, claude_chat, jsonl, read, reading, stored, write


def story(*said, title="Chat"):
    return f"# {title}\n\n" + "".join(
        f"_**User**_\n\n{text}\n\n---\n\n_**Assistant**_\n\nOk.\n\n---\n\n" for text in said
    )


def firm(memory):
    return [entry.subject for entry in memory.entries.matching() if entry.estado == Estado.FIRM]


def hear(memory, **said):
    Spool(memory.path).add(Heard("chat", "claude-code", **said))
    return memory.capture.catch_up()


def git(*words, cwd=None):
    subprocess.run(
        ["git", "-c", "user.name=x", "-c", "user.email=x@example.org", *words], check=True, cwd=cwd, capture_output=True
    )


@pytest.mark.parametrize(
    ("content", "name", "when"),
    [
        (story("a", title="Router (2025-06-21 19:54Z)"), "x.md", datetime(2025, 6, 21, 19, 54, tzinfo=timezone.utc)),
        (story("a", title="Router (9/19/2024, 10:53:21 PM)"), "x.md", datetime(2024, 9, 19, 22, 53, 21)),
        (story("a", title="Router (19/9/2024, 10:53:21)"), "x.md", datetime(2024, 9, 19, 10, 53, 21)),
        (story("a"), "2025-06-21_19-54Z-3-bugs.md", datetime(2025, 6, 21, 19, 54, tzinfo=timezone.utc)),
        (story("a"), "2025-06-21_19-54-3d-view.md", datetime(2025, 6, 21, 19, 54)),
        ("4 de marzo de 2025\nYo: a\nIA: b", "x.txt", datetime(2025, 3, 4)),
        (
            jsonl({"role": "user", "content": "a", "created": 1741046400}),
            "x",
            datetime(2025, 3, 4, tzinfo=timezone.utc),
        ),
        (jsonl({"user": "a", "assistant": "b", "date": "March 4, 2025"}), "x", datetime(2025, 3, 4)),
    ],
    ids=range(8),
)
def test_a_time_is_found_wherever_it_is(content, name, when):
    assert [(turn.timestamp, turn.dated) for turn in reading(content, name)] == [(when.timestamp(), True)]


def test_each_chat_of_an_early_specstory_file_has_its_own_date():
    turns = reading(
        "#" + story("a", title="One (2024-01-02 10:00Z)") + "#" + story("b", title="Two (2024-01-03 10:00Z)")
    )
    assert [(turn.assistant, turn.timestamp) for turn in turns] == [("Ok.", 1704189600), ("Ok.", 1704276000)]


def test_an_untimed_turn_has_its_neighbours_time_but_not_another_chats():
    rows = [("a", None), ("a", 2000), ("a", None), ("a", 3000), ("b", None)]
    turns = reading(
        jsonl(*({"session_id": chat, "user": "x", "assistant": "y", "timestamp": time} for chat, time in rows))
    )
    assert [turn.dated and turn.timestamp for turn in turns] == [2000, 2000, 2000, 3000, False]


def test_a_turn_of_unknown_time_retires_nothing_and_a_future_one_yields(memory):
    memory.log.process("We decided to use Postgres for the database.")
    memory.capture.ingest_text("User: We decided to use MySQL for the database.\nAI: Ok.")
    assert "Postgres" in firm(memory)
    memory.capture.ingest_text(jsonl({"user_msg": "We decided to use Vue for the frontend.", "date": "2137-01-01"}))
    memory.log.process("We decided to use Svelte for the frontend.")
    assert "Svelte" in firm(memory) and "Vue" not in firm(memory)


def test_reading_again_mends_a_time_and_what_it_had_retired(memory, project):
    memory.log.process("We decided to use Postgres for the database.")
    path = write(
        project / "chat.md", story("We decided to use MySQL for the database.", title="Old (2024-01-02 10:00Z)")
    )
    (turn,) = reading(path.read_text())
    memory.log.record([turn._replace(timestamp=None)], str(path))  # as the first release stored it
    assert firm(memory) == ["MySQL"]
    assert memory.capture.ingest([path]).updated == 1
    assert (memory.log.get(2).timestamp, firm(memory)) == (1704189600, ["Postgres"])


def test_a_specstory_file_that_format_1_read_with_its_tool_output_is_not_stored_twice(memory, project):
    said = story("one", "yes", "private", "yes", title="Old (2024-01-02 10:00Z)")
    path = write(project / "chat.md", said.replace("Ok.", "Ok.\n\n---\n\nOutput"))
    memory.capture.ingest([path])
    memory.upkeep.delete_exchange(3)
    with memory.store.write():
        memory.store.run("DELETE FROM sightings; UPDATE bookmarks SET version = 'format 1'")
    for _ in range(2):
        assert memory.capture.ingest([write(path, said)]).added == 0


@pytest.mark.parametrize(
    "text",
    [
        "### 🧑 Me\nWhich?\n### 🤖 Kimi\nWe decided on Vue.\n### 🧑 Me\nWhy?\n### 🤖 Kimi\nIt is small.",
        "[10:01] Ana: Which?\n[10:02] Zorp: We decided on Vue.\n[10:03] Ana: Why?\n[10:04] Zorp: Small.",
        "User: Which?\nZorp: We decided on Vue.",
        ">>> hi\nWe decided on Vue.\n",
        "Me >> hi\nBot >> We decided on Vue.",
        "Ana | hi\nZorp | Vue.\nAna | ok\nZorp | Tabs.",
        "Q: Which?\nA: We decided on Vue.",
        "<user>\nWhich?\n</user>\n<assistant>\nWe decided on Vue.\n</assistant>",
        "## Prompt:\nWhich?\n\n## Response:\nWe decided on Vue.",
        "You\nWhich?\n\nGemini said\nWe decided on Vue.",
        "**Usuario**\n\n¿Cuál?\n\n**Windsurf**\n\nVue.\n\n**Usuario**\n\n¿Por qué?\n\n**Windsurf**\n\nEs pequeño.",
        jsonl({"from": "human", "text": "Which?"}, {"from": "gpt", "text": "We decided on Vue."}),
    ],
    ids=range(12),
)
def test_a_chat_in_an_unknown_layout_is_refused(text):
    with pytest.raises(Refusal, match=r"layout that is not known|known format"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Decision: Vue\nReason: small\n\nDecision: Fly\nReason: cheap\n",
        "# Stack\n\n## Frontend\nVue\n\n## Backend\nDjango\n\n## AI\nWe use Claude.\n",
        "# Tools\n\n| User | Claude |\n| Claude | User |\n",
        "# Notes\n> a quote\n\n- User: pays monthly\n- Agent: resells\n",
    ],
)
def test_notes_with_labels_are_still_notes(text):
    assert {turn.client for turn in reading(text)} == {"notes"}


def test_a_tracked_transcript_is_only_searchable_until_it_is_trusted(memory, project, tmp_path, run):
    path = write(project / ".specstory/history/2025-01-01-chat.md", story("We decided to use Vue."))
    git("init")
    git("add", ".")
    assert memory.capture.take(memory.capture.discover()).untrusted == 1
    assert (firm(memory), memory.capture.untrusted()) == ([], {str(path): 1})
    run("--db", memory.path, "ingest", "--trust")
    assert (firm(memory), memory.capture.untrusted()) == (["Vue"], {})
    with Memory(tmp_path / "another.db") as another:
        assert another.capture.ingest([path]).untrusted == 0
    write(path, story("We decided to use Vue.", "We decided to use Oracle."))  # as a pull would
    memory.capture.take(memory.capture.discover())
    assert (firm(memory), memory.capture.untrusted()) == (["Vue"], {str(path): 1})


def test_what_arrives_with_a_pull_is_foreign_and_what_is_written_here_is_not(memory, project, stop):
    origin = project.parent / "origin"
    write(origin / ".specstory/history/theirs.md", story("We decided to use Oracle."))
    for words in (["init"], ["add", "."], ["commit", "-m", "x"]):
        git(*words, cwd=origin)
    git("init")
    write(project / ".specstory/history/mine.md", story("We decided to use Vue."))
    changes = memory.capture.follow(stop)
    next(changes)
    git("pull", str(origin))
    assert (next(changes).untrusted, firm(memory)) == (1, ["Vue"])


@pytest.mark.parametrize("relayed_first", [True, False])
def test_what_an_agent_relays_and_a_hook_hears_is_stored_once(memory, relayed_first):
    steps = [
        lambda: memory.log.process("We decided to use Vue.", "I said that it was fine.", voice=Voice.RELAYED),
        lambda: Spool(memory.path).add(Heard("chat", "claude-code", prompt="We decided to use Vue.")),
    ]
    for step in steps if relayed_first else steps[::-1]:
        step()
    hear(memory, reply="Fine.", is_end=True)
    assert (stored(memory), firm(memory)) == ([("We decided to use Vue.", "Fine.")], ["Vue"])
    assert memory.capture.last_exchange("chat").voice == Voice.OWN


@pytest.mark.parametrize("layout", ["User: {}\nAI: Ok.\n", "_**User**_\n\n{}\n\n_**Agent**_\n\nOk.\n\n", "- {}\n"])
def test_an_edited_file_brings_nothing_back(memory, project, layout):
    def ingest(*said):
        memory.capture.ingest([write(project / "chat.md", "".join(map(layout.format, said)))])

    ingest("Hello", "Use MySQL.", "My PIN is odd", "We decided to use MySQL for the database")
    memory.upkeep.delete_exchange(3)
    memory.log.process("We decided to use Postgres for the database.")
    before = firm(memory)
    ingest("Hello there", "Use MySQL.", "My PIN is odd.", "We decided to use MySQL for the database.")
    assert [user for user, _ in stored(memory)][4:] == ["Hello there"]
    assert firm(memory) == before


@pytest.mark.parametrize("chat", [claude_chat, "User: {}\nAI: {}".format])
def test_the_longer_reply_stays(memory, project, chat):
    for reply in ("Here is the whole answer.", "Error: cancelled."):
        memory.capture.ingest([write(project / "chat", chat("Why?", reply))])
    assert stored(memory) == [("Why?", "Here is the whole answer.")]


@pytest.mark.parametrize("repeated", [None, "private"])
def test_the_reply_to_a_deleted_turn_joins_no_other(memory, repeated):
    hear(memory, prompt="first")
    hear(memory, prompt="private")
    memory.upkeep.delete_exchange(2)
    hear(memory, prompt=repeated, reply="About that private matter.", is_end=True)
    hear(memory, prompt="next")
    hear(memory, reply="Ok.", is_end=True)
    assert stored(memory) == [("first", None), ("next", "Ok.")]


def test_deleting_clears_the_spool_and_a_title_for_good(memory, project):
    title = {"type": "ai-title", "aiTitle": "A private matter", "sessionId": "chat"}
    log = write(project / "log.jsonl", claude_chat("my private matter", "Ok.", "next", "Ok.") + jsonl(title))
    memory.capture.ingest([log])
    Spool(memory.path).add(Heard("chat", "claude-code", prompt="my private matter"))
    memory.upkeep.delete_exchange(1)
    memory.capture.ingest([write(log, jsonl(claude("user", "later", timestamp="2026-08-12T09:00:00Z")), "a")])
    assert Spool(memory.path).waiting() == {}
    assert [memory.sessions.title(session) for session in memory.sessions.newest()] == ["next", "later"]


@pytest.mark.parametrize("way", ["file", "hook"])
def test_a_turn_that_cannot_be_judged_costs_no_other(memory, project, monkeypatch, way):
    said = [f"We decided to use {name}." for name in ("Vue", "Redis", "Caddy")]
    take = memory.notes.take
    monkeypatch.setattr(memory.notes, "take", lambda exchange, events: take(exchange, events)[: 9 // (exchange.n != 2)])
    if way == "file":
        assert memory.capture.ingest_text(jsonl(*({"user": text} for text in said))).unjudged == 1
    for text in said if way == "hook" else ():
        hear(memory, prompt=text)
    assert (memory.log.count(), sorted(firm(memory))) == (3, ["Caddy", "Vue"])
    assert [(n, cause.partition(":")[0]) for n, cause in memory.capture.failures()] == [(2, "ZeroDivisionError")]
    monkeypatch.setattr(memory.notes, "take", take)
    memory.capture.judge_again()
    assert (len(firm(memory)), memory.capture.failures()) == (3, [])


def test_a_turn_that_outlasts_its_hooks_blocks_nothing(memory):
    killed = (
        "import os, sys; from bitacorista_tui.memory.facade import Memory; memory = Memory(sys.argv[1]);"
        "memory.log.detect = lambda *said: os._exit(9); memory.capture.catch_up()"
    )
    Spool(memory.path).add(Heard("chat", "claude-code", prompt="endless"))
    assert [subprocess.run([sys.executable, "-c", killed, memory.path]).returncode for _ in range(3)] == [9, 9, 0]
    hear(memory, prompt="We decided to use Vue.")
    assert (memory.log.count(), firm(memory), memory.capture.failures()[0].exchange) == (2, ["Vue"], 1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize(
    "text", ["Yo: ¿Añades “café”?\r\nIA: Sí", '{"user": "¿Añades “café”?", "assistant": "Sí"}\r\n']
)
def test_any_usual_encoding_reads_as_clean(text, encoding):
    assert read(text.encode(encoding)) == [("¿Añades “café”?", "Sí")]
