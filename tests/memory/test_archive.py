import json
import shutil
import sys
from pathlib import Path

import apsw
import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.memory.facade import Memory

SAMPLES = Path(__file__).parent.parent / "samples" / "bitacorista"
COUNTS = json.loads((SAMPLES / "counts.json").read_text("utf-8"))


@pytest.fixture
def exported(memory):
    memory.upkeep.create(project=True, packs=["dev"])
    memory.log.process("We decided to use Vue. Drop React — too complex.", "Noted. Đà Nẵng")
    memory.log.process("Switch from Vue to Svelte.", "I recommend React for this form.")
    memory.upkeep.delete_exchange(memory.log.process("We decided to use Redis.").exchange.n)
    memory.entries.tag(memory.entries.add("idea", "A dark theme", importance=5, expires=4e9).id, ["ui"])
    memory.episodes.checkpoint()
    Path("memory.json").write_text("".join(memory.archive.export()))
    return "memory.json"


def contents(memory):
    entries = memory.entries.matching(hidden=True)
    return {
        "entries": entries,
        "citations": [memory.entries.citations(entry.id) for entry in entries],
        "history": [memory.entries.history(entry.id) for entry in entries],
        "exchanges": list(memory.log.every()),
        "edges": memory.graph.edges_of(),
        "sessions": memory.sessions.newest(),
        "alerts": memory.guard.alerts(),
        "episodes": memory.episodes.latest(),
        "mode": (memory.is_project, memory.packs),
        "found": [hit.id for hit in memory.search.find("Svelte", keyword=True)],
    }


def test_an_export_reads_back_with_nothing_lost_and_only_once(memory, exported, run):
    for _ in range(2):
        run("--db", "copy.db", "ingest", exported)
    with Memory("copy.db") as copy:
        assert contents(copy) == contents(memory)


def test_an_export_joins_a_memory_that_has_its_own_entries(memory, exported):
    with Memory("other.db") as other:
        other.log.process("We decided to use Postgres.")
        other.archive.restore(exported)
        assert [e.resumen for e in other.entries.matching()[1:]] == [e.resumen for e in memory.entries.matching()]
        assert [alert.entry.subject for alert in other.guard.alerts()] == ["React"]
        assert other.upkeep.problems() == []


def test_what_was_deleted_does_not_come_back_from_an_export(memory, exported):
    memory.upkeep.delete_exchange(1)
    memory.upkeep.delete_entry(memory.entries.matching(tag="ui")[0].id)
    before = contents(memory)
    memory.archive.restore(exported)
    assert contents(memory) == before


@pytest.mark.parametrize(("old", "new"), [('"tags": [', '"tags": [{'), ('"importance": 5', '"importance": "x"')])
def test_a_damaged_export_is_refused_whole(exported, old, new):
    Path(exported).write_text(Path(exported).read_text().replace(old, new))
    with Memory("copy.db") as copy:
        with pytest.raises(Refusal, match="nothing was taken"):
            copy.archive.restore(exported)
        assert copy.log.count() == 0


@pytest.mark.parametrize("name", COUNTS)
def test_an_old_file_opens_whole_after_a_backup(project, name):
    shutil.copy(SAMPLES / name, name)
    old = apsw.Connection(shutil.copy(name, "reference"))
    with Memory(name) as memory:
        entries = memory.entries.matching()
        columns = "id, tipo, estado, resumen, contexto"
        assert [(e.id, *e[1:5]) for e in entries] == old.execute(
            f"SELECT {columns} FROM entries ORDER BY id"
        ).fetchall()
        edges = [tuple(edge.as_json().values()) for edge in memory.graph.edges_of()]
        assert sorted(edges) == sorted(old.execute("SELECT source, target, edge_type, peso FROM edges"))
        exchanges = [(e.n, e.user, e.assistant) for e in memory.log.every()]
        assert exchanges == old.execute("SELECT n, user_msg, asst_msg FROM exchanges ORDER BY n").fetchall()
        assert sum(len(entry.tags) for entry in entries) == COUNTS[name]["rows"].get("tags", 0)
        assert memory.is_project == name.startswith("proyecto")
        if memory.is_project:
            assert {(s.code, s.name) for s in memory.sessions.newest()} >= set(
                old.execute("SELECT session_id, name FROM sessions")
            )
            assert memory.sessions.active().code == COUNTS[name]["meta"]["active_session"]
        assert {entry.estado for entry in memory.entries.ruled_out()} <= {"DESCARTADO"}
        assert memory.entries.add("idea", "New").number == int(COUNTS[name]["meta"]["next_id"])
        assert memory.upkeep.problems() == []
    (backup,) = project.glob("*.bak")
    assert apsw.Connection(str(backup)).execute("SELECT count(*) FROM session_meta").get == len(COUNTS[name]["meta"])


def test_an_old_file_can_be_ingested_and_is_left_as_it_was(ask):
    shutil.copy(SAMPLES / "tags-2.9.0.db", "old.db")
    for _ in range(2):
        ask("ingest", "old.db")
    assert len(ask("entries")) == COUNTS["tags-2.9.0.db"]["rows"]["entries"]
    assert Path("old.db").read_bytes() == (SAMPLES / "tags-2.9.0.db").read_bytes()


def test_a_stored_webhook_never_runs(run):
    old = apsw.Connection(shutil.copy(SAMPLES / "tags-2.9.0.db", "sesion.db"))
    old.execute("INSERT OR REPLACE INTO session_meta VALUES ('webhook_command', 'touch ran')")
    old.close()
    assert "Vue" in run("process", "--user", "We decided to use Vue.").stdout
    assert not Path("ran").exists()


@pytest.mark.parametrize("what", ["exchange", "session"])
def test_deleting_leaves_no_trace_in_the_file_and_no_ingest_brings_it_back(memory, what):
    turn = Turn("We decided to use Zanzibarix. Drop Quokkadb — too flimsy.", "Zanzibarix it is.", "key", "chat")
    memory.log.process("We decided to use Fly.")
    (recorded,) = memory.log.record([turn])
    memory.entries.edit(recorded.entries[0], resumen="Zanzibarix everywhere")
    memory.episodes.checkpoint(recorded.exchange.session)
    getattr(memory.upkeep, f"delete_{what}")(2)
    memory.log.record([turn])
    stored = b"".join(path.read_bytes() for path in Path(memory.path).parent.glob("memory.db*")).lower()
    assert b"zanzibar" not in stored and b"quokka" not in stored and b"flims" not in stored
    assert [entry.subject for entry in memory.entries.matching()] == ["Fly"]


def test_a_converted_file_is_private_and_keeps_its_edges_once_embedded(model):
    path = Path(shutil.copyfile(SAMPLES / "session-2.5.0.db", "old.db"))
    with Memory(path) as old:
        edges = old.graph.edges_of()
        assert old.search.index()
        assert set(edges) <= set(old.graph.edges_of())
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_reading_an_old_file_leaves_nothing_beside_it(memory, project):
    memory.archive.restore(shutil.copyfile(SAMPLES / "tags-2.9.0.db", "old #1.db"))
    assert [path.name for path in project.iterdir()] == ["old #1.db"]
