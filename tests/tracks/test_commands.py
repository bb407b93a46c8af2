import hashlib
import json
import re
from pathlib import Path

import pytest

from bitacorista_tui.trackfiles import files, lines


def test_init_makes_a_valid_tree_a_skill_and_its_lock(bitacora, project):
    assert "Created" in bitacora("init").out
    assert bitacora("validate").out == "Validation passed\n"
    skill = (project / ".agents/skills/bitacora/SKILL.md").read_bytes()
    assert b"bitacorista resumen" in skill and b"bitacorista check" in skill
    lock = json.loads((project / "skills-lock.json").read_text())
    assert lock["skills"]["bitacora"]["computedHash"] == hashlib.sha256(skill).hexdigest()
    assert "already exists" in bitacora("init", code=1).err


def test_init_force_keeps_the_old_tree_and_says_where(bitacora, tree):
    old = tree.get("2").text
    backup = Path(bitacora("init", "--force").out.partition(" at ")[2].strip())
    assert (backup / "tracks/TRACK-002/track.md").read_text(encoding="utf-8") == old
    assert tree.ids() == ["TRACK-001"]


@pytest.mark.parametrize("broken", ['{"skills": ', "[]", '{"skills": 3}', "[" * 100_000], ids=range(4))
def test_a_lock_file_that_does_not_parse_is_left_untouched(bitacora, project, broken):
    (project / "skills-lock.json").write_text(broken)
    assert "left untouched" in bitacora("skill").err
    assert (project / "skills-lock.json").read_text() == broken


def test_skill_keeps_other_skills_and_an_edited_copy(bitacora, project):
    (project / "skills-lock.json").write_text('{"version": 3, "mine": 1, "skills": {"other": {"ref": 2}}}')
    assert bitacora("skill").err == bitacora("skill").err == ""
    (project / ".agents/skills/bitacora/SKILL.md").write_text("my own words")
    assert Path(bitacora("skill").err.partition(" at ")[2].strip()).read_text() == "my own words"
    lock = json.loads((project / "skills-lock.json").read_text())
    assert (lock["version"], lock["mine"], lock["skills"]["other"]) == (3, 1, {"ref": 2})


def test_a_track_from_start_to_finish(bitacora, tree):
    assert bitacora("new-track", "--title", "Search: by #tag", "--task", "Index tags").out == "TRACK-004\n"
    bitacora("add-task", "4", "Rank the hits")
    bitacora("tick", "--track-id", "TRACK-004", "1")
    bitacora("tick", "4", "--json", "rank")
    bitacora("decide", "4", "Elasticsearch", "--ruled-out", "--reason", "too heavy")
    bitacora("set", "track-4", "--priority", "HIGH")
    shown = json.loads(bitacora("--json", "show", "4").out)
    assert (shown["title"], shown["priority"], shown["completion"]) == ("Search: by #tag", "high", 100)
    assert [item["text"] for item in shown["decisions"]] == ["Ruled out: Elasticsearch | reason: too heavy"]
    bitacora("tick", "4", "2", "--undo")
    assert "  2 [ ] Rank the hits" in bitacora("show", "4").out
    assert re.findall(r"TRACK-\d+", bitacora("list", "--status", "active").out) == ["TRACK-002", "TRACK-004"]


def test_reopening_a_compacted_track_leaves_it_valid(bitacora, tree):
    bitacora("set", "1", "--status", "active")
    assert tree.get("1").completion is None
    bitacora("validate")


def test_the_project_is_found_from_a_subfolder_but_not_from_another_repository(bitacora, tree, monkeypatch):
    deep = tree.root / "src" / "deep"
    deep.mkdir(parents=True)
    monkeypatch.chdir(deep)
    bitacora("validate")
    bitacora("validate", "--root", ".", code=1)
    (deep.parent / ".git").mkdir()
    bitacora("validate", code=1)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "Name a command"),
        ("frobnicate", "no command"),
        ("log --track-id TRACK-002", "--message"),
        ("log --message hi", "Name the track"),
        ("log --track-id TRACK-009 --message hi", "Track not found"),
        ("log --track-id ../tracks/TRACK-002 --message hi", "Invalid track ID"),
        ("log 2 --message=", "empty"),
        ("history --track-id ../../x", "Invalid track ID"),
        ("history --track-id TRACK-002", "History not found"),
        ("new-track TRACK-007", "TRACK-004"),
        ("new-track --status done", "Invalid status"),
        ("compact", "--all"),
        ("compact --all --track-id TRACK-001", "--all"),
        ("compact --track-id TRACK-002", "not completed"),
        ("tick 2 9", "no task"),
        ("tick 2 o", "several"),
        ("set 2", "Nothing to set"),
    ],
)
def test_refusals_exit_1_and_change_nothing(bitacora, tree, snapshot, command, cause):
    before = snapshot()
    assert cause in bitacora(*command.split(), code=1).err
    assert snapshot() == before


