"""Any endpoint that speaks OpenAI's chat completions: Ollama, llama.cpp or a hosted one."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletionChunk

from bitacorista_tui.llm import protocol
from bitacorista_tui.llm.protocol import LlmFailure, Message, Truncated, detail
from bitacorista_tui.system.hosts import is_loopback
from bitacorista_tui.system.settings import Settings
from bitacorista_tui.system.wording import t

KEY_VARIABLE = "OPENAI_API_KEY"
NO_KEY = "no-key"  # local servers need none, but the SDK insists on one
_NO_QUOTA = re.compile("insufficient_quota|billing_hard_limit|insufficient (credits|balance)", re.IGNORECASE)
_TOO_LONG = re.compile("context.(length|size|window)|prompt is too long", re.IGNORECASE)


def stream(settings: Settings, system: str, messages: list[Message]) -> Iterator[str]:
    sent: list[Any] = [{"role": role, "content": text} for role, text in [("system", system), *messages]]
    with _client(settings) as client:
        try:
            with client.chat.completions.create(model=settings.llm_model, messages=sent, stream=True) as chunks:
                yield from _pieces(chunks)
        except openai.APIError as error:
            raise _failure(error, settings) from error
        except LlmFailure:
            raise
        except ValueError as error:
            raise LlmFailure(t("The LLM's reply is not in OpenAI's format. Check the llm_url setting.")) from error


def _client(settings: Settings) -> openai.OpenAI:
    url, key = settings.llm_url or os.environ.get("OPENAI_BASE_URL"), os.environ.get(KEY_VARIABLE, "").strip()
    if not (url or key):
        raise LlmFailure(t("Set {} in the environment, or give a local server's address as llm_url.", KEY_VARIABLE))
    is_local = is_loopback(_host(url)) if url else False
    return openai.OpenAI(
        api_key=key or NO_KEY,
        base_url=url or None,
        timeout=openai.Timeout(settings.llm_timeout, connect=protocol.CONNECT_SECONDS),
        max_retries=0,  # the SDK would wait out a rate limit in silence, for minutes
        # What is meant for a local model must not travel through the proxy that the environment names.
        http_client=openai.DefaultHttpxClient(trust_env=not is_local),
    )


def _host(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    raise LlmFailure(t("The llm_url setting is not an address. It looks like http://localhost:11434/v1."))


def _pieces(chunks: Iterable[ChatCompletionChunk]) -> Iterator[str]:
    refusal, ending = "", None
    for choice in (choice for chunk in chunks for choice in chunk.choices or ()):
        ending = choice.finish_reason or ending
        if choice.delta:
            refusal += choice.delta.refusal or ""
            if text := _text(choice.delta.content):
                yield text
    if refusal or ending == "content_filter":
        raise protocol.declined(refusal or "content filter")
    if ending in (None, "length"):
        raise Truncated


def _text(content: object) -> str:
    """Mistral, among others, sends a list of typed parts, some of which are thoughts."""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict) and content.get("type") == "text":
        return _text(content.get("text"))
    return content if isinstance(content, str) else ""


def _failure(error: openai.APIError, settings: Settings) -> LlmFailure:
    said = str(error.body.get("message", error.message) if isinstance(error.body, dict) else error.message)
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        said = said.replace(key, "the key")
    status, signs = getattr(error, "status_code", None), f"{error.code} {error.type} {said}"
    if status == 402 or _NO_QUOTA.search(signs):
        return LlmFailure(t("The LLM's quota is used up ({}). Check your plan and billing.", detail(said)))
    if status == 413 or _TOO_LONG.search(signs):
        return protocol.too_long(said)
    match error:
        case openai.APITimeoutError():
            return protocol.timed_out(settings.llm_timeout)
        case openai.APIConnectionError():
            place = error.request.url.netloc.decode()
            return LlmFailure(
                t("The connection to the LLM at {} failed. Check that it is running, and llm_url.", place)
            )
        case openai.RateLimitError():
            return protocol.rate_limited(said)
        case openai.AuthenticationError() | openai.PermissionDeniedError():
            return LlmFailure(
                t("The LLM refused access ({}). Check {} in the environment.", detail(said), KEY_VARIABLE)
            )
        case openai.BadRequestError() | openai.UnprocessableEntityError():
            return LlmFailure(t("The LLM refused the request ({}). Check the llm_model setting.", detail(said)))
        case openai.NotFoundError():
            return LlmFailure(t("The LLM was not found ({}). Check the llm_model and llm_url settings.", detail(said)))
    return LlmFailure(t("The LLM failed ({}). Try again.", detail(said)))
