"""Reasoning models may begin a reply with their thoughts, between `<think>` tags. Those are no part of it."""

from collections.abc import Iterable, Iterator

OPENING, CLOSING = "<think>", "</think>"


def without_thinking(pieces: Iterable[str]) -> Iterator[str]:
    """The same stream, less the thoughts. A tag may be split between pieces; one later in the reply is plain text."""
    stream, held = iter(pieces), ""
    for piece in stream:
        held += piece
        if not OPENING.startswith(held.lstrip()):
            break
    if held.lstrip().startswith(OPENING):
        while CLOSING not in held:
            if (more := next(stream, None)) is None:
                return
            held = held[-len(CLOSING) :] + more
        held = held.partition(CLOSING)[2].lstrip() or next(filter(None, map(str.lstrip, stream)), "")
    if held:
        yield held
    yield from stream
