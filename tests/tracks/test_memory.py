import json
import shutil
import subprocess
import sys

import pytest

from bitacorista_tui.domain.vocabulary import Estado, Origin, Tipo
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.tracks.meaning import events_of
from bitacorista_tui.system import projects
from bitacorista_tui.trackfiles.decisions import Decision


@pytest.fixture
def memory(tree):
    """The project's own memory, with its tracks trusted."""
    with Memory.find() as memory:
        memory.tracks.trust()
        yield memory


def summaries(memory):
    memory.tracks.refresh()
    return [entry.resumen for entry in memory.entries.matching()]


def ruled_out(memory):
    memory.tracks.refresh()
    return {entry.subject: entry.reason for entry in memory.entries.ruled_out() if entry.confirmed}


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True)


def test_decisions_are_entries_and_logs_are_searchable_history_included(memory):
    entry = next(entry for entry in memory.entries.matching() if "SQLite" in entry.resumen)
    assert (entry.tipo, entry.estado, entry.origin) == (Tipo.DECISION, Estado.FIRM, Origin.TRACK)
    hit = memory.search.find("loan table written", keyword=True)[0]
    assert "loan table written" in hit.text and hit.source == "TRACK-001 log"


def test_log_lines_make_no_entries_and_no_episodes(memory, tree):
    before = summaries(memory)
    tree.log("2", "We decided to use Vue. Drop React.")
    assert summaries(memory) == before
    memory.episodes.catch_up()
    assert memory.episodes.latest() == memory.rescan.preview().missed == []


def test_log_lines_do_not_make_a_guess_go_stale(memory, tree):
    (guess,) = memory.log.process("We decided to use Redis for the cache.").entries
    guess = memory.review.set_estado(guess.id, Estado.INFERRED)
    for step in range(8):
        tree.log("2", f"step {step}")
    memory.tracks.refresh()
    assert not memory.inbox.staleness()(guess)


def test_the_resumen_names_active_tracks_and_open_tasks(memory):
    text = memory.recall.resumen().text
    assert "TRACK-002 print envelope labels" in text and "Fit long names" in text
    assert "Get a mail account" not in text


def test_nothing_is_read_before_trust_or_kept_after_it_is_revoked(tree, bitacora):
    with Memory.find() as memory:
        assert "bitacora trust" in bitacora("rebuild-state").err
        assert "barcodes" not in memory.recall.resumen().text and not memory.store.exists
        bitacora("trust")
        assert "barcodes" in memory.recall.resumen().text and memory.tracks.notice is None
        bitacora("trust", "--revoke")
        assert (summaries(memory), memory.log.count(), memory.tracks.active()) == ([], 0, [])


def test_a_filed_discard_reaches_a_teammates_guard_with_a_pull(bitacora, run, project, tmp_path, monkeypatch):
    clone = tmp_path / "clone"
    git("init")
    bitacora("init")
    git("add", ".")
    git("commit", "-m", "Start")
    git("clone", project, clone)
    (entry,) = json.loads(run("process", "--user", "Drop React, it is too complex.", "--json").stdout)
    for _ in range(2):
        bitacora("file", entry["id"])
    assert (project / "bitacora/tracks/TRACK-001/track.md").read_text().count("Ruled out: React") == 1
    assert [row["id"] for row in json.loads(run("entries", "--json").stdout)] == [entry["id"]]
    git("commit", "-am", "Rule out React")

    monkeypatch.setenv("BITACORISTA_HOME", str(tmp_path / "teammate"))
    monkeypatch.chdir(clone)
    run("tracks", "trust")
    git("pull")
    (discard,) = json.loads(run("descartes", "--json").stdout)
    assert (discard["subject"], discard["estado"], discard["reason"]) == ("React", Estado.DISCARDED, entry["reason"])
    run("process", "--user", "How do I build the form?", "--assistant", "I recommend React for this form.")
    assert [alert["subject"] for alert in json.loads(run("alertas", "--json").stdout)] == ["React"]


@pytest.mark.parametrize("tipo", [Tipo.DECISION, Tipo.PREFERENCE, Tipo.DISCARD, Tipo.IDEA])
def test_a_filed_entry_is_not_doubled_and_survives_losing_the_database(memory, tmp_path, tipo):
    entry = memory.entries.add(tipo, "Labels in two colours | both sides", estado=Estado.INFERRED, reason="a whim")
    before = summaries(memory)
    memory.tracks.file(entry.id)
    assert summaries(memory) == before and memory.entries.get(entry.id).confirmed
    with Memory(tmp_path / "new.db") as new:
        new.tracks.rebuild()
        copy = new.entries.matching()[-1]
        assert (copy.tipo, copy.resumen, copy.reason) == (tipo, entry.resumen, "a whim")


