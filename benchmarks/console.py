"""Times the console in a real terminal, and prints JSON: python -m benchmarks.console MEMORY.db

It works on a copy of the file. A key counts as answered when the terminal has been sent the frame that follows it.
It needs a POSIX pseudo-terminal, and Linux for the memory and CPU figures.
"""

import fcntl
import json
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import sysconfig
import tempfile
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from bitacorista_tui.console.background import FEW_TO_INDEX
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders

COLUMNS, LINES = 140, 40
STARTS, KEY_PRESSES, IDLE_SECONDS = 5, 160, 10
BETWEEN_KEYS, PATIENCE = 0.05, 30
BACKLOG = 30_000  # exchanges to ingest, which outlasts the key presses
NEWEST = b"Xylophone"
# Through the resumen, along the entries, the discards and the log, and through a review: each key changes the screen.
KEYS = "jjjjdukkkk" + "2" + "j" * 14 + "k" * 4 + "3jjjk" + "1" + "k" * 8 + "jjj" + "2r" + "ss" + "\x1b"
QUERY = "which database did we choose" + "\x7f" * 28  # typed, then deleted
ESCAPE_SEQUENCE = re.compile(rb"\x1b\[[0-9;?<>=$ ]*[A-Za-z]")
KITTY_ESCAPE = "\x1b[27u"  # a bare escape would be held back, in case it opened a sequence


class Terminal:
    def __init__(self, *arguments: object) -> None:
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
        command = [Path(sysconfig.get_path("scripts"), "bitacorista"), *map(str, arguments)]
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, start_new_session=True)
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(OSError):
            self.send("\x11")
        self.drain(0.3)
        self.process.terminate()
        self.process.wait()
        os.close(self.master)

    def send(self, keys: str) -> None:
        os.write(self.master, keys.replace("\x1b", KITTY_ESCAPE).encode())

    def read(self, timeout: float) -> bytes:
        try:
            return os.read(self.master, 1 << 20) if select.select([self.master], [], [], timeout)[0] else b""
        except OSError:  # it has quit
            return b""

    def until(self, is_enough: Callable[[bytes], bool]) -> float:
        """The time at which the text drawn was enough."""
        seen = b""
        while not is_enough(ESCAPE_SEQUENCE.sub(b"", seen)):
            if not (more := self.read(PATIENCE)):
                sys.exit(f"The console stopped drawing: {ESCAPE_SEQUENCE.sub(b'', seen)[-600:]!r}")
            seen += more
        return time.perf_counter()

    def drain(self, quiet: float) -> None:
        while self.read(quiet):
            pass

    def key_milliseconds(self, keys: str = KEYS) -> list[float]:
        times = []
        for key in islice(cycle(keys), KEY_PRESSES):
            self.drain(BETWEEN_KEYS)
            sent = time.perf_counter()
            self.send(key)
            frame = self.read(2)
            answered = time.perf_counter()
            while frame and self.read(0.002):
                answered = time.perf_counter()
            times += [1000 * (answered - sent)] if frame else []
        return times

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1000


def milliseconds_to_newest(db: Path) -> float:
    def once() -> float:
        with Terminal("--db", db) as terminal:
            return 1000 * (terminal.until(lambda text: NEWEST in text) - terminal.started)

    return statistics.median([once() for _ in range(STARTS + 1)][1:])


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def write_backlog(memory: Memory, path: Path) -> None:
    samples = memory.log.before(limit=2000)
    with path.open("w", encoding="utf-8") as file:
        for number, sample in zip(range(BACKLOG), cycle(samples)):
            print(json.dumps({"user": f"{sample.user} ({number})", "assistant": sample.assistant}), file=file)


def prepare(source: str, work: Path) -> tuple[Path, Path]:
    """The copy, and a memory of one exchange. Each ends with a title that the screen can be searched for."""
    with Memory(source) as memory:
        memory.upkeep.backup(str(work / "copy.db"))
        write_backlog(memory, work / "backlog.jsonl")
    for path in (paths := (work / "copy.db", work / "one.db")):
        with Memory(path) as memory:
            title = f"{NEWEST.decode()} comes last"
            memory.log.record([Turn(f"{title}.", "So it **does**.", conversation="newest", title=title)])
    return paths


def measure(source: str, work: Path) -> dict[str, float]:
    db, tiny = prepare(source, work)
    figures = {
        "where we left off on screen, ms": milliseconds_to_newest(db),
        "the same with one exchange, ms": milliseconds_to_newest(tiny),
    }
    with Memory(db) as memory:
        status = memory.search.status()
    with Terminal("--db", db) as terminal:
        terminal.until(lambda text: NEWEST in text)
        if status.ready and status.waiting > FEW_TO_INDEX:
            terminal.until(lambda text: b"Indexing" in text)
            terminal.send("N")  # a console that is indexing is not idle
        terminal.drain(6)
        before = terminal.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        figures["idle CPU, %"] = 100 * (terminal.cpu_seconds() - before) / IDLE_SECONDS
        figures["key press p95, ms"] = p95(terminal.key_milliseconds())
        terminal.send(f"\x1b\x1b2gi{work / 'backlog.jsonl'}\r")
        terminal.until(lambda text: b"Taking in" in text)
        figures["key press p95 while ingesting, ms"] = p95(terminal.key_milliseconds())
    with Terminal("--db", db) as terminal:
        if status.ready:
            terminal.until(lambda text: b"Indexing" in text)
            figures["key press p95 while indexing, ms"] = p95(terminal.key_milliseconds())
        terminal.send("\x1b\x1b/")
        figures["key press p95 while searching, ms"] = p95(terminal.key_milliseconds(QUERY))
        time.sleep(2)
        figures["peak memory, MB"] = terminal.peak_megabytes()
    return {name: round(figure, 2 if figure < 10 else None) for name, figure in figures.items()}


def main() -> None:
    source = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as work:
        os.environ.update(BITACORISTA_MODEL_DIR=os.path.abspath(folders.models()), BITACORISTA_HOME=work, HOME=work)
        os.environ.update(HF_HUB_OFFLINE="1", LC_ALL="C.UTF-8", TERM="xterm-256color", COLORTERM="truecolor")
        os.chdir(work)
        print(json.dumps(measure(source, Path(work)), indent=2))


if __name__ == "__main__":
    main()
