from tests.console.conftest import BACKUPS, MYSQL, PAYPAL, PNPM, POSTGRES, REACT, REDIS, STRIPE, TAILWIND, VUE, say


def estado(memory, number):
    return memory.entries.get(number).estado


async def test_the_footer_keys_work_from_the_moment_it_opens(browser, shop, copied):
    async with browser(shop, (80, 24)) as person:
        assert "esc back  c confirm  d dismiss  x rule out  u undo  / search" in person.sees()
        await person.press("c")
        assert estado(shop, REDIS) == "DESCARTADO"
        await person.press("u")
        assert estado(shop, REDIS) == "INFERIDO"
        await person.press("y")
        assert copied == [shop.recall.resumen().text]
        assert "Copied the resumen" in person.sees()
        await person.press("?")
        assert "Dismiss it: noted by mistake" in person.sees()


async def test_a_reason_typed_ahead_reaches_the_dialog_and_runs_no_action(browser, shop):
    async with browser(shop) as person:
        await person.press("j", "x", ["ugly, dated, quirky"], "enter", "j", "c")
        assert (estado(shop, TAILWIND), shop.entries.get(TAILWIND).reason) == ("DESCARTADO", "ugly, dated, quirky")
        assert estado(shop, PNPM) == "FIRME"
        assert "ugly, dated, quirky" in person.sees("#discards")


async def test_marked_entries_are_confirmed_and_undone_together(browser, shop):
    async with browser(shop) as person:
        await person.press("j", "space", "space")
        assert "2 marked" in person.sees()
        await person.press("c")
        assert [estado(shop, number) for number in (TAILWIND, PNPM, PAYPAL)] == ["FIRME", "FIRME", "INFERIDO"]
        await person.press("u")
        assert {estado(shop, TAILWIND), estado(shop, PNPM)} == {"INFERIDO"}


async def test_a_dismissed_entry_leaves_the_list_and_can_be_found_and_restored(browser, shop):
    async with browser(shop) as person:
        await person.press("j", "d")
        assert "Tailwind" not in person.sees("#entries")
        await person.press(["fffff"], "b", "enter")
        assert shop.entries.get(TAILWIND).ending is None


async def test_editing_and_changing_the_type(browser, shop):
    async with browser(shop) as person:
        await person.press("j", "e", ["!"], "tab", "tab", ["quick"], "tab", ["UI, #css"], "tab", "right", "enter")
        await person.press("t", ["prefer"], "enter")
        entry = shop.entries.get(TAILWIND)
        assert (entry.resumen, entry.reason, entry.tags) == ("Tailwind, probably!", "quick", ("css", "ui"))
        assert (entry.importance, entry.tipo) == (4, "PREFERENCIA")


async def test_a_form_that_is_refused_says_why_and_keeps_what_was_typed(browser, shop):
    async with browser(shop) as person:
        await person.press("a", "tab", "tab", ["kilns"], "enter")
        assert "An entry needs some text" in person.sees()
        assert "kilns" in person.sees("#box")


async def test_merging_shows_both_side_by_side(browser, shop):
    async with browser(shop) as person:
        await person.press("j", "m", ["vue"], "enter")
        assert any("E001" in line and "E009" in line and "unconfirmed" in line for line in person.sees().splitlines())
        await person.press([" with Tailwind"], "enter")
        merged = shop.entries.get(shop.entries.get(VUE).successor)
        assert merged.resumen == "We decided to use Vue with Tailwind"
        assert merged.id in person.sees("#detail")


async def test_a_discard_is_re_evaluated_and_brought_back(browser, shop):
    async with browser(shop) as person:
        await person.press("3", "G", "b")
        assert "too complex" in person.sees("#box")
        await person.press("enter")
        assert not shop.entries.get(REACT).ruled_out
        assert "React" not in person.sees("#discards")


async def test_missed_words_become_an_entry_that_cites_their_exchange(browser, shop):
    async with browser(shop) as person:
        await person.select(PNPM)
        await person.press("k", "1", "a", "enter", "enter")
        entry = shop.entries.matching(1)[0]
        assert (entry.resumen, entry.exchange, entry.estado) == ("Kilns fire on Fridays.", 6, "FIRME")
        assert entry.id in person.sees("#chat")


async def test_linking_and_unlinking_by_keyboard(browser, shop):
    async with browser(shop) as person:
        await person.press("j", "L", ["E1"], "enter", ["supports"], "enter")
        assert [entry.number for entry in shop.graph.evidence(VUE).supports] == [TAILWIND]
        await person.press("4", "j", "U")
        assert shop.graph.evidence(VUE).supports == []


