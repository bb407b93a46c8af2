"""The console's words are written in English where they are used. `spanish.json` holds their translations."""

import json
from pathlib import Path

SPANISH = Path(__file__).with_name("spanish.json")
ENGINE_OPENINGS = (
    "created as",
    "said at exchange",
    "added by the person",
    "merged from",
    "merged into",
    "replaced by",
    "brought back by",
    "ruled out in favour of",
    "ruled out (unconfirmed)",
    "ruled out",
    "model:",
    "Discussed:",
)

_translations: dict[str, str] = {}


def speak(language: str) -> None:
    _translations.clear()
    if language == "es":
        _translations.update(json.loads(SPANISH.read_text(encoding="utf-8")))


def t(english: str, *values: object) -> str:
    """The phrase in the current language, with each {} filled in."""
    phrase = _translations.get(english, english)
    return phrase.format(*values) if values else phrase


def reworded(text: str) -> str:
    """A line from the engine, which speaks English, with its opening words translated if they are known."""
    opening = next((words for words in ENGINE_OPENINGS if text.startswith(words)), "")
    return t(opening) + text.removeprefix(opening)


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {t(one if count == 1 else many)}"
