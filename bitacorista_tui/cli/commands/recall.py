"""Handing the memory back: the resumen, and exports."""

import os
import sys

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.errors import Refusal

QUERY = argument("--query", "-q", metavar="TEXT", help="put what bears on this first")
MAX = argument("--max", type=int, metavar="N", help="at most this many entries (20 if there is no --budget)")
BUDGET = argument("--budget", type=int, metavar="TOKENS", help="at most this many tokens")
FORMATS = {".json": "json", ".mmd": "mermaid", ".mermaid": "mermaid"}


@command(QUERY, MAX, BUDGET, flag("--copy", help="also put it on the clipboard"))
def resumen(cli: Invocation) -> None:
    args = cli.args
    made = cli.memory.recall.resumen(args.query, most=args.max, budget=args.budget)
    for notice in (args.query and cli.memory.search.notice, cli.memory.tracks.notice):
        if notice:
            cli.notice(notice)
    waiting = f" {made.stale_count} older entries await review: see `bitacorista pendientes`." * bool(made.stale_count)
    cli.emit(made.as_json(), made.text.splitlines(), "Nothing to remember yet." + waiting)
    if args.copy and made.text:
        _copy(cli, made.text)


@command(
    argument("--output", "-o", metavar="FILE", help="instead of stdout"),
    argument(
        "--format", "-f", choices=("markdown", "md", "mermaid", "json"), type=str.lower, help="else by FILE's ending"
    ),
    flag("--force", help="overwrite FILE"),
    argument("--into", metavar="FILE", help="keep the resumen in a marked block of this file, such as AGENTS.md"),
    QUERY,
    MAX,
    BUDGET,
)
def export(cli: Invocation) -> None:
    """Write the entries as Markdown or Mermaid, or everything as a JSON that `ingest` reads back."""
    from bitacorista_tui.memory import export
    from bitacorista_tui.system.files import write_atomically

    args, memory = cli.args, cli.memory
    if (target := args.into or args.output) and os.path.realpath(target) == os.path.realpath(memory.path):
        raise Refusal(f"{target} is the memory itself. Name another file.")
    if args.into:
        changed = export.keep_block(
            args.into, memory.recall.resumen(args.query, most=args.max, budget=args.budget).text
        )
        cli.emit({"path": args.into, "changed": changed}, [f"{args.into} {'updated' if changed else 'is up to date'}."])
        return
    by_ending = FORMATS.get(os.path.splitext(args.output or "")[1].lower(), "markdown")
    chosen = args.format or ("json" if args.json and not args.output else by_ending)
    writer = export.mermaid if chosen == "mermaid" else export.markdown
    pieces = memory.archive.export() if chosen == "json" else writer(memory)
    if args.output:
        if os.path.exists(args.output) and not args.force:
            raise Refusal(f"{args.output} already exists. Pass --force to overwrite it.")
        write_atomically(args.output, pieces, private=chosen == "json")
        cli.emit({"path": args.output, "format": chosen}, [f"Wrote {args.output}"])
    elif args.json and chosen != "json":
        cli.print_json({"format": chosen, "text": "".join(pieces)})
    else:
        sys.stdout.writelines(pieces)


def _copy(cli: Invocation, text: str) -> None:
    from bitacorista_tui.system import clipboard

    if clipboard.copy(text):
        cli.notice("Copied to the clipboard.")
    elif sys.stderr.isatty():
        sys.stderr.write(clipboard.terminal_request(text))
        cli.notice(
            "There is no system clipboard, so it was sent to your terminal (OSC 52). Paste to see if that worked."
        )
    else:
        raise Refusal("There is no system clipboard here. Install wl-clipboard or xclip, or redirect the output.")
