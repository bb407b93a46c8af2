import pytest

from bitacorista_tui.domain.records import Turn


@pytest.fixture
def say(memory):
    """Stores an exchange, in a conversation of its own unless one is named, and returns its number."""

    def say(user, assistant=None, **fields):
        fields.setdefault("conversation", f"chat-{memory.log.count()}")
        return memory.log.record([Turn(user, assistant, **fields)])[0].exchange.n

    return say


@pytest.fixture
def found(memory):
    """The numbers of the exchanges that a query finds, best first."""
    return lambda query, **options: [hit.number for hit in memory.search.find(query, kinds=["exchange"], **options)]
