"""The clients that we know: where each keeps its settings, and which of its events we answer."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from bitacorista_tui.sources.discovery import claude_home, codex_home, gemini_home


class Client(NamedTuple):
    name: str
    title: str
    folder: Path
    program: str | None
    mcp_file: Path
    hooks_file: Path | None = None
    events: tuple[str, ...] = ()
    next_step: str = "Restart it."

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir() or bool(self.program and shutil.which(self.program))


def clients() -> list[Client]:
    claude, codex, gemini, desktop, cursor = (
        claude_home(),
        codex_home(),
        gemini_home(),
        _desktop(),
        Path.home() / ".cursor",
    )
    claude_state = (claude if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    events = ("SessionStart", "UserPromptSubmit", "Stop")
    return [
        Client(
            "claude-code", "Claude Code", claude, "claude", claude_state, claude / "settings.json",
            (*events, "SessionEnd"),
        ),
        Client(
            "codex", "Codex", codex, "codex", codex / "config.toml", codex / "hooks.json", (*events, "PostCompact"),
            next_step="Restart it and trust the new hooks in /hooks: until you do, they will not run.",
        ),
        Client(
            "gemini", "Gemini CLI", gemini, "gemini", gemini / "settings.json", gemini / "settings.json",
            ("SessionStart", "BeforeAgent", "AfterAgent", "PreCompress"),
        ),
        Client(
            "claude-desktop", "Claude Desktop", desktop, None, desktop / "claude_desktop_config.json",
            next_step="Quit it fully and open it again.",
        ),
        Client("cursor", "Cursor", cursor, "cursor", cursor / "mcp.json"),
    ]  # fmt: skip


def _desktop() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "Claude"
    variable, usual = ("APPDATA", "AppData/Roaming") if sys.platform == "win32" else ("XDG_CONFIG_HOME", ".config")
    return Path(os.environ.get(variable) or Path.home() / usual) / "Claude"
