"""Following and making edges."""

from bitacorista_tui.cli.commands.common import ID, LIMIT, emit_each
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Edge, Entry, entry_id
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Link, parse_link
from bitacorista_tui.system.wording import display, t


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
    cli.emit(edge.as_json(), [t("Removed: {}", _edge_line(edge)) if cli.args.remove else _edge_line(edge)])


@command(ID)
def evidencia(cli: Invocation) -> None:
    sides = cli.memory.graph.evidence(cli.args.id)._asdict()
    cli.emit(
        {side: [entry.as_json() for entry in entries] for side, entries in sides.items()},
        (f"{display(parse_link(side)).upper()} {entry_line(entry)}" for side in sides for entry in sides[side]),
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
    argument("--umbral", "--threshold", type=float, default=0.5, metavar="0-1", help="the least similarity"), LIMIT
)
def latentes(cli: Invocation) -> None:
    cli.memory.search.catch_up()
    empty = t("No pairs are that near. They are found by the model that `bitacorista index` fetches.")
    emit_each(cli, cli.memory.inbox.latent(cli.args.umbral, cli.args.limit), empty, _pair_text)


@command(argument("since", metavar="FROM"), argument("until", metavar="TO"))
def diff(cli: Invocation) -> None:
    changes = cli.memory.graph.diff(cli.args.since, cli.args.until)
    lines = [
        *(f"+ {entry_line(entry)}" for entry in changes.new),
        *(f"- {entry_line(old)} ({t('now {}', new.id)})" for old, new in changes.superseded),
        *(f"  {_edge_line(edge)}" for edge in changes.edges),
        t("New: {}. Replaced: {}. Edges: {}.", len(changes.new), len(changes.superseded), len(changes.edges)),
    ]
    cli.emit(changes.as_json(), lines)


def _edge_line(edge: Edge) -> str:
    return f"{entry_id(edge.source)} {display(edge.kind)} {entry_id(edge.target)}"


def _pair_text(pair: tuple[Entry, Entry, float]) -> str:
    a, b, near = pair
    return f"{a.id} <-> {b.id} (sim={near:.3f})\n  {one_line(a.resumen)}\n  {one_line(b.resumen)}"
