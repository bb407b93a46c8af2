"""Times as transcripts write them."""

import re
from datetime import datetime

_ISO = re.compile(
    r"(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:[.,](\d+))? ?(?:(Z|UTC)|([+-]\d\d):?(\d\d)?)?)?",
    re.IGNORECASE,
)
_LATEST = 1e10  # in the year 2286: a larger number counts milliseconds


def parse_time(written: object) -> float | None:
    """Unix seconds from a number or a year-first date, which is local time unless it has a zone. Else None."""
    text = str(written).strip()
    try:
        seconds = _from_date(match) if (match := _ISO.fullmatch(text)) else float(text)
    except (ValueError, OverflowError, OSError):
        return None
    if not match and seconds > _LATEST:
        seconds /= 1000
    return seconds if 0 < seconds < _LATEST else None


def _from_date(match: re.Match[str]) -> float:
    year, month, day, clock, seconds, fraction, utc, zone_hours, zone_minutes = match.groups()
    zone = "+00:00" if utc else f"{zone_hours}:{zone_minutes or '00'}" if zone_hours else ""
    moment = datetime.fromisoformat(f"{year}-{month}-{day}T{clock or '00:00'}{seconds or ':00'}{zone}")
    return moment.timestamp() + float(f"0.{fraction or 0}")
