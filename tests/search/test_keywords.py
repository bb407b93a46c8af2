"""Search with no model on disk."""

from datetime import datetime
from functools import partial
from pathlib import Path

import apsw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.search.mentions import entries_about
from bitacorista_tui.system.times import DAY


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


@pytest.mark.parametrize(
    ("text", "query", "shown"),
    [
        ("The tests were running slowly", "run", "running"),
        ("In the end we chose the blue one", "choose", "chose"),
        ("Hay que revisar las migraciones de la tienda", "migracion", "migraciones"),
        ("Ayer el equipo decidió que no", "DECIDIMOS", "decidió"),
        ("Los containers de la tienda no arrancan", "container", "containers"),
        ("The cafe opens early", "café", "cafe"),
        ("It is in PostgreSQL now", "postgres", "PostgreSQL"),
        ("The database is slow", "base de datos", "database"),
        ("The parser is in C++ today", "C++", "C++"),
        ("Look at src/a.py first", "src/a.py", "src"),
        ("It calls getUserById twice", "getuserbyid", "getUserById"),
        ("It calls fetchInvoiceTotal twice", "invoice total", "InvoiceTotal"),
        ("See OrderServiceImpl for that", "orderserv", "OrderServiceImpl"),
        ("Set max_retry_count to 4", "max_retry_count", "retry"),
        ("我们使用缓存来加速查询", "缓存", "存"),
        ("Это только тест", "тест", "тест"),
        ("Do NOT touch", "NOT", "NOT"),
        ('A 27" monitor', '"', '"'),
        ("Then a -> b", "->", "->"),
    ],
)
def test_it_finds_and_highlights(memory, say, text, query, shown):
    wanted = say(text)
    say("Plain C code lives in src, with py files. 存在")
    hit = memory.search.find(query, kinds=["exchange"])[0]
    assert (hit.number, hit.weak) == (wanted, False)
    assert shown in marked(hit)


def test_no_query_is_a_syntax_error(memory, say):
    say("We decided to use Vue NEAR the end", "AND so on*")
    syntax = st.sampled_from([*"\"'()*^:-+{}\x00\ud83d İß", "NOT", "NEAR", " OR ", "terms", "may 31 ", "in 0000", "缓"])

    @settings(max_examples=150)
    @given(st.lists(syntax | st.text(max_size=4), max_size=8).map("".join))
    def check(query):
        for hit in memory.search.find(query):
            assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.marks)

    check()


def test_it_says_that_it_had_no_model(memory, say):
    say("Hello there")
    memory.search.find("hello")
    assert "keyword only" in memory.search.notice
    memory.search.find("hello", keyword=True)
    assert memory.search.notice is None


def test_a_read_creates_nothing(memory):
    assert memory.search.find("anything") == entries_about(memory.store, "anything", 5, 0) == []
    assert memory.search.index() == 0
    assert not Path(memory.path).exists()


def test_a_quoted_phrase_is_required(say, found):
    wanted = say("Set the read timeout higher")
    say("The timeout to read is higher")
    assert found('"read timeout" higher') == found("“read timeout”") == [wanted]
    assert found('"higher timeout"') == []


def test_the_very_spelling_comes_first(say, found):
    exact, loose = say("Rename user_id there"), say("Rename users ids there")
    assert found("USER_ID") == [exact, loose]


@pytest.mark.parametrize("query", ["the son of the neighbour", "neighbour TODO"])
def test_a_word_that_is_filler_only_in_the_other_language_counts(say, found, query):
    wanted = say("TODO: call the son of the neighbour")
    say("Call the neighbour")
    assert found(query)[0] == wanted


def test_a_stray_shared_word_is_weak(memory, say):
    say("The recipe for deploys is in the wiki")
    assert [hit.weak for hit in memory.search.find("banana bread recipe", kinds=["exchange"])] == [True]
    assert memory.search.find("giraffe") == []


