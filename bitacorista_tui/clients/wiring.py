"""Puts our hooks and our MCP server into a client's settings, and takes them out."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any, NamedTuple

from bitacorista_tui.clients.catalogue import Client
from bitacorista_tui.clients.config import Config

NAME = "bitacorista"
HOOK_TIMEOUT = 10  # seconds

_OUR_HOOK = re.compile(r"""(?:^|[\s/\\'"])bitacorista(?:_tui|\.exe)?['"]? hook(?:\s|;|$)""")
_FORWARDED = ("BITACORISTA_HOME", "BITACORISTA_MODEL_DIR")  # desktop apps do not see the shell's variables


class Edit(NamedTuple):
    client: Client
    config: Config  # changed, but not yet saved
    changes: list[str]


class Wiring(NamedTuple):
    """What a client's settings hold of ours."""

    hooks: dict[str, str]  # the command for each event
    server: str | None  # the program


def program() -> list[str]:
    """How a client can start us, whatever its PATH and its folder."""
    script = Path(sysconfig.get_path("scripts"), NAME + (".exe" if os.name == "nt" else ""))
    for path in (script, Path(sys.argv[0])):
        if path.stem == NAME and path.is_file():
            return [str(path.absolute())]
    return [sys.executable, "-I", "-m", "bitacorista_tui"]  # -I: never import from the project's folder


def plan(client: Client, options: list[str], *, remove: bool = False) -> list[Edit]:
    """The edits that are still needed. `options` choose a memory, such as `--db PATH`."""
    edits = {path: Edit(client, Config(path), []) for path in (client.hooks_file, client.mcp_file) if path}
    if client.hooks_file:
        _merge_hooks(edits[client.hooks_file], None if remove else _hook(client, options))
    _merge_server(edits[client.mcp_file], None if remove else [*program(), "mcp", *options])
    return [edit for edit in edits.values() if edit.changes]


def wiring(client: Client) -> Wiring:
    events = Config(client.hooks_file).table("hooks") if client.hooks_file else {}
    hooks = {event: hook["command"] for event, groups in events.items() for hook in _our_hooks(groups)}
    config = Config(client.mcp_file)
    server = config.table(_servers_key(config)).get(NAME)
    return Wiring(hooks, str(server.get("command")) if isinstance(server, dict) else None)


def _hook(client: Client, options: list[str]) -> dict[str, Any]:
    words = [*program(), "hook", *options]
    if client.name == "gemini":
        # It rejects the prompt if the command is missing, as it would be after an uninstall.
        command = f"& {_powershell(words)}; exit 0" if os.name == "nt" else f"{shlex.join(words)} || true"
        return {"name": NAME, "type": "command", "command": command, "timeout": HOOK_TIMEOUT * 1000}
    # On Windows, Codex runs hooks in cmd and Claude Code in Git Bash.
    command = subprocess.list2cmdline(words) if os.name == "nt" and client.name == "codex" else shlex.join(words)
    return {"type": "command", "command": command, "timeout": HOOK_TIMEOUT}


def _powershell(words: list[str]) -> str:
    return " ".join(word if word.isalpha() else "'" + word.replace("'", "''") + "'" for word in words)


def _merge_hooks(edit: Edit, hook: dict[str, Any] | None) -> None:
    hooks = edit.config.table("hooks")
    added, removed = list[str](), list[str]()
    for event in dict.fromkeys([*edit.client.events, *hooks]):
        wanted = hook if event in edit.client.events else None
        present = _our_hooks(hooks.get(event))
        if [found["command"] for found in present] == ([wanted["command"]] if wanted else []):
            continue
        groups = _without(present, edit.config.expect(hooks.get(event, []), list, f"hooks.{event}"))
        hooks[event] = [*groups, {"hooks": [wanted]}] if wanted else groups
        if not hooks[event]:
            del hooks[event]
        (added if wanted else removed).append(event)
    if hook and added:
        edit.changes.append(f"run `{hook['command']}` on {', '.join(added)}")
    if removed:
        edit.changes.append(f"remove our hooks from {', '.join(removed)}")
    if added or removed:
        edit.config.put("hooks", hooks)


def _our_hooks(groups: object) -> list[dict[str, Any]]:
    hooks = [hook for group in (groups if isinstance(groups, list) else ()) for hook in _hooks_in(group)]
    return [hook for hook in hooks if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command")))]


def _hooks_in(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _without(ours: list[dict[str, Any]], groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [hook for hook in _hooks_in(group) if hook not in ours]
        if others == _hooks_in(group):
            kept.append(group)
        elif others:
            kept.append({**group, "hooks": others})
    return kept


def _merge_server(edit: Edit, words: list[str] | None) -> None:
    config = edit.config
    servers = config.table(_servers_key(config))
    if words is None:
        if NAME not in servers:
            return
        del servers[NAME]
        edit.changes.append(f"remove the MCP server {NAME}")
    else:
        present = config.expect(servers.get(NAME, {}), dict, f"the server {NAME}")
        wanted: dict[str, Any] = {"command": words[0], "args": words[1:]}
        if variables := {name: os.path.abspath(os.environ[name]) for name in _FORWARDED if os.environ.get(name)}:
            wanted["env"] = {**config.expect(present.get("env", {}), dict, "env"), **variables}
        if all(present.get(name) == value for name, value in wanted.items()):
            return
        servers[NAME] = {**present, **wanted}
        edit.changes.append(f"register the MCP server `{shlex.join(words)}`")
    config.put(_servers_key(config), servers)


def _servers_key(config: Config) -> str:
    return "mcp_servers" if config.is_toml else "mcpServers"
