"""Creating memories, binding them to folders, and starting sessions."""

import os

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import SessionRecord, local_date
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.memory import binding, locate, projects
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.upkeep import checked_packs
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import age, t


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
    name = _choose_file(cli, args.proyecto)
    memory, existed = cli.memory, cli.memory.exists
    is_new_here = name and (in_use.path != memory.path or not binding.is_safe(name))
    if existed and not (is_new_here or args.force or packs or args.webhook):
        raise Refusal(
            t("{} already exists. Pass --force to start afresh; the old data is kept as a backup.", memory.path)
        )
    backup = memory.upkeep.start_afresh() if existed and args.force else None
    inherits = name and not (existed or args.proyecto or args.force) and locate.is_own(in_use.path)
    if inherits and in_use.exists:
        binding.hand_over(in_use, memory.path)
        cli.notice(t("It starts with what this project had gathered in {}.", in_use.path))
    elif name and in_use.path != memory.path and in_use.exists:
        cli.notice(t("This folder used {} until now. --db still reaches it.", in_use.path))
    memory.upkeep.create(project=bool(args.proyecto), packs=packs)
    if args.proyecto and not memory.sessions.active():
        memory.sessions.start(args.proyecto)
    kept = _bind(cli, name)
    if args.webhook:
        settings.save(event_commands={**memory.settings.event_commands, kept: args.webhook})
    path = os.path.abspath(name) if name and os.path.exists(name) else kept
    lines = [t("Using {}", path) if existed and not backup else t("Created {}", path)]
    lines += [t("It is a link to {}, where `git clean` cannot reach.", kept)] * (kept != path)
    lines += [t("The old data is kept in {}", backup)] * bool(backup)
    cli.emit({"path": path, "backup": backup}, lines)


@command(argument("name", metavar="NAME"), argument("--session-name", metavar="TEXT"))
def open_project(cli: Invocation) -> None:
    """Start a session in NAME.db, and make that file this folder's memory."""
    name = _choose_file(cli, cli.args.name)
    if not cli.memory.exists:
        raise NotFound(t("There is no {}. `bitacorista init --proyecto NAME` creates it.", name or cli.memory.path))
    session, path = cli.memory.sessions.start(cli.args.session_name), _bind(cli, name)
    cli.emit({"path": path, **session.as_json()}, [t("{} — {}, in {}", session.code, session.name, path)])


@command(
    argument("--relink", metavar="NAME", help="make that memory this folder's; a name from the list, or a file"),
    argument("--search", metavar="TEXT", help="search all of them"),
)
def list_projects(cli: Invocation) -> None:
    """List your projects and their memories. A memory that has lost its folder can be relinked."""
    if cli.args.relink:
        chosen, before = projects.relink(cli.args.relink, os.getcwd())
        lines = [t("This project now uses {}", chosen)]
        lines += [t("It used {} until now, which stays in the list.", before)] * bool(before)
        cli.emit({"path": chosen, "before": before}, lines)
    elif cli.args.search:
        found = projects.search(cli.args.search)
        cli.emit(
            [{"project": known.name, "path": known.path, **hit.as_json()} for known, hit in found],
            (f"{known.name}  {local_date(hit.timestamp)}  {hit.id}  {hit.snippet}" for known, hit in found),
            t("Nothing was found."),
        )
    else:
        current, listed = Memory.find().path, projects.known()
        cli.emit(
            [{**known.as_json(), "current": known.path == current} for known in listed],
            (f"{' *'[m.path == current]} {m.name:24} {local_date(m.last_used)}  {m.whereabouts}" for m in listed),
            t("No project has a memory yet."),
        )


@command()
def sesiones(cli: Invocation) -> None:
    def line(session: SessionRecord) -> str:
        when = f"{local_date(session.started)}, {age(session.last_active, cli.memory.clock())}"
        return one_line(f"{session.code} — {title(session)} ({when})") + " *" * (session == active)

    sessions, active, title = cli.memory.sessions.newest(), cli.memory.sessions.active(), cli.memory.sessions.title
    rows = ({**session.as_json(), "title": title(session), "active": session == active} for session in sessions)
    cli.emit(rows, map(line, sessions), t("No sessions."))


@command(
    argument("target", nargs="?", metavar="FILE"), argument("--output", "-o", metavar="FILE", help="the same as FILE")
)
def backup(cli: Invocation) -> None:
    """Make a consistent copy, even while the memory is in use: beside it, unless you name a file."""
    target = cli.memory.upkeep.backup(cli.args.target or cli.args.output)
    cli.emit({"path": target}, [target])


def _choose_file(cli: Invocation, project: str | None) -> str | None:
    """Points the command at this folder's file, and returns its name. None if the person named another."""
    if cli.args.db or cli.args.namespace or (os.environ.get("BITACORISTA_DB") and not project):
        return None
    name = locate.checked_name(project.removesuffix(".db"), "project") + ".db" if project else locate.LOCAL_FILE
    cli.args.db = binding.file_for(name)
    return name


def _bind(cli: Invocation, name: str | None) -> str:
    """Returns where the memory is kept."""
    cli.memory.close()
    cli.args.db = binding.bind(name) if name else cli.memory.path
    del cli.memory
    return str(cli.args.db)
