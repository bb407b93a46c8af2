"""The merge driver: settles what git leaves in conflict in a track or the registry, line by line."""

import re
import subprocess
import sys
from itertools import zip_longest

from bitacorista_tui.system.decoding import decode
from bitacorista_tui.trackfiles import lines
from bitacorista_tui.trackfiles.places import SHARED_TITLE

MARKER = 41  # longer than any rule or heading that a person would type
_HUNK = re.compile(
    rf"^<{{{MARKER}}}[^\n]*\n(.*?)^\|{{{MARKER}}}[^\n]*\n(.*?)^={{{MARKER}}}\r?\n(.*?)^>{{{MARKER}}}[^\n]*\n",
    re.DOTALL | re.MULTILINE,
)
_LABEL = re.compile(r"[a-z_]+:|> Last updated:|- (?:Active|Blocked|Completed|Archived):|\| *TRACK-\d+ *\|")
_MOVES_FORWARD = re.compile(r"(?:updated_at:|> Last updated:|- [A-Z]\w+:)? *(?:\d{4}-\d\d-\d\d\S*|\d+%?)\s*")


class Clash(Exception):
    """Both sides changed the same thing, so a person has to choose."""


def main() -> None:
    """Takes our file, the base and theirs. Writes the merge over ours, or exits 1 and leaves it."""
    ours, base, theirs = sys.argv[1:]
    command = ["git", "merge-file", "-p", "--diff3", f"--marker-size={MARKER}", ours, base, theirs]
    done = subprocess.run(command, capture_output=True, check=False)
    if not done.stdout:
        sys.exit(1)
    try:
        merged = _HUNK.sub(lambda hunk: settle(*hunk.groups()), decode(done.stdout))
    except Clash:
        sys.exit(1)
    with open(ours, "wb") as file:
        file.write(merged.encode())


def settle(ours: str, base: str, theirs: str) -> str:
    """Each line goes by what it is about, such as its key or its task. New dated lines are put in order."""
    mine, old, other = map(_by_key, (ours, base, theirs))
    if not old and (key := ("created_at:", 0)) in mine.keys() & other.keys():
        if not all(side.get(("title:", 0), "").strip() == f"title: {SHARED_TITLE}" for side in (mine, other)):
            raise Clash  # two different tracks took the same number
        mine[key] = other[key] = min(mine[key], other[key])
    rewritten = old.keys() - mine.keys() - other.keys()
    if rewritten and mine.keys() != other.keys():
        raise Clash  # both reworded the same line
    merged = [_choose(mine.get(key), old.get(key), other.get(key)) for key in _in_order(list(mine), list(other))]
    new = [row for row, line in enumerate(merged) if lines.DATED.match(line) and line not in old.values()]
    for run in _runs(new):
        merged[run] = sorted(merged[run], key=lambda line: lines.read_item(line).timestamp or 0)
    return "".join(merged)


def _by_key(text: str) -> dict[tuple[str, int], str]:
    found: dict[tuple[str, int], str] = {}
    seen: dict[str, int] = {}
    for line in lines.split(text):
        label, task = _LABEL.match(line), lines.TASK.match(line)
        name = label[0] if label else f"[]{task[3].strip()}" if task else line.strip()
        seen[name] = seen.get(name, -1) + 1
        found[name, seen[name]] = line
    return found


def _in_order(mine: list[tuple[str, int]], other: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Ours, with each of theirs ahead of the next line that both have."""
    known, ahead, waiting = set(mine), {}, list[tuple[str, int]]()
    for key in other:
        if key in known:
            ahead[key], waiting = waiting, []
        else:
            waiting.append(key)
    return [placed for key in mine for placed in (*ahead.get(key, ()), key)] + waiting


def _choose(mine: str | None, old: str | None, other: str | None) -> str:
    if mine in (other, old) or other == old:
        return (other if mine == old else mine) or ""
    if mine and other and mine.startswith("|"):
        cells = zip_longest(*(re.split(r"(?<!\\)\|", row) for row in (mine, old or "", other)))
        return "|".join(_choose(*cell) for cell in cells)
    if mine and other and _MOVES_FORWARD.fullmatch(mine) and _MOVES_FORWARD.fullmatch(other):
        return max(mine, other, key=lambda line: (len(line), line))
    raise Clash


def _runs(rows: list[int]) -> list[slice]:
    present = set(rows)
    starts, ends = (row for row in rows if row - 1 not in present), (row for row in rows if row + 1 not in present)
    return [slice(start, end + 1) for start, end in zip(starts, ends, strict=True)]
