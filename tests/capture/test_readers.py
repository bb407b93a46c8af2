import io
import json
import os
import random
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import BEGIN, END
from bitacorista_tui.sources import json_stream
from bitacorista_tui.sources.files import files_in
from bitacorista_tui.sources.times import parse_time
from tests.capture.transcripts import SAMPLES, claude, codex, codex_turn, gemini, jsonl, read, reading

TEXT_SAMPLES = sorted(path for path in SAMPLES.rglob("*.*") if "expected" not in path.name and path.suffix != ".zip")
each_sample = pytest.mark.parametrize("sample", TEXT_SAMPLES, ids=lambda path: path.name)
GEMINI_HEADER = {"sessionId": "chat", "projectHash": "0"}


@each_sample
def test_the_way_a_file_was_saved_changes_nothing(sample):
    clean = sample.read_bytes()
    for saved in (
        b"\xef\xbb\xbf" + clean,
        clean.replace(b"\n", b"\r\n"),
        b"\n\n" + clean + b"\n\n",
        clean.rstrip(b"\n"),
        clean.decode(errors="replace").encode("utf-16"),
        b"\xfe\xff" + clean.decode(errors="replace").encode("utf-16-be"),
    ):
        assert list(reading(saved)) == list(reading(clean))


@each_sample
def test_damaged_bytes_are_read_or_refused(sample):
    rng = random.Random(sample.name)
    for _ in range(60):
        data = bytearray(sample.read_bytes())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.choice([0, 1, 30])] = rng.choice(
                [b"", b"\n", b"\xff", b"[", b'"', b"\0", b"```\n", b"null"]
            )
        with suppress(Refusal):
            assert all(turn.key and (turn.user or turn.assistant) for turn in reading(bytes(data)))


@pytest.mark.parametrize("sample", [path for path in TEXT_SAMPLES if "json" in path.suffix], ids=lambda path: path.name)
def test_a_field_of_any_type_is_read_or_refused(sample):
    rng, text = random.Random(sample.name), sample.read_text("utf-8")

    def mangled(value):
        if rng.random() < 0.03:
            return rng.choice([None, 7, 1e999, True, "", "x", [], {}, [None], [[]], {"type": []}, 10**400])
        if isinstance(value, dict):
            return {name: mangled(item) for name, item in value.items()}
        return [mangled(item) for item in value] if isinstance(value, list) else value

    records = map(json.loads, text.splitlines()) if sample.suffix == ".jsonl" else [json.loads(text)]
    for copy in [list(records)] * 100:
        with suppress(Refusal):
            for turn in reading(jsonl(*map(mangled, copy))):
                assert all(
                    isinstance(field, str) for field in (turn.user or turn.assistant, turn.key, turn.conversation)
                )


@given(
    st.lists(
        st.tuples(*[st.text(min_size=1).filter(lambda text: text == text.strip() and "\r" not in text)] * 2), min_size=1
    )
)
def test_any_text_survives_and_each_turn_has_its_own_key(pairs):
    lines = "".join(
        json.dumps({"user": user, "assistant": reply}, ensure_ascii=False) + "\n" for user, reply in pairs * 2
    )
    assert read(lines) == pairs * 2
    assert len({turn.key for turn in reading(lines)}) == 2 * len(pairs)


def test_a_bad_record_costs_only_itself():
    bad = ['{"type": "us', "[1]", "[" * 100_000, json.dumps(claude("user", 7))]
    turns = reading(
        "\n".join(bad[:1]) + "\n" + jsonl(claude("user", "one")) + "\n".join(bad) + "\n" + jsonl(claude("user", "two"))
    )
    assert [turn.user for turn in turns] == ["one", "two"]
    assert turns.unreadable == 5


def test_speakers_in_any_spelling():
    turns = reading(jsonl(*({"role": role, "content": role} for role in (" Human", "AI", "Tool", "narrator"))))
    assert [(turn.user, turn.assistant) for turn in turns] == [("Human", "AI")]
    assert "unknown speaker 'narrator'" in turns.warnings[0]