def test_a_line_that_is_changed_or_removed_changes_the_memory(memory, tree, edit):
    tree.decide("2", Decision("Redis", Tipo.DISCARD, reason="costly"))
    assert ruled_out(memory)["Redis"] == "costly"
    edit("costly", "slower")
    assert ruled_out(memory)["Redis"] == "slower"
    edit("Ruled out: Redis", "Ruled out: Kafka")
    assert "Redis" not in ruled_out(memory)
    shutil.rmtree(tree.folder)
    assert (summaries(memory), memory.log.count()) == ([], 0)


def test_a_tracks_discard_replaces_a_decision_until_its_line_is_removed(memory, tree, edit):
    (mine,) = memory.log.process("We decided to use Redis.").entries
    tree.decide("2", Decision("Redis", Tipo.DISCARD, reason="costly"))
    assert ruled_out(memory)["Redis"] == "costly" and memory.entries.get(mine.id).ending
    edit("Ruled out: Redis | reason: costly", "Loans are free")
    assert "Redis" not in ruled_out(memory) and memory.entries.get(mine.id).estado == Estado.FIRM


def test_a_discard_found_by_supplying_words_is_only_a_guess(memory):
    decision, discard = events_of("Postgres over MySQL", "TRACK-001", memory.log.detect)
    assert (decision.subject, decision.inferred, discard.subject, discard.inferred) == (
        "Postgres",
        False,
        "MySQL",
        True,
    )


def test_removing_a_line_keeps_what_the_person_said_or_did(memory, tree):
    barcodes = next(entry for entry in memory.entries.matching() if "barcodes" in entry.resumen)
    memory.entries.tag(barcodes.id, ["print"])
    tree.decide("2", Decision("Redis", Tipo.DISCARD))
    memory.tracks.refresh()
    memory.log.process("Drop Redis, it costs too much.")
    shutil.rmtree(tree.folder)
    assert list(ruled_out(memory)) == ["Redis"]
    assert memory.review.revive(barcodes.id).tags == ("print",)


def test_compaction_and_a_merge_conflict_change_nothing(memory, tree, edit):
    before = memory.entries.matching(), memory.log.count()
    tree.set("3", status="completed")
    tree.compact()
    edit("# Decisions\n", "# Decisions\n<<<<<<< HEAD\n")
    memory.tracks.refresh()
    assert (memory.entries.matching(), memory.log.count()) == before


def test_a_deleted_entry_stays_deleted_until_a_rebuild(memory, tree, bitacora):
    before = summaries(memory)
    memory.upkeep.delete_entry(next(entry.id for entry in memory.entries.matching() if "barcodes" in entry.resumen))
    tree.log("2", "hello")
    assert len(summaries(memory)) == len(before) - 1
    bitacora("rebuild-state")
    assert sorted(summaries(memory)) == sorted(before)


def test_a_worktree_shares_trust_and_entries_but_a_pretender_does_not(tree, bitacora, tmp_path):
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    git("worktree", "add", tmp_path / "worktree")
    bitacora("trust")
    with Memory.find() as main, Memory.find(cwd=str(tmp_path / "worktree")) as other:
        before = main.log.count()
        other.tracks.refresh()
        assert other.tracks.trusted and other.log.count() == before and len(other.tracks.active()) == 1
    shutil.copytree(tmp_path / "worktree", tmp_path / "download")
    assert not projects.is_trusted(tmp_path / "download", "tracks")


def test_a_named_memory_takes_in_tracks_only_when_asked(memory, bitacora, tmp_path):
    with Memory(tmp_path / "other.db") as other:
        assert summaries(other) == []
        bitacora("--db", other.path, "rebuild-state")
        assert summaries(other) == summaries(memory)


def test_secrets_in_a_track_stay_out_of_the_memory(memory, tree):
    secret = "sk-ant-api03-" + "a1B2c3D4e5" * 5
    tree.log("2", f"tried {secret}")
    tree.add_task("2", f"rotate {secret}")
    tree.decide("2", Decision(f"Use the key {secret}"))
    memory.tracks.refresh()
    memory.close()
    with open(memory.path, "rb") as file:
        assert b"a1B2c3D4e5" not in file.read()


def test_with_no_change_a_refresh_writes_nothing_and_imports_no_parser(memory):
    version = memory.version()
    script = (
        "import sys; from bitacorista_tui.memory.facade import Memory; tracks = Memory.find().tracks; tracks.refresh();"
        "assert tracks.active() and 'bitacorista_tui.trackfiles.track' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert memory.version() == version


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Ruled out: React, too complex", [(Tipo.DISCARD, "React")]),
        ("**Descartado:** MongoDB | motivo: necesitamos joins", [(Tipo.DISCARD, "MongoDB")]),
        ("Drop React, too complex", [(Tipo.DISCARD, "React")]),
        ("Use Vue instead of React", [(Tipo.DECISION, "Vue"), (Tipo.DISCARD, "React")]),
        ("Decided: Vue it is | subject: Vue | for: the shop", [(Tipo.DECISION, "Vue")]),
    ],
)
def test_lines_written_by_hand(memory, line, expected):
    events = events_of(line, "TRACK-001", memory.log.detect)
    assert [(event.tipo, event.subject) for event in events] == expected and not events[0].inferred
