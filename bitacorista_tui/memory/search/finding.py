"""From what was asked to hits that are ready to show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.domain.vocabulary import KINDS, Estado, Kind, Tipo, parse_estado, parse_tipo
from bitacorista_tui.memory.search.wording import with_synonyms
from bitacorista_tui.search.embedder import Meaning
from bitacorista_tui.search.hits import Hit
from bitacorista_tui.search.query import parse, without_names
from bitacorista_tui.search.ranking import Ranked
from bitacorista_tui.search.retrieval import Retrieval, Scope
from bitacorista_tui.search.snippets import Highlighter, Snippet
from bitacorista_tui.store.candidates import Filters
from bitacorista_tui.store.keywords import REPLY, USER

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.search.indexing import Indexer

MOST_HITS = 1000
EPISODE_SECONDS = 0.02
SPEAKERS = {USER: "user", REPLY: "assistant"}
_SIDES = {"user": USER, "usuario": USER, "me": USER, "yo": USER, "assistant": REPLY, "asistente": REPLY, "ai": REPLY}


def filters_of(
    tipo: Tipo | None,
    estado: Estado | None,
    tag: str | None,
    session: int | None,
    since: float | None,
    until: float | None,
) -> Filters:
    if since is not None and until is not None and since >= until:
        raise Refusal("The search would end before it begins. Make `since` earlier than `until`.")
    tipo, estado = parse_tipo(tipo) if tipo else None, parse_estado(estado) if estado else None
    return Filters(tipo, estado, one_line(tag).lower() if tag else None, session, since, until)


def scope_of(kinds: Sequence[str] | None, filters: Filters, speaker: str | None) -> Scope:
    """Unless kinds are named, a type, state or tag asks for entries, and a speaker for exchanges."""
    if unknown := set(kinds or ()).difference(KINDS):
        raise Refusal(f"Cannot search in {min(unknown)!r}. Use one of: {', '.join(KINDS)}.")
    if not speaker:
        return Scope(kinds or ([Kind.ENTRY] if filters.about_entries else KINDS), filters)
    if kinds and Kind.EXCHANGE not in kinds:
        raise Refusal("Only exchanges have a speaker. Search in exchanges, or leave the speaker out.")
    side = _SIDES.get(fold(speaker).strip())
    return Scope([Kind.EXCHANGE], filters, side, speaker if side is None else None)


class Finder:
    def __init__(self, memory: Memory, indexer: Callable[[], Indexer]) -> None:
        self.memory = memory
        self.store = memory.store
        self._indexer = indexer

    def find(self, typed: str, k: int, scope: Scope, keyword: bool, catch_up: bool) -> tuple[list[Hit], str | None]:
        """The hits, and a notice if meaning could not be used in full."""
        if not 1 <= k <= MOST_HITS:
            raise Refusal(f"Ask for between 1 and {MOST_HITS:,} hits.")
        now = self.memory.clock()
        query = with_synonyms(parse(typed, now))
        if not query.text:
            return [], None
        if Kind.EPISODE in scope.kinds:
            self.memory.episodes.catch_up(None if len(scope.kinds) == 1 else EPISODE_SECONDS)
        retrieval = Retrieval(self.store, query, scope, now)
        meaning, notice = (None, None) if keyword else self._meaning(retrieval, catch_up)
        highlighter = Highlighter(query)
        hits = (self._hit(ranked, scope, highlighter) for ranked in retrieval.best(k, meaning))
        return [hit for hit in hits if hit], notice

    def _meaning(self, retrieval: Retrieval, catch_up: bool) -> tuple[Meaning | None, str | None]:
        query, kinds, indexer = retrieval.query, retrieval.scope.kinds, self._indexer()
        if not query.terms or query.only_time:
            return None, None
        try:
            meaning = indexer.meaning_of(without_names(query.text, list(retrieval.speakers)), kinds if catch_up else ())
        except Refusal as refusal:
            return None, f"Searching by keyword only. {refusal}"
        notice = None
        if any(self.store.vectors.count_waiting(kind, at_most=1) for kind in kinds):
            notice = "Part of this memory is searched by keyword only, until `bitacorista index` embeds it."
        return meaning, notice

    def _hit(self, ranked: Ranked, scope: Scope, highlighter: Highlighter) -> Hit | None:
        """None if another process has just deleted it."""
        texts = self.store.candidates.texts(ranked.kind, ranked.number)
        if not any(texts):
            return None
        side, snippet = _best_snippet(ranked, texts, scope.side, highlighter)
        text = "\n\n".join(filter(None, texts)) if ranked.kind == Kind.EXCHANGE else texts[0] or ""
        profile = ranked.profile
        hit = Hit(
            ranked.kind, ranked.number, text, snippet.line, snippet.marks, ranked.score, ranked.weak, profile.timestamp
        )
        hit = hit._replace(session=profile.session, similarity=ranked.nearness.similarity if ranked.nearness else None)
        if ranked.kind == Kind.EXCHANGE:
            entry = self.store.candidates.fallen_decision(ranked.number)
            hit = hit._replace(
                exchange=ranked.number, speaker=SPEAKERS[side], rewound=not profile.in_force, entry=entry
            )
        elif ranked.kind == Kind.EPISODE:
            hit = hit._replace(exchange=self.store.candidates.first_exchange(ranked.number))
        elif entry := self.store.entries.get(ranked.number):
            hit = hit._replace(exchange=entry.exchange, entry=entry, source=entry.origin)
        else:
            return None
        successor = self.store.entries.get(hit.entry.successor) if hit.entry and hit.entry.successor else None
        return hit._replace(source=self.store.candidates.source(hit.exchange) or hit.source, successor=successor)


def _best_snippet(
    ranked: Ranked, texts: tuple[str | None, ...], only: int | None, highlighter: Highlighter
) -> tuple[int, Snippet]:
    """From the text that shows most of the query's words, else from the passage nearest in meaning."""
    near = ranked.nearness if ranked.kind != Kind.ENTRY else None
    snippets = [
        (side, highlighter.snippet(text, near.start if near and near.side == side else 0))
        for side, text in enumerate(texts)
        if text and only in (None, side)
    ]
    return max(snippets, key=lambda found: (found[1].matches, near is not None and near.side == found[0]))
