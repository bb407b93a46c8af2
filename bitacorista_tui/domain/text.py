"""Small text helpers that every layer shares."""

import re
import unicodedata

CHARACTERS_PER_TOKEN = 4


_ACCENTS = "[\u0300-\u036f]"
_CONTROL_CODES = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"


def fold(text: str) -> str:
    """Lower case without accents, for comparing words."""
    if text.isascii():
        return text.lower()
    return re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text)).casefold()


def printable(text: str) -> str:
    """The text with nothing left in it that a terminal would obey."""
    if text.replace("\n", "").isprintable():  # then a short command need not compile the pattern
        return text
    return re.sub(_CONTROL_CODES, "\ufffd", text.replace("\r\n", "\n"))


def well_formed(text: str) -> str:
    """Valid as UTF-8. Half an emoji becomes U+FFFD, since the usual "?" would make a question of its sentence."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def one_line(text: str, width: int | None = None) -> str:
    """The text on a single line, cut with an ellipsis to at most `width` characters."""
    line = " ".join(text.split())
    return line if width is None or len(line) <= width else line[: width - 1].rstrip() + "…"


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer. Bytes, not characters, so that CJK text is not undercounted."""
    return -(-len(text.encode("utf-8", "replace")) // CHARACTERS_PER_TOKEN)
