"""Stores what hooks have heard. The transcript is the better witness, but it may lag behind or not exist."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Exchange, Turn
from bitacorista_tui.domain.text import well_formed
from bitacorista_tui.memory.ingest import dedupe
from bitacorista_tui.memory.ingest.files import Ingest
from bitacorista_tui.memory.ingest.log import TurnBatch
from bitacorista_tui.memory.ingest.spool import Heard, Spool
from bitacorista_tui.memory.ingest.writer import CLOCK_SLACK
from bitacorista_tui.sources.discovery import history_of
from bitacorista_tui.sources.files import Found
from bitacorista_tui.sources.messages import USER, Utterance, joined
from bitacorista_tui.sources.tools import replies_in
from bitacorista_tui.sources.typed import typed_in_prompt

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

_RECENT = 20
_NOTHING = Turn(None)


def catch_up(run: Ingest) -> None:
    memory, spool = run.memory, Spool(run.memory.path)
    waiting = spool.waiting()
    paths = dict.fromkeys(Path(heard.transcript) for heard in waiting.values() if heard.transcript)
    unnamed = dict.fromkeys((heard.client, heard.conversation) for heard in waiting.values() if not heard.transcript)
    run.files(run.errand(found) for path in paths if (found := Found.at(path)))
    run.files(run.errand(found) for chat in unnamed for found in history_of(*chat))
    for names, heard in _paired(waiting):
        if run.stopped():
            return
        for turn in _turns(heard, f"{dedupe.HOOK}:{names[0]}"):
            if turn.user or turn.assistant:
                run.report.count(
                    memory.log.write(TurnBatch([turn], run.manner, partial(_settled, memory, heard.is_end)))
                )
        for name in names:
            spool.remove(name)


def recent(memory: Memory, conversation: str | None, limit: int = 1) -> list[Exchange]:
    """The conversation's last exchanges, oldest first."""
    session = memory.store.sessions.latest_of(conversation)
    return memory.log.before(limit=limit, session=session.id) if session else []


def _paired(waiting: dict[str, Heard]) -> Iterator[tuple[list[str], Heard]]:
    """Each prompt with the reply that followed it, if any, and the files that they came in."""
    turns: list[tuple[list[str], Heard]] = []
    unanswered: dict[str, int] = {}
    for name, heard in waiting.items():
        if heard.is_end and (place := unanswered.pop(heard.conversation, None)) is not None:
            names, asked = turns[place]
            turns[place] = [*names, name], asked._replace(reply=heard.reply)
            continue
        if not heard.is_end:
            unanswered[heard.conversation] = len(turns)
        turns.append(([name], heard))
    return iter(turns)


def _turns(heard: Heard, key: str) -> Iterator[Turn]:
    place = Turn(None, None, key, well_formed(heard.conversation), heard.timestamp, heard.client)
    words, reply = typed_in_prompt(heard.prompt or ""), joined([heard.reply or ""])
    for message in replies_in(heard.prompt or "", Utterance(USER, "", id=key)):
        question, answer = (None, message.text) if message.role == USER else (message.text, None)
        yield place._replace(user=answer, assistant=question, key=message.id)
    yield place._replace(user=words or None, assistant=reply or None)


def _settled(memory: Memory, is_reply_alone: bool, turns: list[Turn]) -> list[Turn]:
    """The turn as new, or else what it adds to a stored one."""
    (turn,) = turns
    earlier = recent(memory, turn.conversation, _RECENT)
    last_was_deleted = memory.store.exchanges.last_deleted(turn.conversation) > (earlier[-1].n if earlier else 0)
    if last_was_deleted and (is_reply_alone or not turn.user):
        return [_NOTHING]
    if earlier and not turn.user:
        told = [exchange for exchange in earlier if dedupe.holds(exchange.assistant, turn.assistant)]
        return [_extended(memory, told[-1] if told and earlier[-1].assistant else earlier[-1], turn)]
    if earlier and is_reply_alone and earlier[-1].user == turn.user and _agree(earlier[-1], turn):
        return [_extended(memory, earlier[-1], turn)]
    key = dedupe.shared_key(memory, turn, dedupe.HOOK, lambda keys: _twin(memory, turn, keys, earlier))
    if (exchange := dedupe.stored(memory, key)) and exchange.voice == turn.voice:
        # A dialog's answer starts a new exchange, and the end of the reply belongs to that.
        later = [other for other in earlier if other.n > exchange.n and dedupe.holds(other.assistant, turn.assistant)]
        return [_extended(memory, later[-1] if later else exchange, turn)]
    return [turn._replace(key=key)]


def _twin(memory: Memory, turn: Turn, keys: list[str], earlier: list[Exchange]) -> str | None:
    """The same words may also have been said before the hooks were set up."""
    candidates = {key: dedupe.stored(memory, key) for key in keys[::-1][:_RECENT]}
    for key, exchange in candidates.items():
        if exchange and exchange.assistant and turn.assistant and _agree(exchange, turn):
            return key
    for key, exchange in candidates.items():
        if exchange is None or _agree(exchange, turn) or exchange in earlier[-1:]:
            return key
        if exchange.timestamp > (turn.timestamp or 0) - CLOCK_SLACK:
            return key
    return None


def _agree(exchange: Exchange, turn: Turn) -> bool:
    return dedupe.holds(exchange.assistant, turn.assistant) or dedupe.holds(turn.assistant, exchange.assistant)


def _extended(memory: Memory, exchange: Exchange, turn: Turn) -> Turn:
    """A hook may have the whole reply, or only its last message."""
    reply = turn.assistant
    if dedupe.holds(exchange.assistant, reply):
        reply = exchange.assistant
    elif not dedupe.holds(reply, exchange.assistant):
        reply = f"{exchange.assistant}\n\n{reply}"
    return Turn(exchange.user, reply, memory.store.exchanges.key_of(exchange.n), voice=exchange.voice)
