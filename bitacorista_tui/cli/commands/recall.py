"""Handing the memory back: the resumen, and exports."""

import argparse
import os
import sys

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t

QUERY = argument("--query", "-q", metavar="TEXT", help="put what bears on this first")
MAX = argument("--max", type=int, metavar="N", help="at most this many entries")
BUDGET = argument("--budget", type=int, metavar="TOKENS", help="at most this many tokens")
FORMATS = {".json": "json", ".mmd": "mermaid", ".mermaid": "mermaid"}


@command(QUERY, MAX, BUDGET, flag("--copy", help="also put it on the clipboard"))
def resumen(cli: Invocation) -> None:
    args = cli.args
    made = cli.memory.recall.resumen(args.query, most=args.max, budget=args.budget)
    cli.notice(args.query and cli.memory.search.notice, *cli.memory.tracks.notices)
    waiting = [t("Older entries to review: {}. See `bitacorista pending`.", made.stale_count)] * bool(made.stale_count)
    cli.emit(made.as_json(), made.text.splitlines(), " ".join([t("Nothing to remember yet."), *waiting]))
    if args.copy and made.text:
        _copy(cli, made.text)


@command(
    argument("--output", "-o", metavar="FILE", help="instead of stdout"),
    argument(
        "--format", "-f", choices=("markdown", "md", "mermaid", "json"), type=str.lower, help="else by FILE's ending"
    ),
    flag("--force", help="overwrite FILE"),
    argument("--into", metavar="FILE", help="keep the resumen in a marked block of this file, such as AGENTS.md"),
    argument(
        "--keep", action=argparse.BooleanOptionalAction, help="with --into: rewrite it whenever the memory changes"
    ),
    flag("--check", help="with --into: change nothing, and exit 1 if the block is out of date"),
    QUERY,
    MAX,
    BUDGET,
)
def export(cli: Invocation) -> int | None:
    """Write the entries as Markdown or Mermaid, or everything as a JSON that `ingest` reads back."""
    from bitacorista_tui.memory import export
    from bitacorista_tui.system.files import write_atomically

    args, memory = cli.args, cli.memory
    if (target := args.into or args.output) and os.path.realpath(target) == os.path.realpath(memory.path):
        raise Refusal(t("{} is the memory itself. Name another file.", target))
    if args.into:
        return _export_block(cli, args.into)
    if args.check or args.keep is not None:
        raise Refusal(t("--keep and --check are for a block. Name its file, as in --into AGENTS.md."))
    by_ending = FORMATS.get(os.path.splitext(args.output or "")[1].lower(), "markdown")
    chosen = args.format or ("json" if args.json and not args.output else by_ending)
    writer = export.mermaid if chosen == "mermaid" else export.markdown
    pieces = memory.archive.export() if chosen == "json" else writer(memory)
    if args.output:
        if os.path.exists(args.output) and not args.force:
            raise Refusal(t("{} already exists. Pass --force to overwrite it.", args.output))
        write_atomically(args.output, pieces, private=chosen == "json")
        cli.emit({"path": args.output, "format": chosen}, [t("Wrote {}", args.output)])
    elif args.json and chosen != "json":
        cli.print_json({"format": chosen, "text": "".join(pieces)})
    else:
        sys.stdout.writelines(pieces)
    return None


def _export_block(cli: Invocation, path: str) -> int:
    blocks, options = cli.memory.blocks, {"query": cli.args.query, "most": cli.args.max, "budget": cli.args.budget}
    if cli.args.check:
        fault = blocks.staleness(path, **options)
        advice = f"{fault} {t('Run `bitacorista export --into {}`, and commit it.', path)}"
        cli.emit({"path": path, "current": not fault}, [advice if fault else t("{} is up to date.", path)])
        return int(bool(fault))
    changed = blocks.write(path, keep=cli.args.keep, **options)
    lines = [t("{} updated.", path) if changed else t("{} is up to date.", path)]
    cli.emit({"path": path, "changed": changed}, lines + [t("It will be kept current.")] * bool(cli.args.keep))
    return 0


def _copy(cli: Invocation, text: str) -> None:
    from bitacorista_tui.system import clipboard

    if clipboard.copy(text):
        cli.notice(t("Copied to the clipboard."))
    elif sys.stderr.isatty():
        sys.stderr.write(clipboard.terminal_request(text))
        cli.notice(
            t("There is no system clipboard, so it was sent to your terminal (OSC 52). Paste to see if that worked.")
        )
    else:
        raise Refusal(t("There is no system clipboard here. Install wl-clipboard or xclip, or redirect the output."))
