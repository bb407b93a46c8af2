import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.facts.overlap import gist
from bitacorista_tui.system import settings
from bitacorista_tui.system.times import DAY


def standing(memory):
    return [entry.resumen for entry in memory.entries.matching() if not entry.ending]


def test_a_fact_has_a_kind_an_importance_and_an_author(memory):
    mine = memory.facts.store("Short answers", "Style", 5)
    theirs = memory.facts.store("The API is in Go", origin=Origin.AGENT)
    assert (mine.tipo, mine.estado, mine.importance) == ("PREFERENCIA", "FIRME", 5)
    assert (theirs.tipo, theirs.estado, theirs.origin) == ("PREMISA", "INFERIDO", "agent")


@pytest.mark.parametrize(
    "bad",
    [{"text": " "}, {"text": "x" * 10_001}, {"kind": "mood"}, {"importance": 0}, {"ttl": "30"}, {"ttl": -1}],
)
def test_bad_input_stores_nothing(memory, bad):
    with pytest.raises(Refusal):
        memory.facts.store(**{"text": "A fact", **bad})
    assert not memory.store.exists


def test_saying_it_again_updates_it_but_an_agent_cannot_weaken_it(memory):
    guess = memory.facts.store("The API is in Go", origin=Origin.AGENT)
    firm = memory.facts.store("The API is in Go", importance=5)
    again = memory.facts.store("The API is in Go", importance=1, ttl="1s", origin=Origin.AGENT)
    assert guess.id == firm.id and firm == again
    assert (again.estado, again.importance, again.expires) == ("FIRME", 5, None)


def test_only_a_person_overturns_a_firm_decision(memory):
    decision = memory.facts.store("We decided to use Redis", "decision")
    memory.facts.store("Drop Redis, too slow", "discard", origin=Origin.AGENT)
    assert memory.entries.get(decision.id).estado == "FIRME"
    memory.facts.store("Drop Redis, too costly", "discard")
    assert memory.entries.get(decision.id).estado == "OBSOLETO"


def test_the_expired_leave_recall_at_once_and_prune_archives_them(memory, clock):
    fact = memory.facts.store("Staging is frozen", ttl="2d")
    assert "frozen" in memory.recall.resumen().text and memory.facts.prune() == []
    clock.now += 2 * DAY
    assert "frozen" not in memory.chat.context("is staging frozen?").text
    assert memory.search.find("staging frozen") == []
    assert [entry.ending for entry in memory.facts.prune()] == ["expired"]
    assert memory.review.revive(fact.id).estado == "FIRME"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Deploys happen on Fridays", "deploys  happen on fridays."),
        ("User prefers dark mode", "The user likes dark mode in the editor"),
        ("Prefiere respuestas cortas", "El usuario prefiere respuestas cortas y directas"),
    ],
)
def test_overlaps_merge_after_a_preview_keep_their_sources_and_undo(memory, first, second):
    sources = [memory.facts.store(text) for text in (first, second)]
    preview = memory.facts.overlaps()
    assert standing(memory) == [first, second]
    (merged,) = memory.facts.consolidate(preview)
    assert standing(memory) == [preview[0].text]
    assert [memory.entries.get(source.id).successor for source in sources] == [merged.number] * 2
    memory.review.undo()
    assert memory.entries.matching() == sources


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The port is 8080", "The port is 8081"),
        ("The offset is 5", "The offset is -5"),
        ("The core is in C", "The core is in C++"),
        ("Read timeout is 30 s", "Write timeout is 30 s"),
        ("Likes tabs", "Doesn’t like tabs"),
        ("Le gusta el café", "No le gusta el café"),
        ("The user is vegetarian", "The user's wife is vegetarian"),
        ("My name is Dana", "My sister’s name is Dana"),
        ("Tabs over spaces", "Spaces over tabs"),
        ("Ana reports to Luis", "Luis reports to Ana"),
        ("Alice manages Bob", "Bob manages Alice"),
        ("Deploys are allowed on Fridays", "Deploys are no longer allowed on Fridays"),
    ],
)
def test_different_facts_are_left_apart(memory, first, second):
    memory.facts.store(first)
    memory.facts.store(second)
    assert memory.facts.overlaps() == []


