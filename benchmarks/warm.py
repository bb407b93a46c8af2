"""The SDK and the MCP server, in a process that stays up. Prints JSON: python -m benchmarks.warm"""

import asyncio
import json
import os
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

from mcp import Client as McpClient
from mcp import StdioServerParameters

from benchmarks.commands import PROGRAM, REPLY
from benchmarks.timing import Cost, message, query, warm
from bitacorista_tui import Client, Memory

RUNS = 30
TOOLS: dict[str, Callable[[int], dict[str, Any]]] = {
    "chat_ingest": lambda n: {"user": message(200 + n), "assistant": REPLY},
    "chat_context": lambda n: {"query": query(n)},
    "memory_search": lambda n: {"query": query(n)},
    "archive_search": lambda n: {"query": query(n)},
    "episodes_search": lambda n: {"query": query(n)},
    "memory_store": lambda n: {"text": f"Ledger {n} closes on Fridays"},
    "memory_list": lambda n: {},
    "memory_stats": lambda n: {},
    "check_proposal": lambda n: {"proposal": REPLY},
}


def sdk() -> Iterator[tuple[str, Cost]]:
    client, memory = Client(), Memory.find()
    memory.search.index()
    yield "search everything", warm(lambda n: memory.search.find(query(n)))
    yield "memory.search", warm(lambda n: client.memory.search(query(n)))
    yield "episodes.search", warm(lambda n: client.episodes.search(query(n)))
    yield "chat.get_recent_turns", warm(lambda n: client.chat.get_recent_turns())
    yield "resumen", warm(lambda n: memory.recall.resumen())
    yield "chat.ingest", warm(lambda n: client.chat.ingest(message(100 + n), REPLY))
    yield "memory.store", warm(lambda n: client.memory.store(f"Invoice {n} is due in March"))


async def mcp() -> list[tuple[str, Cost]]:
    costs = []
    async with McpClient(StdioServerParameters(command=str(PROGRAM), args=["mcp"], env=dict(os.environ))) as client:
        for tool, arguments in TOOLS.items():
            times = []
            for attempt in range(RUNS):
                started = time.perf_counter()
                answer = await client.call_tool(tool, arguments(attempt))
                times.append(1000 * (time.perf_counter() - started))
                assert not answer.is_error, answer
            costs.append((tool, Cost(statistics.median(times))))
    return costs


if __name__ == "__main__":
    print(json.dumps({"SDK": list(sdk()), "MCP": asyncio.run(mcp())}))