def test_the_snippet_comes_from_deep_inside_a_long_reply(memory, say):
    say("Tell me more", "Filler goes here. " * 5000 + "The \x1b[31mflange torque is 40." + " More filler." * 50)
    (hit,) = memory.search.find("flange torque", kinds=["exchange"])
    assert (hit.speaker, marked(hit)) == ("assistant", ["torque"])
    assert "\x1b" not in hit.snippet


def test_a_short_message_beats_a_long_one_that_happens_to_hold_the_words(say, found):
    wanted = say("The flange torque looks wrong to me, as far as I can tell from the drawing")
    say("Go on", "flange " + "and other things " * 2000 + " torque")
    assert found("flange torque")[0] == wanted


def test_filters(memory, say, found):
    now = memory.clock()
    old = say("Ana: the kiln is hot", timestamp=now - 40 * DAY)
    new = say("Luis: what about it", "The kiln is cold", timestamp=now)
    assert found("kiln", since=now - DAY) == found("kiln", speaker="assistant") == [new]
    assert found("kiln", until=now - DAY) == found("kiln", speaker="user") == found("kiln", speaker="ana") == [old]
    assert found("kiln", session=memory.log.get(old).session) == [old]
    with pytest.raises(Refusal, match="before it begins"):
        found("kiln", since=now, until=now - 1)


def test_filters_on_entries_apply_before_the_best_are_cut_off(memory, say):
    wanted = memory.entries.add("idea", "Glaze in the kiln", estado="inferred", tags=["pots"])
    with memory.action("add"):
        for number in range(60):
            memory.entries.add("decision", f"Kiln {number}")
    for options in ({"tipo": "IDEA"}, {"estado": "inferido"}, {"tag": "Pots"}):
        assert [hit.id for hit in memory.search.find("kiln", **options)] == [wanted.id]


def test_a_named_period_is_a_boost_and_recency_breaks_ties(say, found):
    march, june = (say("We talked of the kiln", timestamp=datetime(2026, month, 9).timestamp()) for month in (3, 6))
    assert found("kiln") == [june, march]
    assert found("kiln en marzo") == found("kiln in March 2026") == [march, june]
    assert found("in march") == [march]


def test_a_named_speaker_is_a_boost(say, found):
    ana = say("Ana: my bike is red")
    luis = say("Luis: my bike is blue")
    for _ in range(3):
        say("Ana: hello Luis"), say("Luis: hello Ana")
    assert found("Ana's bike")[0] == ana
    assert found("the bike of Luis")[0] == luis


def test_a_replaced_decision_names_its_successor(memory, say):
    say("We decided to use MySQL for the database.", conversation="one")
    say("We decided to use Postgres instead of MySQL.", conversation="one")
    hits = memory.search.find("we decided to use MySQL for the database")
    entry = next(hit for hit in hits if hit.id == "E001")
    exchange = next(hit for hit in hits if (hit.kind, hit.number) == ("exchange", 1))
    assert entry.estado == "OBSOLETO"
    assert entry.successor.subject == "Postgres"
    assert f"replaced by {entry.successor.id} Postgres" == entry.standing
    assert entry.standing in exchange.standing


def test_what_is_important_and_in_force_comes_first(memory):
    important = memory.entries.add("idea", "Kiln one", importance=5)
    plain = memory.entries.add("idea", "Kiln two")
    ended = memory.entries.add("idea", "Kiln six")
    memory.review.end(ended.id, "deprecated")
    assert [hit.id for hit in memory.search.find("kiln")] == [important.id, plain.id, ended.id]


def test_hidden_and_expired_entries_are_not_found(memory):
    dismissed = memory.entries.add("decision", "Buy a kiln", subject="kiln")
    memory.review.dismiss(dismissed.id)
    memory.entries.add("idea", "Rent a kiln", subject="kiln", expires=memory.clock() + 5)
    later = memory.clock() + 10
    memory.clock = lambda: later
    assert memory.search.find("kiln") == entries_about(memory.store, "the kiln", 5, memory.clock()) == []


