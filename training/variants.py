"""Copies of short examples with another subject, so that the model learns the wording around it and not the name."""

import re
from random import Random
from typing import Any

from training.learning import SEED

LONGEST = 160  # characters; a longer message has too many other words to be worth repeating

Case = dict[str, Any]


def variants(cases: list[tuple[Case, float]]) -> list[tuple[Case, float]]:
    """The examples and their copies, which share the weight."""
    random, pools = Random(SEED), dict[tuple[object, ...], list[str]]()
    for case, _ in cases:
        for subject in _subjects(case):
            pools.setdefault(_kind(case, subject), []).append(subject)
    found = []
    for case, weight in cases:
        swaps = {subject: random.choice(pools[_kind(case, subject)]) for subject in _subjects(case)}
        copies = [_swapped(case, swaps)] if swaps and len(case["user"]) <= LONGEST else []
        found += [(one, 1.5 * weight / (1 + len(copies))) for one in (case, *copies)]
    return found


def _subjects(case: Case) -> list[str]:
    return [subject for event in case["events"] if (subject := event.get("subject")) and subject.count(" ") < 3]


def _kind(case: Case, subject: str) -> tuple[object, ...]:
    return case.get("lang"), subject[0].isupper(), any(map(str.isdigit, subject)), subject.endswith("s")


def _swapped(case: Case, swaps: dict[str, str]) -> Case:
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(swaps, key=len, reverse=True)))})(?!\w)")

    def swap(fields: Case, *keys: str) -> Case:
        return fields | {key: pattern.sub(lambda old: swaps[old[0]], fields[key]) for key in keys if fields.get(key)}

    events = [swap(event, "subject", "reason", "quote") for event in case["events"]]
    return swap(case, "user", "assistant") | {"events": events}
