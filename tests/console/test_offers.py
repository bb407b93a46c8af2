"""What the first screen offers, and what reaches beyond one project."""

from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.reconcile import rescan
from tests.capture.test_whose_and_when import story, write
from tests.console.conftest import VUE, say
from tests.follow.conftest import at, git  # noqa: F401


async def test_the_first_run_offers_the_rules_in_agents_md(console, project):
    (project / "AGENTS.md").write_text("# Rules\n\n- Always write the tests before the code.\n", encoding="utf-8")
    with Memory.find() as memory:
        async with console(memory, (80, 24)) as person:
            assert "Add the rules in AGENTS.md" in person.sees()
            await person.press("M")
            assert ("Always write the tests" in person.sees("#box"), memory.exists) == (True, False)
            await person.press("enter")
            assert "✓ Always write the tests" in person.sees("#resumen")
            assert "Add the rules" not in person.sees()


async def test_committed_transcripts_are_trusted_with_one_key(console, memory, project, git):  # noqa: F811
    write(project / ".specstory/history/2025-01-01-chat.md", story("We decided to use Vue."))
    git(project, "init")
    git(project, "add", ".")
    memory.capture.take(memory.capture.discover())
    async with console(memory) as person:
        assert ("A Trust 1 transcript" in person.sees(), "Vue" in person.sees("#resumen")) == (True, False)
        await person.press("A")
        assert ("A Trust" in person.sees(), "Vue" in person.sees("#resumen")) == (False, True)


async def test_a_memory_of_the_first_release_is_offered_a_rescan(console, memory):
    memory.log.process("We decided to use Vue.", detecting=False)
    memory.store.set_meta(rescan.DUE, "1")
    async with console(memory) as person:
        assert "R Redo" in person.sees()
        await person.press("R")
        assert ("R Redo" in person.sees(), "Vue" in person.sees("#resumen")) == (False, True)


async def test_one_key_makes_a_preference_hold_everywhere_or_only_here(console, at, tmp_path):  # noqa: F811
    with at(tmp_path / "shop") as shop, at(tmp_path / "blog") as blog:
        shop.entries.add("preference", "Answer briefly")
        async with console(shop) as person:
            await person.press("W")
            assert "in all your projects" in person.sees("#source")
            blog.refresh()
            assert "Answer briefly" in blog.recall.resumen().text
            await person.press("W")
            blog.refresh()
            assert "Answer briefly" not in blog.recall.resumen().text


async def test_a_preference_said_in_two_projects_is_offered_for_all(console, at, tmp_path):  # noqa: F811
    with at(tmp_path / "shop") as shop, at(tmp_path / "blog") as blog:
        entry, _ = (memory.entries.add("preference", "Answer briefly") for memory in (shop, blog))
        async with console(shop) as person:
            assert "H 1 preference also came up in another project" in person.sees()
            await person.press("H")
            await person.press("enter")
            assert shop.everywhere.holds(entry)


async def test_the_switcher_lists_projects_and_search_covers_them_all(console, at, tmp_path):  # noqa: F811
    with at(tmp_path / "shop") as shop, at(tmp_path / "bakery") as bakery:
        say(shop, "Glaze twice.", "Noted.")
        say(bakery, "Less salt in the bread.", "Noted.")
        async with console(shop) as person:
            await person.press("/", ["salt"], *["ctrl+t"] * 4)
            assert all(words in person.sees("#search") for words in ("all projects", "bakery", "Less salt"))
            assert "Less salt" not in person.sees("#chat")
            await person.press("enter")
            assert ("bakery" in person.sees("Header"), "Less salt" in person.sees("#chat")) == (True, True)
            await person.press("o", ["shop"], "enter")
            assert "Glaze twice" in person.sees("#left-off")


async def test_an_agents_request_to_forget_is_answered_in_review(console, shop):
    shop.review.end(VUE, "forgotten", origin="agent")
    async with console(shop, (80, 24)) as person:
        await person.press("r")
        assert "An agent asks to forget this" in person.sees()
        assert "c forget it  d keep it" in person.sees()
        await person.press("d")
        assert (shop.entries.get(VUE).ending, shop.review.requests()) == (None, [])
        await person.press("u", "g", "c")
        assert shop.entries.get(VUE).ending == "forgotten"
