"""Reading where conversations left off from their last turns. Nothing is stored, so nothing goes out of date."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Exchange, SessionRecord
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.domain.vocabulary import Kind
from bitacorista_tui.language import terms
from bitacorista_tui.memory.episodes import progress
from bitacorista_tui.memory.episodes.draft import title
from bitacorista_tui.memory.episodes.recap import Recap

if TYPE_CHECKING:
    from bitacorista_tui.search.hits import Hit
    from bitacorista_tui.store.facade import Store

OPENING, CLOSING = 2, 6  # the exchanges that are read at each end of a conversation
SPARE = 5  # conversations, since some are no more than "commit"
MOST_ITEMS = 4
MOST_REVERTS = 10
ROLL_BACK = "roll back"  # the other phrases are of words too common to look up quickly


def last_recaps(store: Store, limit: int, besides: str | None, periods: Sequence[tuple[float, float]]) -> list[Recap]:
    """Newest first. Those that are only chores are passed over, unless all are so."""
    sessions = filter(None, map(store.sessions.get, store.episodes.last_conversations(limit + SPARE, besides, periods)))
    trivial: list[Recap] = []

    def is_telling(found: Recap) -> bool:
        trivial.append(found)
        return found.is_titled or bool(found.open_items) or not all(map(progress.is_chore, (found.title, *found.done)))

    recaps = filter(None, (recap(store, session) for session in sessions))
    return list(islice(filter(is_telling, recaps), limit)) or trivial[:limit]


def recap(store: Store, session: SessionRecord, since: int = 0) -> Recap | None:
    """None if nothing in it may be quoted."""
    episodes = store.episodes
    numbers = episodes.conversation_numbers(session.id)
    turns = episodes.quotable([n for n in numbers if n >= since][:CLOSING] if since else numbers[-CLOSING:])
    if not (turns := progress.same_matter(turns) if since else turns):
        return None
    later = later_turns(store, turns)
    if turns[-1].n != numbers[-1]:
        open_items = []
    elif store.distilled.is_read(numbers[-1]):
        open_items = store.distilled.left_open(session.id)
    else:
        open_items = progress.left_open(turns, later)
    done = progress.done(turns, later)
    return Recap(
        session=session.id,
        title=title(session, turns[:1] if since else [*episodes.quotable(numbers[:OPENING]), *turns]),
        is_titled=session.name != session.code,
        client=session.client,
        last_active=turns[-1].timestamp,
        first=since or numbers[0],
        last=turns[-1].n,
        done=tuple(done[-MOST_ITEMS:]),
        open_items=tuple(open_items[:MOST_ITEMS]),
        files=tuple(episodes.files([turn.n for turn in turns] if since else numbers)),
        dated=turns[-1].dated,
        last_word=progress.last_word(turns) if since and not progress.done(turns) else None,
    )


def later_turns(store: Store, turns: list[Exchange]) -> list[Exchange]:
    """What may have undone or finished their work: the next exchanges, the newest, and any that speak of reverting."""
    if not turns:
        return []
    numbers = set(store.episodes.said_after(turns[-1], CLOSING))
    if len(numbers) == 2 * CLOSING:  # otherwise those are all
        phrases = {stem for cue in progress.LISTS["revert"] if "_" not in cue for stem in terms.stems(cue)}
        numbers.update(store.keywords.first_exchanges([*phrases, ROLL_BACK], turns[-1].n, MOST_REVERTS))
    found = store.episodes.quotable(list(numbers))
    return sorted((turn for turn in found if turn.timestamp >= turns[-1].timestamp), key=lambda turn: turn.timestamp)


def as_hit(found: Recap) -> Hit:
    from bitacorista_tui.search.hits import Hit
    from bitacorista_tui.search.ranking import CERTAIN

    lines = [printable(one_line(line)) for line in (found.title, *found.details())]
    hit = Hit(Kind.EPISODE, found.session, "\n".join(lines), " · ".join(lines), (), CERTAIN, False, found.last_active)
    return hit._replace(source=found.client, exchange=found.last, session=found.session, is_recap=True)
