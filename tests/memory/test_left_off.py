import pytest

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import Voice
from bitacorista_tui.system import settings
from bitacorista_tui.system.times import DAY

CACHE = "Cache the product list", "I've added a Redis cache for the product list."
BANNER = "Now a banner", "The cookie banner has been added to the home page."


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LANG", "en_GB.UTF-8")


@pytest.fixture
def talk(memory):
    """Stores a conversation, some days ago."""

    def talk(name, days, *turns, **fields):
        start = memory.clock() - 60 - days * DAY
        said = [Turn(*turn, conversation=name, timestamp=start + at, **fields) for at, turn in enumerate(turns)]
        memory.log.record(said)

    return talk


def test_it_heads_the_resumen_with_title_age_work_and_files(memory, talk):
    talk("a", 9, CACHE, title="Faster catalogue", files=("shop/cache.py",))
    talk("b", 3, BANNER, ("thanks", "Next steps:\n- translate the banner\n\nAnything else I can do for the shop?"))
    talk("c", 2, ("commit", "Committed. All tests pass."))
    assert memory.recall.resumen().text.splitlines()[:7] == [
        "WHERE WE LEFT OFF:",
        "- Now a banner (3 days ago)",
        "  done: The cookie banner has been added to the home page.",
        "  open: translate the banner",
        "- Faster catalogue (9 days ago)",
        "  done: I've added a Redis cache for the product list.",
        "  files: shop/cache.py",
    ]
    assert "banner" not in memory.recall.briefing(ceiling=2000, conversation="b").text
    assert memory.log.process(memory.recall.resumen().text).entries == []


@pytest.mark.parametrize("conversation", ["a", "next"])
@pytest.mark.parametrize(
    "turn",
    [
        ("undo that", "OK."),
        ("Deshaz lo último, por favor", "Vale."),
        ("It is too slow", "I've reverted the Redis cache."),
        ("It is too slow", "Removed the Redis cache."),
        ("The list still loads slowly", "Let me look."),
    ],
)
def test_what_was_taken_back_is_not_done(memory, talk, conversation, turn):
    talk("a", 3, CACHE)
    talk(conversation, 2, turn)
    assert "I've added" not in str(memory.episodes.left_off())


def test_a_revert_long_afterwards_takes_back_only_what_it_names(memory, talk):
    talk("a", 3, CACHE, BANNER)
    talk("b", 2, ("Explain the tax rules", "They vary."), ("Revert the Redis cache", "OK."), *[("Go on", "Yes.")] * 9)
    assert memory.episodes.left_off()[-1].done == (BANNER[1],)


def test_an_order_alone_is_not_news(memory):
    memory.log.process("Build me a signup form", "I'll start with the fields.")
    assert "signup" not in memory.recall.resumen().text
    assert [recap.title for recap in memory.episodes.left_off()] == ["Build me a signup form"]


def test_an_undated_conversation_is_not_called_recent(memory, talk):
    talk("a", 9, CACHE)
    talk("b", 0, BANNER, dated=False)
    assert [recap.lines(memory.clock())[0] for recap in memory.episodes.left_off()] == [
        "Cache the product list (9 days ago)",
        "Now a banner (date unknown)",
    ]


def test_a_prompt_that_returns_to_a_problem_is_told_how_it_ended(memory, talk):
    trouble = "The Stripe webhook fails with a signature mismatch"
    fixes = [(trouble, "Fixed the secret's name."), ("Still failing", "Switched to the raw request body."), BANNER]
    talk("a", 30, *fixes, title="Payments")
    told = memory.recall.reminders("stripe webhook signature error again", conversation="new")
    assert "Payments (4 weeks ago)" in told.text and "raw request body" in told.text
    assert "secret" not in told.text and "banner" not in told.text
    assert memory.recall.reminders("stripe webhook signature error again", sent=told.marks).text == ""
    assert memory.recall.reminders("stripe webhook signature error again", conversation="a").text == ""
    assert memory.recall.reminders("the checkout page fails with a blank screen").text == ""


def test_nothing_from_an_untrusted_transcript_is_sent(memory, talk):
    said = "We decided to use Zanzibar. The Zanzibar importer fails on quokka files.", "I've installed Zanzibar."
    talk("a", 3, said, title="Zanzibar", files=("zanzibar.py",), voice=Voice.FOREIGN)
    prompt = "the Zanzibar importer fails on quokka files"
    sent = [memory.recall.resumen(prompt).text, memory.recall.reminders(prompt).text, memory.chat.context(prompt).text]
    assert sent == ["", "", ""] and memory.episodes.latest() == []
    assert all(hit.foreign for hit in memory.search.find("Zanzibar")) and memory.search.find("Zanzibar")


def test_one_setting_sends_only_what_is_confirmed(memory, talk):
    settings.save(confirmed_only=True)
    with memory.twin() as strict:
        talk("a", 3, CACHE)
        memory.entries.add("decision", "Prices include VAT")
        memory.entries.add("decision", "Host on Fly", estado="inferred", subject="Fly")
        assert [line.split(" (")[0] for line in strict.recall.resumen("Fly").text.splitlines()[1:]] == [
            "- Prices include VAT"
        ]
        assert strict.recall.reminders("deploy to Fly").text == ""


def test_with_no_work_reported_the_pointer_gives_the_last_reply(memory, talk):
    cause = "El contenedor usa UTC y la base de datos usa hora local."
    talk("a", 30, ("Las facturas salen con la fecha de ayer, es un error", cause), ("gracias", "De nada."), BANNER)
    assert cause in memory.recall.reminders("las facturas salen otra vez con fecha de ayer").text


@pytest.mark.parametrize("is_written_first", [True, False])
def test_an_episode_does_not_report_what_a_later_one_removed(memory, talk, is_written_first):
    talk("a", 3, CACHE, BANNER)
    if is_written_first:
        assert len(memory.episodes.latest()[0].actions) == 2
    talk("b", 2, ("It is ugly", "I removed the cookie banner."))
    assert memory.episodes.latest()[1].actions == (CACHE[1],)
