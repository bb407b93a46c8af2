"""The shipped model against messages that it was never trained on, and the training that makes it."""

import json
from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.judge.model import DATA, Model
from bitacorista_tui.judge.statements import detect
from training.__main__ import load, train
from training.examples import FOLDER, read_cases, training_files
from training.measure import answer, score


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("tidy", {"core F1": 0.82, "F1 en": 0.8, "F1 es": 0.8, "sure precision": 0.93, "subject": 0.8, "reason": 0.65}),
        ("wordings", {"core F1": 0.85, "sure precision": 0.93, "subject": 0.8}),
    ],
)
def test_quality_on_held_out_messages(name, floors):
    figures = score(answer(read_cases(FOLDER / f"{name}-heldout.jsonl")))
    assert {figure: figures[figure] for figure, floor in floors.items() if figures[figure] < floor} == {}


def test_held_out_files_are_not_trained_on():
    assert FOLDER / "tidy.jsonl" in training_files()
    assert not [path for path in training_files() if "heldout" in path.name]


def test_the_model_is_under_three_megabytes():
    assert 0 < sum(path.stat().st_size for path in Path(DATA).glob("*.bin")) < 3_000_000


def test_training_is_repeatable_and_learns_what_lasts_from_a_history(project):
    said = [text for n in range(60) for text in (f"zorp rule {n} holds", f"blip errand {n} now")]
    exchanges = [{"session": "s", "time": None, "user": user, "assistant": "Done."} for user in said]
    facts = [{"n": n, "kind": "decision", "weight": 2, "quote": "zorp", "keys": ["zorp"]} for n in range(1, 120, 2)]
    for name, rows in (("mine.jsonl", exchanges), ("mine.labels.jsonl", facts)):
        (project / name).write_text("\n".join(map(json.dumps, rows)))
    examples = load([project, FOLDER / "tidy.jsonl"])
    files = train(examples)
    assert files == train(examples)
    assert b"zorp" not in b"".join(files)
    found = [len(detect(user, "Done.", model=Model(*files))) for user in ("zorp rule 99 holds", "blip errand 99 now")]
    assert found == [1, 0]


def test_a_bad_line_is_named(project):
    (project / "mine.jsonl").write_text('{"user": "hi", "events": []}\n{"user": "no labels"}\n')
    with pytest.raises(Refusal, match="line 2"):
        read_cases(project / "mine.jsonl")
