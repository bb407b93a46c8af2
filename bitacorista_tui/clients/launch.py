"""How each client is told to start us: the hook's command, the MCP server's entry, and the files that are all ours."""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from bitacorista_tui.clients.catalogue import CLAUDE_DESKTOP, VS_CODE, KnownClient
from bitacorista_tui.clients.settings_file import NAME
from bitacorista_tui.hooks.protocols import CLAUDE_CODE, CODEX, CURSOR, GEMINI, OPENCODE
from bitacorista_tui.system.decoding import read_text

HOOK_TIMEOUT = 10  # seconds
CODEX_END_TIMEOUT = 3  # it allows no more when a session ends

_FORWARDED = ("BITACORISTA_HOME", "BITACORISTA_MODEL_DIR")  # desktop apps do not see the shell's variables
_GEMINI_POLICY = f"""\
# Written by `bitacorista setup`: its tools that only read need no permission.
[[rule]]
mcpName = "{NAME}"
toolName = "*"
toolAnnotations = {{ readOnlyHint = true }}
decision = "allow"
priority = 100
"""


def program() -> list[str]:
    """How a client can start us, whatever its PATH and its folder."""
    script = Path(sysconfig.get_path("scripts"), NAME + (".exe" if os.name == "nt" else ""))
    for path in (script, Path(sys.argv[0])):
        if path.stem == NAME and path.is_file():
            return [str(path.absolute())]
    return [sys.executable, "-I", "-m", "bitacorista_tui"]  # -I: never import from the project's folder


def hook(client: KnownClient, event: str, options: list[str]) -> dict[str, Any]:
    """`options` choose a memory, such as `--db PATH`."""
    words = _hook_words(client, options)
    if client.name == GEMINI:
        # It rejects the prompt if the command is missing, as it would be after an uninstall.
        command = f"{_powershell(words)}; exit 0" if os.name == "nt" else f"{shlex.join(words)} || true"
        return {"name": NAME, "type": "command", "command": command, "timeout": HOOK_TIMEOUT * 1000}
    if os.name != "nt" or client.name == CLAUDE_CODE:  # on Windows it runs hooks in Git Bash
        command = shlex.join(words)
    else:
        command = subprocess.list2cmdline(words) if client.name == CODEX else _powershell(words)
    timeout = CODEX_END_TIMEOUT if (client.name, event) == (CODEX, "SessionEnd") else HOOK_TIMEOUT
    return {"type": "command", "command": command, "timeout": timeout}


def server(client: KnownClient, options: list[str]) -> dict[str, Any]:
    words = [*program(), "mcp", *options]
    if client.name == CLAUDE_DESKTOP and not options:  # it has no project
        words += ["--namespace", "personal"]
    if client.name == CURSOR and not options:  # it may start the server in the home folder
        words += ["--project", "${workspaceFolder}"]
    variables = {name: os.path.abspath(os.environ[name]) for name in _FORWARDED if os.environ.get(name)}
    if client.name == OPENCODE:
        return {"type": "local", "command": words, **({"environment": variables} if variables else {})}
    kind = {"type": "stdio"} if client.name == VS_CODE else {}
    return {**kind, "command": words[0], "args": words[1:], **({"env": variables} if variables else {})}


def own_files(client: KnownClient, options: list[str]) -> dict[Path, str]:
    if client.name == GEMINI:
        return {client.folder / "policies" / f"{NAME}.toml": _GEMINI_POLICY}
    if client.name == OPENCODE:
        plugin, words = read_text(Path(__file__).with_name("opencode.js")), json.dumps(_hook_words(client, options))
        return {client.folder / "plugins" / f"{NAME}.js": plugin.replace('["bitacorista", "hook"]', words)}
    return {}


def _hook_words(client: KnownClient, options: list[str]) -> list[str]:
    home = os.environ.get("BITACORISTA_HOME") if client.name in (CURSOR, VS_CODE, OPENCODE) else None
    return [*program(), "hook", *options, *(["--home", os.path.abspath(home)] if home else [])]


def _powershell(words: list[str]) -> str:
    return "& " + " ".join(word if word.isalpha() else "'" + word.replace("'", "''") + "'" for word in words)