def test_a_line_over_the_limit_is_skipped_and_named(monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD", 1000)
    turns = reading(jsonl(claude("user", "one"), claude("user", "x" * 5000), claude("user", "two")))
    assert [turn.user for turn in turns] == ["one", "two"]
    assert "record 2 is larger than" in turns.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[" * 100_000 + "{", "nested too deeply"),
        ('[{"a":' * 100_000, "nested too deeply"),
        ('[{"role": "user", "content": "hi"},\n{"role": "assi', "cut short at line 2"),
        ('{"name": "a package"}', "not a transcript"),
        ("User: año\nAI: sí".encode("utf-32"), "is not text"),
        ("## User\n\nWhich?\n\n## Assistant\n\nWe decided on Vue.", "between 'user' and 'assistant'"),
        ("  \n", "is empty"),
        ('{"bitacorista_export": 1,\n"entries": []}', "name its file"),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_file_and_the_cause(content, cause):
    with pytest.raises(Refusal, match=f"^chat .*{cause}"):
        read(content)


def test_a_long_list_is_read_across_chunks(monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK", 37)
    pairs = [(f"prompt {n}", "ñ\ud83d" * n + ".") for n in range(40)]
    chats = [{"messages": [{"role": "user", "content": u}, {"role": "assistant", "content": a}]} for u, a in pairs]
    assert (
        read(json.dumps({"conversations": chats}, indent=1)) == read(json.dumps(chats)) == read(jsonl(*chats)) == pairs
    )


@pytest.mark.parametrize(
    "written",
    ["2026-08-11T09:00:00Z", "2026-08-11 02:00-0700", "2026-08-11T09:00:00.0000000+00:00", 1786438800, 1786438800000],
)
def test_times(written):
    assert parse_time(written) == 1786438800


def test_an_ambiguous_date_is_not_guessed():
    turns = reading(jsonl({"user": "hi", "assistant": "hello", "timestamp": "01/02/2024"}))
    assert [turn.timestamp for turn in turns] == [None]
    assert "01/02/2024" in turns.warnings[0]


def test_claude_code_keeps_only_the_persons_words():
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": [{"type": "text", "text": "sí"}]}
    log = jsonl(
        claude("user", "<system-reminder>a</system-reminder>\n<ide_selection>b</ide_selection>Why <system-reminder>?"),
        claude("assistant", "Because."),
        claude("assistant", "API Error", message={"model": "<synthetic>", "content": "API Error"}),
        claude("user", "done", origin={"kind": "task-notification"}),
        claude("user", "<system-reminder>a</system-reminder><bash-input>ls</bash-input>"),
        claude("user", "[Bitacorista] We ruled out React."),
        claude("assistant", "Because.", session="fork"),
        claude("assistant", "More."),
        {"type": "attachment", "attachment": queued},
        {"type": "attachment", "attachment": {**queued, "commandMode": "task-notification"}},
        claude("user", "sí", "another"),
    )
    assert read(log) == [("Why <system-reminder>?", "Because.\n\nMore."), ("sí", None), ("sí", None)]


def test_codex_without_events():
    def item(role, *texts):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text} for text in texts]}

    items = [item("developer", "rules"), item("user", "<environment_context>", "hi"), item("assistant", "hello")]
    earliest = jsonl(
        {"id": "t", "timestamp": "2025-08-01T10:00:00Z", "instructions": None}, {"record_type": "state"}, *items
    )
    enveloped = [codex("session_meta", id="t"), *(codex("response_item", **fields) for fields in items)]
    assert read(earliest) == read(jsonl(*enveloped)) == [("hi", "hello")]
    assert read(jsonl(*enveloped[:3])) == []


def test_codex_forks_and_subagents():
    parent = [codex("session_meta", id="parent"), *codex_turn("a", "hi", "hello")]
    fork = [codex("session_meta", id="fork", forked_from_id="parent"), *parent, *codex_turn("b", "hi", "again")]
    (original,), (copy, new) = reading(jsonl(*parent)), reading(jsonl(*fork))
    assert original.key == copy.key != new.key
    assert read(jsonl(codex("session_meta", id="t", source={"subagent": "review"}), *parent[1:])) == []


def test_gemini_rewrites_snapshots_and_rewinds():
    log = jsonl(
        GEMINI_HEADER,
        gemini("1", "user", "<hook_context>notes</hook_context>\n\n/etc/hosts is wrong"),
        gemini("2", "gemini", ""),
        gemini("3", "user", "/compress"),
        gemini("4", "user", {"text": "two"}),
        gemini("2", "gemini", [{"text": "hm", "thought": True}, {"text": "Fix"}, {"text": "ed."}]),
        {"$rewindTo": "3"},
        {
            "$set": {
                "messages": [
                    gemini("5", "user", "<state_snapshot>"),
                    gemini("6", "user", "two"),
                    gemini("7", "user", "new"),
                ]
            }
        },
    )
    assert [(turn.user, turn.assistant, turn.rewound) for turn in reading(log)] == [
        ("/etc/hosts is wrong", "Fixed.", False),
        ("two", None, True),
        ("new", None, False),
    ]


def test_chatgpt_takes_the_newest_branch_of_a_careless_export():
    def node(parent, role, time, *parts):
        content = {"content_type": "multimodal_text", "parts": parts}
        return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content}}

    mapping = {
        "new": node("ask", "assistant", 30, "Yes \ue200cite\ue202turn0\ue201. \ue203Sure\ue204 【1†source】."),
        "old": node("ask", "assistant", 20, "No."),
        "ask": node(
            None, "user", None, {"content_type": "audio_transcription", "text": "Well?"}, {"content_type": "image"}
        ),
    }
    loop = {"a": node("b", "user", None, "round"), "b": node("a", "system", None)}
    chats = [
        {"id": "0", "title": None},
        {"id": "1", "current_node": "gone", "mapping": mapping},
        {"mapping": loop, "current_node": "a"},
    ]
    assert read(json.dumps(chats)) == [("Well?", "Yes. Sure."), ("round", None)]


