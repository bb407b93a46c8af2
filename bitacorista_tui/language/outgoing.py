"""Stored text on its way to an assistant."""

from bitacorista_tui.domain.inert import LONGEST_TEXT, inert
from bitacorista_tui.language.redaction import redact


def outgoing(text: str, width: int | None = LONGEST_TEXT) -> str:
    """One inert line. It is redacted again: a track file, or what an earlier version stored, may hold a secret."""
    return inert(redact(text), width)
