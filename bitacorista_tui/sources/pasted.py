"""Text with speaker labels, typed by hand ("User: ...") or copied from a chat page ("You said:")."""

import re
from collections.abc import Iterator
from itertools import islice

from bitacorista_tui.sources.messages import ASSISTANT, USER, Fence, Lines, Message

CLIENT = "pasted"

_INLINE_LABEL = re.compile(
    r"(?P<bold>\*\*)?(?:(?P<user>user|human|you|me|usuari[oa]|humano|yo|tú|tu\u0301)"
    r"|(?P<assistant>assistant|ai|chatgpt|claude|gemini|asistente|ia)|(?P<system>system|sistema))"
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


def is_dialogue(lines: Lines) -> bool:
    """Both sides speak."""
    return {USER, ASSISTANT} <= set(_speakers(lines))


def has_speakers(lines: Lines) -> bool:
    """One side is enough, unless its label is a lone line somewhere in a page of notes."""
    first_line = next((line for line in lines() if line.strip()), "")
    speakers = [role for role in _speakers(lines) if role != "system"]
    return len(speakers) > 1 or bool(speakers and (_INLINE_LABEL.match(first_line) or _is_page(lines)))


def read(lines: Lines) -> Iterator[Message]:
    is_page = _is_page(lines)
    role, body = "", list[str]()
    for label, line in _labelled(lines, _PAGE_LABEL if is_page else _INLINE_LABEL):
        if label:
            if role in (USER, ASSISTANT):
                yield Message(role, "\n".join(body).strip())
            role, body = label, []
        if not (is_page and role == ASSISTANT and _PAGE_FURNITURE.fullmatch(_spaced(line).rstrip())):
            body.append(line)
    if role in (USER, ASSISTANT):
        yield Message(role, "\n".join(body).strip())


def _spaced(line: str) -> str:
    """Pages are full of no-break spaces."""
    return line.replace("\xa0", " ")


def _is_page(lines: Lines) -> bool:
    return any(label for label, _ in _labelled(lines, _PAGE_LABEL))


def _speakers(lines: Lines) -> list[str]:
    labelled = _labelled(lines, _PAGE_LABEL if _is_page(lines) else _INLINE_LABEL)
    return list(islice((label for label, _ in labelled if label), _LABELS_TO_JUDGE_BY))


def _labelled(lines: Lines, labels: re.Pattern[str]) -> Iterator[tuple[str | None, str]]:
    """Each line's label, if it has one, and its text."""
    fence = Fence()
    for line in lines():
        match = None if fence.opener else labels.match(_spaced(line))
        text = line[match.end() :].lstrip() if match else line
        fence.covers(text)
        yield match.lastgroup if match else None, text
