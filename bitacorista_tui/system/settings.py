"""The user's own settings: `settings.toml` in the data folder. Nothing in a memory or a repository can set them."""

import os
import sys
from typing import Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically

LANGUAGES = ("en", "es")


class Settings(NamedTuple):
    language: str = ""  # empty follows the locale
    theme: str = ""
    keys: dict[str, str] = {}  # noqa: RUF012  console action -> key
    download_model: bool = True  # whether the console fetches the embedding model by itself
    embedder: str = "minilm"
    resumen_budget: int = 1500  # tokens
    fact_budget: int = 500  # live entries, past which overlaps are consolidated
    reconsider: bool = False  # whether a hook sends the assistant back after drift
    event_command: str = ""  # run for each detected entry, in every memory
    event_commands: dict[str, str] = {}  # noqa: RUF012  memory path -> command, in place of the above
    llm_provider: str = ""
    llm_model: str = ""
    llm_url: str = ""
    llm_timeout: int = 120  # seconds of silence
    llm_enrich: bool = False
    aws_region: str = ""


CHOICES = {"language": ("", *LANGUAGES), "embedder": ("minilm", "titan"), "llm_provider": ("", "openai", "bedrock")}


def path() -> str:
    return folders.inside_home("settings.toml")


def load() -> Settings:
    if not (text := _text()):
        return Settings()
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        values = tomllib.loads(text)
        for name, value in values.items():
            _check(name, value)
    except ValueError as error:
        raise Refusal(f"{path()} cannot be used: {str(error).rstrip('.')}. Mend that line, or remove it.") from error
    return Settings(**values)


def save(**changes: Any) -> None:
    """Changes some settings, keeping the file's comments and layout."""
    import tomlkit
    from filelock import FileLock

    for name, value in changes.items():
        _check(name, value)
    folders.make_private(folders.home())
    with FileLock(path() + ".lock"):
        try:
            document = tomlkit.parse(_text())
        except ValueError as error:
            raise Refusal(f"{path()} is not valid TOML: {error}. Mend that line, or remove it.") from error
        document.update(changes)
        write_atomically(path(), tomlkit.dumps(document), private=True)


def language(settings: Settings, default: str = "en") -> str:
    """By the setting, else the locale. `default` is for a locale that names no language, such as C."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    if settings.language or locale.partition(".")[0] in ("C", "POSIX"):
        return settings.language or default
    return "es" if locale.lower().startswith("es") else "en"


def _text() -> str:
    if not os.path.exists(path()):
        return ""
    with open(path(), encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def _check(name: str, value: Any) -> None:
    if name not in Settings._fields:
        raise Refusal(f"There is no setting called {name!r}; the settings are {', '.join(Settings._fields)}.")
    expected = type(Settings._field_defaults[name])
    if type(value) is not expected or (expected is dict and not all(isinstance(v, str) for v in value.values())):
        kinds = {str: "text", int: "a whole number", bool: "true or false", dict: "a table of texts"}
        raise Refusal(f"{name} must be {kinds[expected]}.")
    if expected is int and value < 1:
        raise Refusal(f"{name} must be at least 1.")
    if name in CHOICES and value not in CHOICES[name]:
        raise Refusal(f"{name} must be one of: {', '.join(filter(None, CHOICES[name]))}.")
