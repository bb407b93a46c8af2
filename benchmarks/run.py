"""Times every feature through every interface, beside the peers: python -m benchmarks.run"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks import commands, peers
from benchmarks.commands import PROGRAM
from benchmarks.timing import Cost, process

HERE = Path(__file__).resolve().parent
TRACK_COUNTS = (3, 500)
PARTS = ("again", "index", "cli", "whole", "hooks", "warm", "console", "tracks")


class Table:
    """Rows of measurements, with a column for each size."""

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self.rows: dict[str, dict[int, str]] = {}

    def add(self, interface: str, size: int, costs: Iterable[tuple[str, Cost]]) -> None:
        for name, (milliseconds, megabytes) in costs:
            time = f"{milliseconds / 1000:.2f} s" if milliseconds >= 1000 else f"{milliseconds:.3g} ms"
            self.put(f"{interface}: {name}", size, time + (f", {megabytes:.0f} MB" if megabytes else ""))

    def put(self, row: str, size: int, cell: str) -> None:
        print(f"{size:>9,} {row}: {cell}", file=sys.stderr, flush=True)
        self.rows.setdefault(row, {})[size] = cell

    def markdown(self) -> str:
        sizes = sorted({size for cells in self.rows.values() for size in cells})
        lines = [[self.unit, *(f"{size:,}" for size in sizes)], ["---"] * (len(sizes) + 1)]
        lines += [[row, *(cells.get(size, "") for size in sizes)] for row, cells in self.rows.items()]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def measure_history(table: Table, size: int, work: Path, options: argparse.Namespace) -> None:
    history, project, parts = work / "history", work / "project", options.parts
    if not history.exists():
        workload = [sys.executable, HERE / "score" / "workload.py", work / "unfinished", str(size), str(options.seed)]
        subprocess.run(workload, check=True)
        (work / "unfinished").rename(history)
    is_new = not (project / "sesion.db").exists()
    project.mkdir(exist_ok=True)
    os.chdir(project)
    subprocess.run([PROGRAM, "init"], check=True, stdout=subprocess.DEVNULL)

    table.add("Baseline", size, [("bare Python", commands.bare_python())])
    if is_new:
        measure_ingest(table, size, history)
    if "again" in parts:
        table.add("CLI", size, [("ingest again", process([PROGRAM, "ingest", history]))])
    if size > options.embed_up_to and {"cli", "whole", "warm", "console"}.intersection(parts):
        output_of("benchmarks.stand_ins")
    elif size <= options.embed_up_to and "index" in parts:
        table.add("CLI", size, [("index", process([PROGRAM, "index"]))])
    table.put("File size", size, f"{(project / 'sesion.db').stat().st_size / 1e6:.0f} MB")
    if size <= options.peers_up_to:
        measure_peers(table, size, history, options.cache)
    if "cli" in parts:
        table.add("CLI", size, commands.everyday())
    if "whole" in parts and size <= options.whole_up_to:
        table.add("CLI", size, commands.whole(project))
    if "hooks" in parts:
        for event, cost, over_bare_python in commands.hooks(project):
            table.add("Hook", size, [(event, cost)])
            table.put(f"Hook: {event}, over bare Python", size, f"{over_bare_python:.1f}")
    if "warm" in parts:
        for interface, costs in json.loads(output_of("benchmarks.warm")).items():
            table.add(interface, size, costs)
    if "console" in parts:
        for name, figure in json.loads(output_of("benchmarks.console", "sesion.db")).items():
            table.put(f"Console: {name}", size, str(figure))


def measure_ingest(table: Table, size: int, history: Path) -> None:
    """Parsing is timed before and after, since a shared machine's speed drifts."""
    before, ingest, after = commands.parsing(history), process([PROGRAM, "ingest", history]), commands.parsing(history)
    parsing = (before.milliseconds + after.milliseconds) / 2
    table.add("Baseline", size, [("json.loads of the history", Cost(parsing))])
    table.add("CLI", size, [("ingest", ingest)])
    table.put("Ingest: exchanges a second", size, f"{1000 * size / ingest.milliseconds:,.0f}")
    table.put("Ingest: time over json.loads", size, f"{ingest.milliseconds / parsing:.1f}")


def measure_peers(table: Table, size: int, history: Path, cache: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        with (exchanges := Path(work, "exchanges.json")).open("w") as file:
            subprocess.run([PROGRAM, "exchanges", "--json"], check=True, stdout=file)
        table.add("bitacorista 2.5.0", size, peers.bitacorista(cache, exchanges, Path(work)))
        table.add("MemPalace 3.11", size, peers.mempalace(cache, history, Path(work)))


def measure_tracks(table: Table, count: int, work: Path, options: argparse.Namespace) -> None:
    commands.plant_tracks(root := work / f"tracks-{count}", count)
    programs = {"bitacora": PROGRAM.with_name("bitacora")}
    if options.peers_up_to:
        programs["bitacora-cli 1.1.1"] = peers.bitacora(options.cache)
    for command, costs in commands.tracks(list(programs.values()), root):
        for program, cost in zip(programs, costs, strict=True):
            table.add(program, count, [(command, cost)])


def output_of(module: str, *arguments: str) -> bytes:
    environment = {**os.environ, "PYTHONPATH": str(HERE.parent)}
    return subprocess.check_output([sys.executable, "-m", module, *arguments], env=environment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10_000, 100_000], help="in exchanges")
    parser.add_argument("--seed", type=int, default=2027, help="of the history")
    parser.add_argument(
        "--peers-up-to", type=int, default=10_000, help="the largest size to run the peers on; 0 for none"
    )
    parser.add_argument(
        "--embed-up-to",
        type=int,
        default=10_000,
        help="the largest size to run `index` on; larger ones get stand-in vectors",
    )
    parser.add_argument(
        "--whole-up-to", type=int, default=100_000, help="the largest size to run sync, export, backup and scan on"
    )
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="what to time after the first ingest")
    parser.add_argument(
        "--keep",
        type=lambda folder: Path(folder).resolve(),
        metavar="FOLDER",
        help="keep each size's SIZE/history and SIZE/project/sesion.db there, and use those that exist",
    )
    parser.add_argument("--peer-python", default=sys.executable, help="one whose sqlite3 can load extensions")
    parser.add_argument(
        "--cache", type=Path, default=Path.home() / ".cache" / "bitacorista-benchmarks", help="for peers"
    )
    options = parser.parse_args()
    options.cache = options.cache.resolve()
    if options.peers_up_to:
        peers.install(options.cache, options.peer_python)

    histories, tracks = Table("Exchanges"), Table("Tracks")
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("BITACORISTA_MODEL_DIR", str(options.cache / "our-model"))
        for name in ("BITACORISTA_HOME", "BITACORISTA_DB", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
            os.environ.pop(name, None)
        os.environ["HOME"] = home
        subprocess.run([PROGRAM, "--db", Path(home, "first.db"), "index"], check=True, stdout=subprocess.DEVNULL)
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as work:
                measure_history(histories, size, options.keep / str(size) if options.keep else Path(work), options)
                os.chdir(home)
        for count in TRACK_COUNTS if "tracks" in options.parts else ():
            measure_tracks(tracks, count, Path(home), options)
    print(*(table.markdown() for table in (histories, tracks) if table.rows), sep="\n")


if __name__ == "__main__":
    main()
