"""Having the person's own assistant write the logbook."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from bitacorista_tui.cli.commands.common import emit_each
from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.cli.program import INTERRUPTED
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.distil.reports import Outcome

_ACTIONS = ("print", "answer", "confirm", "status", "stop", "keep_up")


@command(
    argument("--reader", choices=("claude", "codex", "gemini", "openai", "bedrock"), help="who reads the digest"),
    flag("--yes", "-y", help="agree to send it without being asked"),
    flag("--everywhere", help="agree, or stop, for all your projects"),
    flag("--print", help="print the next batch, to paste into any chat"),
    argument("--answer", metavar="FILE", help="take the reply to that batch; - reads stdin"),
    flag("--confirm", help="confirm the facts of the last run"),
    flag("--status", help="show the reader, what waits and what was spent"),
    flag("--stop", help="withdraw consent, so that nothing more is sent"),
    flag("--keep-up", help="read finished conversations within the daily budget, as the hooks do"),
)
def distil(cli: Invocation) -> int | None:
    """Have your own assistant write the logbook. Nothing is sent until you agree."""
    args, distiller = cli.args, cli.memory.distil
    if len(asked := [name for name in _ACTIONS if getattr(args, name)]) > 1:
        raise Refusal(t("Give only one of {}.", ", ".join(f"--{name.replace('_', '-')}" for name in asked)))
    if args.print:
        batch = distiller.prompt()
        cli.emit(batch._asdict(), filter(None, [batch.prompt]), t("Nothing waits to be distilled."))
        if batch.prompt and not args.json:
            cli.notice(t("About {} tokens. Give the reply to `bitacorista distil --answer -`.", f"{batch.tokens:,}"))
    elif args.answer is not None:
        return _report(cli, distiller.answer(cli.text("-") if args.answer == "-" else read_text(args.answer)))
    elif args.confirm:
        emit_each(cli, distiller.confirm())
    elif args.stop:
        distiller.stop(args.everywhere)
        _status(cli)
    elif args.status:
        _status(cli)
    else:
        return _report(cli, distiller.keep_up() if args.keep_up else _run(cli))
    return None


def offer(cli: Invocation) -> None:
    """For `setup`: asks once, if there is a reader here and someone to ask. It sends nothing itself."""
    distiller = cli.memory.distil
    if cli.is_interactive and distiller.readers() and not distiller.agreed():
        offered = distiller.offer()
        cli.notice("\n" + t("Your own assistant can write a much better logbook."), *offered.lines())
        with suppress(Refusal):
            cli.confirm(t("Distil this project?"))
            distiller.agree(offered.reader)
            cli.notice(t("It starts after your next conversation, or now with `bitacorista distil`."))


def _run(cli: Invocation) -> Outcome:
    distiller = cli.memory.distil
    offered = distiller.offer(cli.args.reader)
    if offered.reader != distiller.agreed() or cli.args.everywhere:
        cli.notice(*offered.lines())
        cli.confirm(t("Send it, from all your projects?") if cli.args.everywhere else t("Send it?"))
        distiller.agree(offered.reader, cli.args.everywhere)
    with cli.progress(t("Distilling")) as advance:

        def show(done: int, total: int, tokens: int) -> None:
            advance(done, total)
            cli.notice(t("{} is reading. Exchanges: {} of {}. Tokens: {}.", offered.reader.name, done, total, tokens))

        return distiller.run(show)


def _report(cli: Invocation, outcome: Outcome) -> int:
    cli.emit(outcome.as_json(), map(entry_line, outcome.entries))
    if outcome.exchanges or outcome.tokens or not outcome.failure:
        cli.notice(*outcome.lines())
    if outcome.entries:
        cli.notice(t("`bitacorista distil --confirm` confirms them all; `bitacorista undo` takes them back."))
    cli.notice(outcome.failure)
    return INTERRUPTED if outcome.cancelled else int(bool(outcome.failure))


def _status(cli: Invocation) -> None:
    distiller, budget = cli.memory.distil, cli.memory.settings.distil_budget
    reader, waiting, spent = distiller.agreed(), distiller.waiting(), distiller.spent_today()
    failure = distiller.last_failure()
    lines = [
        t("The digest goes to {}.", reader.recipient) if reader else t("Nothing is sent: you have not agreed to it."),
        t("Exchanges still waiting: {}.", f"{waiting:,}"),
        t("Tokens spent in the background today: {} of {}.", f"{spent:,}", f"{budget:,}"),
        *([t("The last run stopped early: {}", failure)] if failure else []),
    ]
    status = {"reader": reader and reader.name, "waiting": waiting, "spent_today": spent, "failure": failure}
    cli.emit(status, lines)
