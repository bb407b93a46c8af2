"""Long messages in pieces that the embedder can take in whole."""

from __future__ import annotations

from collections.abc import Iterator

from bitacorista_tui.language.terms import speaker_label

PASSAGE_BYTES = 520  # about 128 tokens, the length that MiniLM was trained on
# For one text; an item has up to three, and 256 ids. The middle of a longer text is found by keyword alone.
MOST_PASSAGES = 80
_BREAKS = ("\n\n", "\n", ". ", "? ", "! ", "。", ", ", " ")


def passages(text: str) -> list[tuple[int, str]]:
    """Each with its offset in the text. A speaker's name is left out, since it says nothing of the subject."""
    label = speaker_label(text)
    found = [(start, text[start:end]) for start, end in _spans(text, len(label) + 2 if label else 0)]
    found = [(start, passage) for start, passage in found if passage.strip()]
    half = MOST_PASSAGES // 2
    return found if len(found) <= MOST_PASSAGES else found[:half] + found[-half:]


def _spans(text: str, start: int) -> Iterator[tuple[int, int]]:
    longest = PASSAGE_BYTES * len(text) // max(1, len(text.encode("utf-8", "replace")))
    while (left := len(text) - start) > longest:
        # The last two share what is left, so that neither is a scrap.
        limit = start + (longest if left > 1.5 * longest else left * 2 // 3)
        breaks = (place + len(mark) for mark in _BREAKS if (place := text.rfind(mark, (start + limit) // 2, limit)) > 0)
        end = next(breaks, limit)
        yield start, end
        start = end
    yield start, len(text)
