"""An installed AI client as the LLM: one prompt in and one answer out, with no tools, hooks or saved conversation."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from bitacorista_tui.llm import protocol
from bitacorista_tui.llm.protocol import SYSTEM, Cancelled, Completion, LlmFailure, detail
from bitacorista_tui.system.decoding import decode, read_text
from bitacorista_tui.system.wording import t

READER_VARIABLE = "BITACORISTA_READER"  # tells our own hook that this is no conversation
POLL_SECONDS = 0.1
_FILE_MENTION = re.compile(r"(?<!\w)@")  # a client would attach the file that `@name` names
_SIGNED_OUT = re.compile(r"(?i)\b401\b|unauthori[sz]ed|authenticat|auth method|api[ _]key|log ?in\b|(logged|signed) in")
_LIMITED = re.compile(r"(?i)\b429\b|rate.?limit|usage limit|hit your.*limit|quota|credit balance")
_CODEX_FEATURES = ("hooks", "shell_tool", "plugins", "apps", "multi_agent", "sleep_tool")


class Launch(NamedTuple):
    arguments: list[str]
    variables: dict[str, str]


class ClientProgram(NamedTuple):
    maker: str
    sign_in: str  # the command that signs a person in
    prepare: Callable[[Path], Launch]  # given its empty working folder


def _claude(folder: Path) -> Launch:
    alone = ["--safe-mode", "--tools", "", "--no-session-persistence"]
    return Launch(["-p", *alone, "--system-prompt", SYSTEM, "--output-format", "json"], {})


def _codex(folder: Path) -> Launch:
    arguments = ["exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only", "-c", 'web_search="disabled"']
    for feature in _CODEX_FEATURES:
        arguments += ["--disable", feature]
    with suppress(OSError, ValueError):  # Codex itself says what is wrong with its settings
        config = read_text(Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml"))
        for server in tomlkit.parse(config).get("mcp_servers", ()):
            arguments += ["-c", f"mcp_servers.{server}.enabled=false"]
    return Launch([*arguments, "-"], {})


def _gemini(folder: Path) -> Launch:
    (folder / ".gemini").mkdir()
    (folder / ".gemini/settings.json").write_text('{"hooksConfig": {"enabled": false}, "tools": {"core": []}}')
    (folder / "system.md").write_text(SYSTEM)
    return Launch(
        ["-e", "none", "--allowed-mcp-server-names", "none", "-o", "json", "-p", SYSTEM],
        {"GEMINI_SYSTEM_MD": str(folder / "system.md"), "GEMINI_CLI_TRUST_WORKSPACE": "true"},
    )


PROGRAMS = {
    "claude": ClientProgram("Anthropic", "claude auth login", _claude),
    "codex": ClientProgram("OpenAI", "codex login", _codex),
    "gemini": ClientProgram("Google", "gemini", _gemini),
}


def complete(name: str, prompt: str, seconds: int, stop: threading.Event) -> Completion:
    """The program's answer. Whatever goes wrong is raised as an `LlmFailure`."""
    folder = Path(tempfile.gettempdir(), f"bitacorista-reader-{os.urandom(8).hex()}")
    folder.mkdir(0o700)
    try:
        done = _run(name, folder, _FILE_MENTION.sub(protocol.INERT_AT, prompt), seconds, stop)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if name == "gemini":  # it has no way not to save the conversation, which it files under the folder's name
            home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
            shutil.rmtree(home / ".gemini/tmp" / folder.name, ignore_errors=True)
    report = _report(done.stdout) or _report(done.stderr[done.stderr.find("{") :])
    text = report.get("result") or report.get("response") or ""
    if done.returncode or report.get("is_error") or report.get("error"):
        raise _failure(name, str(report.get("error") or text or done.stderr.strip().rpartition("\n")[2]))
    if structured := report.get("structured_output"):
        text = json.dumps(structured)
    return Completion(str(text or done.stdout), _tokens(report, done.stderr))


def _run(name: str, folder: Path, prompt: str, seconds: int, stop: threading.Event) -> subprocess.CompletedProcess[str]:
    launch = PROGRAMS[name].prepare(folder)
    variables = {**os.environ, **launch.variables, READER_VARIABLE: "1"}
    variables.pop("CLAUDECODE", None)  # inherited from a hook, it makes Claude Code refuse to start
    command, deadline = [shutil.which(name) or name, *launch.arguments], time.monotonic() + seconds
    with tempfile.TemporaryFile() as stdin:
        stdin.write(prompt.encode())
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=variables,
                start_new_session=True,
            )
        except OSError as error:
            raise LlmFailure(t("{} could not be started ({}). Install it again.", name, error.strerror)) from error
    with process:
        try:
            while not stop.is_set():
                with suppress(subprocess.TimeoutExpired):
                    stdout, stderr = process.communicate(timeout=POLL_SECONDS)
                    return subprocess.CompletedProcess(command, process.returncode, decode(stdout), decode(stderr))
                if time.monotonic() > deadline:
                    raise protocol.timed_out(seconds)
            raise Cancelled(t("Stopped."))
        finally:
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children: these programs are launchers, and the child is what spends the tokens."""
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _report(output: str) -> dict[str, Any]:
    """The object in which Claude Code and Gemini wrap an answer. Verbose Claude Code prints it last in a list."""
    with suppress(ValueError, RecursionError):
        value = json.loads(output)
        value = value[-1] if value and isinstance(value, list) else value
        if isinstance(value, dict):
            return value
    return {}


def _tokens(report: dict[str, Any], stderr: str) -> int:
    """What the program says that it spent, or 0."""
    with suppress(AttributeError, KeyError, TypeError):
        if usage := report.get("usage"):
            return sum(count for name, count in usage.items() if name.endswith("_tokens") and count)
        return sum(model["tokens"]["total"] for model in report["stats"]["models"].values())
    counts = re.findall(r"(?m)^tokens used\s+([\d,.]*\d)$", stderr)
    return int(re.sub(r"\D", "", counts[-1])) if counts else 0


def _failure(name: str, said: str) -> LlmFailure:
    if _LIMITED.search(said):
        return protocol.rate_limited(said)
    if _SIGNED_OUT.search(said):
        return LlmFailure(t("{} is not signed in. Run `{}`, then try again.", name, PROGRAMS[name].sign_in))
    return LlmFailure(t("{} failed ({}). Check that it works by itself and is up to date.", name, detail(said)))
