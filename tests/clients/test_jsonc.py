import json

from hypothesis import given
from hypothesis import strategies as st

from bitacorista_tui.clients import jsonc

TEXTS = st.text('a/*,"\\}ñ ', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers(2, 5) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(st.sampled_from("abc"), VALUES)
GAPS = st.sampled_from(["", " ", "\n  ", ' /* a, "b */ ', " // c }\n"])


def typed(value, draw):
    """The value as someone might type it, with comments and trailing commas."""
    if not isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, dict):
        items = [f"{json.dumps(key)}:{draw(GAPS)}{typed(item, draw)}" for key, item in value.items()]
    else:
        items = [typed(item, draw) for item in value]
    inside = ",".join(draw(GAPS) + item + draw(GAPS) for item in items) + ("," if items and draw(st.booleans()) else "")
    return ("{%s}" if isinstance(value, dict) else "[%s]") % (inside + draw(GAPS))


@given(OBJECTS, OBJECTS, st.data())
def test_any_text_can_be_changed_to_hold_any_values(old, new, data):
    text = typed(old, data.draw)
    assert jsonc.loads(text) == old
    assert jsonc.loads(jsonc.rewritten(text, new)) == new


@given(OBJECTS.filter(bool), VALUES, st.data())
def test_adding_a_key_and_removing_it_leaves_the_text_as_it_was(values, added, data):
    text = typed(values, data.draw)
    assert jsonc.rewritten(jsonc.rewritten(text, {**values, "ours": added}), values) == text
