import json
import subprocess
import sys

import pytest

from bitacorista_tui.domain.errors import NotFound
from bitacorista_tui.domain.records import SESSION_GAP, Turn
from bitacorista_tui.domain.vocabulary import Ending
from bitacorista_tui.system.times import DAY


def shop_session(memory):
    memory.log.process("Hi! Help me set up the shop's frontend.", "Sure. I've created the project. It has a router.")
    memory.log.process("We decided to use Vue. Drop React, too complex.", "Understood.")
    memory.log.process("We still need to pick a font.", "Next steps:\n- add login\n- deploy\n\nShould login use OAuth?")


def test_an_episode_has_title_actions_outcomes_and_open_items(memory):
    shop_session(memory)
    episode = memory.episodes.checkpoint()
    assert episode.title == "Help me set up the shop's frontend."
    assert episode.actions[0] == "I've created the project."
    assert "Vue" in episode.outcomes[0] and "too complex" in episode.outcomes[1]
    assert episode.open_items == ("We still need to pick a font.", "add login", "deploy", "Should login use OAuth?")


def test_in_spanish_and_without_pasted_code(memory):
    reply = "Listo, he corregido el cálculo.\n```py\n# TODO: borrar\n```\nTodo funciona. Queda pendiente el redondeo."
    memory.log.process("Hola, buenas tardes. Arregla el IVA del carrito.", reply)
    episode = memory.episodes.checkpoint()
    assert episode.title == "Arregla el IVA del carrito."
    assert episode.actions == ("Listo, he corregido el cálculo.",)
    assert episode.open_items == ("Queda pendiente el redondeo.",)


def test_a_session_ends_after_an_hour_of_quiet(memory, clock):
    shop_session(memory)
    clock.now += SESSION_GAP - 1
    assert (memory.episodes.latest(), memory.episodes.count()) == ([], 0)
    clock.now += 1
    assert (memory.episodes.count(), len(memory.episodes.latest())) == (1, 1)


def test_imported_history_gets_episodes_by_its_own_times(memory, clock):
    start = clock.now - 400 * DAY
    said = {0: "Plan the greenhouse", 600: "And its heating?", 600 + SESSION_GAP: "Now the invoices"}
    memory.log.record([Turn(text, "Yes.", conversation="c", timestamp=start + at) for at, text in said.items()])
    assert memory.store.episodes.latest(None) == []
    assert [episode.exchanges for episode in memory.episodes.search("greenhouse", 5)] == [2]
    assert [episode.title for episode in memory.episodes.latest()] == ["Now the invoices", "Plan the greenhouse"]


def test_a_checkpoint_starts_a_new_session_and_can_be_repeated(memory):
    assert memory.episodes.checkpoint() is None and not memory.store.exists
    shop_session(memory)
    assert memory.episodes.checkpoint() == memory.episodes.checkpoint()
    memory.log.process("Now the backend")
    assert memory.episodes.checkpoint().exchanges == 1
    with pytest.raises(NotFound):
        memory.episodes.get(3)


def test_in_the_background(memory, eventually):
    shop_session(memory)
    memory.sessions.start()
    memory.episodes.crystallise_soon()
    assert eventually(lambda: memory.store.episodes.get(1)).exchanges == 3


def test_the_next_process_finishes_what_a_dead_one_began(memory):
    shop_session(memory)
    dying = (
        "import os, sys; from bitacorista_tui import Memory; m = Memory(sys.argv[1]);"
        "type(m.store.episodes).mark_done = lambda *_: os._exit(9);"
        "m.sessions.start(); m.episodes.crystallise_soon(); import time; time.sleep(60)"
    )
    assert subprocess.run([sys.executable, "-c", dying, memory.path]).returncode == 9
    assert memory.store.episodes.get(1) is None
    assert len(memory.episodes.latest()) == 1


def test_a_reader_does_not_wait_for_a_writer(memory, clock):
    shop_session(memory)
    clock.now += DAY
    with memory.twin() as other, other.store.write():
        assert memory.episodes.latest() == []
    assert len(memory.episodes.latest()) == 1


@pytest.mark.parametrize(
    "remove",
    [
        lambda memory: memory.upkeep.delete_entry("E001"),
        lambda memory: memory.upkeep.delete_exchange(1),
        lambda memory: memory.review.end("E001", Ending.FORGOTTEN),
    ],
)
def test_an_episode_keeps_nothing_that_was_removed(memory, remove):
    memory.log.process("We decided to use Zanzibar.", "I've installed Zanzibar.")
    memory.log.process("Now the invoices")
    assert "Zanzibar" in str(memory.episodes.checkpoint())
    remove(memory)
    assert memory.store.episodes.get(1) is None
    assert "Zanzibar" not in str(memory.episodes.get(1))
    assert memory.episodes.search("Zanzibar", 5) == []


def test_an_outcome_says_when_it_no_longer_holds(memory):
    memory.log.process("We decided to use Redis.")
    memory.facts.store("The door code is 4412", ttl="1h")
    memory.episodes.checkpoint()
    memory.log.process("Drop Redis, too costly.")
    (outcome,) = memory.episodes.get(1).outcomes
    assert "later replaced" in outcome


def test_a_long_session_gives_a_short_episode(memory):
    memory.log.record([Turn(f"Look at module {n}. TODO: test {n}", "word " * 5000) for n in range(60)])
    episode = memory.episodes.checkpoint()
    assert episode.exchanges == 60 and len("".join(episode.lines())) < 2000
    assert episode.actions[-1] == "Discussed: Look at module 59."


def test_episodes_come_back_after_an_export(memory, run):
    shop_session(memory)
    episode = memory.episodes.checkpoint()
    run("--db", memory.path, "export", "--format", "json", "--output", "all.json")
    run("ingest", "all.json")
    assert [row["title"] for row in json.loads(run("episodes", "--json").stdout)] == [episode.title]


def test_a_list_writes_only_the_episodes_that_it_shows(memory, clock):
    for day in range(5):
        memory.log.process(f"Tidy the garden on day {day}")
        clock.now += DAY
    for _ in range(2):
        assert [episode.number for episode in memory.episodes.latest(2)] == [5, 4]
    assert memory.episodes.get(1).exchanges == 1
    assert memory.episodes.count_written() == 2
    assert len(memory.episodes.latest()) == 5


def test_an_episode_is_never_shown_out_of_date(memory):
    shop_session(memory)
    memory.episodes.checkpoint()
    memory.review.dismiss("E1")
    with memory.twin() as other, other.store.write():  # so that it cannot be written again yet
        assert memory.episodes.latest() == memory.episodes.search("frontend", 5) == []
        assert "Vue" not in str(memory.episodes.get(1).outcomes)
    assert [len(episode.outcomes) for episode in memory.episodes.latest()] == [1]
