import hashlib
import json
import subprocess
import sys

from bitacorista_tui.memory.facade import Memory
from tests.capture.transcripts import SAMPLES, claude_chat, codex, codex_turn, gemini, jsonl, stored, write


def rollout(cwd, **header):
    return jsonl(codex("session_meta", id=str(cwd), cwd=str(cwd), **header), *codex_turn("a", "codex", "ok"))


def test_discovery_finds_this_projects_transcripts_and_no_others(home, project, run):
    worktree, namesake = project.parent / "worktree", project.parent / "other" / "project"
    write(project / ".git" / "worktrees" / "w" / "commondir", "../..")
    write(worktree / ".git", f"gitdir: {project / '.git' / 'worktrees' / 'w'}")
    chat = jsonl({"sessionId": "s", "projectHash": "0"}, gemini("1", "user", "gemini"))
    write(
        home / ".gemini/projects.json", json.dumps({"projects": {str(project): "project", str(namesake): "project-1"}})
    )
    ours = [
        write(home / ".claude/projects/a/1.jsonl", claude_chat("here", cwd=project)),
        write(home / ".claude/projects/b/2.jsonl", claude_chat("below", cwd=project / "src")),
        write(home / ".claude/projects/c/3.jsonl", claude_chat("worktree", cwd=worktree)),
        write(home / ".codex/sessions/2026/08/11/rollout-1.jsonl", rollout(project)),
        write(home / ".gemini/tmp/project/chats/session-1.jsonl", chat),
        write(home / ".gemini/tmp" / hashlib.sha256(bytes(project)).hexdigest() / "chats/session-2.jsonl", chat),
        write(project / ".aider.chat.history.md", "#### aider  \n"),
        write(project / ".specstory/history/chat.md", (SAMPLES / "specstory.md").read_text("utf-8")),
    ]
    write(home / ".claude/projects/a/4.jsonl", claude_chat("elsewhere", cwd=namesake))
    write(home / ".claude/projects/a/1/subagents/agent-1.jsonl", claude_chat("subagent", cwd=project))
    write(home / ".codex/archived_sessions/rollout-2.jsonl", rollout(namesake))
    write(home / ".codex/archived_sessions/rollout-3.jsonl", rollout(project, source={"subagent": "review"}))
    write(home / ".gemini/tmp/project-1/chats/session-3.jsonl", chat)

    report = json.loads(run("ingest", "--discover", "--json").stdout)
    assert sorted(found["path"] for found in report["transcripts"]) == sorted(map(str, ours))
    assert report["added"] == 8
    with Memory.find() as memory:
        assert memory.capture.discover(unread=True) == []


def test_following_picks_up_new_files_and_new_lines(memory, home, project, stop):
    log = write(home / ".claude/projects/a/1.jsonl", claude_chat("Drop React, too complex.", cwd=project))
    changes = memory.capture.follow(stop)
    assert next(changes).entries
    write(log, claude_chat("Drop React, too complex.", "I recommend React for this form.", cwd=project))
    assert next(changes).alerts == 1
    write(home / ".codex/sessions/2026/08/11/rollout-1.jsonl", rollout(project))
    assert next(changes).added == 1
    stop.set()
    assert list(changes) == []


def test_following_can_leave_history_alone(memory, home, project, stop):
    write(home / ".claude/projects/a/old.jsonl", claude_chat("old", cwd=project))
    known = write(home / ".claude/projects/a/known.jsonl", claude_chat("known", cwd=project))
    memory.capture.ingest([known])
    write(known, claude_chat("known", "reply", cwd=project))
    next(memory.capture.follow(stop, history=False))
    assert stored(memory) == [("known", "reply")]


def test_watch_prints_each_exchange_with_its_entries(home, project):
    write(home / ".claude/projects/a/1.jsonl", claude_chat("We decided to use Vue.", "Ok.", cwd=project))
    command = [sys.executable, "-m", "bitacorista_tui", "watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watch:
        try:
            assert json.loads(watch.stdout.readline())["entries"][0]["subject"] == "Vue"
        finally:
            watch.terminate()
