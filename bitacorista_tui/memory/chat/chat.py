"""Chat with a memory: the context for a model, answers from memory alone, and replies from the optional LLM."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Exchange, Turn
from bitacorista_tui.domain.vocabulary import Kind, Voice
from bitacorista_tui.system.times import DAY
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.chat.context import Context
    from bitacorista_tui.memory.chat.reply import ChatReply
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.ingest.log import Processed
    from bitacorista_tui.search.hits import Hit

COLD_AFTER = 30 * DAY
RECENT_TURNS = 10
RELATED = 6
LATEST_EPISODES = 2
LONGEST_QUERY = 1000  # characters of a message that are searched for


class Chat:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    @property
    def has_llm(self) -> bool:
        return bool(self.memory.settings.llm_provider)

    def require_llm(self) -> None:
        if not self.has_llm:
            raise Refusal(t("No LLM is chosen. `bitacorista setup` chooses one; `bitacorista ask` works without."))

    def ingest(self, user: str | None, assistant: str | None, client: str) -> Processed:
        """Records a program's turn. Like any captured turn, it is not a step for the person's `undo`."""
        from bitacorista_tui.memory.ingest.log import Processed

        if not f"{user or ''}{assistant or ''}".strip():
            raise Refusal(t("There is nothing to record: the message is empty."))
        (recorded,) = self.memory.log.record([Turn(user, assistant, client=client)])
        assert recorded.exchange
        return Processed(recorded.exchange, self.memory.entries.many(recorded.entries), recorded.alerts)

    def recent(self, n: int = RECENT_TURNS) -> list[Exchange]:
        """The last turns that have not gone cold, oldest first."""
        if n < 0:
            raise Refusal(t("The number of turns cannot be {}.", n))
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

        resumen = self.memory.recall.resumen()
        recent = [turn for turn in self.recent(turns + bool(answering)) if turn.voice != Voice.FOREIGN]
        episodes = self.memory.episodes.latest(LATEST_EPISODES)
        given = {(Kind.EXCHANGE, turn.n) for turn in recent} | {(Kind.ENTRY, e.number) for e in resumen.entries}
        given |= {(Kind.EPISODE, episode.number) for episode in episodes}
        found = self.recollect(query, RELATED + 1, catch_up) if query and query.strip() else []
        related = [hit for hit in found if not (hit.weak or hit.foreign or (hit.kind, hit.number) in given)]
        if self.memory.settings.confirmed_only:
            related, episodes = [hit for hit in related if hit.estado and hit.entry and hit.entry.confirmed], []
        return Context(resumen.text, related[:RELATED], episodes, [turn for turn in recent if turn.n != answering])

    def recollect(self, question: str, k: int = RELATED, catch_up: bool = True) -> list[Hit]:
        """What the memory has on a question. It stores nothing, and needs no LLM."""
        if not (question := question.strip()[:LONGEST_QUERY]):
            raise Refusal(t("There is nothing to ask: the question is empty."))
        return self.memory.search.find(question, k, catch_up=catch_up)

    def send(self, text: str) -> ChatReply:
        """Stores the user's message first, so that it is kept whatever becomes of the reply."""
        from bitacorista_tui.memory.chat.reply import ChatReply

        self.require_llm()
        return ChatReply(self.memory, self.memory.log.process(text))