def test_edits_and_undo_reach_the_index(memory):
    entry = memory.entries.add("idea", "Paint it green")
    memory.entries.edit(entry.id, resumen="Paint it purple")
    assert not memory.search.find("green")
    assert memory.search.find("purple")
    memory.review.undo()
    assert memory.search.find("green")
    assert not memory.search.find("purple")


def test_episodes_are_found(memory, say):
    say("We decided to use Vue.", timestamp=memory.clock() - 9 * DAY)
    (hit,) = memory.search.find("vue", kinds=["episode"])
    assert (hit.kind, hit.exchange, hit.estado) == ("episode", 1, None)


def test_a_prompt_calls_up_only_what_it_touches(memory):
    redis = memory.entries.add("decision", "We decided to use Redis for the cache", subject="Redis")
    rule = memory.entries.add("preference", "Write commit messages in English")
    about = partial(entries_about, memory.store, k=5, now=memory.clock())
    assert about("could you look at why redis keeps dropping connections after the deploy") == [redis]
    assert about("write a commit message for this") == [rule]
    assert about("use a loop to write the numbers from one to ten") == []


def test_a_damaged_index_can_be_rebuilt(memory, say, found):
    wanted = say("The kiln is hot")
    with apsw.Connection(memory.path) as other:
        other.execute("DELETE FROM exchange_terms_data WHERE id > 10")
    memory.search.rebuild()
    assert found("kiln") == [wanted]
    assert memory.upkeep.problems() == []


def test_an_id_finds_its_entry(memory):
    memory.entries.add("decision", "Ruff ignores E002")
    wanted = memory.entries.add("decision", "Invoices are kept for seven years")
    assert [hit.entry for hit in memory.search.find("e002")] == [wanted]
    assert memory.search.find("E999") == []


@pytest.mark.parametrize(
    "typed", ["src/cart.py", "./src/cart.py", "cart.py", "src", "src\\cart.py", "*.py", "/x/src/cart.py"]
)
def test_a_file_lists_the_exchanges_that_changed_it_and_their_entries(memory, say, typed):
    say("Look at cart.py", "It seems fine.", files=("docs/mycart.pyi",))
    first = say("We decided to use Decimal for prices.", "Done.", files=("src/cart.py",))
    second = say("total", "Done.", files=("src/cart.py", "README.md"))
    hits = memory.search.find("", file=typed)
    assert [(hit.kind, hit.exchange) for hit in hits] == [("exchange", second), ("exchange", first), ("entry", first)]
    assert [hit.number for hit in memory.search.find("total", file=typed, kinds=["exchange"])] == [second]
    assert memory.search.find("total", file="other.py") == memory.search.find("", file="other.py") == []


@pytest.mark.parametrize(
    ("question", "titles"),
    [
        ("What changed last week?", ["Invoices"]),
        ("¿Qué cambió la semana pasada?", ["Invoices"]),
        ("where did we leave off?", ["Login", "Invoices", "Kiln"]),
        ("¿dónde lo dejamos?", ["Login", "Invoices", "Kiln"]),
    ],
)
def test_what_has_been_going_on_is_answered_by_time(memory, say, question, titles):
    for title, days in (("Kiln", 40), ("Invoices", 7), ("Login", 0)):
        say("What changed last week? Where did we leave off?", title=title, timestamp=memory.clock() - days * DAY)
    hits = memory.search.find(question)
    assert [hit.text for hit in hits] == titles
    assert memory.episodes.get(hits[0].number).title == titles[0]


def test_a_quiet_week_is_said_to_be_so_and_a_subject_is_searched_for(memory, say):
    say("Fix the kiln", "I've replaced the kiln's relay.", timestamp=memory.clock() - 40 * DAY)
    (hit,) = memory.search.find("what changed last week?")
    assert hit.weak and "relay" in hit.snippet and "Nothing was said" in memory.search.notice
    assert memory.search.find("what did we do about the relay?")[0].marks
