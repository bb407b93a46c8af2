"""Whether a fact takes the same side as the words that it quotes. In doubt, it does."""

import re
from typing import NamedTuple

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.terms import FILLER, english_stem

STEM = 5  # letters that two forms of a word share, in either language
_NEGATES = (
    r"(?<!si )not?(?! (?:only|just|solo))|never|cannot|(?:do|does|wo|ca|should|must|is|are)nt|without"
    r"|nunca|jamas|ni|sin|tampoco"
)
_REFUSES = (
    rf"no (?:more|longer|mas)|{_NEGATES}|stop|avoid|drop|forget|ditch|scrap|remove|instead of|rather than|rid of"
    r"|switch from|nada de|(?:evit|descart|olvid|elimin|quit)(?:a|ar|amos|emos)|dej\w+ de|en (?:vez|lugar) de"
)
_CHOOSES = r"use|go(?:ing)? with|keep|always|prefer|switch to|(?:us|utiliz)(?:a|ar|amos|aremos|emos)|vamos con|siempre"
_VERDICT = re.compile(rf"\b(?:({_REFUSES})|{_CHOOSES})\b(?= ((?:[^.,;:!?()\n]|\.(?=\w)){{1,80}}))")
_NEGATION = re.compile(rf"\b(?:{_NEGATES})\b")
_LIGHT = re.compile(
    rf"{_CHOOSES}|us(?:es|ed|ing)|want|need|like|think|try|going|lets|utilices|quiero|queremos|necesit\w+|vamos|gusta"
)
# Any sign that a text limits, drops or exchanges something.
_OPPOSES = re.compile(
    rf"\b(?:{_REFUSES}|(?:did|was|were|has|have|would|could)nt|none|nope|nothing|neither|nor|only|just|unless|until"
    r"|before|after|instead|out|off|over|too|away|from|but|than|less|bad|hate|back|why|enough|rather|better"
    r"|(?:remov|delet|replac|drop|reject|discard|abandon|disabl|deprecat|switch|migrat|chang|revert|skip|exclu|avoid"
    r"|forbid|prohib|bann|kill|mov|hid|swap|reduc|ignor|undo|unnec|unus|uninst|troubl|problem|issue|fail|overkill"
    r"|elimin|quit|borr|sustitu|reemplaz|cambi|rechaz|descart|migr|prescind|ocult|ningun|desinst|desactiv)\w*"
    r"|solo|nada|antes|hasta|fuera|pero|mejor|demasiado|sobra)\b"
)


class _Sides(NamedTuple):
    chosen: set[str]
    refused: set[str]


def stems(text: str) -> list[str]:
    return [_stem(word) for word in re.findall(r"\w+", _plain(text)) if word not in FILLER]


def contradicts(says: str, against: str | None, clause: str, message: str) -> bool:
    """Whether a fact, which may be `against` a subject, says the opposite of a clause in the person's message."""
    said, claimed, named = _sides(clause), _sides(says), stems(clause)
    # A word that comes twice may be on both sides: "run it here instead of running it there".
    refused, chosen = {word for word in said.refused if named.count(word) == 1}, said.chosen - said.refused
    denied = set(stems(against)[:1]) if against else claimed.refused
    if denied & chosen and not (denied & said.refused or claimed.chosen & chosen):
        return True
    only_negates = against or set(stems(_NEGATION.sub("", _plain(says)))) <= set(named)
    if only_negates and denied & set(named) and not _OPPOSES.search(_plain(message)):
        return True
    if refused & claimed.chosen and not refused & (denied | claimed.refused):
        return True
    affirmed = set() if against or _OPPOSES.search(_plain(says)) else set(stems(says))
    return bool(refused & affirmed) and not chosen & affirmed


def _sides(text: str) -> _Sides:
    """The first thing named after each word that chooses or refuses."""
    sides = _Sides(set(), set())
    refused_until = -1
    for verdict in _VERDICT.finditer(_plain(text)):
        if verdict[1] == "no" and re.match(_CHOOSES, verdict[2]) and not re.match("us[ae][rms]|utiliz", verdict[2]):
            continue  # "no, keep it" without its comma
        words = re.finditer(r"\w+", verdict[2])
        named = next((word for word in words if word[0] not in FILLER and not _LIGHT.fullmatch(word[0])), None)
        if named and verdict[1]:
            sides.refused.add(_stem(named[0]))
            refused_until = verdict.start(2) + named.start()
        elif named and verdict.start() > refused_until:
            sides.chosen.add(_stem(named[0]))
    return sides


def _stem(word: str) -> str:
    return english_stem(word)[:STEM]


def _plain(text: str) -> str:
    return re.sub("['’´`*]", "", fold(text))
