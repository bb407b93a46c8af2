"""Gathers a few dozen candidates of each kind, by word and by meaning, and has them ranked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.language import terms as words
from bitacorista_tui.search import ranking
from bitacorista_tui.search.embedder import Meaning
from bitacorista_tui.search.query import Query, Term
from bitacorista_tui.search.ranking import Match, Ranked, Ranker, Signals
from bitacorista_tui.store.candidates import Filters
from bitacorista_tui.store.keywords import REPLY, USER, Sides
from bitacorista_tui.store.vectors import Nearness

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

CANDIDATES = {Kind.ENTRY: 20, Kind.EXCHANGE: 40, Kind.EPISODE: 5}  # by word, and again by meaning
WITH_NEIGHBOURS = 10  # so many of the best of each also bring in the exchanges around them
RAREST_TERMS = 12  # a longer query is searched by these
CONTENDERS = 1000  # once rarer terms have found so many items, commoner ones bring in no more
SCARCE = 5  # a word found in fewer items also finds the words that begin with it
SPEAKS_OFTEN, SHARE_OF_A_SPEAKER = 3, 0.05  # fewer messages are a heading, such as "Error: ..."


class Scope(NamedTuple):
    kinds: Sequence[Kind]
    filters: Filters
    side: int | None = None  # only the user's messages, or only replies; these two are for exchanges alone
    speaker: str | None = None  # only messages that open with this name


class Retrieval:
    """One query's run."""

    def __init__(self, store: Store, query: Query, scope: Scope, now: float) -> None:
        self.store = store
        self.query = query
        self.scope = scope
        self.now = now
        self.speakers = self._named_speakers()

    def best(self, k: int, meaning: Meaning | None) -> list[Ranked]:
        terms = [Term(())] if self.query.only_time else self._terms()
        found = [{kind: self._match(kind, term) for kind in self.scope.kinds} for term in terms]
        counts = [sum(len(match.holders) for match in by_kind.values()) for by_kind in found]
        items = sum(map(self.store.candidates.last_number, self.scope.kinds))
        weights = [term.emphasis * ranking.rarity(count, items) for term, count in zip(terms, counts, strict=True)]
        found_weight = sum(weight for weight, count in zip(weights, counts, strict=True) if count)
        ranker = Ranker(weights, found_weight, meaning.scale if meaning else None, self.now)
        ranked = []
        for kind in self.scope.kinds:
            matches = [by_kind[kind]._replace(weight=weight) for weight, by_kind in zip(weights, found, strict=True)]
            required = [match for match, term in zip(matches, terms, strict=True) if term.required]
            allowed = self._allowed(kind, required)
            ranked += ranker.rank(self._evidence(kind, matches, allowed, meaning, max(k, CANDIDATES[kind])))
        return nlargest(k, ranked)

    def _named_speakers(self) -> dict[str, set[int]]:
        """The query's words that often open a message, as in "Ana: ...", with what each one said."""
        if Kind.EXCHANGE not in self.scope.kinds:
            return {}
        often = max(SPEAKS_OFTEN, SHARE_OF_A_SPEAKER * self.store.candidates.last_number(Kind.EXCHANGE))
        said = {term.words[0]: self._said_by(term.words) for term in self.query.terms if len(term.words) == 1}
        return {name: numbers for name, numbers in said.items() if len(numbers) >= often}

    def _said_by(self, name: Sequence[str]) -> set[int]:
        label = " ".join(words.SPEAKER_MARK + word for word in name)
        return set.union(*self.store.keywords.matching(Kind.EXCHANGE, [label]))

    def _terms(self) -> list[Term]:
        """An empty term stands for the query's literal text, or its period."""
        terms = [term for term in self.query.terms if term.words[0] not in self.speakers or term.required]
        if len(terms) <= RAREST_TERMS:
            return terms or self.query.terms or [Term(())]
        newest, kinds = self.store.keywords.newest, self.scope.kinds
        counts = {term: sum(len(newest(kind, term.phrases, CONTENDERS)) for kind in kinds) for term in terms}
        return sorted(terms, key=lambda term: (not term.required, not counts[term], counts[term]))[:RAREST_TERMS]

    def _match(self, kind: Kind, term: Term) -> Match:
        """It has no weight yet."""
        own, replies = sides = self._sides(kind, term)
        return Match(0, sides, own | replies if replies else own)

    def _sides(self, kind: Kind, term: Term) -> Sides:
        keywords, side = self.store.keywords, self.scope.side
        if self.query.only_time:
            return self.store.candidates.during(kind, self.query.periods), set()
        if not term.words:
            return self.store.candidates.containing(kind, self.query.text, side), set()
        sides = keywords.matching(kind, term.phrases)
        if sum(map(len, sides)) < SCARCE and term.prefixes:
            sides = keywords.matching(kind, term.phrases, term.prefixes)
        return (sides[USER] if side != REPLY else set()), (sides[REPLY] if side != USER else set())

    def _allowed(self, kind: Kind, required: list[Match]) -> set[int] | None:
        """None stands for everything."""
        limits = [match.holders for match in required]
        if (passing := self.store.candidates.passing(kind, self.scope.filters, self.now)) is not None:
            limits.append(passing)
        if self.scope.speaker:
            limits.append(self._said_by(words.split(self.scope.speaker)))
        return set.intersection(*limits) if limits else None

    def _evidence(
        self, kind: Kind, matches: list[Match], allowed: set[int] | None, meaning: Meaning | None, count: int
    ) -> Signals:
        in_period = self.store.candidates.during(kind, self.query.periods) if self.query.periods else set()
        boosts = [(ranking.NAMED_PERIOD, in_period), *self._exchange_boosts(kind)]
        by_word = _best_by_word(matches, boosts, allowed, count)
        verbatim = self.store.candidates.containing(kind, self.query.text.strip('"'), self.scope.side, by_word)
        boosts.append((ranking.VERBATIM, verbatim))
        nearness = self._nearest(kind, meaning, count, allowed)
        usual = min((near.similarity for near in nearness.values()), default=0.0)
        if len(in_period.intersection(nearness)) < min(len(in_period), count // 2):
            nearness |= self._nearest(kind, meaning, count // 2, _within(in_period, allowed))
        pool = {*by_word, *nearness}
        if kind == Kind.EXCHANGE:
            leaders = [*by_word[:WITH_NEIGHBOURS], *list(nearness)[:WITH_NEIGHBOURS]]
            pool |= _within({number - distance for number in leaders for distance in ranking.CONTEXT}, allowed)
        if meaning:
            nearness |= self.store.vectors.measure(kind, meaning.vector, pool - nearness.keys(), self.scope.side)
        return Signals(kind, self.store.candidates.profiles(kind, pool, self.now), matches, nearness, usual, boosts)

    def _exchange_boosts(self, kind: Kind) -> Iterable[tuple[float, set[int]]]:
        if kind == Kind.EXCHANGE and self.speakers:
            yield ranking.NAMED_SPEAKER, set.union(*self.speakers.values())
        if kind == Kind.EXCHANGE and self.query.asks_when:
            yield ranking.TELLS_WHEN, set.union(*self.store.keywords.matching(kind, words.time_stems()))

    def _nearest(self, kind: Kind, meaning: Meaning | None, count: int, among: set[int] | None) -> dict[int, Nearness]:
        return self.store.vectors.nearest(kind, meaning.vector, count, among, self.scope.side) if meaning else {}


def _best_by_word(
    matches: list[Match], boosts: list[tuple[float, set[int]]], allowed: set[int] | None, count: int
) -> list[int]:
    """A rough order, from the sets alone. Of equals, the newest comes first."""
    scores: dict[int, float] = {}
    unit = sqrt(sum(match.weight for match in matches))
    for match in sorted(matches, key=lambda match: -match.weight):
        raised = {number: scores[number] + match.weight for number in scores.keys() & match.holders}
        if len(scores) <= CONTENDERS:
            scores = dict.fromkeys(_within(match.holders, allowed), match.weight) | scores
        scores |= raised
    for boost, numbers in boosts:
        for number in scores.keys() & numbers:
            scores[number] += boost * unit
    return nlargest(count, sorted(scores, reverse=True), key=scores.__getitem__)


def _within(numbers: set[int], allowed: set[int] | None) -> set[int]:
    return numbers if allowed is None else numbers & allowed
