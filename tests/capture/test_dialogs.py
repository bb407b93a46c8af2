"""What people say outside a prompt, and what clients say in their name."""

import json

import pytest

from bitacorista_tui.domain.vocabulary import Estado
from bitacorista_tui.sources.typed import typed_in_prompt
from tests.capture.transcripts import (
    SAMPLES,
    claude,
    codex,
    codex_turn,
    gemini,
    jsonl,
    read,
    reading,
    resume,
    stored,
    write,
)

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
WOUTER = [("Which router?", "We decided to use Wouter. Drop React Router, too big."), ("No, not yet.", None)]
ONCE_MISREAD = {
    "claude-command-words.jsonl": [
        ("Is the build green?", "Yes."),
        ("Add billing. We decided to use Paddle, not Stripe.", "Billing is wired up."),
    ],
    "claude-export.txt": WOUTER,
    "claude-plan-refused.jsonl": [
        ("Plan the charts page.", "Draw with D3."),
        ("Drop D3, too low level. We'll use ECharts.", "Replanning."),
    ],
    "claude-question-answer.jsonl": [
        ("Add a job queue.", "Which queue?\n1. Celery\n2. RQ"),
        ("Use Dramatiq. Drop Celery, too heavy.", "Setting that up."),
    ],
    "claude-queued.jsonl": [("Run tests.", None), ("Also, drop Mocha, too slow.", "Mocha removed.")],
    "claude-teammate.jsonl": [("We decided to use Postgres.", "Starting the team.\n\nNoted.")],
    "claude-trailing-reminder.jsonl": [(None, "ok"), ("Fix the header.", "ok"), ("Fix the footer.", "ok")],
    "cline-api-history.json": [("Read the notes.", "Done.")],
    "codex-both-event-styles.jsonl": [("first ask", "first answer"), ("We decided to use Caddy.", "second answer")],
    "codex-fork-of-fork": [
        ("We decided to use Flask.", "ok"),
        ("We decided to switch from Flask to Django.", "ok"),
        ("Add a login page.", "done"),
        ("Add a footer.", "done"),
    ],
    "codex-question-answer.jsonl": [
        ("Plan the dashboard.", "Which framework?\n1. Svelte\n2. Vue"),
        ("We decided to use Solid.", "Here is the plan."),
    ],
    "copilot-copy-all.md": [("Which router?", "We decided to use Wouter."), ("No, not yet.", "Fine.")],
    "cursor-export.md": [("Which router?", "I decided to use Wouter. Drop React Router, too big."), WOUTER[1]],
    "cursor-transcript.jsonl": [("We decided to use Wouter.", "ok")],
    "cursor-transcript.txt": [("Which router?", "Use Wouter.")],
    "specstory-terminal-output.md": [("Drop Webpack, too slow.", "OK."), ("Show the scripts.", "Those are old notes.")],
    "specstory-unclosed-details.md": [
        ("Tick the first task.", "Ticked."),
        ("We decided to use Redis.", "Redis it is."),
    ],
}


def call(id, name, **given):
    return claude("assistant", [{"type": "tool_use", "id": id, "name": name, "input": given}], f"call {id}")


def result(id, text, is_error=False, **more):
    block = {"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}
    return claude("user", [block], f"result {id}", **more)


@pytest.mark.parametrize("name", ONCE_MISREAD)
def test_each_speaker_is_right(memory, name):
    for _ in range(2):
        memory.capture.ingest([SAMPLES / "misread" / name], trusting=True)
    assert stored(memory) == ONCE_MISREAD[name]
    assert memory.guard.alerts() == []


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.glob("misread/c[lo]*.jsonl")))
def test_following_line_by_line_gives_what_the_whole_file_does(memory, project, name):
    lines = (SAMPLES / "misread" / name).read_text("utf-8").splitlines(keepends=True)
    for line in lines:
        resume(memory, write(project / name, line, "a"))
    whole = {turn.key: (turn.user, turn.assistant, turn.rewound) for turn in reading("".join(lines))}
    assert [(e.user, e.assistant, e.rewound) for e in memory.log.every()] == list(whole.values())


def test_a_claude_code_rewind_confirms_nothing(memory):
    memory.capture.ingest([SAMPLES / "misread" / "claude-rewind.jsonl"], trusting=True)
    assert not {entry.estado for entry in memory.entries.matching()} & {Estado.FIRM, Estado.DISCARDED}
    assert [exchange.rewound for exchange in memory.log.every()] == [False, True, False]


def test_each_answer_follows_its_own_question():
    questions = [
        {"question": "Which queue?", "options": [{"label": "RQ (Recommended)", "description": "small"}]},
        {"question": "Retry?", "options": [{"label": "Yes"}, {"label": "No"}]},
    ]
    answers = {"answers": {"Which queue?": "RQ (Recommended)", "Retry?": "No"}}
    log = [
        claude("user", "Go"),
        call("1", "AskUserQuestion", questions=questions),
        result("1", "", toolUseResult=answers),
    ]
    assert read(jsonl(*log)) == [("Go", "Which queue?\n1. RQ: small"), ("RQ", "Retry?\n1. Yes\n2. No"), ("No", None)]


def test_only_a_real_refusal_holds_the_persons_words():
    log = jsonl(
        claude("user", "Go"),
        result("1", f"Exit code 1\n{REFUSED}Drop Postgres.", True),
        result("2", f"{REFUSED}Drop Postgres."),
        result("3", f"{REFUSED}The user wants to clarify these questions.\n  Ask them.", True),
    )
    assert read(log) == [("Go", None)]


