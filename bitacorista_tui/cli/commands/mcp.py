"""Running the MCP server."""

import os
import threading
import time

from bitacorista_tui.cli.invocation import Invocation, argument, command, flag
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000


@command(
    flag("--http", help="serve Streamable HTTP at /mcp"),
    flag("--sse", help="serve the older SSE transport at /sse"),
    argument("--project", metavar="FOLDER", help="serve this project, wherever the server is started"),
    argument("--port", type=int, metavar="N", help=f"{DEFAULT_PORT} unless given; 0 takes any free one"),
    argument("--host", metavar="ADDRESS", help="any but loopback needs a token in BITACORISTA_MCP_TOKEN"),
    argument("--allow-host", action="append", default=[], metavar="NAME", help="another name for this machine"),
)
def mcp(cli: Invocation) -> None:
    """Run the MCP server, on stdio unless told otherwise. With --namespace it reaches that namespace alone."""
    args, parent = cli.args, os.getppid()
    if args.http and args.sse:
        raise Refusal(t("Choose one of --http and --sse."))
    if not (args.http or args.sse) and (args.port, args.host) != (None, None):
        raise Refusal(t("--port and --host need --http or --sse."))
    from bitacorista_tui.mcp import http, server
    from bitacorista_tui.mcp.memories import Memories

    memories = Memories(args.db, args.namespace, args.project)
    if not (args.http or args.sse):
        threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
        with memories.kept_up():
            server.build(memories, asks_for_roots=True).run()
        return
    host = args.host or LOOPBACK
    with http.listen(host, DEFAULT_PORT if args.port is None else args.port) as listener, memories.kept_up():
        cli.notice(t("Serving {} at {}", memories.name, http.url(listener, sse=args.sse)))
        http.serve(server.build(memories), listener, [host, *args.allow_host], sse=args.sse)


def _exit_with(parent: int) -> None:
    """The end of stdin is not enough: another child of the client may hold the pipe open."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)
