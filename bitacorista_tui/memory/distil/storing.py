"""Turning an answer into entries, in place of the local guesses on the same exchanges."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Event, Exchange
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory.distil.answer import FAILED, Answer, Fact
from bitacorista_tui.memory.distil.grounding import Ungrounded, ground, is_left_open
from bitacorista_tui.memory.distil.reports import Dropped, Outcome
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

CONFIDENCE = 0.9
ON_THE_BRIEF, LASTING, ATTEMPT = 4, 3, 2  # importances
MOST_LEFT_OPEN = 3  # for one exchange


def store_answer(memory: Memory, numbers: list[int], answer: Answer, reader: str, outcome: Outcome) -> bool:
    """Stores what is grounded, and adds it to the outcome. False, with nothing changed, if the answer is of no use."""
    with memory.action("distil", Origin.LLM, joins=outcome.step):
        exchanges = {exchange.n: exchange for exchange in filter(None, map(memory.store.exchanges.get, numbers))}
        kept, dropped = _check(memory, answer.facts, exchanges)
        if not (read := _covered(list(exchanges), answer)):
            return False
        # A guess stays where the reader saw something that it could not show, and everywhere if it was mostly wrong.
        doubtful = {fact.n for fact, _ in dropped} - {fact.n for fact in kept}
        if len(kept) >= len(dropped) + answer.malformed:
            outcome.withdrawn += len(memory.notes.withdraw_guesses([n for n in read if n not in doubtful]))
        noted = [_note(memory, fact, exchanges[fact.n], reader) for fact in kept]
        left_open = {n: _left_open(answer, exchanges[n]) for n in read}
        step = memory.store.journal.current_id
        memory.store.distilled.mark_read(read, step, left_open)
    outcome.entries = memory.entries.many([*(entry.number for entry in outcome.entries), *filter(None, noted)])
    outcome.step = step or outcome.step
    outcome.dropped += dropped
    outcome.malformed += answer.malformed
    outcome.exchanges += len(read)
    return True


def _check(memory: Memory, facts: list[Fact], exchanges: dict[int, Exchange]) -> tuple[list[Fact], list[Dropped]]:
    kept, dropped = [], []
    for fact in facts:
        try:
            if not (exchange := exchanges.get(fact.n)):
                raise Ungrounded(t("its exchange is not in this batch"))
            kept.append(ground(fact, exchange.user or "", memory.store.distilled.reply_before(exchange)))
        except Ungrounded as why:
            dropped.append(Dropped(fact, str(why)))
    return kept, dropped


def _left_open(answer: Answer, exchange: Exchange) -> list[str]:
    items = [says for n, says in answer.left_open if n == exchange.n][:MOST_LEFT_OPEN]
    return [says for says in items if is_left_open(says, exchange.user or "", exchange.assistant or "")]


def _covered(numbers: list[int], answer: Answer) -> list[int]:
    """An answer that broke off has dealt with the exchanges before its last fact. If that is the first, with that."""
    if answer.whole:
        return numbers if answer.facts or not answer.malformed else []
    places = [numbers.index(fact.n) for fact in answer.facts if fact.n in numbers]
    return numbers[: max(places[-1], 1)] if places else []


def _note(memory: Memory, fact: Fact, exchange: Exchange, reader: str) -> int | None:
    event = Event(
        fact.tipo,
        fact.quote,
        fact.says,
        fact.subject,
        fact.reason,
        confidence=CONFIDENCE,
        why=f"distilled by {reader}",
        importance=ATTEMPT if fact.tipo == FAILED else ON_THE_BRIEF if fact.weighty else LASTING,
    )
    repeated, replaced = memory.entries.many(fact.repeats), memory.entries.many(fact.replaces)
    return memory.notes.distilled(
        event,
        exchange,
        repeats=repeated[0].number if repeated else None,
        replaces=[entry.number for entry in replaced],
        aliases="\n".join(fact.aliases) or None,
        tasks="\n".join(fact.tasks) or None,
        paths="\n".join(fact.paths) or None,
    )
