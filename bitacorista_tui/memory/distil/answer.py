"""A reader's answer, taken as data: bare or inside a chat reply, whole or cut short."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import Tipo, parse_tipo
from bitacorista_tui.llm.protocol import INERT_AT
from bitacorista_tui.llm.thinking import without_thinking
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.system.wording import t

LONGEST_ANSWER = 2_000_000  # characters
LONGEST_TEXT, LONGEST_QUOTE, LONGEST_NAME = 300, 2000, 100
MOST_LISTS, MOST_ITEMS, MOST_NAMES = 20, 1000, 10
FAILED = Tipo.DISCOVERY
_LIST = re.compile(r'"(facts|open)"\s*:\s*\[')
_NEXT = re.compile(r"[{\]]")  # an item, or the end of the list
_AFTER_A_FAULT = re.compile(r'\{\s*"\w+"\s*:|(?<=\})\s*\]')
_TRAILING_COMMA = re.compile(r",(?=\s*[]}])")
_decoder = json.JSONDecoder(strict=False)


class Fact(NamedTuple):
    n: int
    tipo: Tipo
    says: str
    quote: str
    subject: str | None = None
    reason: str | None = None
    weighty: bool = False
    aliases: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    repeats: tuple[int, ...] = ()
    replaces: tuple[int, ...] = ()


class Answer(NamedTuple):
    facts: list[Fact]
    left_open: list[tuple[int, str]]
    malformed: int  # items that are no fact
    whole: bool  # False if the list of facts broke off


def parse(text: str) -> Answer | None:
    """None if it holds no list of facts. Of several, as when a reply repeats the format first, the fullest counts."""
    if len(text) > LONGEST_ANSWER:
        raise Refusal(t("That is too long to be an answer. Give only the reply to the prompt."))
    text = "".join(without_thinking([text]))
    if '"facts"' not in text:  # some chats and editors curl the quotes
        text = text.replace("“", '"').replace("”", '"')
    if '"facts"' not in text:  # small models may give the bare list
        text = re.sub(r'\[(?=\s*\{\s*")', '"facts": [', text, count=1)
    lists = list(_lists(text))
    opened = (item for key, items, _ in lists if key == "open" for item in items)
    left_open = [(n, says) for item in opened if (n := _number(item.get("n"))) and (says := _text(item.get("says")))]
    answers = []
    for key, items, whole in lists:
        if key == "facts":
            facts = list(filter(None, map(_fact, items)))
            answers.append(Answer(facts, left_open, len(items) - len(facts), whole))
    return max(reversed(answers), key=lambda answer: len(answer.facts), default=None)


def _lists(text: str) -> Iterator[tuple[str, list[dict[str, Any]], bool]]:
    """Each list's key, its objects (an empty one for each that cannot be read), and whether it was closed."""
    _, *parts = _LIST.split(_TRAILING_COMMA.sub("", text), maxsplit=MOST_LISTS)
    for key, body in zip(parts[::2], parts[1::2], strict=True):
        items: list[dict[str, Any]] = []
        found = _NEXT.search(body)
        while found and not found[0].endswith("]") and len(items) < MOST_ITEMS:
            start = found.start()
            try:
                item, end = _decoder.raw_decode(body, start)
                items.append(item)
                found = _NEXT.search(body, end)
            except (ValueError, RecursionError):
                if found := _AFTER_A_FAULT.search(body, start + 1):
                    items.append({})
        yield key, items, bool(found and found[0].endswith("]"))


def _fact(item: dict[str, Any]) -> Fact | None:
    n, tipo = _number(item.get("n")), _tipo(_text(item.get("kind")))
    says, quote = _text(item.get("says")), _text(item.get("quote"), LONGEST_QUOTE)
    if not (n and tipo and says and quote):
        return None
    return Fact(
        n,
        tipo,
        says,
        quote,
        subject=_text(item.get("subject"), LONGEST_NAME) or None,
        reason=_text(item.get("reason")) or None,
        weighty=_number(item.get("weight")) >= 2,
        aliases=_names(item.get("aliases")),
        tasks=_names(item.get("tasks")),
        paths=_names(item.get("paths")),
        repeats=tuple(map(_number, _names(item.get("repeats")))),
        replaces=tuple(map(_number, _names(item.get("replaces")))),
    )


def _tipo(kind: str) -> Tipo | None:
    if fold(kind).startswith(("fail", "fall")):
        return FAILED
    with suppress(Refusal):
        if (tipo := parse_tipo(kind)) in (Tipo.DECISION, Tipo.DISCARD, Tipo.PREFERENCE):
            return tipo
    return None


def _number(value: object) -> int:
    """From 7, "#7" or "E007"; else 0."""
    found = re.fullmatch(r"[#eE]?([0-9]{1,12})(?:\.0)?", _text(value))
    return int(found[1]) if found else 0


def _text(value: object, longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str | int | float):
        return ""
    return inert(clean(str(value).replace(INERT_AT, "@")) or "", longest)


def _names(value: object) -> tuple[str, ...]:
    names = (_text(name, LONGEST_NAME) for name in (value if isinstance(value, list) else [value])[:MOST_NAMES])
    return tuple(dict.fromkeys(filter(None, names)))
