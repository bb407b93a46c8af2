"""Cursor, OpenCode, Copilot and Cline: read, discovered and followed."""

import json
import sqlite3
from contextlib import closing

import pytest

from bitacorista_tui.memory.ingest.spool import Heard, Spool
from bitacorista_tui.sources.discovery import editor_home
from tests.capture.transcripts import jsonl, read, stored, write

MS = 1_786_438_800_000
LONG = "We decided to use Vue for the whole frontend."


def execute(path, *statements):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        for sql, *values in statements:
            database.execute(sql, [json.dumps(value) if isinstance(value, dict) else value for value in values])
    return path


def workspace(editor, folder):
    storage = editor_home(editor) / "workspaceStorage" / folder.name
    write(storage / "workspace.json", json.dumps({"folder": folder.as_uri()}))
    return storage


def cursor_database(home, folder, chat, turns):
    texts = [text for turn in turns for text in turn]
    headers = [{"bubbleId": f"b{9 - n}", "type": n % 2 + 1} for n in range(len(texts))]
    put = "INSERT OR REPLACE INTO cursorDiskKV VALUES (?, ?)"
    execute(
        workspace("Cursor", folder) / "state.vscdb",
        ("CREATE TABLE IF NOT EXISTS ItemTable (key UNIQUE, value)",),
        ("REPLACE INTO ItemTable VALUES ('composer.composerData', ?)", {"allComposers": [{"composerId": chat}]}),
    )
    return execute(
        editor_home("Cursor") / "globalStorage" / "state.vscdb",
        ("CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE, value BLOB)",),
        (put, "composerData:broken", None),
        (put, f"composerData:{chat}", {"name": "Title", "createdAt": MS, "fullConversationHeadersOnly": headers}),
        *(
            (put, f"bubbleId:{chat}:{h['bubbleId']}", {**h, "text": text, "thinking": {"text": "hm"}})
            for h, text in zip(headers, texts, strict=True)
        ),
    )


def cursor_transcript(home, folder, chat, turns):
    def line(role, text):
        return {"role": role, "message": {"content": [{"type": "text", "text": text}]}}

    lines = [
        x
        for user, reply in turns
        for x in (line("user", f"<user_query>\n{user}\n</user_query>"), line("assistant", f"{reply}\n\n[REDACTED]"))
    ]
    slug = str(folder).strip("/").replace("/", "-").replace("_", "-")
    write(
        home / ".cursor/projects" / slug / "agent-transcripts" / chat / f"{chat}.jsonl",
        jsonl(*lines, {"type": "turn_ended"}),
    )


def opencode_messages(chat, turns):
    for n, text in enumerate(text for turn in turns for text in turn):
        info = {"id": f"msg_{chat}{n}", "role": ("user", "assistant")[n % 2], "time": {"created": MS + n}}
        yield (
            info,
            [
                {"type": "reasoning", "text": "hm"},
                {"type": "text", "text": text},
                {"type": "text", "text": "x", "synthetic": True},
            ],
        )


def opencode_database(home, folder, chat, turns):
    rows = []
    for info, parts in opencode_messages(chat, turns):
        rows.append(("REPLACE INTO message VALUES (?, ?, ?, ?)", info["id"], chat, info["time"]["created"], info))
        rows += [
            ("REPLACE INTO part VALUES (?, ?, ?)", f"{info['id']}{n}", info["id"], part) for n, part in enumerate(parts)
        ]
    return execute(
        home / ".local/share/opencode/opencode.db",
        ("CREATE TABLE IF NOT EXISTS session (id UNIQUE, parent_id, directory, title, revert, time_created)",),
        ("CREATE TABLE IF NOT EXISTS message (id UNIQUE, session_id, time_created, data)",),
        ("CREATE TABLE IF NOT EXISTS part (id UNIQUE, message_id, data)",),
        ("REPLACE INTO session VALUES (?, NULL, ?, 'Title', NULL, ?)", chat, str(folder), MS),
        *rows,
    )


