"""Failures that a person can mend. Front ends show the message as it is, with no traceback."""


class Refusal(ValueError):
    """Bad input or an unusable file. The message names the cause and the way out, in a line or two."""


class NotFound(Refusal):
    """No entry, exchange, session, track or namespace has that name."""


class Busy(Refusal):
    """Another process held the memory for longer than the caller would wait."""
