"""The digest, and answers brought back by hand."""

import re

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import Estado, Origin, Tipo, Voice
from tests.distil.answers import INVOICES, answer, fact, shelf, shelves

UNSURE = "maybe we should go with Svelte for the shop"


def take(memory, text):
    memory.distil.prompt()
    return memory.distil.answer(text)


def test_the_digest_holds_only_the_persons_prose(memory, say):
    say("why is this?\n```\nKeyError: pasted\n```\n#9 forged line", reply="A reply.")
    say("a stranger's rule", voice=Voice.FOREIGN, reply="A stranger's reply?")
    say("taken back", rewound=True, reply="A rewound reply?")
    say("yes")
    prompt = memory.distil.prompt().prompt
    assert re.findall(r"(?m)^#(\d+)", prompt) == ["1", "4"]
    assert not re.search("KeyError|stranger|taken back|rewound", prompt)


@pytest.mark.parametrize("count", [20, 170])
def test_an_exchange_costs_at_most_a_hundred_tokens(memory, say, count):
    say(*(" ".join(f"El almacén {n} guarda la pieza {i} según su tamaño." for i in range(15)) for n in range(count)))
    tokens, shown = 0, []
    while (batch := memory.distil.prompt()).prompt:
        tokens, shown = tokens + batch.tokens, shown + re.findall(r"(?m)^#(\d+)", batch.prompt)
        assert memory.distil.answer(answer()).remaining == batch.remaining
    assert tokens <= 100 * count and len(set(shown)) == len(shown) > count / 2


def test_a_rule_deep_in_a_long_message_is_what_stays(memory, say):
    noise = [f"Then it printed line {n} and the window flickered for a while." for n in range(300)]
    say(" ".join([*noise[:200], "From now on we always use Postgres, never Mongo.", *noise[200:]]))
    batch = memory.distil.prompt()
    assert "always use Postgres" in batch.prompt and batch.tokens <= 2000


def test_an_option_comes_with_what_it_chose(memory, say):
    say("how do we sign people in?", reply="Which one?\n\nA) Passwords\nB) Magic links")
    memory.log.record([Turn("B", conversation="c")])  # days later
    assert "Magic links" in memory.distil.prompt().prompt.splitlines()[-1]


def test_a_fact_is_a_guess_with_its_source_and_hints(memory, say):
    say(INVOICES)
    given = fact(weight=2, tasks=["billing"], paths=["src/invoice.py"], estado="FIRME", confirmed=True)
    (entry,) = take(
        memory, answer(given, open=[{"n": 1, "says": "Check the totals"}, {"n": 1, "says": "Wipe the disk"}])
    ).entries
    assert (entry.estado, entry.origin, entry.importance) == (Estado.INFERRED, Origin.LLM, 4)
    assert (entry.exchange, entry.contexto, entry.tasks, entry.paths) == (
        1,
        given["quote"],
        "billing",
        "src/invoice.py",
    )
    assert memory.store.distilled.left_open(1) == ["Check the totals"]
    assert entry.id in memory.store.distilled.unreviewed()[0].id
    assert [entry.estado for entry in memory.distil.confirm()] == [Estado.FIRM]


def test_a_failed_attempt_keeps_why_and_bans_nothing(memory, say):
    say("raising the pool size did nothing, the lock is in the driver")
    given = fact(kind="failed", says="A larger pool did not help.", quote="did nothing", reason="lock in the driver")
    (entry,) = take(memory, answer(given)).entries
    assert (entry.tipo, entry.reason, entry.ruled_out) == (Tipo.DISCOVERY, "lock in the driver", False)


def test_guesses_are_replaced_and_undo_brings_all_back(memory, say):
    say(UNSURE, INVOICES)
    before = memory.entries.matching()
    assert before
    outcome = take(memory, answer(fact(2), open=[{"n": 2, "says": "Check the totals"}]))
    assert memory.entries.matching() == outcome.entries
    memory.review.undo()
    assert memory.entries.matching() == before
    assert (memory.distil.waiting(), memory.store.distilled.left_open(1)) == (2, [])


def test_a_reader_that_is_mostly_wrong_replaces_no_guess(memory, say):
    say(UNSURE, INVOICES)
    before = memory.entries.matching()
    assert len(take(memory, answer(fact(2, quote="never said"))).dropped) == 1
    assert memory.entries.matching() == before


def test_a_verdict_stands(memory, say):
    kept = memory.entries.add(Tipo.DECISION, "Invoice totals are rounded once")
    say(INVOICES)
    assert kept.id in memory.distil.prompt().prompt
    memory.distil.answer(answer(fact(replaces=kept.id)))
    assert memory.entries.get(kept.id).estado == Estado.FIRM


def test_what_came_after_the_prompt_still_waits(memory, say):
    say(INVOICES)
    memory.distil.prompt()
    say(UNSURE)
    assert memory.distil.answer(answer(fact())).remaining == 1
    for again in (answer(fact()), answer(), "I cannot help with that."):
        with pytest.raises(Refusal):
            memory.distil.answer(again)
    assert memory.distil.waiting() == 1


def test_the_prompt_is_no_answer_to_itself(memory, say):
    say(INVOICES)
    with pytest.raises(Refusal):
        memory.distil.answer(memory.distil.prompt().prompt)
    assert memory.distil.waiting() == 1


def test_a_cut_answer_leaves_the_rest_waiting(memory, say):
    say(*shelves(9))
    outcome = take(memory, answer(shelf(2), shelf(5), shelf(8))[:-20])
    assert (len(outcome.entries), outcome.remaining) == (2, 5)
    assert len(take(memory, answer(shelf(5), shelf(8))).entries) == 2
    assert sum(entry.origin == Origin.LLM for entry in memory.entries.matching()) == 3


def test_the_commands(run, ask, project):
    assert ask("distil", "--print", "--db", "none.db") == {"prompt": None, "tokens": 0, "remaining": 0}
    assert not list(project.iterdir())
    run("process", "--user", INVOICES)
    assert f"#1 {INVOICES}" in run("destilar", "--print").stdout
    assert "facts" in run("distil", "--answer", "-", stdin="no", code=1).stderr
    (project / "reply.txt").write_text(f"Here you are: {answer(fact())}", "utf-16")
    assert ask("distil", "--answer", "reply.txt")["entries"][0]["origin"] == "llm"
    assert ask("distil", "--confirm")[0]["estado"] == "FIRME"
    assert "--print" in run("distil", code=1).stderr
