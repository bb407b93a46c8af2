"""Whole messages, through the detector, in English and Spanish."""

import pytest


def cases(*rows):
    return pytest.mark.parametrize("messages", [row.split(" → ") for row in rows], ids=rows)


@cases(
    "use port 8080 → use port 8081",
    "We decided to use port 8080 → use port 8081",
    "launch on Monday → launch on Friday",
    "usa el puerto 8080 → usa el puerto 8081",
    "lanzamos el lunes → lanzamos el viernes",
    "We decided to use Vue → We decided to use Svelte",
)
def test_a_second_choice_is_stored_and_challenges_the_first(talk, messages):
    talk.say(*messages)
    first, second = talk.memory.entries.matching(tipo="decision")
    assert not second.ending
    assert first.successor == second.number or talk.conflicts() == [(second.label, first.label)]


@cases("use Redis → we decided not to use Redis", "usemos Redis → decidimos no usar Redis")
def test_discarding_what_was_decided(talk, messages):
    talk.say(*messages)
    assert (talk.held(), talk.ruled_out()) == ([], ["Redis"])


@cases("use MySQL → no, Postgres → actually, SQLite", "usemos MySQL → no, Postgres → mejor SQLite")
def test_a_chain_of_corrections(talk, messages):
    talk.say(*messages)
    assert talk.held() == ["SQLite"]
    current = talk.memory.entries.matching(tipo="decision")[-1]
    assert [entry.label for entry in talk.memory.graph.versions(current.id)] == ["MySQL", "Postgres", "SQLite"]


@cases(
    "use Redis for the cache → don't forget to back up Redis",
    "usemos Redis para la caché → no te olvides de respaldar Redis",
)
def test_a_reminder_is_no_discard(talk, messages):
    talk.say(*messages)
    assert "Redis" in talk.held()
    assert talk.ruled_out() == talk.conflicts() == []


@cases(
    "read timeout is 30 s → write timeout is 60 s",
    "Postgres for data → Redis for the cache",
    "el timeout de lectura es 30 s → el timeout de escritura es 60 s",
    "Postgres para los datos → Redis para la caché",
)
def test_both_hold(talk, messages):
    talk.say(*messages)
    assert len(talk.held()) == 2
    assert talk.ruled_out() == talk.conflicts() == []


@cases("why is Postgres better? → we decided on Postgres", "¿por qué es mejor Postgres? → decidimos usar Postgres")
def test_a_question_does_not_swallow_the_decision(talk, messages):
    talk.say(*messages)
    assert talk.held() == ["Postgres"]


@cases(
    "we'll use Redis → we decided to use Redis",
    "We decided to use Postgres → Decidimos usar PostgreSQL",
    "Decidimos usar el modo oscuro → We decided to use dark mode",
)
def test_a_repeat_is_one_firm_entry_that_cites_both(talk, messages):
    talk.say(*messages)
    (entry,) = talk.memory.entries.matching()
    assert entry.estado == "FIRME"
    assert [citation.exchange for citation in talk.memory.entries.citations(entry.id)] == [1, 2]


@cases(
    "drop React → let's go back to React after all",
    "Let's use Vue. Drop React → let's go back to React after all",
    "We decided on React → switch from React to Vue → let's go back to React after all",
    "descartamos React → al final volvamos a React",
)
def test_a_discard_can_be_brought_back(talk, messages):
    talk.say(*messages)
    assert talk.held() == ["React"]
    assert "React" not in talk.ruled_out()
    assert talk.reply("I recommend React for this form.") == []


@cases("We decided on Hakone → switch from Hakone to Kinosaki", "Vamos con Hakone → Pasamos de Hakone a Kinosaki")
def test_a_switch_between_unknown_subjects(talk, messages):
    talk.say(*messages)
    assert (talk.held(), talk.ruled_out()) == (["Kinosaki"], ["Hakone"])
    (ruled_out,) = talk.memory.entries.ruled_out()
    assert talk.memory.entries.ruling(ruled_out).instead.label == "Kinosaki"


@cases(
    "We decided to use port 8080 → That's wrong, the port is 8081",
    "Usemos el puerto 8080 → Me equivoqué, el puerto es 8081",
)
def test_a_correction_challenges_the_value(talk, messages):
    talk.say(*messages)
    first = talk.memory.entries.get(1)
    assert first.ending or talk.conflicts()


@cases(
    "We'll use RabbitMQ → Don't expose RabbitMQ to the internet",
    "Vamos a usar Docker → No uses Docker como root",
    "the access token lasts 15 minutes → the refresh token lasts 30 days",
    "let's move on to 2.3 in user story 3 → let's move on to 3.1 in user story 3",
)
def test_nothing_is_retired_or_ruled_out(talk, messages):
    talk.say(*messages)
    assert not any(entry.ending for entry in talk.memory.entries.matching())
    assert talk.ruled_out() == talk.conflicts() == []


def test_the_last_of_several_second_thoughts_holds(talk):
    talk.say("Go with Jest", "Wait, Mocha", "Scratch that, Vitest")
    assert talk.held() == ["Vitest"]


@cases(
    "We'll run migrations on startup → We won't run migrations on startup",
    "We decided to cache responses → We decided not to cache responses",
)
def test_a_negation_replaces_what_it_negates(talk, messages):
    talk.say(*messages)
    first, second = talk.memory.entries.matching()
    assert (first.successor, second.ending) == (second.number, None)


@pytest.mark.parametrize("between", [[], [("Who reviews it?", "Tom could.")]])
def test_a_no_that_answers_something_else_retires_nothing(talk, between):
    for user, reply in [("We decided to use Postgres", "Fine. Should I ask Tom?"), *between, ("No, Maria", None)]:
        talk.memory.log.process(user, reply)
    assert "Postgres" in talk.held()


@cases("We decided to use Vue, no wait, Svelte")
def test_a_change_of_mind_within_one_message(talk, messages):
    talk.say(*messages)
    assert talk.held() == ["Svelte"]
