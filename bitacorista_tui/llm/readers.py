"""Who can read a digest here: an installed client, or the LLM that the settings name."""

import os
import shutil
import threading
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import count_tokens
from bitacorista_tui.llm import programs, providers
from bitacorista_tui.llm.interruption import interruptibly
from bitacorista_tui.llm.protocol import SYSTEM, Cancelled, Completion, LlmFailure, Message, TimedOut, Truncated
from bitacorista_tui.system.settings import Settings
from bitacorista_tui.system.wording import t

LARGE_WINDOW = 32_000  # tokens; as much as a batch needs
SMALL_WINDOW = 4096  # Ollama's default, past which it cuts a prompt without a word
PROGRAM_PATIENCE = 5  # times llm_timeout: a program is silent until its whole answer is there


class Reader(NamedTuple):
    name: str  # claude, codex, gemini, openai or bedrock
    address: str  # where the text goes. Consent is given to this, and lapses if it changes
    window: int

    @property
    def recipient(self) -> str:
        if program := programs.PROGRAMS.get(self.name):
            return t("the provider that your {} program is signed in to (usually {})", self.name, program.maker)
        return self.address

    def read(self, prompt: str, settings: Settings, stop: threading.Event) -> Completion:
        """What arrived, and what went wrong, if anything. Ctrl+C is such a failure, so that nothing is lost to it."""
        pieces: list[str] = []
        failure: LlmFailure | None = None
        tokens = 0
        try:
            if self.name in programs.PROGRAMS:
                text, tokens, _ = programs.complete(self.name, prompt, PROGRAM_PATIENCE * settings.llm_timeout, stop)
                pieces.append(text)
            else:
                self._stream(prompt, settings, stop, pieces)
        except KeyboardInterrupt:
            failure = Cancelled(t("Stopped."))
        except LlmFailure as error:
            failure = error
        text = "".join(pieces)
        was_read = text or not failure or isinstance(failure, TimedOut | Truncated | Cancelled)
        return Completion(text, tokens or (count_tokens(prompt + text) if was_read else 0), failure)

    def _stream(self, prompt: str, settings: Settings, stop: threading.Event, pieces: list[str]) -> None:
        spent = count_tokens(prompt)
        stream = providers.stream(settings, SYSTEM, [Message("user", prompt)])
        with closing(interruptibly(stream, stop)) as arriving:
            for piece in arriving:
                pieces.append(piece)
                if (spent := spent + count_tokens(piece)) > 2 * self.window:  # a small model can ramble for ever
                    raise Truncated


def available(settings: Settings) -> list[Reader]:
    """The LLM that the person chose comes first."""
    installed = [Reader(name, name, LARGE_WINDOW) for name in programs.PROGRAMS if shutil.which(name)]
    return [_endpoint(settings), *installed] if settings.llm_provider and settings.llm_model else installed


def choose(settings: Settings, name: str | None) -> Reader:
    for reader in available(settings):
        if name in (None, reader.name):
            return reader
    if name in programs.PROGRAMS:
        raise Refusal(t("The {} program is not installed here. Install it, or choose another reader.", name))
    raise Refusal(
        t(
            "There is no such reader here. Install claude, codex or gemini, or choose an LLM with `bitacorista setup`."
            " For a web chat, use `bitacorista distil --print`."
        )
    )


def _endpoint(settings: Settings) -> Reader:
    if settings.llm_provider == "bedrock":
        place, window = f"AWS Bedrock {settings.aws_region}".strip(), LARGE_WINDOW
    else:
        url = urlsplit(settings.llm_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com")
        # Plain HTTP is a server of the person's own, on this machine or near it.
        place, window = url.netloc.rpartition("@")[2], LARGE_WINDOW if url.scheme == "https" else SMALL_WINDOW
    return Reader(settings.llm_provider, f"{settings.llm_model} ({place})", settings.llm_window or window)
