"""A memory for people to read: Markdown, a Mermaid graph, and the resumen kept inside another file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.inert import defused
from bitacorista_tui.domain.records import Edge, Entry, entry_id, iso
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import BEGIN, END, Estado
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

LONGEST_LABEL = 60
_MERMAID_STYLES = {
    Estado.FIRM: "stroke:#2e7d32,stroke-width:2px",
    Estado.INFERRED: "stroke-dasharray:4",
    Estado.DISCARDED: "stroke:#c62828,stroke-width:2px",
    Estado.OBSOLETE: "stroke:#999,color:#999",
}


def markdown(memory: Memory) -> Iterator[str]:
    entries, edges = _graph(memory)
    # The markers keep it from being taken for new decisions if it is pasted or ingested.
    yield f"# {_literal(memory.name)}\n\n{BEGIN}\n\n## Index\n\n"
    for entry in entries:
        yield f"- [{entry.id}](#{entry.id.lower()}) {entry.tipo}, {entry.estado}: {_literal(entry.resumen)}\n"
    for entry in entries:
        facts = {
            "Type": entry.tipo,
            "State": entry.estado,
            "Subject": entry.subject,
            "Reason": entry.reason,
            "Context": entry.contexto,
            "Exchange": entry.exchange and str(entry.exchange),
            "Tags": ", ".join(entry.tags),
            "Time": iso(entry.timestamp),
        }
        yield f"\n## {entry.id}\n\n**{_literal(entry.resumen)}**\n\n"
        yield from (f"- {name}: {_literal(value)}\n" for name, value in facts.items() if value)
    if edges:
        yield "\n## Edges\n\n"
        yield from (f"- {entry_id(edge.source)} {_literal(edge.kind)} {entry_id(edge.target)}\n" for edge in edges)
    yield f"\n{END}\n"


def mermaid(memory: Memory) -> Iterator[str]:
    entries, edges = _graph(memory)
    yield "flowchart LR\n"
    for entry in entries:
        yield f'    {entry.id}["{entry.id} {_label(entry.label)}"]:::{entry.estado}\n'
    for edge in edges:
        arrow = "-.->" if edge.proposed else "-->"
        yield f'    {entry_id(edge.source)} {arrow}|"{_label(edge.kind)}"| {entry_id(edge.target)}\n'
    yield from (f"    classDef {estado} {style}\n" for estado, style in _MERMAID_STYLES.items())


def keep_block(path: str, resumen: str) -> bool:
    """Puts the resumen between the markers of a file, adding them if need be. True if that changed it."""
    old = ""
    if os.path.exists(path):
        # Read so that every byte outside the block can be written back as it was.
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
            old = file.read()
    if "\0" in old:
        raise Refusal(t("{} is not UTF-8 text, and was left untouched. Save it as UTF-8.", path))
    newline = "\r\n" if "\r\n" in old else "\n"
    block = newline.join([BEGIN, *escaped(resumen).splitlines(), END])
    markers = list(re.finditer(rf"(?:^|(?<=\ufeff))({BEGIN}|{END})(?=[ \t]*\r?$)", old, re.MULTILINE))
    if not markers:
        gap = "" if not old else newline if old.endswith("\n") else newline * 2
        new = old + gap + block + newline
    elif [marker[1] for marker in markers] == [BEGIN, END]:
        new = old[: markers[0].start()] + block + old[markers[1].end() :]
    else:
        raise Refusal(
            t("{} was left untouched: it needs one {} line and then one {} line, or neither.", path, BEGIN, END)
        )
    if new != old:
        write_atomically(path, new)
    return new != old


def escaped(resumen: str) -> str:
    """As a block has it. A CLAUDE.md or GEMINI.md would import the file named after an @."""
    return re.sub(r"(?<!\S)@|[<`]|\](?=\()", r"\\\g<0>", defused(resumen))


def _graph(memory: Memory) -> tuple[list[Entry], list[Edge]]:
    entries = memory.entries.matching()
    shown = {entry.number for entry in entries}
    return entries, [edge for edge in memory.graph.edges_of() if edge.source in shown and edge.target in shown]


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", defused(one_line(text)))


def _label(text: str) -> str:
    return re.sub(r"[^\w .,'/+-]", lambda match: f"#{ord(match[0])};", defused(one_line(text, LONGEST_LABEL)))
