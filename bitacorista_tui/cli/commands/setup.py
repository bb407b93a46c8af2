"""`setup`, `doctor` and `hook`."""

from contextlib import suppress

from bitacorista_tui.cli.commands import distil
from bitacorista_tui.cli.commands.common import YES
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.clients import provider, wiring
from bitacorista_tui.clients.catalogue import KnownClient, clients
from bitacorista_tui.clients.doctor import FAILED, OK, SECRETS, WARNING, examine
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.hooks import main as hooks
from bitacorista_tui.system.wording import t

GLYPHS = {OK: "✓", WARNING: "!", FAILED: "✗"}


@command(
    argument("clients", nargs="*", metavar="CLIENT", help=", ".join(client.name for client in clients())),
    flag("--remove", help="take our hooks and MCP server out again"),
    flag("--dry-run", help="only show what would change"),
    YES,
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
            raise Refusal(t("Choose an LLM on its own: `bitacorista setup --llm openai|bedrock --model NAME`."))
        message = provider.choose(args.llm, args.model, args.url, args.region)
        cli.emit({"llm": args.llm, "model": args.model, "message": message}, [message])
        return 0
    code = _wire(cli, _chosen(args.clients))
    if cli.is_interactive and not (args.yes or args.remove or args.dry_run):
        distil.offer(cli)
        if not args.clients:
            _offer_llm(cli)
    return code


@command(
    flag("--rebuild", help="first rebuild every index from the stored text"),
    flag("--erase-secrets", help="first erase the secrets that are stored, for good"),
    YES,
)
def doctor(cli: Invocation) -> int:
    """Checks the settings, the database, the search model, the clipboard and each client's wiring.
    Exits 1 if something is broken."""
    if cli.args.rebuild and cli.memory.exists:
        with cli.progress(t("Rebuilding")) as advance:
            cli.memory.upkeep.rebuild(advance)
        cli.notice(t("The indexes were rebuilt."))
    if cli.args.erase_secrets and cli.memory.exists:
        _erase_secrets(cli)
    findings = dict(examine(lambda: cli.memory))
    is_sound = all(finding.status != FAILED for finding in findings.values())
    rows = [{"name": name, **finding._asdict()} for name, finding in findings.items()]
    lines = [f"{GLYPHS[f.status]} {name:15}{f.detail} {f.fix}".rstrip() for name, f in findings.items()]
    cli.emit({"ok": is_sound, "checks": rows}, lines)
    if SECRETS in findings and cli.is_interactive and not cli.args.yes:
        with suppress(Refusal):
            _erase_secrets(cli)
    return 0 if is_sound else 1


@command()
def hook(cli: Invocation) -> None:
    """Reads one event from a client on stdin and answers it. It always exits 0."""
    hooks.main(cli.args.db, cli.args.namespace)


def _erase_secrets(cli: Invocation) -> None:
    cli.confirm(t("Erase the stored secrets? This cannot be undone."))
    cli.memory.secrets.erase()
    cli.notice(t("Erased. Backups, exports and the clients' own transcripts may still hold them, so change them."))


def _chosen(names: list[str]) -> list[KnownClient]:
    known = {client.name: client for client in clients()}
    if unknown := [name for name in names if name.lower() not in known]:
        raise Refusal(t("There is no client called {}. Use: {}.", repr(unknown[0]), ", ".join(known)))
    named = [known[name] for name in dict.fromkeys(map(str.lower, names))]
    return named or [client for client in known.values() if client.is_installed]


def _wire(cli: Invocation, chosen: list[KnownClient]) -> int:
    edits, refused = _plan(cli, chosen)
    say = cli.notice if cli.args.json else lambda line: cli.emit(None, [line])
    for edit in edits:
        say("\n  ".join([f"{edit.client.title}: {edit.path}", *edit.changes]))
    if edits and not cli.args.dry_run:
        cli.confirm(t("Make these changes?"))
        edits, refused = _plan(cli, chosen)  # a client may have written to its settings meanwhile
    rows, done = [], []
    for edit in edits:
        try:
            backup = None if cli.args.dry_run else edit.save()
        except Refusal as refusal:
            refused.append(str(refusal))
            continue
        paths = {"path": str(edit.path), "backup": backup and str(backup)}
        rows.append({"client": edit.client.name, "changes": edit.changes, **paths})
        done += [t("Backup: {}", backup)] if backup else []
    if not (cli.args.dry_run or cli.args.remove):
        changed = {row["client"] for row in rows}
        done += [f"{t('{} is wired.', c.title)} {c.next_step}" for c in chosen if c.name in changed]
    if not edits and not refused:
        done = [t("Nothing to change.") if chosen else t("No AI client was found. Name one to wire it anyway.")]
    cli.emit({"applied": not cli.args.dry_run, "edits": rows, "notes": done, "refused": refused}, done)
    cli.notice(*refused)
    return 1 if refused else 0


def _plan(cli: Invocation, chosen: list[KnownClient]) -> tuple[list[wiring.FileEdit], list[str]]:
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
    name = cli.ask(t("Chat needs an LLM. Type openai (any compatible server) or bedrock, or Enter for none:"))
    if (name := name.lower()) in provider.LIBRARIES:
        model = cli.ask(t("Model:"))
        url = cli.ask(t("Server URL (Enter for OpenAI's own):")) if name == "openai" else ""
        region = cli.ask(t("AWS region (Enter for your default):")) if name == "bedrock" else ""
        cli.notice(provider.choose(name, model, url, region))
