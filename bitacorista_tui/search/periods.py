"""The stretches of time that a query names, in English or Spanish: "last week", "en marzo", "on 3 May 2026"."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

Period = tuple[float, float]
Days = tuple[date, date]  # the first, and the one after the last

YEARS_BACK = 10  # a month with no year is that month in any of these
_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "jan feb mar apr may jun jul aug sep oct nov dec",
)
_WEEKDAY_NAMES = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "lunes martes miercoles jueves viernes sabado domingo",
)
_COUNT_NAMES = (
    "one two three four five six seven eight nine ten",
    "uno dos tres cuatro cinco seis siete ocho nueve diez",
)
_UNIT_NAMES = ("day week month year", "days weeks months years", "dia semana mes ano", "dias semanas meses anos")


def _numbered(lists: tuple[str, ...], first: int) -> dict[str, int]:
    return {name: number for names in lists for number, name in enumerate(names.split(), first)}


_MONTHS = _numbered(_MONTH_NAMES, 1) | {"sept": 9, "setiembre": 9}
_WEEKDAYS = _numbered(_WEEKDAY_NAMES, 0)
_COUNTS = _numbered(_COUNT_NAMES, 1) | {"a": 1, "un": 1, "una": 1}
_UNITS = _numbered(_UNIT_NAMES, 0)
DAY, WEEK, MONTH, YEAR = range(4)
_DAYS_BACK = {"today": 0, "hoy": 0, "yesterday": 1, "ayer": 1, "anoche": 1, "anteayer": 2}
_CUES = {*_MONTHS, *_WEEKDAYS, *_UNITS, *_DAYS_BACK}

_MONTH, _WEEKDAY, _UNIT = (
    f"(?P<{n}>{'|'.join(w)})" for n, w in (("month", _MONTHS), ("weekday", _WEEKDAYS), ("unit", _UNITS))
)
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_OF_YEAR = f"(?: of| del?)? {_YEAR}"
_DURING = "(?:in|during|of|early|late|mid|last|this|en|de|del|durante)"
# Matched against the query's words, joined by single spaces. The first that fits a place wins.
_PATTERNS = (
    rf"{_YEAR} (?P<month>\d\d) (?P<day>\d\d)",
    f"{_DAY}(?: of| de)? {_MONTH}(?:{_OF_YEAR})?",
    f"{_MONTH} {_DAY}(?:{_OF_YEAR})?",
    _MONTH + _OF_YEAR,
    f"{_DURING} {_MONTH}",
    f"{_DURING} {_YEAR}",
    f"(?P<named>{'|'.join(_DAYS_BACK)})",
    f"{_COUNT} {_UNIT} ago",
    f"hace {_COUNT} {_UNIT}",
    f"(?P<rolling>last|past|ultim[oa]s) {_COUNT} {_UNIT}",
    f"(?P<rolling>past|ultim[oa]) {_UNIT}",
    f"(?P<previous>last|pasad[oa]) {_UNIT}",
    f"{_UNIT} (?P<previous>pasad[oa])",
    f"(?:this|est[ae]) {_UNIT}",
    f"(?:last|on|el) {_WEEKDAY}(?: pasado)?",
)


def find_periods(words: list[str], now: float) -> tuple[list[Period], set[str]]:
    """The periods, in local time, and the words that named them."""
    if not any(word in _CUES or (len(word) == 4 and word.isdigit()) for word in words):
        return [], set()
    text, today = " ".join(words), date.fromtimestamp(now)
    periods: list[Period] = []
    used: set[str] = set()
    for pattern in _PATTERNS:
        for match in re.finditer(rf"\b{pattern}\b", text):
            try:
                periods += [(_midnight(first), _midnight(last)) for first, last in _days(match.groupdict(), today)]
            except (ValueError, OverflowError, OSError):  # "31 June", "900 years ago"
                continue
            used.update(match[0].split())
            text = text.replace(match[0], "|")
    return periods, used


def _days(said: dict[str, str], today: date) -> Iterator[Days]:
    if said.get("month") or said.get("year"):
        yield from _dated(said, today)
    elif said.get("named"):
        yield _calendar(today, DAY, _DAYS_BACK[said["named"]])
    elif said.get("weekday"):
        yield _calendar(today, DAY, (today.weekday() - _WEEKDAYS[said["weekday"]]) % 7 or 7)
    else:
        unit, count = _UNITS[said["unit"]], said.get("count")
        back = _COUNTS.get(count) or int(count) if count else int("previous" in said or "rolling" in said)
        if "rolling" in said:
            yield today - timedelta(back * (1, 7, 30, 365)[unit]), today + timedelta(1)
        else:
            yield _calendar(today, unit, back)


def _dated(said: dict[str, str], today: date) -> Iterator[Days]:
    month, day = said.get("month"), said.get("day")
    unit = DAY if day else MONTH if month else YEAR
    for year in [int(said["year"])] if said.get("year") else range(today.year, today.year - YEARS_BACK, -1):
        yield _calendar(date(year, _MONTHS.get(month) or int(month) if month else 1, int(day or 1)), unit, 0)


def _calendar(day: date, unit: int, back: int) -> Days:
    """The day, week, month or year that lies `back` of them before the one that holds `day`."""
    if unit in (DAY, WEEK):
        length = 7 if unit == WEEK else 1
        first = day - timedelta(back * length + day.weekday() % length)
        return first, first + timedelta(length)
    length = 12 if unit == YEAR else 1
    start = 12 * day.year + (day.month - 1) // length * length - back * length
    return _first_of(start), _first_of(start + length)


def _first_of(months: int) -> date:
    return date(months // 12, months % 12 + 1, 1)


def _midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day).timestamp()
