import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Link


def ruled_out(memory):
    return sorted(entry.subject for entry in memory.entries.ruled_out())


def test_confirming_a_guessed_discard_makes_it_descartado(memory):
    decision = memory.entries.add("decision", "Use Vue", estado="inferred")
    discard = memory.entries.add("discard", "No Redis", estado="inferred", subject="Redis")
    assert [memory.review.confirm(entry.id).estado for entry in (decision, discard)] == ["FIRME", "DESCARTADO"]
    assert memory.inbox.pending() == []


def test_rejecting_rules_out_and_dismissing_does_not(memory):
    vue, redis = (memory.entries.add("decision", f"Use {name}", subject=name) for name in ("Vue", "Redis"))
    assert memory.review.reject(vue.id, "nobody knows it").reason == "nobody knows it"
    memory.review.dismiss(redis.id)
    assert ruled_out(memory) == ["Vue"]
    assert [entry.id for entry in memory.entries.matching()] == [vue.id]
    assert memory.review.revive(redis.id).estado == "FIRME"


def test_dismissing_a_successor_restores_what_it_replaced(memory):
    old, new = (memory.entries.add("decision", f"Use {name}", subject=name) for name in ("Vue", "Svelte"))
    memory.graph.link(new.id, old.id, Link.SUPERSEDES)
    assert ruled_out(memory) == ["Vue"]
    memory.review.dismiss(new.id)
    assert (memory.entries.get(old.id).estado, ruled_out(memory)) == ("FIRME", [])


def test_reviving_a_replaced_decision_puts_it_in_conflict_with_its_successor(memory):
    old, new = (memory.entries.add("decision", f"Use {name}", subject=name) for name in ("Vue", "Svelte"))
    memory.graph.link(new.id, old.id, Link.SUPERSEDES)
    memory.review.revive(old.id)
    assert [item.kind for item in memory.inbox.items()] == ["conflict"]
    memory.review.prefer(old.id, new.id)
    assert (memory.inbox.items(), ruled_out(memory)) == ([], ["Svelte"])


def test_a_discard_can_be_brought_back(memory):
    memory.log.process("We decided to use Vue. Drop React — too complex.")
    (react,) = memory.entries.ruled_out()
    memory.review.revive(react.id)
    assert ruled_out(memory) == []
    assert memory.log.process("next", "I recommend React for this form.").alerts == ()


def test_merged_discards_stay_ruled_out_with_both_reasons_and_all_tags(memory):
    first = memory.entries.add("discard", "No React", subject="React", reason="too complex", tags=["ui"])
    second = memory.entries.add("discard", "Drop React", subject="React", reason="slow builds", tags=["build"])
    merged = memory.review.merge([first.id, second.id])
    assert memory.entries.ruled_out() == [merged]
    assert (merged.estado, merged.reason, merged.tags) == ("DESCARTADO", "too complex; slow builds", ("build", "ui"))


def test_a_merge_rules_nothing_out(memory):
    first = memory.entries.add("decision", "Use Postgres", estado="inferred")
    second = memory.entries.add("decision", "Keep the data in PostgreSQL")
    merged = memory.review.merge([first.id, second.id], "Postgres holds the data")
    assert (merged.estado, ruled_out(memory)) == ("FIRME", [])
    assert {neighbour.edge.kind for neighbour in memory.graph.neighbours(merged.id)} == {"MERGES"}


def test_merges_that_make_no_sense_are_refused(memory):
    decision, discard = memory.entries.add("decision", "Use Vue"), memory.entries.add("discard", "No React")
    for pair in ([decision.id, decision.id], [decision.id, discard.id], [decision.id, "E099"]):
        with pytest.raises(Refusal):
            memory.review.merge(pair)


def test_an_unconfirmed_entry_goes_stale_and_fades(memory):
    guess = memory.entries.add("decision", "Use Vue", estado="inferred")
    for n in range(5):
        assert not memory.inbox.staleness()(memory.entries.get(guess.id))
        memory.log.process(f"hello {n}")
    assert memory.inbox.staleness()(memory.entries.get(guess.id))
    assert memory.inbox.confidence(guess) < guess.confidence


def test_a_dismissed_or_deleted_entry_does_not_come_back_on_a_rescan(memory):
    for text in ("We decided to use Vue.", "We decided to use Postgres.", "We decided to use Fly."):
        memory.log.process(text)
    memory.review.undo()
    memory.review.dismiss("E001")
    memory.upkeep.delete_entry("E002")
    assert [entry.subject for entry in memory.rescan.apply().noted] == ["Fly"]
    assert memory.rescan.preview() == ([], [])


def test_save_delete_save_is_saved(memory):
    memory.upkeep.delete_entry(memory.log.process("We decided to use Vue.").entries[0].id)
    assert [entry.id for entry in memory.log.process("We decided to use Vue.").entries] == ["E002"]


def test_the_reason_for_a_choice_and_the_reason_against_it_never_change_places(memory):
    vue = memory.entries.edit(memory.log.process("We decided to use Vue.").entries[0].id, reason="it is fast")
    assert memory.entries.ruling(memory.review.reject(vue.id)).grounds is None
    assert memory.entries.ruling(memory.review.reject(vue.id, "nobody knows it")).grounds == "nobody knows it"
    assert memory.review.confirm(vue.id).reason == "it is fast"


def test_a_replaced_decision_is_ruled_out_for_its_successors_reason(memory):
    vue = memory.entries.add("decision", "Use Vue", reason="it is fast")
    svelte = memory.entries.add("decision", "Use Svelte", reason="smaller bundles")
    memory.graph.link(svelte.id, vue.id, Link.SUPERSEDES)
    row = memory.entries.ruling(memory.entries.get(vue.id)).as_json()
    assert (row["reason"], row["instead"]) == ("smaller bundles", "Svelte")
    memory.review.reject(svelte.id, "too new")
    assert memory.entries.ruling(memory.entries.get(vue.id)).grounds is None


def test_deleting_a_version_mends_its_chain(memory):
    for name in ("Vue", "Svelte", "Angular"):
        memory.log.process(f"We decided to use {name} for the frontend.")
    memory.upkeep.delete_entry("E002")
    assert [entry.subject for entry in memory.graph.versions("E001")] == ["Vue", "Angular"]
    memory.upkeep.delete_entry("E003")
    assert (memory.entries.get("E001").estado, ruled_out(memory)) == ("FIRME", [])


def test_rewording_an_entry_to_name_something_else_moves_its_subject(memory):
    memory.log.process("Drop React, too complex.")
    assert memory.entries.edit("E001", resumen="Never again").subject == "React"
    assert memory.entries.edit("E001", resumen="Drop Angular").subject == "Angular"
    assert not memory.guard.check("I recommend React.")


@pytest.mark.parametrize("verdict", ["prefer", "keep_both"])
def test_an_entry_is_no_pair_with_itself(memory, verdict):
    entry = memory.entries.add("decision", "Use Vue")
    with pytest.raises(Refusal, match="itself"):
        getattr(memory.review, verdict)(entry.id, entry.number)
    assert memory.graph.edges_of() == []
