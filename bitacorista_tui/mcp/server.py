"""The server itself: its tools, its resource and its prompt, and how it learns the client's project."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import signature
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import INVALID_REQUEST, InputRequiredResult, ListRootsRequest, ListRootsResult, Tool, ToolAnnotations

from bitacorista_tui import __version__
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.mcp.memories import Memories
from bitacorista_tui.mcp.names import READING, WRITING
from bitacorista_tui.mcp.tools import Tools

RESUMEN_URI = "bitacorista://resumen"
ROOTS_WAIT = 5  # seconds
INSTRUCTIONS = (
    "This user's memory of earlier conversations. Call chat_context when you start, unless a [Bitacorista] note has"
    " come, and check_proposal before you recommend a tool or approach. What is marked unconfirmed is a guess."
)
HAND_IN = "Do not print the JSON: pass it to the tool distil_answer, then tell the user what that reports."


class _Server(MCPServer):
    def __init__(self, memories: Memories, asks_for_roots: bool) -> None:
        super().__init__("bitacorista", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
        self.memories = memories
        self.asks_for_roots = asks_for_roots

    async def list_tools(self) -> list[Tool]:
        """Some clients send every schema with every request, so each says only what a caller needs."""
        tools, unused = await super().list_tools(), () if self.memories.allowed() else ("namespace",)
        for tool in tools:
            schema = tool.input_schema
            arguments = {name: _brief(about) for name, about in schema["properties"].items() if name not in unused}
            required = {"required": schema["required"]} if "required" in schema else {}
            tool.input_schema = {"type": "object", "properties": arguments, **required}
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops an unknown argument in silence, which would lose a reply sent under the wrong name."""
        if name in (*READING, *WRITING):
            known = list(signature(getattr(Tools, name)).parameters)[1:]
            if unknown := arguments.keys() - known:
                raise ToolError(f"{name} has no argument {min(unknown)!r}. It takes: {', '.join(known) or 'none'}.")
        return await self._find_project(context) or await super().call_tool(name, arguments, context)

    async def read_resource(self, uri: Any, context: Any = None) -> Any:
        return await self._find_project(context) or await super().read_resource(uri, context)

    async def get_prompt(self, name: str, arguments: dict[str, Any] | None = None, context: Any = None) -> Any:
        return await self._find_project(context) or await super().get_prompt(name, arguments, context)

    async def _find_project(self, context: Any) -> InputRequiredResult | None:
        """Asks the client for its roots. From protocol 2026-07-28 that is a result, and the call comes again."""
        offers_roots = context.client_capabilities and context.client_capabilities.roots is not None
        if self.memories.is_settled or not (self.asks_for_roots and offers_roots):
            return None
        answer = (context.input_responses or {}).get("roots")
        if context.session.can_send_request:
            with suppress(MCPError), anyio.move_on_after(ROOTS_WAIT):
                answer = await context.session.send_request(ListRootsRequest(), ListRootsResult)
        elif answer is None:
            return InputRequiredResult(input_requests={"roots": ListRootsRequest()})
        urls = [urlsplit(str(root.uri)) for root in answer.roots] if isinstance(answer, ListRootsResult) else []
        self.memories.settle([url2pathname(url.path) for url in urls])
        return None


def build(memories: Memories, *, asks_for_roots: bool = False) -> MCPServer:
    """Roots are for a server that one client has started. A shared one keeps to the memory that it was given."""
    server, tools = _Server(memories, asks_for_roots), Tools(memories)
    for name in (*READING, *WRITING):
        # Nothing here destroys: what an agent forgets, the person can restore.
        hints = ToolAnnotations(read_only_hint=name in READING, destructive_hint=False, open_world_hint=False)
        server.add_tool(_explaining(getattr(tools, name), ToolError), annotations=hints, structured_output=False)

    def resumen() -> str:
        """What was decided, preferred and ruled out."""
        return memories.get().recall.resumen().text

    def distil() -> str:
        """Have this assistant write the logbook from the conversations not yet distilled."""
        prompt = memories.get().distil.prompt().prompt
        return f"{prompt}\n\n{HAND_IN}" if prompt else f"{OUR_MARK} Tell the user that nothing is left to distil."

    server.resource(RESUMEN_URI, mime_type="text/plain")(_explaining(resumen, ResourceError))
    server.prompt()(_explaining(distil, lambda cause: MCPError(INVALID_REQUEST, cause)))
    return server


def _brief(argument: dict[str, Any]) -> dict[str, Any]:
    """Its first type, with its limits."""
    plain = {**argument.get("anyOf", [{}])[0], **argument}
    return {key: value for key, value in plain.items() if key in ("type", "minimum", "maximum")}


def _explaining(call: Callable[..., str], expected: Callable[[str], Exception]) -> Callable[..., str]:
    """The SDK hides the message of any exception but its own."""

    @wraps(call)
    def explained(**arguments: Any) -> str:
        try:
            return call(**arguments)
        except Refusal as refusal:
            raise expected(str(refusal)) from refusal

    return explained
