"""The one catalogue. Whatever is displayed is written in English where it is used; `spanish/` translates it."""

import os
from functools import cache

SPANISH = os.path.join(os.path.dirname(__file__), "spanish")
HOOKS_TABLE = "resumen.json"  # tried first, which spares a hook reading the others

# In seconds. Each unit is used from two of it on.
AGES = {"{} years ago": 31_536_000, "{} months ago": 2_592_000, "{} weeks ago": 604_800, "{} days ago": 86_400}
AGES |= {"{} hours ago": 3600, "{} minutes ago": 60}

_language = ""


def speak(language: str) -> None:
    """Sets the language of this process, at its start. Empty, for a locale that names none, reads as English."""
    global _language
    _language = language


def spoken() -> str:
    return _language


def t(english: str, *values: object, language: str | None = None) -> str:
    """The phrase in `language`, or else in that of the process, with each {} filled in."""
    phrase = english
    if (language or _language) == "es":
        phrase = _table(HOOKS_TABLE).get(english) or spanish().get(english, english)
    return phrase.format(*values) if values else phrase


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {t(one if count == 1 else many)}"


def display(stored: str, *, language: str | None = None) -> str:
    """What people are shown for a type, state, edge, ending, kind or origin. It is in lower case."""
    from bitacorista_tui.system.names import NAMES, STORED_IN_SPANISH  # `bitacora` starts sooner without the enums

    if stored in STORED_IN_SPANISH:
        return stored.lower() if (language or _language) == "es" else STORED_IN_SPANISH[stored]
    return t(NAMES.get(stored, str(stored)), language=language)


def label(stored: str) -> str:
    """A type or state in a line of output. Scripts, which run with no language, get it as it is stored."""
    return display(stored).upper() if _language else stored


def age(timestamp: float, now: float, *, language: str | None = None) -> str:
    """Such as "3 days ago"."""
    for phrase, unit in AGES.items():
        if now - timestamp >= 2 * unit:
            return t(phrase, int((now - timestamp) // unit), language=language)
    return t("just now", language=language)


@cache
def spanish() -> dict[str, str]:
    return {english: phrase for name in sorted(os.listdir(SPANISH)) for english, phrase in _table(name).items()}


@cache
def _table(name: str) -> dict[str, str]:
    import json

    with open(os.path.join(SPANISH, name), encoding="utf-8") as file:
        return dict(json.load(file))
