"""Puts our hooks and our MCP server into a client's settings, and takes them out."""

import hashlib
import json
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from bitacorista_tui.clients import launch
from bitacorista_tui.clients.catalogue import VS_CODE, KnownClient
from bitacorista_tui.clients.settings_file import NAME, SettingsFile, save
from bitacorista_tui.hooks.protocols import CLAUDE_CODE, CURSOR
from bitacorista_tui.mcp.names import READING
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.wording import t

_OUR_HOOK = re.compile(r"""(?:^|[\s/\\'"])bitacorista(?:_tui|\.exe)?['"]? hook(?:\s|;|$)""")
_UNGROUPED = (CURSOR, VS_CODE)  # they list an event's hooks directly, where the others group them by matcher
_PERMISSIONS = [f"mcp__{NAME}__{tool}" for tool in READING]


class FileEdit(NamedTuple):
    client: KnownClient
    path: Path
    text: str | None  # None removes the file
    changes: list[str]

    def save(self) -> Path | None:
        """Returns the backup, if one was made. A file that is all ours needs none."""
        return save(self.path, self.text, backed_up=self.path.stem != NAME)


class WiredHook(NamedTuple):
    event: str
    position: tuple[int, int]  # of its group, and in the group
    matcher: str
    hook: dict[str, Any]


def plan(client: KnownClient, options: list[str], *, remove: bool = False) -> list[FileEdit]:
    """The edits that are still needed. `options` choose a memory, such as `--db PATH`; with none, that choice stays."""
    files = {path: SettingsFile(path) for path in (client.hooks_file, client.mcp_file) if path}
    options = options or _chosen_memory(files[client.mcp_file].get(dict, client.servers_key, NAME))
    changes: dict[Path, list[str]] = {path: [] for path in files}
    if client.hooks_file:
        changes[client.hooks_file] += _merge_hooks(client, files[client.hooks_file], None if remove else options)
        if client.name == CLAUDE_CODE:
            changes[client.hooks_file] += _merge_permissions(files[client.hooks_file], remove)
    server = None if remove else launch.server(client, options)
    changes[client.mcp_file] += _merge_server(files[client.mcp_file], client.servers_key, server)
    edits = [FileEdit(client, path, file.text(), changes[path]) for path, file in files.items() if changes[path]]
    for path, text in launch.own_files(client, options).items():
        if remove and path.exists():
            edits.append(FileEdit(client, path, None, [t("remove this file")]))
        elif not (remove or (path.exists() and read_text(path) == text)):
            change = t("write our plugin") if path.suffix == ".js" else t("allow our read-only tools without asking")
            edits.append(FileEdit(client, path, text, [change]))
    return edits


def wired_hooks(client: KnownClient) -> list[WiredHook]:
    return list(_our_hooks(SettingsFile(client.hooks_file))) if client.hooks_file else []


def wired_server(client: KnownClient) -> str | None:
    """The program that the client is set to run."""
    return next(iter(_words(SettingsFile(client.mcp_file).get(dict, client.servers_key, NAME))), None)


def untrusted_events(codex: KnownClient) -> list[str]:
    """Codex skips a hook in silence unless the person has trusted it as it now stands, and left it on."""
    states, events = SettingsFile(codex.mcp_file).get(dict, "hooks", "state"), []
    for event, (group, place), matcher, hook in wired_hooks(codex):
        label = re.sub("(?<=.)([A-Z])", r"_\1", event).lower()
        identity = {"event_name": label, "hooks": [{"async": False, **hook}], **_matching(matcher)}
        spelling = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        paths = (codex.hooks_file, Path(str(codex.hooks_file)).resolve())
        state: Any = next(filter(None, (states.get(f"{path}:{label}:{group}:{place}") for path in paths)), {})
        is_trusted = state.get("trusted_hash") == f"sha256:{hashlib.sha256(spelling.encode()).hexdigest()}"
        events += [] if is_trusted and state.get("enabled", True) else [event]
    return events


def _merge_hooks(client: KnownClient, file: SettingsFile, options: list[str] | None) -> Iterator[str]:
    present, added, removed = list(_our_hooks(file)), dict[str, str](), list[str]()
    for event in dict.fromkeys([*client.events, *(wired.event for wired in present)]):
        hook = launch.hook(client, event, options) if options is not None and event in client.events else None
        found = [(wired.matcher, wired.hook["command"]) for wired in present if wired.event == event]
        if found == ([(client.events[event], hook["command"])] if hook else []):
            continue
        groups = list(filter(None, map(_without_ours, file.get(list, "hooks", event))))
        if hook:
            groups.append(
                {**_matching(client.events[event]), **(hook if client.name in _UNGROUPED else {"hooks": [hook]})}
            )
            added[event] = hook["command"]
        else:
            removed.append(event)
        file.put(groups, "hooks", event)
    if added and client.name in _UNGROUPED:
        file.values.setdefault("version", 1)
    if added:
        yield t("run `{}` on {}", next(iter(added.values())), ", ".join(added))
    if removed:
        yield t("remove our hooks from {}", ", ".join(removed))


def _merge_permissions(file: SettingsFile, remove: bool) -> Iterator[str]:
    """Claude Code asks before every tool, whatever its annotations say."""
    rules = file.get(list, "permissions", "allow")
    wanted = [rule for rule in rules if rule not in _PERMISSIONS] + ([] if remove else _PERMISSIONS)
    if len(wanted) != len(rules):
        file.put(wanted, "permissions", "allow")
        yield t("remove the permission for our tools") if remove else t("allow our read-only tools without asking")


def _merge_server(file: SettingsFile, key: str, server: dict[str, Any] | None) -> Iterator[str]:
    present = file.get(dict, key, NAME)
    if server is None:
        if present:
            file.put(None, key, NAME)
            yield t("remove the MCP server {}", NAME)
        return
    for variables in server.keys() & {"env", "environment"}:
        server[variables] = {**file.get(dict, key, NAME, variables), **server[variables]}
    if any(present.get(name) != value for name, value in server.items()):
        file.put({**present, **server}, key, NAME)
        yield t("register the MCP server `{}`", shlex.join(_words(server)))


def _words(server: dict[str, Any]) -> list[str]:
    """Its command line. OpenCode keeps all of it under "command"."""
    parts = (server.get("command", []), server.get("args", []))
    return [str(word) for part in parts for word in (part if isinstance(part, list) else [part])]


def _chosen_memory(server: dict[str, Any]) -> list[str]:
    return next((list(pair) for pair in pairwise(_words(server)) if pair[0] in ("--db", "--namespace")), [])


def _our_hooks(file: SettingsFile) -> Iterator[WiredHook]:
    for event, groups in file.get(dict, "hooks").items():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            for place, hook in enumerate(_hooks_in(group)):
                if _is_ours(hook):
                    yield WiredHook(event, (number, place), group.get("matcher", ""), hook)


def _hooks_in(group: Any) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else [group]


def _without_ours(group: Any) -> Any:
    others = [hook for hook in _hooks_in(group) if not _is_ours(hook)]
    return group if others == _hooks_in(group) else others and {**group, "hooks": others}


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and bool(_OUR_HOOK.search(str(hook.get("command"))))


def _matching(matcher: str) -> dict[str, str]:
    return {"matcher": matcher} if matcher else {}
