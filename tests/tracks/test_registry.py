import os
from pathlib import Path


def test_it_follows_the_tracks_and_keeps_what_people_wrote(tree):
    Path(tree.registry_path).write_text(
        Path(tree.registry_path).read_text().replace("active detail |\n\n", "ask Ana |\n\n")
    )
    tree.new_track(title="Fines | fees")
    tree.set("3", status="completed")
    tree.compact()
    text = Path(tree.registry_path).read_text()
    assert "| TRACK-004 | Fines \\| fees | active | 0% |" in text
    assert "| TRACK-003 | send return reminders | completed | 100% |" in text
    assert "| ask Ana |" in text and text.endswith("- Next: lay out the label.\n")
    assert "- Active: 2\n- Blocked: 0\n- Completed: 2\n" in text


def test_a_table_kept_by_hand_keeps_its_columns_and_line_endings(tree):
    by_hand = next((tree.folder / "history").glob("tracks-*.md")).read_bytes().replace(b"\n", b"\r\n")
    Path(tree.registry_path).write_bytes(by_hand)
    tree.log("1", "hello")
    text = Path(tree.registry_path).read_bytes().decode()
    assert "| TRACK-001 | Loan table | completed | red |" in text and "| TRACK-003 |" in text
    assert text.count("\n") == text.count("\r\n")


def test_it_catches_up_with_a_track_edited_by_hand(tree, edit):
    os.utime(Path(tree.registry_path), (0, 0))
    edit("status: active", "status: archived")
    tree.log("3", "hello")
    assert "| TRACK-002 | archived |" in Path(tree.registry_path).read_text()


def test_a_missing_registry_is_made_again(tree):
    Path(tree.registry_path).unlink()
    tree.log("3", "hello")
    assert Path(tree.registry_path).read_text().count("| TRACK-") == 3
