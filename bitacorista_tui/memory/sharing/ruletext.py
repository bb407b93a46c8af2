"""Picks the rules out of a file such as AGENTS.md."""

import re
from collections.abc import Iterator
from itertools import islice

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import BEGIN, END

MOST_RULES = 300  # in one file
LONGEST_RULE = 400
LONGEST_HEADING = 60
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_NOT_PROSE = re.compile(
    rf"{BEGIN}.*?(?:{END}|\Z)|<!--.*?(?:-->|\Z)|^[ \t]*(```+|~~~+).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE
)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_HEADING = re.compile(r"#+\s*(.*)|\*\*([^*]*[^*.!])\*\*:?$|(.{1,60}):$")
_CROSSES = "❌✗✘🚫⛔"
_COMMAND = re.compile(r"`[^`]+`\s*[-–—:#]|[\w ]{1,20}: *`[^`]+`$")  # with what it does
_FOR = re.compile(r"(?i)(?:always(?: use)?|prefer|usa siempre|siempre)$")
_OF_RULES = re.compile(r"(?i)\b(?:rules|conventions|guidelines|style|standards|reglas|convenciones|normas|estilo)\b")
_AGAINST = re.compile(
    r"\W*(?:(?:things|what) (?:to avoid|not to do)|do ?n[o']?'?ts?|never|avoid|forbidden|banned|prohibited"
    r"|evita\w*|prohibid\w*|nunca|no)(?: (?:use|do|usar|hacer))?(?: (?:libraries|tools|patterns|dependencies))?\W*$",
    re.IGNORECASE,
)
_NEGATIVE = r"never|do ?n[o']t|no|avoid|nunca|jamás|evit[ae]r?|prohibido"
_RULE = re.compile(
    rf"(?:^|[:.;,—-] )\W*(?:{_NEGATIVE}|always|only|prefer\w*|favou?r|use|keep|write|follow|stick|make sure|ensure"
    r"|(?:we|i|the user|user) (?:\w+ )?(?:use|prefer|decided|chose|dropped|want|like)\w*"
    r"|siempre|solo|sólo|usa[rs]?|usamos|utiliza\w*|prefi?er\w+|mant[eé]n\w*"
    r"|escrib[ei]r?|sigue|decidimos|descartamos)\b"
    r"|[(,] ?(?:not|no) |\b(?:before|after) (?:each|every|commit)"
    r"|\b(?:must|should|never|always|instead of"
    r"|not allowed|forbidden|banned|debe\w*|nunca|siempre|en (?:vez|lugar) de)\b",
    re.IGNORECASE,
)


def rules_in(text: str) -> list[str]:
    """The lines that say what to do or to avoid. Descriptions, commands, code and our own block are left."""
    rules = (rule for heading, line, is_item in _lines(text) for rule in _rules(heading, line, is_item))
    return list(dict.fromkeys(islice((rule for rule in rules if " " in rule), MOST_RULES)))


def _lines(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each list item or line of prose, whole: the heading or lead-in above it, its words, and whether it is an item."""
    prose = _NOT_PROSE.sub("", _FRONT_MATTER.sub("", text))
    unwrapped = re.sub(r"(?<=[^\n.:!?])\n[ \t]*(?=[a-záéíóú(`])", " ", prose)
    heading = lead_in = ""
    for line in filter(None, map(str.strip, unwrapped.splitlines())):
        item = _ITEM.match(line)
        words = one_line(re.sub(r"\*\*|^\[[ x]\] |^> ?|^[✅✔✓⚠]\S* ", "", line[item.end() if item else 0 :]))
        if title := not item and _HEADING.match(line):
            lead_in = "".join(filter(None, title.groups())).strip("*: ")[:LONGEST_HEADING]
            heading = lead_in if line.startswith("#") else heading
        elif words and not (line.startswith("|") or words.endswith("?")):
            lead_in = lead_in if item else heading
            if not words.endswith(":") or len(words) > LONGEST_HEADING:
                yield lead_in, words.removesuffix(":"), bool(item)


def _rules(heading: str, line: str, is_item: bool) -> list[str]:
    """An item under "Never use", or after a cross, gets words that let it stand alone."""
    if not is_item and line[0] not in _CROSSES:
        sentences = re.split(r"(?<=[.!])\s+(?=[A-ZÁÉÍÓÚ])", line)
        return [sentence for sentence in sentences if len(sentence) <= LONGEST_RULE and _RULE.search(sentence)]
    words = line.lstrip(_CROSSES + " ")
    if len(line) > LONGEST_RULE or _COMMAND.match(words):
        return []
    if (words != line or _AGAINST.match(heading)) and not re.search(rf"(?i)\b(?:{_NEGATIVE})\b", words):
        words, verbs = re.subn(r"(?i)^(?:use|using|usar?) ", "", words)
        is_name = verbs or len(words.split()) < 3 or re.search(r"(?i)us[ea]|librar|tools|depend", heading)
        is_spanish = re.search(r"(?i)evita|prohibid|nunca|usar|hacer", heading)
        lead = ("No usar" if is_name else "Evitar:") if is_spanish else "Do not use" if is_name else "Avoid:"
        return [f"{lead} {words}"]
    if _FOR.match(heading) and not _RULE.match(words):
        return [f"{heading} {words}"]
    return [words] if _RULE.search(words) or _OF_RULES.search(heading) else []
