import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ListRootsResult, Root

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.hooks.main import answer
from bitacorista_tui.mcp.http import TOKEN_VARIABLE, listen
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import settings

COMMAND = [sys.executable, "-m", "bitacorista_tui", "mcp"]
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
INITIALIZE = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}


@contextmanager
def serving(transport, *arguments):
    command = [*COMMAND, f"--{transport}", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            yield url
        finally:
            server.kill()


@asynccontextmanager
async def connected(transport, *arguments):
    if transport == "stdio":
        server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *arguments], env=dict(os.environ))
        async with Client(server) as client:
            yield client
        return
    with serving(transport, *arguments) as url:
        async with Client(sse_client(url) if transport == "sse" else url) as client:
            yield client


@pytest.mark.parametrize("transport", ["stdio", "sse", "http"])
async def test_every_tool_through_the_real_client(transport):
    with Memory("sesion.db") as cloned:
        cloned.facts.store("This came with a clone")
    called = set()

    async with connected(transport) as client:

        async def call(name, fails=False, **arguments):
            called.add(name)
            result = await client.call_tool(name, arguments)
            assert result.is_error == fails, result
            return result.content[0].text

        assert await call("chat_context") == "The memory is empty."
        assert "Nothing was checked" in await call("check_proposal", proposal="react")
        noted = await call("chat_ingest", user="Plan the shop. We decided to use Vue. Drop React, too complex.")
        assert noted.count("unconfirmed") == 2
        with Memory.find(unattended=True) as memory:
            (discard,) = memory.entries.ruled_out()
            memory.review.confirm(discard.id)
        assert "still holds" in await call("memory_forget", id=discard.id)
        assert "Drift: React" in await call("chat_ingest", user="And forms?", assistant="I recommend using React.")
        assert "too complex" in await call("check_proposal", proposal="react")
        assert "No objection" in await call("check_proposal", proposal="Use Vue")

        stored = await call("memory_store", text="Invoices go out on Mondays", importance=4, ttl="7d")
        assert "unconfirmed, by an agent" in stored
        id = stored[1:5]
        assert id in await call("memory_search", query="invoices")
        assert f"restore {id}" in await call("memory_forget", id=id)
        assert id not in await call("memory_list")
        with Memory.find(unattended=True) as memory:
            memory.review.revive(id)
        assert "deprecated" in await call("memory_deprecate", id=id)
        assert "obsolete" in await call("memory_list", limit=1)

        assert "Plan the shop" in await call("session_checkpoint")
        assert await call("episodes_search", query="shop") == await call("episodes_latest")
        assert "exchange 2" in await call("archive_search", query="forms")
        assert "episodes 1" in await call("memory_stats")
        context = await call("chat_context", query="shop")
        assert all(tier in context for tier in ("too complex", "Episode 1", "And forms?"))
        assert "too complex" in (await client.read_resource("bitacorista://resumen")).contents[0].text

        with Memory.find(unattended=True) as memory:
            memory.log.process("Mugs are sold in pairs.")
        prompt = (await client.get_prompt("distil")).messages[0].content.text
        assert "Mugs are sold" in prompt and "distil_answer" in prompt
        assert "Plan the shop" not in prompt  # only an agent says that the person said it
        await call("distil_answer", answer='{"facts": []}')
        assert "nothing is left" in (await client.get_prompt("distil")).messages[0].content.text

        assert "not open to agents" in await call("memory_list", fails=True, namespace="other")
        assert "namespace" not in str([tool.input_schema for tool in (await client.list_tools()).tools])
        with Memory.find(namespace="private") as private:
            private.facts.store("Not for agents")
        settings.save(agent_namespaces="Other")
        await call("memory_store", text="Elsewhere", namespace="other")
        assert await call("namespace_list") == "other"
        assert await call("memory_search", query="elsewhere") == "Nothing found."
        assert "cannot name" in await call("memory_list", fails=True, namespace="../other")
        assert "no entry E099" in await call("memory_forget", fails=True, id="E099")
        assert "empty" in await call("chat_ingest", fails=True)
        assert "assistant" in await call("chat_ingest", fails=True, user="Hello", response="It would be lost")
        assert "until" in await call("memory_store", text="Staging is frozen", ttl=3600)

        tools = (await client.list_tools()).tools
        assert called == {tool.name for tool in tools}
        assert max(len(tool.description) for tool in tools) < 120


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_started_in_the_home_folder_it_has_the_clients_root_or_says_so(home, project, mode):
    with Memory.find() as memory:
        memory.log.process("Drop React, too complex.")

    async def roots(context):
        return ListRootsResult(roots=[Root(uri=project.as_uri())])

    async def check(*arguments, **options):
        server = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], *arguments], env=dict(os.environ), cwd=home
        )
        async with Client(server, mode=mode, **options) as client:
            return (await client.call_tool("check_proposal", {"proposal": "React"})).content[0].text

    assert "no project" in await check("--project", "${workspaceFolder}")
    assert "too complex" in await check(list_roots_callback=roots)
    assert "too complex" in await check("--project", str(project))


