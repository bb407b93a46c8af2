"""Search with the real model."""

import json
from pathlib import Path

import apsw
import numpy as np
import pytest

from benchmarks import decision_queries
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.search import indexing
from bitacorista_tui.search.embedder import pack
from bitacorista_tui.search.minilm.embedder import MiniLM
from bitacorista_tui.search.minilm.encoder import REFERENCE
from bitacorista_tui.search.minilm.vocabulary import Vocabulary
from bitacorista_tui.store import vectors
from bitacorista_tui.system.times import DAY

pytestmark = pytest.mark.usefixtures("model")


def test_vectors_match_the_published_model_whatever_their_batch(model):
    reference = json.loads(REFERENCE.read_text("utf-8"))
    (alone,) = MiniLM(model).embed([reference["text"]])
    together = MiniLM(model).embed(["other " * 300, reference["text"], ""])
    assert alone @ reference["vector"] > 0.98
    assert (alone == together[1]).all()


def test_token_ids_are_those_of_the_whole_tokenizer(model):
    cases = json.loads(Path(__file__).with_name("token_ids.json").read_text("utf-8"))
    assert Vocabulary(MiniLM(model).folder).tokenize(list(cases)) == list(cases.values())


def test_framework_finds_the_vue_decision_with_no_index_run(memory, say):
    say("We decided to use Vue. Drop React — too complex.")
    say("We decided to host on Fly.")
    hit = memory.search.find("framework")[0]
    assert (hit.entry.subject, hit.weak, memory.search.notice) == ("Vue", False, None)


def test_the_decision_queries(memory):
    for scores in decision_queries.score(memory, keyword=False).values():
        assert scores["in_first_3"] >= 0.8
        assert scores["unrelated_confident"] <= 0.1


def test_a_passage_deep_in_a_reply_is_found_in_the_other_language(memory, say):
    filler = "The compiler reports each warning with its line and column. " * 30
    wanted = say("Go on", f"{filler}\n\n{'The dog must see the vet for its vaccines. ' * 8}\n\n{filler}")
    say("What time does the bakery open?")
    hit = memory.search.find("llevar al perro al veterinario", kinds=["exchange"])[0]
    assert (hit.number, hit.speaker, hit.weak) == (wanted, "assistant", False)
    assert "vet" in hit.snippet


def test_an_answer_is_found_through_its_question(say, found):
    say("Which colour should the kitchen be?", conversation="home")
    answer = say("Go with the second one", conversation="home")
    stranger = say("Go with the second one")
    hits = found("kitchen colour")
    assert answer in hits[:2]
    assert stranger not in hits[:2]


@pytest.mark.parametrize("query", ["asdfgh qwerty", "receta de paella", "penguins in Antarctica"])
def test_an_unrelated_query_has_no_confident_hit(memory, say, query):
    say("We decided to use Vue. Drop React — too complex.", "Understood.")
    say("Descartamos Redis.", "Ok")
    assert all(hit.weak for hit in memory.search.find(query))


def test_indexing_starts_with_entries_and_recent_exchanges_and_resumes(memory, say, monkeypatch):
    monkeypatch.setattr(indexing, "PASSAGES_A_THREAD", 1)
    recent, old = say("Nice weather", timestamp=memory.clock()), say("Old news", timestamp=memory.clock() - DAY)
    memory.entries.add("idea", "Paint it green")
    steps = []
    assert memory.search.index(lambda *step: steps.append(step), lambda: len(steps) > 2, background=True) == 2
    assert memory.store.vectors.waiting("entry") == []
    assert memory.store.vectors.waiting("exchange") == [old] != [recent]
    assert memory.search.index() == steps[-1][1] - 2
    assert memory.search.status().waiting == 0


def test_text_that_changes_while_it_is_embedded_stays_waiting(memory, monkeypatch):
    entry = memory.entries.add("idea", "Paint it green")
    memory.search.index()
    memory.entries.edit(entry.id, resumen="Paint it blue")
    embed = MiniLM.embed

    def embed_during_an_edit(*arguments):
        memory.entries.edit(entry.id, resumen="Sell the boat")
        return embed(*arguments)

    monkeypatch.setattr(MiniLM, "embed", embed_during_an_edit)
    assert memory.search.index() == 0
    assert memory.search.vector(entry.number) is None


def test_a_search_answers_while_another_process_writes(memory, say, found):
    wanted = say("The kiln is hot")
    other = apsw.Connection(memory.path)
    other.execute("BEGIN IMMEDIATE")
    assert found("kiln") == [wanted]
    assert "bitacorista index" in memory.search.notice
    other.close()


def test_similar_entries_are_joined_until_one_is_reworded(memory):
    texts = ("Send invoices every month", "Enviar las facturas cada mes", "Paint the fence green")
    first, second, _ = (memory.entries.add("idea", text) for text in texts)
    (nearest, cosine), _ = memory.search.nearest(first.number)
    (edge,) = memory.graph.edges_of()
    assert nearest == second
    assert edge == (second.number, first.number, Link.SIMILAR, pytest.approx(cosine, abs=0.001), True)
    assert [entry.estado for entry in memory.entries.matching()] == ["FIRME"] * 3
    memory.entries.edit(second.id, resumen="Adopt a cat")
    memory.search.index()
    assert memory.graph.edges_of() == []


def test_a_caller_may_bring_its_own_vectors(memory, monkeypatch, tmp_path):
    monkeypatch.setenv("BITACORISTA_MODEL_DIR", str(tmp_path / "none"))
    entry, vector = memory.entries.add("idea", "Anything"), [0.6, 0.8] + [0.0] * 382
    memory.search.remember(entry.number, vector)
    assert memory.search.vector(entry.number) == pytest.approx(vector, abs=0.01)
    assert memory.search.nearest(vector) == [(entry, pytest.approx(1))]
    with pytest.raises(Refusal, match="384"):
        memory.search.nearest([1.0])


def test_deleting_leaves_no_word_and_no_vector_in_the_file(memory, say):
    say("Something that stays")
    doomed = say("We decided to use Zorblatt.", "Quuxwhistle it is.", timestamp=memory.clock() - 9 * DAY)
    memory.search.index()
    store = memory.store
    signs = "SELECT vec_quantize_binary(vec_int8(vector)) FROM vectors UNION SELECT vector FROM vectors"
    before = set(store.column(signs))
    memory.upkeep.delete_exchange(doomed)
    erased = before - set(store.column(signs))
    data = b"".join(path.read_bytes() for path in Path(memory.path).parent.glob("memory.db*"))
    assert len(erased) >= 8
    assert not [trace for trace in erased if trace in data]
    assert b"orblatt" not in data
    assert b"uuxwhistl" not in data
    assert memory.upkeep.problems() == []


@pytest.mark.parametrize("every", [None, 2, 50])
def test_the_shortlist_keeps_the_nearest_among_many(memory, monkeypatch, every):
    monkeypatch.setattr(vectors, "FEW", 10)
    store, points = memory.store, np.random.default_rng(0).normal(size=(2001, 384))
    with store.write():
        store.vectors.start_over("test", 384)
        for n in range(1, 2001):
            store.vectors.put("exchange", n, "test", [vectors.EmbeddedPassage(0, 0, pack(points[n]))])
    monkeypatch.setattr(store.candidates, "last_number", lambda kind: 2000)
    among = set(range(every, 2001, every)) if every else None
    for n in (50, 1900):
        near = store.vectors.nearest("exchange", pack(points[n] + points[n - 1] / 2), 10, among)
        assert (next(iter(near)), len(near)) == (n, 10)
        assert (n - 1 in near) == (among is None)
