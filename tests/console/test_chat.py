from pathlib import Path

from bitacorista_tui.system import folders
from tests.agents.conftest import llm  # noqa: F401

TRANSCRIPT = (
    "User: We decided to use Vue.\r\nAssistant: Fine.\r\nUser: Drop React, too complex.\r\nAssistant: Dropped.\r\n"
)


async def test_a_message_of_two_lines_is_recorded_and_its_entries_shown(console, memory):
    async with console(memory) as person:
        await person.press("w", ["We decided to use Vue."], "ctrl+j", ["Drop React, too complex."], "enter")
        assert memory.log.get(1).user == "We decided to use Vue.\nDrop React, too complex."
        assert "✓ E001 Vue   ✗ E002 React" in person.sees("#chat")
        assert person.app.browser.chat.composer.text == ""
        assert "To get replies, choose an LLM" in person.sees()


async def test_a_draft_survives_quitting_without_its_secrets(console, shop):
    key = "sk-ant-api03-" + "aB3xK9mQ2w" * 9
    async with console(shop) as person:
        await person.paste(f"half a thought {key}")
    (draft,) = Path(folders.inside_home("drafts")).iterdir()
    assert key not in draft.read_text(encoding="utf-8")
    async with console(shop) as person:
        await person.press("w")
        assert "half a thought" in person.sees("#chat")
        await person.press("enter")
    assert not draft.exists()


async def test_a_pasted_transcript_is_taken_in_as_one(console, memory):
    async with console(memory) as person:
        await person.paste(TRANSCRIPT)
        assert "looks like a transcript" in person.sees()
        await person.press("enter")
        assert [exchange.assistant for exchange in memory.log.every()] == ["Fine.", "Dropped."]
        assert "Took in 2 exchanges" in person.sees()


async def test_a_pasted_transcript_can_stay_a_message(console, memory):
    async with console(memory) as person:
        await person.press("w")
        await person.paste(TRANSCRIPT)
        await person.press("down", "enter")
        assert person.app.browser.chat.composer.text == TRANSCRIPT.replace("\r", "")
        assert memory.log.count() == 0


async def test_a_reply_streams_and_goes_through_the_guard(llm, console, shop):  # noqa: F811
    llm.says("For the basket, ", llm.stall, "I recommend using React.")
    async with console(shop, (120, 24)) as person:
        await person.press("w", ["And the basket?"], "enter")
        await person.sees_soon("For the basket,")
        assert shop.log.get(9).assistant is None
        llm.stall.set()
        await person.sees_soon("2 alerts")
        assert shop.log.get(9).assistant == "For the basket, I recommend using React."


async def test_a_cancelled_or_refused_reply_keeps_the_message(llm, console, shop):  # noqa: F811
    llm.says("Well, ", llm.stall, "never mind")
    llm.replies.append(401)
    async with console(shop, faulty=True) as person:
        await person.press("w", ["First?"], "enter")
        await person.sees_soon("Well,")
        await person.press("escape")
        await person.sees_soon("The reply was cancelled")
        await person.press(["Second?"], "enter")
        await person.sees_soon("That could not be done")
        assert [exchange.user for exchange in shop.log.after(8)] == ["First?", "Second?"]