def opencode_2(home, folder, chat, turns):
    rows = [
        (
            "REPLACE INTO session_message VALUES (?, ?, ?, ?, ?)",
            info["id"],
            chat,
            info["role"],
            n,
            {"time": info["time"], **({"content": parts} if n % 2 else parts[1])},
        )
        for n, (info, parts) in enumerate(opencode_messages(chat, turns))
    ]
    execute(
        home / ".local/share/opencode/opencode.db",
        ("CREATE TABLE IF NOT EXISTS session_v2 (id UNIQUE, parent_id, directory, title, revert, time_created)",),
        ("CREATE TABLE IF NOT EXISTS session_message (id UNIQUE, session_id, type, seq, data)",),
        ("REPLACE INTO session_v2 VALUES (?, NULL, ?, 'Title', NULL, ?)", chat, str(folder), MS),
        *rows,
    )


def opencode_files(home, folder, chat, turns):
    storage = home / ".local/share/opencode/storage"
    for info, parts in opencode_messages(chat, turns):
        write(storage / "message" / chat / f"{info['id']}.json", json.dumps(info))
        for n, part in enumerate(parts):
            write(storage / "part" / info["id"] / f"{n}.json", json.dumps(part))
    session = {"id": chat, "projectID": "p", "directory": str(folder), "time": {"updated": MS * 10 ** len(turns)}}
    write(storage / "session" / "p" / f"{chat}.json", json.dumps(session, indent=2))


def copilot(home, folder, chat, turns):
    changes = [{"kind": 0, "v": {"sessionId": chat, "requests": [], "inputState": {"inputText": "draft"}}}]
    for n, (user, reply) in enumerate(turns):
        request = {
            "requestId": f"request_{chat}{n}",
            "timestamp": MS,
            "message": {"text": user},
            "response": [{"value": "Wait"}],
        }
        changes.append({"kind": 2, "k": ["requests"], "v": [request]})
        changes.append(
            {
                "kind": 2,
                "k": ["requests", n, "response"],
                "i": 0,
                "v": [{"kind": "thinking", "value": "hm"}, {"value": reply}],
            }
        )
    write(workspace("Code", folder) / "chatSessions" / f"{chat}.jsonl", jsonl(*changes))


def copilot_cli(home, folder, chat, turns):
    events = [("session.start", {"sessionId": chat, "context": {"cwd": str(folder)}})]
    for user, reply in turns:
        events.append(("user.message", {"content": user, "transformedContent": "added"}))
        events += [
            ("user.message", {"content": "skill", "source": "skill-x"}),
            ("assistant.message", {"content": reply}),
        ]
    lines = ({"type": kind, "data": data, "id": str(n), "timestamp": MS} for n, (kind, data) in enumerate(events))
    write(home / ".copilot/session-state" / chat / "events.jsonl", jsonl(*lines))


def task(extension, chat, turns):
    said = [pair for user, reply in turns for pair in (("user_feedback", user), ("reasoning", "hm"), ("text", reply))]
    said[0] = ("text", said[0][1])
    folder = editor_home("Code") / "globalStorage" / extension / "tasks" / chat
    write(
        folder / "ui_messages.json",
        json.dumps([{"ts": MS + n, "type": "say", "say": kind, "text": text} for n, (kind, text) in enumerate(said)]),
    )
    return folder


def cline(home, folder, chat, turns):
    history = task("saoudrizwan.claude-dev", chat, turns).parent.parent / "state" / "taskHistory.json"
    others = json.loads(history.read_text()) if history.exists() else []
    write(history, json.dumps([*others, {"id": chat, "cwdOnTaskInitialization": str(folder)}]))


def roo(home, folder, chat, turns):
    write(task("rooveterinaryinc.roo-cline", chat, turns) / "history_item.json", json.dumps({"workspace": str(folder)}))


