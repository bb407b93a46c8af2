"""Listing what the memory holds."""

from collections.abc import Iterator

from bitacorista_tui.cli.invocation import Invocation, argument, command, count, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry, Exchange, iso
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Estado
from bitacorista_tui.memory.inbox import STALE_AFTER
from bitacorista_tui.system.times import parse_moment
from bitacorista_tui.system.wording import label, t

LIMIT = argument("--limit", "-n", type=count, metavar="N", help="at most this many")
SESSION = argument("--session", metavar="NAME", help="only this session, by its id or name")


@command(
    argument("--tipo", "--type", "--kind", help="only this type"),
    argument("--estado", "--state", help="only this state"),
    argument("--tag", help="only those with this tag"),
    argument("--since", metavar="WHEN", help="a date such as 2026-03-01, or an age such as 7d"),
    SESSION,
    LIMIT,
    flag("--all", help="also those dismissed, forgotten or expired"),
)
def entries(cli: Invocation) -> None:
    args, memory = cli.args, cli.memory
    since = parse_moment(args.since, memory.clock()) if args.since else None
    conditions = {"tipo": args.tipo, "estado": args.estado, "tag": args.tag, "since": since, "hidden": args.all}
    _list(cli, memory.entries.matching(args.limit, session=_session(cli), **conditions), t("No entries."))


@command(LIMIT)
def firmes(cli: Invocation) -> None:
    _list(cli, cli.memory.entries.matching(cli.args.limit, estado=Estado.FIRM), t("Nothing is confirmed yet."))


@command(LIMIT)
def descartes(cli: Invocation) -> None:
    rulings = list(map(cli.memory.entries.ruling, sorted(cli.memory.entries.ruled_out(cli.args.limit))))
    lines = (
        one_line(f"{ruling.entry.id}: {ruling.entry.label}")
        + (f" — {one_line(ruling.grounds)}" if ruling.grounds else "")
        + (f" ({t('instead: {}', one_line(ruling.instead.label))})" if ruling.instead else "")
        + ("" if ruling.confirmed else f" [{t('unconfirmed')}]")
        for ruling in rulings
    )
    cli.emit((ruling.as_json() for ruling in rulings), lines, t("Nothing is ruled out."))


@command(argument("--threshold", type=int, metavar="N", help="only those unmentioned for N exchanges"), LIMIT)
def pendientes(cli: Invocation) -> None:
    inbox, threshold, limit = cli.memory.inbox, cli.args.threshold, cli.args.limit
    is_stale, silence = inbox.staleness(STALE_AFTER if threshold is None else threshold), inbox.silence()
    found = inbox.pending(limit) if threshold is None else inbox.stale(threshold, limit)
    cli.emit(
        ({**entry.as_json(), "stale": is_stale(entry), "exchanges_since": silence(entry)} for entry in found),
        (entry_line(e) + (f" ({t('stale: {} exchanges', silence(e))})" if is_stale(e) else "") for e in found),
        t("Nothing to review."),
    )


@command(
    argument("pair", nargs="*", metavar="ID", help="two ids settle their conflict: the first holds"),
    flag("--both", help="settle it by keeping both"),
)
def conflictos(cli: Invocation) -> None:
    review, pair = cli.memory.review, cli.args.pair
    if len(pair) not in (0, 2):
        raise Refusal(t("Give the two ids of a conflict, with the one that holds first."))
    if pair:
        review.keep_both(*pair) if cli.args.both else review.prefer(*pair)
        _list(cli, [cli.memory.entries.get(id) for id in pair])
        return
    pairs = cli.memory.inbox.conflicts()
    rows = [{"source": pair.first.as_json(), "target": pair.second.as_json()} for pair in pairs]
    cli.emit(
        rows,
        (f"{entry_line(pair.first)}\n  {t('against')} {entry_line(pair.second)}" for pair in pairs),
        t("No conflicts."),
    )


@command(SESSION, LIMIT)
def exchanges(cli: Invocation) -> None:
    log, session = cli.memory.log, _session(cli)
    found = iter(log.before(None, cli.args.limit, session)) if cli.args.limit else log.every(session)
    cli.emit((exchange.as_json() for exchange in found), map(_exchange_text, found), t("No exchanges."))


@command()
def tags(cli: Invocation) -> None:
    counts = cli.memory.entries.tag_counts()
    cli.emit([{"tag": tag, "count": n} for tag, n in counts], (f"{tag} ({n})" for tag, n in counts), t("No tags."))


@command()
def stats(cli: Invocation) -> None:
    report = {**cli.memory.entries.report(), **cli.memory.chat.tiers()}

    def lines() -> Iterator[str]:
        yield t("Memory: {}", cli.memory.path)
        yield t("{} entries, {} exchanges, {} sessions", report["entries"], report["exchanges"], report["sessions"])
        yield t(
            "{} facts in force, {} episodes, {} cold exchanges",
            *map(report.get, ("facts", "episodes", "cold_exchanges")),
        )
        for title, counts in ((t("By type"), report["by_tipo"]), (t("By state"), report["by_estado"])):
            if counts:
                yield f"{title}: " + ", ".join(f"{label(name)} {n}" for name, n in counts.items())
        for row in report["top_connected"]:
            yield one_line(t("{} has {} edges: {}", row["id"], row["connections"], row["resumen"]), 120)

    cli.emit(report, lines())


def _list(cli: Invocation, found: list[Entry], empty: str | None = None) -> None:
    cli.emit((entry.as_json() for entry in found), map(entry_line, found), empty)


def _session(cli: Invocation) -> int | None:
    return cli.memory.sessions.named(cli.args.session).id if cli.args.session else None


def _exchange_text(exchange: Exchange) -> str:
    sides = ((t("you"), exchange.user), (t("ai"), exchange.assistant))
    return "\n".join(
        [
            f"#{exchange.n} {iso(exchange.timestamp)}",
            *(f"  {who:3} {one_line(text, 200)}" for who, text in sides if text),
        ]
    )
