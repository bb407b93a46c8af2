"""The kinds of line in a track: how each is read, and how text is made safe to write as one."""

import io
import re
from datetime import datetime, timezone

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.inert import defused
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.system.wording import t

MAX_CHARACTERS = 100_000
LINE_BREAK = " ↵ "

_BULLET = r"(?:[-*+•]|\d{1,9}[.)])"
BULLET = re.compile(rf"\s*{_BULLET}(?:\s+|$)")
TASK = re.compile(rf"([\s>]*){_BULLET}\s*\[([ xX~/-]?)\](?!\()(.*)")
DATED = re.compile(rf"\s*(?:{_BULLET}\s*)?(\d{{1,4}}[-/.]\d\d?[-/.]\d[^|]{{0,40}})\|(.*)")


class Task(NamedTuple):
    number: int  # from 1, in the order of the file
    text: str
    done: bool
    indent: int  # in spaces


class Item(NamedTuple):
    """A line of the Decisions or the Log, with the lines that continue it."""

    when: str  # as written; empty if it has no date
    text: str

    @property
    def timestamp(self) -> float | None:
        moment = parse_time(self.when)
        return moment.timestamp() if moment else None


def split(text: str) -> list[str]:
    """Lines with their endings. Unlike `str.splitlines`, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()


def ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def single(text: str, what: str) -> str:
    """The text with no secrets, as one line: no part of it can pass for a log line, a heading, a key or a tag."""
    from bitacorista_tui.language.redaction import redact

    if len(text) > MAX_CHARACTERS:
        raise Refusal(t("The {} is over the limit of {} characters. Shorten it.", t(what), f"{MAX_CHARACTERS:,}"))
    line = defused(LINE_BREAK.join(filter(None, map(str.strip, redact(text).splitlines()))))
    if not line:
        raise Refusal(t("The {} is empty. Give it some text.", t(what)))
    return line


def read_item(line: str) -> Item:
    if dated := DATED.match(line):
        return Item(dated[1].strip(), dated[2].strip())
    return Item("", without_bullet(line))


def without_bullet(line: str) -> str:
    bullet = BULLET.match(line)
    return line[bullet.end() if bullet else 0 :].strip()


def parse_time(written: str) -> datetime | None:
    """As bitacora-cli reads it: a bare date is UTC, and a time with no zone is local."""
    try:
        moment = datetime.fromisoformat(written.replace("Z", "+00:00"))
        if len(written) <= len("YYYY-MM-DD"):
            return moment.replace(tzinfo=timezone.utc)
        return moment.astimezone(timezone.utc)
    except (ValueError, OverflowError, OSError):
        return None


def stamp(moment: datetime | None = None) -> str:
    """A UTC time as the format spells it; by default, now."""
    return (moment or datetime.now(timezone.utc)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def day(stamp: str) -> str:
    return stamp.partition("T")[0]


def file_stamp() -> str:
    return stamp().replace(":", "-").replace(".", "-")
