"""Checks each thing that can be wrong with an installation, and says how to mend it."""

import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bitacorista_tui.clients import launch, provider, wiring
from bitacorista_tui.clients.catalogue import KnownClient, clients
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.hooks.failures import failure_path
from bitacorista_tui.hooks.protocols import CODEX
from bitacorista_tui.memory import projects
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.spool import Spool
from bitacorista_tui.system import clipboard, settings
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.times import DAY
from bitacorista_tui.system.wording import t

OK, WARNING, FAILED = "ok", "warning", "failed"  # with a warning, everything still works, only less well
SECRETS = "secrets"


class Diagnosis(NamedTuple):
    status: str
    detail: str
    fix: str = ""


def examine(find_memory: Callable[[], Memory]) -> Iterator[tuple[str, Diagnosis]]:
    """By name. The checks of what a memory holds are run only on a sound one, and speak only of a fault."""
    yield "settings", _tried(_settings)
    yield "database", (database := _tried(lambda: _database(find_memory())))
    for name, check in _CONTENTS.items() if database.status == OK else ():
        if (found := _tried(partial(check, find_memory()))).status != OK:
            yield name, found
    yield "model", _tried(lambda: _model(find_memory()))
    yield "clipboard", _tried(_clipboard)
    yield from ((client.name, _tried(partial(_client, client))) for client in clients() if client.is_installed)
    yield "hooks", _tried(lambda: _hooks(find_memory()))


def _tried(check: Callable[[], Diagnosis | None]) -> Diagnosis:
    try:
        return check() or Diagnosis(OK, "")
    except (Refusal, OSError) as error:  # a refusal names its own way out
        return Diagnosis(FAILED, str(error))


def _run(command: str) -> str:
    return t("Run `bitacorista {}`.", command)


def _settings() -> Diagnosis:
    chosen = settings.load()
    if problems := settings.problems():
        return Diagnosis(WARNING, " ".join(problems))
    if not chosen.llm_provider:
        return Diagnosis(OK, t("{}; no LLM, and none is needed.", settings.path()))
    if not chosen.llm_model:
        return Diagnosis(FAILED, t("The LLM has no model."), _run(f"setup --llm {chosen.llm_provider} --model NAME"))
    lack = provider.lack(chosen.llm_provider)
    return Diagnosis(
        FAILED if lack else OK, f"{settings.path()}; LLM {chosen.llm_model} ({chosen.llm_provider}).", lack
    )


def _database(memory: Memory) -> Diagnosis:
    if not memory.exists:
        return Diagnosis(OK, t("{} will be made by the first write.", memory.path))
    if problems := memory.upkeep.problems():
        fix = t("Run `bitacorista doctor --rebuild`. If that does not mend it, restore a backup.")
        return Diagnosis(FAILED, f"{memory.path}: {'; '.join(problems[:3])}", fix)
    if not all(os.access(path, os.W_OK) for path in (memory.path, os.path.dirname(memory.path))):
        return Diagnosis(FAILED, t("{} or its folder is read-only.", memory.path), t("Change the permissions."))
    return Diagnosis(OK, t("{} is sound. Exchanges: {}.", memory.path, f"{memory.log.count():,}"))


def _project(memory: Memory) -> Diagnosis | None:
    concerns = projects.concerns(os.getcwd()) if memory.folder else []
    return Diagnosis(WARNING, *map(" ".join, zip(*concerns, strict=True))) if concerns else None


def _secrets(memory: Memory) -> Diagnosis | None:
    if not (total := memory.secrets.find().total):
        return None
    return Diagnosis(WARNING, t("Stored texts that hold a secret: {}.", total), _run("doctor --erase-secrets"))


def _turns(memory: Memory) -> Diagnosis | None:
    if not (failures := memory.capture.failures()):
        return None
    detail = t("Exchanges stored but not judged: {}, such as {} ({}).", len(failures), *failures[-1])
    return Diagnosis(WARNING, detail, _run("ingest --retry"))


def _entries(memory: Memory) -> Diagnosis | None:
    detail = t("An earlier release made these entries, and was often wrong.")
    return Diagnosis(WARNING, detail, _run("scan --apply")) if memory.rescan.is_due else None


