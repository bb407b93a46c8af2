"""Runs: sending batches to a reader, or handing them to the person, so that none is lost or paid for twice."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.domain.records import SESSION_GAP, Entry, local_date
from bitacorista_tui.llm import readers
from bitacorista_tui.llm.protocol import Cancelled, Truncated
from bitacorista_tui.llm.readers import LARGE_WINDOW, Reader
from bitacorista_tui.memory.distil import consent
from bitacorista_tui.memory.distil.answer import LONGEST_ANSWER, parse
from bitacorista_tui.memory.distil.digest import TOKENS_PER_EXCHANGE, Batch, next_batch
from bitacorista_tui.memory.distil.reports import Offer, Outcome, Prompt
from bitacorista_tui.memory.distil.storing import store_answer
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

Progress = Callable[[int, int, int], object]  # exchanges read, exchanges in all, tokens spent
PRINTED, LAST_FAILURE = "distil: printed batch", "distil: last failure"
ANSWER_ALLOWANCE = 1.5  # a batch and its answer, as a multiple of the batch


class Distil:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.distilled = memory.store.distilled

    def waiting(self) -> int:
        return self.distilled.count_waiting()

    def readers(self) -> list[Reader]:
        return readers.available(self.memory.settings)

    def agreed(self) -> Reader | None:
        given = consent.agreed(self.memory.path)
        return next((reader for reader in self.readers() if [reader.name, reader.address] == given), None)

    def offer(self, name: str | None = None) -> Offer:
        """Sends nothing. Past the first batch, the tokens are estimated from it."""
        agreed, waiting = self.agreed(), self.waiting()
        reader = readers.choose(self.memory.settings, name or (agreed.name if agreed else None))
        batch = next_batch(self.memory, self.distilled.waiting(), reader.window)
        tokens = batch.tokens * waiting // max(len(batch.numbers), 1)
        return Offer(reader, waiting, tokens, batch.sample, self.memory.settings.distil_budget)

    def agree(self, reader: Reader, everywhere: bool = False) -> None:
        for scope in (self.memory.path, consent.EVERYWHERE) if everywhere else (self.memory.path,):
            consent.agree(scope, reader.name, reader.address)

    def stop(self, everywhere: bool = False) -> None:
        """Withdraws consent. A run under way ends after its batch."""
        if everywhere:
            consent.withdraw_everywhere()
        else:
            consent.agree(self.memory.path)

    def spent_today(self) -> int:
        """Tokens spent in the background, on all memories."""
        return consent.spent(local_date(self.memory.clock()))

    def last_failure(self) -> str | None:
        """Why the last run stopped early. Nobody sees a run in the background fail."""
        return self.memory.store.meta(LAST_FAILURE) or None

    def run(self, progress: Progress | None = None, stop: threading.Event | None = None) -> Outcome:
        """Has the agreed reader read all that waits. Each batch is stored as it arrives, and all are one step."""
        return self._run(self.distilled.waiting, None, progress, stop or threading.Event())

    def keep_up(self) -> Outcome:
        """The same for finished conversations, within the day's budget. It never resends what was paid for."""
        quiet_since, budget = self.memory.clock() - SESSION_GAP, self.memory.settings.distil_budget
        return self._run(lambda: self.distilled.never_sent(quiet_since), budget, None, threading.Event())

    def prompt(self) -> Prompt:
        """The next batch, for the person to take to any chat. It is the one that `answer` expects."""
        batch = next_batch(self.memory, self.distilled.waiting(), LARGE_WINDOW)
        if not batch.prompt:
            return Prompt(None, 0, 0)
        self.memory.store.set_meta(PRINTED, json.dumps(batch.numbers))
        return Prompt(batch.prompt, batch.tokens, self.waiting() - len(batch.numbers))

    def answer(self, text: str) -> Outcome:
        """Takes the answer to the batch last printed, or else to the next. A refusal changes nothing."""
        answer, outcome = parse(text), Outcome()
        if answer is None:
            raise Refusal(t('That holds no {"facts": […]}. Give the whole reply to `bitacorista distil --print`.'))
        with self._alone():
            waiting = self.distilled.waiting()
            printed = self._still_waiting(json.loads(self.memory.store.meta(PRINTED) or "[]"))
            numbers = printed or next_batch(self.memory, waiting, LARGE_WINDOW).numbers
            if not (any(fact.n in numbers for fact in answer.facts) if answer.facts else printed):
                raise Refusal(t("That does not answer the batch that waits. `bitacorista distil --print` gives it."))
            if not store_answer(self.memory, numbers, answer, t("a pasted answer"), outcome):
                raise Refusal(t("That answer holds no whole fact. Ask for it again, and give all of it."))
        outcome.remaining = self.waiting()
        return outcome

    def confirm(self) -> list[Entry]:
        """Confirms the facts of the last run that nobody has given a verdict on, as one step."""
        if not (entries := self.distilled.unreviewed()):
            raise Refusal(t("The last run has no fact left to confirm."))
        with self.memory.action("confirm"):
            return [self.memory.review.confirm(entry.number) for entry in entries]

    def _run(
        self, due: Callable[[], list[int]], budget: int | None, progress: Progress | None, stop: threading.Event
    ) -> Outcome:
        if not (reader := self.agreed()):
            raise Refusal(t("Nothing is sent until you agree. Run `bitacorista distil` to see what would be."))
        outcome = Outcome()
        if not self.memory.exists:
            return outcome
        with self._alone():
            self._store_received(outcome)
            while (waiting := due()) and not (outcome.failure or stop.is_set()) and self.agreed() == reader:
                if progress:
                    progress(outcome.exchanges, outcome.exchanges + self.waiting(), outcome.tokens)
                if budget is None:
                    self._send(next_batch(self.memory, waiting, reader.window), reader, stop, outcome)
                elif not self._send_within(budget, waiting, reader, outcome):
                    break
            self.memory.store.set_meta(LAST_FAILURE, "" if outcome.cancelled else outcome.failure or "")
        outcome.remaining = self.waiting()
        return outcome

    def _send_within(self, budget: int, waiting: list[int], reader: Reader, outcome: Outcome) -> bool:
        """The tokens are set aside first, since another memory's run may be spending from the same budget."""
        day, before = local_date(self.memory.clock()), outcome.tokens
        affordable = int((budget - consent.spent(day)) / ANSWER_ALLOWANCE / TOKENS_PER_EXCHANGE)
        batch = next_batch(self.memory, waiting[: max(affordable, 1)], reader.window)
        if not consent.spend(day, set_aside := int(batch.tokens * ANSWER_ALLOWANCE), budget):
            return False
        self._send(batch, reader, threading.Event(), outcome)
        consent.spend(day, outcome.tokens - before - set_aside)
        return True

    def _send(self, batch: Batch, reader: Reader, stop: threading.Event, outcome: Outcome) -> None:
        if not batch.prompt:  # only code and logs
            with self.memory.store.write():
                self.distilled.mark_read(batch.numbers, None, {})
            return
        text, tokens, failure = reader.read(batch.prompt, self.memory.settings, stop)
        outcome.tokens += tokens
        if text or not failure or isinstance(failure, Truncated):
            received = {"numbers": batch.numbers, "text": text[:LONGEST_ANSWER], "reader": reader.address}
            write_atomically(self._received_file(), json.dumps(received), private=True)
            self._store_received(outcome)
        if failure and not isinstance(failure, Truncated):
            outcome.failure, outcome.cancelled = str(failure), isinstance(failure, Cancelled)

    def _store_received(self, outcome: Outcome) -> None:
        """An answer waits in a file until it is stored, so a locked memory or a killed process does not lose it."""
        if not os.path.exists(path := self._received_file()):
            return
        received = json.loads(read_text(path))
        numbers, answer = self._still_waiting(received["numbers"]), parse(received["text"])
        if numbers and not (answer and store_answer(self.memory, numbers, answer, received["reader"], outcome)):
            with self.memory.store.write():
                self.distilled.mark_unusable(numbers)
            outcome.failure = t("{} did not answer with facts. Try again, or with a larger model.", received["reader"])
        os.remove(path)

    def _still_waiting(self, numbers: list[int]) -> list[int]:
        return list(filter(self.distilled.is_waiting, numbers))

    def _received_file(self) -> str:
        return consent.file_for(self.memory.path, ".answer")

    @contextmanager
    def _alone(self) -> Iterator[None]:
        from filelock import FileLock, Timeout  # slow to import, and printing a batch needs none

        try:
            held = FileLock(consent.file_for(self.memory.path, ".lock")).acquire(timeout=0)
        except Timeout:
            raise Busy(t("This memory is being distilled already. Try again when that run has ended.")) from None
        with held:
            yield
