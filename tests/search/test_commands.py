import json
import shutil
import subprocess
import sys

import pytest

from bitacorista_tui.search.minilm.embedder import MiniLM


@pytest.fixture
def db(memory, say):
    say("We decided to use Vue. Drop React — too complex.", "Noted [/tmp].")
    return "--db", memory.path


def test_offline_everything_works_and_says_so(db, run):
    assert "keyword only" in run(*db, "index").stderr
    done = run(*db, "search", "react", "--in", "entries")
    assert "keyword only" in done.stderr
    assert "[ruled out]" in done.stdout
    assert "ruled out in favour of E001 Vue" in done.stdout


def test_json_lines(db, run):
    done = run(*db, "buscar", "--jsonl", "--keyword", "-k", 1, stdin='\ufeff{"query": "vue"}\r\n\n{"query": ""}\n')
    (hit,), nothing = map(json.loads, done.stdout.splitlines())
    assert hit.items() >= {"kind": "entry", "id": "E001", "exchange": 1, "estado": "FIRME", "weak": False}.items()
    assert {"text", "score"} < hit.keys()
    assert nothing == []
    assert "Line 1" in run(*db, "buscar", "--jsonl", stdin="vue\n", code=1).stderr


def test_times_and_an_empty_query(db, run, ask):
    assert ask(*db, "buscar", "vue", "--since", "1d", "--until", "today")
    assert ask(*db, "buscar", "vue", "--until", "2020-01-01") == []
    assert "what to search for" in run(*db, "buscar", " ", code=1).stderr


def test_index_then_search_by_meaning(db, model, ask):
    assert ask(*db, "index").items() >= {"ready": True, "embedded": 3, "waiting": 0}.items()
    assert ask(*db, "buscar", "framework")[0]["id"] == "E001"


@pytest.mark.parametrize("damage", [lambda data: data[:1000], lambda data: data[:-9_000_000] + bytes(9_000_000)])
def test_a_damaged_model_is_named_and_search_goes_on(db, model, run, tmp_path, monkeypatch, damage):
    graph = shutil.copytree(MiniLM(model).folder, MiniLM(tmp_path / "models").folder) / "encoder.onnx"
    graph.write_bytes(damage(graph.read_bytes()))
    monkeypatch.setenv("BITACORISTA_MODEL_DIR", str(tmp_path / "models"))
    done = run(*db, "buscar", "vue")
    assert "E001" in done.stdout
    assert "is damaged" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert "is damaged" in run(*db, "index", code=1).stderr
    shutil.rmtree(tmp_path / "models")


def test_writing_and_keyword_search_never_load_the_model(db, model, run):
    run(*db, "index")
    script = """
import sys
from bitacorista_tui.memory.facade import Memory
memory = Memory(sys.argv[1])
memory.log.process("We decided to use Redis.")
memory.upkeep.delete_exchange(1)
assert memory.search.find("redis", keyword=True)
print({"numpy", "onnxruntime", "tokenizers"}.intersection(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script, db[1]], text=True).strip() == "set()"
