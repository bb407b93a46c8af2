import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bitacorista_tui import Client, Memory, Refusal
from bitacorista_tui.memory import locate, namespaces


@pytest.fixture
def client():
    with Client(namespace="shop") as client:
        yield client


def test_the_three_tiers(client):
    fact = client.memory.store("Answers in bullet points", kind="preference", importance=3, ttl=timedelta(days=1))
    assert [hit.id for hit in client.memory.search("bullet points")] == [fact.id]
    assert client.chat.ingest("Plan the checkout. Drop React, too complex.", "Understood.").entries
    assert client.chat.ingest("And the form?", "I recommend using React.").alerts
    assert [turn.user for turn in client.chat.get_recent_turns(n=1)] == ["And the form?"]
    episode = client.episodes.crystallize()
    assert client.episodes.search("checkout") == client.episodes.latest() == [episode]
    assert "too complex" in client.chat.context("form").text


def test_a_namespace_reads_as_empty_until_written_and_shares_nothing(client):
    client.memory.store("The shop sells tea")
    with Client(namespace="other") as other:
        assert other.memory.search("tea") == other.chat.get_recent_turns() == other.episodes.search("tea") == []
        assert other.memory.prune() == other.memory.consolidate() == [] and other.episodes.crystallize() is None
    assert locate.namespaces() == ["shop"]


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", "", "..", "nul", "a\0"])
def test_a_name_cannot_leave_the_data_folder(name):
    with pytest.raises(Refusal):
        Client(namespace=name)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not remove an open file")
def test_a_client_outlives_the_removal_of_its_namespace(client):
    client.memory.store("Before")
    namespaces.remove("shop")
    assert client.memory.list() == []
    client.memory.store("After")
    with Client(namespace="shop") as other:
        assert [entry.resumen for entry in other.memory.list()] == ["After"]


def test_threads_share_one_client(client):
    def work(n):
        client.chat.ingest(f"Message {n}", "Reply")
        client.memory.store(f"Service {n} is up")
        assert client.memory.search(f"service {n}") and client.chat.context("service").turns
        if n % 10 == 0:
            client.episodes.crystallize()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(40)))
    client.episodes.crystallize()
    assert (
        len(client.memory.list(kind="fact")) == sum(episode.exchanges for episode in client.episodes.latest(50)) == 40
    )


async def test_every_write_has_an_async_twin(client):
    fact = await client.memory.astore("Logs go to Loki", by_agent=True)
    assert fact.estado == "INFERIDO"
    assert (await client.memory.aforget(fact.id)).ending == "forgotten"
    assert await client.memory.arestore(fact.id) == fact
    assert (await client.memory.adeprecate(fact.id)).estado == "OBSOLETO"
    assert await client.memory.aundo() == [fact]
    assert await client.memory.aprune() == await client.memory.aconsolidate() == []
    await client.chat.aingest("Plan the checkout", "Yes")
    assert (await client.episodes.acrystallize()).title == "Plan the checkout"


async def test_the_loop_runs_while_a_write_waits_for_the_lock(client):
    with Memory.find(namespace="shop") as other, other.store.write():
        waiting = asyncio.ensure_future(client.memory.astore("Logs go to Loki"))
        await asyncio.sleep(0.05)
        assert not waiting.done()
    assert (await waiting).id == "E001"
