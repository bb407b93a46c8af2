import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import apsw
import pytest

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.store import schema

WRITER = """
import sys
from bitacorista_tui import Memory
memory = Memory(sys.argv[1])
for i in range(50):
    memory.log.process(f"We decided to use Tool{sys.argv[2]}x{i}.")
"""


def test_a_read_creates_nothing(memory):
    assert memory.entries.matching() == []
    assert memory.recall.resumen().text == ""
    with pytest.raises(Refusal):
        memory.review.confirm("E001")
    assert not os.path.exists(memory.path)


def test_a_reader_sees_a_file_that_appears_later(memory):
    before = memory.version()
    with Memory(memory.path) as writer:
        writer.log.process("hello")
    assert memory.version() != before
    assert memory.log.count() == 1


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_files_are_private(tmp_path):
    with Memory(tmp_path / "new" / "memory.db") as memory:
        memory.log.process("hello")
        memory.upkeep.backup()
        modes = {path.stat().st_mode & 0o777 for path in (tmp_path / "new").iterdir()}
    assert modes == {0o600}
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700


def test_eight_processes_create_one_file_at_once(memory):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, memory.path, str(n)]) for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert [exchange.n for exchange in memory.log.every()] == list(range(1, 401))
    assert memory.upkeep.problems() == []


def test_threads_share_one_memory(memory):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: memory.log.process(f"message {n}"), range(60)))
    assert memory.log.count() == 60


def test_a_read_answers_while_another_writes_and_a_write_says_why_it_cannot(memory):
    memory.log.process("first")
    with memory.store.write(), Memory(memory.path, wait=0.01) as other:
        memory.log.process("second")
        assert other.log.count() == 1
        with pytest.raises(Busy, match="locked"):
            other.log.process("third")


def test_a_failure_while_judging_keeps_the_exchange_and_none_of_its_entries(memory, monkeypatch):
    memory.log.process("hello")
    monkeypatch.setattr(memory.guard, "watch", lambda exchange: 1 / 0)
    memory.log.process("We decided to use Vue.", "Fine.")
    assert (memory.log.count(), memory.entries.matching(), len(memory.capture.failures())) == (2, [], 1)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE recipes (name)", "not a Bitacorista memory"),
        ("PRAGMA journal_mode = WAL; CREATE TABLE entries (name)", "not a Bitacorista memory"),
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 99", "newer"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_untouched(project, run, script, cause):
    connection = apsw.Connection("other.db")
    connection.execute(script).fetchall()
    connection.close()
    before = Path("other.db").read_bytes()
    for command in (["entries"], ["process", "--user", "hello"], ["init", "--force"]):
        assert cause in run("--db", "other.db", *command, code=1).stderr
    assert Path("other.db").read_bytes() == before
    assert os.listdir(project) == ["other.db"]


def test_a_file_that_is_not_sqlite_is_refused(run):
    Path("notes.db").write_text("my notes " * 100)
    assert "not a Bitacorista memory" in run("--db", "notes.db", "process", "--user", "hi", code=1).stderr
    assert Path("notes.db").read_text() == "my notes " * 100


def test_migrations_run_in_order_and_a_failed_one_changes_nothing(memory, tmp_path, monkeypatch):
    memory.log.process("kept")
    migrations = Path(shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations"))
    for step, script in ((1, "CREATE TABLE later (a)"), (2, "INSERT INTO later VALUES (1), (2, 3)")):
        (migrations / f"{schema.FORMAT_VERSION + step:03}").mkdir()
        (migrations / f"{schema.FORMAT_VERSION + step:03}" / "1.sql").write_text(script)
    monkeypatch.setattr(schema, "MIGRATIONS", str(migrations))
    monkeypatch.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION + 2)

    with pytest.raises(RuntimeError):
        Memory(memory.path).log.count()
    assert "later" not in schema.tables(memory.store)

    (migrations / f"{schema.FORMAT_VERSION:03}" / "1.sql").write_text("INSERT INTO later VALUES (1)")
    with Memory(memory.path) as upgraded:
        assert (upgraded.log.count(), upgraded.store.value("SELECT a FROM later")) == (1, 1)


def test_the_format_version_is_that_of_the_last_migration():
    assert sorted(map(int, os.listdir(schema.MIGRATIONS))) == list(range(1, schema.FORMAT_VERSION + 1))


def test_sqlite_vec_loads(memory):
    memory.store.load_vector_extension()
    assert memory.store.value("SELECT vec_length('[1, 2]')") == 2


def test_closing_does_not_fail_on_a_thread_that_is_in_a_query(memory):
    memory.entries.add("decision", "Use Vue")
    entered, leave, answers = threading.Event(), threading.Event(), []

    def ask():
        memory.store.connection.create_scalar_function("linger", lambda: entered.set() or leave.wait(30))
        answers.append(memory.store.value("SELECT linger()"))

    (thread := threading.Thread(target=ask)).start()
    assert entered.wait(30)
    try:
        memory.close()
    finally:
        leave.set()
        thread.join()
    assert (answers, memory.entries.get(1).resumen) == ([1], "Use Vue")
