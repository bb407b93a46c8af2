from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import Link, Tipo
from bitacorista_tui.memory.facade import Memory

MESSAGES = [
    "We decided to use Vue. Drop React — too complex.",
    "Switch from Vue to Svelte.",
    "let's go back to React after all",
    "we'll use Redis for the cache",
    "We decided not to use Redis.",
    "use port 8080",
    "use port 8081",
    "Decidimos usar Postgres.",
    "what is a webhook?",
]
ids = st.integers(1, 6)
words = st.sampled_from(["Vue", "React", "Redis", "ui"])
actions = st.one_of(
    st.tuples(st.just("log.process"), st.sampled_from(MESSAGES)),
    st.tuples(st.just("entries.add"), st.sampled_from(list(Tipo)[:4]), words),
    st.tuples(st.sampled_from(["review.confirm", "review.reject", "review.dismiss", "review.revive"]), ids),
    st.tuples(st.sampled_from(["review.prefer", "review.keep_both"]), ids, ids),
    st.tuples(st.just("review.merge"), st.lists(ids, min_size=2, max_size=3)),
    st.tuples(st.just("entries.tag"), ids, st.lists(words, min_size=1)),
    st.tuples(st.just("entries.untag"), ids, words),
    st.tuples(st.sampled_from(["graph.link", "graph.unlink"]), ids, ids, st.sampled_from(Link)),
)


def state(memory):
    kept = [entry for entry in memory.entries.matching(hidden=True) if entry.ending != "undone"]
    entries = [entry._replace(last_mention=0, mentioned_at=0) for entry in kept]
    return (
        entries,
        memory.graph.edges_of(),
        [memory.entries.citations(entry.id) for entry in entries],
        memory.entries.stats().by_estado,
        sorted(hit.id for hit in memory.search.find("Vue React Redis", 50, kinds=["entry"], keyword=True)),
        [alert.entry.id for alert in memory.guard.check("I recommend React, Vue and Redis for this.")],
    )


@settings(max_examples=80)
@given(st.lists(actions, max_size=14))
def test_any_sequence_undone_restores_the_state_and_loses_no_exchange(steps):
    with Memory(":memory:") as memory:
        memory.log.record(Turn(text) for text in MESSAGES[::3])
        start, exchanges = state(memory), memory.log.count() + sum(step[0] == "log.process" for step in steps)
        for name, *arguments in steps:
            part, method = name.split(".")
            with suppress(Refusal):
                getattr(getattr(memory, part), method)(*arguments)
            memory.recall.resumen()
        while memory.store.journal.last_step():
            memory.review.undo()
        assert state(memory) == start
        assert memory.log.count() == exchanges


def test_undo_passes_over_what_was_captured_meanwhile(memory):
    guess = memory.entries.add("idea", "Try a dark theme", estado="inferred")
    memory.review.confirm(guess.id)
    memory.log.record([Turn("We decided to use Vue.")])
    assert memory.review.undo().action.verb == "confirm"
    assert [entry.estado for entry in memory.entries.matching()] == ["INFERIDO", "FIRME"]


def test_undo_keeps_an_entry_that_a_captured_exchange_has_since_restated(memory):
    memory.log.process("We decided to use Vue.")
    memory.log.record([Turn("We decided to use Vue.")])
    memory.review.undo()
    assert [entry.subject for entry in memory.entries.matching()] == ["Vue"]
    with pytest.raises(Refusal, match="nothing to undo"):
        memory.review.undo()


def test_undo_stops_at_a_delete_and_changes_nothing(memory):
    doomed, kept = memory.entries.add("decision", "Use Vue"), memory.entries.add("decision", "Deploy on Fridays")
    memory.upkeep.delete_entry(doomed.id)
    for _ in range(2):
        with pytest.raises(Refusal, match=r"delete.*cannot be undone"):
            memory.review.undo()
    assert memory.entries.matching() == [kept]


@pytest.mark.parametrize("tipo", ["decision", "discard"])
def test_what_undo_removes_can_be_had_back(memory, tipo):
    added = memory.entries.add(tipo, "Vue")
    assert memory.review.undo().removed == [added.id]
    assert memory.entries.matching() == []
    assert memory.review.revive(added.id) == added


def test_deleting_an_exchange_reaches_an_entry_that_was_undone(memory):
    memory.log.process("We decided to use Zanzibar.")
    memory.review.undo()
    memory.upkeep.delete_exchange(1)
    assert memory.entries.matching(hidden=True) == []
