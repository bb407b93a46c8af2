"""A fresh home and project, in which a command runs with no inherited variable and no network but its own loopback."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.live.server import PORT

URL = f"http://127.0.0.1:{PORT}"
PATIENCE = 120  # seconds
BITACORISTA = [sys.executable, "-m", "bitacorista_tui"]


class Sandbox:
    def __init__(self, folder, programs):
        self.folder, self.home, self.project = folder, folder / "home", folder / "project"
        self.home.mkdir(exist_ok=True)
        self.project.mkdir(exist_ok=True)
        self.runs = 0
        self.variables = {
            "HOME": self.home,
            "PATH": f"{programs}:/usr/sbin:/usr/bin:/sbin:/bin",
            "LANG": "en_US.UTF-8",
            "TERM": "xterm-256color",
            "HF_HUB_OFFLINE": 1,
            "AWS_EC2_METADATA_DISABLED": "true",
            "METADATA_SERVER_DETECTION": "none",
        }
        for name in ("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"):
            self.variables[name] = folder / name.lower()
            self.variables[name].mkdir(0o700)
        self.run("git", "init", "-q")

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")

    @contextmanager
    def started(self, *command, turns=(), marker="", otherwise="Noted.", **streams):
        self.runs += 1
        script = self.folder / f"script{self.runs}.json"
        script.write_text(json.dumps({"turns": list(turns), "marker": marker, "otherwise": otherwise}))
        alone = ["env", "-i", *(f"{name}={value}" for name, value in self.variables.items())]
        offline = ["unshare", "-n" if os.getuid() == 0 else "-rn"]
        served = [sys.executable, Path(__file__).with_name("server.py"), script, self.log]
        words = [*alone, *offline, *served, *command]
        with subprocess.Popen(words, cwd=self.project, start_new_session=True, text=True, **streams) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def run(self, *command, **script):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with self.started(*command, **script, **streams) as process:
            output, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, output + errors
        return output

    def ask(self, *arguments, **script):
        return json.loads(self.run(*BITACORISTA, "--json", *arguments, **script))

    @contextmanager
    def piped(self, *command, **script):
        """Yields `send(message)` and the messages that come back, for a program that speaks JSON lines."""
        with self.started(*command, **script, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            yield (
                lambda message: print(json.dumps(message), file=process.stdin, flush=True),
                map(json.loads, process.stdout),
            )
            process.communicate(timeout=PATIENCE)

    @contextmanager
    def on_screen(self, *command, **script):
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (50, 160))
        with self.started(*command, **script, stdin=theirs, stdout=theirs, stderr=theirs):
            yield Screen(ours)
        os.close(ours)
        os.close(theirs)

    @property
    def log(self):
        return self.folder / f"run{self.runs}.jsonl"

    def requests(self, *, turns=True):
        """What the model was sent during the last command, each as JSON text."""
        logged = map(json.loads, self.log.read_text().splitlines())
        return [json.dumps(request["body"]) for request in logged if request["is_turn"] == turns]


class Screen:
    def __init__(self, terminal):
        self.terminal = terminal

    def wait_for(self, text):
        """Then it reads on until the screen is at rest."""
        shown, deadline = b"", time.monotonic() + PATIENCE
        while text.replace(" ", "") not in (plain := without_codes(shown)):
            assert time.monotonic() < deadline, f"{text!r} was not shown: {plain[-3000:]}"
            shown += self.read()
        deadline = time.monotonic() + 5
        while self.read() and time.monotonic() < deadline:
            pass

    def read(self):
        return os.read(self.terminal, 1 << 16) if select.select([self.terminal], [], [], 2)[0] else b""

    def enter(self, text=""):
        os.write(self.terminal, text.encode())
        time.sleep(1)  # or Enter is taken for part of a paste
        os.write(self.terminal, b"\r")


def without_codes(shown):
    return re.sub(r"\x1b\[[0-9;?>]*[ -/]*[@-~]|\s", "", shown.decode(errors="replace"))
