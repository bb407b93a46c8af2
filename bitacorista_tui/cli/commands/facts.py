"""Lasting facts, episodes and namespaces."""

from bitacorista_tui.cli.commands.common import LIMIT, SINCE, YES, emit_each, emit_entry, moment
from bitacorista_tui.cli.invocation import Invocation, argument, command, count, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.memory import locate, namespaces
from bitacorista_tui.memory.facts.facts import DEFAULT_KIND, Overlap
from bitacorista_tui.system.wording import t

PREVIEW = flag("--dry-run", "--preview", help="show what would change, and change nothing")


@command(
    argument("text", nargs="+", metavar="TEXT", help="the fact; - reads stdin"),
    argument("--kind", "--tipo", "--type", default=DEFAULT_KIND, help="fact, preference, decision, discard, note…"),
    argument("--importance", type=int, metavar="1-5", help="3 unless given"),
    argument("--ttl", metavar="TIME", help="how long it holds, such as 90s, 12h or 7d"),
)
def store(cli: Invocation) -> None:
    args, facts = cli.args, cli.memory.facts
    emit_entry(cli, facts.store(cli.text(" ".join(args.text)), args.kind, args.importance, args.ttl))
    if facts.count() > (budget := cli.memory.settings.fact_budget) and cli.memory.inbox.merge_candidates(1):
        cli.notice(t("There are more than {} facts, and some overlap. `bitacorista consolidate` shows them.", budget))


@command(PREVIEW)
def prune(cli: Invocation) -> None:
    """Archive the facts whose time to live is over. `restore ID` or `undo` brings them back."""
    facts = cli.memory.facts
    emit_each(cli, facts.expired() if cli.args.dry_run else facts.prune(), t("Nothing has expired."))


@command(PREVIEW, YES)
def consolidate(cli: Invocation) -> None:
    """Merge facts that say the same, after a preview. Their sources are kept, and `undo` takes it all back."""
    overlaps = cli.memory.facts.overlaps()
    if cli.args.dry_run or not overlaps:
        emit_each(cli, overlaps, t("No facts overlap."), _preview)
        return
    cli.notice(*map(_preview, overlaps))
    cli.confirm(t("Merge these {} facts into {}?", sum(len(overlap.entries) for overlap in overlaps), len(overlaps)))
    emit_each(cli, cli.memory.facts.consolidate(overlaps))
    cli.notice(t("`bitacorista undo` takes this back."))


@command(
    argument("number", nargs="?", type=count, metavar="N", help="only this episode"),
    flag("--checkpoint", help="close the current session, and show its episode"),
    SINCE,
    LIMIT,
)
def episodes(cli: Invocation) -> None:
    """List the episodes of finished sessions, newest first. A session ends on an hour's quiet or a checkpoint."""
    args, episodes = cli.args, cli.memory.episodes
    empty = t("No episodes. --checkpoint closes the current session.")
    if args.checkpoint:
        found, empty = list(filter(None, [episodes.checkpoint()])), t("Nothing has been said yet.")
    elif args.number:
        found = [episodes.get(args.number)]
    else:
        episodes.catch_up(most=args.limit)
        found = episodes.latest(args.limit, moment(cli, args.since))
    emit_each(cli, found, empty, lambda episode: "\n".join(episode.lines()))


@command(
    argument("action", nargs="?", default="list", choices=("create", "list", "remove", "delete")),
    argument("name", nargs="?", metavar="NAME"),
    YES,
)
def namespace(cli: Invocation) -> None:
    """Namespaces are named memories that share nothing. --namespace NAME uses one, on any command."""
    action, name = cli.args.action, cli.args.name
    if action == "list":
        cli.emit(locate.namespaces(), locate.namespaces(), t("No namespaces."))
    elif name is None:
        raise Refusal(t("Name the namespace: `bitacorista namespace {} NAME`.", action))
    elif action == "create":
        created = namespaces.create(name)
        line = t("Created {}.", name) if created else t("{} already exists.", name)
        cli.emit({"name": name, "created": created}, [line])
    else:
        namespaces.existing_path(name)
        cli.confirm(t("Remove the namespace {}, and all that it holds, for good?", name))
        backups = namespaces.remove(name)
        lines = [t("Removed {}.", name), *(t("A backup of it remains: {}", path) for path in backups)]
        cli.emit({"name": name, "removed": True, "backups": backups}, lines)


def _preview(overlap: Overlap) -> str:
    return "\n".join([*map(entry_line, overlap.entries), f"  → {one_line(overlap.text)}"])
