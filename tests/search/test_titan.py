"""Titan through botocore's stubber, which checks each request and reply against Bedrock's service model."""

import io
import json

import pytest
from botocore.response import StreamingBody
from botocore.stub import ANY, Stubber

from bitacorista_tui.search import embedder, indexing
from bitacorista_tui.search.titan import Titan
from bitacorista_tui.system import folders, settings

VECTOR = [1.0] + [0.0] * 511


@pytest.fixture
def bedrock(model, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test")
    with Stubber(titan().client) as stubber:
        yield stubber
        stubber.assert_no_pending_responses()


def titan():
    return indexing.embedder_named("titan", folders.models(), "us-east-1")


def expect(bedrock, body=ANY, reply=None):
    data = json.dumps(reply or {"embedding": VECTOR, "inputTextTokenCount": 3}).encode()
    json_type = "application/json"
    bedrock.add_response(
        "invoke_model",
        {"body": StreamingBody(io.BytesIO(data), len(data)), "contentType": json_type},
        {"modelId": "amazon.titan-embed-text-v2:0", "body": body, "contentType": json_type, "accept": json_type},
    )


def with_titan(memory):
    settings.save(embedder="titan", aws_region="us-east-1")
    return memory.twin()


def test_the_request_and_the_reply(bedrock):
    expect(bedrock, json.dumps({"inputText": "hola", "dimensions": 512, "normalize": True}))
    assert titan().embed(["hola"])[0].tolist() == VECTOR


def test_a_reply_with_no_vector_is_refused(bedrock):
    expect(bedrock, reply={"embedding": [1.0]})
    with pytest.raises(embedder.Unavailable, match="no vector"):
        titan().embed(["hola"])


def test_changing_the_model_re_embeds_resumably_and_never_mixes(memory, say, bedrock):
    memory.entries.add("idea", "Paint it green")
    say("Green looks nice")
    memory.search.index()

    def models():
        return memory.store.column("SELECT model FROM vectors")

    with with_titan(memory) as changed:
        assert changed.search.find("green")[0].similarity is None
        assert "another model" in changed.search.notice
        assert changed.search.status().waiting == 2
        expect(bedrock), expect(bedrock)
        bedrock.add_client_error("invoke_model", "ThrottlingException", http_status_code=429)
        with pytest.raises(embedder.Unavailable, match="ThrottlingException"):
            changed.search.index()
        assert models() == [Titan.name]
        expect(bedrock), expect(bedrock)
        assert changed.search.index() == 1
        assert models() == [Titan.name] * 2
        assert changed.search.find("colour")[0].similarity == pytest.approx(1)


def test_the_old_vectors_are_kept_if_the_new_model_does_not_work(memory, bedrock):
    entry = memory.entries.add("idea", "Paint it green")
    memory.search.index()
    bedrock.add_client_error("invoke_model", "AccessDeniedException", http_status_code=403)
    with with_titan(memory) as changed, pytest.raises(embedder.Unavailable, match="credentials"):
        changed.search.index()
    assert memory.search.vector(entry.number)
