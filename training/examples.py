"""Labelled messages, invented or from real histories, and where in each one its labels lie."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Tipo, parse_tipo
from bitacorista_tui.judge.readings import Reading, read
from bitacorista_tui.language.lexicon import LISTS
from bitacorista_tui.language.message import Prose
from bitacorista_tui.language.words import plain_words
from bitacorista_tui.system.decoding import read_text
from training.learning import SEED
from training.variants import variants

FOLDER = Path(__file__).parent / "examples"
HELD_OUT = "heldout"  # in the name of a file that is only ever measured on
BORROWING = 0.7
# By the first word of a file's name. The large general sets count for less than those closer to how people write.
WEIGHTS = {"en": 1.0, "es": 1.0, "short": 2.0, "tidy": 2.0}
USUAL_WEIGHT = 3.0

Case = dict[str, Any]  # one line of a labelled file


class Label(NamedTuple):
    tipo: Tipo
    readings: list[Reading]  # one of these carries the event
    subject: str | None
    span: range | None  # of the subject, if it is in the person's words
    reason: range | None
    is_weighty: bool
    keys: list[str]  # of a fact from a history: a text states it if it has the words of one


class Example(NamedTuple):
    readings: list[Reading]
    labels: list[Label]
    weight: float
    history: str | None  # the real history that it is from
    is_invented: bool = False


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        lines = read_text(path).split("\n")
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error}") from error
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in read_lines(path):
        try:
            case = json.loads(line)
            events = [{**event, "type": parse_tipo(event["type"])} for event in case["events"]]
            cases.append({"assistant": None, **case, "user": case["user"] + "", "events": events})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Refusal(
                f"{path}, line {number}: not a labelled message ({error!r}). See docs/detection.md."
            ) from None
    return cases


def training_files() -> list[Path]:
    return sorted(path for path in FOLDER.glob("*.jsonl") if HELD_OUT not in path.name)


def from_messages(path: Path) -> list[Example]:
    """In a real chat a reply nearly always comes first, but most examples have one only when it matters.

    So most of those that have none borrow an unrelated one, and the model learns that a reply alone proves nothing.
    """
    random, cases = Random(SEED), read_cases(path)
    replies = [case["assistant"] for case in cases if case["assistant"]]
    for case in cases:
        words = plain_words(case["user"])
        is_answer = len(words) < 6 and not LISTS["yes"].union(["no"]).isdisjoint(words)
        if replies and not case["assistant"] and not is_answer and random.random() < BORROWING:
            case["assistant"] = random.choice(replies)
    weight, is_invented = WEIGHTS.get(path.stem.partition("-")[0], USUAL_WEIGHT), path.parent == FOLDER
    weighted = [(case, weight) for case in cases]
    weighted = variants(weighted) if is_invented and weight > 1 else weighted  # the large sets have variety enough
    return [_example(case, weight, None)._replace(is_invented=is_invented) for case, weight in weighted]


def from_history(path: Path) -> list[Example]:
    """NAME.jsonl holds the exchanges, and NAME.labels.jsonl the lasting facts. A repeated message counts once."""
    exchanges = [json.loads(line) for _, line in read_lines(path)]
    facts = [json.loads(line) for _, line in read_lines(path.with_suffix(".labels.jsonl"))]
    examples, seen, before = [], set(), exchanges[0] | {"assistant": None}
    for n, exchange in enumerate(exchanges, 1):
        events = [
            {**fact, "type": parse_tipo(fact["kind"])} for fact in facts if n in (fact["n"], *fact.get("also", ()))
        ]
        user, reply = exchange["user"] or "", before["assistant"] if before["session"] == exchange["session"] else None
        if user not in seen or len(user) < 40:
            examples.append(_example({"user": user, "assistant": reply, "events": events}, USUAL_WEIGHT, path.stem))
        seen.add(user)
        before = exchange
    return examples


def states(text: str, keys: list[str]) -> bool:
    """Whether a text has the words of one key, or longer ones that start with them."""
    line = " " + " ".join(_bare_words(text))
    return any(all(f" {word.removesuffix('s')}" in line for word in _bare_words(key)) for key in keys)


def _bare_words(text: str) -> list[str]:
    return "".join(char if char.isalnum() else " " for char in " ".join(plain_words(text))).split()


def _example(case: Case, weight: float, history: str | None) -> Example:
    readings = next(read(case["user"], case["assistant"]), [])
    labels = [_label(event, readings) for event in case["events"]] if readings else []
    return Example(readings, [label for label in labels if label.readings], weight, history)


def _label(event: Case, readings: list[Reading]) -> Label:
    message, keys = readings[0].message, event.get("keys", [])
    quote = locate(message, event.get("quote"))
    subject = locate(message, event.get("subject"), quote)
    where = quote or subject or range(len(message.words))
    if subject and not quote and event["type"] == Tipo.DISCARD:  # the verdict may follow: "Redis is slow. Drop it."
        where = range(max(subject.start - 3, 0), subject.stop + 8)
    here = [
        reading for reading in readings if reading.sentence.start < where.stop and where.start < reading.sentence.stop
    ]
    if keys and not quote:  # a fact said again, in other words
        here = [reading for reading in readings if states(reading.text, keys)][:2]
    reason = locate(message, event.get("reason"), quote)
    return Label(event["type"], here, event.get("subject"), subject, reason, event.get("weight") == 2, keys)


def locate(message: Prose, text: str | None, near: range | None = None) -> range | None:
    """The words that spell a text, looking first from `near` on."""
    if not text:
        return None
    haystack, needle = message.document.text.lower(), text.lower()
    start = haystack.find(needle, message.offsets[near.start][0] if near else 0)
    if start < 0 and (start := haystack.find(needle)) < 0:
        return None
    inside = [i for i, (a, b) in enumerate(message.offsets) if a < start + len(needle) and start < b and a < b]
    return range(inside[0], inside[-1] + 1) if inside else None
