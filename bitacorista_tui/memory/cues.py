"""The word lists in `cues.txt`, by which episodes are written and facts compared."""

import os
import re
from functools import cache


@cache
def phrases(name: str) -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), "cues.txt"), encoding="utf-8") as file:
        text = "".join(line for line in file if not line.startswith("#"))
    section = text.partition(f"[{name}]")[2].partition("[")[0]
    return frozenset(filter(None, (phrase.strip() for phrase in re.split("[,\n]", section))))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Finds any phrase of a list, as whole words, in folded text."""
    choices = "|".join(re.escape(phrase).replace("'", "['’]") for phrase in sorted(phrases(name), reverse=True))
    return re.compile(rf"\b(?:{choices})(?!\w)")
