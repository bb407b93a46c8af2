"""Amazon Titan Text Embeddings V2 on Bedrock. Choosing it sends the text of the memory to AWS."""

import json
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language.redaction import redact
from bitacorista_tui.search.embedder import Progress, Similarities, Stop, Unavailable, Vector
from bitacorista_tui.system.wording import t

LONGEST_INPUT = 8000  # characters, so also within the model's 8,192 tokens for ordinary text


class Titan:
    name = "amazon.titan-embed-text-v2:0"
    dimensions = 512  # the model offers 256, 512 and 1024
    download_bytes = 0
    similarities = Similarities(unrelated=0.1, related=0.35, linked=0.55)

    def __init__(self, region: str = "") -> None:
        self.region = region

    def installed(self) -> bool:
        return find_spec("boto3") is not None

    def install(self, progress: Progress, stop: Stop) -> None:
        self._require_boto3()

    def check(self) -> None:
        self.embed(["check"])

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        self._require_boto3()
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            client = self.client
            return [self._request(client, text) for text in texts]  # the model takes one text a request
        except (BotoCoreError, ClientError) as error:
            raise Unavailable(
                t(
                    "Bedrock could not embed: {}. "
                    "Check your AWS credentials and region, or run `bitacorista config embedder minilm`.",
                    one_line(str(error), 200).rstrip("."),
                )
            ) from error

    def focus(self, query: Vector) -> Vector:
        return query

    @cached_property
    def client(self) -> Any:
        import boto3
        from botocore.config import Config

        config = Config(connect_timeout=5, read_timeout=20, retries={"mode": "standard", "total_max_attempts": 4})
        return boto3.Session(region_name=self.region or None).client("bedrock-runtime", config=config)

    def _request(self, client: Any, text: str) -> Vector:
        request = {"inputText": redact(text[:LONGEST_INPUT]) or " ", "dimensions": self.dimensions, "normalize": True}
        reply = client.invoke_model(
            modelId=self.name, body=json.dumps(request), contentType="application/json", accept="application/json"
        )
        try:
            return np.array(json.load(reply["body"])["embedding"], np.float32).reshape(self.dimensions)
        except (ValueError, KeyError, TypeError) as error:
            raise Unavailable(t("Bedrock's reply held no vector of {} numbers. Try again.", self.dimensions)) from error

    def _require_boto3(self) -> None:
        if not self.installed():
            raise Unavailable(t("The Titan embedder needs boto3: pip install 'bitacorista-tui[bedrock]'."))
