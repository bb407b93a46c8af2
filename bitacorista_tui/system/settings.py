"""The user's own settings: `settings.toml` in the data folder. Nothing in a memory or a repository can set them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any, NamedTuple
from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

LANGUAGES = ("en", "es")


class Settings(NamedTuple):
    language: str = ""  # empty follows the locale
    theme: str = ""
    keys: dict[str, str] = {}  # noqa: RUF012  console action -> key
    download_model: bool = True  # whether the console fetches the embedding model by itself
    embedder: str = "minilm"
    resumen_budget: int = 1500  # tokens
    confirmed_only: bool = False  # whether assistants are sent nothing but what is confirmed
    fact_budget: int = 500  # live entries, past which overlaps are consolidated
    reconsider: bool = False  # whether a hook sends the assistant back after drift
    agent_namespaces: str = ""  # those that MCP calls may name, parted by commas; "*" is all
    event_command: str = ""  # run for each detected entry, in every memory
    event_commands: dict[str, str] = {}  # noqa: RUF012  memory path -> command, in place of the above
    llm_provider: str = ""
    llm_model: str = ""
    llm_url: str = ""
    llm_timeout: int = 120  # seconds of silence
    llm_window: int = 0  # tokens that the model can hold; 0 is automatic
    distil_budget: int = 50_000  # tokens a day, in the background
    aws_region: str = ""


CHOICES = {"language": ("", *LANGUAGES), "embedder": ("minilm", "titan"), "llm_provider": ("", "openai", "bedrock")}


def path() -> str:
    return folders.inside_home("settings.toml")


def load() -> Settings:
    """What cannot be used is passed over, so that a typo never stops a hook. `problems` tells of it."""
    return Settings(**{name: value for name, value in _values(_text()).items() if not _fault(name, value)})


def problems() -> list[str]:
    text = _text()
    faults = [t("Line {} is not valid TOML.", index + 1) for index in _broken_lines(text)]
    faults += filter(None, (_fault(name, value) for name, value in _values(text).items()))
    return [t("{}: {} It is ignored; `bitacorista config --mend` sets it aside.", path(), fault) for fault in faults]


def save(**changes: Any) -> None:
    """Changes some settings, keeping the file's comments and layout."""
    for name, value in changes.items():
        if fault := _fault(name, value):
            raise Refusal(fault)
    with _editing() as document:
        document.update(changes)


def mend() -> None:
    """Turns whatever cannot be used into a comment."""
    import tomlkit

    with _editing() as document:
        for name, value in document.unwrap().items():
            if _fault(name, value):
                del document[name]
                for line in tomlkit.dumps({name: value}).splitlines():
                    document.add(tomlkit.comment(line))


def keep_parsed() -> None:
    """Leaves the file's values as JSON, for as long as it is unchanged. A TOML parser adds an eighth to a hook."""
    import json

    if _kept(text := _text()) is not None:
        return
    _drop_kept()
    if text:
        folders.make_private(os.path.dirname(_kept_path()))
        with suppress(TypeError):  # a date, which no setting is
            write_atomically(_kept_path(), json.dumps({text: _parsed(text)}), private=True)


def language(settings: Settings, default: str = "en") -> str:
    """By the setting, else the locale. `default` is for a locale that names no language, such as C."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    if settings.language or locale.partition(".")[0] in ("C", "POSIX"):
        return settings.language or default
    return "es" if locale.lower().startswith("es") else "en"


@contextmanager
def _editing() -> Iterator["TOMLDocument"]:
    import tomlkit
    from filelock import FileLock

    folders.make_private(folders.home())
    with FileLock(path() + ".lock"):
        text = _text()
        document = tomlkit.parse(_commented(text, _broken_lines(text)))
        yield document
        write_atomically(path(), tomlkit.dumps(document), private=True)
        _drop_kept()


def _text() -> str:
    return read_text(path()).replace("\r\n", "\n") if os.path.exists(path()) else ""


def _kept_path() -> str:
    return folders.inside_home("cache", "settings.json")


def _drop_kept() -> None:
    """The copy must not outlive a line that was removed, which may have held a secret."""
    with suppress(FileNotFoundError):
        os.remove(_kept_path())


def _kept(text: str) -> dict[str, Any] | None:
    import json

    with suppress(OSError, ValueError, TypeError, KeyError), open(_kept_path(), "rb") as file:
        return dict(json.load(file)[text])
    return None


@lru_cache(maxsize=2)
def _parsed(text: str) -> dict[str, Any] | None:
    if not text:
        return {}
    if kept := _kept(text):
        return kept
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(text)
    except ValueError:
        return None


def _values(text: str) -> dict[str, Any]:
    return _parsed(text) or _parsed(_commented(text, _broken_lines(text))) or {}


def _broken_lines(text: str) -> list[int]:
    """The indexes of the lines without which the rest is valid TOML."""
    broken: list[int] = []
    lines = text.split("\n") if _parsed(text) is None else []
    for index in range(len(lines)):
        if _parsed(_commented("\n".join(lines[: index + 1]), broken)) is None:
            broken.append(index)
    return broken


def _commented(text: str, indexes: list[int]) -> str:
    return "\n".join(f"# {line}" if index in indexes else line for index, line in enumerate(text.split("\n")))


def _fault(name: str, value: Any) -> str | None:
    if name not in Settings._fields:
        return t("There is no setting called {}.", repr(name))
    expected = type(Settings._field_defaults[name])
    if type(value) is not expected or (expected is dict and not all(isinstance(v, str) for v in value.values())):
        kinds = {str: t("text"), int: t("a whole number"), bool: t("true or false"), dict: t("a table of texts")}
        return t("{} must be {}.", name, kinds[expected])
    if expected is int and value < (least := min(1, Settings._field_defaults[name])):
        return t("{} must be at least {}.", name, least)
    if name in CHOICES and value not in CHOICES[name]:
        return t("{} must be one of: {}.", name, ", ".join(filter(None, CHOICES[name])))
    return None
