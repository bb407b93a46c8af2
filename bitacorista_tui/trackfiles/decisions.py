"""A decision as one line that a person can read and a teammate's memory can take apart again.

- 2027-01-01 | Decided: Use Vue | subject: Vue | for: the storefront | reason: the team knows it
- 2027-01-01 | Ruled out: React | reason: too complex
"""

import re
from typing import NamedTuple, TypeVar

from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.trackfiles import lines

# The first label of a type or a field is the one that is written.
_TIPOS = {
    "ruled out": Tipo.DISCARD,
    "discarded": Tipo.DISCARD,
    "rejected": Tipo.DISCARD,
    "descartado": Tipo.DISCARD,
    "descarte": Tipo.DISCARD,
    "decided": Tipo.DECISION,
    "decidido": Tipo.DECISION,
    "preference": Tipo.PREFERENCE,
    "preferencia": Tipo.PREFERENCE,
    "correction": Tipo.CORRECTION,
    "deliverable": Tipo.DELIVERABLE,
    "discovery": Tipo.DISCOVERY,
    "premise": Tipo.PREMISE,
    "hypothesis": Tipo.HYPOTHESIS,
    "idea": Tipo.IDEA,
    "source": Tipo.SOURCE,
    "question": Tipo.QUESTION,
    "topic": Tipo.TOPIC_CHANGE,
}
_FIELDS = {
    "subject": "subject",
    "for": "purpose",
    "para": "purpose",
    "reason": "reason",
    "because": "reason",
    "motivo": "reason",
    "razon": "reason",
}
# Lines that the tools write by themselves, and that say nothing.
_PLACEHOLDERS = ("track created", "No decisions captured.", "compacted; the detail is in history")

Meaning = TypeVar("Meaning", bound=str)


class Decision(NamedTuple):
    text: str
    tipo: Tipo | None = None  # None is a free line, which says for itself what it is
    subject: str | None = None
    purpose: str | None = None
    reason: str | None = None

    @property
    def matter(self) -> str:
        """What it is about, for telling which lines speak of the same thing."""
        return fold(self.subject or self.text)


def is_placeholder(line: str) -> bool:
    return line in _PLACEHOLDERS or (line.startswith("<") and line.endswith(">"))


def spell(decision: Decision) -> str:
    label = f"{_label(_TIPOS, decision.tipo).capitalize()}: " if decision.tipo else ""
    cells = [label + _cell(decision.text)]
    for field in ("subject", "purpose", "reason"):
        value = (getattr(decision, field) or "").strip()
        if value and (field, value) != ("subject", decision.text):
            cells.append(f"{_label(_FIELDS, field)}: {_cell(value)}")
    return " | ".join(cells)


def parse(line: str) -> Decision:
    first, *cells = (cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line))
    tipo, text = _labelled(first, _TIPOS)
    fields, rest = {}, [text]
    for cell in cells:
        field, value = _labelled(cell, _FIELDS)
        if field:
            fields[field] = value
        else:
            rest.append(value)
    return Decision(" | ".join(rest), tipo, **fields)


def _cell(text: str) -> str:
    return lines.single(text, "decision").replace("|", "\\|")


def _label(labels: dict[str, Meaning], meaning: Meaning) -> str:
    return next(label for label in labels if labels[label] == meaning)


def _labelled(cell: str, labels: dict[str, Meaning]) -> tuple[Meaning | None, str]:
    label, _, value = cell.partition(":")
    meaning = labels.get(fold(label.strip("* ")))
    value = value.removeprefix("**").strip()
    return (meaning, value) if meaning and value else (None, cell)