def test_claude_ai_takes_the_active_branch():
    def message(uuid, parent, sender, day):
        return {
            "uuid": uuid,
            "parent_message_uuid": parent,
            "sender": sender,
            "text": uuid,
            "created_at": f"2026-01-0{day}",
        }

    chat = {
        "uuid": "c",
        "chat_messages": [
            message("q", "0", "human", 1),
            message("new", "q", "assistant", 3),
            message("old", "q", "assistant", 2),
        ],
    }
    assert read(json.dumps([chat])) == [("q", "new")]
    assert read(json.dumps([{**chat, "current_leaf_message_uuid": "old"}])) == [("q", "old")]


def test_specstory_with_quoted_transcripts_and_open_fences():
    blocks = [
        "_**User (2026-01-16 16:46Z)**_", "<command-message>init</command-message>",
        "_**User (2026-01-16 16:46Z)**_", "The expanded template",
        "_**User**_", "See:\n```\n_**Assistant**_\n```\n---\n<details>mine</details>", "---",
        "_**Assistant (default)**_", "One.", "---", "Tool use: **Read**", "---", "Two.",
        '<tool-use name="a">\n_**User (2026-01-16 16:47Z)**_\n<tool-use name="b">\n</tool-use>\nquoted\n</tool-use>',
        "```py\nopen", "---",
        "_**User**_", "<!-- message-id: 7 -->\nNext",
    ]  # fmt: skip
    assert read("\n\n".join(blocks)) == [
        ("See:\n```\n_**Assistant**_\n```\n---\n<details>mine</details>", "One.\n\nTwo.\n\n```py\nopen"),
        ("Next", None),
    ]


