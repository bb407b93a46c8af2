"""Translates the opening words of the engine's lines."""

from bitacorista_tui.system.wording import t

ENGINE_OPENINGS = (
    "created as",
    "said at exchange",
    "added by the person",
    "merged from",
    "merged into",
    "replaced by",
    "brought back by",
    "ruled out in favour of",
    "ruled out (unconfirmed)",
    "ruled out",
    "model:",
    "Discussed:",
)


def reworded(text: str) -> str:
    """A line from the engine, which speaks English, with its opening words translated if they are known."""
    opening = next((words for words in ENGINE_OPENINGS if text.startswith(words)), "")
    return t(opening) + text.removeprefix(opening)
