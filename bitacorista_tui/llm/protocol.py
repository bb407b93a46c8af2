"""What every provider is given, and the failures that it reports in the same words."""

from typing import Literal, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language.redaction import redact

CONNECT_SECONDS = 10
LONGEST_DETAIL = 200


class Message(NamedTuple):
    role: Literal["user", "assistant"]
    text: str


class LlmFailure(Refusal):
    """The LLM gave no whole answer."""


class Cancelled(LlmFailure):
    """The person stopped the reply."""


class Truncated(LlmFailure):
    """The reply stopped early with no error, so what did arrive is usable."""

    def __init__(self, message: str = "The LLM stopped before the end of its reply.") -> None:
        super().__init__(message)


def timed_out(seconds: int) -> LlmFailure:
    return LlmFailure(f"The LLM timed out after {seconds} s of silence. Try again, or raise the llm_timeout setting.")


def rate_limited(said: object) -> LlmFailure:
    return LlmFailure(f"The LLM's rate limit was reached ({detail(said)}). Wait a moment and try again.")


def declined(said: object) -> LlmFailure:
    return LlmFailure(f"The LLM refused to answer ({detail(said)}). Try other words.")


def detail(said: object) -> str:
    """A provider's own words, which may be a whole web page or echo the key."""
    return one_line(redact(str(said)), LONGEST_DETAIL).rstrip(".")
