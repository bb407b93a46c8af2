"""The console's words are written in English where they are used. `spanish.json` holds their translations."""

import json
from pathlib import Path

SPANISH = Path(__file__).with_name("spanish.json")

_translations: dict[str, str] = {}


def speak(language: str) -> None:
    _translations.clear()
    if language == "es":
        _translations.update(json.loads(SPANISH.read_text(encoding="utf-8")))


def t(english: str, *values: object) -> str:
    """The phrase in the current language, with each {} filled in."""
    phrase = _translations.get(english, english)
    return phrase.format(*values) if values else phrase


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {t(one if count == 1 else many)}"
