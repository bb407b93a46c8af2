"""Checks each thing that can be wrong with an installation, and says how to mend it."""

import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bitacorista_tui.clients import provider
from bitacorista_tui.clients.catalogue import Client, clients
from bitacorista_tui.clients.wiring import wiring
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.hooks import main as hooks
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.spool import Spool
from bitacorista_tui.system import clipboard, settings

OK, WARNING, FAILED = "ok", "warning", "failed"  # with a warning, everything still works, only less well
_RECENT_FAILURE = 24 * 60 * 60


class Finding(NamedTuple):
    status: str
    detail: str
    fix: str = ""


def examine(find_memory: Callable[[], Memory]) -> Iterator[tuple[str, Finding]]:
    checks: dict[str, Callable[[], Finding]] = {
        "settings": _settings,
        "database": lambda: _database(find_memory()),
        "model": lambda: _model(find_memory()),
        "clipboard": _clipboard,
        **{client.name: partial(_client, client) for client in clients() if client.is_installed},
        "hooks": lambda: _hooks(find_memory()),
    }
    for name, check in checks.items():
        try:
            yield name, check()
        except (Refusal, OSError) as error:  # a refusal names its own way out
            yield name, Finding(FAILED, str(error))


def _settings() -> Finding:
    chosen = settings.load()
    if not chosen.llm_provider:
        return Finding(OK, f"{settings.path()}; no LLM, and none is needed.")
    if not chosen.llm_model:
        return Finding(
            FAILED, "The LLM has no model.", f"Run `bitacorista setup --llm {chosen.llm_provider} --model NAME`."
        )
    lack = provider.lack(chosen.llm_provider)
    return Finding(FAILED if lack else OK, f"{settings.path()}; LLM {chosen.llm_model} ({chosen.llm_provider}).", lack)


def _database(memory: Memory) -> Finding:
    if not memory.store.exists:
        return Finding(OK, f"{memory.path} will be made by the first write.")
    if problems := memory.upkeep.problems():
        fix = "Run `bitacorista doctor --rebuild`. If that does not mend it, restore a backup."
        return Finding(FAILED, f"{memory.path}: {'; '.join(problems[:3])}", fix)
    if not all(os.access(path, os.W_OK) for path in (memory.path, os.path.dirname(memory.path))):
        return Finding(FAILED, f"{memory.path} or its folder is read-only.", "Change the permissions.")
    return Finding(OK, f"{memory.path} is sound. Exchanges: {memory.log.count():,}.")


def _model(memory: Memory) -> Finding:
    status = memory.search.status()
    if not status.ready:
        fix = f"`bitacorista index` fetches it ({status.download_bytes // 10**6} MB)."
        return Finding(WARNING, status.problem or "Not installed, so search is by keyword only.", fix)
    if problem := memory.search.model_problem():
        return Finding(FAILED, problem, "`bitacorista index` mends it.")
    if status.waiting:
        return Finding(WARNING, f"{status.model}. Not yet embedded: {status.waiting:,}.", "Run `bitacorista index`.")
    return Finding(OK, f"{status.model}.")


def _clipboard() -> Finding:
    if clipboard.is_available():
        return Finding(OK, "Available.")
    detail = "No system clipboard, so copying asks the terminal, which may not comply."
    return Finding(WARNING, detail, "On Linux, install wl-clipboard or xclip.")


def _client(client: Client) -> Finding:
    found, fix = wiring(client), f"Run `bitacorista setup {client.name}`."
    for program in filter(None, [found.server, *map(_program_in, found.hooks.values())]):
        if not shutil.which(program):
            return Finding(FAILED, f"{client.title} is set to run {program}, which is not there.", fix)
    missing = [f"the {event} hook" for event in client.events if event not in found.hooks]
    missing += [] if found.server else ["the MCP server"]
    if missing:
        detail = f"lacks {', '.join(missing)}" if found.hooks or found.server else "is installed but not wired"
        return Finding(WARNING, f"{client.title} {detail}.", fix)
    reminder = " Its hooks run only once you have trusted them in /hooks." if client.name == "codex" else ""
    return Finding(OK, f"{client.title} is wired.{reminder}")


def _program_in(command: str) -> str:
    try:
        return shlex.split(command.removeprefix("& "), posix=os.name != "nt")[0].strip("'\"")
    except ValueError:
        return command


def _hooks(memory: Memory) -> Finding:
    failure = Path(hooks.failure_path())
    if failure.exists() and failure.stat().st_mtime > time.time() - _RECENT_FAILURE:
        detail = f"A hook failed at {failure.read_text('utf-8')}"
        return Finding(WARNING, detail, f"Once the cause is mended, delete {failure}.")
    if waiting := sum(heard.is_end for heard in Spool(memory.path).waiting().values()):
        detail = f"Turns that hooks could not yet store: {waiting}."
        return Finding(WARNING, detail, "The next hook stores them, as does `bitacorista ingest --discover`.")
    if not any(client.is_installed for client in clients()):
        return Finding(WARNING, "No AI client was found to wire.", "`bitacorista setup NAME` wires one by name.")
    return Finding(OK, "No failure in the last day, and no turn waiting.")
