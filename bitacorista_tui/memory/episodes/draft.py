"""Writing an episode from a session's entries and turns, with no LLM."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from bitacorista_tui.domain.records import SESSION_GAP, Entry, Exchange, Session
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Ending, Tipo
from bitacorista_tui.language.masking import PASTE, mask
from bitacorista_tui.memory import cues
from bitacorista_tui.memory.episodes.recap import Recap
from bitacorista_tui.store.episodes import Episode

Item = TypeVar("Item")

LONGEST_TITLE = 80
LONGEST_ITEM = 160
LONG_WORD = 6  # enough alone, as are the unspaced sentences of Chinese or Japanese
MOST_ITEMS = 8
MOST_OUTCOMES = 12
SPREAD_EXCHANGES = 24
CLOSING_EXCHANGES = 8

_OUTCOME_TIPOS = (*CORE_TIPOS, Tipo.DELIVERABLE, Tipo.DISCOVERY, Tipo.PREMISE)
_OPEN_TIPOS = (Tipo.IDEA, Tipo.HYPOTHESIS)
_LATER = {Ending.REPLACED: "later replaced", Ending.REVIVED: "later brought back", Ending.DEPRECATED: "no longer true"}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_UNTICKED = "[ ] "


def sample(numbers: list[int]) -> list[int]:
    """The exchanges worth reading: some from all through a long session, and its end."""
    return [*_spread(numbers[:-CLOSING_EXCHANGES], SPREAD_EXCHANGES), *numbers[-CLOSING_EXCHANGES:]]


def draft(session: Session, numbers: list[int], turns: list[Exchange], entries: list[Entry]) -> Episode:
    """`numbers` are all the session's exchanges, and `turns` those of them that may be quoted."""
    told = [entry for entry in entries if _belongs(entry, session)]
    requests = [_request(turn.user) for turn in turns]
    outcomes = _most_telling([entry for entry in told if entry.tipo in _OUTCOME_TIPOS])
    ideas = [_outcome(entry) for entry in told if entry.tipo in _OPEN_TIPOS and not entry.ending]
    return Episode(
        number=session.id,
        title=title(session, turns),
        actions=tuple(_spread(items(_actions(turns, requests)), MOST_ITEMS)),
        outcomes=tuple(map(_outcome, outcomes)),
        open_items=items([*ideas, *_open_items(turns, numbers[-1])])[-MOST_ITEMS:],
        timestamp=session.last_active,
        exchange=numbers[0],
        exchanges=len(numbers),
    )


def recap(session: Session, numbers: list[int], turns: list[Exchange], files: list[str]) -> Recap:
    done = items(text for turn in turns for text in _sentences(turn.assistant) if _reports_work(text))
    heading = session.id, title(session, turns), session.name != session.code, session.client, session.last_active
    return Recap(*heading, numbers[0], numbers[-1], done[-4:], items(_open_items(turns[-1:], 0))[:3], tuple(files))


def title(session: Session, turns: list[Exchange]) -> str:
    named = session.name if session.name != session.code else None
    requests = (_request(turn.user) for turn in turns)
    anything = (sentence for turn in turns for side in (turn.user, turn.assistant) for sentence in _sentences(side))
    return one_line(named or next(filter(None, chain(requests, anything)), session.code), LONGEST_TITLE)


def items(texts: Iterable[str]) -> tuple[str, ...]:
    """Each on one short line, and each once."""
    return tuple(dict.fromkeys(filter(None, (one_line(text, LONGEST_ITEM) for text in texts))))


def _belongs(entry: Entry, session: Session) -> bool:
    """A fact with a time to live is left out, because the episode would outlast it."""
    stored_later = entry.exchange is None and entry.timestamp > session.last_active + SESSION_GAP
    return not (entry.expires or stored_later) and entry.ending in (None, *_LATER)


def _most_telling(entries: list[Entry]) -> list[Entry]:
    ranked = sorted(entries, key=lambda e: (e.confirmed, e.tipo in CORE_TIPOS, e.importance, e.confidence, e.number))
    return sorted(ranked[-MOST_OUTCOMES:], key=lambda entry: entry.number)


def _outcome(entry: Entry) -> str:
    rejected = entry.ruled_out and not entry.ending and entry.tipo != Tipo.DISCARD
    marks = [entry.id, not entry.confirmed and "unconfirmed", rejected and "ruled out", _LATER.get(entry.ending or "")]
    return f"[{entry.tipo}] {one_line(entry.statement, LONGEST_ITEM)} ({', '.join(m for m in marks if m)})"


def _actions(turns: list[Exchange], requests: list[str | None]) -> Iterator[str]:
    """For each turn, the work that either side reports; failing that, what the user brought up."""
    for turn, request in zip(turns, requests, strict=True):
        done = [text for side in (turn.user, turn.assistant) for text in _sentences(side) if _reports_work(text)]
        yield from done[:3] or ([f"Discussed: {request}"] if request else [])


def _reports_work(sentence: str) -> bool:
    opening = re.sub("[,:—]", "", fold(sentence[:60]))
    while doer := cues.pattern("doer").match(opening):
        opening = opening[doer.end() :].lstrip()
    return bool(cues.pattern("done").match(opening)) and " " in sentence and not sentence.endswith("?")


def _open_items(turns: list[Exchange], last: int) -> Iterator[str]:
    for turn in turns:
        yield from _left_to_do(turn.user)
    # An assistant names next steps all the time, and only its last ones are still ahead.
    for turn in turns[-2:]:
        yield from _left_to_do(turn.assistant)
    if turns and turns[-1].n == last:
        closing = turns[-1]
        sentences = _sentences(closing.assistant or closing.user)
        yield from [sentence for sentence in sentences if sentence[-1] == "?" and _says_something(sentence)][-1:]


def _left_to_do(message: str | None) -> Iterator[str]:
    under_heading = False
    for line in _own_lines(message):
        item = _BULLET.sub("", line)
        if item.startswith(_UNTICKED) or (under_heading and item != line):
            yield item.removeprefix(_UNTICKED)
            continue
        found = [sentence for sentence in _SENTENCE_END.split(item) if _leaves_open(fold(sentence))]
        under_heading = bool(found) and (found[-1].endswith(":") or line.startswith("#"))
        yield from found[:-1] if under_heading else found


def _leaves_open(folded: str) -> bool:
    return bool(cues.pattern("open").search(folded)) and not cues.pattern("closed").search(folded)


def _request(message: str | None) -> str | None:
    return next(filter(_says_something, _sentences(message)), None)


def _says_something(sentence: str) -> bool:
    """Whether it is more than a greeting, a "go on" or a "what do you think?"."""
    words = re.findall(r"[\w']+", fold(sentence))
    is_long = len(words) > 2 or max(map(len, words), default=0) > LONG_WORD
    return is_long and not cues.phrases("pleasantry").issuperset(words)


def _sentences(message: str | None) -> Iterator[str]:
    for line in _own_lines(message):
        yield from _SENTENCE_END.split(_BULLET.sub("", line))


def _own_lines(message: str | None) -> Iterator[str]:
    """Its lines, without code, logs and whatever else was pasted."""
    masked = mask(message or "")
    for line in re.finditer(".+", message or ""):
        if PASTE not in masked[line.start() : line.end()] and (bare := line[0].replace("**", "").strip()):
            yield bare


def _spread(values: Sequence[Item], most: int) -> list[Item]:
    if len(values) <= most:
        return list(values)
    return [values[index * (len(values) - 1) // (most - 1)] for index in range(most)]
