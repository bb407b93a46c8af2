from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitacorista_tui.search.passages import MOST_PASSAGES, PASSAGE_BYTES, abridged, passages
from bitacorista_tui.search.query import parse

WEDNESDAY = datetime(2026, 6, 17, 12).timestamp()


@pytest.mark.parametrize(
    ("query", "first", "after"),
    [
        ("what broke yesterday", "2026-06-16", "2026-06-17"),
        ("last week", "2026-06-08", "2026-06-15"),
        ("la semana pasada", "2026-06-08", "2026-06-15"),
        ("este año", "2026-01-01", "2027-01-01"),
        ("el mes pasado", "2026-05-01", "2026-06-01"),
        ("hace seis meses", "2025-12-01", "2026-01-01"),
        ("3 days ago", "2026-06-14", "2026-06-15"),
        ("the last 2 weeks", "2026-06-03", "2026-06-18"),
        ("el miércoles pasado", "2026-06-10", "2026-06-11"),
        ("en marzo", "2026-03-01", "2026-04-01"),
        ("el 3 de mayo de 2025", "2025-05-03", "2025-05-04"),
        ("on May 3rd, 2025", "2025-05-03", "2025-05-04"),
        ("December 2024", "2024-12-01", "2025-01-01"),
        ("2025-05-03", "2025-05-03", "2025-05-04"),
        ("in 2024", "2024-01-01", "2025-01-01"),
    ],
)
def test_periods(query, first, after):
    period = parse(query, WEDNESDAY).periods[0]
    assert [datetime.fromtimestamp(moment).isoformat()[:10] for moment in period] == [first, after]


@pytest.mark.parametrize("query", ["we may use it", "ask Julio", "port 2020", "31 June", '"last week"'])
def test_what_is_no_period(query):
    assert parse(query, WEDNESDAY).periods == []


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["word ", "end. ", "\n", "x" * 700]), max_size=25).map("".join))
def test_passages_hold_all_of_a_text(text):
    cut = passages(text)
    assert "".join("".join(passage for _, passage in cut).split()) == "".join(text.split())
    assert all(text.startswith(passage, start) and len(passage) <= PASSAGE_BYTES for start, passage in cut)


def test_a_huge_message_keeps_its_beginning_and_end():
    cut = passages("First. " + "Middle. " * 100_000 + "Last.")
    assert len(cut) == MOST_PASSAGES
    assert cut[0][1].startswith("First")
    assert cut[-1][1].endswith("Last.")


def test_an_abridged_passage_keeps_its_opening_and_its_other_words():
    opening = "The glaze has cracked because the kiln was opened while it was still too hot, and not for lack of"
    rest = " flux. See `src/kiln.py` and fire(): the glaze on each of the cups must be left to cool for a whole night."
    assert abridged(opening + rest) == f"{opening} flux See cups must left cool whole night"
    assert abridged(opening) == opening


def test_the_rest_of_a_long_text_is_reduced_to_its_new_words():
    text = "The compiler reports each warning. " * 40 + "See src/kiln.py and fire(): the glaze has cracked."
    whole, *gists = passages(text, 1)
    assert text.startswith(whole[1]) and [gist for _, gist in gists] == ["See glaze cracked"]
