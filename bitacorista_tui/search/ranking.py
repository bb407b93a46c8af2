"""Evidence to scores: words, meaning, the turns around an exchange, and what makes an item worth finding.

One telling word in common with the query is worth about 2. docs/search.md gives the measurements.
"""

from math import log, sqrt
from typing import NamedTuple

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.search.embedder import Similarities
from bitacorista_tui.store.candidates import Profile
from bitacorista_tui.store.keywords import REPLY, USER, Sides
from bitacorista_tui.store.vectors import Nearness
from bitacorista_tui.system.times import DAY

# For being as near as a related text is. An entry is one tidy sentence, which is what the model reads best.
MEANING = {Kind.ENTRY: 1.8, Kind.EXCHANGE: 1.1, Kind.EPISODE: 1.1}
EVERY_WORD = 2.0
VERBATIM = 0.8  # spelled as in the query, not just with the same stems
# What an exchange borrows from the one so many places away. People answer a question without repeating it.
CONTEXT = {-1: 0.5, 1: 0.35, -2: 0.55, 2: 0.3}
ANSWER = 0.85
CONTEXT_MEANING = 0.8
SESSION = 0.4  # of the best match in its session
# What the query says about who and when.
NAMED_SPEAKER = 1.6
NAMED_PERIOD = 2.3
TELLS_WHEN = 1.2
# What the item is, whatever the query.
HEAD_START = {Kind.ENTRY: 0.6, Kind.EXCHANGE: 0.0, Kind.EPISODE: -0.6}
SUBSTANCE = 0.5  # for each step in the logarithm of its length, between these bounds
SHORT, AMPLE = 50, 250
UNANSWERED = -0.3
IMPORTANCE = 0.15
NOT_IN_FORCE = -0.4
RECENT, HALF_LIFE = 0.15, 30 * DAY
LONG = 800  # bytes; a word counts for less in a message longer than this

CERTAIN = 10.0  # the score of what was asked for by its id, its file or its time
ENOUGH_WORDS = 0.55  # the share of the query's weight that makes a hit confident by its words alone


class Match(NamedTuple):
    """Where one term of the query occurs."""

    weight: float  # higher for a rarer term
    sides: Sides
    holders: set[int]  # on either side


class Signals(NamedTuple):
    """All that is known of the candidates of one kind."""

    kind: Kind
    profiles: dict[int, Profile]
    matches: list[Match]
    nearness: dict[int, Nearness]
    usual_similarity: float  # that of the last of the nearest items: only what exceeds it is passed on
    boosts: list[tuple[float, set[int]]]


class Ranked(NamedTuple):
    score: float
    number: int
    kind: Kind
    weak: bool
    nearness: Nearness | None
    profile: Profile


def rarity(holders: int, items: int) -> float:
    """Inverse document frequency, smoothed so that it also makes sense among a handful of items."""
    return log(1 + (items + 20) / (holders + 0.5))


class Ranker:
    def __init__(self, weights: list[float], found_weight: float, scale: Similarities | None, now: float) -> None:
        """`found_weight` is that of the terms that occur at all. With no `scale`, the search is by keyword."""
        self._whole_weight = sum(weights) or 1.0
        self._unit = sqrt(found_weight or 1.0)
        self._scale = scale
        self._now = now

    def rank(self, evidence: Signals) -> list[Ranked]:
        profiles, for_meaning = evidence.profiles, MEANING[evidence.kind]
        held = _held(evidence)
        meaning = {number: self._meaning(near.similarity) for number, near in evidence.nearness.items()}
        usual = self._meaning(evidence.usual_similarity)  # also stands in for what has no vector yet
        standout = {number: value - usual for number, value in meaning.items() if value > usual}
        own = {n: sum(held.get(n, {}).values()) / self._unit + for_meaning * standout.get(n, 0) for n in profiles}
        best_in_session = {profiles[number].session: own[number] for number in sorted(own, key=own.__getitem__)}

        ranked = []
        for number, profile in profiles.items():
            words, borrowed, session = held.get(number, {}), 0.0, own[number]
            share = sum(evidence.matches[term].weight for term in words) / self._whole_weight
            if evidence.kind == Kind.EXCHANGE:
                words, borrowed = _with_context(profile, profiles, held, standout)
                session = best_in_session[profile.session]
            if not share and meaning.get(number, 0) <= 0 and not (words and self._scale):
                continue
            score = sum(words.values()) / self._unit + EVERY_WORD * (share > 0.999) + SESSION * session
            score += for_meaning * meaning.get(number, usual) + CONTEXT_MEANING * borrowed
            score += sum(boost for boost, numbers in evidence.boosts if number in numbers)
            weak = share / ENOUGH_WORDS + max(0, meaning.get(number, 0)) ** 2 < 1
            score += self._worth(evidence.kind, profile)
            ranked.append(Ranked(score, number, evidence.kind, weak, evidence.nearness.get(number), profile))
        return ranked

    def _meaning(self, similarity: float) -> float:
        """0 for unrelated texts and 1 for related ones, whatever the model."""
        scale = self._scale
        return (similarity - scale.unrelated) / (scale.related - scale.unrelated) if scale else 0.0

    def _worth(self, kind: Kind, profile: Profile) -> float:
        worth = HEAD_START[kind] + IMPORTANCE * (profile.importance - DEFAULT_IMPORTANCE)
        worth += RECENT * 0.5 ** (max(0.0, self._now - profile.timestamp) / HALF_LIFE)
        worth += NOT_IN_FORCE * (not profile.in_force)
        if kind == Kind.EXCHANGE:
            worth += SUBSTANCE * log(min(max(profile.length + profile.reply_length, SHORT), AMPLE) / AMPLE)
            worth += UNANSWERED * (profile.asks and not profile.reply_length)
        return float(worth)


def _held(evidence: Signals) -> dict[int, dict[int, float]]:
    """For each candidate, the weight of each term that it holds. Repeating a word adds nothing."""
    held: dict[int, dict[int, float]] = {}
    candidates = set(evidence.profiles)
    for term, match in enumerate(evidence.matches):
        for side in (USER, REPLY):
            for number in candidates & match.sides[side]:
                profile, terms = evidence.profiles[number], held.setdefault(number, {})
                length = profile.reply_length if side == REPLY else profile.length
                weight = match.weight / (1 + 0.25 * log(length / LONG)) if length > LONG else match.weight
                terms[term] = max(weight, terms.get(term, 0))
    return held


def _with_context(
    profile: Profile, profiles: dict[int, Profile], held: dict[int, dict[int, float]], standout: dict[int, float]
) -> tuple[dict[int, float], float]:
    """Its terms, with those that it lacks filled in from its neighbours, and the meaning that it borrows."""
    words, borrowed = dict(held.get(profile.number, ())), 0.0
    for distance, part in CONTEXT.items():
        neighbour = profiles.get(profile.number + distance)
        if neighbour is None or neighbour.session != profile.session:
            continue
        if distance == -1 and neighbour.asks:
            part = ANSWER
        borrowed = max(borrowed, part * standout.get(neighbour.number, 0))
        for term, weight in held.get(neighbour.number, {}).items():
            words[term] = max(words.get(term, 0), part * weight)
    return words, borrowed