def test_claude_code_names_the_files_that_changed_and_the_chat(memory, project):
    (project / ".git").mkdir()
    edits = {"1": project / "src" / "a.py", "2": project / "refused.py", "3": "/etc/hosts"}
    records = [claude("user", "Go", cwd=project / "src"), call("0", "Read", file_path="read.py")]
    for id, path in edits.items():
        records += [call(id, "Edit", file_path=str(path), new_string="private"), result(id, "", id == "2")]
    log = write(project.parent / "log.jsonl", jsonl(*records, claude("assistant", "Done.")))
    resume(memory, log)
    assert memory.log.files(1) == ["/etc/hosts", "src/a.py"]
    for kind, field, title, shown in [
        ("ai-title", "aiTitle", "Edits", "Edits"),
        ("custom-title", "customTitle", "Mine", "Mine"),
        ("ai-title", "aiTitle", "Edits", "Mine"),
    ]:
        resume(memory, write(log, jsonl({"type": kind, field: title, "sessionId": "chat"}), "a"))
        assert memory.sessions.title(memory.sessions.get(1)) == shown


def test_codex_plans_patches_and_late_answers():
    late = json.dumps([{"answer": "SQLite", "question": "Which database?", "questionItemId": "q"}])
    patch = 'await tools.apply_patch("*** Begin Patch\\n*** Update File: db.py\\n@@\\n*** End Patch")'
    log = jsonl(
        codex("session_meta", id="t", cwd="/demo"),
        *codex_turn("a", "Plan it", "Looking."),
        codex("event_msg", type="item_completed", item={"type": "Plan", "id": "p", "text": "Use Redis."}),
        *codex_turn("b", "Implement the plan.", "Started."),
        codex("response_item", type="custom_tool_call", name="exec", call_id="c", input=patch),
        codex("event_msg", type="patch_apply_end", changes={"/demo/app.py": {}}),
        *codex_turn("c", f"<send_user_message_question_reply>{late}</send_user_message_question_reply>", "Ok."),
    )
    assert [(turn.user, turn.assistant, turn.files) for turn in reading(log)] == [
        ("Plan it", "Looking.\n\nUse Redis.\n\nStarted.\n\nWhich database?", ("db.py", "app.py")),
        ("SQLite", "Ok.", ()),
    ]


def test_codex_goes_on_in_a_new_file_after_a_rewind(memory, home):
    said = [
        codex("session_meta", id="t"),
        *codex_turn("a", "Hi", "Ok."),
        *codex_turn("b", "We decided to use Vue.", "Ok."),
    ]
    sessions = home / ".codex" / "sessions"
    numbered = [{**record, "ordinal": number} for number, record in enumerate(said)]
    resume(memory, write(sessions / "2026/08/11/rollout-2026-08-11-t.jsonl", jsonl(*numbered)))
    header = codex("session_meta", id="t", history_base={"thread_id": "t", "end_ordinal_exclusive": 4})
    write(home / ".codex" / "session_index.jsonl", jsonl({"id": "t", "thread_name": "Greeting"}))
    resume(
        memory,
        write(sessions / "2026/08/12/rollout-2026-08-12-t_2.jsonl", jsonl(header, *codex_turn("c", "Bye", "Ok."))),
    )
    assert [exchange.rewound for exchange in memory.log.every()] == [False, True, False]
    assert memory.entries.get(1).estado != Estado.FIRM
    assert memory.sessions.get(1).name == "Greeting"


def test_gemini_dialogs_and_a_retry_after_a_block():
    def called(name, output, **args):
        response = {"functionResponse": {"id": name, "name": name, "response": {"output": output}}}
        return {"id": name, "name": name, "args": args, "result": [response], "status": "success"}

    ask = called("ask_user", '{"answers": {"0": "Vue"}}', questions=[{"question": "Which?"}])
    plan = [
        called("write_file", "", file_path="plan.md", content="Use D3."),
        called("exit_plan_mode", "Plan rejected. User feedback: No D3."),
    ]
    log = jsonl(
        {"sessionId": "chat", "projectHash": "0"},
        gemini("1", "user", "Build it"),
        gemini("2", "gemini", "With React."),
        gemini("3", "user", "[Bitacorista] React was ruled out.", displayContent="Build it"),
        gemini("4", "gemini", "", toolCalls=[ask]),
        gemini("5", "gemini", "", toolCalls=plan),
    )
    assert read(log) == [("Build it", "With React.\n\nWhich?"), ("Vue", "Use D3."), ("No D3.", None)]


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("<system_instruction>\nYou are in Conductor.\n</system_instruction>\nUse Vue.", "Use Vue."),
        ("--- Cursor Command: review.md ---\nAlways test.\n--- End Command ---\n\nthe login page", "the login page"),
        ("DOM Path: div > a\nPosition: top=1px\nHTML Element: <a>x</a>\n\nMake it blue", "Make it blue"),
        ("/feature add billing with Paddle", "add billing with Paddle"),
        ("/etc/hosts is wrong", "/etc/hosts is wrong"),
        ("What is a <system-reminder> for?", "What is a <system-reminder> for?"),
        *((text, "") for text in ("/model opus", "Tool loaded.", "@agent Try Again", "<codex_delegation>Do it")),
    ],
)
def test_what_was_typed(prompt, typed):
    assert typed_in_prompt(prompt) == typed
