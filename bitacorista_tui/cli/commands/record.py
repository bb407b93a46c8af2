"""Putting things into the memory by hand."""

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import alert_line, entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Estado


@command(
    argument("--user", required=True, metavar="TEXT", help="the user's message; - reads stdin"),
    argument("--assistant", default="", metavar="TEXT", help="the reply to it; - reads stdin"),
)
def process(cli: Invocation) -> None:
    if cli.args.user == cli.args.assistant == "-":
        raise Refusal("Only one of --user and --assistant can come from stdin.")
    done = cli.memory.log.process(cli.text(cli.args.user), cli.text(cli.args.assistant))
    rows = map(cli.memory.graph.with_blast_radius, done.entries)
    cli.emit(rows, map(entry_line, done.entries), f"Stored as exchange {done.exchange.n}. Nothing to note in it.")
    for alert in done.alerts:
        cli.notice(alert_line(alert))


@command(
    argument("--tipo", "--type", required=True, help="decision, discard, preference, idea, premise..."),
    argument("--resumen", "--summary", required=True, metavar="TEXT", help="what to remember; - reads stdin"),
    argument("--contexto", "--context", metavar="TEXT", help="the words or circumstances behind it"),
    argument("--estado", "--state", default=Estado.FIRM, help="FIRME unless given"),
    argument("--subject", metavar="TEXT", help="the shortest words that name the thing"),
    argument("--reason", metavar="TEXT", help="why"),
    argument("--importance", type=int, default=DEFAULT_IMPORTANCE, metavar="1-5"),
    argument("--tag", action="append", default=[], help="may be repeated"),
)
def add(cli: Invocation) -> None:
    args = cli.args
    details = {"subject": args.subject, "reason": args.reason, "importance": args.importance, "tags": args.tag}
    entry = cli.memory.entries.add(args.tipo, cli.text(args.resumen), args.contexto, args.estado, **details)
    cli.memory.facts.keep_to_budget(undoable=True)
    cli.emit(entry.as_json(), [entry_line(entry)])


@command(flag("--apply", help="record them, as one step that `undo` takes back"))
def scan(cli: Invocation) -> None:
    """Run the detector again over stored exchanges. Dismissed and deleted entries do not come back."""
    with cli.progress("Scanning") as advance:
        found = list(cli.memory.upkeep.scan(advance))
    if cli.args.apply:
        entries = cli.memory.upkeep.record_missed(found)
        cli.emit([entry.as_json() for entry in entries], map(entry_line, entries), "Nothing was missed.")
        return
    rows = [row for missed in found for row in missed.as_json()]
    cli.emit(
        rows, (one_line("Ex#{exchange_n} [{tipo}] {resumen}".format_map(row)) for row in rows), "Nothing was missed."
    )
    if rows:
        cli.notice("`bitacorista scan --apply` records these.")
