"""tracks.md. Only the cells and counts that follow from the tracks are rewritten; the rest belongs to people."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from bitacorista_tui.trackfiles import lines
from bitacorista_tui.trackfiles.track import STATUSES, Track

_COLUMNS = ("ID", "Title", "Status", "Completion", "Last Update", "Notes")
_HEADER = re.compile(r"\s*\|\s*ID\s*\|", re.IGNORECASE)
_ID = re.compile(r"TRACK-\d{3}")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_SUMMARY = re.compile(
    r"(> Last updated: |- (Active|Blocked|Completed|Archived): (?=\d+\s*$)|- Active tracks: (?=TRACK|none))"
)


class Registry:
    def __init__(self, text: str) -> None:
        self._lines = lines.split(text) or ["# Tracks\n"]
        self._newline = lines.ending(self._lines[0]) or "\n"
        if not any(map(_HEADER.match, self._lines)):
            table = ["", "## Track Registry", "", _row(_COLUMNS), _row(["---"] * len(_COLUMNS))]
            self._lines[-1] = self._lines[-1].rstrip("\r\n") + self._newline
            self._lines += [line + self._newline for line in table]
        self._start = self._end = next(row for row, line in enumerate(self._lines) if _HEADER.match(line))
        while self._end < len(self._lines) and self._lines[self._end].lstrip().startswith("|"):
            self._end += 1
        self._table = [line.rstrip("\r\n") for line in self._lines[self._start : self._end]]
        self._columns = [name.lower() for name in _cells(self._table[0])]
        self._rows = {id[0]: row for row, line in enumerate(self._table) if (id := _ID.search(line.split("|")[1]))}

    def __contains__(self, track_id: str) -> bool:
        return track_id in self._rows

    def update(self, track: Track) -> None:
        if track.fields.get("title") and "title" not in self._columns:
            self._add_column("Title")
        if track.id not in self._rows:
            self._rows[track.id] = len(self._table)
            self._table.append(_row([track.id]))
        row = self._rows[track.id]
        old = self._padded(self._table[row])
        new = [_current(track, column, cell) for column, cell in zip(self._columns, old, strict=False)]
        if new != old[: len(new)]:
            self._table[row] = _row(new + old[len(new) :])

    def text(self) -> str:
        """Unchanged to the letter, date included, unless a row or a count has changed."""
        table = [line + self._newline for line in self._table]
        head, tail = self._lines[: self._start], self._lines[self._end :]
        changed = self._table != [line.rstrip("\r\n") for line in self._lines[self._start : self._end]]
        summary = self._summary()
        if changed:
            summary["> Last updated: "] = lines.day(lines.stamp())
        for row, line in enumerate(head):
            if (label := _SUMMARY.match(line)) and label[1] in summary:
                head[row] = label[1] + summary[label[1]] + lines.ending(line)
        return "".join(head + (table if changed else self._lines[self._start : self._end]) + tail)

    def _summary(self) -> dict[str, str]:
        if "status" not in self._columns:
            return {}
        column = self._columns.index("status")
        statuses = {id: _cell(self._table[row], column).lower() for id, row in self._rows.items()}
        counts = Counter(statuses.values())
        summary = {f"- {status.capitalize()}: ": str(counts[status]) for status in STATUSES}
        summary["- Active tracks: "] = ", ".join(id for id in statuses if statuses[id] == "active") or "none"
        return summary

    def _padded(self, line: str) -> list[str]:
        cells = _cells(line)
        return cells + [""] * (len(self._columns) - len(cells))

    def _add_column(self, name: str) -> None:
        for row, line in enumerate(self._table):
            id, *rest = self._padded(line)
            self._table[row] = _row([id, name if row == 0 else "---" if id.strip(":").startswith("-") else "", *rest])
        self._columns.insert(1, name.lower())


def _current(track: Track, column: str, cell: str) -> str:
    match column:
        case "title" if track.fields.get("title") or not cell:
            return _escaped(track.title)
        case "status":
            return track.status
        case "priority":
            return track.priority
        case "completion":
            return f"{track.percent}%"
        case "last update" if cell != track.updated_at:
            # The day alone, so that the registry does not change, and conflict in git, with every log line.
            return _escaped(lines.day(track.updated_at))
        case "notes" if track.compacted and cell in ("", "active detail"):
            return "compacted"
    return cell


def _escaped(text: str) -> str:
    return re.sub(r"[\\|<\[]", r"\\\g<0>", text)


def _cell(line: str, column: int) -> str:
    cells = _CELL_EDGE.split(line) if "\\" in line else line.split("|")
    return cells[column + 1].strip() if column + 1 < len(cells) else ""


def _cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in _CELL_EDGE.split(line)[1:]]
    return cells if cells[-1] or len(cells) == 1 else cells[:-1]


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
