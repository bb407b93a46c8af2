"""From what was asked to hits that are ready to show."""

import os
import posixpath
import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.domain.vocabulary import KINDS, Kind, parse_estado, parse_tipo
from bitacorista_tui.search.embedder import Meaning
from bitacorista_tui.search.hits import Hit
from bitacorista_tui.search.indexing import Indexer
from bitacorista_tui.search.query import Query, parse, without_names
from bitacorista_tui.search.ranking import CERTAIN, Ranked
from bitacorista_tui.search.retrieval import Retrieval, Scope
from bitacorista_tui.search.searchable import Searchable
from bitacorista_tui.search.snippets import Highlighter, Snippet
from bitacorista_tui.search.synonyms import with_synonyms
from bitacorista_tui.store.candidates import Filters
from bitacorista_tui.store.keywords import REPLY, USER
from bitacorista_tui.system.wording import t

MOST_HITS = 1000
EPISODE_SECONDS, EPISODE_SECONDS_ALONE = 0.02, 1.0  # for writing those that are due; longer if only they are sought
LAST_CONVERSATIONS = 3
SPEAKERS = {USER: "user", REPLY: "assistant"}
_SIDES = {"user": USER, "usuario": USER, "me": USER, "yo": USER, "assistant": REPLY, "asistente": REPLY, "ai": REPLY}


def filters_of(
    tipo: str | None, estado: str | None, tag: str | None, session: int | None, since: float | None, until: float | None
) -> Filters:
    if since is not None and until is not None and since >= until:
        raise Refusal(t("The search would end before it begins. Make `since` earlier than `until`."))
    states = parse_tipo(tipo) if tipo else None, parse_estado(estado) if estado else None
    return Filters(*states, one_line(tag).lower() if tag else None, session, since, until)


def paths_meant(typed: str, changed: list[str], project: str | None) -> tuple[str, ...]:
    """That very file, if it was changed. Else those that end with it, lie under it, or match it as a glob."""
    path = posixpath.normpath(typed.strip().replace("\\", "/"))
    if project and os.path.isabs(path):
        path = path.removeprefix(project.replace("\\", "/") + "/")
    if path in changed:
        return (path,)
    if os.path.isabs(path) and (endings := [known for known in changed if path.endswith(f"/{known}")]):
        return (max(endings, key=len),)
    wanted = f"/{path.strip('/').lower()}/"
    return tuple(
        known for known in changed if wanted in (place := f"/{known.lower()}/") or fnmatchcase(place, f"*{wanted}")
    )


def scope_of(kinds: Sequence[str] | None, filters: Filters, speaker: str | None) -> Scope:
    """Unless kinds are named, a type, state or tag asks for entries, and a speaker for exchanges."""
    if unknown := set(kinds or ()).difference(KINDS):
        raise Refusal(t("Cannot search in {}. Use one of: {}.", repr(min(unknown)), ", ".join(KINDS)))
    if not speaker:
        return Scope([*map(Kind, kinds or ())] or ([Kind.ENTRY] if filters.about_entries else KINDS), filters)
    if kinds and Kind.EXCHANGE not in kinds:
        raise Refusal(t("Only exchanges have a speaker. Search in exchanges, or leave the speaker out."))
    side = _SIDES.get(fold(speaker).strip())
    return Scope([Kind.EXCHANGE], filters, side, speaker if side is None else None)


