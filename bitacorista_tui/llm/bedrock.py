"""AWS Bedrock's Converse, with credentials from the usual AWS chain."""

from collections.abc import Iterable, Iterator
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config
from urllib3.exceptions import HTTPError, ReadTimeoutError

from bitacorista_tui.llm import protocol
from bitacorista_tui.llm.protocol import LlmFailure, Message, Truncated, detail
from bitacorista_tui.system.settings import Settings
from bitacorista_tui.system.wording import t


def stream(settings: Settings, system: str, messages: list[Message]) -> Iterator[str]:
    try:
        events = connect(settings).converse_stream(
            modelId=settings.llm_model,
            system=[{"text": system}],
            messages=[{"role": role, "content": [{"text": text}]} for role, text in messages],
        )["stream"]
        try:
            yield from _pieces(events)
        finally:
            events.close()
    except exceptions.ClientError as error:
        raise _service_failure(error.response.get("Error", {}), settings) from error
    # Once the reply has begun, botocore lets urllib3's own errors through.
    except (exceptions.ReadTimeoutError, ReadTimeoutError) as error:
        raise protocol.timed_out(settings.llm_timeout) from error
    except exceptions.NoRegionError as error:
        raise LlmFailure(t("Bedrock needs a region. Set aws_region, or AWS_DEFAULT_REGION.")) from error
    except exceptions.NoCredentialsError as error:
        raise LlmFailure(t("No AWS credentials were found. Run `aws configure`, or set AWS_PROFILE.")) from error
    except (exceptions.BotoCoreError, HTTPError) as error:
        raise LlmFailure(
            t("Bedrock could not be used ({}). Check the network and AWS setup.", detail(error))
        ) from error


def connect(settings: Settings) -> Any:
    config = Config(
        connect_timeout=protocol.CONNECT_SECONDS, read_timeout=settings.llm_timeout, retries={"total_max_attempts": 1}
    )
    # A session of its own, because the default one is not safe across threads.
    return boto3.Session().client("bedrock-runtime", region_name=settings.aws_region or None, config=config)


def _pieces(events: Iterable[dict[str, Any]]) -> Iterator[str]:
    ending = None
    for event in events:
        if text := event.get("contentBlockDelta", {}).get("delta", {}).get("text"):
            yield text
        ending = event.get("messageStop", {}).get("stopReason", ending)
    if ending in ("guardrail_intervened", "content_filtered"):
        raise protocol.declined(ending.replace("_", " "))
    if ending not in ("end_turn", "stop_sequence"):
        raise Truncated


def _service_failure(error: dict[str, str], settings: Settings) -> LlmFailure:
    said = error.get("Message") or error.get("Code")
    # A code starts with a small letter when it arrives inside the stream.
    match error.get("Code", "").lower().removesuffix("exception"):
        case "throttling":
            return protocol.rate_limited(said)
        case "modeltimeout":
            return LlmFailure(t("The LLM timed out ({}). Try again.", detail(said)))
        case "accessdenied" | "unrecognizedclient" | "expiredtoken":
            return LlmFailure(t("Bedrock refused access ({}). Check your credentials and model access.", detail(said)))
        case "validation" if "too long" in str(said):
            return protocol.too_long(said)
        case "resourcenotfound" | "validation":
            return LlmFailure(
                t("Bedrock refused {} ({}). Check llm_model and aws_region.", settings.llm_model, detail(said))
            )
    return LlmFailure(t("Bedrock failed ({}). Try again.", detail(said)))
