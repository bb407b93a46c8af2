"""A memory that 4c64484 wrote and a person curated opens whole. `format-1.json` is what that release said of it."""

import gzip
import json
from pathlib import Path

import pytest

from bitacorista_tui.memory.facade import Memory

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "format-1.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path, monkeypatch):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress((HERE / "format-1.db.gz").read_bytes()))
    monkeypatch.setenv("BITACORISTA_DB", str(path))
    with Memory(path) as memory:
        yield memory


@pytest.mark.parametrize("listing", ["exchanges", "entries", "descartes", "tags"])
def test_every_row_reads_as_it_did(old, ask, listing):
    rows = ask(listing)
    assert [{key: row[key] for key in was} for row, was in zip(rows, RELEASED[listing], strict=True)] == RELEASED[
        listing
    ]


def test_its_indexes_and_its_guard_work(old, ask, model):
    assert old.upkeep.problems() == []
    assert ask("buscar", "which hosting provider?", "--in", "entries")[0]["id"] in ("E008", "E009")
    assert [alert["entry"] for alert in ask("check", stdin="I recommend React here.", code=1)] == ["E002"]
    assert [(alert["exchange"], alert["entry"]) for alert in ask("alertas")] == [(4, "E002")]


def test_its_journal_still_undoes(old):
    assert old.review.undo().action.verb == "tag"
    assert old.entries.get("E014").tags == ()


def test_reading_its_source_again_adds_nothing_and_revives_nothing(old, ask):
    ask("ingest", HERE / "format-1-chat.jsonl")
    assert [row["user"] for row in ask("exchanges")] == [row["user"] for row in RELEASED["exchanges"]]


def test_a_rescan_keeps_every_verdict(old, ask):
    touched = ["E001", "E004", "E005", "E008", "E011", "E012", "E013", "E014", "E015"]
    before = [(entry.estado, entry.resumen, entry.ending, entry.tags) for entry in map(old.entries.get, touched)]
    ask("scan", "--apply")
    assert [(e.estado, e.resumen, e.ending, e.tags) for e in map(old.entries.get, touched)] == before
