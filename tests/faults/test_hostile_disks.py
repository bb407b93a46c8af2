"""Each fault gets a message that names its cause, and what was stored before it is still there."""

import json
import os
import sys
from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders, settings

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and capabilities")


def test_a_full_disk(memory):
    memory.log.process("We decided to use Vue.")
    memory.store.rows(f"PRAGMA max_page_count = {memory.store.value('PRAGMA page_count')}")
    with pytest.raises(Refusal, match="is full"):
        memory.log.process("We decided to use Postgres. " + "padding " * 10_000)
    assert (memory.log.count(), memory.upkeep.problems()) == (1, [])


@linux_only
def test_a_disk_that_stops_taking_writes_half_way(run, ask, transcript):
    import resource

    chat = transcript(6000)
    stop_at_a_megabyte = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))  # noqa: E731
    assert "full" in run("--db", "m.db", "ingest", chat, preexec_fn=stop_at_a_megabyte, code=1).stderr
    run("--db", "m.db", "ingest", chat)
    assert ask("--db", "m.db", "stats")["exchanges"] == 6000


def obey_permissions():
    """Even root does, once it has given up CAP_DAC_OVERRIDE."""
    import ctypes

    drop_from_bounding_set, dac_override = 24, 1
    ctypes.CDLL(None).prctl(drop_from_bounding_set, dac_override, 0, 0, 0)


@linux_only
def test_a_read_only_folder(run, ask):
    run("--db", "locked/m.db", "process", "--user", "We decided to use Vue.")
    os.chmod("locked/m.db", 0o400)
    os.chmod("locked", 0o500)
    options = {"preexec_fn": obey_permissions}
    assert "read-only" in run("--db", "locked/m.db", "process", "--user", "hi", code=1, **options).stderr
    assert "Permission denied" in run("--db", "locked/new.db", "process", "--user", "hi", code=1, **options).stderr
    assert len(ask("--db", "locked/m.db", "entries", **options)) == 1
    os.chmod("locked", 0o700)


def test_a_truncated_database(run, transcript):
    run("--db", "m.db", "ingest", transcript(500))
    os.truncate("m.db", os.path.getsize("m.db") // 2)
    before = Path("m.db").read_bytes()
    for command in (["entries"], ["resumen"], ["buscar", "hello"], ["process", "--user", "hi"], ["export"]):
        assert "damaged" in run("--db", "m.db", *command, code=1).stderr
    assert Path("m.db").read_bytes() == before


def test_a_broken_settings_file(run, project):
    run("process", "--user", "We decided to use Vue.")
    Path(settings.path()).write_text("language = ")
    for command in (["resumen"], ["process", "--user", "We decided to use Postgres."]):
        assert "settings.toml" in run(*command).stderr
    stop = {"hook_event_name": "SessionStart", "cwd": str(project), "session_id": "s"}
    run("hook", stdin=json.dumps(stop))
    os.remove(folders.inside_home("settings.toml"))
    assert "Vue" in run("resumen").stdout


def test_a_backup_of_a_memory_in_use_is_whole(memory):
    memory.log.process("We decided to use Vue.")
    with memory.store.write():
        memory.log.process("We decided to use Postgres.")
        copy = memory.upkeep.backup()
    with Memory(copy) as backup:
        assert ([entry.subject for entry in backup.entries.matching()], backup.upkeep.problems()) == (["Vue"], [])
    with pytest.raises(Refusal, match="already exists"):
        memory.upkeep.backup(copy)
