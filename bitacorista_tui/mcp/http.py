"""The HTTP transports, behind a gate that checks Host, Origin and the token."""

import os
import secrets
import socket
from collections.abc import Sequence

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.hosts import is_loopback
from bitacorista_tui.system.wording import t

TOKEN_VARIABLE = "BITACORISTA_MCP_TOKEN"
SHUTDOWN_SECONDS = 2  # event streams never end by themselves


class Gate:
    """A web page can make a browser call this port; it cannot choose the Host and Origin that the browser sends."""

    def __init__(self, app: ASGIApp, hosts: Sequence[str]) -> None:
        self.app = app
        self.hosts = ["localhost", "127.0.0.1", "::1", *hosts]
        self.token = _token()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        dialled = request.scope["server"][0]  # on 0.0.0.0, whichever of this machine's addresses the client used
        places = [_in_url(host) + port for host in (*self.hosts, dialled) for port in ("", ":*")]
        origins = [f"{scheme}://{place}" for scheme in ("http", "https") for place in places]
        checks = TransportSecurityMiddleware(TransportSecuritySettings(allowed_hosts=places, allowed_origins=origins))
        if refusal := await checks.validate_request(request):
            return refusal
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if self.token and not (scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), self.token)):
            return Response("Send the token as `Authorization: Bearer TOKEN`.", 401, {"WWW-Authenticate": "Bearer"})
        return None


def listen(host: str, port: int) -> socket.socket:
    if not (is_loopback(host) or _token()):
        raise Refusal(t("Other machines could reach {}, so it needs a token. Set {}.", host, TOKEN_VARIABLE))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = t("Cannot listen on {} port {}: {}. Choose another --port or --host.", host, port, error)
        raise Refusal(cause) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener


def url(listener: socket.socket, *, sse: bool) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{_in_url(host)}:{port}/{'sse' if sse else 'mcp'}"


def serve(server: MCPServer, listener: socket.socket, hosts: Sequence[str], *, sse: bool) -> None:
    """`hosts` are further names by which clients may call this machine."""
    left_to_the_gate = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    if sse:
        app = server.sse_app(transport_security=left_to_the_gate)
    else:
        app = server.streamable_http_app(transport_security=left_to_the_gate, json_response=True)
    config = uvicorn.Config(
        Gate(app, hosts), log_level="warning", ws="none", timeout_graceful_shutdown=SHUTDOWN_SECONDS
    )
    uvicorn.Server(config).run([listener])


def _token() -> bytes:
    return os.environ.get(TOKEN_VARIABLE, "").strip().encode()


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
