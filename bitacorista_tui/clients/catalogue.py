"""The clients that we know: where each keeps its settings, and which of its events we answer."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from bitacorista_tui.hooks.protocols import CLAUDE_CODE, CODEX, CURSOR, GEMINI, OPENCODE
from bitacorista_tui.sources.discovery import claude_home, codex_home, editor_home, gemini_home
from bitacorista_tui.system.wording import t

CLAUDE_DESKTOP, VS_CODE = "claude-desktop", "vscode"

# For each event, the tools or triggers that it is for; "" is all of them.
CLAUDE_EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|ExitPlanMode",
    "Stop": "",
    "SessionEnd": "",
}
CODEX_EVENTS = {**CLAUDE_EVENTS, "PreToolUse": "Bash|apply_patch", "PostCompact": ""}
GEMINI_EVENTS = {
    "SessionStart": "",
    "BeforeAgent": "",
    "BeforeTool": "^(run_shell_command|write_file|replace|exit_plan_mode)$",
    "AfterTool": "^(read_file|write_file|replace)$",
    "AfterAgent": "",
    "PreCompress": "manual",
    "SessionEnd": "",
}
CURSOR_EVENTS = {
    "sessionStart": "",
    "beforeSubmitPrompt": "",
    "beforeShellExecution": "",
    "preToolUse": "Write",
    "postToolUse": "Read|Write",
    "afterAgentResponse": "",
    "sessionEnd": "",
}
VS_CODE_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"), "")


class KnownClient(NamedTuple):
    name: str
    title: str
    folder: Path
    program: str | None
    mcp_file: Path
    servers_key: str = "mcpServers"
    hooks_file: Path | None = None
    events: dict[str, str] = {}  # noqa: RUF012

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir() or bool(self.program and shutil.which(self.program))

    @property
    def next_step(self) -> str:
        if self.name == CODEX:
            return t("Restart it and trust the new hooks in /hooks: until you do, they will not run.")
        return t("Quit it fully and open it again.") if self.name == CLAUDE_DESKTOP else t("Restart it.")


def clients() -> list[KnownClient]:
    home, claude, codex, gemini, desktop = Path.home(), claude_home(), codex_home(), gemini_home(), _claude_desktop()
    cursor, code = home / ".cursor", editor_home("Code")
    opencode = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "opencode"
    opencode_file = opencode / ("opencode.jsonc" if (opencode / "opencode.jsonc").exists() else "opencode.json")
    claude_state = (claude if os.environ.get("CLAUDE_CONFIG_DIR") else home) / ".claude.json"
    return [
        KnownClient(
            CLAUDE_CODE, "Claude Code", claude, "claude", claude_state,
            hooks_file=claude / "settings.json", events=CLAUDE_EVENTS,
        ),
        KnownClient(
            CODEX, "Codex", codex, "codex", codex / "config.toml", "mcp_servers",
            hooks_file=codex / "hooks.json", events=CODEX_EVENTS,
        ),
        KnownClient(
            GEMINI, "Gemini CLI", gemini, "gemini", gemini / "settings.json",
            hooks_file=gemini / "settings.json", events=GEMINI_EVENTS,
        ),
        KnownClient(OPENCODE, "OpenCode", opencode, "opencode", opencode_file, "mcp"),
        KnownClient(
            CURSOR, "Cursor", cursor, "cursor", cursor / "mcp.json",
            hooks_file=cursor / "hooks.json", events=CURSOR_EVENTS,
        ),
        KnownClient(
            VS_CODE, "VS Code", code, "code", code / "mcp.json", "servers",
            hooks_file=home / ".copilot" / "hooks" / "bitacorista.json", events=VS_CODE_EVENTS,
        ),
        KnownClient(CLAUDE_DESKTOP, "Claude Desktop", desktop, None, desktop / "claude_desktop_config.json"),
    ]  # fmt: skip


def _claude_desktop() -> Path:
    """Its packaged build for Windows reads a copy of the roaming folder that is its own."""
    packages = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "Packages"
    return min(packages.glob("Claude_*/LocalCache/Roaming/Claude"), default=editor_home("Claude").parent)