async def test_a_turn_that_hooks_hear_is_not_stored_again():
    answer({"hook_event_name": "UserPromptSubmit", "session_id": "1", "prompt": "We decided to use Vue."})
    async with connected("stdio") as client:
        await client.call_tool("chat_ingest", {"user": "We decided to use Vue.", "assistant": "Good."})
    answer({"hook_event_name": "Stop", "session_id": "1", "last_assistant_message": "Good."})
    with Memory.find() as memory:
        assert [(e.user, e.assistant, e.voice) for e in memory.log.every()] == [
            ("We decided to use Vue.", "Good.", "own")
        ]


async def test_a_token_host_and_origin_are_checked_and_a_namespace_confines(monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, "opensesame")
    token = {"Authorization": "Bearer opensesame"}
    with serving("http", "--namespace", "shop", "--allow-host", "shop.test") as url:
        async with httpx2.AsyncClient(headers=token, trust_env=False) as http:

            async def status(**headers):
                accepted = {"Accept": "application/json, text/event-stream"}
                return (await http.post(url, json=INITIALIZE, headers=accepted | headers)).status_code

            assert await status(Authorization="") == await status(Authorization="Bearer wrong") == 401
            assert await status(Host="other.test") == 421
            assert await status(Origin="http://other.test") == await status(Origin="null") == 403
            assert await status(Host="shop.test", Origin="http://localhost:3000") == 200
            async with Client(streamable_http_client(url, http_client=http)) as client:
                assert not (await client.call_tool("memory_list", {"namespace": "Shop"})).is_error
                assert (await client.call_tool("memory_list", {"namespace": "other"})).is_error


def test_sse_is_behind_the_same_gate():
    with serving("sse") as url:
        assert httpx2.get(url, headers={"Host": "other.test"}, trust_env=False).status_code == 421
        assert httpx2.get(url, headers={"Origin": "http://other.test"}, trust_env=False).status_code == 403


def test_where_it_will_not_listen():
    with pytest.raises(Refusal, match=TOKEN_VARIABLE):
        listen("0.0.0.0", 0)
    with listen("127.0.0.1", 0) as taken, pytest.raises(Refusal, match="--port"):
        listen("127.0.0.1", taken.getsockname()[1])


def test_with_no_model_stdout_is_only_json_and_it_ends_with_stdin():
    search = {"name": "memory_search", "arguments": {"query": "tea"}}
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for request in (INITIALIZE, {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": search}):
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        assert server.communicate(timeout=60)[0] == ""
    assert server.returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="a Windows process keeps its parent's id")
def test_it_exits_with_its_parent_though_stdin_stays_open():
    launcher = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])", *COMMAND]
    with subprocess.Popen(launcher, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parent:
        print(json.dumps(INITIALIZE), file=parent.stdin, flush=True)
        parent.stdout.readline()
        parent.kill()
        assert parent.stdout.read() == ""