def _trust(memory: Memory) -> Diagnosis | None:
    if not (files := memory.capture.untrusted()):
        return None
    detail = t("Transcripts that came through git, and are only searched: {}, such as {}.", len(files), min(files))
    return Diagnosis(WARNING, detail, t("If they are yours, run `bitacorista ingest --trust`."))


def _distil(memory: Memory) -> Diagnosis | None:
    failure = memory.distil.last_failure()
    return Diagnosis(WARNING, t("The last run stopped early. {}", failure), _run("distil")) if failure else None


def _packs(memory: Memory) -> Diagnosis | None:
    faults = " ".join(filter(None, memory.upkeep.pack_faults().values()))
    return Diagnosis(WARNING, faults) if faults else None


_CONTENTS = {
    "project": _project,
    SECRETS: _secrets,
    "turns": _turns,
    "entries": _entries,
    "trust": _trust,
    "distil": _distil,
    "packs": _packs,
}


def _model(memory: Memory) -> Diagnosis:
    status = memory.search.status()
    if not status.ready:
        fix = t("`bitacorista index` fetches it ({} MB).", status.download_bytes // 10**6)
        return Diagnosis(WARNING, status.problem or t("Not installed, so search is by keyword only."), fix)
    if problem := memory.search.model_problem():
        return Diagnosis(FAILED, problem, _run("index"))
    if status.waiting:
        return Diagnosis(WARNING, t("{}. Not yet embedded: {}.", status.model, f"{status.waiting:,}"), _run("index"))
    return Diagnosis(OK, f"{status.model}.")


def _clipboard() -> Diagnosis:
    if clipboard.is_available():
        return Diagnosis(OK, t("Available."))
    detail = t("No system clipboard, so copying asks the terminal, which may not comply.")
    return Diagnosis(WARNING, detail, t("On Linux, install wl-clipboard or xclip."))


def _client(client: KnownClient) -> Diagnosis:
    server, fix = wiring.wired_server(client), _run(f"setup {client.name}")
    commands = {wired.event: wired.hook["command"] for wired in wiring.wired_hooks(client)}
    if not (server or commands):
        return Diagnosis(WARNING, t("{} is installed but not wired.", client.title), fix)
    for program in filter(None, [server, *map(_program_in, commands.values())]):
        if not shutil.which(program):
            return Diagnosis(FAILED, t("{} is set to run {}, which is not there.", client.title, program), fix)
    missing = [t("the {} hook", event) for event in client.events if event not in commands]
    missing += [str(path) for path in launch.own_files(client, []) if not path.exists()]
    missing += [] if server else [t("the MCP server")]
    if missing:
        return Diagnosis(WARNING, t("{} lacks {}.", client.title, ", ".join(missing)), fix)
    if client.name == CODEX and (untrusted := wiring.untrusted_events(client)):
        detail = t("Codex skips the hooks that you have not trusted: {}.", ", ".join(untrusted))
        return Diagnosis(WARNING, detail, t("Trust them in its /hooks."))
    return Diagnosis(OK, t("{} is wired.", client.title))


def _program_in(command: str) -> str:
    try:
        return shlex.split(command.removeprefix("& "), posix=os.name != "nt")[0].strip("'\"")
    except ValueError:
        return command


def _hooks(memory: Memory) -> Diagnosis:
    failure = Path(failure_path())
    if failure.exists() and failure.stat().st_mtime > time.time() - DAY:
        fix = t("Once the cause is mended, delete {}.", failure)
        return Diagnosis(WARNING, t("A hook failed at {}", read_text(failure)), fix)
    if waiting := sum(heard.is_end for heard in Spool(memory.path).waiting().values()):
        fix = t("The next hook stores them, as does `bitacorista ingest --discover`.")
        return Diagnosis(WARNING, t("Turns that hooks could not yet store: {}.", waiting), fix)
    if not any(client.is_installed for client in clients()):
        return Diagnosis(
            WARNING, t("No AI client was found to wire."), t("`bitacorista setup NAME` wires one by name.")
        )
    return Diagnosis(OK, t("No failure in the last day, and no turn waiting."))
