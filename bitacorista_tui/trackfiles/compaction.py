"""Shrinking a finished track to a summary, while its archive keeps every version that it had."""

import re
from itertools import islice

from bitacorista_tui.domain.text import count_tokens
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.trackfiles import lines
from bitacorista_tui.trackfiles.track import DECISIONS, LOG, OVERVIEW, TASKS, Track

OVERVIEW_LINES_KEPT = 2
DECISIONS_KEPT = 3
NEXT_VERSION = "<!-- bitacora: the same track, as it stood at a later compaction -->"

_HISTORY_LINK = "Full history:"
_CHECKLIST = "Checklist completed:"


class Savings(NamedTuple):
    """What compacting does, or would do, to one file."""

    name: str
    before: str
    after: str

    @property
    def bytes(self) -> tuple[int, int]:
        return len(self.before.encode()), len(self.after.encode())

    @property
    def tokens(self) -> tuple[int, int]:
        return count_tokens(self.before), count_tokens(self.after)

    def __str__(self) -> str:
        sizes = {"bytes": self.bytes, "tokens": self.tokens}
        changes = (f"{unit} {a} -> {b} ({'-' if a >= b else '+'}{abs(a - b)})" for unit, (a, b) in sizes.items())
        return f"{self.name}: {', '.join(changes)}"


class Compacted(NamedTuple):
    compacted: list[Savings]
    skipped: dict[str, str]  # the reason, by track id
    already_compact: list[str]
    registry: Savings | None  # None if nothing was compacted


def summary(track: Track, history_path: str, now: str) -> Track:
    """Unknown keys, extra sections and open tasks stay."""
    overview = (text for text in map(lines.without_bullet, track.prose(OVERVIEW)) if not text.startswith(_HISTORY_LINK))
    decisions = list(dict.fromkeys(" | ".join(filter(None, item)) for item in track.decisions))
    content = {
        OVERVIEW: [*islice(overview, OVERVIEW_LINES_KEPT), f"{_HISTORY_LINK} {history_path}"],
        TASKS: [_checklist(track), *(f"[ ] {task.text}" for task in track.open_tasks)],
        DECISIONS: decisions[-DECISIONS_KEPT:],
        LOG: [f"{now} | compacted; the detail is in history"],
    }
    for name, bullets in content.items():
        track = track.with_section(name, [f"- {bullet}" for bullet in bullets])
    return track.with_fields(status="completed", completion="100", compacted_at=now, history_path=history_path)


def is_already_compact(track: Track, summary: Track) -> bool:
    def length(track: Track) -> int:
        return sum(bool(line.strip()) for line in track.lines)

    return track.compacted and track.status == "completed" and length(summary) >= length(track)


def extended(archive: str, text: str) -> str:
    """The archive with one more version at its end. Doing it twice, as after a crash, adds it once."""
    if not archive or text in archive:
        return archive or text
    newline = lines.ending(lines.split(text)[0])
    return f"{archive}{newline}{NEXT_VERSION}{newline}{text}"


def versions(archive: str) -> list[str]:
    """Oldest first."""
    return re.split(rf"(?m)^{NEXT_VERSION}\r?\n", archive) if archive else []


def _checklist(track: Track) -> str:
    earlier = re.search(rf"{_CHECKLIST} (\d{{1,9}})/", track.section(TASKS))
    done = sum(task.done for task in track.tasks) + (int(earlier[1]) if earlier else 0)
    return f"{_CHECKLIST} {done}/{done + len(track.open_tasks)}"
