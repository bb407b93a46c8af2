"""Rules and memories that are shared: between projects, with AGENTS.md and its kin, and between machines."""

from bitacorista_tui.cli.commands.common import emit_each
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.system.wording import counted, t


@command(argument("ids", nargs="*", metavar="ID"), flag("--withdraw", help="make them hold only where they were made"))
def everywhere(cli: Invocation) -> None:
    """Make entries hold in all of your projects. With none named, list those that do."""
    rules, ids = cli.memory.everywhere, cli.args.ids
    if ids:
        change = rules.withdraw if cli.args.withdraw else rules.share
        told = t("{} no longer holds everywhere.") if cli.args.withdraw else t("{} now holds in all of your projects.")
        emit_each(cli, list(map(change, ids)), worded=lambda entry: told.format(_line(entry)))
        return
    overruled = f" ({t('not in this project')})"
    emit_each(cli, rules.entries(), t("No personal rules yet."), lambda e: _line(e) + overruled * bool(e.ending))
    offer = t("You have also said this in another project: {}. `bitacorista everywhere {}` shares it.")
    cli.notice(*(offer.format(_line(entry), entry.id) for entry in rules.offers()))


@command(
    argument("files", nargs="*", metavar="FILE"),
    flag("--accept", help="take in their rules, and follow them as they change"),
    flag("--drop", help="stop following them, and withdraw their rules"),
)
def rules(cli: Invocation) -> None:
    """Show the rules in AGENTS.md, CLAUDE.md, Cursor's rules and your clients' notes, or take them in."""
    instructions, names = cli.memory.instructions, cli.args.files or None
    if cli.args.accept:
        emit_each(cli, instructions.accept(names), t("No new rules."), _line)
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
    added = done.added
    news = counted(added["exchanges"], "exchange", "exchanges"), counted(added["entries"], "entry", "entries")
    counts = *news, added["changed"], added["deleted"]
    lines = [t("Synced with {}. New: {} and {}. Changed: {}. Deleted: {}.", done.folder, *counts)]
    if added["disagreements"]:
        lines.append(t("Disagreements for you to review: {}.", added["disagreements"]))
    cli.emit(done._asdict(), lines)
    cli.notice(*done.notices)


def _line(entry: Entry) -> str:
    return f"{entry.id} {one_line(entry.statement, 160)}"
