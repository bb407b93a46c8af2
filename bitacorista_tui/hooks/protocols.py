"""What clients send to a hook, and the forms in which they take an answer. They differ mostly in names."""

import os

CLAUDE_CODE, CODEX, GEMINI, OPENCODE = "claude-code", "codex", "gemini", "opencode"
CURSOR, COPILOT = "cursor", "copilot"

# The moments that we answer, by Claude Code's names for them.
START, PROMPT, BEFORE_TOOL, AFTER_TOOL = "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"
REPLY_END, COMPACTION, END = "Stop", "PostCompact", "SessionEnd"
MOMENTS = (START, PROMPT, BEFORE_TOOL, AFTER_TOOL, REPLY_END, COMPACTION, END)

_GEMINI_MOMENTS = {
    "BeforeAgent": PROMPT,
    "BeforeTool": BEFORE_TOOL,
    "AfterTool": AFTER_TOOL,
    "AfterAgent": REPLY_END,
    "PreCompress": COMPACTION,
}
_CURSOR_MOMENTS = {
    "sessionStart": START,
    "beforeSubmitPrompt": PROMPT,
    "beforeShellExecution": BEFORE_TOOL,
    "preToolUse": BEFORE_TOOL,
    "postToolUse": AFTER_TOOL,
    "afterAgentResponse": REPLY_END,
    "sessionEnd": END,
}

Fields = dict[str, object]
Output = Fields | None


class HookEvent:
    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.name = self.text("hook_event_name", "hookEventName")
        self.moment = _GEMINI_MOMENTS.get(self.name) or _CURSOR_MOMENTS.get(self.name) or self.name
        self.conversation = self.text("conversation_id", "session_id", "sessionId")
        transcript = self.text("transcript_path")
        self.transcript = os.path.abspath(os.path.expanduser(transcript)) if transcript else None
        self.client = self._client()

    def text(self, *names: str) -> str:
        return first_text(self.fields, *names)

    @property
    def folder(self) -> str:
        """Where the client was started, as far as this event tells. Claude Code's `cwd` follows the agent's `cd`."""
        roots = self.fields.get("workspace_roots")
        if isinstance(roots, list) and roots:  # on Windows, Cursor writes /c:/shop
            return str(roots[0][1:] if roots[0][2:3] == ":" else roots[0])
        started_in = os.environ.get("CLAUDE_PROJECT_DIR") if self.client == CLAUDE_CODE else None
        return started_in or self.text("cwd") or os.getcwd()

    @property
    def can_ask(self) -> bool:
        """Whether a tool call can be put to the person. Gemini CLI has a way, but waits for ever under `-p`."""
        return self.client in (CLAUDE_CODE, COPILOT) or self.name == "beforeShellExecution"

    @property
    def takes_context(self) -> bool:
        """Whether text in the answer reaches the assistant."""
        if self.client == CURSOR:
            return self.moment in (START, AFTER_TOOL)
        return self.client != GEMINI or not (self.moment == BEFORE_TOOL or self.text("source") == "clear")

    def telling(self, context: str = "", warning: str = "") -> Output:
        """`context` is for the assistant, and `warning` for the person."""
        if self.client == CURSOR:
            return {"additional_context": context} if context else None
        for_assistant = {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}}
        return {**(for_assistant if context else {}), **({"systemMessage": warning} if warning else {})} or None

    def stopping(self, for_person: str, for_assistant: str) -> Output:
        """Puts the tool call to the person, or refuses it where the client cannot ask."""
        decision = "ask" if self.can_ask else "deny"
        if self.client == CURSOR:
            return {"permission": decision, "user_message": for_person, "agent_message": for_assistant}
        if self.client == GEMINI:
            return {"decision": decision, "reason": for_assistant, "systemMessage": for_person}
        verdict = {"hookEventName": self.name, "permissionDecision": decision}
        if self.can_ask:  # then the reason is shown to the person alone
            verdict.update(permissionDecisionReason=for_person, additionalContext=for_assistant)
        else:
            verdict.update(permissionDecisionReason=for_assistant)
        return {"hookSpecificOutput": verdict, "systemMessage": for_person}

    def _client(self) -> str:
        fields, log = self.fields, os.path.basename(self.transcript or "")
        if self.text("client") == OPENCODE:
            return OPENCODE
        if self.name in _CURSOR_MOMENTS:
            return CURSOR
        if "turn_id" in fields or log.startswith("rollout-"):
            return CODEX
        if self.name in _GEMINI_MOMENTS or log.startswith("session-"):
            return GEMINI
        if "timestamp" in fields:
            return GEMINI if self.text("source", "reason") not in ("", "new") else COPILOT
        return CLAUDE_CODE


def first_text(fields: Fields, *names: str) -> str:
    """The first of those fields that holds text, or ""."""
    return next((value for value in map(fields.get, names) if value and isinstance(value, str)), "")
