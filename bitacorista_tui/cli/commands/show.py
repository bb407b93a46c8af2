"""One entry explaining itself."""

from bitacorista_tui.cli.invocation import Invocation, argument, command
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.records import iso
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.memory.history import Step
from bitacorista_tui.system.wording import display, label, t


@command(argument("id", metavar="ID", help="an entry (E007), or an exchange's number (12)"))
def show(cli: Invocation) -> None:
    if (number := cli.args.id.removeprefix("#")).isdecimal():
        _show_exchange(cli, int(number))
    else:
        _show_entry(cli)


def _show_exchange(cli: Invocation, n: int) -> None:
    exchange, entries = cli.memory.log.get(n), cli.memory.entries.cited_by(n, n).get(n, [])
    sides = ((t("You"), exchange.user), (t("Assistant"), exchange.assistant))
    said = (f"\n{speaker}:\n{text}" for speaker, text in sides if text)
    lines = [f"#{n} {iso(exchange.timestamp)} {exchange.source or ''}", *map(entry_line, entries), *said]
    cli.emit({**exchange.as_json(), "entries": [entry.as_json() for entry in entries]}, lines)


def _show_entry(cli: Invocation) -> None:
    memory, id = cli.memory, cli.args.id
    entry, citations = memory.entries.get(id), memory.entries.citations(id)
    history, neighbours = memory.entries.history(id), memory.graph.neighbours(id)
    report = {
        **memory.graph.with_blast_radius(entry),
        "confidence": round(memory.inbox.confidence(entry), 3),
        "citations": [{"exchange": citation.exchange, "quote": citation.quote} for citation in citations],
        "edges": [neighbour.edge.as_json() for neighbour in neighbours],
        "history": [step.as_json() for step in history],
    }
    facts = {
        t("Subject"): entry.subject,
        t("Because"): entry.reason,
        t("Asked"): entry.question,
        t("Words"): entry.contexto,
        t("Rule"): entry.why,
        t("By"): display(entry.origin),
        t("Date"): report["timestamp"],
        t("Confidence"): report["confidence"],
        t("Importance"): entry.importance,
        t("Pinned"): entry.pinned and t("yes"),
        t("Expires"): report["expires"],
        t("Now"): entry.ending and display(entry.ending),
        t("Blast radius"): report["blast_radius"],
    }
    sections = {
        t("Said"): [f"#{citation.exchange} “{citation.quote}”" for citation in citations],
        t("Edges"): [f"{'→' if n.outgoing else '←'} {label(n.edge.kind)} {entry_line(n.entry)}" for n in neighbours],
        t("History"): [_step_line(step) for step in history],
    }
    lines = [entry_line(entry), *(f"  {name:13}{one_line(str(value))}" for name, value in facts.items() if value)]
    for title, items in sections.items():
        if items:
            lines += [f"{title}:", *(f"  {one_line(item)}" for item in items)]
    cli.emit(report, lines)


def _step_line(step: Step) -> str:
    action = step.action
    undone = f" ({t('undone')})" if action.undone else ""
    who = f"{t(action.verb)}, {display(action.origin)}{undone}"
    return f"{iso(action.timestamp)} {who}: {'; '.join(step.details)}"
