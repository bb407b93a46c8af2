"""Loads rule files and packs, and finds where their patterns hold in a sentence."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Tipo, parse_tipo
from bitacorista_tui.judge import grammar
from bitacorista_tui.judge.model import DATA
from bitacorista_tui.judge.patterns import OLD, PROPER_NAME, SUBJECT, Node, Pattern, Rule, Strength, parse_pattern
from bitacorista_tui.judge.subjects import NOWHERE, trim
from bitacorista_tui.language.lexicon import LISTS, NAME
from bitacorista_tui.language.message import Prose, spelled
from bitacorista_tui.language.wordlists import read_data
from bitacorista_tui.language.words import tokens
from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.wording import t

CORE_FILES = ("english.rules", "spanish.rules")
LARGEST_PACK = 1_000_000  # bytes
LONGEST_SLOT = 10  # words
_UNBLOCKED = (Strength.HINT, Strength.NEVER)


class RuleMatch(NamedTuple):
    rule: Rule
    cue: range
    subject: range  # raw: up to the end of its clause; empty if the pattern has none
    old: range  # what the subject replaces
    blocked: str | None  # "question", "negation"...: why this is not a statement


class RuleBook:
    def __init__(self, patterns: list[Pattern]) -> None:
        self._cues = Node([(pattern, pattern.cue) for pattern in patterns])

    def hits(self, message: Prose, sentence: range) -> list[RuleMatch]:
        found = []
        for pattern, start, stop in self._cues.matches(message.words, sentence):
            if hit := _fit(pattern, range(start, stop), message, sentence):
                found.append(hit)
        return found


def _fit(pattern: Pattern, cue: range, message: Prose, sentence: range) -> RuleMatch | None:
    """Checks what a pattern asks for around its cue, and fills its slots."""
    words = message.words
    slots: dict[str | None, range] = {}
    if pattern.before:
        slots[pattern.before] = lead = grammar.lead_up(message, cue.start, sentence)
        if not 0 < len(lead) <= LONGEST_SLOT:
            return None
    elif pattern.opens and not grammar.opens_clause(words, cue.start, sentence):
        return None
    stop = cue.stop
    if pattern.tail:
        reach = range(stop + 1, min(stop + LONGEST_SLOT + 4, sentence.stop))
        tail = min(_tail(pattern).matches(words, reach), key=lambda match: (match[1], -match[2]), default=None)
        if not tail:
            return None
        slots[pattern.after], stop = range(stop, tail[1]), tail[2]
    if pattern.closes and not grammar.closes_clause(words, stop, sentence):
        return None
    open_slot = pattern.last if pattern.tail else pattern.after
    if open_slot:
        if pattern.rule.tipo == Tipo.DISCARD and grammar.follows_its_object(words, cue.start, sentence):
            return None
        start = stop + (stop < sentence.stop and words[stop] == ":")
        slots[open_slot] = rest = range(start, message.clause(start, sentence).stop)
        if not rest:
            return None
    if (name := slots.get(PROPER_NAME)) and set(message.classes_of(trim(message, name))) != {NAME}:
        return None
    blocked = None if pattern.rule.strength in _UNBLOCKED else grammar.obstacle(message, cue, sentence)
    return RuleMatch(pattern.rule, cue, name or slots.get(SUBJECT, NOWHERE), slots.get(OLD, NOWHERE), blocked)


@cache
def _tail(pattern: Pattern) -> Node:
    return Node([(pattern, pattern.tail)])


@lru_cache(maxsize=1)
def core_rules() -> RuleBook:
    return RuleBook([pattern for name in CORE_FILES for pattern in parse_rules(read_data(name, DATA), name)])


def usable_packs(packs: Iterable[str]) -> list[RuleBook]:
    """Those that load. One that has gone or is broken must not stop a conversation from being read."""
    books = []
    for pack in packs:
        with suppress(Refusal, OSError):
            books.append(pack_rules(pack))
    return books


def pack_rules(pack: str) -> RuleBook:
    """A pack by name, the user's own before a shipped one, or by path."""
    homes = [str(folders.packs()), os.path.join(DATA, "packs")]
    for path in [*(os.path.join(home, f"{pack}.rules") for home in homes), os.path.expanduser(pack)]:
        if os.path.isfile(path):
            status = os.stat(path)
            return _read_pack(path, status.st_mtime_ns, status.st_size)
    known = {name[:-6] for home in homes if os.path.isdir(home) for name in os.listdir(home) if name.endswith(".rules")}
    raise Refusal(
        t("No pattern pack {}. Use {}, or put your own in {}.", repr(pack), ", ".join(sorted(known)), homes[0])
    )


@lru_cache(maxsize=32)
def _read_pack(path: str, _modified: int, size: int) -> RuleBook:
    if size > LARGEST_PACK:
        raise Refusal(
            t("The pack {} is over {} bytes. Split it, or check that it is a .rules file.", path, LARGEST_PACK)
        )
    return RuleBook(parse_rules(read_text(path), path, typed=True))


def parse_rules(text: str, source: str, *, typed: bool = False) -> list[Pattern]:
    """`typed` is for a person's file, whose words are checked and put in their plain form."""
    patterns = []
    rule = None
    for number, line in enumerate(text.splitlines(), 1):
        bare = line.strip()
        if not bare or bare[0] == "#":
            continue
        try:
            if not line[0].isspace():
                rule = _parse_heading(bare)._replace(is_from_pack=typed)
            elif rule:
                patterns.append(parse_pattern(_plain_pattern(bare) if typed else bare, rule))
            else:
                raise Refusal(t("a pattern needs a heading above it, such as `DECISION firm: my rule`"))
        except Refusal as error:
            raise Refusal(t("{}, line {}: {}.", source, number, str(error).rstrip("."))) from None
    return patterns


def _parse_heading(line: str) -> Rule:
    kind, _, name = line.partition(":")
    tipo, _, strength = kind.strip().rpartition(" ")
    if strength.lower() not in tuple(Strength) or not name.strip():
        raise Refusal(
            t("a heading is `TYPE firm: name` or `TYPE inferred: name`, and the patterns under it are indented")
        )
    return Rule(name.strip(), None if strength.lower() == Strength.HINT else _tipo(tipo), Strength(strength.lower()))


_tipo = lru_cache(parse_tipo)


def _plain_pattern(line: str) -> str:
    flat = re.sub(r"\{(?:subject|name|old|any)\}|\([^()\[\]{}]+\)|\[[^()\[\]{}]+\]", "", line)
    if re.search(r"[()\[\]{}|]", flat) or re.search(r"[(\[|]\s*[|\])]", line):
        raise Refusal(t("write choices as (a|b), optional words as [a|b], and slots as {} or {}", SUBJECT, OLD))
    for name in re.findall(r"(?<![^\s(\[|^])@([\w-]+)", line):
        if name not in LISTS:
            raise Refusal(t("there is no word list @{}", name))
    return re.sub(r"[^\s()\[\]{}|^$]+", lambda word: " ".join(map(spelled, tokens(word[0]))), line)
