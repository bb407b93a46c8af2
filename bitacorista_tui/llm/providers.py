"""The optional LLM. Nothing here is reached, and nothing leaves the machine, unless the settings name a provider."""

from collections.abc import Generator, Sequence
from contextlib import closing
from importlib import import_module

from bitacorista_tui.llm.protocol import Cancelled, LlmFailure, Message, Truncated
from bitacorista_tui.llm.thinking import without_thinking
from bitacorista_tui.system.settings import Settings
from bitacorista_tui.system.wording import t

__all__ = ["Cancelled", "LlmFailure", "Message", "Truncated", "stream"]


def stream(settings: Settings, system: str, messages: Sequence[Message]) -> Generator[str, None, None]:
    """The reply, a piece at a time. Whatever goes wrong is raised as an `LlmFailure`."""
    provider = settings.llm_provider
    if not (provider and settings.llm_model):
        raise LlmFailure(t("No LLM model is chosen. Run `bitacorista setup` to choose one."))
    try:
        module = import_module(f"{__package__}.{provider}")
    except ImportError as error:
        raise LlmFailure(t("The {} provider needs `pip install 'bitacorista-tui[{}]'`.", provider, provider)) from error
    with closing(module.stream(settings, system, _alternating(messages))) as pieces:
        yield from without_thinking(pieces)


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Bedrock, and many local chat templates, insist that the user speaks first and that turns alternate."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role:
            joined[-1] = Message(message.role, f"{joined[-1].text}\n\n{message.text}")
        elif joined or message.role == "user":
            joined.append(message)
    return joined
