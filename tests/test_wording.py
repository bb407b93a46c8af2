"""Whatever is displayed has its Spanish, in one catalogue."""

import ast
import json
from collections import defaultdict
from pathlib import Path

import pytest

from bitacorista_tui.domain.vocabulary import Ending, Estado, Kind, Link, Origin, Tipo, parse_estado, parse_tipo
from bitacorista_tui.system import wording

PACKAGE = Path(wording.__file__).parents[1]
PHRASES_OF = {"t": slice(0, 1), "counted": slice(1, 3)}


def phrase_arguments():
    """Each argument that names a phrase, with its module and the number of values passed after it."""
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None))
            for argument in node.args[PHRASES_OF[name]] if name in PHRASES_OF else ():
                is_countable = name == "t" and not any(isinstance(value, ast.Starred) for value in node.args)
                for branch in (argument.body, argument.orelse) if isinstance(argument, ast.IfExp) else (argument,):
                    yield str(path.relative_to(PACKAGE)), branch, len(node.args) - 1 if is_countable else 0


def literals():
    return [(module, node.value, count) for module, node, count in phrase_arguments() if isinstance(node, ast.Constant)]


def test_every_phrase_has_its_spanish():
    assert [(module, phrase) for module, phrase, _ in literals() if phrase not in wording.spanish()] == []


def test_no_phrase_is_filled_in_before_it_is_looked_up():
    assert [module for module, node, _ in phrase_arguments() if isinstance(node, ast.JoinedStr)] == []


def test_both_languages_have_a_blank_for_each_value():
    assert [phrase for _, phrase, values in literals() if values and phrase.count("{}") != values] == []
    assert [
        english for english, spanish in wording.spanish().items() if english.count("{}") != spanish.count("{}")
    ] == []


def test_a_phrase_has_one_translation():
    found = defaultdict(dict)
    for path in Path(wording.SPANISH).iterdir():
        for english, spanish in json.loads(path.read_text(encoding="utf-8")).items():
            found[english][path.name] = spanish
    assert {english: files for english, files in found.items() if len(set(files.values())) > 1} == {}


def test_stored_names_are_shown_in_either_language():
    names = [wording.display(name, language="en") for name in (*Link, *Ending, *Kind, *Origin)]
    assert [name for name in (*names, *wording.AGES) if name not in wording.spanish()] == []
    assert wording.display(Estado.INFERRED, language="en") == "unconfirmed"
    assert wording.display(Tipo.DISCARD, language="es") == "descarte"


@pytest.mark.parametrize("language", ["en", "es"])
def test_what_is_shown_can_be_typed_back(language):
    assert [parse_tipo(wording.display(tipo, language=language)) for tipo in Tipo] == list(Tipo)
    assert [parse_estado(wording.display(estado, language=language)) for estado in Estado] == list(Estado)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-500, "just now"), (119, "just now"), (5400, "90 minutes ago"), (3e5, "3 days ago"), (4e7, "15 months ago")],
)
def test_ages(seconds, words):
    assert wording.age(0, seconds, language="en") == words


@pytest.mark.parametrize(
    ("locale", "names"),
    [
        ("en_GB.UTF-8", "[DECISION] [CONFIRMED]"),
        ("es_ES.UTF-8", "[DECISIÓN] [FIRME]"),
        ("C.UTF-8", "[DECISIÓN] [FIRME]"),
    ],
)
def test_a_list_follows_the_locale_and_its_json_does_not(run, monkeypatch, locale, names):
    monkeypatch.setenv("LC_ALL", locale)
    run("store", "Vue for the shop", "--kind", "decision")
    assert names in run("entries").stdout
    assert json.loads(run("entries", "--json").stdout)[0]["estado"] == "FIRME"
