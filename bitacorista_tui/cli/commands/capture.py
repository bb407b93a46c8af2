"""`ingest` and `watch`."""

import signal
import sys
from contextlib import suppress
from threading import Event

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import alert_line, entry_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import iso, local_date
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.memory.ingest.capture import Found, Report
from bitacorista_tui.memory.ingest.log import Outcome

MOST_NOTICES = 10


@command(
    argument("paths", nargs="*", metavar="PATH", help="a file, folder or zip; - reads stdin"),
    flag("--discover", help="list this project's transcripts on this machine, and take them in"),
    flag("--list", help="with --discover, only list them"),
    flag("--yes", "-y", help="with --discover, do not ask first"),
)
def ingest(cli: Invocation) -> int:
    """Reads Claude Code, Codex and Gemini CLI logs, ChatGPT and Claude.ai exports, SpecStory and Aider histories,
    OpenAI-style messages, JSON lines of user and assistant pairs, text with speaker labels, notes (.txt, .md, or
    JSON lines with a text field) and Bitacorista's own exports. Reading again adds only what is new."""
    paths, capture = cli.args.paths, cli.memory.capture
    if bool(paths) == (cli.args.discover or cli.args.list) or ("-" in paths and len(paths) > 1):
        raise Refusal("Name files, folders or zips; or - for stdin; or pass --discover. Only one of the three.")
    if not paths:
        return _discover(cli)
    if paths == ["-"]:
        return _show(cli, capture.ingest_stream(sys.stdin.buffer))
    with cli.progress("Reading") as advance:
        report = capture.ingest(paths, advance)
    return _show(cli, report)


@command()
def watch(cli: Invocation) -> None:
    """Stores this project's transcripts as they are written, with their entries and alerts, until Ctrl+C.
    With --json it prints one line for each exchange."""
    stop = Event()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cli.notice(f"Following the transcripts of {cli.memory.name}. Ctrl+C stops.")
    with suppress(KeyboardInterrupt):
        for report in cli.memory.capture.follow(stop):
            _show_changes(cli, report)


def _discover(cli: Invocation) -> int:
    found = cli.memory.capture.discover()
    rows = [{"path": str(f.path), "client": f.client, "size": f.size, "modified": iso(f.modified)} for f in found]
    nothing = "No transcripts of this project were found. `bitacorista ingest PATH` reads one from anywhere."
    if cli.args.list:
        cli.emit(rows, map(_found_line, found), empty=nothing)
        return 0
    if not cli.args.json:
        cli.emit(rows, map(_found_line, found), empty=nothing)
    # With nobody to ask, asking for discovery is consent enough.
    is_asked = found and not cli.args.yes and sys.stdin.isatty()
    if is_asked and cli.ask("Take them in? [Y/n]").lower() not in ("", "y", "yes", "s", "si", "sí"):
        raise Refusal("Nothing was read.")
    with cli.progress("Reading") as advance:
        report = cli.memory.capture.take(found, advance)
    return _show(cli, report, transcripts=rows)


def _found_line(found: Found) -> str:
    return f"{local_date(found.modified)}  {found.client:11} {max(1, found.size // 1000):>9,} kB  {found.path}"


def _show(cli: Invocation, report: Report, **more: object) -> int:
    cli.emit({**report.as_json(), **more}, [str(report)])
    for notice in [*(report.warnings + report.passed_over)[:MOST_NOTICES], *report.refused]:
        cli.notice(notice)
    return 1 if report.refused else 0


def _show_changes(cli: Invocation, report: Report) -> None:
    if report.added + report.updated > len(report.latest):
        cli.notice(f"{report} The latest follow.")
    for outcome, exchange, numbers, alerts in report.latest:
        assert exchange
        entries = cli.memory.entries.many(numbers)
        said = exchange.user if outcome == Outcome.ADDED and exchange.user else f"↳ {exchange.assistant or ''}"
        row = {"outcome": outcome, **exchange.as_json(), "entries": [entry.as_json() for entry in entries]}
        row["alerts"] = [
            {"entry": alert.entry.id, "subject": alert.entry.subject, "quote": alert.quote} for alert in alerts
        ]
        notes = [*map(entry_line, entries), *map(alert_line, alerts)]
        cli.emit(row, [f"{exchange.n} {one_line(said, 100)}", *(f"    {note}" for note in notes)])
    for refusal in report.refused:
        cli.notice(refusal)
    sys.stdout.flush()
