"""Whether a fact takes the same side as the words that it quotes. It errs towards agreeing."""

import re
from typing import NamedTuple

from bitacorista_tui.domain.text import fold
from bitacorista_tui.language.terms import FILLER

STEM = 5  # letters that two forms of a word share, in either language
_REFUSES = (
    r"do not|dont|never|no more|no longer|not|no|stop|avoid|drop|forget|ditch|instead of|rather than|get rid of"
    r"|wont|shouldnt|mustnt|nunca|jamas|nada de|ni|evita\w*|descart\w+|olvida\w*|deja\w* de|en (?:vez|lugar) de"
)
_CHOOSES = r"use|using|go(?:ing)? with|keep|always|prefer|switch to|usa\w*|utiliza\w*|vamos con|siempre|prefiero"
_VERDICT = re.compile(rf"\b(?:({_REFUSES})|{_CHOOSES})\b(?= ([^.,;:!?()\n]{{1,80}}))")
_LIGHT = re.compile(rf"{_CHOOSES}|uses?|usemos|utilices|want|need|ever|quiero|queremos|necesit\w+|vamos|going")
# Any sign that a text limits, drops or exchanges something.
_OPPOSES = re.compile(
    rf"\b(?:{_REFUSES}|\w+nt|cannot|without|no\w+|only|unless|until|before|after|instead|out|off|away|over|too|but|than"
    r"|(?:remov|delet|replac|drop|reject|discard|abandon|disabl|deprecat|switch|migrat|chang|revert|skip|ban|exclu|avoid"
    r"|forbid|prohib|scrap|kill|mov|hid|elimin|quit|borr|sustitu|reemplaz|cambi|rechaz|migr|prescind|ocult|ningun)\w*"
    r"|sin|solo|nada|antes|hasta|fuera|pero|mejor|demasiado|tampoco)\b"
)


class _Sides(NamedTuple):
    chosen: set[str]
    refused: set[str]


def stems(text: str) -> list[str]:
    return [word[:STEM] for word in re.findall(r"\w+", _plain(text)) if word not in FILLER]


def contradicts(says: str, against: str | None, sentence: str) -> bool:
    """Whether the fact, which may be `against` a subject, says the opposite of the person's sentence."""
    said, claimed = _sides(sentence), _sides(says)
    refused, chosen = said.refused - said.chosen, said.chosen - said.refused
    denied = claimed.refused | set(stems(against or "")[:1])
    if denied & chosen and not denied & said.refused and not (against and claimed.chosen & chosen):
        return True
    if refused & claimed.chosen and not refused & denied:
        return True
    return not (against or _OPPOSES.search(_plain(says))) and bool(refused & set(stems(says)))


def _sides(text: str) -> _Sides:
    """The first thing named after each word that chooses or refuses."""
    sides = _Sides(set(), set())
    refused_until = -1
    for verdict in _VERDICT.finditer(_plain(text)):
        words = re.finditer(r"\w+", verdict[2])
        named = next((word for word in words if word[0] not in FILLER and not _LIGHT.fullmatch(word[0])), None)
        if named and verdict[1]:
            sides.refused.add(named[0][:STEM])
            refused_until = verdict.start(2) + named.start()
        elif named and verdict.start() > refused_until:
            sides.chosen.add(named[0][:STEM])
    return sides


def _plain(text: str) -> str:
    return re.sub("['’´`*]", "", fold(text))
