"""The shipped model against messages that it was never trained on, and the training that makes it."""

from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.judge.model import DATA, Model
from bitacorista_tui.judge.statements import detect
from training.__main__ import load, train
from training.examples import FOLDER, read_cases, training_files
from training.measure import answer, score


def test_quality_on_held_out_messages():
    figures = score(answer(read_cases(FOLDER / "tidy-heldout.jsonl")))
    floors = {"core F1": 0.82, "F1": 0.8, "sure precision": 0.93, "sure recall": 0.4, "subject": 0.8, "reason": 0.7}
    assert {name: figures[name] for name, floor in floors.items() if figures[name] < floor} == {}
    assert figures["false alarms"] <= 0.12
    assert abs(figures["F1 en"] - figures["F1 es"]) <= 0.05


def test_held_out_files_are_not_trained_on():
    assert FOLDER / "tidy.jsonl" in training_files()
    assert not [path for path in training_files() if "heldout" in path.name]


def test_the_model_is_under_three_megabytes():
    assert 0 < sum(path.stat().st_size for path in Path(DATA).glob("*.bin")) < 3_000_000


def test_training_is_repeatable_and_learns():
    examples = load([FOLDER / "short-en.jsonl"])
    files = train(examples)
    assert files == train(examples)
    assert [event.subject for event in detect("Deno all the way", model=Model(*files))] == ["Deno"]


def test_a_bad_line_is_named(project):
    (project / "mine.jsonl").write_text('{"user": "hi", "events": []}\n{"user": "no labels"}\n')
    with pytest.raises(Refusal, match="line 2"):
        read_cases(project / "mine.jsonl")
