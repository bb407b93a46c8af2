"""Listing what the memory holds."""

from bitacorista_tui.cli.commands.common import ESTADO, LIMIT, SESSION, SINCE, TAG, emit_each, moment, session
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Exchange, iso
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Estado
from bitacorista_tui.memory.inbox import STALE_AFTER
from bitacorista_tui.system.wording import label, t


@command(
    argument("--tipo", "--type", "--kind", help="only this type"),
    ESTADO,
    TAG,
    SINCE,
    SESSION,
    LIMIT,
    flag("--all", help="also those dismissed, forgotten or expired"),
)
def entries(cli: Invocation) -> None:
    args, since = cli.args, moment(cli, cli.args.since)
    conditions = {"tipo": args.tipo, "estado": args.estado, "tag": args.tag, "since": since, "hidden": args.all}
    emit_each(cli, cli.memory.entries.matching(args.limit, session=session(cli), **conditions), t("No entries."))


@command(LIMIT)
def firmes(cli: Invocation) -> None:
    emit_each(cli, cli.memory.entries.matching(cli.args.limit, estado=Estado.FIRM), t("Nothing is confirmed yet."))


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
        emit_each(cli, [cli.memory.entries.get(id) for id in pair])
        return
    pairs = cli.memory.inbox.conflicts()
    rows = [{"source": pair.first.as_json(), "target": pair.second.as_json()} for pair in pairs]
    lines = (f"{entry_line(pair.first)}\n  {t('against')} {entry_line(pair.second)}" for pair in pairs)
    cli.emit(rows, lines, t("No conflicts."))


@command(SESSION, LIMIT)
def exchanges(cli: Invocation) -> None:
    log, limit = cli.memory.log, cli.args.limit
    found = log.before(None, limit, session(cli)) if limit else log.every(session(cli))
    emit_each(cli, found, t("No exchanges."), _exchange_text)


@command()
def tags(cli: Invocation) -> None:
    counts = cli.memory.entries.tag_counts()
    cli.emit([{"tag": tag, "count": n} for tag, n in counts], (f"{tag} ({n})" for tag, n in counts), t("No tags."))


@command()
def stats(cli: Invocation) -> None:
    report = {**cli.memory.entries.report(), **cli.memory.chat.tiers()}
    tiers = map(report.get, ("facts", "episodes", "cold_exchanges"))
    lines = [
        t("Memory: {}", cli.memory.path),
        t("{} entries, {} exchanges, {} sessions", report["entries"], report["exchanges"], report["sessions"]),
        t("{} facts in force, {} episodes, {} cold exchanges", *tiers),
    ]
    for title, counts in ((t("By type"), report["by_tipo"]), (t("By state"), report["by_estado"])):
        if counts:
            lines.append(f"{title}: " + ", ".join(f"{label(name)} {n}" for name, n in counts.items()))
    for row in report["top_connected"]:
        lines.append(one_line(t("{} has {} edges: {}", row["id"], row["connections"], row["resumen"]), 120))
    cli.emit(report, lines)


def _exchange_text(exchange: Exchange) -> str:
    sides = ((t("you"), exchange.user), (t("ai"), exchange.assistant))
    said = (f"\n  {who:3} {one_line(text, 200)}" for who, text in sides if text)
    return f"#{exchange.n} {iso(exchange.timestamp)}" + "".join(said)
