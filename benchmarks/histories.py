"""Times `ingest` and `index` on whole histories, beside an earlier commit: python -m benchmarks.histories [PATH...]

A path is a file of {session, time, user, assistant} lines, or a folder of them. With none, the history is a lifelike
one. Each history goes into a memory of its own, as each project's does, and then all of them into one.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import lifelike
from benchmarks.timing import process

ROOT = Path(__file__).resolve().parents[1]


def as_transcripts(paths: list[Path], folder: Path) -> None:
    files = [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    for file in (file for file in files if not file.stem.endswith(".labels")):
        rows = map(json.loads, file.read_bytes().splitlines())
        pairs = (
            {
                "session_id": f"{file.stem}/{row['session']}",
                "timestamp": row["time"],
                **{k: row[k] for k in ("user", "assistant")},
            }
            for row in rows
        )
        (folder / file.name).write_text("".join(json.dumps(pair) + "\n" for pair in pairs), "utf-8")


def check_out(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder


def seconds(code: Path, db: Path, *arguments: object) -> float:
    os.environ["PYTHONPATH"] = str(code)
    return process([sys.executable, "-m", "bitacorista_tui", "--db", db, *arguments]).milliseconds / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--beside", default="4c64484", metavar="COMMIT")
    parser.add_argument("--index-every", type=int, default=4, metavar="N", help="index each Nth history; 0 for none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        (transcripts := work / "transcripts").mkdir()
        as_transcripts(options.paths, transcripts)
        if not options.paths:
            lifelike.write(transcripts / "lifelike.jsonl", 5000)
        os.environ["BITACORISTA_HOME"] = str(work / "home")
        os.chdir(work)
        codes = {"theirs": check_out(options.beside, work / "earlier"), "ours": ROOT}
        files = sorted(transcripts.iterdir())
        indexed = files[:: options.index_every] if options.index_every else []
        jobs = {
            "ingest, one memory each": [(file.stem, "ingest", file) for file in files],
            "ingest, all in one memory": [("all", "ingest", transcripts)],
            f"index of {len(indexed)}": [(file.stem, "index") for file in indexed],
        }
        print(f"| Job | {options.beside} | Now | Times faster |\n| --- | --- | --- | --- |")
        for job, runs in jobs.items():
            # They take turns, so that a change in the machine's speed touches both.
            times = [
                [seconds(code, work / f"{who}-{name}.db", *words) for who, code in codes.items()]
                for name, *words in runs
            ]
            if times:
                theirs, ours = map(sum, zip(*times, strict=True))
                print(f"| {job} | {theirs:.1f} s | {ours:.1f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