def test_aider_tells_its_own_lines_from_the_models():
    reply = "#### Plan\n\n> a quote\n\nline  \nbreak"
    history = [
        "#### mid-run  \n\nYes.",
        "# aider chat started at 2026-08-11 11:00:00",
        "#### /run tests  \n> 1 failed\n\n>  assert 0\nend  \n> Add it? (Y)es/(N)o [Yes]: y  ",
        "#### fix it  \n####   \n#### please  ",
        f"<thinking-content-7b>hm</thinking-content-7b>\n\n{reply}",
        "> Tokens: 1k  ",
        "\n".join(f"#### {line}  " for line in reply.split("\n")),
        "Done.",
        "> The edit failed:\n\ndetails  ",
        "#### <blank>  ",
        "#### # Fix any errors below, if possible.  ",
        "Fixed.",
    ]
    assert read("\n\n".join(history)) == [("mid-run", "Yes."), ("fix it\n\nplease", f"{reply}\n\nDone.\n\nFixed.")]


def test_aider_with_its_trailing_spaces_stripped():
    reply = "Here:\n```\n#### kept\n> kept\n```"
    assert read(f"# aider chat started at 2026-08-11 11:00:00\n\n> Aider\n\n#### hi\n\n{reply}\n\n> Tokens") == [
        ("hi", reply)
    ]


def test_aider_copied_from_a_web_page():
    assert [turn.user for turn in reading("# aider chat started at 2026-08-11 09:00:00\n\n####\xa0Hi  \n")] == ["Hi"]


def test_pasted_labels():
    text = "Title\nSystem: no\n**TÚ:** ```\nAI: in code\n```\n  User: indented\n**Claude**: Sí.\nia: Más.\nMe:\nbye"
    assert read(text) == [("```\nAI: in code\n```\n  User: indented", "Sí.\n\nMás."), ("bye", None)]
    page = "Has dicho:\nMe: x\nCopy code\nChatGPT ha dicho:\nPensado durante\xa08s\nThought for me\nCopiar código\nfin"
    assert read(page) == [("Me: x\nCopy code", "Thought for me\nfin")]


def test_notes():
    text = "# Shop\nWe chose Vue as\nit is small.\n\n- one\n  and more\n- two\n\n---\nbuy milk\ncall Ana\nMe: dentist\n"
    assert [user for user, _ in read(text)] == [
        *("Shop", "We chose Vue as\nit is small.", "one\n  and more", "two", "buy milk", "call Ana", "Me: dentist")
    ]
    assert read(f"mine\r\n{BEGIN}\r\n- ours\r\n{END}\r\nToo") == [("mine", None), ("Too", None)]
    assert read(jsonl({"text": "a note", "user": "ana"})) == [("a note", None)]


def test_cut_and_spliced_transcripts_are_stored_or_refused(memory):
    rng = random.Random(0)
    lines = [sample.read_bytes().splitlines(keepends=True) for sample in TEXT_SAMPLES]
    for _ in range(150):
        own, other = rng.choice(lines), rng.choice(lines)
        mixed = [rng.choice(other) if rng.random() < 0.1 else line for line in own if rng.random() < 0.9]
        data = b"".join(line[: rng.randrange(len(line))] if rng.random() < 0.05 else line for line in mixed)
        with suppress(Refusal):
            memory.capture.ingest_stream(io.BytesIO(data))
    assert memory.log.count() > 50
    assert memory.capture.failures() == []


def test_logs_with_random_names_are_listed_oldest_first(tmp_path):
    names = ["a.md", "b.md", *(f"{digit * 8}-1111-4111-8111-{digit * 12}.jsonl" for digit in "f07")]
    for name, modified in zip(names, (9, 8, 1, 2, 3), strict=True):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (modified, modified))
    assert [path.name for path in files_in(tmp_path)] == names


def test_only_the_reader_that_is_needed_is_imported():
    program = (
        "import sys; from bitacorista_tui.sources import files, reading;"
        "list(reading.SourceReader(files.from_stream(sys.stdin.buffer, 'log'))); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], input=jsonl(claude("user", "hi")), text=True)
    assert "sources.claude_code" in loaded
    assert not any(f"sources.{other}" in loaded for other in ("codex", "specstory", "pasted", "databases"))
