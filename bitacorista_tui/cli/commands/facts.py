"""Lasting facts, episodes and namespaces."""

from collections.abc import Iterator

from bitacorista_tui.cli.invocation import Invocation, argument, command, count, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.memory import locate, namespaces
from bitacorista_tui.memory.facts.facts import DEFAULT_KIND, Overlap
from bitacorista_tui.system.times import parse_moment
from bitacorista_tui.system.wording import t

YES = flag("--yes", "-y", help="do not ask")
PREVIEW = flag("--dry-run", "--preview", help="show what would change, and change nothing")


@command(
    argument("text", nargs="+", metavar="TEXT", help="the fact; - reads stdin"),
    argument("--kind", "--tipo", "--type", default=DEFAULT_KIND, help="fact, preference, decision, discard, note…"),
    argument("--importance", type=int, metavar="1-5", help="3 unless given"),
    argument("--ttl", metavar="TIME", help="how long it holds, such as 90s, 12h or 7d"),
)
def store(cli: Invocation) -> None:
    args, facts = cli.args, cli.memory.facts
    entry = facts.store(cli.text(" ".join(args.text)), args.kind, args.importance, args.ttl)
    cli.emit(entry.as_json(), [entry_line(entry)])
    if facts.count() > (budget := cli.memory.settings.fact_budget) and cli.memory.inbox.merge_candidates(1):
        cli.notice(t("There are more than {} facts, and some overlap. `bitacorista consolidate` shows them.", budget))


@command(PREVIEW)
def prune(cli: Invocation) -> None:
    """Archive the facts whose time to live is over. `restore ID` or `undo` brings them back."""
    facts = cli.memory.facts
    entries = facts.expired() if cli.args.dry_run else facts.prune()
    cli.emit([entry.as_json() for entry in entries], map(entry_line, entries), t("Nothing has expired."))


@command(PREVIEW, YES)
def consolidate(cli: Invocation) -> None:
    """Merge facts that say the same, after a preview. Their sources are kept, and `undo` takes it all back."""
    overlaps = cli.memory.facts.overlaps()
    if cli.args.dry_run or not overlaps:
        cli.emit([overlap.as_json() for overlap in overlaps], _preview(overlaps), t("No facts overlap."))
        return
    cli.notice("\n".join(_preview(overlaps)))
    cli.confirm(t("Merge these {} facts into {}?", sum(len(overlap.entries) for overlap in overlaps), len(overlaps)))
    merged = cli.memory.facts.consolidate(overlaps)
    cli.emit([entry.as_json() for entry in merged], map(entry_line, merged))
    cli.notice(t("`bitacorista undo` takes this back."))


@command(
    argument("number", nargs="?", type=count, metavar="N", help="only this episode"),
    flag("--checkpoint", help="close the current session, and show its episode"),
    argument("--since", metavar="WHEN", help="a date such as 2026-03-01, or an age such as 7d"),
    argument("--limit", "-n", type=count, metavar="N", help="at most this many"),
)
def episodes(cli: Invocation) -> None:
    """List the episodes of finished sessions, newest first. A session ends on an hour's quiet or a checkpoint."""
    args, episodes = cli.args, cli.memory.episodes
    if args.checkpoint:
        found = list(filter(None, [episodes.checkpoint()]))
    elif args.number:
        found = [episodes.get(args.number)]
    else:
        since = parse_moment(args.since, cli.memory.clock()) if args.since else None
        episodes.catch_up(most=args.limit)
        found = episodes.latest(args.limit, since)
    empty = (
        t("Nothing has been said yet.")
        if args.checkpoint
        else t("No episodes. --checkpoint closes the current session.")
    )
    cli.emit([episode.as_json() for episode in found], (line for e in found for line in e.lines()), empty)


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
        cli.emit(
            {"name": name, "created": created}, [t("Created {}.", name) if created else t("{} already exists.", name)]
        )
    else:
        namespaces.existing_path(name)
        cli.confirm(t("Remove the namespace {}, and all that it holds, for good?", name))
        backups = namespaces.remove(name)
        lines = [t("Removed {}.", name), *(t("A backup of it remains: {}", path) for path in backups)]
        cli.emit({"name": name, "removed": True, "backups": backups}, lines)


def _preview(overlaps: list[Overlap]) -> Iterator[str]:
    for overlap in overlaps:
        yield from map(entry_line, overlap.entries)
        yield f"  → {one_line(overlap.text)}"
