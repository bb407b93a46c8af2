import json
from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.rules import pack_rules
from bitacorista_tui.judge.statements import detect
from bitacorista_tui.system import folders

PACK = """# Words of our newsroom
Decisión firm: green light
  ^(Green-light|luz verde a) {subject}

discard inferred: spiked
  ^{subject} [is|está] (spiked|en el cajón)$

DESCARTE never: a fishing term
  drop anchor
"""


def found(user, *packs):
    return [(e.tipo, e.subject, e.inferred, e.why) for e in detect(user, packs=packs)]


def test_the_dev_pack_adds_to_the_core_rules():
    assert found("revert the cache layer", "dev") == [(Tipo.DISCARD, "cache layer", False, "rule: revert")]
    assert found("We decided to use Vue", "dev") == found("We decided to use Vue")
    assert all(why != "rule: revert" for *_, why in found("revert the cache layer"))


def test_a_pack_as_a_person_saves_it():
    Path(folders.packs()).mkdir(parents=True)
    Path(folders.packs(), "news.rules").write_bytes(PACK.replace("\n", "\r\n").encode("utf-8-sig"))
    assert found("green-light the harbour story", "news") == [
        (Tipo.DECISION, "harbour story", False, "rule: green light")
    ]
    assert found("el reportaje esta en el cajon", "news") == [(Tipo.DISCARD, "reportaje", True, "rule: spiked")]
    assert found("drop anchor", "news") == []


def test_a_pack_by_path_is_reread_when_edited(project):
    path = project / "mine.rules"
    path.write_text("DECISION firm: one\n  ^bless {subject}\n")
    assert found("bless Vue", str(path))[0][3] == "rule: one"
    path.write_text("DECISION firm: another\n  ^bless {subject}\n")
    assert found("bless Vue", str(path))[0][3] == "rule: another"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("  bless {subject}", "line 1: a pattern needs a heading"),
        ("DECISION: x", "line 1: a heading is"),
        ("VERDICT firm: x", "line 1: Unknown type"),
        ("DECISION firm: x\n  (a|b {subject}", "line 2: write choices"),
        ("DECISION firm: x\n  (a|) {subject}", "line 2: write choices"),
        ("DECISION firm: x\n  bless {thing}", "line 2: write choices"),
        ("DECISION firm: x\n  {subject}", "line 2: a pattern is"),
        ("DECISION firm: x\n  @nothing {subject}", "line 2: there is no word list"),
    ],
)
def test_a_broken_pack_is_refused_with_its_line(project, text, problem):
    (project / "bad.rules").write_text(text)
    with pytest.raises(Refusal, match=problem):
        pack_rules("bad.rules")


def test_an_unknown_pack_names_the_known_ones():
    with pytest.raises(Refusal, match="Use dev"):
        pack_rules("legal")


def test_a_pack_that_has_gone_stops_nothing():
    assert found("We decided to use Vue", "legal") == found("We decided to use Vue")


def test_a_likely_rule_loads_and_never_confirms(project):
    (project / "mine.rules").write_text("DECISION likely: leaning\n  ^run on {subject}\n")
    assert [(subject, inferred) for _, subject, inferred, _ in found("run on Fly", "mine.rules")] == [("Fly", True)]


def test_the_command_shows_the_rule_and_uses_the_saved_pack(run):
    run("init", "--patterns", "dev")
    assert "why: rule: revert" in run("detect", "revert the cache layer").stdout
    assert json.loads(run("--json", "entries").stdout) == []


def test_the_command_answers_a_line_for_each_line(run):
    asked = (
        '{"id": "a", "user": "B", "assistant": "A) Vue B) Svelte"}\n\n{"id": 2, "user": "hola", "assistant": null}\n'
    )
    first, second = map(json.loads, run("detect", "--jsonl", stdin=asked).stdout.splitlines())
    assert (first["id"], first["events"][0]["type"], first["events"][0]["subject"]) == ("a", Tipo.DECISION, "Svelte")
    assert second == {"id": 2, "events": []}
    assert "Line 1" in run("detect", "--jsonl", stdin='{"user": 3}\n', code=1).stderr
