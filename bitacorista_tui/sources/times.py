"""Times as transcripts write them. One with no zone is local, and a day and month that could swap are not guessed."""

import re
from datetime import datetime, timedelta, timezone

_MONTHS = ("jan|ene", "feb", "mar", "apr|abr", "may", "jun", "jul", "aug|ago", "sep", "oct", "nov", "dec|dic")
_MONTH = rf"(?P<name>(?:{'|'.join(_MONTHS)})[a-z]{{0,7}})\.?"
_CLOCK = (
    r"(?:(?:T|[ _,]+(?:at |a las )?)(?P<hour>\d\d?)[:-](?P<minute>\d\d)(?:[:-](?P<second>\d\d(?:[.,]\d+)?)(?!\d))?"
    r"\s?(?:(?P<half>[ap])\.?m\b\.?)?\s?\(?(?P<utc>Z|UTC|GMT)?"
    # In a file's name, a hyphen and a number after the time start its title.
    r"(?:(?<!Z)(?<!-\d\d)(?P<zone>[+-]\d\d?):?(?P<past>\d\d)?(?![\da-z]))?)?"
)
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)[-/.](?P<next>\d\d?)[-/.](?P<year>\d{4})",
    rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})",
    rf"(?P<day>\d\d?)[ -](?:de )?{_MONTH}[ -](?:de )?(?P<year>\d{{4}})",
)
_LATEST = 1e10  # in the year 2286: a larger number counts milliseconds
_LONGEST = 300  # characters that are searched


def parse_time(written: object) -> float | None:
    """Unix seconds from a field that holds a number or a date. Else None."""
    text = str(written).strip()
    try:
        if text[4:5] == "-":
            return _within_reason(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp())
        seconds = float(text)
    except (ValueError, OverflowError, OSError):
        return find_time(text)
    return _within_reason(seconds / 1000 if seconds > _LATEST else seconds)


def find_time(text: str) -> float | None:
    """Unix seconds from a date in a title or a file's name."""
    for date in _DATES if re.search(r"\d{4}", text[:_LONGEST]) else ():  # they are slow to compile, and need a year
        if match := re.search(rf"(?<!\d){date}(?!\d){_CLOCK}", text[:_LONGEST], re.IGNORECASE):
            try:
                return _within_reason(_moment(match.groupdict()).timestamp())
            except (ValueError, OverflowError, OSError):
                continue
    return None


def _moment(parts: dict[str, str]) -> datetime:
    hour, zone = int(parts["hour"] or 0), None
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "p")
    if parts["utc"] or parts["zone"]:
        offset = timedelta(hours=abs(int(parts["zone"] or 0)), minutes=int(parts["past"] or 0))
        zone = timezone(-offset if (parts["zone"] or "").startswith("-") else offset)
    start = datetime(int(parts["year"]), *_month_and_day(parts), hour, int(parts["minute"] or 0), tzinfo=zone)
    return start + timedelta(seconds=float((parts["second"] or "0").replace(",", ".")))


def _month_and_day(parts: dict[str, str]) -> tuple[int, int]:
    if "name" in parts:
        return next(n for n, names in enumerate(_MONTHS, 1) if parts["name"][:3].lower() in names), int(parts["day"])
    if "month" in parts:
        return int(parts["month"]), int(parts["day"])
    first, second = int(parts["first"]), int(parts["next"])
    if first > 12:
        return second, first
    if second > 12 or first == second or parts["half"] in ("A", "P"):  # "10:53 AM" is how the United States write
        return first, second
    raise ValueError("the day and the month could swap")


def _within_reason(seconds: float) -> float | None:
    return seconds if 0 < seconds < _LATEST else None