async def test_the_enlarged_graph_has_what_points_in_on_the_left(browser, shop):
    async with browser(shop) as person:
        await person.select(POSTGRES)
        await person.press("v")
        middle = next(line for line in person.sees().splitlines() if "─▶│" in line)
        assert middle.index("E004") < middle.index("E005") < middle.index("E003")
        assert "○ E003 MySQL → ✓ E005 Postgres" in person.sees()
        assert "2 entries within 3 edges" in person.sees()
        await person.press("left", "enter")
        assert person.app.browser.graph.root.number == BACKUPS
        await person.press("right", "enter", "right", "enter")
        assert person.app.browser.graph.root.number == MYSQL


async def test_erasing_asks_first(browser, shop):
    async with browser(shop) as person:
        await person.press("delete", "escape")
        assert shop.entries.many([REDIS])
        await person.press("delete", "enter", "1", "G", "delete", "enter")
        assert not shop.entries.many([REDIS])
        assert "address form" not in person.sees()


async def test_erasing_names_the_copies_that_remain(browser, shop):
    shop.upkeep.backup(None)
    async with browser(shop) as person:
        await person.press("delete", "enter")
        assert "It may still be in the backup" in person.sees()


async def test_the_inbox_leads_with_the_conflict_and_goes_on_by_itself(browser, shop):
    async with browser(shop, (80, 24)) as person:
        await person.press("r")
        assert "These conflict" in person.sees()
        await person.press("2")
        assert (estado(shop, STRIPE), estado(shop, PAYPAL)) == ("FIRME", "OBSOLETO")
        assert "Redis seems dear" in person.highlighted()
        await person.press("s", "c", "d")
        assert [estado(shop, number) for number in (REDIS, TAILWIND, PNPM)] == ["INFERIDO", "FIRME", "OBSOLETO"]
        await person.press("u")
        assert "I like pnpm" in person.sees("#context")
        await person.press("c", "c")
        assert "Nothing awaits review" in person.sees()


async def test_fifty_are_reviewed_with_fifty_keys(browser, memory):
    for number in range(130):
        memory.entries.add("idea", f"Idea {number}", estado="inferido")
    async with browser(memory, (80, 24)) as person:
        await person.press("r", ["s" * 70], ["c" * 50])
        assert memory.inbox.pending_count() == 80
        assert {entry.number for entry in memory.entries.matching(estado="firme")} == set(range(11, 61))


async def test_duplicates_are_merged_or_kept_from_the_inbox(browser, memory):
    for words in ("Ship on Friday", "Release on Friday", "Blue logo", "Logo in blue"):
        memory.entries.add("idea", words)
    memory.graph.link(1, 2, "INFERRED", 0.9)
    memory.graph.link(3, 4, "INFERRED", 0.8)
    async with browser(memory) as person:
        await person.press("r", "m", "enter", "3")
        assert [entry.ending for entry in memory.entries.many([1, 2, 3, 4])] == ["merged", "merged", None, None]
        assert memory.inbox.items() == []


async def test_a_guessed_discard_is_asked_about_in_words_that_cannot_be_misread(browser, shop):
    async with browser(shop, (80, 24)) as person:
        await person.press("r", "s")
        assert "Did you rule this out?" in person.sees()
        assert "c yes  d no  x yes, because…" in person.sees()
        await person.press("x")
        assert "This upholds the discard" in person.sees("#box")
        await person.press("escape", "d")
        assert not shop.entries.get(REDIS).ruled_out


async def test_a_guess_is_as_sure_as_when_it_was_made(browser, shop):
    with shop.action("capture", "detector", undoable=False):
        shop.store.entries.update(REDIS, confidence=0.6)
    for number in range(40):
        shop.log.process(f"Filler {number}", detecting=False)
    async with browser(shop) as person:
        assert "sure" not in person.sees("#detail")
        await person.press("enter")
        assert "60% sure" in person.sees("#detail")


async def test_undo_asks_before_taking_back_what_an_agent_did(browser, shop):
    async with browser(shop) as person:
        await person.press("c")
        noted = shop.entries.add("idea", "Sell gift cards", origin="agent")
        await person.press("u")
        assert "Sell gift cards" in person.sees("#box")
        await person.press("escape")
        assert shop.entries.get(noted.number).ending is None
        await person.press("u", "enter", "u")
        assert (shop.entries.get(noted.number).ending, estado(shop, REDIS)) == ("undone", "INFERIDO")


async def test_with_nothing_to_undo_it_says_so(browser, memory):
    async with browser(memory) as person:
        await person.press("u")
        assert "There is nothing to undo" in person.sees()


async def test_words_taken_from_a_reply_leave_their_markdown_behind(browser, memory):
    say(memory, "Plan?", "## Steps\n- **Glaze before firing**")
    async with browser(memory) as person:
        await person.press("1", "a", ["glaze"], "enter", "enter")
        assert memory.entries.get(1).resumen == "Glaze before firing"