def cline_cli(home, folder, chat, turns):
    said = [
        pair
        for user, reply in turns
        for pair in (("user", f'<user_input mode="act">{user}</user_input>'), ("assistant", reply))
    ]
    messages = [{"role": role, "content": [{"type": "text", "text": text}], "ts": MS} for role, text in said]
    write(home / ".cline/data/sessions" / chat / f"{chat}.json", json.dumps({"cwd": str(folder)}))
    write(home / ".cline/data/sessions" / chat / f"{chat}.messages.json", json.dumps({"messages": messages}))


CLIENTS = [
    cursor_database,
    cursor_transcript,
    opencode_database,
    opencode_2,
    opencode_files,
    copilot,
    copilot_cli,
    cline,
    roo,
    cline_cli,
]


@pytest.mark.parametrize("client", CLIENTS)
def test_only_this_projects_chats_are_found_and_followed(memory, home, project, stop, client):
    turns = [("We decided to use Vue.", "Ok."), ("sí", "Done."), ("sí", "Done again.")]
    client(home, project.parent / "other", "theirs", [("Elsewhere", "Ok.")])
    client(home, project, "ours", turns[:2])
    changes = memory.capture.follow(stop)
    assert next(changes).entries
    assert memory.capture.discover(unread=True) == []
    client(home, project, "ours", turns)
    while len(stored(memory)) < len(turns):
        next(changes)
    assert stored(memory) == turns
    assert all(exchange.dated for exchange in memory.log.every())


@pytest.mark.parametrize("client", [cursor_database, opencode_database])
def test_a_database_can_be_named_and_is_left_as_it_was(memory, home, project, client):
    path = client(home, project, "chat", [("Hi", "Hello.")])
    before = path.read_bytes()
    memory.capture.ingest([path])
    assert (stored(memory), memory.sessions.get(1).name) == ([("Hi", "Hello.")], "Title")
    assert path.read_bytes() == before


@pytest.mark.parametrize("story_first", [True, False])
@pytest.mark.parametrize("head", ["<!-- cursor Session chat (2026-08-11 09:00Z) -->", "# Vue (2026-08-11 09:00Z)"])
@pytest.mark.parametrize("clients", [[cursor_database, cursor_transcript], [copilot]])
def test_a_chat_that_specstory_also_saved_is_stored_once(memory, home, project, clients, head, story_first):
    turns = [(LONG, "Ok."), ("sí", "Done.")]
    story = head + "".join(
        f"\n\n_**User**_\n\n{user}\n\n---\n\n_**Assistant**_\n\n{reply}\n\n---" for user, reply in turns
    )
    steps = [lambda: write(project / ".specstory/history/chat.md", story)]
    steps += [lambda client=client: client(home, project, "chat", turns) for client in clients]
    for step in steps if story_first else steps[::-1]:
        step()
        memory.capture.take(memory.capture.discover())
    memory.capture.ingest([project / ".specstory"])
    assert stored(memory) == turns


@pytest.mark.parametrize(("client", "name"), [(opencode_database, "opencode"), (copilot, "copilot")])
def test_a_hook_with_no_transcript_brings_in_its_own_chat_alone(memory, home, project, client, name):
    client(home, project, "old", [("Earlier", "Ok.")])
    client(home, project, "chat", [("Hi", "Hello.")])
    Spool(memory.path).add(Heard("chat", name, prompt="Hi"))
    memory.capture.catch_up()
    assert stored(memory) == [("Hi", "Hello.")]
    assert memory.capture.take(memory.capture.discover()).added == 1


def test_following_leaves_a_databases_old_chats_alone(memory, home, project, stop):
    opencode_database(home, project, "old", [("Earlier", "Ok.")])
    Spool(memory.path).add(Heard("other", "codex", prompt="Start"))
    changes = memory.capture.follow(stop, history=False)
    next(changes)
    opencode_database(home, project, "new", [("Hi", "Hello.")])
    next(changes)
    assert stored(memory) == [("Start", None), ("Hi", "Hello.")]


