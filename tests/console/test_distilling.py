"""Distilling from the console, with a stand-in for the person's assistant."""

import json

import pytest

from bitacorista_tui.system import clipboard
from tests.distil.answers import answer, shelf, shelves
from tests.distil.conftest import install, programs, say  # noqa: F401

FACTS = answer(shelf(1), shelf(2))
OFFER = "B Distil: have your own assistant"


@pytest.fixture(autouse=True)
def conversation(say):  # noqa: F811
    say(*shelves(6))


async def test_nothing_is_sent_before_consent_and_then_it_takes_one_key(console, memory, install, say):  # noqa: F811
    last_call = install("claude", json.dumps({"result": FACTS, "usage": {"input_tokens": 800, "output_tokens": 100}}))
    async with console(memory, (80, 24)) as person:
        assert OFFER in person.sees()
        await person.press("B", "enter")
        assert all(words in person.sees() for words in ("Anthropic", "shelf", "Tokens to send", "agree and send"))
        await person.press("escape")
        assert not (last_call() or memory.distil.agreed())
        await person.press("B", "enter")
        await person.press("enter")
        assert "Shelf 1 has a teal label" in person.sees("#resumen")
        assert ("900" in person.sees(), OFFER in person.sees()) == (True, False)
        await person.press(":", ["last run"], "enter")
        assert memory.store.distilled.unreviewed() == []
        say("and the crates are stacked in threes")
        await person.press("B")
        assert "crates" in last_call()["stdin"]


async def test_a_run_shows_its_progress_and_can_be_stopped(console, memory, install):  # noqa: F811
    install("claude", sleep=60)
    memory.distil.agree(memory.distil.readers()[0])
    async with console(memory) as person:
        await person.pilot.press("B")
        await person.sees_soon("Distilling, 0 tokens spent")
        await person.press("N")
        assert (person.app.background.jobs, memory.distil.waiting()) == ([], 6)


async def test_a_reader_that_fails_says_why(console, memory, install):  # noqa: F811
    install("claude", stderr="Something broke", code=1)
    memory.distil.agree(memory.distil.readers()[0])
    async with console(memory, faulty=True) as person:
        await person.press("B")
        assert "Something broke" in person.sees("#box")


async def test_two_keys_carry_a_batch_to_any_chat_and_back(console, memory, copied, monkeypatch):
    monkeypatch.setattr(clipboard, "paste", lambda: copied[-1])
    async with console(memory) as person:
        await person.press(">")
        assert "shelf 6" in copied[0]
        await person.press("<")
        assert "That is still the batch" in person.sees()
        copied.append(f"Here you go:\n```json\n{FACTS}\n```")
        await person.press("<")
        assert "Shelf 2 has a teal label" in person.sees("#resumen")


async def test_with_no_clipboard_the_reply_is_pasted_through_the_terminal(console, memory, monkeypatch):
    monkeypatch.setattr(clipboard, "paste", lambda: None)
    async with console(memory) as person:
        await person.press("B", "enter")
        await person.press("<")
        assert "your terminal's own key" in person.sees()
        await person.paste(FACTS)
        assert "Shelf 2 has a teal label" in person.sees("#resumen")


async def test_a_declined_offer_stays_away(console, memory):
    async with console(memory) as person:
        await person.press("N")
        assert OFFER not in person.sees()
    async with console(memory) as person:
        assert OFFER not in person.sees()
