"""Having an LLM reword an episode and propose facts. Outcomes are never its to word: they cite entries."""

import json
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.llm import providers as llm
from bitacorista_tui.memory.episodes.draft import LONGEST_TITLE, MOST_ITEMS, items
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store.episodes import Episode
from bitacorista_tui.system.settings import Settings

LONGEST_MESSAGE = 300
MOST_FACTS = 5
INSTRUCTIONS = """You keep the logbook of a conversation. Summarise it in the conversation's own language.
Answer with one JSON object and nothing else:
{"title": "...", "actions": ["what was done"], "open_items": ["what is left to do"], "facts": ["..."]}
"facts" are lasting things that the user stated and the draft's outcomes lack. Invent nothing; a list may be empty."""


class Polished(NamedTuple):
    episode: Episode
    facts: tuple[str, ...]


def polish(settings: Settings, episode: Episode, turns: list[Exchange]) -> Polished:
    """An answer that is not what was asked for leaves the draft as it is."""
    transcript = [
        f"{speaker}: {one_line(text, LONGEST_MESSAGE)}"
        for turn in turns
        for speaker, text in (("user", turn.user), ("assistant", turn.assistant))
        if text
    ]
    fields = _object_in(llm.complete(settings, INSTRUCTIONS, "\n".join([*transcript, "", "Draft:", *episode.lines()])))
    facts = _texts(fields.get("facts"))[:MOST_FACTS]
    if not (title := _texts([fields.get("title")])):
        return Polished(episode._replace(polished=False), facts)
    reworded = episode._replace(
        title=one_line(title[0], LONGEST_TITLE),
        actions=_texts(fields.get("actions"))[:MOST_ITEMS] or episode.actions,
        open_items=_texts(fields.get("open_items"))[:MOST_ITEMS] or episode.open_items,
        polished=True,
    )
    return Polished(reworded, facts)


def _object_in(answer: str) -> dict[str, Any]:
    """Models like to wrap JSON in a fence or a sentence."""
    try:
        return dict(json.loads(answer[answer.index("{") : answer.rindex("}") + 1]))
    except (ValueError, RecursionError):
        return {}


def _texts(values: object) -> tuple[str, ...]:
    return items(clean(value) or "" for value in values if isinstance(value, str)) if isinstance(values, list) else ()
