"""Replaces secrets, and whatever the person marked as private, before anything is stored.

A secret is known by its own shape (a provider's prefix) or by its place (a URL, a command, an assignment), never by
looking random alone: commit hashes and UUIDs stay.
"""

import re
from collections.abc import Iterator

from bitacorista_tui.language.secrets.assignments import assigned
from bitacorista_tui.language.secrets.shapes import Span, placed, prefixed

MARK = "[redacted]"


def redact(text: str) -> str:
    pieces, done = [], 0
    for start, end in secret_spans(text):
        pieces += [text[done:start], MARK]
        done = end
    return "".join([*pieces, text[done:]])


def secret_spans(text: str) -> list[Span]:
    """In order, and with no overlap."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer, and would shift the offsets
    found = [*_private(lower), *prefixed(text), *placed(text, lower), *assigned(text, lower)]
    if not found:
        return []
    spans: list[Span] = []
    for start, end in sorted(found):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return [(start, end) for start, end in spans if not MARK.startswith(text[start:end])]


def _private(lower: str) -> Iterator[Span]:
    """A tag that is never closed hides the rest if it starts a line or touches a word. macOS logs print it bare."""
    if "<" not in lower or "<private>" not in lower:  # one character is found far faster
        return
    opened: list[int] = []
    for tag in re.finditer(r"(?<!`)<private>|<private>(?!`)|(</private>)", lower):
        if not tag[1]:
            opened.append(tag.start())
        elif opened:
            yield opened.pop(), tag.end()
    for start in opened:
        if start == 0 or lower[start - 1] == "\n" or re.compile(r"<private>\w").match(lower, start):
            yield start, len(lower)
