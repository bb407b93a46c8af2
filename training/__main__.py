"""Retrains the detector's model from training/examples and labelled real histories, or measures it."""

import argparse
import json
import sys
from pathlib import Path

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.judge.model import DATA, SENTENCE_FILE, SPAN_FILE, Model
from training.examples import Example, from_history, from_messages, read_cases, training_files
from training.measure import answer, score
from training.sentences import train_sentences
from training.spans import train_spans


def load(paths: list[Path]) -> list[Example]:
    """Each path is a file of labelled messages, a labelled history, or a folder of histories."""
    examples = []
    for path in paths:
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            if file.with_suffix(".labels.jsonl").exists():
                examples += from_history(file)
            elif not (path.is_dir() or file.name.endswith(".labels.jsonl")):
                examples += from_messages(file)
    return [example for example in examples if example.readings]


def train(examples: list[Example]) -> tuple[bytes, bytes]:
    """The two model files. The same examples always give the same weights."""
    sentences = train_sentences(examples)
    return sentences, train_spans(examples, Model(sentences, b""))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="labelled histories, folders of them, or labelled messages")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--into", type=Path, default=Path(DATA), metavar="FOLDER", help="where to write the model")
    task.add_argument("--measure", type=Path, metavar="FILE", help="only score the shipped model on these messages")
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(score(answer(read_cases(args.measure)))))
        return
    examples = load(args.paths)
    if not any(example.history for example in examples):
        raise Refusal("Only real histories teach what lasts. Give a folder of labelled ones; see docs/detection.md.")
    examples += load(training_files())
    args.into.mkdir(parents=True, exist_ok=True)
    for name, data in zip((SENTENCE_FILE, SPAN_FILE), train(examples), strict=True):
        (args.into / name).write_bytes(data)
        print(f"Wrote {args.into / name} ({len(data):,} bytes) from {len(examples):,} examples.")


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        sys.exit(str(refusal))
