"""Text with speaker labels: typed by hand ("User: ..."), or copied from a chat page."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from bitacorista_tui.sources.lines import Lines, sections
from bitacorista_tui.sources.messages import ASSISTANT, USER, Utterance
from bitacorista_tui.sources.times import find_time

_INLINE_LABEL = re.compile(
    r"(?P<bold>\*\*)?(?:(?P<user>user|human|you|me|usuari[oa]|humano|yo|tú|tu\u0301)"
    r"|(?P<assistant>assistant|ai|chatgpt|claude|gemini|(?:github )?copilot|asistente|ia)|(?P<system>system|sistema))"
    r"(?(bold)(?::\*\*|\*\*:)|:)",
    re.IGNORECASE,
)
_PAGE_LABEL = re.compile(
    r"(?:(?P<user>you said|(?:tú )?dijiste|has dicho)|(?P<assistant>chatgpt (?:said|dijo|ha dicho))):\s*$",
    re.IGNORECASE,
)
_PAGE_FURNITURE = re.compile(
    r"(?:Thought for|Pensado durante) (?:\d|a |an |un|algunos|varios|several|less|menos).{0,30}"
    r"|Updated saved memory|Memoria actualizada|Copy code|Copiar código"
    r"|ChatGPT (?:can make mistakes|puede cometer errores).*"
)
_LABELS_TO_JUDGE_BY = 50


def recognises(top: list[str]) -> bool:
    """Both sides speak."""
    return {USER, ASSISTANT} <= set(_speakers(top))


def read(lines: Lines, path: Path | None) -> Iterator[Utterance]:
    labels, time = _labels(lines()), None
    for role, text in sections(lines(), labels):
        if not role:
            time = find_time(text)
        elif role == ASSISTANT and labels is _PAGE_LABEL:
            kept = (line for line in text.split("\n") if not _PAGE_FURNITURE.fullmatch(" ".join(line.split())))
            yield Utterance(role, "\n".join(kept).strip(), time=time)
        elif role in (USER, ASSISTANT):
            yield Utterance(role, text, time=time)


def has_speakers(top: list[str]) -> bool:
    """One side is enough, unless its label is a lone line somewhere in a page of notes."""
    first_line = next((line for line in top if line.strip()), "")
    speakers = [role for role in _speakers(top) if role != "system"]
    return len(speakers) > 1 or bool(speakers and (_INLINE_LABEL.match(first_line) or _labels(top) is _PAGE_LABEL))


def _labels(lines: Iterable[str]) -> re.Pattern[str]:
    """On a copied page, inline labels are just text."""
    return _PAGE_LABEL if any(role for role, _ in sections(lines, _PAGE_LABEL)) else _INLINE_LABEL


def _speakers(top: list[str]) -> list[str]:
    return list(islice((role for role, _ in sections(top, _labels(top)) if role), _LABELS_TO_JUDGE_BY))
