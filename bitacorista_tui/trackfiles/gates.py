"""What must hold before a track is compacted."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.trackfiles.track import Track


def obstacle(track: Track, complete: bool) -> str | None:
    """Why the track cannot be compacted, if it cannot."""
    if track.status == "completed":
        return None
    if not complete:
        return "Track is not completed; add --complete to finish it"
    unfinished = _unfinished(track)
    return unfinished and f"Cannot mark {track.id} as completed: {unfinished}"


def reports_failure(evidence: str) -> bool:
    """In `command -> result`, the words of the command count only if the result says nothing either way."""
    command, *results = map(_verdict, re.split(r"->|=>|→", fold(evidence)))
    return "fail" in (results if any(results) else [command])


def _unfinished(track: Track) -> str | None:
    if pending := track.open_tasks:
        more = f" and {len(pending) - 1} more" if pending[1:] else ""
        return f"pending tasks found, “{one_line(pending[0].text, 60)}”{more}. Tick or remove each open task."
    tests = [found[1] for item in track.log if (found := re.match(r"(?is)TEST:\s*(\S.*)", item.text))]
    if not tests:
        return "missing TEST: evidence in its log. Log a message such as `TEST: pytest -> 6 passed`."
    if reports_failure(tests[-1]):
        return f"its last TEST: line failed, “{one_line(tests[-1], 80)}”. Log a run that passes."
    return None


def _verdict(text: str) -> str | None:
    for verdict, pattern in _rules():
        if verdict == "ignore":
            text = pattern.sub(" ", text)
        elif pattern.search(text):
            return verdict
    return None


@cache
def _rules() -> list[tuple[str, re.Pattern[str]]]:
    rules = Path(__file__).with_name("verdicts.txt").read_text(encoding="utf-8").splitlines()
    pairs = (rule.split(" ", 1) for rule in rules if rule and not rule.startswith("#"))
    # The guards keep paths and flags, such as tests/errors.py and --fail-fast, from counting as words.
    return [(verdict, re.compile(rf"(?<![\w/-])(?:{words})(?![\w/-]|\.\w)")) for verdict, words in pairs]
