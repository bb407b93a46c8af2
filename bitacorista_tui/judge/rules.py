"""The first tier: loads rule files and packs, and finds where their patterns hold in a sentence."""

import os
import re
from functools import cache, lru_cache
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import Tipo, parse_tipo
from bitacorista_tui.judge import grammar
from bitacorista_tui.judge.model import DATA
from bitacorista_tui.judge.patterns import HINT, NEVER, OLD, STRENGTHS, SUBJECT, Node, Pattern, Rule, parse_pattern
from bitacorista_tui.language.lexicon import LISTS, read_data
from bitacorista_tui.language.message import Message, plain_words

CORE_FILES = ("english.rules", "spanish.rules")
LARGEST_PACK = 1_000_000  # bytes
LONGEST_SLOT = 10  # words


class Hit(NamedTuple):
    rule: Rule
    cue: range
    subject: range | None  # raw: up to the end of its clause
    old: range | None  # what the subject replaces
    blocked: str | None  # "question", "negation"...: why this is not a statement


class RuleBook:
    def __init__(self, patterns: list[Pattern]) -> None:
        self._cues = Node([(pattern, pattern.cue) for pattern in patterns])

    def hits(self, message: Message, sentence: range) -> list[Hit]:
        found = []
        for pattern, start, stop in self._cues.matches(message.words, sentence):
            hit = _fit(pattern, range(start, stop), message, sentence)
            if hit:
                found.append(hit)
        return found


def _fit(pattern: Pattern, cue: range, message: Message, sentence: range) -> Hit | None:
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
    blocked = None if pattern.rule.strength in (HINT, NEVER) else grammar.obstacle(message, cue, sentence)
    return Hit(pattern.rule, cue, slots.get(SUBJECT), slots.get(OLD), blocked)


@cache
def _tail(pattern: Pattern) -> Node:
    return Node([(pattern, pattern.tail)])


@lru_cache(maxsize=1)
def core_rules() -> RuleBook:
    return RuleBook([pattern for name in CORE_FILES for pattern in parse_rules(read_data(name, DATA), name)])


@lru_cache(maxsize=1)
def proposal_rules() -> RuleBook:
    return RuleBook(parse_rules(read_data("proposals.rules", DATA), "proposals.rules"))


def pack_rules(pack: str) -> RuleBook:
    """A pack by name, the user's own before a shipped one, or by path."""
    from bitacorista_tui.system import folders

    homes = [str(folders.packs()), os.path.join(DATA, "packs")]
    for path in [*(os.path.join(home, f"{pack}.rules") for home in homes), os.path.expanduser(pack)]:
        if os.path.isfile(path):
            status = os.stat(path)
            return _read_pack(path, status.st_mtime_ns, status.st_size)
    known = {name[:-6] for home in homes if os.path.isdir(home) for name in os.listdir(home) if name.endswith(".rules")}
    raise Refusal(f"No pattern pack {pack!r}. Use {', '.join(sorted(known))}, or put your own in {homes[0]}.")


@lru_cache(maxsize=32)
def _read_pack(path: str, _modified: int, size: int) -> RuleBook:
    if size > LARGEST_PACK:
        raise Refusal(f"The pack {path} is over {LARGEST_PACK:,} bytes. Split it, or check that it is a .rules file.")
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"Cannot read the pack {path} as UTF-8 text: {error}") from error
    return RuleBook(parse_rules(text, path, typed=True))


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
                rule = _parse_heading(bare)
            elif rule:
                patterns.append(parse_pattern(_plain_pattern(bare) if typed else bare, rule))
            else:
                raise Refusal("a pattern needs a heading above it, such as `DECISION firm: my rule`")
        except Refusal as error:
            raise Refusal(f"{source}, line {number}: {str(error).rstrip('.')}.") from None
    return patterns


def _parse_heading(line: str) -> Rule:
    kind, _, name = line.partition(":")
    tipo, _, strength = kind.strip().rpartition(" ")
    if strength.lower() not in STRENGTHS or not name.strip():
        raise Refusal("a heading is `TYPE firm: name` or `TYPE inferred: name`, and the patterns under it are indented")
    return Rule(name.strip(), _tipo(tipo) if tipo or strength != HINT else "", strength.lower())


_tipo = lru_cache(parse_tipo)


def _plain_pattern(line: str) -> str:
    flat = re.sub(r"\{(?:subject|old|any)\}|\([^()\[\]{}]+\)|\[[^()\[\]{}]+\]", "", line)
    if re.search(r"[()\[\]{}|]", flat) or re.search(r"[(\[|]\s*[|\])]", line):
        raise Refusal("write choices as (a|b), optional words as [a|b], and slots as {subject} or {old}")
    for name in re.findall(r"(?<![^\s(\[|^])@([\w-]+)", line):
        if name not in LISTS:
            raise Refusal(f"there is no word list @{name}")
    return re.sub(r"[^\s()\[\]{}|^$]+", lambda word: " ".join(plain_words(word[0])), line)
