"""200 kills at random moments. Afterwards the file is sound, and running again finishes the job."""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bitacorista_tui.memory.facade import Memory

KILLS = 50  # for each of four jobs
OLD_FILE = Path(__file__).parent.parent / "samples" / "bitacorista" / "session-2.5.0.db"
PROLOGUE = """
import os, sys
from bitacorista_tui import Memory
def say(word):
    os.write(1, f"{word}\\n".encode())
"""


def interrupted(program, path, after):
    """Kills the program `after` seconds from its "go", or lets it finish. Returns its words and its running time."""
    process = subprocess.Popen([sys.executable, "-c", PROLOGUE + program, str(path)], stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "go\n"
    started = time.monotonic()
    if after is not None:
        time.sleep(after)
        process.kill()
    with process:
        said = process.stdout.read().split()
    assert after is not None or process.returncode == 0
    return said, time.monotonic() - started


def kills(program, prepare):
    """Yields each killed run's memory and words. A first, whole run tells how long the job takes here."""
    rng = random.Random(0)
    prepare("whole.db")
    _, duration = interrupted(program, "whole.db", None)
    for n in range(KILLS):
        prepare(path := f"{n}.db")
        said, _ = interrupted(program, path, rng.uniform(0, duration))
        with Memory(path) as memory:
            assert memory.upkeep.problems() == []
            yield memory, said


def test_during_ingest(transcript):
    chat = str(transcript(1200))
    program = f"memory = Memory(sys.argv[1]); memory.capture; say('go'); memory.capture.ingest([{chat!r}])"
    for memory, _ in kills(program, lambda path: None):
        assert len(memory.entries.matching(tipo="decision")) == -(-memory.log.count() // 10)
        memory.capture.ingest([chat])
        assert (memory.log.count(), len(memory.entries.matching(tipo="decision"))) == (1200, 120)


def test_during_migration():
    program = "memory = Memory(sys.argv[1]); memory.archive; memory.notes; say('go'); memory.log.count()"
    for memory, _ in kills(program, lambda path: shutil.copy(OLD_FILE, path)):
        assert (memory.log.count(), len(memory.entries.matching()), len(memory.graph.edges_of())) == (11, 14, 19)


def test_during_review(memory):
    for n in range(120):
        memory.entries.add("idea", f"Idea {n}", estado="inferred")
    program = """
memory = Memory(sys.argv[1]); say("go")
for n in range(1, 120, 2):
    merged = memory.review.merge([n, n + 1]).id
    say(memory.review.confirm(merged).id)
"""
    for killed, acknowledged in kills(program, memory.upkeep.backup):
        assert {entry.id for entry in killed.entries.matching(estado="FIRME")} >= set(acknowledged)
        assert len(killed.entries.matching(estado="OBSOLETO")) == 2 * len(killed.entries.matching(above=120))


@pytest.mark.skipif(os.name == "nt", reason="a killed process keeps the model's files mapped for a moment")
def test_during_indexing(memory, transcript, model):
    memory.capture.ingest([str(transcript(40))])
    program = "memory = Memory(sys.argv[1]); memory.search.embed('warm'); say('go'); memory.search.index()"
    for killed, _ in kills(program, memory.upkeep.backup):
        killed.search.index()
        assert killed.search.status().waiting == 0
        assert all(killed.search.vector(entry.number) for entry in killed.entries.matching())
