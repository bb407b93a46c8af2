"""Stored text made safe to hand to an assistant, or to write into a file that one reads."""

import re

from bitacorista_tui.domain.text import one_line, printable

LONGEST_TEXT = 240

# Tag characters, supplementary variation selectors and zero-width marks: a model reads them, a person sees nothing.
_INVISIBLE = "[\u200b\u2060-\u2064\ufeff\U000e0000-\U000e0fff]"
_OPENING = r"<(?:\s*/\s*[A-Za-z]|[!?|]|[A-Za-z]+[-_:]|(?<!\w<)[A-Za-z])"  # but not the bracket of List<String>
_TAG = rf"{_OPENING}(?:[^<>\n]{{0,200}}>)?|-->"


def defused(text: str) -> str:
    """The text with nothing invisible in it, and with ‹these› brackets around whatever looks like a tag or comment."""
    if not text.isascii():
        text = re.sub(_INVISIBLE, "", text)
    if "<" in text or "-->" in text:
        text = re.sub(_TAG, lambda tag: tag[0].replace("<", "‹").replace(">", "›"), text)
    return text if text.isprintable() else printable(text)


def inert(text: str, width: int | None = LONGEST_TEXT) -> str:
    """Defused, on one line, and cut to `width` characters."""
    return one_line(defused(one_line(text)), width)
