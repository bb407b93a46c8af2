"""Times and durations as people type them."""

import re
import time

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import fold
from bitacorista_tui.system.wording import t

DAY = 86_400
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY, "sem": 7 * DAY, "mo": 30 * DAY, "mes": 30 * DAY}
_UNITS |= {"y": 365 * DAY, "a": 365 * DAY, "": DAY}
_DAYS_BACK = {"today": 0, "hoy": 0, "yesterday": 1, "ayer": 1}


def parse_duration(typed: str) -> float:
    """Seconds, from 90s, 30m, 12h, 7d, 2 weeks, 6mo or 1y. A bare number is days."""
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([a-z]*)", fold(typed).strip())
    units = [unit for unit in _UNITS if match and match[2].startswith(unit) and (unit or not match[2])]
    if not (match and units):
        raise Refusal(t("{} is not a length of time. Write it like 30m, 12h, 7d or 2w.", repr(typed)))
    return float(match[1]) * _UNITS[max(units, key=len)]


def parse_moment(typed: str, now: float, *, end: bool = False) -> float:
    """From an ISO time, day, month or year, "today", "yesterday", or an age. With `end`, it includes all of a day."""
    from datetime import datetime, timedelta

    text = typed.strip()
    if (days_back := _DAYS_BACK.get(fold(text))) is not None:
        text = time.strftime("%Y-%m-%d", time.localtime(now - days_back * DAY))
    try:
        if day := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
            return (datetime(int(day[1]), int(day[2]), int(day[3])) + timedelta(days=end)).timestamp()
        if period := re.fullmatch(r"(\d{4})(?:[-/](0?[1-9]|1[0-2]))?", text):
            months = int(period[2] or 1) - 1 + end * (1 if period[2] else 12)
            return datetime(int(period[1]) + months // 12, months % 12 + 1, 1).timestamp()
        if re.match(r"\d{4}-", text):
            return datetime.fromisoformat(text.upper().replace("Z", "+00:00")).timestamp()
        return now - parse_duration(re.sub(r"^hace | ago$", "", fold(text)))
    except (ValueError, OverflowError):
        raise Refusal(
            t("{} is not a time. Write the year first (2026-03-01), or an age such as 7d.", repr(typed))
        ) from None
