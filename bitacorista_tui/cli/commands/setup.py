"""`setup`, `doctor` and `hook`."""

import sys

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.clients import provider, wiring
from bitacorista_tui.clients.catalogue import Client, clients
from bitacorista_tui.clients.doctor import FAILED, OK, WARNING, examine
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.hooks import main as hooks

GLYPHS = {OK: "✓", WARNING: "!", FAILED: "✗"}


@command(
    argument("clients", nargs="*", metavar="CLIENT", help=", ".join(client.name for client in clients())),
    flag("--remove", help="take our hooks and MCP server out again"),
    flag("--dry-run", help="only show what would change"),
    flag("--yes", "-y", help="do not ask first"),
    argument("--llm", choices=[*provider.LIBRARIES, provider.NONE], help="choose the optional LLM instead"),
    argument("--model", default="", help="the LLM's name"),
    argument("--url", default="", help="of an OpenAI-compatible server, such as http://localhost:11434/v1"),
    argument("--region", default="", help="of AWS Bedrock"),
)
def setup(cli: Invocation) -> int:
    """Adds our hooks and MCP server to the settings of the clients named, or of all that are installed.
    It shows each change first, keeps a backup of each file, and is safe to run again."""
    args = cli.args
    if args.llm or args.model or args.url or args.region:
        if not args.llm or args.clients or args.remove or args.dry_run:
            raise Refusal("Choose an LLM on its own: `bitacorista setup --llm openai|bedrock --model NAME`.")
        message = provider.choose(args.llm, args.model, args.url, args.region)
        cli.emit({"llm": args.llm, "model": args.model, "message": message}, [message])
        return 0
    code = _wire(cli, _chosen(args.clients))
    if sys.stdin.isatty() and not (args.yes or args.json or args.remove or args.dry_run or args.clients):
        _offer_llm(cli)
    return code


@command(flag("--rebuild", help="first rebuild every index from the stored text"))
def doctor(cli: Invocation) -> int:
    """Checks the settings, the database, the search model, the clipboard and each client's wiring.
    Exits 1 if something is broken."""
    if cli.args.rebuild and cli.memory.store.exists:
        with cli.progress("Rebuilding") as advance:
            cli.memory.upkeep.rebuild(advance)
        cli.notice("The indexes were rebuilt.")
    findings = dict(examine(lambda: cli.memory))
    is_sound = all(finding.status != FAILED for finding in findings.values())
    rows = [{"name": name, **finding._asdict()} for name, finding in findings.items()]
    lines = [f"{GLYPHS[f.status]} {name:15}{f.detail} {f.fix}".rstrip() for name, f in findings.items()]
    cli.emit({"ok": is_sound, "checks": rows}, lines)
    return 0 if is_sound else 1


@command()
def hook(cli: Invocation) -> None:
    """Reads one event from Claude Code, Codex or Gemini CLI on stdin and answers it. It always exits 0."""
    hooks.main(cli.args.db, cli.args.namespace)


def _chosen(names: list[str]) -> list[Client]:
    known = {client.name: client for client in clients()}
    if unknown := [name for name in names if name.lower() not in known]:
        raise Refusal(f"There is no client called {unknown[0]!r}. Use: {', '.join(known)}.")
    return [known[name] for name in dict.fromkeys(map(str.lower, names))] or [
        c for c in known.values() if c.is_installed
    ]


def _wire(cli: Invocation, chosen: list[Client]) -> int:
    edits, refused = _plan(cli, chosen)
    say = cli.notice if cli.args.json else lambda line: cli.emit(None, [line])
    for edit in edits:
        say("\n  ".join([f"{edit.client.title}: {edit.config.path}", *edit.changes]))
    if edits and not cli.args.dry_run:
        cli.confirm("Make these changes?")
        edits, refused = _plan(cli, chosen)  # a client may have written to its settings meanwhile
    rows, done = [], []
    for edit in edits:
        try:
            backup = None if cli.args.dry_run else edit.config.save()
        except Refusal as refusal:
            refused.append(str(refusal))
            continue
        path = str(edit.config.path)
        rows.append(
            {"client": edit.client.name, "path": path, "changes": edit.changes, "backup": backup and str(backup)}
        )
        done += [f"Backup: {backup}"] if backup else []
    if not (cli.args.dry_run or cli.args.remove):
        changed = {row["client"] for row in rows}
        done += [f"{client.title} is wired. {client.next_step}" for client in chosen if client.name in changed]
    if not edits and not refused:
        done = ["Nothing to change." if chosen else "No AI client was found. Name one to wire it anyway."]
    cli.emit({"applied": not cli.args.dry_run, "edits": rows, "notes": done, "refused": refused}, done)
    for cause in refused:
        cli.notice(cause)
    return 1 if refused else 0


def _plan(cli: Invocation, chosen: list[Client]) -> tuple[list[wiring.Edit], list[str]]:
    """A client whose settings cannot be read does not hold up the others."""
    options = ["--db", cli.memory.path] if cli.args.db or cli.args.namespace else []
    edits, refused = [], []
    for client in chosen:
        try:
            edits += wiring.plan(client, options, remove=cli.args.remove)
        except Refusal as refusal:
            refused.append(str(refusal))
    return edits, refused


def _offer_llm(cli: Invocation) -> None:
    if cli.memory.settings.llm_provider:
        return
    name = cli.ask("An LLM is optional, for chat. Type openai (any compatible server) or bedrock, or Enter for none:")
    if (name := name.lower()) in provider.LIBRARIES:
        model = cli.ask("Model:")
        url = cli.ask("Server URL (Enter for OpenAI's own):") if name == "openai" else ""
        region = cli.ask("AWS region (Enter for your default):") if name == "bedrock" else ""
        cli.notice(provider.choose(name, model, url, region))
