import pytest
from botocore.exceptions import EventStreamError
from botocore.stub import ANY, Stubber
from urllib3.exceptions import ProtocolError, ReadTimeoutError

from bitacorista_tui.llm import bedrock
from bitacorista_tui.llm.providers import LlmFailure
from bitacorista_tui.system import settings


@pytest.fixture
def stubber(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
    settings.save(llm_provider="bedrock", llm_model="tiny", aws_region="eu-west-1")
    client = bedrock.connect(settings.load())
    monkeypatch.setattr(bedrock, "connect", lambda settings: client)
    with Stubber(client) as stubber:
        yield stubber
        stubber.assert_no_pending_responses()


def streams(stubber, *steps, messages=ANY):
    def events():
        for step in steps:
            if isinstance(step, Exception):
                raise step
            yield step

    # The stubber validates a stream as if it were one event, so the real ones go in afterwards.
    response = {"stream": {}}
    stubber.add_response("converse_stream", response, {"modelId": "tiny", "system": ANY, "messages": messages})
    response["stream"] = events()


def text(piece):
    return {"contentBlockDelta": {"delta": {"text": piece}, "contentBlockIndex": 0}}


def stop(reason):
    return {"messageStop": {"stopReason": reason}}


def test_a_reply_streams_and_the_user_speaks_first(stubber, memory):
    memory.log.process(None, "A reply with no question")
    sent = [{"role": "user", "content": [{"text": "Hi"}]}]
    streams(stubber, {"messageStart": {"role": "assistant"}}, text("Hel"), text("lo"), stop("end_turn"), messages=sent)
    assert list(memory.chat.send("Hi")) == ["Hel", "lo"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ThrottlingException", "rate limit"),
        ("ModelTimeoutException", "timed out"),
        ("AccessDeniedException", "refused access"),
        ("ValidationException", "llm_model"),
        ("ServiceUnavailableException", "Try again"),
    ],
)
def test_a_refused_request(stubber, memory, code, message):
    stubber.add_client_error("converse_stream", code, "No")
    with pytest.raises(LlmFailure, match=message):
        list(memory.chat.send("Hi"))
    assert memory.log.get(1).user == "Hi"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (stop("guardrail_intervened"), "refused"),
        (EventStreamError({"Error": {"Code": "throttlingException"}}, "ConverseStream"), "rate limit"),
        (ReadTimeoutError(None, None, "Read timed out."), "timed out"),
        (ProtocolError("Connection broken"), "network"),
    ],
)
def test_a_stream_that_breaks_off(stubber, memory, step, message):
    streams(stubber, text("So far"), step)
    with pytest.raises(LlmFailure, match=message):
        list(memory.chat.send("Hi"))
    assert memory.log.get(1).assistant == "So far […]"
