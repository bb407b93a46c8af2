"""The parts of a resumen that are certain: confirmed entries, where we left off, conflicts and tracks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, zip_longest

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import count_tokens
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, TIPOS, Estado, Tipo
from bitacorista_tui.language.outgoing import outgoing
from bitacorista_tui.memory.resumen import sheet
from bitacorista_tui.memory.resumen.sheet import ResumenDraft

if TYPE_CHECKING:
    from bitacorista_tui.memory.episodes.recap import Recap
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.inbox import Pair
    from bitacorista_tui.store.facade import Store

FEW = 5  # conflicts and tracks: beyond a few they only crowd out decisions
OPEN_TASKS = 4


def add_confirmed(memory: Memory, draft: ResumenDraft, most: int) -> list[Entry]:
    """Returns those that were tried. After one that does not fit, a few more are, in case they are shorter."""
    tried, last_tries = [], FEW
    for entry in _confirmed(memory.store, memory.clock(), most + 1):
        draft.add(entry)
        tried.append(entry)
        if not (last_tries := last_tries - draft.is_full):
            break
    return tried


def add_left_off(memory: Memory, draft: ResumenDraft, room: int, besides: str | None) -> list[Recap]:
    """In at most `room` tokens. Of bare requests only the last is told, and only beside some news."""
    recaps = memory.episodes.left_off(besides=besides)
    told: list[Recap] = []
    for recap in recaps if any(recap.has_news for recap in recaps) else ():
        if told and not recap.has_news:
            continue
        text = "\n".join(recap.lines(memory.clock(), draft.language, briefly=bool(told)))
        if count_tokens(text) > room or not draft.add_text(sheet.LEFT_OFF, text):
            break
        room -= count_tokens(text)
        told.append(recap)
    return told


def add_conflicts(memory: Memory, draft: ResumenDraft) -> list[Pair]:
    """Only those with both sides confirmed and in the resumen."""
    shown = {line.entry.number for line in draft.lines if line.confirmed}
    told: list[Pair] = []
    for pair in memory.inbox.conflicts(10 * FEW):
        if len(told) < FEW and shown.issuperset((pair.first.number, pair.second.number)):
            text = f"{draft.say('{} conflicts with {}', pair.first.id, pair.second.id)} {sheet.mark(pair.first)}"
            told += [pair] * draft.add_text(sheet.CONFLICTS, text)
    return told


def add_tracks(memory: Memory, draft: ResumenDraft) -> None:
    for track in memory.tracks.active()[:FEW]:
        tasks = "; ".join(outgoing(task, sheet.LONGEST_NAME) for task in track.open_tasks[:OPEN_TASKS])
        more = f" (+{len(track.open_tasks) - OPEN_TASKS})" if len(track.open_tasks) > OPEN_TASKS else ""
        name = outgoing(f"{track.id} {track.title}", sheet.LONGEST_NAME)
        draft.add_text(sheet.TRACKS, f"{name}: {tasks}{more}" if tasks else name)


def _confirmed(store: Store, now: float, limit: int) -> Iterator[Entry]:
    """Weightiest first. Among equals, decisions, discards and preferences take turns. Other types follow."""

    def holding(tipo: Tipo) -> list[Entry]:
        return store.entries.standing(Estado.FIRM, tipo, now, limit)

    turns = zip_longest(holding(Tipo.DECISION), store.choices.bans(now, limit), holding(Tipo.PREFERENCE))
    yield from sorted(filter(None, chain.from_iterable(turns)), key=lambda entry: -entry.importance)
    tipos = [tipo for tipo in TIPOS if tipo not in (Tipo.DECISION, Tipo.DISCARD, Tipo.PREFERENCE, *PASSING_TIPOS)]
    yield from sorted(chain.from_iterable(map(holding, tipos)), key=lambda entry: (-entry.importance, -entry.timestamp))
