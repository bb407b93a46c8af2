"""Retrains the detector's model from training/examples and any extra labelled files, or measures it."""

import argparse
import json
import sys
from pathlib import Path

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.judge.model import DATA, SENTENCE_FILE, SPAN_FILE, Model
from bitacorista_tui.judge.weights import pack
from training.examples import Example, is_varied, prepare, read_cases, training_files, weight_of
from training.measure import answer, score
from training.sentences import train_sentences
from training.spans import train_spans
from training.variants import variants


def load(paths: list[Path]) -> list[Example]:
    cases = []
    for path in paths:
        weighted = [(case, weight_of(path)) for case in read_cases(path)]
        cases += variants(weighted) if is_varied(path) else weighted
    return prepare(cases)


def train(examples: list[Example]) -> tuple[bytes, bytes]:
    """The two model files. The same examples always give the same weights."""
    sentences = pack(train_sentences(examples))
    return sentences, pack(train_spans(examples, Model(sentences, b"")))


def leave_one_source_out(examples: list[Example], measured: list[Example]) -> dict[str, float]:
    """Each source's messages are read by a model that was trained on everything else."""
    answers = []
    for source in sorted({example.case.get("source", "") for example in measured}):
        others = [example for example in measured if example.case.get("source", "") != source]
        own = [example.case for example in measured if example.case.get("source", "") == source]
        answers += answer(own, Model(*train(examples + others)))
    return score(answers)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("extra", nargs="*", type=Path, help="more labelled messages to train on")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--into", type=Path, default=Path(DATA), metavar="FOLDER", help="where to write the model")
    task.add_argument("--measure", type=Path, metavar="FILE", help="only score the shipped model on this file")
    task.add_argument(
        "--by-source", type=Path, metavar="FILE", help="only score this file, leaving one source out at a time"
    )
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(score(answer(read_cases(args.measure)))))
        return
    examples = load(args.extra + training_files())
    if args.by_source:
        print(json.dumps(leave_one_source_out(examples, load([args.by_source]))))
        return
    args.into.mkdir(parents=True, exist_ok=True)
    for name, data in zip((SENTENCE_FILE, SPAN_FILE), train(examples), strict=True):
        (args.into / name).write_bytes(data)
        print(f"Wrote {args.into / name} ({len(data):,} bytes) from {len(examples):,} examples.")


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        sys.exit(str(refusal))
