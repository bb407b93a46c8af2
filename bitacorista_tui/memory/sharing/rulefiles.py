"""The files in which people keep rules for their assistants, and who loads each. The prompt hook imports this."""

import os
import re
from collections.abc import Iterable

from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text

LARGEST_FILE = 1 << 20
CLAUDE, CODEX, GEMINI, CURSOR = "claude-code", "codex", "gemini", "cursor"
# By a file's own name, in the project or in the client's folder.
LOADED_BY = {
    "AGENTS.md": (CODEX, CURSOR),
    "CLAUDE.md": (CLAUDE,),
    "CLAUDE.local.md": (CLAUDE,),
    "MEMORY.md": (CLAUDE,),
    "GEMINI.md": (GEMINI,),
    ".cursorrules": (CURSOR,),
}
AT_THE_TOP = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "GEMINI.md", ".cursorrules")
ELSEWHERE = (".claude/rules/**/*.md", ".cursor/rules/**/*.mdc", ".github/copilot-instructions.md")


def find(folder: str) -> list[str]:
    """The project's are named from its folder, and the person's in full."""
    from glob import escape, glob

    from bitacorista_tui.sources.discovery import claude_home, codex_home, gemini_home

    patterns = (os.path.join(escape(folder), pattern) for pattern in (*AT_THE_TOP, *ELSEWHERE))
    found = [os.path.relpath(path, folder) for pattern in patterns for path in sorted(glob(pattern, recursive=True))]
    notes = claude_home() / "projects" / re.sub(r"[^A-Za-z0-9]", "-", folders.project_root(folder)) / "memory"
    personal = (claude_home() / "CLAUDE.md", codex_home() / "AGENTS.md", gemini_home() / "GEMINI.md")
    found += map(str, (*sorted(notes.glob("*.md")), *personal))
    return [name for name in found if _is_readable(folder, name)]


def loaded_by(client: str, folder: str, names: Iterable[str]) -> set[str]:
    """Those that the client always loads: its own, and those that its own import or are links to."""
    real = {name: os.path.realpath(os.path.join(folder, name)) for name in names}
    loaded = {real[name] for name in real if _is_loaded(client, folder, name)}
    for name in (name for name in AT_THE_TOP if _is_loaded(client, folder, name)):
        path = os.path.join(folder, name)
        loaded.add(os.path.realpath(path))
        if client in (CLAUDE, GEMINI) and "@" in (text := text_of(folder, name)):
            imported = re.findall(r"(?<!\S)@(\S*\w)", "".join(text.split("```")[::2]))
            loaded |= {os.path.realpath(os.path.join(os.path.dirname(path), other)) for other in imported}
    return {name for name in real if real[name] in loaded}


def is_by_assistant(name: str) -> bool:
    return os.path.isabs(name) and os.path.basename(os.path.dirname(name)) == "memory"


def text_of(folder: str, name: str) -> str:
    return read_text(os.path.join(folder, name)).replace("\r\n", "\n") if _is_readable(folder, name) else ""


def _is_loaded(client: str, folder: str, name: str) -> bool:
    """A file in a folder of rules says in its front matter whether it applies only to some paths."""
    place = name.replace(os.sep, "/")
    if not place.startswith((".claude/rules/", ".cursor/rules/")):
        is_top = place in AT_THE_TOP or (os.path.isabs(name) and client != CURSOR)
        return is_top and client in LOADED_BY.get(os.path.basename(name), ())
    text = text_of(folder, name)
    header = text.partition("\n---")[0] if text.startswith("---") else ""
    if place.startswith(".claude/"):
        return client == CLAUDE and "paths:" not in header
    return client == CURSOR and "alwaysApply:true" in header.replace(" ", "")


def _is_readable(folder: str, name: str) -> bool:
    """A link that leaves the project may have come with a clone, and could name any of the person's files."""
    path = os.path.realpath(os.path.join(folder, name))
    is_ours = os.path.isabs(name) or folders.is_inside(path, os.path.realpath(folder))
    return is_ours and os.path.isfile(path) and os.path.getsize(path) <= LARGEST_FILE
