"""Asking the memory, and chatting with an LLM that has it."""

import sys
from contextlib import closing, suppress
from importlib import import_module
from typing import Any

from bitacorista_tui.cli.invocation import Invocation, argument, command, count, flag
from bitacorista_tui.cli.lines import alert_line, entry_line
from bitacorista_tui.cli.program import INTERRUPTED
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import local_date
from bitacorista_tui.domain.text import printable
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.llm import providers as llm
from bitacorista_tui.memory.chat.chat import RELATED
from bitacorista_tui.memory.chat.context import cited
from bitacorista_tui.memory.chat.reply import CANCELLED, ChatReply
from bitacorista_tui.search.hits import Hit
from bitacorista_tui.system.wording import t

QUIT = ("/quit", "/exit", "/salir")
CHECKPOINT = "/checkpoint"


@command(
    argument("question", nargs="+", metavar="QUESTION", help="- reads stdin"),
    flag("--no-llm", help="print the memories themselves, even if an LLM is chosen"),
    argument("-k", type=count, default=RELATED, metavar="N", help="at most this many memories"),
)
def ask(cli: Invocation) -> int:
    """With an LLM, its answer. Without, the most relevant memories, each with its source."""
    question = cli.text(" ".join(cli.args.question))
    try:
        if cli.memory.chat.has_llm and not cli.args.no_llm:
            cli.emit(_converse(cli, question), [])
        else:
            _recollect(cli, question)
    except llm.Cancelled as cancelled:
        cli.notice(str(cancelled))
        return INTERRUPTED
    return 0


@command()
def chat(cli: Invocation) -> int:
    """Chat, a line at a time. Ctrl+C stops a reply, /checkpoint closes the session, and /quit or Ctrl+D leaves."""
    memory, answers, failed = cli.memory, [], False
    memory.chat.require_llm()
    if interactive := sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import_module("readline")  # gives `input` line editing and history
        cli.notice(t("{}, with the memory of {}. /quit leaves.", memory.settings.llm_model, memory.name))
    while (line := _next_line(interactive)) not in QUIT:
        try:
            if line == CHECKPOINT:
                episode = memory.episodes.checkpoint()
                cli.notice("\n".join(episode.lines()) if episode else t("Nothing has been said yet."))
            elif line:
                memory.episodes.crystallise_soon()
                answers.append(_converse(cli, line))
        except Refusal as refusal:
            cli.notice(str(refusal))
            failed = True
    cli.emit(answers, [])
    return int(failed and not interactive)


def _next_line(interactive: bool) -> str:
    try:
        return input("> " if interactive else "").strip()
    except EOFError:
        return QUIT[0]


def _recollect(cli: Invocation, question: str) -> None:
    hits = cli.memory.chat.recollect(question, cli.args.k)
    episodes = [cli.memory.episodes.get(hit.number).as_json() for hit in hits if hit.kind == Kind.EPISODE]
    report = {"answer": None, "memories": [hit.as_json() for hit in hits], "episodes": episodes}
    cli.emit(report, [line for hit in hits for line in _told(hit)], t("The memory has nothing on that."))
    cli.notice(cli.memory.search.notice)


def _told(hit: Hit) -> list[str]:
    if not hit.is_recap:
        return [cited(hit)]
    title, *details = hit.text.splitlines()
    return [t("Episode {} ({}): {}", hit.number, local_date(hit.timestamp), title), *(f"  {line}" for line in details)]


def _converse(cli: Invocation, message: str) -> dict[str, Any]:
    reply = cli.memory.chat.send(message)
    try:
        _stream(cli, reply)
    except KeyboardInterrupt:
        raise llm.Cancelled(f"{t(CANCELLED)} {reply.kept}") from None
    finally:
        noted = (t("Noted {}", entry_line(entry)) for entry in reply.entries)
        cli.notice(reply.notice, *noted, *map(alert_line, reply.alerts))
    return {
        "answer": reply.text,
        "exchange": reply.exchange.n,
        "entries": [entry.as_json() for entry in reply.entries],
        "alerts": [alert.as_json() for alert in reply.alerts],
    }


def _stream(cli: Invocation, reply: ChatReply) -> None:
    shown = not cli.args.json
    try:
        with closing(iter(reply)) as pieces:
            for piece in pieces:
                if shown:
                    print(printable(piece), end="", flush=True)
    finally:
        if shown and reply.text:
            print(flush=True)
