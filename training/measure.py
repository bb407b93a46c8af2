"""Scores the detector on labelled messages. A type counts once a message; docs/detection.md defines each figure."""

import re
from collections import Counter

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import CORE_TIPOS
from bitacorista_tui.judge.model import Model
from bitacorista_tui.judge.statements import detect
from training.examples import Case

SMALL_WORDS = {"the", "a", "an", "to", "of", "for", "our", "my"}
SMALL_WORDS |= {"el", "la", "los", "las", "un", "una", "de", "del", "al", "lo"}

Answer = tuple[Case, list[Event]]


def answer(cases: list[Case], model: Model | None = None) -> list[Answer]:
    return [(case, detect(case["user"], case["assistant"], project=True, model=model)) for case in cases]


def score(answers: list[Answer]) -> dict[str, float]:
    hits: Counter[str] = Counter()
    tries: Counter[str] = Counter()

    def count(figure: str, hit: int, out_of: int) -> None:
        hits[figure] += hit
        tries[figure] += out_of

    core = set(CORE_TIPOS)
    for case, events in answers:
        found, wanted = {event.tipo for event in events}, {label["type"] for label in case["events"]}
        sure = {event.tipo for event in events if not event.inferred} & core
        count("core F1", 2 * len(found & wanted & core), len(found & core) + len(wanted & core))
        for figure in ("F1", f"F1 {case.get('lang', 'other')}"):
            count(figure, 2 * len(found & wanted), len(found) + len(wanted))
        count("sure precision", len(sure & wanted), len(sure))
        count("sure recall", len(sure & wanted), len(wanted & core))
        if not wanted & core:
            count("false alarms", bool(found & core), 1)
        for label in case["events"]:
            same = [event for event in events if event.tipo == label["type"]]
            for field in ("subject", "reason"):
                if same and label.get(field):
                    count(field, any(names(getattr(event, field), label[field]) for event in same), 1)
    return {figure: round(hits[figure] / total, 3) for figure, total in sorted(tries.items()) if total}


def names(found: str | None, wanted: str) -> bool:
    """True when `found` holds half of the wanted words, no other number, and little padding."""
    ours, theirs = _stems(found or ""), _stems(wanted)
    if all(any(word[0].isdigit() for word in extra) for extra in (ours - theirs, theirs - ours)):
        return False
    return 0 < len(theirs) <= 2 * len(ours & theirs) and len(ours) <= 2 * len(theirs) + 2


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"\d+(?:\.\d+)+|\w+[+#*]*", fold(text))) - SMALL_WORDS
    return {word[:8] if word.isalpha() else word for word in words}
