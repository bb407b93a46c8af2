"""The server itself: which memory a call reaches, the tools and the resource, and the work done in the background."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from inspect import signature
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import ToolAnnotations

from bitacorista_tui import __version__
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.mcp.tools import READING, WRITING, Tools
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.episodes.episodes import BACKGROUND_PAUSE
from bitacorista_tui.memory.facade import Memory

RESUMEN_URI = "bitacorista://resumen"
CHORES_EVERY = 5  # seconds
INDEX_SECONDS = 60  # at a time, so that a long backlog does not hold up the other chores
SHUTDOWN_SECONDS = 2
INSTRUCTIONS = (
    "This user's memory of earlier conversations. Call chat_context when you start, and check_proposal before you"
    " recommend a tool or approach. FIRME is confirmed by the user; INFERIDO is a guess."
)


class Memories:
    """The memory that the server was started on and, unless `confined`, the namespaces that calls have named since."""

    def __init__(self, default: Memory, *, confined: bool) -> None:
        self._default = default.path
        self._confined = confined
        self._open = {default.path: default}

    def get(self, namespace: str | None = None) -> Memory:
        path = locate.namespace_path(namespace) if namespace else self._default
        if self._confined and path != self._default:
            raise Refusal("This server was started on one namespace and reaches no other. Leave `namespace` out.")
        memory = (self._open.get(path) or Memory(path)).refreshed()
        if memory.store.exists or path == self._default:
            self._open[path] = memory
        return memory

    @contextmanager
    def kept_up(self) -> Iterator[None]:
        """Meanwhile a thread sees to episodes, the fact budget and vectors, so that no call has to wait for them."""
        stop = threading.Event()
        chores = threading.Thread(target=self._keep_up, args=(stop,), name="chores", daemon=True)
        chores.start()
        try:
            yield
        finally:
            stop.set()
            chores.join(SHUTDOWN_SECONDS)  # exiting in the middle of the model's native code would abort

    def _keep_up(self, stop: threading.Event) -> None:
        while not stop.is_set():
            for memory in list(self._open.values()):
                if memory.store.exists and not memory.store.was_removed:
                    with suppress(Refusal):  # busy or read-only: the work stays due
                        _do_chores(memory, stop)
            stop.wait(CHORES_EVERY)


def _do_chores(memory: Memory, stop: threading.Event) -> None:
    memory.episodes.crystallise(pause=BACKGROUND_PAUSE)
    memory.facts.keep_to_budget()
    deadline = time.monotonic() + INDEX_SECONDS
    memory.search.index(stop=lambda: stop.is_set() or time.monotonic() > deadline, background=True)


class _StrictServer(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops an unknown argument in silence, which would lose a reply sent under the wrong name."""
        if name in (*READING, *WRITING):
            known = list(signature(getattr(Tools, name)).parameters)[1:]
            if unknown := arguments.keys() - known:
                raise ToolError(f"{name} has no argument {min(unknown)!r}. It takes: {', '.join(known) or 'none'}.")
        return await super().call_tool(name, arguments, context)


def build(memories: Memories) -> MCPServer:
    server = _StrictServer("bitacorista", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(memories.get)
    for name in (*READING, *WRITING):
        # Nothing here destroys: what an agent forgets, the person can restore.
        hints = ToolAnnotations(read_only_hint=name in READING, destructive_hint=False, open_world_hint=False)
        server.add_tool(_explaining(getattr(tools, name), ToolError), annotations=hints, structured_output=False)

    def resumen() -> str:
        """What was decided, preferred and ruled out."""
        return memories.get().recall.resumen().text

    server.resource(RESUMEN_URI, mime_type="text/plain")(_explaining(resumen, ResourceError))
    return server


def _explaining(call: Callable[..., str], expected: type[Exception]) -> Callable[..., str]:
    """The SDK hides the message of any exception but its own."""

    @wraps(call)
    def explained(**arguments: Any) -> str:
        try:
            return call(**arguments)
        except Refusal as refusal:
            raise expected(str(refusal)) from refusal

    return explained
