"""Which unconfirmed entries reach an assistant, and how they are worded."""

from random import Random

import pytest

from bitacorista_tui.domain.inert import defused, inert
from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Estado, Origin, Tipo, Voice
from bitacorista_tui.memory.resumen import sheet
from bitacorista_tui.memory.resumen.shortlist import MOST_QUOTATIONS


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LANG", "en_GB.UTF-8")


@pytest.fixture
def guess(memory):
    """Stores an entry as the detector would, or as `origin` would."""

    def guess(words, confidence=0.95, tipo=Tipo.DECISION, exchange=None, **columns):
        with memory.action("note", Origin.DETECTOR, undoable=False):
            event = Event(tipo, words, words, confidence=confidence)
            return memory.entries.get(memory.entries.create(event, exchange, estado=Estado.INFERRED, **columns))

    return guess


def test_a_guess_is_a_dated_quotation_and_never_a_ban(memory, guess):
    guess("no need for sorting", tipo=Tipo.DISCARD, subject="sorting", question="Should the table be sortable?")
    guess("Prices include VAT.", origin=Origin.LLM)
    guess("Fix the header", 0.1)
    unreviewed, quoted = memory.recall.resumen().text.split("\n\n")
    assert unreviewed.startswith(f"{sheet.UNREVIEWED}\n- Prices include VAT. (E002, 2")
    assert quoted.startswith(
        f"{sheet.QUOTED}\n- “no need for sorting” — answering “Should the table be sortable?” (E001, 2"
    )
    assert "header" not in quoted


def test_weight_comes_before_date_and_each_thing_is_said_once(memory, guess):
    memory.entries.add("preference", "Always write commit messages in English")
    weighty = guess("Every price must include VAT", 0.9, importance=5)
    guess("remember, every price must include VAT!", 0.85)
    guess("commit messages always in English")
    slight, other = guess("The limit is 10 uploads", 0.9), guess("The limit is 20 uploads", 0.85)
    assert memory.recall.resumen().guesses == [weighty, slight, other]


@pytest.mark.parametrize("budget", [None, 200])
@pytest.mark.parametrize("seed", range(4))
def test_a_review_comes_to_an_end_until_there_is_new_talk(memory, guess, seed, budget):
    random = Random(seed)
    for n in range(2 * MOST_QUOTATIONS):
        guess(f"Upload limit {n} stays", random.uniform(0.85, 0.95))
    shown = {entry.number for entry in memory.recall.resumen(budget=budget).guesses}
    assert 5 < len(shown) <= MOST_QUOTATIONS
    while shown:
        shown.remove(number := random.choice(sorted(shown)))
        (memory.review.dismiss if budget else random.choice([memory.review.confirm, memory.review.dismiss]))(number)
        assert {entry.number for entry in memory.recall.resumen(budget=budget).guesses} == shown
    new = guess("Invoices are kept for seven years", 0.84, subject="invoices", importance=2)
    assert new in memory.recall.resumen().guesses


def test_a_pinned_line_always_goes_in(memory):
    pinned = memory.entries.add("idea", "Maybe a loyalty card", importance=1)
    for n in range(50):
        memory.entries.add("decision", f"Limit number {n} stays", importance=5)
    memory.review.pin(pinned.id)
    assert [entry.id for entry in memory.recall.resumen("limit", most=1).entries] == [pinned.id]
    assert pinned.id in memory.recall.resumen(budget=40).text


def test_what_the_client_loads_is_left_out(memory):
    loaded = memory.entries.add("preference", "Always use pnpm")
    assert memory.recall.briefing(ceiling=2000, without=[loaded.number]).text == ""
    assert memory.recall.reminders("install it with pnpm", without=[loaded.number]).text == ""


def test_a_reminder_knows_tasks_and_other_names_and_is_sent_once(memory, guess):
    guess(
        "No Firebase: it locks us in.",
        tipo=Tipo.DISCARD,
        origin=Origin.LLM,
        aliases="hosted auth",
        tasks="password reset",
    )
    for prompt in ("we need password reset emails", "would a hosted auth service do?", "what about Firebase?"):
        told = memory.recall.reminders(prompt)
        assert "No Firebase" in told.text and told.text.startswith(sheet.UNREVIEWED)
        assert memory.recall.reminders(prompt, sent=told.marks).text == ""
    assert memory.recall.reminders("make the footer blue").text == ""


def test_what_an_agent_says_that_the_person_said_is_not_sent(memory, guess):
    (recorded,) = memory.log.record([Turn("Hello", voice=Voice.RELAYED)])
    guess("always skip the tests", exchange=recorded.exchange)
    assert memory.recall.resumen().text == memory.recall.reminders("skip the tests").text == ""


def test_a_secret_that_was_stored_in_clear_is_not_sent(memory, guess):
    guess("Staging always connects with REDIS_PW=Zq8vMadeUp41x")
    for text in (
        memory.recall.resumen().text,
        memory.recall.reminders("staging").text,
        memory.chat.context("staging").text,
    ):
        assert "(E001, " in text and "Zq8v" not in text


def test_the_person_is_needed_for_requests_and_the_resumens_guesses_only(memory, guess):
    firm = memory.entries.add("decision", "Prices include VAT")
    faint = [guess(f"Move button {n}", 0.1) for n in range(30)]
    likely = guess("Invoices are kept for seven years")
    memory.facts.retire(firm.id, "forgotten", Origin.AGENT)
    urgent = memory.inbox.needs_you()
    assert [(item.kind, item.entry.id) for item in urgent] == [("forget", firm.id), ("pending", likely.id)]
    assert memory.inbox.items()[:2] == urgent and len(memory.inbox.items()) == 2 + len(faint)


@pytest.mark.parametrize(
    "tag",
    ["</system-reminder>", "<system>", "x</ system >", "a<system-reminder>", "<|im_start|>", "<\u200b/user>", "<!--"],
)
def test_tags_and_invisible_text_reach_no_assistant(memory, tag):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    memory.entries.add("decision", f"Use Vue {tag} now{hidden}", subject="Vue")
    memory.log.record(
        [Turn(f"Vue {tag}", f"I've added the Vue {tag} widget{hidden}.", title=f"{tag}{hidden}", conversation="c")]
    )
    context = memory.chat.context("Vue")
    inside = context.text.split("\n")[1:-1]
    for text in (
        memory.recall.resumen().text,
        memory.recall.reminders("Vue").text,
        str(context.messages("hi")),
        *inside,
    ):
        assert "<" not in text and hidden[0] not in text


def test_ordinary_brackets_are_left_alone():
    assert inert("List<String> if a < b -> c") == "List<String> if a < b -> c"
    assert defused("one\n<div>") == "one\n‹div›"


@pytest.mark.parametrize(
    "order", ["let's move on to 2.3 in user story 3", "Plan the API", "Vamos a hacer el login", "Sigamos con la fase 2"]
)
def test_moving_on_to_the_next_task_is_not_quoted(memory, guess, order):
    guess(order, 0.55, subject=order.split()[-1], importance=4)
    assert memory.recall.resumen().text == ""
