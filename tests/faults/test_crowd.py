"""Sixteen processes write while the console, hooks and the MCP server use the same memory."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

from bitacorista_tui.console.app import ConsoleApp
from bitacorista_tui.memory.facade import Memory

WRITERS, MESSAGES, TURNS = 16, 20, 8
WRITER = f"""
import sys
from bitacorista_tui import Memory
memory = Memory.find()
for i in range({MESSAGES}):
    memory.log.process(f"We decided to use Tool{{sys.argv[1]}}x{{i}}.", "Noted.")
"""


async def python(*arguments, stdin=""):
    process = await asyncio.create_subprocess_exec(sys.executable, *arguments, stdin=asyncio.subprocess.PIPE)
    await process.communicate(stdin.encode())
    assert process.returncode == 0


async def hook(project, name, **fields):
    event = {"hook_event_name": name, "session_id": "chat", "cwd": str(project), **fields}
    await python("-m", "bitacorista_tui", "hook", stdin=json.dumps(event))


async def hooked_chat(project):
    for n in range(TURNS):
        await hook(project, "UserPromptSubmit", prompt=f"hooked {n}")
        await hook(project, "Stop", last_assistant_message=f"Reply {n}.")


async def agent():
    server = StdioServerParameters(command=sys.executable, args=["-m", "bitacorista_tui", "mcp"], env=dict(os.environ))
    async with Client(server) as client:
        for n in range(TURNS):
            assert not (await client.call_tool("chat_ingest", {"user": f"agent {n}", "assistant": "Ok."})).is_error
            assert not (await client.call_tool("chat_context", {"query": "Tool"})).is_error


async def test_nothing_acknowledged_is_lost(project):
    with Memory.find() as memory:
        app = ConsoleApp(memory)
        async with app.run_test():
            writers = (python("-c", WRITER, str(n)) for n in range(WRITERS))
            await asyncio.gather(*writers, hooked_chat(project), agent())
            assert app.is_running
        await hook(project, "SessionStart", source="resume")  # catches up any turn that found the file locked

    with Memory.find() as memory:
        said = [exchange.user for exchange in memory.log.every()]
        assert len(said) == len(set(said)) == WRITERS * MESSAGES + 2 * TURNS
        assert len(memory.entries.matching(estado="FIRME")) == WRITERS * MESSAGES
        assert memory.upkeep.problems() == []
