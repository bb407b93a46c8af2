"""Stores what hooks have heard. The transcript is the better witness, but it may lag behind or not exist."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Exchange, Turn
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.memory.ingest import dedupe as twins
from bitacorista_tui.memory.ingest.files import Ingest
from bitacorista_tui.memory.ingest.log import Outcome, Recorded
from bitacorista_tui.memory.ingest.spool import Heard, Spool
from bitacorista_tui.sources import claude_code, codex, gemini
from bitacorista_tui.sources.messages import is_slash_command, joined

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

_OWN_WORDS = {"claude-code": claude_code.own_words, "codex": codex.own_words, "gemini": gemini.own_words}
_CLOCK_SLACK = 60  # seconds between a hook's time for a prompt and the transcript's
_RECENT = 20


def catch_up(run: Ingest) -> None:
    memory, spool = run.memory, Spool(run.memory.path)
    waiting = spool.waiting()
    for transcript in dict.fromkeys(heard.transcript for heard in waiting.values()):
        if transcript and Path(transcript).is_file():
            run.file(Path(transcript), named=False, resume=True)
    for names, heard in _paired(waiting):
        if run.stopped():
            return
        turn = Turn(_typed(heard), joined([heard.reply or ""]) or None, f"{twins.HOOK}:{names[0]}")
        if turn.user or turn.assistant:
            turn = turn._replace(conversation=heard.conversation, timestamp=heard.timestamp, client=heard.client)
            with memory.store.write():
                recorded = _record(memory, turn, heard.is_end)
            run.report.count([recorded])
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


def _typed(heard: Heard) -> str | None:
    words = joined([_OWN_WORDS[heard.client](heard.prompt or "")])
    return None if not words or is_slash_command(words) or words.startswith(OUR_MARK) else words


def _record(memory: Memory, turn: Turn, is_reply_alone: bool) -> Recorded:
    earlier = recent(memory, turn.conversation, _RECENT)
    if earlier and not turn.user:
        told = [exchange for exchange in earlier if twins.holds(exchange.assistant, turn.assistant)]
        return _extend(memory, told[-1] if told and earlier[-1].assistant else earlier[-1], turn.assistant)
    if earlier and is_reply_alone and earlier[-1].user == turn.user and _agree(earlier[-1], turn):
        return _extend(memory, earlier[-1], turn.assistant)
    key = twins.shared_key(memory, turn, twins.HOOK, lambda keys: _twin(memory, turn, keys, earlier))
    if exchange := twins.stored(memory, key):
        return _extend(memory, exchange, turn.assistant)
    return memory.log.record([turn._replace(key=key)])[0]


def _twin(memory: Memory, turn: Turn, keys: list[str], earlier: list[Exchange]) -> str | None:
    """The same words may also have been said before the hooks were set up."""
    candidates = {key: twins.stored(memory, key) for key in keys[::-1][:_RECENT]}
    for key, exchange in candidates.items():
        if exchange and exchange.assistant and turn.assistant and _agree(exchange, turn):
            return key
    for key, exchange in candidates.items():
        if exchange is None or _agree(exchange, turn) or exchange in earlier[-1:]:
            return key
        if exchange.timestamp > (turn.timestamp or 0) - _CLOCK_SLACK:
            return key
    return None


def _agree(exchange: Exchange, turn: Turn) -> bool:
    return twins.holds(exchange.assistant, turn.assistant) or twins.holds(turn.assistant, exchange.assistant)


def _extend(memory: Memory, exchange: Exchange, reply: str | None) -> Recorded:
    """A hook may have the whole reply, or only its last message."""
    if reply is None or twins.holds(exchange.assistant, reply):
        return Recorded(Outcome.KNOWN, exchange)
    is_whole = twins.holds(reply, exchange.assistant)
    return memory.log.reply(exchange.n, reply if is_whole else f"{exchange.assistant}\n\n{reply}")
