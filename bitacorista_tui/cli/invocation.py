"""What a command is given: its arguments, its memory, and ways to talk to the person."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from bitacorista_tui.cli.program import Argument, argument, flag
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import printable
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.system.decoding import decode, is_text
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from typing import TextIO

    from bitacorista_tui.memory.facade import Memory

__all__ = ["ARGUMENTS", "Argument", "Handler", "Invocation", "argument", "command", "count", "flag"]

Handler = Callable[["Invocation"], int | None]
LONGEST_INPUT = 200_000_000  # bytes on stdin

ARGUMENTS: dict[Handler, tuple[Argument, ...]] = {}


def count(typed: str) -> int:
    """An argument type for "how many"."""
    if not 0 < (number := int(typed)) < 10**9:
        raise ValueError(typed)
    return number


def command(*arguments: Argument) -> Callable[[Handler], Handler]:
    """Declares a command's arguments. Its docstring, if any, is its help; it returns an exit code or None."""

    def declare(handler: Handler) -> Handler:
        ARGUMENTS[handler] = arguments
        return handler

    return declare


def read_within_limit(stream: TextIO) -> str:
    if len(data := stream.buffer.read(LONGEST_INPUT + 1)) > LONGEST_INPUT:
        raise Refusal(t("The input is over the limit of {} bytes. Split it.", f"{LONGEST_INPUT:,}"))
    if not is_text(text := decode(data)):
        raise Refusal(t("The input is not text, or is UTF-16 with no byte order mark. Save it as UTF-8."))
    return text


class Invocation:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args

    @cached_property
    def memory(self) -> Memory:
        from bitacorista_tui.memory.facade import Memory

        memory = Memory.find(self.args.db, self.args.namespace)
        memory.refresh()
        return memory

    @property
    def is_interactive(self) -> bool:
        return sys.stdin.isatty() and sys.stderr.isatty() and not self.args.json

    def emit(self, data: object, lines: Iterable[str], empty: str | None = None) -> None:
        """The result: `data` with --json, else `lines`. If there are none, `empty` says so."""
        if self.args.json:
            self.print_json(data)
            return
        said = False
        for line in lines:
            print(printable(line))
            said = True
        if empty and not said:
            self.notice(empty)

    def print_json(self, data: object) -> None:
        """One line. An iterator is written as an array, without holding it all."""
        if not isinstance(data, Iterator):
            print(_json(data))
            return
        sys.stdout.write("[")
        for index, item in enumerate(data):
            sys.stdout.write((", " if index else "") + _json(item))
        print("]")

    def notice(self, *messages: str | None) -> None:
        """Each that is not empty, on stderr."""
        for message in filter(None, messages):
            print(printable(message), file=sys.stderr)

    def text(self, value: str) -> str:
        """The argument itself, or all of stdin for `-`."""
        return read_within_limit(sys.stdin) if value == "-" else value

    def ask(self, question: str) -> str:
        """One line from the person; empty at the end of input."""
        print(printable(question), end=" ", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()

    def confirm(self, question: str) -> None:
        """Refuses unless the person agrees, or has passed --yes."""
        if not self.args.yes and self.ask(t("{} [y/N]", question)).lower() not in ("y", "yes", "s", "si", "sí"):
            raise Refusal(t("Nothing was changed. Answer y, or pass --yes, to go ahead."))

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """Yields `advance(done, total)`, which draws a bar if stderr is a terminal."""
        if not sys.stderr.isatty():
            yield lambda done, total: None
            return
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(printable(label)), total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total or None)

    def notice_missing_file(self) -> None:
        """A mistyped --db would otherwise pass for an empty memory."""
        if self.args.db and "memory" in vars(self) and not self.memory.exists:
            self.notice(t("There is no memory at {} yet.", self.memory.path))

    def close(self) -> None:
        if "memory" in vars(self):
            self.memory.close()


def _json(data: object) -> str:
    if not sys.stdout.encoding.lower().startswith("utf"):
        return json.dumps(data)
    text = json.dumps(data, ensure_ascii=False)
    if text.isascii() and "\x7f" not in text:
        return text
    # JSON allows these raw, but terminals obey some and line readers split on others.
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)
