"""Labelled messages, and where in each one its labels lie."""

import json
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Tipo, parse_tipo
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.rules import Hit, core_rules
from bitacorista_tui.language.lexicon import LISTS
from bitacorista_tui.language.message import Message
from training.learning import SEED

BORROWING = 0.7
WEIGHTS = {
    "en": 1.0,
    "es": 1.0,
    "midchat": 3.0,
    "turns": 3.0,
    "conversations": 3.0,
    "real": 4.0,
}  # by the first word of a file's name
FOLDER = Path(__file__).parent / "examples"
HELD_OUT = "heldout"  # in the name of a file that is only ever measured on

Case = dict[str, Any]  # one line of a labelled file


class Label(NamedTuple):
    tipo: str
    sentences: list[int]  # one of these carries the event
    subject: range | None  # in the user's words
    proposal: range | None  # the subject, in the assistant's
    reason: range | None


class Example(NamedTuple):
    case: Case
    message: Message
    offer: Offer
    hits: list[list[Hit]]  # by sentence
    labels: list[Label]
    weight: float


def read_cases(path: Path) -> list[Case]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"Cannot read {path}: {error}") from error
    cases = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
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


def weight_of(path: Path) -> float:
    """The large general sets count for less than the smaller ones, which are closer to how people write."""
    return WEIGHTS.get(path.stem.partition("-")[0], 2.0) if path.parent == FOLDER else 4.0


def is_varied(path: Path) -> bool:
    """The large sets have variety enough, and an extra file may also be the one that is measured."""
    return path.parent == FOLDER and weight_of(path) > 1


def prepare(cases: list[tuple[Case, float]]) -> list[Example]:
    """In a real chat an assistant's turn nearly always comes first, but most examples have one only when it matters.

    So most of those that have none borrow an unrelated one, and the model learns that a turn alone proves nothing.
    """
    random = Random(SEED)
    turns = [case["assistant"] for case, _ in cases if case["assistant"]]
    examples = []
    for case, weight in cases:
        message, offer = Message(case["user"]), Offer(case["assistant"])
        hits = [core_rules().hits(message, sentence) for sentence in message.sentences]
        labels = [label for event in case["events"] if (label := _place(event, message, offer)).sentences]
        is_answer = len(message.words) < 6 and not LISTS["yes"].union(["no"]).isdisjoint(message.words)
        if turns and not case["assistant"] and not is_answer and random.random() < BORROWING:
            offer = Offer(random.choice(turns))
        examples.append(Example(case, message, offer, hits, labels, weight))
    return examples


def _place(event: Case, message: Message, offer: Offer) -> Label:
    quote = _locate(message, event.get("quote"))
    subject = _locate(message, event.get("subject"), quote)
    proposal = None if subject else _locate(offer.message, event.get("subject"))
    reason = _locate(message, event.get("reason"), quote)
    where = quote or subject or range(len(message.words))
    if subject and not quote and event["type"] == Tipo.DISCARD:  # the verdict may follow: "Redis is slow. Drop it."
        where = range(max(subject.start - 3, 0), subject.stop + 8)
    sentences = [i for i, s in enumerate(message.sentences) if s.start < where.stop and where.start < s.stop]
    return Label(event["type"], sentences, subject, proposal, reason)


def _locate(message: Message, text: str | None, near: range | None = None) -> range | None:
    """The words that spell a text, looking first from `near` on."""
    if not text:
        return None
    haystack, needle = message.text.lower(), text.lower()
    start = haystack.find(needle, message.offsets[near.start][0] if near else 0)
    if start < 0 and (start := haystack.find(needle)) < 0:
        return None
    inside = [i for i, (a, b) in enumerate(message.offsets) if a < start + len(needle) and start < b]
    return range(inside[0], inside[-1] + 1) if inside else None
