import threading

import pytest

from bitacorista_tui.console.drawing import excerpt
from bitacorista_tui.console.panes.search import parse_query
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import clipboard
from tests.console.conftest import POSTGRES, REACT, REDIS, say

AWKWARD = "[/tmp] [bold]x List<T> {0} &#13; :smile:"


async def test_selecting_an_entry_shows_it_in_every_pane(browser, shop):
    async with browser(shop, (120, 30)) as person:
        await person.press("G", "k")
        assert person.highlighted() == "Drop React, too complex"
        assert "Because   too complex" in person.sees("#detail")
        assert "◂ instead of ✓ E001 Vue" in person.sees("#graph")
        assert "✓ E001 Vue   ✗ E002 React" in person.sees("#chat")
        assert "• Vite" in person.sees("#chat")
        await person.press("enter")
        assert "created as" in person.sees("#detail")


async def test_an_alert_is_under_its_reply_and_one_key_copies_a_correction(browser, shop, copied):
    async with browser(shop) as person:
        assert "⚠ React was ruled out at 1: too complex" in person.sees("#chat")
        await person.press("Y", "G", "!", "enter")
        assert copied == [shop.guard.correction(shop.guard.alerts()[0])]
        assert "React for this form" in person.highlighted()
        assert person.app.browser.discards.list.current.number == REACT


async def test_with_no_clipboard_the_terminal_is_asked_and_nothing_claims_success(browser, shop, monkeypatch):
    monkeypatch.setattr(clipboard, "copy", lambda text: False)
    async with browser(shop) as person:
        await person.press("y")
        assert person.app.clipboard == shop.recall.resumen().text
        assert "your terminal was asked" in person.sees()
        assert "opied" not in person.sees()


async def test_what_another_process_writes_appears(browser, shop, run):
    async with browser(shop) as person:
        run("--db", shop.path, "process", "--user", "We decided to use Svelte.")
        await person.sees_soon("E011 Svelte")


async def test_a_reader_who_has_scrolled_up_stays_put_and_is_told_of_news(browser, shop):
    async with browser(shop, (80, 24)) as person:
        await person.press("1", "g")
        say(shop, "One more thing.", "Yes?")
        await person.sees_soon("1 new")
        assert "We decided" in person.sees("#chat")
        await person.press("G")
        assert "One more thing" in person.sees("#chat")


async def test_a_long_reply_is_folded_and_can_be_read_to_its_end(browser, memory):
    say(memory, "Count.", "\n".join(f"row {number}" for number in range(40)))
    async with browser(memory, (80, 24)) as person:
        await person.press("1")
        assert "Count." in person.sees()
        assert "row 39" not in person.sees()
        await person.press("enter", ["j" * 14])
        assert "row 39" in person.sees()


async def test_a_long_log_is_read_only_near_the_screen(browser, memory, monkeypatch):
    memory.log.record(Turn(None, f"reply {number}") for number in range(1, 2001))
    memory.upkeep.delete_exchange(2)
    read, select = [], memory.store.exchanges._select
    monkeypatch.setattr(memory.store.exchanges, "_select", lambda *query: read.extend(rows := select(*query)) or rows)
    async with browser(memory) as person:
        assert "reply 2000" in person.sees()
        await person.press("1", "pageup", "g", "j")
        assert "exchange 3" in person.sees()
        assert len({exchange.n for exchange in read}) < 200


async def test_search_previews_as_you_type_and_jumps(browser, shop):
    async with browser(shop) as person:
        await person.press("/", ["kilns"])
        assert "by keyword only" in person.sees("#search")
        assert "Kilns fire" in person.sees("#chat")
        await person.press("enter")
        assert person.app.browser.pane is person.app.browser.chat
        await person.press("/", ["mysql state:obsolete"], "ctrl+t")
        assert "replaced by E005 Postgres" in person.sees("#search")
        await person.press(["x"])
        assert "Unknown state" in person.sees("#search")


async def test_enter_typed_before_the_hits_arrive_still_jumps(browser, shop):
    async with browser(shop) as person:
        await person.press("/", "ctrl+t", ["postgres"], "enter")
        assert person.app.browser.entries.list.current.number == POSTGRES


async def test_search_goes_by_meaning_once_the_console_has_indexed(browser, shop, model):
    async with browser(shop, live=True) as person:
        await person.wait()
        assert shop.search.status().waiting < 3  # episodes may follow
        await person.press("/", "ctrl+t", ["framework"])
        assert "We decided to use Vue" in person.sees("#search")
        assert "keyword" not in person.sees("#search")


@pytest.mark.parametrize(
    ("typed", "words", "filters"),
    [
        ("cache Tipo:decision de:IA", "cache", {"tipo": "decision", "speaker": "assistant"}),
        ("https://a.b c++ tag:", "https://a.b c++", {}),
        ("since:1d x", "x", {"since": 13_600}),
    ],
)
def test_filters_are_told_from_words(typed, words, filters):
    assert parse_query(typed, 100_000) == (words, filters)


async def test_peoples_words_are_shown_as_typed_everywhere(browser, memory):
    memory.sessions.start(AWKWARD)
    say(
        memory, f"{AWKWARD} \x1b[31m\x07", f"{AWKWARD} \x1b]0;x\x07", ("discard", AWKWARD, AWKWARD, AWKWARD, "inferido")
    )
    async with browser(memory, (240, 50)) as person:
        assert person.sees("#chat").count(AWKWARD) == 4
        assert all(AWKWARD in person.sees(pane) for pane in ("#entries", "#discards", "#detail"))
        for keys in (["r"], ["x"], ["e"], ["b"], ["c"], ["p"], ["o"], ["v"], ["/", ["tmp"]]):
            await person.press("escape", "escape", "2", *keys)
            assert "[/tmp] [bold]x" in person.sees()
            assert not {"\x1b", "\x07", "\r"} & set(person.sees())
            await person.press("escape")


