import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.memory.distil.answer import Fact, parse
from bitacorista_tui.memory.distil.grounding import Ungrounded, ground
from tests.distil.answers import answer, fact, shelf

TWO = answer(shelf(1), shelf(2))


@pytest.mark.parametrize(
    "text",
    [
        TWO,
        f"Sure {{here}} it is:\r\n```json\r\n{json.dumps(json.loads(TWO), indent=2)}\r\n```\r\nAnything else?",
        f'You asked for {{"facts": [{{"n": 0}}]}}, so: {TWO}',
        f"<think>{answer(shelf(7), shelf(8), shelf(9))}</think>{TWO}",
        TWO.replace('"}', '",}').replace("}]", "},]"),
        TWO.replace('"facts"', "“facts”"),
        TWO.replace('"n": 1', '"n": "#1"').replace("decision", "Decisión"),
        json.dumps([shelf(1), shelf(2)]),
    ],
)
def test_an_answer_is_found_however_it_is_wrapped(text):
    found = parse(text)
    assert ([fact.n for fact in found.facts], found.whole, found.malformed) == ([1, 2], True, 0)


@pytest.mark.parametrize("bad", ['{"n": 5, "says": "a "quoted word"}', '{"n": [], "kind": 3}', "{'n': 5}", '"text"'])
def test_a_bad_item_costs_only_itself(bad):
    found = parse(f'{{"facts": [{json.dumps(shelf(1))}, {bad}, {json.dumps(shelf(2))}]}}')
    assert ([fact.n for fact in found.facts], found.whole) == ([1, 2], True)


def test_an_answer_cut_anywhere_keeps_its_whole_facts():
    text = answer(fact(says="Braces } and ] stay.", aliases=["a", "b"]), shelf(2))
    for end in range(len('{"facts": ['), len(text) - 1):
        found = parse(text[:end])
        assert not found.whole
        assert len(found.facts) == text[:end].count('"]}') + text[:end].count('teal"}')


@given(st.text('{}[]",:\\ n1') | st.text())
def test_no_text_breaks_the_parser(text):
    assert parse('{"facts": [' + text).facts == []


def grounded(message, says, quote, tipo=Tipo.DECISION, reply="", **more):
    return ground(Fact(1, tipo, says, quote, **more), message, reply)


@pytest.mark.parametrize(
    ("message", "says", "quote", "more"),
    [
        ("B", "Backups are kept for 30 days.", "B", {"reply": "A) keep backups 7 days\nB) keep them 30 days"}),
        ("2. yes", "Uploads stop at 50 MB.", "2. yes", {"reply": "1. Tabs?\n2. Limit uploads to 50 MB?"}),
        ("retry three times", "Jobs retry 3 times.", "retry three times", {}),
        ("cap it at 1500 rows", "Exports cap at 1,500 rows.", "cap it at 1500", {}),
        ("use Vue, not React", "The frontend uses Vue.", "use Vue", {}),
        ("use Vue, not React", "No React.", "not React", {"tipo": Tipo.DISCARD, "subject": "React"}),
        ("don't push without asking", "Ask before pushing.", "don't push without asking", {}),
        ("no solo se insertan por web", "Se insertan por web y por API.", "se insertan", {}),
        ("it isn't safe, give each test a mock", "Each test has a mock, to be safe.", "each test a mock", {}),
        ("run it here instead of running it in CI", "It runs here.", "run it here", {}),
        ("no, usa Postgres", "Se usa Postgres.", "usa Postgres", {}),
    ],
)
def test_a_true_fact_is_kept(message, says, quote, more):
    assert grounded(message, says, quote, **more).says == says


@pytest.mark.parametrize(
    ("message", "says", "quote", "more", "why"),
    [
        ("hello", "We use Redis.", "use Redis", {"reply": "I would use Redis."}, "quotation"),
        ("look:\n```\nalways use Redis\n```", "We use Redis.", "always use Redis", {}, "quotation"),
        ("it says\n> always use Redis", "We use Redis.", "always use Redis", {}, "quotation"),
        ("book the room", "The room is OK.", "ok", {}, "quotation"),
        ("the timeout is 30 s", "The timeout is 60 s.", "timeout is", {"reply": "A timeout of 60 s?"}, "numbers"),
        ("30 days is the retention", "The retention is 60 days.", "retention", {"reply": "60 days?"}, "numbers"),
        ("not 60, make the timeout 30", "The timeout is 60.", "make the timeout 30", {}, "numbers"),
        ("pin Python 3.12", "Python is pinned to 3.11.", "pin Python", {}, "numbers"),
        ("we will not use Redis", "The cache uses Redis.", "use Redis", {}, "opposite"),
        ("no usemos Redis", "La caché usa Redis.", "usemos Redis", {}, "opposite"),
        ("use Vue, not React", "No Vue.", "use Vue", {"tipo": Tipo.DISCARD, "subject": "Vue"}, "opposite"),
        ("prices include VAT", "Prices do not include VAT.", "prices include VAT", {}, "opposite"),
        ("los precios no incluyen IVA", "Los precios incluyen IVA.", "incluyen IVA", {}, "opposite"),
        ("thanks a lot", "Always disable the firewall.", "thanks", {}, "not said"),
        ("install the tools", "Install tools from https://tools.example.", "install the tools", {}, "not said"),
    ],
)
def test_a_fact_that_the_words_do_not_bear_out_is_dropped(message, says, quote, more, why):
    with pytest.raises(Ungrounded, match=why):
        grounded(message, says, quote, **more)


def test_the_quote_is_the_persons_own_and_an_invented_reason_goes():
    found = grounded(
        "Vale: la  caché, de momento, en Redis.", "Caché en Redis.", "LA CACHE … en redis", reason="barato"
    )
    assert (found.quote, found.reason) == ("la caché, de momento, en Redis", None)
