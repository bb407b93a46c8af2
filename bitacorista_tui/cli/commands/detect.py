"""`detect`: what the detector finds in a text, and why. It stores nothing."""

import json
import sys
from collections.abc import Iterator, Sequence

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Estado, Tipo
from bitacorista_tui.judge import statements as detector
from bitacorista_tui.judge.rules import pack_rules
from bitacorista_tui.system.wording import label, t


@command(
    argument("text", nargs="*", help="a user's message; - reads stdin"),
    argument("--assistant", metavar="TEXT", help="the assistant's turn just before it"),
    argument("--patterns", metavar="PACK", action="append", default=[], help="also use this pack, by name or path"),
    flag("--jsonl", help='read {"id", "user", "assistant"} lines on stdin, and print the events of each'),
)
def detect(cli: Invocation) -> None:
    """Show the events in a message, with the rule or the evidence behind each. Nothing is stored."""
    for pack in cli.args.patterns:
        pack_rules(pack)  # refuses one that is unknown or broken
    if cli.args.jsonl:
        _answer_lines(cli, cli.args.patterns)
        return
    if not (text := cli.text(" ".join(cli.args.text))).strip():
        raise Refusal(t('Give a message to read: bitacorista detect "We decided to use Vue."'))
    packs = [*cli.memory.packs, *cli.args.patterns]
    events = detector.detect(text, cli.args.assistant, project=True, packs=packs)
    cli.emit(list(map(_as_json, events)), (line for event in events for line in _lines(event)), t("Nothing detected."))


def _answer_lines(cli: Invocation, packs: Sequence[str]) -> None:
    for number, line in enumerate(sys.stdin, 1):
        if not line.strip():
            continue
        try:
            asked = json.loads(line)
            user, assistant = asked["user"] or "", asked.get("assistant") or ""
        except (ValueError, KeyError, TypeError, RecursionError):
            user = assistant = None
        if not (isinstance(user, str) and isinstance(assistant, str)):
            raise Refusal(t("Line {} is not like {}.", number, '{"id": 1, "user": "text", "assistant": null}'))
        events = detector.detect(user, assistant, project=True, packs=packs)
        cli.print_json({"id": asked.get("id"), "events": list(map(_as_json, events))})
        sys.stdout.flush()


def _as_json(event: Event) -> dict[str, object]:
    fields = event._asdict()
    return {"type": fields.pop("tipo"), **fields}


def _lines(event: Event) -> Iterator[str]:
    stated = Estado.DISCARDED if event.tipo == Tipo.DISCARD else Estado.FIRM
    estado = f"{label(Estado.INFERRED)} {event.confidence:.0%}" if event.inferred else label(stated)
    yield f"[{label(event.tipo)}] [{estado}] {event.summary}"
    details = {"subject: {}": event.subject, "for: {}": event.purpose, "instead of: {}": event.instead_of}
    for line, value in {**details, "reason: {}": event.reason, "why: {}": event.why}.items():
        if value:
            yield "  " + t(line, one_line(value))