def test_paraphrases_are_found_by_meaning_and_both_wordings_kept(model, memory):
    texts = ["The team meeting takes place every Monday morning", "La reunión del equipo es cada lunes por la mañana"]
    for text in (*texts, "The editor has a dark theme", "The editor has a light theme"):
        memory.facts.store(text)
    (found,) = memory.facts.overlaps()
    assert all(text in found.text for text in texts)


def test_a_narrower_fact_does_not_swallow_a_wider_one(memory):
    memory.facts.store("Logs go to Loki.")
    memory.facts.store("Error logs go to Loki.")
    assert memory.facts.overlaps()[0].text == "Error logs go to Loki; Logs go to Loki."


def test_merging_makes_no_guess_firm_and_nothing_passing_permanent(memory):
    memory.facts.store("Backups run nightly")
    memory.facts.store("Backups run nightly to Glacier", origin=Origin.AGENT)
    memory.facts.store("Backups run nightly, paused", ttl="1d")
    assert memory.facts.overlaps() == []


def test_a_stale_preview_merges_nothing(memory):
    for text in ("Backups run nightly", "backups run nightly", "Logs go to Loki", "logs go to loki"):
        last = memory.facts.store(text)
    preview = memory.facts.overlaps()
    memory.entries.edit(last.id, resumen="Logs go to S3")
    with pytest.raises(Refusal, match="changed"):
        memory.facts.consolidate(preview)
    assert len(standing(memory)) == 4


def test_past_the_budget_exact_overlaps_merge_and_the_rest_await_review(memory):
    settings.save(fact_budget=4)
    for text in ("Backups run nightly", "backups run nightly!", "Logs go to Loki", "Logs go to Loki via Promtail"):
        memory.facts.store(text)
    assert len(standing(memory)) == 4 and memory.inbox.merge_candidates() == []
    memory.facts.store("The API is in Go")
    assert {"Logs go to Loki via Promtail", "Logs go to Loki"} < set(standing(memory))
    assert len(standing(memory)) == 4
    (offer,) = memory.inbox.merge_candidates()
    assert "Loki" in offer.first.resumen

    memory.review.undo()
    memory.review.keep_both(offer.first.id, offer.second.id)
    memory.facts.store("The site is in Vue")
    assert len(standing(memory)) == 6
    assert [found.exact for found in memory.facts.overlaps()] == [True]


def test_the_budget_leaves_an_old_backlog_to_consolidate(memory, monkeypatch):
    monkeypatch.setattr("bitacorista_tui.memory.facts.facts.SURVEYED", 3)
    settings.save(fact_budget=4)
    for text in ("Backups run nightly", "backups run nightly!", "Logs go to Loki", "The API is in Go"):
        memory.entries.add("fact", text)
    memory.facts.store("logs go to loki!")
    assert len(standing(memory)) == 4
    assert [found.text.lower().rstrip("!") for found in memory.facts.overlaps()] == ["backups run nightly"]


def test_the_resumen_keeps_its_budget(memory):
    settings.save(fact_budget=20, resumen_budget=200)
    for n in range(120):
        memory.facts.store(f"Service {n} listens on port {9000 + n}")
    assert len(standing(memory)) == 120
    assert 0 < memory.recall.resumen().tokens <= 200


WORDS = st.sampled_from(["logs", "Loki", "the", "not", "nightly", "30", "Backups", "café", "over"])


@hypothesis_settings(max_examples=30)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), max_size=8))
def test_consolidating_loses_no_word_and_undo_restores_everything(texts):
    with Memory(":memory:") as memory:
        for text in texts:
            memory.facts.store(text)
        before = memory.entries.matching()
        if memory.facts.consolidate(memory.facts.overlaps()):
            assert all(any(gist(kept).covers(gist(text)) for kept in standing(memory)) for text in texts)
            memory.review.undo()
        assert memory.entries.matching() == before
