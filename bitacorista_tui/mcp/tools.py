"""The tools. A docstring here is what the model reads, on every request, so each is one short line."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Ending, Kind, Origin, Voice
from bitacorista_tui.hooks.rulings import for_assistant
from bitacorista_tui.mcp.memories import Memories
from bitacorista_tui.memory.chat.chat import RECENT_TURNS
from bitacorista_tui.memory.chat.context import BRIEF, cited, described
from bitacorista_tui.memory.episodes.episodes import Episode
from bitacorista_tui.memory.facts.facts import DEFAULT_KIND
from bitacorista_tui.search.hits import Hit
from bitacorista_tui.system.times import parse_moment

Limit = Annotated[int, Field(ge=1, le=50)]
Namespace = str | None
NOTHING_FOUND = "Nothing found."


class Tools:
    def __init__(self, memories: Memories) -> None:
        self._memories = memories
        self._memory = memories.get

    def chat_ingest(self, user: str = "", assistant: str = "", namespace: Namespace = None) -> str:
        """Record one turn, in the user's exact words. Warns if the reply goes against what was ruled out."""
        memory = self._memory(namespace)
        exchange, entries, alerts = memory.log.process(user, assistant, voice=Voice.RELAYED)
        done = f"Recorded exchange {exchange.n}."
        if exchange.voice == Voice.OWN:
            done, alerts = "Hooks already record this conversation.", tuple(memory.guard.check(assistant))
        drift = (f"Drift: {for_assistant(memory, alert.entry)}" for alert in alerts)
        return "\n".join([done, *map(described, entries), *drift])

    def chat_context(
        self, query: str = "", turns: Annotated[int, Field(ge=0, le=50)] = RECENT_TURNS, namespace: Namespace = None
    ) -> str:
        """Call first: decisions, what is ruled out, the last episodes, recent turns, and what bears on the query."""
        return self._memory(namespace).chat.context(query, turns, catch_up=False).text or "The memory is empty."

    def memory_store(
        self,
        text: str,
        kind: str = DEFAULT_KIND,
        importance: Annotated[int, Field(ge=1, le=5)] | None = None,
        ttl: str | float | None = None,
        namespace: Namespace = None,
    ) -> str:
        """Store a fact for the user to confirm. kind: fact, preference, decision, discard, note. ttl: 7d, seconds."""
        return described(self._memory(namespace).facts.store(text, kind, importance, ttl or None, Origin.AGENT))

    def memory_search(self, query: str, limit: Limit = 8, kind: str | None = None, namespace: Namespace = None) -> str:
        """Search facts, decisions and discards."""
        return _hits(self._memory(namespace).search.find(query, limit, kinds=[Kind.ENTRY], tipo=kind or None))

    def memory_list(
        self, limit: Limit = 20, kind: str | None = None, since: str | None = None, namespace: Namespace = None
    ) -> str:
        """List the newest facts. since: like 2026-03-01 or 7d."""
        memory = self._memory(namespace)
        moment = parse_moment(since, memory.clock()) if since else None
        found = memory.entries.matching(limit + 1, tipo=kind or None, since=moment)[::-1]
        older = ["(There are older ones.)"] if found[limit:] else []
        return _lines([*map(described, found[:limit]), *older], "No facts.")

    def memory_forget(self, id: str, namespace: Namespace = None) -> str:
        """Hide a fact by its id, such as E007. A confirmed one waits for the user."""
        return _retired(self._memory(namespace).facts.retire(id, Ending.FORGOTTEN, Origin.AGENT))

    def memory_deprecate(self, id: str, namespace: Namespace = None) -> str:
        """Mark a fact as no longer true. It stays searchable."""
        return _retired(self._memory(namespace).facts.retire(id, Ending.DEPRECATED, Origin.AGENT))

    def memory_stats(self, namespace: Namespace = None) -> str:
        """Count what the memory holds."""
        memory = self._memory(namespace)
        stats = memory.entries.stats()
        counts = {"entries": stats.entries, **stats.by_estado, "exchanges": stats.exchanges, **memory.chat.tiers()}
        return f"{inert(memory.name)}: " + ", ".join(f"{name} {count}" for name, count in counts.items())

    def episodes_search(self, query: str, limit: Limit = 3, namespace: Namespace = None) -> str:
        """Search the summaries of past sessions."""
        return _episodes(self._memory(namespace).episodes.search(query, limit), NOTHING_FOUND, BRIEF)

    def episodes_latest(self, limit: Limit = 1, namespace: Namespace = None) -> str:
        """The last sessions: what was done, decided and left open."""
        return _episodes(self._memory(namespace).episodes.latest(limit), "No session has finished yet.")

    def session_checkpoint(self, namespace: Namespace = None) -> str:
        """Close the session and summarise it as an episode."""
        episodes = self._memory(namespace).episodes
        return _episodes(filter(None, [episodes.checkpoint()]), "Nothing has been said yet.")

    def archive_search(self, query: str, limit: Limit = 8, namespace: Namespace = None) -> str:
        """Search every turn ever said, however old."""
        return _hits(self._memory(namespace).search.find(query, limit, kinds=[Kind.EXCHANGE]))

    def namespace_list(self) -> str:
        """List the named memories that `namespace` can choose."""
        return _lines(map(inert, self._memories.allowed_namespaces()), "The user has allowed no namespace.")

    def check_proposal(self, proposal: str, namespace: Namespace = None) -> str:
        """Call before proposing a tool or approach: was it ruled out, and why?"""
        memory = self._memory(namespace)
        if not memory.exists:
            return f"Nothing was checked: {inert(memory.name)} has no memory yet."
        entries = [*memory.guard.named_in(proposal), *(alert.entry for alert in memory.guard.check(proposal))]
        rulings = sorted(map(memory.entries.ruling, entries), key=lambda ruling: ruling.confirmed)
        firmest = {ruling.entry.subject_key: ruling for ruling in rulings}
        return _lines((for_assistant(memory, ruling.entry) for ruling in firmest.values()), "No objection on record.")

    def distil_answer(self, answer: str) -> str:
        """Only when the distil prompt asks: hand in its JSON."""
        return "\n".join(self._memory().distil.answer(answer).lines())


def _lines(lines: Iterable[str], empty: str) -> str:
    return "\n".join(lines) or empty


def _hits(hits: list[Hit]) -> str:
    """What came with a clone reaches no assistant until the person trusts it."""
    return _lines((cited(hit) for hit in hits if not hit.foreign), NOTHING_FOUND)


def _episodes(episodes: Iterable[Episode], empty: str, most: int | None = None) -> str:
    return _lines((inert(line) for episode in episodes for line in episode.lines(most)), empty)


def _retired(entry: Entry) -> str:
    if not entry.ending:
        return f"The user confirmed {entry.id}, so it still holds. Your request waits for their review."
    return f"{entry.id} is {entry.ending}. The user can undo that with `bitacorista restore {entry.id}`."
