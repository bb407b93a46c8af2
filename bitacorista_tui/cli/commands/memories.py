"""Creating memories, binding them to folders, and starting sessions."""

import os

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import local_date
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.upkeep import checked_packs
from bitacorista_tui.system import settings


@command(
    flag("--force", help="start afresh, keeping what was there as a backup"),
    argument("--proyecto", "--project", metavar="NAME", help="use NAME.db, in project mode"),
    argument("--patterns", action="append", default=[], metavar="PACK", help="a pattern pack: dev, a name or a path"),
    argument("--webhook", metavar="COMMAND", help="run this for each detected entry; kept in your settings"),
)
def init(cli: Invocation) -> None:
    """Create sesion.db here, or adopt the one that is here, and make it this folder's memory. Git will ignore it."""
    args, packs = cli.args, checked_packs(cli.args.patterns)
    in_use = Memory.find(unattended=True)
    is_named = _choose_file(cli, args.proyecto)
    memory, existed = cli.memory, cli.memory.store.exists
    if existed and (is_named or in_use.path == memory.path) and not (args.force or packs or args.webhook):
        raise Refusal(f"{memory.path} already exists. Pass --force to start afresh; the old data is kept as a backup.")
    backup = memory.upkeep.start_afresh() if existed and args.force else None
    inherits = not (existed or is_named or args.proyecto or args.force) and locate.is_own(in_use.path)
    if inherits and in_use.store.exists:
        in_use.upkeep.backup(memory.path)
        cli.notice(f"It starts with what this project had gathered in {in_use.path}.")
    memory.upkeep.create(project=bool(args.proyecto), packs=packs)
    if args.proyecto and not memory.sessions.active():
        memory.sessions.start(args.proyecto)
    if not is_named:
        locate.bind(os.getcwd(), memory.path)
        if in_use.path != memory.path and in_use.store.exists and not inherits:
            cli.notice(f"This folder used {in_use.path} until now. --db still reaches it.")
    if args.webhook:
        settings.save(event_commands={**memory.settings.event_commands, memory.path: args.webhook})
    lines = [f"{'Using' if existed and not backup else 'Created'} {memory.path}"]
    cli.emit({"path": memory.path, "backup": backup}, lines + ([f"The old data is kept in {backup}"] if backup else []))


@command(argument("name", metavar="NAME"), argument("--session-name", metavar="TEXT"))
def open_project(cli: Invocation) -> None:
    """Start a session in NAME.db, and make that file this folder's memory."""
    is_named = _choose_file(cli, cli.args.name)
    if not cli.memory.store.exists:
        raise NotFound(f"There is no {cli.memory.path}. `bitacorista init --proyecto NAME` creates it.")
    session = cli.memory.sessions.start(cli.args.session_name)
    if not is_named:
        locate.bind(os.getcwd(), cli.memory.path)
    cli.emit({"path": cli.memory.path, **session.as_json()}, [f"{session.code} — {session.name}, in {cli.memory.path}"])


@command()
def sesiones(cli: Invocation) -> None:
    sessions, active = cli.memory.sessions.newest(), cli.memory.sessions.active()
    cli.emit(
        [{**session.as_json(), "active": session == active} for session in sessions],
        (f"{s.code} — {s.name} ({local_date(s.started)}){' *' * (s == active)}" for s in sessions),
        "No sessions.",
    )


@command(
    argument("target", nargs="?", metavar="FILE"), argument("--output", "-o", metavar="FILE", help="the same as FILE")
)
def backup(cli: Invocation) -> None:
    """Make a consistent copy, even while the memory is in use: beside it, unless you name a file."""
    target = cli.memory.upkeep.backup(cli.args.target or cli.args.output)
    cli.emit({"path": target}, [target])


def _choose_file(cli: Invocation, project: str | None) -> bool:
    """Points the command at a file in this folder, unless the person named one. True if they did."""
    if cli.args.db or cli.args.namespace or (os.environ.get("BITACORISTA_DB") and not project):
        return True
    cli.args.db = locate.checked_name(project.removesuffix(".db"), "project") + ".db" if project else locate.LOCAL_FILE
    return False
