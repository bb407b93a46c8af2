"""The files in which people keep rules for their assistants: where they are, who loads them, and the rules in one."""

import os
import re
from collections.abc import Iterator
from glob import escape, glob
from itertools import islice

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import BEGIN, END
from bitacorista_tui.sources.discovery import claude_home, codex_home, gemini_home
from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text

LARGEST_FILE = 1 << 20
MOST_RULES = 300  # in one file
LONGEST_RULE = 400
LONGEST_HEADING = 60
CLAUDE, CODEX, GEMINI, CURSOR = "claude-code", "codex", "gemini", "cursor"
IN_PROJECT = {
    "AGENTS.md": (CODEX, CURSOR),
    "CLAUDE.md": (CLAUDE,),
    "CLAUDE.local.md": (CLAUDE,),
    ".claude/CLAUDE.md": (CLAUDE,),
    ".claude/rules/**/*.md": (CLAUDE,),
    "GEMINI.md": (GEMINI,),
    ".cursorrules": (CURSOR,),
    ".cursor/rules/**/*.mdc": (CURSOR,),
    ".github/copilot-instructions.md": (),
}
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


def find(folder: str) -> dict[str, tuple[str, ...]]:
    """Each file with the clients that load it. The project's are named from its folder, the person's in full."""
    found = {
        os.path.relpath(path, folder): clients
        for pattern, clients in IN_PROJECT.items()
        for path in sorted(glob(os.path.join(escape(folder), pattern), recursive=True))
    }
    notes = claude_home() / "projects" / re.sub(r"[^A-Za-z0-9]", "-", folders.project_root(folder)) / "memory"
    found |= {str(path): (CLAUDE,) * (path.name == "MEMORY.md") for path in sorted(notes.glob("*.md"))}
    found |= {
        str(claude_home() / "CLAUDE.md"): (CLAUDE,),
        str(codex_home() / "AGENTS.md"): (CODEX,),
        str(gemini_home() / "GEMINI.md"): (GEMINI,),
    }
    return {name: clients for name, clients in found.items() if _is_readable(folder, name)}


def loaded_by(client: str, folder: str) -> set[str]:
    """The files that the client always loads: its own, and those that they import or are links to."""
    found, loaded = find(folder), set()
    real = {name: os.path.realpath(os.path.join(folder, name)) for name in found}
    for name in (name for name, clients in found.items() if client in clients):
        text = text_of(folder, name)
        header = match[1] if (match := _FRONT_MATTER.match(text)) else ""
        if "paths:" not in header and (not name.endswith(".mdc") or re.search(r"alwaysApply:\s*true", header)):
            imported = re.findall(r"(?<!\S)@(\S*\w)", _NOT_PROSE.sub("", text)) if client in (CLAUDE, GEMINI) else []
            beside = os.path.dirname(os.path.join(folder, name))
            loaded |= {real[name], *(os.path.realpath(os.path.join(beside, path)) for path in imported)}
    return {name for name in found if real[name] in loaded}


def is_by_assistant(name: str) -> bool:
    return os.path.isabs(name) and os.path.basename(os.path.dirname(name)) == "memory"


def text_of(folder: str, name: str) -> str:
    return read_text(os.path.join(folder, name)).replace("\r\n", "\n") if _is_readable(folder, name) else ""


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


def _is_readable(folder: str, name: str) -> bool:
    """A link that leaves the project may have come with a clone, and could name any of the person's files."""
    path = os.path.realpath(os.path.join(folder, name))
    is_ours = os.path.isabs(name) or folders.is_inside(path, os.path.realpath(folder))
    return is_ours and os.path.isfile(path) and os.path.getsize(path) <= LARGEST_FILE
