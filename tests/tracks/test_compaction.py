import re
from pathlib import Path

import pytest

from bitacorista_tui.trackfiles import gates


@pytest.fixture
def finished(tree, edit):
    edit("[ ]", "[x]")
    tree.log("2", "TEST: pytest -> 6 passed")
    return tree.get("2")


def test_a_dry_run_prints_the_true_savings_and_changes_nothing(bitacora, tree, finished, snapshot):
    before = snapshot()
    preview = bitacora("compact", "--track-id", "TRACK-002", "--complete", "--dry-run").out
    assert snapshot() == before
    assert bitacora("compact", "--track-id", "TRACK-002", "--complete").out == preview
    sizes = re.match(r"TRACK-002: bytes (\d+) -> (\d+) \(.\d+\), tokens", preview).groups()
    assert tuple(map(int, sizes)) == (len(finished.text.encode()), Path(tree.track_path("TRACK-002")).stat().st_size)


def test_compacting_again_leaves_the_archives_whole(bitacora, tree, finished, snapshot):
    bitacora("compact", "2", "--complete")
    before = snapshot()
    assert "TRACK-001: already compacted" in bitacora("compact", "--all").out
    bitacora("compact", "2")
    assert snapshot() == before
    assert bitacora("history", "2", "--show").out == finished.text


def test_later_work_joins_the_archive(bitacora, tree):
    first = tree.history("1")
    tree.log("1", "a late fix")
    bitacora("compact", "--all")
    assert tree.history("1").startswith(first) and "a late fix" in tree.history("1")
    assert "a late fix" not in tree.get("1").text
    assert tree.get("1").section("Tasks") == "- Checklist completed: 2/2"
    assert len(tree.versions(tree.get("1"))) == 3


def test_compaction_keeps_keys_sections_line_endings_and_open_tasks(bitacora, tree, edit):
    edit("status: active", "status: completed\nowner: ana")
    edit("# Decisions", "# Risks\n\n- toner\n\n## Ink\n\nsmudges\n\n# Decisions")
    edit("\n", "\r\n")
    bitacora("compact", "2")
    track = tree.get("2")
    assert "owner: ana\r\n" in track.text and "# Risks\r\n\r\n- toner\r\n\r\n## Ink\r\n\r\nsmudges" in track.text
    assert track.text.count("\n") == track.text.count("\r\n")
    assert [task.text for task in track.tasks] == ["Lay out the label", "Fit long names"]


@pytest.mark.parametrize("task", ["  - [ ] Fit", "\t* [ ] Fit", "1. [ ] Fit", "\n## Later\n+ [] Fit"])
def test_any_open_task_fails_the_gate(bitacora, finished, edit, task):
    edit("  - [x] Fit", task)
    assert "Fit long names" in bitacora("compact", "2", "--complete", code=1).err
    assert "Fit long names" in bitacora("compact", "--all", "--complete").out


def test_the_gate_needs_a_last_test_that_passed(bitacora, tree, edit):
    edit("[ ]", "[x]")
    tree.log("2", "not yet | TEST: pytest -> 6 passed")
    assert "missing TEST:" in bitacora("compact", "2", "--complete", code=1).err
    tree.log("2", "TEST: pytest -> 6 passed")
    tree.log("2", "TEST: pytest -> 1 failed, 5 passed")
    assert "last TEST: line failed" in bitacora("compact", "2", "--complete", code=1).err
    tree.log("2", "TEST: pytest -> 6 passed")
    bitacora("compact", "2", "--complete")


@pytest.mark.parametrize(
    "evidence",
    [
        "npm test -> FAIL",
        "pytest -> 5 passed, 10 failed",
        "pytest -> 5 passed, 1 error",
        "mvn test -> Tests run: 9, Failures: 0, Errors: 2",
        "mvn test -> Errors: 0 Failures: 2",
        "make check -> exit code 2",
        "go test ./... -> panic: nil map",
        "3/5 passed",
        "the suite doesn’t pass",
        "pytest -> fallaron 2",
        "pytest -> 2 pruebas fallidas",
        "las pruebas no pasan",
        "2 failed -> see the log",
        "pytest -> 6 passed; e2e -> 1 failed; lint -> ok",
        "pytest -> ❌",
    ],
)
def test_failed_runs(evidence):
    assert gates.reports_failure(evidence)


@pytest.mark.parametrize(
    "evidence",
    [
        "pytest -> 6 passed, 0 failed, 1 xfailed",
        "pytest tests/errors.py --fail-fast",
        "pytest -k fail -> 12 passed",
        "mvn test -> Tests run: 9, Failures: 0, Errors: 0",
        "node --test -> pass 7 fail 0",
        "error handling tests pass",
        "make check -> exit 0",
        "15/15 passed",
        "pytest -> 6 pasaron, sin fallos",
        "checked by hand",
    ],
)
def test_other_runs(evidence):
    assert not gates.reports_failure(evidence)