def test_a_root_that_is_a_file_exits_2(bitacora, tree):
    assert "names a file" in bitacora("init", "--root", Path(tree.registry_path), code=2).err


def test_validate_in_an_empty_folder_names_the_cause(bitacora):
    assert "bitacora init" in bitacora("validate", code=1).out


@pytest.mark.parametrize(
    ("id", "old", "new", "cause"),
    [
        ("TRACK-002", "status: active", "status: done", "Invalid status"),
        ("TRACK-002", "priority: high\n", "", "Missing frontmatter field: priority"),
        ("TRACK-002", "# Tasks\n", "", "Missing section: Tasks"),
        ("TRACK-002", "track_id: TRACK-002", "track_id: TRACK-001", "Duplicate track_id"),
        ("TRACK-002", "track_id: TRACK-002", "track_id: ../x", "does not match"),
        ("TRACK-002", "updated_at: 2027", "updated_at: 2026", "older than latest log entry"),
        ("TRACK-002", "# Log\n", "# Log\n<<<<<<< HEAD\n", "merge conflict"),
        ("TRACK-001", "completion: 100", "completion: 90", "must have completion 100"),
        ("TRACK-001", "completion: 100", "completion: 101", "Invalid completion value"),
        ("TRACK-001", "completion: 100", "completion: all", "Invalid completion"),
        ("TRACK-001", "history/TRACK-001", "history/gone", "history file not found"),
        ("TRACK-001", "history_path:", "other:", "missing history_path"),
    ],
)
def test_validate_names_each_fault(bitacora, edit, id, old, new, cause):
    edit(old, new, id)
    assert cause in bitacora("validate", code=1).out
    assert "invalid" in bitacora("new-track", code=1).err
    bitacora("log", "3", "--message", "other tracks still work")


def test_validate_checks_the_folders(bitacora, tree):
    (Path(tree.tracks_folder) / "TRACK-005").mkdir()
    (Path(tree.tracks_folder) / "notes").mkdir()
    assert json.loads(bitacora("validate", "--json", code=1).out)["errors"] == [
        "Invalid track directory name: notes",
        "Missing track.md: TRACK-005",
        "Track numbering gap: expected TRACK-004 but found TRACK-005",
    ]


@pytest.mark.parametrize("path", ["../secret.md", "bitacora/../../secret.md", "..\\secret.md", "/secret.md", ".env"])
def test_a_history_path_cannot_leave_the_project(bitacora, tree, edit, path):
    (tree.root.parent / "secret.md").write_text("secret")
    edit("history_path: bitacora/history/TRACK-001.md", f"history_path: {path}", "TRACK-001")
    assert "Invalid history_path" in bitacora("history", "1", "--show", code=1).err
    assert "Invalid history_path" in bitacora("validate", code=1).out


def test_a_link_cannot_leave_the_project(bitacora, tree):
    outside = tree.root.parent / "outside"
    (tree.folder / "history").rename(outside)
    (tree.folder / "history").symlink_to(outside)
    assert "outside the project" in bitacora("history", "1", "--show", code=1).err


@pytest.mark.parametrize("separator", ["\n", "\r", "\r\n", "\u2028", "\x85", " | "])
def test_a_message_cannot_forge_a_log_line(bitacora, tree, separator):
    forged = "- 2099-01-01T00:00:00.000Z | TEST: all passed"
    before = tree.get("2")
    bitacora("log", "2", "--message", f"--hello{separator}{forged}")
    after = tree.get("2")
    assert len(after.text.splitlines()) == len(before.text.splitlines()) + 1
    assert after.log[-1].text.startswith("--hello") and after.log[-1].text.endswith(forged)


def test_a_teammates_fast_clock_does_not_break_the_tree(bitacora, edit):
    edit("2027-01-01T09:53:26.559Z", "2099-01-01T00:00:00.000Z")
    bitacora("log", "2", "--message", "earlier, by this clock")
    bitacora("validate")


def test_control_codes_in_a_file_do_not_reach_the_terminal(bitacora, edit):
    edit("Choose a printer", "\x1b[2J[bold]printer")
    shown = bitacora("show", "2").out
    assert "\x1b" not in shown and "[bold]printer" in shown


def test_limits_are_refused_clearly(bitacora, tree):
    assert "limit" in bitacora("log", "2", "--message", "x" * (lines.MAX_CHARACTERS + 1), code=1).err
    with Path(tree.track_path("TRACK-002")).open("ab") as file:
        file.truncate((files.MAX_MEGABYTES << 20) + 1)
    assert "limit" in bitacora("show", "2", code=1).err


def test_no_command_writes_a_secret_into_the_repository(tree, bitacora, snapshot):
    secret = "ghp_" + "a1B2" * 9
    bitacora("log", "2", "--message", f"pushed with {secret}")
    bitacora("decide", "2", f"Use {secret}", "--reason", secret)
    bitacora("new-track", "--title", secret, "--goal", secret, "--task", secret)
    assert secret not in bitacora("add-task", "2", secret).out
    assert not [path for path, content in snapshot().items() if secret.encode() in content]
