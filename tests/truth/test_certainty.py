"""What may confirm, retire and ban."""

import pytest

from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Ending, Origin, Tipo, Voice

YEAR_2100 = 4_102_444_800


def distil(memory, tipo, says, subject=None, *, at=None, **more):
    exchange = memory.log.get(at) if at else memory.log.process(says, detecting=False).exchange
    with memory.action("distil", Origin.LLM):
        return memory.notes.distilled(Event(tipo, exchange.user, says, subject, inferred=False), exchange, **more)


def test_a_guess_that_replaces_a_guess_bans_nothing(talk):
    talk.decide("Vue", guess=True), talk.decide("Svelte", "Use Svelte instead", guess=True)
    assert (talk.held(), talk.ruled_out(), talk.reply("Use Vue.")) == (["Svelte"], [], [])
    assert [entry.estado for entry in talk.memory.entries.many([1, 2])] == ["OBSOLETO", "INFERIDO"]


def test_a_guessed_discard_does_not_ban_what_is_firm(talk):
    talk.decide("Redis"), talk.drop("Redis", guess=True)
    assert (talk.held(), talk.conflicts(), talk.reply("Use Redis.")) == (["Redis"], [("Redis", "Redis")], [])


def test_a_quotation_with_no_subject_bans_nothing_even_when_confirmed(talk):
    (entry,) = talk.note(Event(Tipo.DISCARD, "no need for Redis there", "No need for Redis there"))
    assert talk.ruled_out() == []
    talk.memory.review.confirm(entry.id)
    assert talk.reply("Use Redis.") == []


@pytest.mark.parametrize("voice, states", [(Voice.RELAYED, ["FIRME", "INFERIDO"]), (Voice.FOREIGN, ["FIRME"])])
def test_only_the_persons_own_words_confirm(talk, voice, states):
    talk.say("We decided to use Vue.")
    talk.memory.log.record([Turn("We decided to use Svelte.", voice=voice)])
    assert [entry.estado for entry in talk.memory.entries.matching()] == states


@pytest.mark.parametrize("when", [{"dated": False}, {"timestamp": YEAR_2100}])
def test_a_turn_of_unknown_or_future_time_is_a_guess_in_conflict(talk, when):
    talk.say("We decided to use Postgres.")
    talk.memory.log.record([Turn("We decided to drop Postgres.", conversation="old", **when)])
    assert [entry.estado for entry in talk.memory.entries.matching()] == ["FIRME", "INFERIDO"]
    assert (len(talk.conflicts()), talk.reply("Use Postgres.")) == (1, [])


def test_an_undated_conversation_still_follows_its_own_order(talk):
    turns = [Turn(f"We decided to use {name}.", conversation="old", dated=False) for name in ("Vue", "Svelte")]
    talk.memory.log.record(turns)
    assert (talk.held(), talk.ruled_out()) == (["Svelte"], ["Vue"])


def test_a_future_date_yields_to_what_is_said_next(talk):
    talk.decide("Vue", at=YEAR_2100), talk.decide("Svelte")
    assert (talk.held(), talk.reply("Use Vue.")) == (["Svelte"], ["Vue"])


def test_a_rewound_discard_is_not_guarded(talk):
    talk.memory.log.record([Turn("We decided to drop React.", "Fine.", rewound=True)])
    assert talk.reply("Use React.") == []


def test_a_projects_own_rule_beats_a_personal_one_whenever_it_was_said(talk):
    talk.decide("Vue", at=1000)
    talk.memory.notes.state(Event(Tipo.DECISION, "", "Use Svelte", "Svelte", inferred=False), Origin.EVERYWHERE)
    assert (talk.held(), talk.ruled_out()) == (["Vue"], [])


def test_a_distilled_discard_warns_by_its_aliases(memory):
    distil(memory, Tipo.DISCARD, "No Firebase.", "Firebase", aliases="hosted sign-in\nGoogle auth service")
    replies = {
        "I'd hand this to a hosted service for sign-in.": [False],
        "We could let Google take care of sign-in.": [False],
        "Since we left Firebase out, I'll write the sign-in service myself.": [],
        "The sign-in page now has a link to Google.": [],
    }
    assert {text: [alert.confirmed for alert in memory.guard.check(text)] for text in replies} == replies


