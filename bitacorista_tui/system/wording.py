"""The one catalogue. Whatever is displayed is written in English where it is used; `spanish/` translates it."""

import json
import os
from functools import cache

SPANISH = os.path.join(os.path.dirname(__file__), "spanish")

_language = "en"


def speak(language: str) -> None:
    """Sets the language of this process. A front end calls it once, at its start."""
    global _language
    _language = language


def t(english: str, *values: object, language: str | None = None) -> str:
    """The phrase in `language`, or else in that of the process, with each {} filled in."""
    phrase = spanish().get(english, english) if (language or _language) == "es" else english
    return phrase.format(*values) if values else phrase


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {t(one if count == 1 else many)}"


@cache
def spanish() -> dict[str, str]:
    phrases: dict[str, str] = {}
    for name in sorted(os.listdir(SPANISH)):
        with open(os.path.join(SPANISH, name), encoding="utf-8") as file:
            phrases.update(json.load(file))
    return phrases
