import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import parse_estado, parse_tipo


@pytest.mark.parametrize("typed", ["DECISIÓN", "decision", "Decisión", "DECISIO\u0301N"])
def test_a_type_is_understood_however_it_is_typed(typed):
    assert parse_tipo(typed) == "DECISIÓN"


def test_english_names_are_understood():
    assert (parse_tipo("topic change"), parse_estado("firm")) == ("CAMBIO-DE-TEMA", "FIRME")


def test_an_unknown_type_is_refused_with_the_choices():
    with pytest.raises(Refusal, match="PREFERENCIA"):
        parse_tipo("whim")
