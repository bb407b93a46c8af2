"""Searching, and preparing search by meaning."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from bitacorista_tui.cli.commands.common import ESTADO, SESSION, SINCE, TAG, moment, session
from bitacorista_tui.cli.invocation import Invocation, argument, command, count, flag
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import local_date
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.search.embedder import Offline
from bitacorista_tui.system.wording import display, t

if TYPE_CHECKING:
    from bitacorista_tui.search.hits import Hit

PLACES = {"entries": Kind.ENTRY, "exchanges": Kind.EXCHANGE, "episodes": Kind.EPISODE}
USUAL_HITS, WHOLE_LIST = 10, 1000
BOLD, PLAIN = "\x1b[1;33m", "\x1b[0m"


@command(
    argument(
        "query", nargs="*", help='words, a question or a "quoted phrase"; put -- before one that starts with a dash'
    ),
    argument("-k", "--limit", type=count, metavar="N", help="at most this many hits (default 10)"),
    argument("--in", dest="places", action="append", choices=PLACES, type=str.lower, help="only here; may be repeated"),
    flag("--keyword", help="by keyword only, without loading the model"),
    argument("--tipo", "--type", help="only this type"),
    ESTADO,
    TAG,
    SESSION,
    argument("--file", metavar="PATH", help="only where this file or folder was changed; needs no query"),
    argument("--speaker", metavar="WHO", help="user, assistant, or a name that opens messages"),
    SINCE,
    argument("--until", metavar="WHEN", help="likewise; a date includes that whole day"),
    flag("--jsonl", help='read {"query": ...} lines on stdin, and print a list of hits for each'),
)
def buscar(cli: Invocation) -> None:
    """Search entries, exchanges and episodes, by keyword and by meaning."""
    search, options = cli.memory.search, _options(cli)
    if cli.args.jsonl:
        _answer_lines(cli, options)
        return
    if not (query := cli.text(" ".join(cli.args.query)).strip()) and not cli.args.file:
        raise Refusal(t('Say what to search for: bitacorista search "which database".'))
    hits = search.find(query, **options)
    cli.notice(search.notice)
    if cli.args.json or not hits:
        cli.emit([hit.as_json() for hit in hits], [], t("Nothing found."))
        return
    if all(hit.weak for hit in hits):
        cli.notice(t("Nothing matches well. These are the nearest."))
    for hit in hits:
        print(*_lines(hit), sep="\n")


@command()
def index(cli: Invocation) -> None:
    """Fetch the search model if need be, and embed what is waiting. It can be interrupted and run again."""
    search = cli.memory.search
    try:
        _fetch_model(cli)
    except Offline as offline:
        if search.status().ready:
            raise Refusal(t("{} Unset HF_HUB_OFFLINE first.", search.model_problem())) from offline
        cli.notice(t("{} Search is by keyword only.", offline))
    with cli.progress(t("Embedding")) as advance:
        embedded = search.index(advance)
    status = search.status()
    result = {"model": status.model, "ready": status.ready, "embedded": embedded, "waiting": status.waiting}
    cli.emit(result, [t("Embedded {}; {} waiting.", f"{embedded:,}", f"{status.waiting:,}")])


def _fetch_model(cli: Invocation) -> None:
    status, announced = cli.memory.search.status(), False
    with cli.progress(t("Fetching the model")) as advance:

        def report(done: int, total: int) -> None:
            nonlocal announced
            if not announced:
                cli.notice(t("Fetching {} ({} MB), once.", status.model, round(total / 1e6)))
            announced = True
            advance(done, total)

        cli.memory.search.fetch_model(report)


def _options(cli: Invocation) -> dict[str, Any]:
    args = cli.args
    return {
        **{name: getattr(args, name) for name in ("keyword", "tipo", "estado", "tag", "speaker")},
        "k": args.limit or (USUAL_HITS if args.query or args.jsonl else WHOLE_LIST),
        "file": os.path.abspath(args.file) if args.file and args.file.startswith("..") else args.file,
        "kinds": [PLACES[place] for place in dict.fromkeys(args.places or ())],
        "session": session(cli),
        "since": moment(cli, args.since),
        "until": moment(cli, args.until, end=True),
    }


def _answer_lines(cli: Invocation, options: dict[str, Any]) -> None:
    search, noticed = cli.memory.search, None
    for number, line in enumerate(sys.stdin, 1):
        if line.strip():
            cli.print_json([hit.as_json() for hit in search.find(_query_in(line, number), **options)])
            sys.stdout.flush()
            if search.notice and search.notice != noticed:
                cli.notice(noticed := search.notice)


def _query_in(line: str, number: int) -> str:
    try:
        if isinstance(query := json.loads(line)["query"], str):
            return query
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise Refusal(t("Line {} is not a query. Write one a line, like {}.", number, '{"query": "which database"}'))


def _lines(hit: Hit) -> Iterator[str]:
    name = f"{display(hit.kind)} {hit.id}"
    if hit.entry and hit.estado:
        name = f"{hit.id} [{display(hit.entry.tipo)}] [{display(hit.estado)}]"
    source = hit.source and os.path.basename(hit.source)
    details = (t(hit.speaker or ""), local_date(hit.timestamp), source, t("weak") * hit.weak)
    yield printable(one_line(" · ".join(filter(None, (name, *details)))))
    if hit.kind == Kind.ENTRY and (summary := one_line(hit.text, 160)) not in hit.snippet:
        yield "    " + printable(summary)
    yield from ("    " + line for line in (hit.text.splitlines() if hit.is_recap else [_highlighted(hit)]))
    if hit.standing:
        yield "    ✗ " + printable(one_line(hit.standing))


def _highlighted(hit: Hit) -> str:
    line = hit.snippet
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        for start, end in reversed(hit.marks):
            line = line[:start] + BOLD + line[start:end] + PLAIN + line[end:]
    return line
