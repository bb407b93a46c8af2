"""Putting things into the memory by hand."""

from contextlib import nullcontext

from bitacorista_tui.cli.commands.common import emit_each
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import alert_line, entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Estado, Origin, Tipo
from bitacorista_tui.system.wording import display, t


@command(
    argument("--user", required=True, metavar="TEXT", help="the user's message; - reads stdin"),
    argument("--assistant", default="", metavar="TEXT", help="the reply to it; - reads stdin"),
)
def process(cli: Invocation) -> None:
    if cli.args.user == cli.args.assistant == "-":
        raise Refusal(t("Only one of --user and --assistant can come from stdin."))
    done = cli.memory.log.process(cli.text(cli.args.user), cli.text(cli.args.assistant))
    rows = map(cli.memory.graph.with_blast_radius, done.entries)
    cli.emit(rows, map(entry_line, done.entries), t("Stored as exchange {}. Nothing to note in it.", done.exchange.n))
    cli.notice(*map(alert_line, done.alerts))


@command(
    argument("text", nargs="?", help="what to remember, in your own words; - reads stdin"),
    argument("--tipo", "--type", help="decision, discard, preference, idea, premise...; else judged from the text"),
    argument("--resumen", "--summary", metavar="TEXT", help="the same as TEXT"),
    argument("--contexto", "--context", metavar="TEXT", help="the words or circumstances behind it"),
    argument("--estado", "--state", help="confirmed unless given"),
    argument("--subject", metavar="TEXT", help="the shortest words that name the thing"),
    argument("--reason", metavar="TEXT", help="why"),
    argument("--importance", type=int, default=DEFAULT_IMPORTANCE, metavar="1-5"),
    argument("--tag", action="append", default=[], help="may be repeated"),
    flag("--everywhere", help="make it hold in all your projects"),
)
def add(cli: Invocation) -> None:
    """Remember something, as confirmed. With no flags, it also retires what it overturns."""
    args, entries = cli.args, cli.memory.entries
    if (args.text is None) == (args.resumen is None):
        raise Refusal(t('Give one text to remember, such as: bitacorista add "No Redis: it costs too much"'))
    text = cli.text(args.resumen if args.text is None else args.text)
    details = {"reason": args.reason, "importance": args.importance, "tags": args.tag}
    with cli.memory.action("add") if args.everywhere else nullcontext():
        if args.tipo or args.contexto or args.estado or args.subject:
            state = args.estado or Estado.FIRM
            changed = [entries.add(args.tipo, text, args.contexto, state, subject=args.subject, **details)]
        else:
            changed = entries.tell(text, otherwise=Tipo.PREFERENCE if args.everywhere else Tipo.DECISION, **details)
        for entry in changed if args.everywhere else ():
            if entry.origin == Origin.PERSON and not entry.ending:
                cli.memory.everywhere.share(entry.id)
    cli.memory.facts.keep_to_budget(undoable=True)
    cli.emit(changed[0].as_json(), map(entry_line, changed))


@command(flag("--apply", help="make those changes, as one step that `undo` takes back"))
def scan(cli: Invocation) -> None:
    """Judge the stored exchanges again. Your own verdicts and distilled facts stay, and nothing is deleted."""
    if cli.args.apply:
        with cli.progress(t("Scanning")) as advance:
            noted, withdrawn = cli.memory.rescan.apply(advance)
        emit_each(cli, noted, t("Nothing was missed."))
        if withdrawn:
            cli.notice(t("Entries withdrawn: {}. `bitacorista undo` takes the whole scan back.", len(withdrawn)))
        return
    with cli.progress(t("Scanning")) as advance:
        missed, outdated = cli.memory.rescan.preview(advance)
    rows = [row for judged in missed for row in judged.as_json()]
    lines = (one_line(f"Ex#{row['exchange_n']} [{display(row['tipo'])}] {row['resumen']}") for row in rows)
    cli.emit(rows, lines, t("Nothing was missed."))
    if rows or outdated:
        cli.notice(t("To note: {}. To withdraw: {}. `bitacorista scan --apply` does it.", len(rows), len(outdated)))
