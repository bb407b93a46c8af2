"""`bitacorista hook`: answers one event from a client.

Whatever goes wrong, it prints no verdict and exits 0: to a client, some other codes mean "erase the prompt".
It runs before every tool call, so it imports the memory only once it may have something to say.
"""

import json
import os
import sys

from bitacorista_tui.hooks.conversation import ConversationState
from bitacorista_tui.hooks.protocols import AFTER_TOOL, BEFORE_TOOL, MOMENTS, Fields, HookEvent, Output
from bitacorista_tui.system.decoding import decode

LONGEST_INPUT = 64 << 20
LOCK_WAIT = 0.1  # seconds; after that the turn waits in the spool


def main(db: str | None = None, namespace: str | None = None) -> None:
    if os.environ.get("BITACORISTA_READER"):  # the client is distilling for us
        return
    try:
        if home := _option("--home"):
            os.environ["BITACORISTA_HOME"] = home
        fields = json.loads(decode(sys.stdin.buffer.read(LONGEST_INPUT)))
        if output := answer(fields, db or _option("--db"), namespace or _option("--namespace")):
            print(json.dumps(output), flush=True)
    except (Exception, KeyboardInterrupt) as error:
        from bitacorista_tui.hooks.failures import note_failure

        note_failure(error)


def answer(fields: Fields, db: str | None = None, namespace: str | None = None) -> Output:
    event = HookEvent(fields)
    if event.moment not in MOMENTS:
        return None
    state = ConversationState(event, db or namespace or os.environ.get("BITACORISTA_DB", ""))
    is_tool_call = event.moment in (BEFORE_TOOL, AFTER_TOOL)
    if is_tool_call:
        from bitacorista_tui.hooks.acts import Act
        from bitacorista_tui.hooks.watchlist import may_speak

        if not may_speak(act := Act(event), state):
            return None
    from bitacorista_tui.hooks.events import Hook
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.system import settings, wording

    with Memory.find(db, namespace, cwd=state.folder, unattended=True, wait=LOCK_WAIT) as memory:
        wording.speak(settings.language(memory.settings))
        state.memory_path = memory.path
        if not is_tool_call:
            return Hook(event, state, memory).answer()
        from bitacorista_tui.hooks.guarding import ToolGuard

        return ToolGuard(event, state, memory).answer(act)


def _option(name: str) -> str | None:
    words = [part for word in sys.argv[1:] for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return words[words.index(name) + 1] if name in words[:-1] else None
