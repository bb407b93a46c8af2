"""Which earlier choice a new one replaces, when only the talk around it says so."""

import pytest

from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Tipo
from tests.truth.conftest import decision


def hear(talk, user, reply, *events):
    """An exchange in those words, with the events given and not detected."""
    exchange = talk.memory.log.process(user, reply, detecting=False).exchange
    with talk.memory.action("process", "detector"):
        talk.memory.notes.take(exchange, list(events))


@pytest.mark.parametrize(
    "user, reply",
    [
        ("Use Zorp and close the Quillboard account.", "Done."),
        ("Quillboard keeps losing pages. Use Zorp.", "Done."),
        ("Quillboard sale carísimo. Use Zorp.", "Listo."),
        ("Largo Quillboard, Use Zorp.", "Listo."),
        ("Use Zorp.", "Unlike Quillboard, it works offline."),
        ("Use Zorp.", "Es más rápido que Quillboard."),
    ],
)
def test_a_choice_that_is_left_behind_is_replaced(talk, user, reply):
    talk.decide("Quillboard")
    hear(talk, user, reply, decision("Zorp"))
    assert (talk.held(), talk.ruled_out()) == (["Zorp"], ["Quillboard"])


@pytest.mark.parametrize(
    "old, user, reply",
    [
        ("Quillboard", "Quillboard works great. Use Zorp.", "Done."),
        ("Quillboard", "Don't drop Quillboard. Use Zorp.", "Done."),
        ("Quillboard", "Use Zorp. Is Quillboard too slow for it?", "No."),
        ("Quillboard", "Use Zorp.", "It can read from Quillboard."),
        ("Postgres", "Postgres is too slow. Use Zorp.", "Done."),
        ("Postgres", "Close the Postgres connection first. Use Zorp.", "Done."),
    ],
)
def test_a_choice_that_is_only_named_holds(talk, old, user, reply):
    talk.decide(old)
    hear(talk, user, reply, decision("Zorp"))
    assert (talk.held(), talk.ruled_out()) == ([old, "Zorp"], [])


@pytest.mark.parametrize(
    "words, confidence, held",
    [
        ("Pages go in Svelte", 0.9, ["Svelte"]),
        ("Pages go in Svelte", 0.4, ["Vue", "Svelte"]),
        ("Pages could go in Svelte", 0.9, ["Vue", "Svelte"]),
        ("I think pages go in Svelte", 0.9, ["Vue", "Svelte"]),
    ],
)
def test_the_reply_bears_out_only_a_likely_guess(talk, words, confidence, held):
    talk.decide("Vue")
    hear(talk, words, "Your old Vue files can go.", decision("Svelte", words, guess=True, confidence=confidence))
    assert talk.held() == held


@pytest.mark.parametrize("words, held", [("so long, I said, bye Redis", []), ("Redis is a nightmare", ["Redis"])])
def test_a_guessed_discard_retires_a_firm_choice_only_with_a_farewell(talk, words, held):
    talk.decide("Redis")
    hear(talk, words, "Understood.", Event(Tipo.DISCARD, words, words, "Redis"))
    assert talk.held() == held


def test_too_as_a_complaint_adds_nothing(talk):
    talk.decide("Vue")
    talk.decide("Svelte", "It is too heavy so use Svelte")
    assert talk.held() == ["Svelte"]


@pytest.mark.parametrize(
    "asked, reply, said, subject",
    [
        ("Should we add underfloor heating?", "It would raise the floor.", "Nah, skip that.", "underfloor heating"),
        ("¿Y si uso Firebase?", "Se puede, pero tiene su coste.", "Entonces olvídalo.", "Firebase"),
    ],
)
def test_a_discard_can_point_at_the_users_own_question(talk, asked, reply, said, subject):
    talk.memory.log.record([Turn(asked, reply), Turn(said, "Fine.")])
    assert talk.ruled_out() == [subject]


def test_pushing_back_on_drift_repeats_the_discard(talk):
    talk.drop("TikTok")
    talk.memory.log.record([Turn("¿Cómo lo anuncio?", "Sube trucos a TikTok."), Turn("No, descarta eso.", "Vale.")])
    assert talk.ruled_out() == ["TikTok"]


def test_accepting_one_thing_instead_of_another(talk):
    talk.decide("CSV")
    talk.memory.log.record([Turn("It is slow.", "I suggest Parquet instead of CSV."), Turn("Yes, do that.", "Done.")])
    assert "Parquet" in talk.held()
    assert talk.ruled_out() == ["CSV"]


def test_a_complaint_and_then_an_accepted_offer(talk):
    talk.decide("Quillboard", guess=True)
    talk.memory.log.record([Turn("Is it me? Quillboard keeps crashing.", "I suggest Zorp."), Turn("Yes, do that.")])
    assert talk.held() == ["Zorp"]
