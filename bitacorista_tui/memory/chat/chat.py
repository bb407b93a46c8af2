"""Chat with a memory: the context for a model, answers from memory alone, and replies from the optional LLM."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Exchange, Turn
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.system.times import DAY

if TYPE_CHECKING:
    from bitacorista_tui.memory.chat.context import Context
    from bitacorista_tui.memory.chat.reply import Reply
    from bitacorista_tui.memory.episodes.episodes import Episode
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.ingest.log import Processed
    from bitacorista_tui.search.hits import Hit

COLD_AFTER = 30 * DAY
RECENT_TURNS = 10
RELATED = 6
LATEST_EPISODES = 2
RECAP_EPISODES = 5
LONGEST_QUERY = 1000  # characters of a message that are searched for


class Recollection(NamedTuple):
    """What the memory has on a question: hits on its subject or, if it asks what has been going on, a recap."""

    hits: list[Hit]
    episodes: list[Episode]
    turns: list[Exchange]


class Chat:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    @property
    def has_llm(self) -> bool:
        return bool(self.memory.settings.llm_provider)

    @property
    def enriches(self) -> bool:
        """Whether the LLM also polishes episodes, words consolidations and proposes facts."""
        return self.has_llm and self.memory.settings.llm_enrich

    def require_llm(self) -> None:
        if not self.has_llm:
            raise Refusal("No LLM is chosen. `bitacorista setup` chooses one; `bitacorista ask` works without.")

    def ingest(self, user: str | None, assistant: str | None, client: str) -> Processed:
        """Records a program's turn. Like any captured turn, it is not a step for the person's `undo`."""
        from bitacorista_tui.memory.ingest.log import Processed

        if not f"{user or ''}{assistant or ''}".strip():
            raise Refusal("There is nothing to record: the message is empty.")
        (recorded,) = self.memory.log.record([Turn(user, assistant, client=client)])
        assert recorded.exchange
        return Processed(recorded.exchange, self.memory.entries.many(recorded.entries), recorded.alerts)

    def recent(self, n: int = RECENT_TURNS) -> list[Exchange]:
        """The last turns that have not gone cold, oldest first."""
        if n < 0:
            raise Refusal(f"The number of turns cannot be {n}.")
        turns = self.memory.store.exchanges.latest(n, self.memory.clock() - COLD_AFTER) if n else []
        return [turn for turn in turns if not turn.rewound]

    def tiers(self) -> dict[str, int]:
        """How much each tier holds, beyond the counts of entries and exchanges."""
        cold = self.memory.store.exchanges.count(before=self.memory.clock() - COLD_AFTER)
        facts = self.memory.facts.count() - len(self.memory.facts.expired())
        return {"cold_exchanges": cold, "episodes": self.memory.episodes.count(), "facts": facts}

    def context(
        self,
        query: str | None = None,
        turns: int = RECENT_TURNS,
        *,
        answering: int | None = None,
        catch_up: bool = True,
    ) -> Context:
        """All three tiers. `answering` is the exchange that the query came in, which is no memory yet.

        A caller that embeds in the background can spare the search its `catch_up`.
        """
        from bitacorista_tui.memory.chat.context import Context

        resumen, recent = self.memory.recall.resumen(), self.recent(turns + bool(answering))
        given = {(Kind.EXCHANGE, turn.n) for turn in recent} | {(Kind.ENTRY, e.number) for e in resumen.entries}
        found = self.recollect(query, RELATED + 1, catch_up) if query and query.strip() else Recollection([], [], [])
        episodes = found.episodes or self.memory.episodes.latest(LATEST_EPISODES)
        given |= {(Kind.EPISODE, episode.number) for episode in episodes}
        related = [hit for hit in found.hits if not hit.weak and (hit.kind, hit.number) not in given]
        return Context(resumen.text, related[:RELATED], episodes, [turn for turn in recent if turn.n != answering])

    def recollect(self, question: str, k: int = RELATED, catch_up: bool = True) -> Recollection:
        """Stores nothing, and needs no LLM."""
        from bitacorista_tui.memory import cues

        if not (question := question.strip()[:LONGEST_QUERY]):
            raise Refusal("There is nothing to ask: the question is empty.")
        if cues.pattern("recap").search(fold(question)):
            return self._recap(question)
        return Recollection(self.memory.search.find(question, k, catch_up=catch_up), [], [])

    def send(self, text: str) -> Reply:
        """Stores the user's message first, so that it is kept whatever becomes of the reply."""
        from bitacorista_tui.memory.chat.reply import Reply

        self.require_llm()
        return Reply(self.memory, self.memory.log.process(text))

    def _recap(self, question: str) -> Recollection:
        """The episodes of the time that it names, else the latest; and the turns that no episode covers yet."""
        from bitacorista_tui.search.periods import find_periods

        periods, _ = find_periods(re.findall(r"\w+", fold(question)), self.memory.clock())

        def is_wanted(timestamp: float) -> bool:
            return not periods or any(start <= timestamp < end for start, end in periods)

        newest = (
            self.memory.episodes.latest(since=min(periods)[0])
            if periods
            else self.memory.episodes.latest(LATEST_EPISODES)
        )
        episodes = [episode for episode in newest if is_wanted(episode.timestamp)][:RECAP_EPISODES]
        is_done = self.memory.store.episodes.is_done
        turns = [turn for turn in self.recent() if is_wanted(turn.timestamp) and not is_done(turn.session)]
        return Recollection([], episodes, turns)
