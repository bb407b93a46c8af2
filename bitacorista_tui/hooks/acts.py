"""What a tool call is about to do, whichever client's tool it is. Tools are known by their arguments."""

import os

from bitacorista_tui.hooks.protocols import BEFORE_TOOL, Fields, HookEvent, first_text
from bitacorista_tui.system.decoding import read_text

_INSTALLING = {"install", "i", "add", "require", "get"}
_PATCH = "*** Begin Patch"
_PATCHED_FILE = ("*** Add File: ", "*** Update File: ", "*** Move to: ")


class FileChange:
    def __init__(self, path: str, added: str = "", replaced: str | None = "") -> None:
        self.path = path  # absolute
        self.added = added
        self.replaced = replaced  # None is all that the file now holds


class Act:
    """A command, changes to files, or a plan. Of a call that has already run, only the paths."""

    def __init__(self, event: HookEvent) -> None:
        self.command = self.plan = ""
        self.changes: list[FileChange] = []
        self.agent = event.text("agent_id")  # a subagent has a context of its own
        self._wants_rules = event.takes_context
        self._folder = event.text("cwd") or event.folder
        arguments = event.fields.get("tool_input", {"command": event.text("command")})
        arguments = {"input": arguments} if isinstance(arguments, str) else arguments
        tool = event.text("tool_name").lower()
        if not isinstance(arguments, dict) or tool.startswith("mcp"):
            return
        if event.moment != BEFORE_TOOL:
            self.changes = [FileChange(change.path) for change in self._edits(arguments)]
        elif tool.replace("_", "") == "exitplanmode":
            self.plan = first_text(arguments, "plan") or self._saved_plan(arguments)
        elif _PATCH in (patch := first_text(arguments, "command", "input", "patchText")):
            self.changes = self._patched(patch)
        else:
            self.command, self.changes = first_text(arguments, "command"), self._edits(arguments)

    @property
    def is_install(self) -> bool:
        """A rough guess, which needs no parser."""
        return not (_INSTALLING.isdisjoint(self.command.split()) or self.command.startswith("git "))

    @property
    def paths(self) -> list[str]:
        """The files whose rules the assistant can be told now."""
        return [change.path for change in self.changes if self._wants_rules]

    def _edits(self, arguments: Fields) -> list[FileChange]:
        parts = arguments.get("edits") or arguments.get("replacements")
        changes = []
        for part in parts if isinstance(parts, list) else [{}]:
            fields = {**arguments, **part}
            if path := first_text(fields, "file_path", "filePath", "notebook_path", "path"):
                whole = first_text(fields, "content", "contents", "code")
                added = whole or first_text(fields, "new_string", "newString", "new_source")
                replaced = None if whole else first_text(fields, "old_string", "oldString")
                changes.append(FileChange(os.path.join(self._folder, path), added, replaced))
        return changes

    def _patched(self, patch: str) -> list[FileChange]:
        files: list[tuple[str, list[str]]] = []
        for line in patch.splitlines():
            if line.startswith(_PATCHED_FILE):
                files.append((os.path.join(self._folder, line.partition(": ")[2].strip()), []))
            elif files:
                files[-1][1].append(line)
        return [FileChange(path, _marked(lines, "+"), _marked(lines, "-")) for path, lines in files]

    def _saved_plan(self, arguments: Fields) -> str:
        """Gemini CLI names the file that it wrote the plan to."""
        name = first_text(arguments, "plan_filename", "plan_path")
        path = os.path.join(os.environ.get("GEMINI_PLANS_DIR") or self._folder, name)
        return read_text(path) if os.path.isfile(path) else ""


def _marked(lines: list[str], sign: str) -> str:
    return "\n".join(line[1:] for line in lines if line.startswith(sign))