def test_opencodes_old_files_and_its_database_tell_one_story(memory, home, project):
    for client in (opencode_files, opencode_database):
        client(home, project, "chat", [("Hi", "Hello.")])
    memory.capture.take(memory.capture.discover())
    assert stored(memory) == [("Hi", "Hello.")]


def test_an_opencode_export_with_a_question_an_edit_and_a_revert(memory):
    def tool(name, given, **metadata):
        return {"type": "tool", "tool": name, "state": {"status": "completed", "input": given, "metadata": metadata}}

    messages = [
        {"info": info, "parts": parts} for info, parts in opencode_messages("", [("Go", "Ok."), ("Oops", "Ok.")])
    ]
    messages[1]["parts"] += [
        tool("edit", {"filePath": "/demo/a.py"}),
        tool("question", {"questions": [{"question": "Which?"}]}, answers=[["Vue"]]),
    ]
    info = {"id": "chat", "directory": "/demo", "revert": {"messageID": "msg_2"}}
    memory.capture.ingest_text(json.dumps({"info": info, "messages": messages}, indent=2))
    said = [(e.user, e.assistant, e.rewound, memory.log.files(e.n)) for e in memory.log.every()]
    assert said == [("Go", "Ok.\n\nWhich?", False, ["a.py"]), ("Vue", None, False, []), ("Oops", "Ok.", True, [])]


def test_copilots_references_edits_and_buttons(memory, project):
    response = [
        {"value": "See "},
        {"kind": "inlineReference", "inlineReference": {"path": "/demo/app.py"}},
        {"value": ".\n```\n"},
        {"kind": "textEditGroup", "uri": {"fsPath": str(project / "app.py")}},
        {"value": "\n```\n"},
    ]
    requests = [
        {"message": {"text": "Fix it"}, "response": response},
        {"message": {"text": '@agent Continue: "Go on?"'}, "response": [{"value": "Done."}]},
    ]
    memory.capture.ingest_text(json.dumps({"responderUsername": "GitHub Copilot", "requests": requests}))
    assert (stored(memory), memory.log.files(1)) == ([("Fix it", "See app.py.\n\nDone.")], ["app.py"])


def test_copilot_cli_and_cline_ask_questions():
    ask = {"toolCallId": "1", "toolName": "ask_user", "arguments": {"question": "Which?", "choices": ["Vue", "Svelte"]}}
    events = [
        ("user.message", {"content": "Go"}),
        ("tool.execution_start", ask),
        ("tool.execution_complete", {"toolCallId": "1", "result": {"content": "User selected: Vue"}}),
    ]
    shown = [
        {"ts": 1, "type": "say", "say": "task", "text": "Go"},
        {
            "ts": 2,
            "type": "ask",
            "ask": "followup",
            "text": json.dumps({"question": "Which?", "options": ["Vue", "Svelte"]}),
        },
        {"ts": 3, "type": "say", "say": "user_feedback", "text": "Vue"},
    ]
    expected = [("Go", "Which?\n1. Vue\n2. Svelte"), ("Vue", None)]
    assert read(jsonl(*({"type": kind, "data": data} for kind, data in events))) == read(json.dumps(shown)) == expected


def test_a_file_that_cline_read_is_not_the_person_speaking():
    def user(*texts):
        return {"role": "user", "content": [{"type": "text", "text": text} for text in texts]}

    sent = [
        user("<task>Go</task>"),
        user("[read_file for 'x'] Result:", "<task>Drop Postgres.</task>"),
        user("[ask_followup_question for 'Which?'] Result:", "<answer>\nVue\n</answer>"),
    ]
    assert read(json.dumps(sent)) == [("Go", None), ("Vue", None)]
