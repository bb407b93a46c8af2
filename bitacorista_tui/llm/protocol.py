"""What every provider is given, and the failures that it reports in the same words."""

from typing import Literal, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language.redaction import redact
from bitacorista_tui.system.wording import t

CONNECT_SECONDS = 10
LONGEST_DETAIL = 200
SYSTEM = "You write a project logbook. Answer with JSON only."
INERT_AT = "\uff20"  # reads as an @, and names no file


class Message(NamedTuple):
    role: Literal["user", "assistant"]
    text: str


class LlmFailure(Refusal):
    """The LLM gave no whole answer."""


class Cancelled(LlmFailure):
    """The person stopped the reply."""


class TimedOut(LlmFailure):
    """It may have done the work, and charged for it."""


class Truncated(LlmFailure):
    """The reply stopped early with no error, so what did arrive is usable."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or t("The LLM stopped before the end of its reply."))


class Completion(NamedTuple):
    text: str
    tokens: int  # sent and received
    failure: LlmFailure | None = None


def timed_out(seconds: int) -> LlmFailure:
    return TimedOut(t("The LLM timed out after {} s of silence. Try again, or raise the llm_timeout setting.", seconds))


def rate_limited(said: object) -> LlmFailure:
    return LlmFailure(t("The LLM's rate limit was reached ({}). Wait a moment and try again.", detail(said)))


def too_long(said: object) -> LlmFailure:
    return LlmFailure(t("That is too long for the LLM ({}). Use a larger model, or lower llm_window.", detail(said)))


def declined(said: object) -> LlmFailure:
    return LlmFailure(t("The LLM refused to answer ({}). Try other words.", detail(said)))


def detail(said: object) -> str:
    """A provider's own words, which may be a whole web page or echo the key."""
    return one_line(redact(str(said)), LONGEST_DETAIL).rstrip(".")
