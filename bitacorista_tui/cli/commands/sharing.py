"""Rules and memories that are shared: between projects, with AGENTS.md and its kin, and between machines."""

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.system.wording import counted, t


@command(argument("ids", nargs="*", metavar="ID"), flag("--withdraw", help="make them hold only where they were made"))
def everywhere(cli: Invocation) -> None:
    """Make entries hold in all of your projects. With none named, list those that do."""
    rules = cli.memory.everywhere
    if cli.args.ids:
        entries = [(rules.withdraw if cli.args.withdraw else rules.share)(id) for id in cli.args.ids]
        lines = (
            t("{} now holds in all of your projects.", _line(entry))
            if rules.holds(entry)
            else t("{} no longer holds everywhere.", _line(entry))
            for entry in entries
        )
        cli.emit([entry.as_json() for entry in entries], lines)
        return
    entries = rules.entries()
    lines = (_line(entry) + f" ({t('not in this project')})" * bool(entry.ending) for entry in entries)
    cli.emit([entry.as_json() for entry in entries], lines, t("No personal rules yet."))
    for entry in rules.offers():
        cli.notice(
            t(
                "You have also said this in another project: {}. `bitacorista everywhere {}` shares it.",
                _line(entry),
                entry.id,
            )
        )


@command(
    argument("files", nargs="*", metavar="FILE"),
    flag("--accept", help="take in their rules, and follow them as they change"),
    flag("--drop", help="stop following them, and withdraw their rules"),
)
def rules(cli: Invocation) -> None:
    """Show the rules in AGENTS.md, CLAUDE.md, Cursor's rules and your clients' notes, or take them in."""
    instructions, names = cli.memory.instructions, cli.args.files or None
    if cli.args.accept:
        entries = instructions.accept(names)
        cli.emit([entry.as_json() for entry in entries], map(_line, entries), t("No new rules."))
    elif cli.args.drop:
        dropped = instructions.drop(names)
        cli.emit(dropped, (t("{} is no longer followed.", name) for name in dropped), t("No file was being followed."))
    else:
        followed = {name: [entry.resumen for entry in instructions.entries(name)] for name in instructions.accepted}
        files = followed | {file.name: file.rules for file in instructions.offered()}
        lines = []
        for name, found in files.items():
            state = t("followed") if name in followed else t("not taken in")
            lines += [f"{name} ({state})", *(f"  - {rule}" for rule in dict.fromkeys(found))]
        data = [{"file": name, "accepted": name in followed, "rules": found} for name, found in files.items()]
        cli.emit(data, lines, t("No rules were found in AGENTS.md, CLAUDE.md or the like."))
        if files.keys() - followed.keys():
            cli.notice(t("`bitacorista rules --accept [FILE]` takes them in."))


@command(
    argument("folder", nargs="?", metavar="FOLDER", help="any folder that your machines share; else the last one used"),
    argument("--as", dest="name", metavar="NAME", help="the project's name on your other machines, if it differs"),
)
def sync(cli: Invocation) -> None:
    """Merge this memory with your other machines' copies of it, and leave it in FOLDER for them."""
    done = cli.memory.sync.run(cli.args.folder, cli.args.name)
    news = [
        counted(done.added["exchanges"], "exchange", "exchanges"),
        counted(done.added["entries"], "entry", "entries"),
    ]
    lines = [
        t(
            "Synced with {}. New: {} and {}. Changed: {}. Deleted: {}.",
            done.folder,
            *news,
            done.added["changed"],
            done.added["deleted"],
        )
    ]
    lines += [t("Disagreements for you to review: {}.", done.added["disagreements"])] * bool(
        done.added["disagreements"]
    )
    cli.emit(done._asdict(), lines)
    for notice in done.notices:
        cli.notice(notice)


def _line(entry: Entry) -> str:
    return f"{entry.id} {one_line(entry.statement, 160)}"
