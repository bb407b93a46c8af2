"""Text with speaker labels: typed by hand ("User: ..."), or copied from a chat page or a terminal."""

import re
from collections.abc import Iterator
from itertools import islice

from bitacorista_tui.sources.messages import ASSISTANT, USER, Lines, TextReader, Utterance, sections
from bitacorista_tui.sources.times import find_time
from bitacorista_tui.sources.typed import typed_in_prompt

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
_TERMINAL_LABEL = re.compile(r"(?P<user>[❯>] )|(?P<assistant>[⏺●] )|(?P<system>[✻∴※] |\s*⎿)")
_TERMINAL_CALL = re.compile(
    r"[\w :-]{1,60}(?: ?\(MCP\))?\((?<! \()|.*\(ctrl\+\w to expand\)$|Update Todos|User \w+ Claude's"
)
_TERMINAL_EDIT = re.compile(r"(?:Update|Write|Create|Edit)\((.+)\)")


class Pasted(TextReader):
    client = "pasted"

    @staticmethod
    def recognises(lines: Lines) -> bool:
        """Both sides speak."""
        return {USER, ASSISTANT} <= set(_speakers(lines))

    def read(self, lines: Lines) -> Iterator[Utterance]:
        labels, time = _labels(lines), None
        for role, text in sections(lines(), labels):
            if not role:
                time = find_time(text)
            elif role == ASSISTANT and labels is _PAGE_LABEL:
                kept = (line for line in text.split("\n") if not _PAGE_FURNITURE.fullmatch(" ".join(line.split())))
                yield Utterance(role, "\n".join(kept).strip(), time=time)
            elif role in (USER, ASSISTANT):
                yield Utterance(role, text, time=time)


class ClaudeExport(TextReader):
    """What Claude Code's `/export` writes: the screen, with a mark before each message and the rest indented."""

    client = "claude-export"

    @staticmethod
    def recognises(lines: Lines) -> bool:
        marks = {line[:2] for line in lines()}
        has_banner = any("Claude Code" in line for line in islice(lines(), 10))
        return bool(marks & {"❯ ", "> "}) and ("⏺ " in marks or ("● " in marks and has_banner))

    def read(self, lines: Lines) -> Iterator[Utterance]:
        for role, text in sections(lines(), _TERMINAL_LABEL, heed_fences=False):
            text = text.replace("\n  ", "\n")
            if role == USER:
                yield Utterance(USER, typed_in_prompt(text))
            elif role == ASSISTANT:
                edit = _TERMINAL_EDIT.match(text)
                yield Utterance(role, "" if _TERMINAL_CALL.match(text) else text, files=(edit[1],) if edit else ())


def has_speakers(lines: Lines) -> bool:
    """One side is enough, unless its label is a lone line somewhere in a page of notes."""
    first_line = next((line for line in lines() if line.strip()), "")
    speakers = [role for role in _speakers(lines) if role != "system"]
    return len(speakers) > 1 or bool(speakers and (_INLINE_LABEL.match(first_line) or _labels(lines) is _PAGE_LABEL))


def _labels(lines: Lines) -> re.Pattern[str]:
    """On a copied page, inline labels are just text."""
    return _PAGE_LABEL if any(role for role, _ in sections(lines(), _PAGE_LABEL)) else _INLINE_LABEL


def _speakers(lines: Lines) -> list[str]:
    return list(islice((role for role, _ in sections(lines(), _labels(lines)) if role), _LABELS_TO_JUDGE_BY))
