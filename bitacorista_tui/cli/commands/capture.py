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
from bitacorista_tui.memory.ingest.capture import Found, IngestReport
from bitacorista_tui.memory.ingest.report import TurnOutcome
from bitacorista_tui.system.wording import counted, t

MOST_NOTICES = 10


@command(
    argument("paths", nargs="*", metavar="PATH", help="a file, folder or zip; - reads stdin"),
    flag("--discover", help="list this project's transcripts on this machine, and take them in"),
    flag("--list", help="with --discover, only list them"),
    flag("--yes", "-y", help="with --discover, do not ask first"),
    flag("--trust", help="take transcripts that git tracks as your own words: those named, or all that were read"),
    flag("--retry", help="judge again the exchanges that could not be judged"),
)
def ingest(cli: Invocation) -> int:
    """Reads the histories of Claude Code, Codex, Gemini CLI, Cursor, OpenCode, Copilot, Cline, Roo Code, SpecStory
    and Aider, ChatGPT and Claude.ai exports, OpenAI-style messages, JSON lines of user and assistant pairs, text with
    speaker labels, notes (.txt, .md, or JSON lines with a text field) and Bitacorista's own exports. Reading again adds
    only what is new."""
    paths, capture = cli.args.paths, cli.memory.capture
    is_discovery = cli.args.discover or cli.args.list
    if not (paths or is_discovery) and (cli.args.trust or cli.args.retry):
        return _judge_stored(cli)
    if bool(paths) == is_discovery or ("-" in paths and len(paths) > 1):
        raise Refusal(t("Name files, folders or zips; or - for stdin; or pass --discover. Only one of the three."))
    if not paths:
        return _discover(cli)
    if paths == ["-"]:
        return _show(cli, capture.ingest_stream(sys.stdin.buffer))
    with cli.progress(t("Reading")) as advance:
        report = capture.ingest(paths, advance, trusting=cli.args.trust)
    return _show(cli, report)


@command()
def watch(cli: Invocation) -> None:
    """Stores this project's transcripts as they are written, with their entries and alerts, until Ctrl+C.
    With --json it prints one line for each exchange."""
    stop = Event()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cli.notice(t("Following the transcripts of {}. Ctrl+C stops.", cli.memory.name))
    with suppress(KeyboardInterrupt):
        for report in cli.memory.capture.follow(stop):
            _show_changes(cli, report)


def _judge_stored(cli: Invocation) -> int:
    report = cli.memory.capture.trust() if cli.args.trust else cli.memory.capture.judge_again()
    entries = counted(len(report.entries), "entry", "entries")
    if cli.args.trust:
        line = t("Trusted {}, with {}.", counted(report.updated, "exchange", "exchanges"), entries)
    else:
        line = t("Judged again, with {}. Still failing: {}.", entries, report.unjudged)
    cli.emit(report.as_json(), [line])
    return 0


def _discover(cli: Invocation) -> int:
    found = cli.memory.capture.discover()
    rows = [{"path": str(f.path), "client": f.client, "size": f.size, "modified": iso(f.modified)} for f in found]
    nothing = t("No transcripts of this project were found. `bitacorista ingest PATH` reads one from anywhere.")
    if cli.args.list or not cli.args.json:
        cli.emit(rows, map(_found_line, found), empty=nothing)
    if cli.args.list:
        return 0
    # With nobody to ask, asking for discovery is consent enough.
    is_asked = found and not cli.args.yes and sys.stdin.isatty()
    if is_asked and cli.ask(t("Take them in? [Y/n]")).lower() not in ("", "y", "yes", "s", "si", "sí"):
        raise Refusal(t("Nothing was read."))
    with cli.progress(t("Reading")) as advance:
        report = cli.memory.capture.take(found, advance, trusting=cli.args.trust)
    return _show(cli, report, transcripts=rows)


def _found_line(found: Found) -> str:
    return f"{local_date(found.modified)}  {found.client:12} {max(1, found.size // 1000):>9,} kB  {found.path}"


def _show(cli: Invocation, report: IngestReport, **more: object) -> int:
    cli.emit({**report.as_json(), **more}, [str(report)])
    cli.notice(*(report.warnings + report.passed_over)[:MOST_NOTICES])
    _notice_left_out(cli, report)
    return 1 if report.refused else 0


def _notice_left_out(cli: Invocation, report: IngestReport) -> None:
    cli.notice(*report.refused)
    if report.untrusted:
        exchanges = counted(report.untrusted, "exchange", "exchanges")
        why = t("Searchable only, since git tracks their files: {}.", exchanges)
        cli.notice(f"{why} {t('If they are your own words, run `bitacorista ingest --trust`.')}")


def _show_changes(cli: Invocation, report: IngestReport) -> None:
    if report.added + report.updated > len(report.latest):
        cli.notice(t("{} The latest follow.", report))
    for outcome, exchange, numbers, alerts, _ in report.latest:
        assert exchange
        entries = cli.memory.entries.many(numbers)
        said = exchange.user if outcome == TurnOutcome.ADDED and exchange.user else f"↳ {exchange.assistant or ''}"
        row = {"outcome": outcome, **exchange.as_json(), "entries": [entry.as_json() for entry in entries]}
        row["alerts"] = [
            {"entry": alert.entry.id, "subject": alert.entry.subject, "quote": alert.quote} for alert in alerts
        ]
        notes = [*map(entry_line, entries), *map(alert_line, alerts)]
        cli.emit(row, [f"{exchange.n} {one_line(said, 100)}", *(f"    {note}" for note in notes)])
    _notice_left_out(cli, report)
    sys.stdout.flush()
