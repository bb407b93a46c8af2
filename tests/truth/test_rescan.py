"""`samples/format-1.db` was written by the first release, from invented messages. E006 was confirmed by hand."""

import shutil
from pathlib import Path

import pytest

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Origin, Tipo
from bitacorista_tui.memory.facade import Memory


@pytest.fixture
def old(tmp_path):
    with Memory(shutil.copy(Path(__file__).parent / "samples" / "format-1.db", tmp_path)) as memory:
        yield memory


def states(memory):
    return {entry.id: (entry.estado, entry.resumen, entry.importance) for entry in memory.entries.matching()}


def test_an_untouched_promotion_is_a_guess_again_and_what_it_retired_holds(old):
    assert [old.entries.get(id).estado for id in ("E001", "E002")] == ["FIRME", "INFERIDO"]
    assert [(pair.first.id, pair.second.id) for pair in old.inbox.conflicts()] == [("E002", "E001")]
    assert old.guard.check("I recommend Heroku.") == []
    old.review.confirm("E002")
    assert [alert.confirmed for alert in old.guard.check("I recommend Heroku.")] == [True]


def test_what_was_explicit_or_confirmed_by_hand_stays(old):
    assert [old.entries.get(id).estado for id in ("E005", "E006", "E011")] == ["OBSOLETO", "FIRME", "FIRME"]
    assert [alert.entry.id for alert in old.guard.before_command("npm i react")] == ["E004"]


def test_a_rescan_is_due_once(old, memory):
    memory.log.process("We decided to use Vue.")
    assert (old.rescan.is_due, memory.rescan.is_due) == (True, False)
    old.rescan.apply()
    assert not old.rescan.is_due


def test_a_rescan_keeps_verdicts_deletes_nothing_and_is_one_step(old):
    old.notes.follow_catalogue()
    before, verdicts = states(old), old.entries.many([6, 9])
    old.rescan.apply()
    assert old.entries.many([6, 9]) == verdicts
    assert len(old.entries.many(range(1, 14))) == 13
    assert not any("signup" in entry.resumen for entry in old.entries.matching())
    assert {"React", "MySQL"} <= {entry.subject for entry in old.entries.ruled_out()}
    assert old.rescan.apply() == ([], [])
    old.review.undo()
    assert states(old) == before


def test_what_the_judge_no_longer_finds_is_withdrawn_and_frees_what_it_replaced(talk):
    talk.say("We decided to use Vue.")
    junk = talk.decide("Svelte")
    assert talk.memory.rescan.preview().outdated == [talk.memory.entries.get(junk.id)]
    assert [entry.ending for entry in talk.memory.rescan.apply().withdrawn] == ["withdrawn"]
    assert (talk.held(), talk.ruled_out()) == (["Vue"], [])


def test_a_missed_statement_only_disputes_what_a_person_confirmed(talk):
    talk.memory.entries.add("decision", "We decided to use Vue.")
    talk.memory.log.process("We decided to use Svelte.", detecting=False)
    talk.memory.rescan.apply()
    assert (talk.held(), talk.conflicts()) == (["Vue", "Svelte"], [("Svelte", "Vue")])


def test_a_missed_discard_gets_its_alerts(talk):
    talk.memory.log.process("We decided to drop React.", detecting=False)
    talk.reply("I recommend React.")
    talk.memory.rescan.apply()
    assert len(talk.memory.guard.alerts()) == 1
    talk.memory.review.undo()
    assert len(talk.memory.guard.alerts()) == 0


def test_a_distilled_fact_stays(memory):
    exchange = memory.log.process("prices with vat, obviously", detecting=False).exchange
    with memory.action("distil", Origin.LLM):
        number = memory.notes.distilled(Event(Tipo.DECISION, "prices with vat", "Prices include VAT."), exchange)
    fact = memory.entries.get(number)
    memory.rescan.apply()
    assert memory.entries.get(number) == fact