class HitFinder:
    def __init__(self, memory: Searchable, indexer: Indexer) -> None:
        self.memory = memory
        self.store = memory.store
        self.indexer = indexer

    def find(self, typed: str, k: int, scope: Scope, keyword: bool, catch_up: bool) -> tuple[list[Hit], str | None]:
        """The hits, and a notice if meaning could not be used in full."""
        if not 1 <= k <= MOST_HITS:
            raise Refusal(t("Ask for between 1 and {} hits.", MOST_HITS))
        now = self.memory.clock()
        query = with_synonyms(parse(typed, now))
        highlighter = Highlighter(query)
        if not query.text:
            return self._shown(self._listed(k, scope) if scope.filters.paths else [], scope, highlighter), None
        if query.asks_recap and Kind.EPISODE in scope.kinds and scope.filters == Filters():
            return self._recap(query, k)
        if Kind.ENTRY in scope.kinds and (named := self._named(query.text)):
            return self._shown(named, scope, highlighter), None
        if Kind.EPISODE in scope.kinds:
            self.memory.episodes.catch_up(EPISODE_SECONDS_ALONE if len(scope.kinds) == 1 else EPISODE_SECONDS)
        retrieval = Retrieval(self.store, query, scope, now)
        meaning, notice = (None, None) if keyword else self._meaning(retrieval, catch_up)
        if list(scope.kinds) == [Kind.EPISODE] and self.memory.episodes.are_due:
            notice = t("Some episodes are not searched, until `bitacorista index` writes them.")
        return self._shown(retrieval.best(k, meaning), scope, highlighter), notice

    def _recap(self, query: Query, k: int) -> tuple[list[Hit], str | None]:
        """The conversations of the time that it names, else the last ones."""
        hits_during = self.memory.episodes.hits_during
        if query.periods and (hits := hits_during(query.periods, k)):
            return hits, None
        hits = [hit._replace(weak=bool(query.periods)) for hit in hits_during([], min(k, LAST_CONVERSATIONS))]
        notice = t("Nothing was said in that time. These are the last conversations.")
        return hits, notice if hits and query.periods else None

    def _named(self, text: str) -> list[Ranked]:
        """The entry whose id is all that was typed."""
        return self._as_found(Kind.ENTRY, [int(text[1:])]) if re.fullmatch("[Ee][0-9]{1,15}", text) else []

    def _listed(self, k: int, scope: Scope) -> list[Ranked]:
        """All that passes the filters: exchanges, then entries, each newest first. Episodes only if asked for."""
        kinds = [kind for kind in (Kind.EXCHANGE, Kind.ENTRY) if kind in scope.kinds] or scope.kinds
        passing = {kind: self.store.candidates.passing(kind, scope.filters, self.memory.clock()) for kind in kinds}
        return [found for kind in kinds for found in self._as_found(kind, passing[kind] or ())][:k]

    def _as_found(self, kind: Kind, numbers: Collection[int]) -> list[Ranked]:
        profiles = self.store.candidates.profiles(kind, numbers, self.memory.clock()).values()
        newest = sorted(profiles, key=lambda profile: (profile.timestamp, profile.number), reverse=True)
        return [Ranked(CERTAIN, profile.number, kind, False, None, profile) for profile in newest]

    def _shown(self, found: list[Ranked], scope: Scope, highlighter: Highlighter) -> list[Hit]:
        return list(filter(None, (self._hit(ranked, scope, highlighter) for ranked in found)))

    def _meaning(self, retrieval: Retrieval, catch_up: bool) -> tuple[Meaning | None, str | None]:
        query, kinds, indexer = retrieval.query, retrieval.scope.kinds, self.indexer
        if not query.terms or query.only_time:
            return None, None
        try:
            meaning = indexer.meaning_of(without_names(query.text, list(retrieval.speakers)), kinds if catch_up else ())
        except Refusal as refusal:
            return None, t("Searching by keyword only. {}", refusal)
        notice = None
        if any(self.store.vectors.count_waiting(kind, at_most=1) for kind in kinds):
            notice = t("Part of this memory is searched by keyword only, until `bitacorista index` embeds it.")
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
        source = self.store.candidates.source(hit.exchange) or hit.source
        foreign = self.store.candidates.is_foreign(hit.exchange) and not (
            hit.estado and hit.entry and hit.entry.confirmed
        )
        return hit._replace(source=source, successor=successor, foreign=foreign)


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
