"""The pattern language of rule files and packs, and the matcher for it. docs/detection.md describes the format."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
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
    elements = _ELEMENT.findall(line.strip("^$"))
    before = elements.pop(0) if elements and elements[0] in SLOTS else None
    slots = [at for at, element in enumerate(elements) if element[0] == "{"]
    last = elements.pop(slots.pop()) if len(slots) == 2 and elements[-1] in SLOTS else None
    at = slots[0] if slots else len(elements)
    cue, after, tail = tuple(elements[:at]), elements[at] if slots else None, tuple(elements[at + 1 :])
    if not cue or len(slots) > 1 or after not in (None, *SLOTS):
        raise Refusal(t("a pattern is words with {} or {} before, after or once between them", SUBJECT, OLD))
    return Pattern(rule, cue, line.startswith("^"), line.endswith("$"), before, after, tail, last)


class Node:
    """A trie of words that grows only where a message walks it, so that loading rules costs almost nothing."""

    __slots__ = ("ahead", "children", "ends")

    def __init__(self, pending: list[tuple[Pattern, Elements]]) -> None:
        """`pending` has each pattern that got this far, with the elements that it still has to match."""
        self.ends: list[Pattern] = []
        self.ahead: dict[str, list[tuple[Pattern, Elements]]] = defaultdict(list)  # what is pending after each word
        self.children: dict[str, Node] = {}
        for pattern, elements in pending:
            for at, element in enumerate(elements, 1):
                for word, others in _choices(element):
                    self.ahead[word].append((pattern, others + elements[at:]))
                if element[0] != "[":
                    break
            else:
                self.ends.append(pattern)

    def matches(self, words: list[str], span: range) -> list[tuple[Pattern, int, int]]:
        """Every pattern whose words occur in the span, with where they start and stop."""
        first, stop, found = self.ahead, span.stop, []
        for start in [at for at in span if words[at] in first]:
            node = self
            for at in range(start, stop):
                word = words[at]
                if word in node.ahead:
                    node = node.children.get(word) or node.children.setdefault(word, Node(node.ahead[word]))
                    for pattern in node.ends:
                        found.append((pattern, start, at + 1))
                elif word not in _SKIPPED:
                    break
        return found


@cache
def _choices(element: str) -> list[tuple[str, Elements]]:
    """Each word that may open an element, with the words that must follow it there."""
    found = []
    for choice in element.strip("()[]").split("|"):
        words = choice.split()
        for word in LISTS[words[0][1:]] if words[0][0] == "@" else words[:1]:
            found.append((word, tuple(words[1:])))
    return found
