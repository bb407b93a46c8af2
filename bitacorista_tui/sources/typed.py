"""Tells what a person typed from what a client wrote in their name.

One list serves every client, since SpecStory, hooks and wrappers pass each one's text on without its flags.
"""

import re

from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.sources.messages import joined

_GENERATED = (
    OUR_MARK,
    # Claude Code
    *("<local-command-caveat>", "<local-command-stdout>", "<local-command-stderr>", "<task-notification>"),
    *("<bash-input>", "<bash-stdout>", "<bash-stderr>", "[Image: source:", "[Request interrupted by user"),
    *("Base directory for this skill", "Caveat: The messages below", "Implement the following plan:"),
    *("Stop hook feedback:", "Operation stopped by hook", "Another Claude session sent a message"),
    *("This session is being continued from a previous conversation", "The user wants to clarify these questions"),
    # Codex
    *("# AGENTS.md instructions", "<user_instructions>", "<environment_context>", "<user_shell_command>"),
    *("<turn_aborted>", "<skill>", "<subagent_notification>", "<recommended_plugins>", "<goal_context>"),
    *("<codex_internal_context", "<hook_prompt", "<codex_delegation>", "PLEASE IMPLEMENT THIS PLAN:"),
    "<send_user_message_question_reply>",
    # Gemini CLI
    *("<session_context>", "<state_snapshot>", "I ran the following shell command:", "System: Please continue."),
    # Copilot
    *("@agent Continue", "@agent Try Again", "File editing session", "<skill-context"),
)
_GENERATED_WHOLE = ("Tool loaded.", "Implement the plan.")
_IMAGE = r"</?image( name=[^>]*)?>"
_ELEMENTS = (
    "system-reminder|system_instruction|teammate-message|ide_opened_file|ide_selection"
    "|user-prompt-submit-hook|hook_context"
)
# At the start of a line. One who names such a tag in mid-sentence is still speaking.
_INJECTED = rf"(?ms)^(?:[ \t]*<({_ELEMENTS})(?: [^>\n]*)?>.*?(?:</\1>|\Z))+"
_EXPANSION = r"(?ms)^--- Cursor Command.*?(?:^--- End Command ---|\Z)"
_PICKED_ELEMENT = r"(?m)^DOM Path: .*(?:\n(?:Position|React Component|HTML Element): .*)*"
_EXPANDED_FILES = "--- Content from referenced files ---"
_EDITOR_CONTEXT = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_REQUEST = r"(?m)^## My request(?: for Codex)?:"
_COMMAND = r"(?s)/[\w:-]+(?:\s+(.*))?"
_FEWEST_WORDS = 3  # "/model opus" and "/effort very high" set an option


def typed_in(block: str) -> str:
    """What the person typed in one block of a user message."""
    words = block.partition(_EXPANDED_FILES)[0]
    if "<" in words:
        words = re.sub(_INJECTED, "", words)
    if "--- Cursor Command" in words or "DOM Path: " in words:
        words = re.sub(_PICKED_ELEMENT, "", re.sub(_EXPANSION, "", words))
    words = words.strip()
    if words.startswith(("<command-name>", "<command-message>")):
        return _after_command(inside(words, "command-args"))
    if words.startswith(_EDITOR_CONTEXT):
        return "".join(re.split(_REQUEST, words, maxsplit=1)[1:]).strip()
    is_image = words.startswith("<") and re.fullmatch(_IMAGE, words)
    return "" if is_image or words.startswith(_GENERATED) or words in _GENERATED_WHOLE else words


def typed_in_prompt(prompt: str) -> str:
    """For a prompt in which a slash command is still as it was typed. "/etc/hosts is wrong" is no command."""
    words = joined([typed_in(prompt)])
    command = words.startswith("/") and re.fullmatch(_COMMAND, words)
    return _after_command(command[1] or "") if command else words


def inside(text: str, *tags: str) -> str:
    """The text of every element with one of these tags."""
    element = rf"<({'|'.join(tags)})(?: [^>\n]*)?>(.*?)(?:</\1>|\Z)"
    return joined(match[2] for match in re.finditer(element, text, re.DOTALL))


def _after_command(words: str) -> str:
    return words if len(words.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS else ""