def test_a_distilled_fact_joins_a_confirmed_entry_and_only_disputes_one(talk):
    talk.say("We decided to drop Redis.")
    assert distil(talk.memory, Tipo.DISCARD, "No Redis.", "Redis", at=1, aliases="memory cache") == 1
    joined = talk.memory.entries.get(1)
    assert (joined.estado, joined.origin, joined.aliases) == ("DESCARTADO", "detector", "memory cache")
    distil(talk.memory, Tipo.DECISION, "Redis holds the sessions.", "Redis", replaces=[1])
    assert (talk.ruled_out(), len(talk.conflicts())) == (["Redis"], 1)


def test_distilling_spares_verdicts(talk):
    talk.say("We decided to use Vue.")
    talk.memory.review.dismiss(1)
    assert distil(talk.memory, Tipo.DECISION, "The front end is Vue.", "Vue", at=1) is None
    tagged, loose = (talk.decide(name, guess=True) for name in ("Stripe", "Sentry"))
    talk.memory.entries.tag(tagged.id, ["pay"])
    with talk.memory.action("distil", Origin.LLM):
        assert talk.memory.notes.withdraw_guesses([1, 2, 3]) == [loose.number]
    talk.memory.review.undo()
    assert talk.held() == ["Stripe", "Sentry"]


@pytest.mark.parametrize("grant, ending", [(True, "forgotten"), (False, None)])
def test_an_agent_can_only_ask_to_forget_what_is_confirmed(talk, grant, ending):
    firm, guess = talk.drop("React"), talk.drop("Redis", guess=True)
    endings = [talk.memory.facts.retire(one.id, Ending.FORGOTTEN, Origin.AGENT).ending for one in (firm, guess)]
    assert (endings, talk.memory.review.requests()) == ([None, "forgotten"], [(firm, "forgotten")])
    assert talk.memory.review.answer(firm.id, grant=grant).ending == ending
    assert talk.memory.review.requests() == []


def test_several_verdicts_are_one_step(talk):
    memory, review = talk.memory, talk.memory.review
    numbers = [talk.decide(name, guess=True).number for name in ("Stripe", "Sentry")]
    for verdict, state in ((review.confirm, "FIRME"), (review.dismiss, "OBSOLETO")):
        with memory.action("review"):
            assert [verdict(number).estado for number in numbers] == [state, state]
        assert memory.store.entries.is_touched(numbers[0])
        review.undo()
        after = [(memory.entries.get(n).estado, memory.store.entries.is_touched(n)) for n in numbers]
        assert after == [("INFERIDO", False)] * 2


def test_pinning_confirms(talk):
    pinned = talk.memory.review.pin(talk.decide("Vue", guess=True).id)
    assert (pinned.estado, bool(pinned.pinned)) == ("FIRME", True)
    assert not talk.memory.review.unpin(pinned.id).pinned


def test_add_needs_no_flags(ask, run):
    texts = ["We use Vue", "Drop Redis, it costs too much", "Always write commits in English", "Use Svelte"]
    assert [(row["tipo"], row["estado"]) for row in (ask("add", text) for text in texts)] == [
        ("DECISIÓN", "FIRME"),
        ("DESCARTE", "DESCARTADO"),
        ("PREFERENCIA", "FIRME"),
        ("DECISIÓN", "FIRME"),
    ]
    assert sorted(row["subject"] for row in ask("descartes")) == ["Redis", "Vue"]
    assert "missing.diff" in run("check", "missing.diff", code=1).stderr


def test_keeping_a_quotation_makes_no_ban(talk):
    kept = talk.memory.review.confirm_as_shown(talk.drop("EU", guess=True).id)
    assert (kept.estado, kept.subject, talk.ruled_out()) == ("FIRME", None, [])
