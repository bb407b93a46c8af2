"""One track.md. It is kept as its lines, so that an edit changes nothing but what it must."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.text import fold
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles import lines
from bitacorista_tui.trackfiles.lines import Item, Task

STATUSES = ("active", "blocked", "completed", "archived")
PRIORITIES = ("low", "medium", "high")
REQUIRED_KEYS = ("track_id", "status", "priority", "created_at", "updated_at")
SECTIONS = OVERVIEW, TASKS, DECISIONS, LOG = ("Overview", "Tasks", "Decisions", "Log")

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$|(?=(?:overview|tasks|decisions|log)\s*$))", re.IGNORECASE)
_QUOTED = r"""(["'“‘])(.*?)(?:\1|[”’])(?:\s+#.*)?"""


def choose(typed: str, choices: Sequence[str], what: str) -> str:
    if (choice := typed.strip().lower()) not in choices:
        raise Refusal(t("Invalid {} {}. Use one of: {}.", t(what), repr(typed), ", ".join(choices)))
    return choice


class Track:
    """Parsing refuses a file that is not a track. Edits return a new Track."""

    def __init__(self, id: str, text: str) -> None:
        self.id = id  # the name of its folder
        self.text = text
        self.lines = lines.split(text)
        if (conflict := text.find("\n<<<<<<< ")) >= 0:
            raise Refusal(t("Unresolved merge conflict at line {}. Resolve it.", text.count("\n", 0, conflict) + 2))
        self.fields: dict[str, str] = {}
        self._field_rows: dict[str, int] = {}
        self._levels: dict[int, int] = {}  # of each heading, by row
        self._code: set[int] = set()  # the rows in fenced blocks
        self._front_end = self._read_front_matter()
        self.status = choose(self.fields["status"], STATUSES, "status")
        self.priority = choose(self.fields["priority"], PRIORITIES, "priority")
        self._spans = self._find_sections()
        self.completion = self._read_completion()

    @property
    def title(self) -> str:
        """Its own title, else its goal, else nothing."""
        if title := self.fields.get("title"):
            return title
        first = next(map(lines.without_bullet, self.prose(OVERVIEW)), "")
        goal = re.sub(r"(?i)^\**(goal|objetivo)\**:\**\s*", "", first)
        return "" if goal.startswith("<") else goal

    @property
    def updated_at(self) -> str:
        return self.fields["updated_at"]

    @property
    def compacted(self) -> bool:
        return "compacted_at" in self.fields

    @property
    def percent(self) -> int:
        if self.completion is not None:
            return self.completion
        if self.status == "completed":
            return 100
        return 100 * sum(task.done for task in self.tasks) // max(len(self.tasks), 1)

    @property
    def tasks(self) -> list[Task]:
        return list(self._task_rows)

    @property
    def open_tasks(self) -> list[Task]:
        return [task for task in self._task_rows if not task.done]

    @property
    def decisions(self) -> list[Item]:
        """A line that is indented further continues the decision above it."""
        groups: list[list[str]] = []
        for line in self.prose(DECISIONS):
            if groups and _indent(line) > _indent(groups[-1][0]) and not lines.DATED.match(line):
                groups[-1].append(line)
            else:
                groups.append([line])
        return [item for group in groups if (item := _joined(group, " ")).text]

    @property
    def log(self) -> list[Item]:
        """bitacora-cli appends at the end of the file, so dated lines count even under a later heading."""
        groups: list[list[str]] = []
        own = self._own_rows(LOG)
        for row in self._spans[LOG]:
            line = self.lines[row]
            if lines.DATED.match(line):
                groups.append([line])
            elif row in own and line.strip():
                if not groups or lines.BULLET.match(line) or row in self._levels:
                    groups.append([])
                groups[-1].append(line)
        return [item for group in groups if (item := _joined(group, "\n")).text]

    @property
    def last_logged(self) -> datetime | None:
        dated = filter(None, (lines.DATED.match(self.lines[row]) for row in self._spans[LOG]))
        return max(filter(None, (lines.parse_time(line[1].strip()) for line in dated)), default=None)

    def section(self, name: str) -> str:
        """All that stands between its heading and the next of the four."""
        return "\n".join(self.lines[row].rstrip("\r\n") for row in self._spans[name]).strip()

    def prose(self, name: str) -> Iterator[str]:
        """A section's lines, less blanks, rules, headings, code and comments."""
        in_comment = False
        for row in self._own_rows(name):
            line = self.lines[row].rstrip()
            if in_comment or line.lstrip().startswith("<!--"):
                in_comment = "-->" not in line
            elif line.strip(" \t-*_=") and row not in self._levels and row not in self._code:
                yield line

    def find_task(self, typed: str) -> Task:
        """By its number, its text, or words that only it has."""
        wanted = fold(typed.strip())
        found = (
            [task for task in self.tasks if wanted in (str(task.number), fold(task.text))]
            or [task for task in self.tasks if not wanted.isdigit() and wanted in fold(task.text)]
        )  # fmt: skip
        if not found:
            raise NotFound(t("{} has no task {}. `bitacora show {}` lists its tasks.", self.id, repr(typed), self.id))
        if len(found) > 1:
            numbers = ", ".join(str(task.number) for task in found[:10])
            raise Refusal(t("{} fits several tasks of {} ({}). Give its number.", repr(typed), self.id, numbers))
        return found[0]

    def with_fields(self, **values: str | None) -> Track:
        """Sets keys in place, adds new ones last, and removes those given as None."""
        edited = self.lines[: self._front_end]
        for key, value in values.items():
            line = "" if value is None else f"{key}: {_quoted(key, value)}"
            if (row := self._field_rows.get(key)) is not None:
                edited[row] = line and line + lines.ending(edited[row])
            elif line:
                edited.append(line + self._newline)
        return Track(self.id, "".join(edited + self.lines[self._front_end :]))

    def with_task(self, task: Task, done: bool) -> Track:
        if (row := self._task_rows.get(task)) is None:
            raise Refusal(t("The tasks of {} have just changed. Look again and retry.", self.id))
        ticked = re.sub(r"\[.?\]", "[x]" if done else "[ ]", self.lines[row], count=1)
        return Track(self.id, "".join([*self.lines[:row], ticked, *self.lines[row + 1 :]]))

    def with_line(self, name: str, line: str) -> Track:
        """Adds a line after the last of its kind, so as a rule ahead of any extra section."""
        block = self._blocks(name, self._spans[name] if name == LOG else self._own_rows(name))[-1]
        last = next((row for row in reversed(block) if self.lines[row].strip()), block.start - 1)
        above = "".join(self.lines[: last + 1])
        newline = lines.ending(self.lines[last]) or self._newline
        opening = "" if lines.ending(self.lines[last]) else newline
        return Track(self.id, "".join([above, opening, line, newline, *self.lines[last + 1 :]]))

    def with_section(self, name: str, content: Sequence[str]) -> Track:
        """Replaces what a section holds. Extra sections stay."""
        first, *later = self._blocks(name, self._own_rows(name))
        edited = self.lines.copy()
        for block in reversed(later):
            del edited[block.start : block.stop]
        heading = edited[first.start - 1].rstrip("\r\n")
        gap = [""] if first.stop < len(edited) else []
        edited[first.start - 1 : first.stop] = [line + self._newline for line in (heading, *content, *gap)]
        return Track(self.id, "".join(edited))

    @property
    def _newline(self) -> str:
        return lines.ending(self.lines[0])

    @cached_property
    def _task_rows(self) -> dict[Task, int]:
        found: dict[Task, int] = {}
        for row in self._spans[TASKS]:
            if row not in self._code and (box := lines.TASK.match(self.lines[row])):
                found[Task(len(found) + 1, box[3].strip(), box[2] in ("x", "X"), len(box[1].expandtabs(4)))] = row
        return found

    def _own_rows(self, name: str) -> range:
        """The section and its subsections, up to any extra section."""
        span = self._spans[name]
        level = self._levels[span.start - 1]
        return range(span.start, next((row for row in span if self._levels.get(row, level + 1) <= level), span.stop))

    def _blocks(self, name: str, rows: range) -> list[range]:
        """The rows right under the heading, then those of each later heading that holds more lines of the same kind."""
        edges = [rows.start, *(row for row in rows if row in self._levels), rows.stop]
        first, *later = (range(start, stop) for start, stop in pairwise(edges))
        kind = lines.TASK if name == TASKS else lines.DATED
        return [first, *(block for block in later if any(kind.match(self.lines[row]) for row in block))]

    def _read_front_matter(self) -> int:
        """Returns the row of the closing rule."""
        rules = (row for row, line in enumerate(self.lines) if line.strip() == "---")
        start, end = next(rules, None), next(rules, None)
        if start is None or end is None or any(line.strip()[:1] not in ("", "#") for line in self.lines[:start]):
            raise Refusal(t("Missing frontmatter. Begin the file with its keys between two lines of ---."))
        margins: dict[str, int] = {}
        for row in range(start + 1, end):
            key, colon, value = self.lines[row].partition(":")
            name, margin = key.strip().lower(), _indent(key) if key[:1].isspace() else 0
            # A key nested under an unknown one, as YAML has them, must not pass for ours.
            if colon and margin <= margins.setdefault(name, margin):
                self.fields[name], self._field_rows[name], margins[name] = _unquoted(name, value.strip()), row, margin
        for key in REQUIRED_KEYS:
            if not self.fields.get(key):
                raise Refusal(t("Missing frontmatter field: {}. Add it.", key))
        return end

    def _read_completion(self) -> int | None:
        if "completion" not in self.fields:
            return None
        if not (number := re.match(r"[-+]?\d{1,9}", self.fields["completion"])):
            raise Refusal(t("Invalid completion. Write a number from 0 to 100."))
        return int(number[0])

    def _find_sections(self) -> dict[str, range]:
        headings = self._scan_body()
        starts = {}
        for name in SECTIONS:
            if not (found := headings.get(name.lower())):
                raise Refusal(t("Missing section: {}. Add a line `# {}`.", name, name))
            # A namesake in a code block, or deeper down, is only content.
            _, row = min(found, key=lambda heading: (heading[1] in self._code, heading)) if found[1:] else found[0]
            if row in self._code:  # then the fence was a stray one
                self._code.clear()
            starts[row] = name
        self._levels = {row: level for rows in headings.values() for level, row in rows if row not in self._code}
        return {starts[row]: range(row + 1, end) for row, end in pairwise([*sorted(starts), len(self.lines)])}

    def _scan_body(self) -> dict[str, list[tuple[int, int]]]:
        """Notes the fenced blocks, and returns the level and row of each heading by its name."""
        headings: dict[str, list[tuple[int, int]]] = {}
        fence, opened = "", 0
        for row, line in enumerate(self.lines[self._front_end :], self._front_end):
            if line[0] in "-\r\n":
                continue
            if heading := _HEADING.match(line):
                headings.setdefault(line.strip("#: \t\r\n\xa0").lower(), []).append((len(heading[1]), row))
            elif (mark := line.lstrip()[:3]) == fence != "":
                self._code.update(range(opened, row + 1))
                fence = ""
            elif not fence and mark in ("```", "~~~"):
                fence, opened = mark, row
        return headings


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _joined(group: list[str], separator: str) -> Item:
    first = lines.read_item(group[0])
    return first._replace(text=separator.join([first.text, *map(str.strip, group[1:])]))


def _unquoted(key: str, value: str) -> str:
    if not value[:1].isalnum() and (quoted := re.fullmatch(_QUOTED, value)):
        return quoted[2].strip()
    return value if key == "title" else value.partition(" #")[0].rstrip()


def _quoted(key: str, value: str) -> str:
    """A title with a colon is quoted, since code hosts and editors show front matter as YAML."""
    if key != "title" or not re.search(r""": | #|^\W|:$""", value):
        return value
    return f"'{value}'" if '"' in value or "\\" in value else f'"{value}"'