async def test_the_mouse_selects_scrolls_and_presses_keys(browser, shop):
    async with browser(shop) as person:
        await person.pilot.click("#discards Rows", offset=(5, 4))
        await person.wait()
        assert person.app.browser.detail.entry.number == REACT
        await person.pilot.click("Header", offset=(100, 0))
        await person.wait()
        assert "These conflict" in person.sees()
        await person.pilot.click("Footer", offset=(2, 0))
        await person.wait()
        assert "Kept E007 over E006" in person.sees()


async def test_any_pane_zooms_and_tab_moves_the_zoom(browser, shop):
    async with browser(shop, (80, 24)) as person:
        await person.press("1", "z")
        for title in ("Chat", "Entries", "Discards", "E002", "Graph"):
            assert person.sees().splitlines()[1].startswith(f"╭─ {title}")
            assert person.sees().splitlines()[1].count("╭") == 1
            await person.press("tab")
        await person.press("escape")
        assert person.sees().splitlines()[1].count("╭") == 2


async def test_the_switcher_narrows_to_a_session_and_opens_a_namespace(browser, shop):
    with Memory.find(namespace="recipes") as recipes:
        say(recipes, "Less salt.", "Noted.")
    async with browser(shop) as person:
        await person.press("o", ["stack"], "enter")
        assert "shop · The stack" in person.sees()
        assert "Stripe" not in person.sees()
        await person.press("o", ["recipes"], "enter")
        assert "Less salt." in person.sees()
        await person.press("o", ["shop"], "enter", "1")
        assert "address form" in person.sees()


async def test_a_kept_block_has_the_last_verdict_before_a_switch(browser, shop, project):
    with Memory.find(namespace="recipes") as recipes:
        say(recipes, "Less salt.", "Noted.")
    shop.blocks.write(str(agents := project / "AGENTS.md"), keep=True)
    async with browser(shop) as person:
        await person.press("c", "o", ["recipes"], "enter")
        assert "Redis" in agents.read_text(encoding="utf-8")


async def test_an_unnamed_session_goes_by_its_opening_words(browser, memory):
    say(memory, "Less salt in the bread.", "Noted.")
    async with browser(memory) as person:
        await person.press("o", ["salt"], "enter")
        assert "shop · Less salt in the bread." in person.sees("Header")


async def test_search_leaves_the_backlog_to_the_background_and_says_so(browser, shop, model):
    async with browser(shop) as person:
        await person.press("/", ["kilns"])
        assert "partly by keyword" in person.sees("#search")
        assert shop.search.vector(POSTGRES) is None


async def test_with_no_model_an_empty_search_says_how_to_get_one(browser, shop):
    async with browser(shop) as person:
        await person.press("/", ["zeppelin"])
        assert "To search by meaning" in person.sees("#search")


async def test_a_slow_search_says_that_it_is_under_way(browser, shop, monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(shop.search, "find", lambda *query, **filters: done.wait(20) and [])
    async with browser(shop) as person:
        await person.press("/")
        await person.pilot.press("k")
        await person.sees_soon("searching…")
        done.set()
        await person.sees_soon("0 hits")


async def test_hits_keep_up_with_the_memory(browser, shop):
    async with browser(shop) as person:
        await person.press("/", "ctrl+t", "ctrl+t", ["kilns"], "enter")
        await person.press("delete", "enter", "/")
        assert "Kilns fire" not in person.sees("#search")
        say(shop, "The kilns are electric.", "Noted.")
        await person.sees_soon("electric")
        await person.wait()
        assert "electric" in person.sees("#search")


async def test_new_entries_stay_in_view_when_the_pane_is_resized(browser, shop):
    async with browser(shop, (80, 24)) as person:
        for number in range(12):
            shop.entries.add("idea", f"Idea {number}")
        await person.sees_soon("Idea 11")
        await person.pilot.resize_terminal(80, 30)
        await person.wait()
        assert "Idea 11" in person.sees("#entries")
        assert person.app.browser.entries.list.current.number == REDIS


async def test_pasted_terminal_output_loses_its_colour_codes(browser, memory):
    say(memory, "It says \x1b[1;31mFAILED\x1b[0m again", "So \x1b[32mfix\x1b[m it")
    async with browser(memory) as person:
        await person.paste("now \x1b[32mPASSED\x1b[0m")
        assert all(words in person.sees("#chat") for words in ("says FAILED again", "So fix it", "now PASSED"))


def test_an_excerpt_ends_at_a_word():
    assert excerpt("the project makes sense", [], 2, 14) == "the project …"
    assert excerpt("x" * 40, [], 2, 14) == "x" * 14 + " …"


async def test_search_goes_by_id_file_and_time_and_dates_its_hits(browser, shop):
    turn = Turn("rename the kiln field", "I renamed it.", conversation="c", title="Kilns", files=("api/kiln.py",))
    shop.log.record([turn])
    async with browser(shop) as person:
        await person.press("/", ["e5"])
        assert all(words in person.sees("#search") for words in ("Move to Postgres", "2026-11-29", "1 hit"))
        await person.press("ctrl+u", ["file:kiln.py"])
        assert "rename the kiln field" in person.sees("#search")
        await person.press("ctrl+u", ["where did we leave off?"])
        assert "api/kiln.py" in person.sees("#search")


async def test_a_memory_that_was_left_is_not_followed_by_a_late_answer(console, shop):
    async with console(shop) as person:
        background = person.pilot.app.background
        background.close()
        background.follow()
        was_following = background.is_following
        background.unfollow()
        assert not was_following
