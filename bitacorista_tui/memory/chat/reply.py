"""A reply on its way from the LLM."""

import threading
from collections.abc import Generator

from bitacorista_tui.domain.records import Alert
from bitacorista_tui.llm import providers as llm
from bitacorista_tui.llm.interruption import interruptibly
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.log import Processed
from bitacorista_tui.system.wording import t

CUT_SHORT = " […]"
CANCELLED = "The reply was cancelled."


class ChatReply:
    """Iterate it, once, for the pieces of text. However that ends, what did arrive is stored and checked for drift."""

    def __init__(self, memory: Memory, message: Processed) -> None:
        self.memory = memory
        self.exchange = message.exchange
        self.entries = message.entries  # those that the user's message made or changed
        self.text = ""
        self.alerts: tuple[Alert, ...] = ()
        self.notice: str | None = None  # set if it stopped early with no error
        self._stopped = threading.Event()

    def cancel(self) -> None:
        """From any thread. The iteration ends at once, with `Cancelled`."""
        self._stopped.set()

    def __iter__(self) -> Generator[str, None, None]:
        context = self.memory.chat.context(self.exchange.user, answering=self.exchange.n)
        stream = llm.stream(self.memory.settings, context.system_prompt(), context.messages(self.exchange.user or ""))
        is_whole = False
        try:
            for piece in interruptibly(stream, self._stopped):
                self.text += piece
                yield piece
            is_whole = True
        except llm.LlmFailure as failure:
            if not (isinstance(failure, llm.Truncated) and self.text.strip()):
                raise type(failure)(f"{failure}\n{self.kept}") from failure
            self.notice = str(failure)
        finally:
            self._stopped.set()
            self._store(is_whole or self.notice is not None)
        if not self.text.strip():
            raise llm.LlmFailure(f"{t('The LLM sent an empty reply. Try again.')}\n{self.kept}")

    @property
    def kept(self) -> str:
        return t("Your message is kept, as exchange {}.", self.exchange.n)

    def _store(self, is_whole: bool) -> None:
        if self.text.strip():
            recorded = self.memory.log.reply(self.exchange.n, self.text + ("" if is_whole else CUT_SHORT))
            self.exchange, self.alerts = recorded.exchange or self.exchange, recorded.alerts
