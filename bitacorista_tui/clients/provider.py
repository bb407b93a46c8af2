"""Choosing the optional LLM. Its key stays in the environment, never in our files."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.language.redaction import redact
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import t

LIBRARIES = {"openai": "openai", "bedrock": "boto3"}
NONE = "none"


def choose(provider: str, model: str = "", url: str = "", region: str = "") -> str:
    """Saves the choice, and returns what the person should know."""
    if provider == NONE:
        settings.save(llm_provider="", llm_model="", llm_url="")
        return t("Chat uses no LLM, so it sends nothing from this machine.")
    if not model:
        raise Refusal(t("Name the model too, with --model."))
    if url and provider != "openai":
        raise Refusal(t("--url is for an OpenAI-compatible server. Bedrock takes --region."))
    if url:
        _check_url(url)
    settings.save(llm_provider=provider, llm_model=model, llm_url=url, **({"aws_region": region} if region else {}))
    where = url or ("AWS Bedrock" if provider == "bedrock" else "OpenAI")
    notice = t("Chat will send messages and recalled memories to {} at {}.", model, where)
    keys = {
        "openai": t("A key, if the server needs one, is read from OPENAI_API_KEY."),
        "bedrock": t("Credentials come from the usual AWS chain."),
    }
    return " ".join(filter(None, [notice, keys[provider], lack(provider)]))


def lack(provider: str) -> str:
    """How to install the provider's library, if it is missing."""
    if find_spec(LIBRARIES[provider]):
        return ""
    return t("Install its library: pip install 'bitacorista-tui[{}]'.", provider)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise Refusal(t("That is not a URL: {}.", error)) from error
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise Refusal(t("The URL must start with http:// or https://, as in http://localhost:11434/v1."))
    if parts.username or parts.password or redact(url) != url:
        raise Refusal(t("That URL holds a credential, which would be saved. Put the key in OPENAI_API_KEY instead."))
