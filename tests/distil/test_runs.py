"""Runs against a scripted server: consent, cost, and every way of stopping early."""

import re
import threading
from argparse import Namespace
from io import StringIO

import pytest

from bitacorista_tui.cli.commands.distil import offer
from bitacorista_tui.cli.invocation import Invocation
from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.text import count_tokens
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory.distil.background import keep_up_soon
from bitacorista_tui.system import settings
from tests.distil.answers import answer, shelf, shelves


@pytest.fixture
def agreed(llm, memory, say):
    """Two batches wait, at a local model's window: 1 to 20, and 21 to 40."""
    say(*shelves(40))
    memory.distil.agree(memory.distil.offer().reader)


def shown(request):
    numbers = re.findall(r"(?m)^#(\d+)", request["messages"][-1]["content"])
    return int(numbers[0]), int(numbers[-1])


def distilled(memory):
    return [entry.exchange for entry in memory.entries.matching() if entry.origin == Origin.LLM]


def test_nothing_is_sent_before_the_person_agrees(llm, memory, say, run):
    say(*shelves(3))
    said = run("--db", memory.path, "distil", stdin="n\n", code=1).stderr
    assert f"tiny (127.0.0.1:{llm.server_port})" in said and "shelf 1" in said and re.search(r"about \d+", said)
    run("--db", memory.path, "distil", "--keep-up", code=1)
    assert llm.requests == []
    llm.says(answer(shelf(2)))
    assert "Tokens spent" in run("--db", memory.path, "distil", stdin="y\n").stderr
    assert distilled(memory) == [2]


def test_consent_is_for_one_recipient_and_one_memory(agreed, memory, ask):
    assert ask("--db", "other.db", "distil", "--status")["reader"] is None
    settings.save(llm_model="another")
    with memory.twin() as reopened, pytest.raises(Refusal, match="agree"):
        reopened.distil.run()


def test_one_project_can_stay_out(agreed, memory, ask):
    memory.distil.agree(memory.distil.agreed(), everywhere=True)
    memory.distil.stop()
    assert memory.distil.agreed() is None
    assert ask("--db", "other.db", "distil", "--status")["reader"] == "openai"
    assert ask("--db", "other.db", "distil", "--stop", "--everywhere")["reader"] is None


def test_batches_fit_a_small_window_and_are_one_step(agreed, llm, memory):
    llm.says(answer(shelf(3)))
    llm.says(answer(shelf(33)))
    outcome = memory.distil.run()
    assert (outcome.exchanges, outcome.remaining, outcome.failure, distilled(memory)) == (40, 0, None, [3, 33])
    assert all(count_tokens(request["messages"][-1]["content"]) < 2500 for request in llm.requests)
    memory.review.undo()
    assert distilled(memory) == []
    assert memory.distil.keep_up().tokens == 0 and len(llm.requests) == 2


@pytest.mark.parametrize("failure", [429, 500, ["Sorry.", {"delta": {}, "finish_reason": "stop"}]])
def test_a_failure_keeps_what_was_paid_for(agreed, llm, memory, failure):
    llm.says(answer(shelf(3)))
    llm.replies.append(failure)
    outcome = memory.distil.run()
    assert outcome.failure and outcome.failure == memory.distil.last_failure() and outcome.remaining == 20
    llm.says(answer(shelf(33)))
    assert memory.distil.run().failure is None
    assert list(map(shown, llm.requests)) == [(1, 20), (21, 40), (21, 40)] and distilled(memory) == [3, 33]


def test_a_timeout_keeps_the_facts_that_had_arrived(llm, memory, say):
    settings.save(llm_timeout=1)
    say(*shelves(9))
    with memory.twin() as patient:
        patient.distil.agree(patient.distil.offer().reader)
        llm.replies.append([answer(shelf(3), shelf(6))[:-2], llm.stall])
        outcome = patient.distil.run()
    assert "timed out" in outcome.failure and distilled(memory) == [3, 6] and outcome.remaining == 4


def test_a_cut_answer_is_carried_on(agreed, llm, memory):
    llm.says(answer(shelf(19), shelf(20))[:-20], ending="length")
    llm.says(answer(shelf(19), shelf(20)))
    assert memory.distil.run().remaining == 0
    assert shown(llm.requests[1]) == (19, 40) and distilled(memory) == [19, 20]


def test_an_answer_outlives_a_crash_while_it_is_stored(agreed, llm, memory, monkeypatch):
    llm.says(answer(shelf(3)))
    llm.says(answer(shelf(33)))

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(memory.store.distilled, "mark_read", interrupt)
        memory.distil.run()
    memory.distil.run()
    assert len(llm.requests) == 2 and distilled(memory) == [3, 33]


def test_a_second_run_is_refused_and_a_stop_is_heard(agreed, llm, memory, eventually):
    stop = threading.Event()
    llm.replies.append([llm.stall])
    first = threading.Thread(target=memory.distil.run, args=(None, stop))
    first.start()
    eventually(lambda: llm.requests)
    with memory.twin() as other, pytest.raises(Busy):
        other.distil.run()
    stop.set()
    first.join(30)
    assert not first.is_alive() and len(llm.requests) == 1 and memory.distil.waiting() == 40


def test_keeping_up_stays_within_the_budget_and_pays_once(agreed, llm, memory):
    settings.save(distil_budget=2000)
    llm.says("Sorry.")
    llm.replies += [[answer(), {"delta": {}, "finish_reason": "stop"}]] * 5
    with memory.twin() as frugal:
        assert frugal.distil.keep_up().failure
        frugal.distil.keep_up()
        assert 0 < frugal.distil.spent_today() <= 2000 and frugal.distil.waiting() > 20
    assert [shown(request)[0] for request in llm.requests].count(1) == 1


def test_the_background_reads_only_finished_conversations(agreed, llm, memory, eventually):
    memory.log.record([Turn("and the door is painted red", conversation="going on")])
    llm.says(answer(shelf(3)))
    llm.says(answer(shelf(33)))
    keep_up_soon(memory)
    eventually(lambda: memory.store.meta("distil: last failure") == "")
    assert distilled(memory) == [3, 33] and memory.distil.waiting() == 1


@pytest.mark.parametrize(
    ("typed", "agrees"), [("y", True), ("Sí", True), ("skip", False), ("stop", False), ("", False)]
)
def test_only_a_yes_agrees_to_the_offer_in_setup(memory, install, monkeypatch, typed, agrees):
    install("claude")
    cli = Invocation(Namespace(yes=False))
    cli.memory = memory
    monkeypatch.setattr(Invocation, "is_interactive", True)
    monkeypatch.setattr("sys.stdin", StringIO(typed))
    offer(cli)
    assert bool(memory.distil.agreed()) == agrees
