import subprocess
import sys

import pytest

import bitacorista_tui as api
from bitacorista_tui import db as rows
from bitacorista_tui import engine

VUE = "We decided to use Vue. Drop React — too complex."


@pytest.fixture
def db():
    with api.init_db("memory.db") as db:
        yield db


def test_the_engine_runs_without_the_console_or_the_model():
    program = f"""
import sys
from bitacorista_tui import get_resumen
from bitacorista_tui import init_db
from bitacorista_tui import process_exchange
db = init_db("memory.db")
process_exchange(db, {VUE!r})
assert "React" in get_resumen(db)
print(sorted({{"textual", "rich", "numpy", "onnxruntime", "mcp"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_every_public_name_is_defined_where_it_belongs():
    assert all(getattr(api, name).__module__.startswith("bitacorista_tui.") for name in api.__all__)
    assert api.Session.__module__ == "bitacorista_tui.session"


def test_a_session_processes_searches_and_summarises():
    with api.Session() as session:
        assert {"id", "tipo", "resumen", "estado", "blast_radius"} <= set(session.process(VUE)[0])
        assert session.search("React")[0][0] == "E002"
        assert len(session.entries(estado="FIRME")) == 1
        assert session.summary(fmt="json")["total_exchanges"] == 1
    with pytest.raises(ValueError, match="no memory"):
        api.Session("missing.db", create=False)


def test_listeners_hear_each_entry_after_commit_and_cannot_break_it(db):
    heard = []

    def listener(event):
        heard.append(api.get_entry(api.open_db("memory.db"), event["id"])["subject"])
        raise RuntimeError

    api.on_event(listener)
    try:
        api.process_exchange(db, VUE)
    finally:
        api.remove_event_callback(listener)
    api.process_exchange(db, "We decided to use Postgres.")
    assert heard == ["Vue", "React"]


def test_an_exchange_is_never_overwritten(db):
    api.add_exchange(db, 5, VUE)
    assert len(engine.batch_scan(db)) == len(api.process_exchange(db, VUE, exchange_n=5)) == 2
    with pytest.warns(UserWarning, match="not overwritten"):
        api.add_exchange(db, 5, "another")
    api.process_batch(db, [{"user_msg": "third", "n": 5}])
    assert [(row["n"], row["user_msg"]) for row in api.get_exchanges(db)] == [(5, VUE), (6, "another"), (7, "third")]


def test_entries_edges_tags_and_sessions(db):
    session = rows.create_session(db, "day-1")
    a, b, c = (api.add_entry(db, "IDEA", text, conecta_raw="raw", session_id=session) for text in "abc")
    api.add_edge(db, b, a, "SUPPORTS")
    api.add_edge(db, c, b, "anything", 0.5)
    api.add_tag(db, a, "UI")
    api.update_estado(db, a, "FIRME")
    entry = api.get_entry(db, a)
    assert (entry["estado"], entry["session_id"], entry["conecta_raw"]) == ("FIRME", session, "raw")
    assert api.get_entry(db, "E999") is None
    assert api.bfs(db, a) == [(b, 1), (c, 2)]
    assert api.get_edges(db, c) == [{"source": c, "target": b, "edge_type": "anything", "peso": 0.5}]
    assert [row["id"] for row in rows.evidencia(db, a)["supports"]] == [b]
    assert api.get_tags(db, api.merge_entries(db, a, b, "ab")) == ["ui"]
    assert rows.get_active_session(db) == rows.list_sessions(db)[0]["session_id"] == session
    assert "ab" in api.get_startup_alert(db)


def test_detection_helpers():
    assert [event["tipo"] for event in api.detect_events(VUE)] == ["DECISIÓN", "DESCARTE"]
    assert api.classify_estado(VUE, "DESCARTE") == "DESCARTADO"
    assert "React" in api.extract_resumen(VUE, "DESCARTE")


def test_vectors_from_the_caller_work_with_no_model(db):
    vector = [1.0] + [0.0] * 383
    id = api.add_entry(db, "IDEA", "a", embedding=vector)
    assert api.embed("a") is None
    assert api.detect_duplicate(db, vector)["id"] == api.blast_radius(db, vector)["entry_points"][0][0] == id
    assert len(api.get_entry(db, id)["embedding"]) == 1536


def test_similarity_with_the_real_model_proposes_and_drops_nothing(model, db):
    first, second = (
        api.add_entry(db, "IDEA", text) for text in ("Send invoices by email", "Enviar las facturas por correo")
    )
    api.add_entry(db, "IDEA", "Water the tomatoes")
    assert [sorted(pair[:2]) for pair in engine.detect_merge(db)] == [[first, second]]
    assert api.buscar_similares(db, api.embed("billing"), k=1)[0][0] in (first, second)
    assert len(api.get_entries(db)) == 3


def test_another_reply_to_the_same_message_overwrites_nothing(db):
    api.add_exchange(db, 1, "Hello", "First")
    with pytest.warns(UserWarning, match="not overwritten"):
        api.add_exchange(db, 1, "Hello", "Second")
    assert [row["asst_msg"] for row in api.get_exchanges(db)] == ["First", "Second"]


def test_an_empty_message_does_not_stop_a_batch(db):
    assert len(api.process_batch(db, [{"user_msg": ""}, {"user_msg": VUE}])) == 2


def test_half_an_emoji_does_not_make_a_question(db):
    assert [row["tipo"] for row in api.process_exchange(db, "We decided to use Vue \ud83d")] == ["DECISIÓN"]


def test_no_secret_gets_in_as_an_edge_type_or_a_setting(db):
    secret = "ghp_" + "a1B2" * 9
    api.process_exchange(db, VUE)
    api.add_edge(db, "E001", "E002", secret)
    rows.set_meta(db, "note", secret)
    assert secret not in "".join(db.archive.export())


def test_unusable_numbers_and_vectors(db):
    assert api.buscar_similares(db, [0.0] * 3) == []
    with pytest.raises(api.Refusal, match="too large"):
        api.process_exchange(db, VUE, exchange_n=10**30)
