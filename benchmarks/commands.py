"""The command line and the hooks, as whole processes."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Cost, in_turns, message, process, query, typical

RUNS = 7
PROGRAM = Path(sys.executable).with_name("bitacorista")
REPLY = "I recommend Gadget1 for this, since it handles retries well."
PARSE_ONLY = """
import glob, json, sys, time
seconds = 0
for path in glob.glob(sys.argv[1] + "/*.jsonl"):
    lines = open(path, encoding="utf-8").readlines()
    started = time.perf_counter()
    for line in lines:
        json.loads(line)
    seconds += time.perf_counter() - started
print(1000 * seconds)
"""
COMMANDS: dict[str, Callable[[int], list[object]]] = {
    "process": lambda n: ["process", "--user", message(n), "--assistant", REPLY],
    "add": lambda n: ["add", f"Always sign report {n} before sending it"],
    "store": lambda n: ["store", f"Report {n} is sent on Mondays"],
    "resumen": lambda n: ["resumen"],
    "resumen --query": lambda n: ["resumen", "--query", query(n)],
    "buscar": lambda n: ["buscar", query(n)],
    "buscar --keyword": lambda n: ["buscar", "--keyword", query(n)],
    "ask": lambda n: ["ask", query(n)],
    "ask, by time": lambda n: ["ask", "where did we leave off?"],
    "buscar --file": lambda n: ["buscar", "--file", "app.py"],
    "distil --print": lambda n: ["distil", "--print"],
    "detect": lambda n: ["detect", message(n)],
    "check": lambda n: ["check"],
    **{
        f"{name} --limit 20": lambda n, name=name: [name, "--limit", 20]
        for name in ("entries", "descartes", "pendientes", "exchanges", "latentes", "alertas", "episodes")
    },
    "show": lambda n: ["show", f"E{n + 1}"],
    "versiones": lambda n: ["versiones", f"E{n + 1}"],
    "confirmar": lambda n: ["confirmar", f"E{n + 1}"],
    "undo": lambda n: ["undo"],
    "stats": lambda n: ["stats"],
    "prune": lambda n: ["prune"],
}
# These read the whole memory, and are run once.
WHOLE = {
    "sync": ["sync", "shared"],
    "sync again": ["sync", "shared"],
    "export json": ["export", "--format", "json"],
    "backup": ["backup", "shared/backup.db"],
    "scan": ["scan"],
}


def bare_python() -> Cost:
    return typical(lambda n: process([sys.executable, "-c", "pass"]), 3 * RUNS)


def parsing(history: Path) -> Cost:
    """What `json.loads` alone takes over every line."""
    return Cost(float(subprocess.check_output([sys.executable, "-c", PARSE_ONLY, history])))


def everyday() -> Iterator[tuple[str, Cost]]:
    for name, arguments in COMMANDS.items():
        codes = (0, 1) if name == "check" else (0,)
        yield (
            name,
            typical(lambda n, arguments=arguments, codes=codes: process([PROGRAM, *arguments(n)], REPLY, codes), RUNS),
        )


def whole(project: Path) -> Iterator[tuple[str, Cost]]:
    (project / "shared").mkdir()
    try:
        for name, arguments in WHOLE.items():
            yield name, process([PROGRAM, *arguments])
    finally:
        shutil.rmtree(project / "shared")


def hooks(project: Path) -> Iterator[tuple[str, Cost, float]]:
    """Each with its time over that of a bare Python."""
    events: dict[str, Callable[[int], dict[str, object]]] = {
        "SessionStart": lambda n: {"source": "startup"},
        "UserPromptSubmit": lambda n: {"prompt": f"Should we bring Gadget1 back? And {query(n)}"},
        "Stop": lambda n: {"last_assistant_message": REPLY},
        "PreToolUse": lambda n: {"tool_name": "Bash", "tool_input": {"command": f"npm test -- part{n}"}},
    }
    for event, fields in events.items():
        asked = [{"hook_event_name": event, "session_id": f"s{n}", "cwd": str(project), **fields(n)} for n in range(22)]
        hook, bare = in_turns(
            [partial(_hook, asked), lambda n: process([sys.executable, "-c", "pass"])], len(asked) - 1
        )
        yield event, hook, hook.milliseconds / bare.milliseconds


def _hook(asked: list[dict[str, object]], attempt: int) -> Cost:
    return process([PROGRAM, "hook"], json.dumps(asked[attempt]))


def tracks(programs: list[Path], root: Path) -> Iterator[tuple[str, list[Cost]]]:
    """The cost of each command, for each of the programs."""
    for name, *options in (["log", "--track-id", "TRACK-002", "--message", "Timed."], ["validate"]):
        lines = [[program, name, "--root", root, *options] for program in programs]
        yield name, in_turns([lambda n, line=line: process(line) for line in lines], 3 * RUNS)


def plant_tracks(root: Path, count: int) -> None:
    root.mkdir()
    process([PROGRAM.with_name("bitacora"), "init", "--root", root])
    tracks = root / "bitacora" / "tracks"
    first = (tracks / "TRACK-001" / "track.md").read_text("utf-8")
    for name in (f"TRACK-{number:03}" for number in range(2, count + 1)):
        (tracks / name).mkdir()
        (tracks / name / "track.md").write_text(first.replace("TRACK-001", name), "utf-8")
