"""Writing an episode from a session's entries and turns, with no LLM."""

from collections.abc import Sequence
from typing import TypeVar

from bitacorista_tui.domain.records import SESSION_GAP, Entry, Exchange, SessionRecord
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Ending, Tipo
from bitacorista_tui.memory.episodes import progress
from bitacorista_tui.memory.episodes.progress import LONGEST_ITEM
from bitacorista_tui.memory.episodes.recap import LONGEST_TITLE
from bitacorista_tui.memory.resumen.shortlist import LIKELY
from bitacorista_tui.store.episodes import Episode
from bitacorista_tui.system.wording import display, t

Item = TypeVar("Item")

MOST_ITEMS = 8
MOST_OUTCOMES = 12
SPREAD_EXCHANGES = 24
CLOSING_EXCHANGES = 8

_OUTCOME_TIPOS = (*CORE_TIPOS, Tipo.DELIVERABLE, Tipo.DISCOVERY, Tipo.PREMISE)
_LATER = {Ending.REPLACED: "later replaced", Ending.REVIVED: "later brought back", Ending.DEPRECATED: "no longer true"}


def sample(numbers: list[int]) -> list[int]:
    """The exchanges worth reading: some from all through a long session, and its end."""
    return [*_spread(numbers[:-CLOSING_EXCHANGES], SPREAD_EXCHANGES), *numbers[-CLOSING_EXCHANGES:]]


def draft(
    session: SessionRecord, numbers: list[int], turns: list[Exchange], later: list[Exchange], entries: list[Entry]
) -> Episode:
    """`numbers` are all the session's exchanges, `turns` those that may be quoted, and `later` may undo their work."""
    outcomes = _most_telling([entry for entry in entries if _belongs(entry, session)])
    return Episode(
        number=session.id,
        title=title(session, turns),
        actions=tuple(_spread(progress.done(turns, later) or _topics(turns), MOST_ITEMS)),
        outcomes=tuple(map(_outcome, outcomes)),
        open_items=tuple(progress.left_open(turns, later)[-MOST_ITEMS:]),
        timestamp=session.last_active,
        exchange=numbers[0],
        exchanges=len(numbers),
    )


def title(session: SessionRecord, turns: list[Exchange]) -> str:
    """Its name, else the first thing that the person asked, else their first words."""
    named = session.name if session.name != session.code else None
    anything = (remark.text for turn in turns for remark in progress.remarks(turn.user, True))
    named = named or progress.headline([turn.user for turn in turns])
    return one_line(named or next(anything, session.code), LONGEST_TITLE)


def _topics(turns: list[Exchange]) -> list[str]:
    asked = filter(None, (progress.headline([turn.user]) for turn in turns))
    return list(dict.fromkeys(t("Discussed: {}", one_line(headline, LONGEST_ITEM)) for headline in asked))


def _belongs(entry: Entry, session: SessionRecord) -> bool:
    """A fact with a time to live is left out, because the episode would outlast it."""
    stored_later = entry.exchange is None and entry.timestamp > session.last_active + SESSION_GAP
    is_telling = entry.tipo in _OUTCOME_TIPOS and (entry.confirmed or entry.confidence >= LIKELY)
    return is_telling and not (entry.expires or stored_later) and entry.ending in (None, *_LATER)


def _most_telling(entries: list[Entry]) -> list[Entry]:
    ranked = sorted(entries, key=lambda e: (e.confirmed, e.tipo in CORE_TIPOS, e.importance, e.confidence, e.number))
    return sorted(ranked[-MOST_OUTCOMES:], key=lambda entry: entry.number)


def _outcome(entry: Entry) -> str:
    rejected = entry.ruled_out and not entry.ending and entry.tipo != Tipo.DISCARD
    marks = [not entry.confirmed and "unconfirmed", rejected and "ruled out", entry.ending and _LATER[entry.ending]]
    notes = ", ".join([entry.id, *(t(mark) for mark in marks if mark)])
    return f"[{display(entry.tipo).upper()}] {one_line(entry.statement, LONGEST_ITEM)} ({notes})"


def _spread(values: Sequence[Item], most: int) -> list[Item]:
    if len(values) <= most:
        return list(values)
    return [values[index * (len(values) - 1) // (most - 1)] for index in range(most)]
