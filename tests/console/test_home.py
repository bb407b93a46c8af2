"""The first screen: where we left off, and putting the resumen right."""

import re

import pytest

from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.system import settings
from bitacorista_tui.system.times import DAY
from tests.console.conftest import NOON, PNPM, REACT, TAILWIND, VUE, say

SMALL, LARGE = (80, 24), (160, 48)


def guesses(memory):
    return [entry.number for entry in memory.recall.resumen().guesses]


async def select(person, number):
    bullets = person.app.home.resumen.list.rows
    await person.press("g", ["j" * [bullet.entry.number for bullet in bullets].index(number)])


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_it_opens_on_where_we_left_off(console, memory, size):
    reply = "I added the webhook handler.\n\nStill to do: the receipt email is not sent."
    said = {"conversation": "a", "title": "Checkout", "timestamp": NOON - 3 * DAY, "files": ("api/webhook.js",)}
    memory.log.record([Turn("hook up the payments", reply, **said)])
    async with console(memory, size) as person:
        seen = person.sees("#left-off")
        assert all(words in seen for words in ("Checkout", "3 days ago", "added the webhook", "receipt", "webhook.js"))
        await person.press("shift+tab")
        assert "How it ended" in person.sees()
        await person.press("enter")
        assert "hook up the payments" in person.sees("#chat")


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_source_of_the_selected_line_is_beside_it(console, shop, size):
    async with console(shop, size) as person:
        await select(person, PNPM)
        home = person.app.home
        assert home.source.region.x == home.resumen.region.right
        assert (person.highlighted(), "Kilns" in person.sees("#source")) == ("I like pnpm", True)
        await person.press("enter")
        assert person.app.browser.chat.list.cursor == 6
        await person.press("escape")
        assert home.resumen.selection.entry.number == PNPM


async def test_each_line_takes_one_key_even_when_typed_ahead(console, shop, copied):
    first, second, third, *rest = guesses(shop)
    async with console(shop, SMALL) as person:
        assert "c keep  d dismiss  e reword  P pin  C keep all  D dismiss rest  y copy" in person.sees()
        await select(person, first)
        await person.press("c", "d", "P", "D", "y")
        assert [shop.entries.get(number).ending for number in (second, *rest)] == ["dismissed"] * (1 + len(rest))
        assert (shop.entries.get(first).confirmed, shop.entries.get(third).pinned) == (True, True)
        assert (copied, guesses(shop)) == ([shop.recall.resumen().text], [])
        assert "y copy  d dismiss" in person.sees()


async def test_keeping_all_is_one_step(console, shop):
    before = guesses(shop)
    async with console(shop) as person:
        await person.press("C")
        assert guesses(shop) == []
        await person.press("D")
        assert "Every line is confirmed already" in person.sees()
        await person.press("u")
        assert guesses(shop) == before


async def test_a_dismissed_line_is_back_and_selected_after_undo(console, shop):
    async with console(shop) as person:
        await select(person, TAILWIND)
        await person.press("d")
        assert "Tailwind" not in person.sees("#resumen")
        await person.press("u")
        assert person.app.home.resumen.selection.entry.number == TAILWIND


async def test_rewording_replaces_the_words_and_keeps_the_line(console, shop):
    async with console(shop, LARGE) as person:
        await select(person, TAILWIND)
        await person.press("e", ["Styles are in Tailwind"], "enter")
        assert "✓ Styles are in Tailwind" in person.sees("#resumen")
        await select(person, REACT)
        await person.press("e", "end", [" Native"], "enter")
        assert "✗ React Native — too complex" in person.sees("#resumen")
        await person.press("u", "u")
        assert TAILWIND in guesses(shop)


async def test_a_pinned_line_is_starred_until_it_is_unpinned(console, shop):
    async with console(shop, LARGE) as person:
        await select(person, VUE)
        await person.press("P")
        assert "★ We decided to use Vue" in person.sees("#resumen")
        await person.press("P")
        assert "★" not in person.sees()


async def test_one_setting_sends_only_what_is_confirmed(console, shop, copied):
    async with console(shop, LARGE) as person:
        await person.press(":", ["only what is confirmed"], "enter", "y")
        assert "Tailwind" not in person.sees("#resumen") + copied[0]
        assert "to review" not in person.sees("Header")
    assert settings.load().confirmed_only


async def test_the_header_counts_an_alert_only_while_it_is_news(console, shop):
    async with console(shop) as person:
        assert "1 alert" in person.sees("Header")
        await person.press("!", "escape")
        assert "alert" not in person.sees("Header")
    shop.clock = lambda: NOON + 30 * DAY
    async with console(shop) as person:
        assert "alert" not in person.sees("Header")


async def test_the_header_does_not_count_guesses_that_reach_no_assistant(console, memory):
    for number in range(200):
        memory.entries.add("idea", f"Idea {number} about glaze{number}", estado="inferido")
    async with console(memory) as person:
        assert f" {len(guesses(memory))} to review" in person.sees("Header")
        assert len(guesses(memory)) < 100


async def test_a_pane_with_nothing_to_say_takes_no_room_and_is_one_key_away(console, memory):
    say(memory, "Vue. Is it late?", "Yes.", ("decision", "Vue", "Vue", None, "firme"))
    memory.entries.add("question", "Is it late?")
    async with console(memory) as person:
        await person.press("2")
        assert not any(title in person.sees() for title in ("Discards", "Graph", "Search"))
        assert "late" not in person.sees("#entries")
        await person.press("3")
        assert "Nothing is ruled out" in person.sees("#discards")
        await person.press("4")
        assert ("Discards" in person.sees(), "No edges" in person.sees()) == (False, True)
        await person.press("/", ["E2"], "enter")
        assert "Is it late?" in person.sees("#entries")


async def test_english_is_english(console, shop):
    async with console(shop, LARGE) as person:
        seen = person.sees()
        for key in ("2", "f", "enter", "r", "S", "?"):
            await person.press(key)
            seen += person.sees()
        assert re.findall(r"\b(?:firme|inferido|descart|obsoleto|pendiente|alerta|decisión).*", seen.lower()) == []


@pytest.mark.parametrize("keys", [["c"], ["C"], ["P"], ["W"], ["e", "enter"]])
async def test_keeping_a_quotation_bans_nothing_that_it_does_not_show(console, memory, keys):
    words = "we only ship inside the EU, customs is a nightmare"
    exchange = memory.log.process(words, detecting=False).exchange
    with memory.action("capture", "detector", undoable=False):
        memory.notes.take(exchange, [Event(Tipo.DISCARD, words, words, "EU", importance=5)])
    async with console(memory, LARGE) as person:
        assert f"? “{words}”" in person.sees("#resumen")
        await person.press(*keys)
        assert (guesses(memory), memory.entries.ruled_out()) == ([], [])
        assert words in person.sees("#resumen").lower().replace("eu", "EU")
        await person.press("u")
        assert guesses(memory) == [1]
