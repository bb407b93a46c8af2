"""Following and making edges."""

from bitacorista_tui.cli.invocation import Invocation, argument, command, count, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import entry_id
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Link, parse_link
from bitacorista_tui.system.wording import display, t

ID = argument("id", metavar="ID")


@command(
    argument("words", nargs="+", metavar="ID TYPE ID", help="such as: E005 supports E002"),
    argument("--type", "--tipo", help="supports, contradicts, supersedes, instead-of or related (the default)"),
    flag("--remove", help="take that edge away"),
)
def link(cli: Invocation) -> None:
    ids = [word for word in cli.args.words if word[-1:].isdigit()]
    kinds = [word for word in (*cli.args.words, cli.args.type) if word and word not in ids] or [Link.RELATED]
    if len(ids) != 2 or len(kinds) != 1:
        raise Refusal(t("Give two ids and one type, such as: bitacorista link E005 supports E002"))
    change = cli.memory.graph.unlink if cli.args.remove else cli.memory.graph.link
    edge = change(ids[0], ids[1], parse_link(kinds[0]))
    line = f"{entry_id(edge.source)} {display(edge.kind)} {entry_id(edge.target)}"
    cli.emit(edge.as_json(), [t("Removed: {}", line) if cli.args.remove else line])


@command(ID)
def evidencia(cli: Invocation) -> None:
    sides = cli.memory.graph.evidence(cli.args.id)._asdict()
    cli.emit(
        {side: [entry.as_json() for entry in entries] for side, entries in sides.items()},
        (
            f"{display(parse_link(side)).upper()} {entry_line(entry)}"
            for side, entries in sides.items()
            for entry in entries
        ),
        t("Nothing supports or contradicts it. `bitacorista link` states such an edge."),
    )


@command(ID)
def versiones(cli: Invocation) -> None:
    chain = cli.memory.graph.versions(cli.args.id)
    cli.emit(
        [{**entry.as_json(), "current": not entry.ending} for entry in chain],
        (entry_line(entry) + ("" if entry.ending else f" ← {t('current')}") for entry in chain),
    )


@command(
    argument("--umbral", "--threshold", type=float, default=0.5, metavar="0-1", help="the least similarity"),
    argument("--limit", "-n", type=count, metavar="N", help="at most this many"),
)
def latentes(cli: Invocation) -> None:
    cli.memory.search.catch_up()
    pairs = cli.memory.inbox.latent(cli.args.umbral, cli.args.limit)
    cli.emit(
        [pair.as_json() for pair in pairs],
        (
            f"{a.id} <-> {b.id} (sim={near:.3f})\n  {one_line(a.resumen)}\n  {one_line(b.resumen)}"
            for a, b, near in pairs
        ),
        t("No pairs are that near. They are found by the model that `bitacorista index` fetches."),
    )


@command(argument("since", metavar="FROM"), argument("until", metavar="TO"))
def diff(cli: Invocation) -> None:
    changes = cli.memory.graph.diff(cli.args.since, cli.args.until)
    cli.emit(
        changes.as_json(),
        [
            *(f"+ {entry_line(entry)}" for entry in changes.new),
            *(f"- {entry_line(old)} ({t('now {}', new.id)})" for old, new in changes.superseded),
            *(f"  {entry_id(edge.source)} {display(edge.kind)} {entry_id(edge.target)}" for edge in changes.edges),
            t("New: {}. Replaced: {}. Edges: {}.", len(changes.new), len(changes.superseded), len(changes.edges)),
        ],
    )
