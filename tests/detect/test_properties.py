import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitacorista_tui.judge.statements import detect, detect_each
from bitacorista_tui.language.masking import mask

PIECES = [
    *("we decided to use", "drop", "instead of", "no", "yes", "the second", "that", "because", "or", "for", "Vue"),
    *("si", "que", "vamos con", "2", "1.", "b)", "e.g.", "²", "İ", "\ud83d", "\x00", "缓存", "___", "- ", "    "),
    *",.?¿:()—\n\"'`“”*",
    *("```", "<a-b>", "\r\n"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=40)


@settings(max_examples=600)
@given(texts, st.none() | texts)
def test_events_come_from_the_words_given(user, assistant):
    assert len(mask(user)) == len(user)
    for event in detect(user, assistant, project=True):
        assert event.quote
        assert event.quote in user
        assert event.summary
        assert event.why
        assert event.inferred == (event.confidence < 1)
        assert event.subject is None or event.subject in " ".join(f"{user} {assistant}".split()) or event.question


@settings(max_examples=10)
@given(st.lists(st.tuples(texts, st.none() | texts), max_size=4))
def test_a_batch_gives_each_message_its_own_events(messages):
    messages = [*messages, ("We decided to use Vue. " * 201, None), ("", None)] + [("drop React", "Done.")] * 50
    assert detect_each(messages) == [detect(*message) for message in messages]


@pytest.mark.parametrize(
    "piece",
    ['"a ', "a.", "(", "<a-b>", "' ", "“", "no, ", "drop it ", "word ", "_", "1. x\n", "<doc>", "A) ", "FIRM:\n- a\n"],
)
def test_a_decision_is_found_before_a_long_run_of_anything(piece):
    assert detect("We decided to use Vue.\n" + piece * 4000)[0].subject == "Vue"


def test_every_statement_of_a_huge_message_is_found():
    events = detect(" ".join(f"We decided to use Tool{number}." for number in range(1000)))
    assert [event.subject for event in events if not event.inferred] == [f"Tool{number}" for number in range(1000)]


def test_a_decision_is_found_anywhere_in_a_huge_message():
    filler = "word and more words here. " * 4000
    said = f"{filler}We decided to use Vue. {filler}We decided to use Redis."
    assert [event.subject for event in detect(said) if not event.inferred] == ["Vue", "Redis"]


def test_detection_loads_no_heavy_library():
    code = "import sys; from bitacorista_tui.judge.statements import detect; detect('use Vue'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "bitacorista_tui.judge.model" in loaded
    assert not {"numpy", "scipy", "dataclasses", "bitacorista_tui.store"}.intersection(loaded)
