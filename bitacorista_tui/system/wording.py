"""The one catalogue. Whatever is displayed is written in English where it is used; `spanish/` translates it."""

import json
import os
from functools import cache

from bitacorista_tui.domain.vocabulary import Ending, Estado, Link, Origin, Tipo

SPANISH = os.path.join(os.path.dirname(__file__), "spanish")

# Types and states are stored in Spanish, so it is their English that has to be looked up.
STORED_IN_SPANISH: dict[str, str] = {
    **{tipo: tipo.name.lower().replace("_", " ") for tipo in Tipo},
    Estado.FIRM: "confirmed",
    Estado.INFERRED: "unconfirmed",
    Estado.DISCARDED: "ruled out",
    Estado.OBSOLETE: "obsolete",
}
NAMES: dict[str, str] = {
    Link.SUPERSEDES: "replaces",
    Link.MERGES: "merges",
    Link.INSTEAD_OF: "instead of",
    Link.SUPPORTS: "supports",
    Link.CONTRADICTS: "contradicts",
    Link.SIMILAR: "similar to",
    Link.RELATED: "related to",
    Ending.REVIVED: "brought back",
    Ending.DEPRECATED: "no longer true",
    Origin.PERSON: "you",
    Origin.DETECTOR: "the detector",
    Origin.AGENT: "an agent",
    Origin.LLM: "the LLM",
    Origin.TRACK: "a track",
    Origin.IMPORT: "an import",
    Origin.EVERYWHERE: "another project",
    Origin.INSTRUCTIONS: "a rules file",
}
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
    phrase = spanish().get(english, english) if (language or _language) == "es" else english
    return phrase.format(*values) if values else phrase


def counted(count: int, one: str, many: str, *, language: str | None = None) -> str:
    return f"{count:,} {t(one if count == 1 else many, language=language)}"


def display(stored: str, *, language: str | None = None) -> str:
    """What people are shown for a type, state, edge, ending, kind or origin. It is in lower case."""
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
    phrases: dict[str, str] = {}
    for name in sorted(os.listdir(SPANISH)):
        with open(os.path.join(SPANISH, name), encoding="utf-8") as file:
            phrases.update(json.load(file))
    return phrases
