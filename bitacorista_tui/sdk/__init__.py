"""The Python SDK: `Client`, and the types that it returns."""

from bitacorista_tui.domain.records import Alert, Entry, Exchange
from bitacorista_tui.memory.chat.context import Context
from bitacorista_tui.memory.episodes.episodes import Episode
from bitacorista_tui.memory.facts.facts import Overlap
from bitacorista_tui.memory.ingest.log import Processed
from bitacorista_tui.sdk.client import Client
from bitacorista_tui.search.hits import Hit

__all__ = ["Alert", "Client", "Context", "Entry", "Episode", "Exchange", "Hit", "Overlap", "Processed"]
