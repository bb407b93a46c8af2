"""The arguments that several commands take, and the ways that they print what they found."""

from collections.abc import Callable, Iterable
from typing import Any

from bitacorista_tui.cli.invocation import Invocation, argument, count, flag
from bitacorista_tui.cli.lines import entry_line
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.system.times import parse_moment

ID = argument("id", metavar="ID")
YES = flag("--yes", "-y", help="do not ask")
LIMIT = argument("--limit", "-n", type=count, metavar="N", help="at most this many")
SESSION = argument("--session", metavar="NAME", help="only this session, by its id or name")
SINCE = argument("--since", metavar="WHEN", help="a date such as 2026-03-01, or an age such as 7d")
ESTADO = argument("--estado", "--state", help="only this state")
TAG = argument("--tag", help="only those with this tag")


def session(cli: Invocation) -> int | None:
    return cli.memory.sessions.named(cli.args.session).id if cli.args.session else None


def moment(cli: Invocation, typed: str | None, *, end: bool = False) -> float | None:
    return parse_moment(typed, cli.memory.clock(), end=end) if typed else None


def emit_entry(cli: Invocation, entry: Entry) -> None:
    cli.emit(entry.as_json(), [entry_line(entry)])


def emit_each(
    cli: Invocation, found: Iterable[Any], empty: str | None = None, worded: Callable[[Any], str] = entry_line
) -> None:
    """Records that have `as_json`: entries, unless they are `worded` otherwise."""
    cli.emit((record.as_json() for record in found), map(worded, found), empty)
