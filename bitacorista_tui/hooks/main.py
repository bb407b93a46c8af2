"""`bitacorista hook`: answers one event from a client.

Whatever goes wrong, it prints no verdict and exits 0: to a client, some other codes mean "erase the prompt".
It runs before every tool call, so it imports the memory only once it may have something to say.
"""

import json
import os
import sys
from typing import TYPE_CHECKING, Any

from bitacorista_tui.hooks.conversation import IN_CONTEXT, ConversationState
from bitacorista_tui.hooks.protocols import AFTER_TOOL, BEFORE_TOOL, HookEvent, Output
from bitacorista_tui.memory import locate
from bitacorista_tui.system.decoding import decode

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

LONGEST_INPUT = 64 << 20
LOCK_WAIT = 0.1  # seconds; after that the turn waits in the spool
_SEEN = f"{IN_CONTEXT}file:"  # a file whose rules have been looked up in the memory as it now stands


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


def answer(fields: dict[str, Any], db: str | None = None, namespace: str | None = None) -> Output:
    event = HookEvent(fields)
    state = ConversationState(event, db or namespace or os.environ.get("BITACORISTA_DB", ""))
    place = locate.find(db, namespace, state.folder, unattended=True)
    if event.moment in (BEFORE_TOOL, AFTER_TOOL):
        return _answer_tool_call(event, state, place)
    from bitacorista_tui.hooks.events import Hook

    with _open(place) as memory:
        return Hook(event, state, memory).answer()


def _answer_tool_call(event: HookEvent, state: ConversationState, place: locate.Place) -> Output:
    from bitacorista_tui.hooks.acts import Act
    from bitacorista_tui.hooks.watchlist import Watchlist, checksum

    act, watchlist = Act(event), Watchlist(place.path)
    if not watchlist.version:  # there is no memory yet
        return None
    may_alert = act.plan or any(map(watchlist.may_alert, [act.command, *(change.added for change in act.changes)]))
    paths = [_inside(place.folder or state.folder, change.path) for change in act.changes if event.takes_context]
    marks = {path: f"{event.text('agent_id')}:{checksum(path + watchlist.version)}" for path in paths}
    unseen = [path for path in marks if watchlist.may_have_rules(path) and not state.has(_SEEN, marks[path])]
    if not (may_alert or unseen):
        return None
    from bitacorista_tui.hooks.guarding import ToolGuard

    with _open(place) as memory:
        output = ToolGuard(event, state, memory).answer(act, unseen)
    state.add(_SEEN, *(marks[path] for path in unseen))
    return output


def _open(place: locate.Place) -> "Memory":
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.system import settings, wording

    memory = Memory(place.path, folder=place.folder, wait=LOCK_WAIT)
    wording.speak(settings.language(memory.settings))
    return memory


def _inside(project: str, path: str) -> str:
    """The path as rules name it: from the top of the project, or whole if it lies outside."""
    return os.path.realpath(path).removeprefix(os.path.realpath(project) + os.sep).replace(os.sep, "/")


def _option(name: str) -> str | None:
    words = [part for word in sys.argv[1:] for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return words[words.index(name) + 1] if name in words[:-1] else None
