"""Giving verdicts on entries, and taking them back."""

from collections.abc import Callable

from bitacorista_tui.cli.commands.common import ID, YES, emit_entry
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry, entry_id
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Ending, Estado
from bitacorista_tui.system.wording import label, t

IDS = argument("ids", nargs="+", metavar="ID")
CANDIDATES = 9


@command(IDS)
def confirmar(cli: Invocation) -> None:
    _each(cli, "confirm", cli.memory.review.confirm)


@command(IDS, argument("--reason", "--razon", "--motivo", metavar="TEXT", help="why; asked for in a terminal"))
def rechazar(cli: Invocation) -> None:
    """Rule entries out. If the detector was simply wrong, use `dismiss`."""
    _warn_of_reach(cli, cli.args.ids)
    reason = cli.args.reason
    if reason is None and cli.is_interactive:
        reason = cli.ask(t("Why? (Enter to skip)"))
    _each(cli, "reject", lambda id: cli.memory.review.reject(id, reason))


@command(IDS)
def dismiss(cli: Invocation) -> None:
    _each(cli, "dismiss", cli.memory.review.dismiss)


@command(IDS, flag("--off", help="unpin them"))
def pin(cli: Invocation) -> None:
    _each(cli, "unpin", cli.memory.review.unpin) if cli.args.off else _each(cli, "pin", cli.memory.review.pin)


@command(IDS)
def revive(cli: Invocation) -> None:
    _each(cli, "revive", cli.memory.review.revive)


@command(
    ID,
    argument("--resumen", "--summary", metavar="TEXT"),
    argument("--subject", metavar="TEXT", help="an empty one clears it"),
    argument("--reason", metavar="TEXT", help="an empty one clears it"),
    argument("--tipo", "--type"),
    argument("--importance", type=int, metavar="1-5"),
)
def edit(cli: Invocation) -> None:
    changes = {name: getattr(cli.args, name) for name in ("resumen", "subject", "reason", "tipo", "importance")}
    if all(value is None for value in changes.values()):
        raise Refusal(t("Say what to change: --resumen, --subject, --reason, --tipo or --importance."))
    emit_entry(cli, cli.memory.entries.edit(cli.args.id, **changes))


@command(
    argument("ids", nargs="*", metavar="ID", help="with none, choose from the likely duplicates"),
    argument("--resumen", "--summary", metavar="TEXT", help="the new entry's text; otherwise read from stdin"),
)
def merge(cli: Invocation) -> None:
    ids = cli.args.ids or _choose_pair(cli)
    cli.notice(*map(entry_line, cli.memory.review.mergeable(ids)))
    _warn_of_reach(cli, ids)
    if not (resumen := cli.args.resumen or cli.ask(t("Summary of the merged entry (empty cancels):"))):
        raise Refusal(t("Nothing was merged: no summary was given. Type one, or pass --resumen."))
    emit_entry(cli, cli.memory.review.merge(ids, resumen))


@command(ID, argument("tags", nargs="+", metavar="TAG"))
def tag(cli: Invocation) -> None:
    emit_entry(cli, cli.memory.entries.tag(cli.args.id, cli.args.tags))


@command(ID, argument("tag", metavar="TAG"))
def untag(cli: Invocation) -> None:
    emit_entry(cli, cli.memory.entries.untag(cli.args.id, cli.args.tag))


@command()
def undo(cli: Invocation) -> None:
    action, entries, removed = cli.memory.review.undo()
    hidden = (t("{} removed. `bitacorista revive {}` brings it back.", id, id) for id in removed)
    report = {"undone": action.verb, "entries": [entry.as_json() for entry in entries], "removed": removed}
    cli.emit(report, [t("Undid: {}", action.verb), *map(entry_line, entries), *hidden])


@command(
    argument("id", nargs="?", metavar="ID", help="an entry (E007), an exchange's number (12) or a session (S-…)"),
    argument("--exchange", type=int, metavar="N"),
    argument("--session", metavar="NAME"),
    YES,
)
def delete(cli: Invocation) -> None:
    """Erase it from the file, its indexes and the journal. This cannot be undone, and no ingest brings it back."""
    args, memory = cli.args, cli.memory
    if [args.id, args.exchange, args.session].count(None) != 2:
        raise Refusal(t("Name one thing to delete: an entry's id, --exchange N or --session NAME."))
    id = (args.id or "").removeprefix("#")
    if args.session is not None or id.upper().startswith("S-"):
        session = memory.sessions.named(args.session or id)
        cli.confirm(t("Delete session “{}”, with its exchanges and entries, for good?", session.name))
        erased = memory.upkeep.delete_session(session.id)
    elif args.exchange is not None or id.isdecimal():
        exchange = memory.log.get(int(id or args.exchange))
        words = one_line(exchange.user or exchange.assistant or "", 60)
        cli.confirm(t("Delete exchange {}, “{}”, for good?", exchange.n, words))
        erased = memory.upkeep.delete_exchange(exchange.n)
    else:
        entry = memory.entries.get(id)
        cli.confirm(t("Delete {} for good?", entry_line(entry)))
        erased = memory.upkeep.delete_entry(id)
        if entry.ending == Ending.MERGED and entry.successor:
            merged = entry_id(entry.successor)
            cli.notice(t("Its words remain in {}, into which it was merged. Delete that too.", merged))
        if n := entry.exchange:
            cli.notice(t("Its words remain in the log; `bitacorista delete --exchange {}` erases those.", n))
    cli.notice(*erased.copies)
    cli.emit(erased._asdict(), [t("Deleted. Entries: {}. Exchanges: {}.", len(erased.entries), len(erased.exchanges))])


def _each(cli: Invocation, verb: str, verdict: Callable[[str], Entry]) -> None:
    """All of them or none, as one step."""
    before = [cli.memory.entries.get(id) for id in cli.args.ids]
    with cli.memory.action(verb):
        after = [verdict(id) for id in cli.args.ids]
    for old, new in zip(before, after, strict=True):
        if {old.estado, new.estado} == {Estado.FIRM, Estado.DISCARDED}:
            cli.notice(t("{} was {}. `bitacorista undo` takes this back.", old.id, label(old.estado)))
    rows = [entry.as_json() for entry in after]
    cli.emit(rows[0] if len(rows) == 1 else rows, map(entry_line, after))


def _warn_of_reach(cli: Invocation, ids: list[str]) -> None:
    if reached := cli.memory.graph.reach(cli.memory.entries.get(id).number for id in ids):
        cli.notice(t("Blast radius: {}. `bitacorista show {}` lists what it is linked to.", len(reached), ids[0]))


def _choose_pair(cli: Invocation) -> list[str]:
    cli.memory.search.catch_up()
    pairs = {str(n): pair for n, pair in enumerate(cli.memory.inbox.merge_candidates(CANDIDATES), 1)}
    if not pairs:
        raise Refusal(t("No likely duplicates are known (`bitacorista index` looks for them). Or name two ids."))
    for number, pair in pairs.items():
        cli.notice(f"{number}. {entry_line(pair.first)}\n   {entry_line(pair.second)}")
    if (chosen := pairs.get(cli.ask(t("Which pair?")))) is None:
        raise Refusal(t("Nothing was merged: no pair was chosen."))
    return [chosen.first.id, chosen.second.id]
