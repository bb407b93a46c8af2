"""The pattern language of rule files and packs, and the matcher for it. docs/detection.md describes the format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Name, Tipo
from bitacorista_tui.language.lexicon import LISTS
from bitacorista_tui.system.wording import t

SUBJECT, PROPER_NAME, OLD, GAP = SLOTS = "{subject}", "{name}", "{old}", "{any}"

_SKIPPED = LISTS["adverb"]
_ELEMENT = re.compile(r"\([^()\[\]]+\)|\[[^()\[\]]+\]|\S+")

Elements = tuple[str, ...]  # each a word, "(one|of these)" or "[may be|left out]"


class Strength(Name):
    FIRM = "firm"
    INFERRED = "inferred"
    LIKELY = "likely"  # it counts if the model leans the same way
    HINT = "hint"  # it only informs the model
    NEVER = "never"


class Rule(NamedTuple):
    name: str
    tipo: Tipo | None  # None for a hint
    strength: Strength
    is_from_pack: bool = False


class Pattern(NamedTuple):
    """`{before} cue {after} tail {last}`: a cue, with up to three slots and the words that close the middle one."""

    rule: Rule
    cue: Elements
    opens: bool = False  # ^: the cue, or the slot before it, starts a clause
    closes: bool = False  # $: the last words end a clause
    before: str | None = None
    after: str | None = None
    tail: Elements = ()
    last: str | None = None


def parse_pattern(line: str, rule: Rule) -> Pattern:
    opens, closes = line.startswith("^"), line.endswith("$")
    rest = _ELEMENT.findall(line.strip("^$"))
    parts: list[Elements] = []
    slots: list[str | None] = []
    while len(slots) < 3:
        slots.append(rest.pop(0) if rest and rest[0] in SLOTS else None)
        words = next((i for i, element in enumerate(rest) if element[0] == "{"), len(rest))
        parts.append(tuple(rest[:words]))
        del rest[:words]
    if rest or parts[2] or not parts[0]:
        raise Refusal(t("a pattern is words with {} or {} before, after or once between them", SUBJECT, OLD))
    return Pattern(rule, parts[0], opens, closes, slots[0], slots[1], parts[1], slots[2])


class Node:
    """A trie of words that grows only where a message walks it, so that loading rules costs almost nothing."""

    __slots__ = ("children", "ends", "pending")

    def __init__(self, pending: list[tuple[Pattern, Elements]]) -> None:
        self.pending = pending  # each pattern, with the elements that it still has to match
        self.ends: list[Pattern] = []
        self.children: dict[str, Node] = {}

    def _grow(self) -> dict[str, Node]:
        children: dict[str, Node] = {}
        for pattern, elements in self.pending:
            for word, rest in _steps(elements):
                child = children.get(word) or children.setdefault(word, Node([]))
                if rest:
                    child.pending.append((pattern, rest))
                if not rest or all(element[0] == "[" for element in rest):
                    child.ends.append(pattern)
        self.children = children
        return children

    def matches(self, words: list[str], span: range) -> list[tuple[Pattern, int, int]]:
        """Every pattern whose words occur in the span, with where they start and stop."""
        first, stop, found = self.children or self._grow(), span.stop, []
        for start in [at for at in span if words[at] in first]:
            node: Node | None = first[words[start]]
            at = start + 1
            while node:
                for pattern in node.ends:
                    found.append((pattern, start, at))
                if not node.pending:
                    break
                children = node.children or node._grow()
                while at < stop and words[at] in _SKIPPED and words[at] not in children:
                    at += 1
                node = children.get(words[at]) if at < stop else None
                at += 1
        return found


def _steps(elements: Elements) -> Iterator[tuple[str, Elements]]:
    """Each word that may come next, with what remains after it."""
    for i, element in enumerate(elements):
        rest = elements[i + 1 :]
        for choice in element.strip("()[]").split("|"):
            first, *others = choice.split()
            for word in LISTS[first[1:]] if first[0] == "@" else (first,):
                yield word, (*others, *rest)
        if element[0] != "[":
            return
