"""Stored text on its way to an assistant."""

from bitacorista_tui.domain.inert import LONGEST_TEXT, inert
from bitacorista_tui.language.redaction import redact


def outgoing(text: str, width: int | None = LONGEST_TEXT) -> str:
    """One inert line. It is redacted again, since what was stored by an earlier version may hold a secret."""
    return inert(redact(text), width)
