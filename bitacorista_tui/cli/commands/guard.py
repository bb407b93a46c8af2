"""The drift guard on the command line: its past alerts, and a check for scripts and git hooks."""

import os
import re

from bitacorista_tui.cli.commands.common import emit_each
from bitacorista_tui.cli.invocation import Invocation, argument, command, count, read_within_limit
from bitacorista_tui.cli.lines import alert_line
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t

_FILE_NAME = r"(?i)\S*[/\\]\S*|\S+\.(?!js$|io$|net$)[a-z]\w{0,7}|.+\.(?:diff|patch)"  # but not Node.js


@command(argument("-n", "--limit", type=count, metavar="N", help="only the newest N"))
def alertas(cli: Invocation) -> None:
    """List the replies that recommended or used something that was ruled out at the time."""
    alerts = cli.memory.guard.alerts(cli.args.limit)
    emit_each(cli, alerts, t("No reply has gone against a discard."), lambda a: f"{a.exchange:>5}  {alert_line(a)}")


@command(argument("text", nargs="?", default="-", help="a text or a file; stdin if left out"))
def check(cli: Invocation) -> int:
    """Check a text, or the lines that a diff adds, against what is ruled out.

    Exits 1 if it recommends or uses a confirmed discard. An unconfirmed one only warns.
    """
    if os.path.isfile(cli.args.text):
        with open(cli.args.text) as file:
            text = read_within_limit(file)
    elif re.fullmatch(_FILE_NAME, cli.args.text):
        raise Refusal(t("There is no file {}. To check those very words, give them on stdin.", cli.args.text))
    else:
        text = cli.text(cli.args.text)
    cli.notice(cli.memory.tracks.notice)
    alerts = cli.memory.guard.check(text)
    emit_each(cli, alerts, worded=alert_line)
    return int(any(alert.confirmed for alert in alerts))
