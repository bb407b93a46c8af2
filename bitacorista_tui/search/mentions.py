"""The entries that a prompt touches on. The prompt hook runs this, so it is by keyword and imports little."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Kind
from bitacorista_tui.language import terms as words

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

LONGEST_PROMPT = 2000
MOST_WORDS = 30
NEWEST_HOLDERS = 100
CANDIDATES = 25


def entries_about(store: Store, prompt: str, k: int, now: float) -> list[Entry]:
    said = _content(prompt[:LONGEST_PROMPT])[:MOST_WORDS]
    scores: dict[int, float] = {}
    for word in said:
        holders = store.keywords.newest(Kind.ENTRY, words.stems(word), NEWEST_HOLDERS)
        for number in holders:
            scores[number] = scores.get(number, 0) + len(holders) ** -0.5
    best = sorted(scores, key=lambda number: (scores[number], number), reverse=True)[:CANDIDATES]
    entries, stems = store.entries.many(best), {stem for word in said for stem in words.stems(word)}
    standing = (entry for number in best if (entry := entries.get(number)) and _stands(entry, now))
    return [entry for entry in standing if _is_touched(entry, stems, len(said))][:k]


def entries_on(store: Store, paths: list[str], now: float) -> list[Entry]:
    from fnmatch import fnmatchcase

    paths = ["/" + path.replace("\\", "/").lower() for path in paths]
    names = {path.rpartition("/")[2] for path in paths}

    def governs(entry: Entry) -> bool:
        globs = [
            glob.replace("**/", "").removeprefix("./").strip("/") for glob in (entry.paths or "").lower().split("\n")
        ]
        return any(fnmatchcase(path, f"*/{glob}{inside}") for glob in globs for inside in ("", "/*") for path in paths)

    def names_one(entry: Entry) -> bool:
        chunks = f"{entry.statement} {entry.contexto or ''}".lower().split()
        named = ("/" + chunk.strip("`'\"“”()[]@,;:!?*").rstrip(".`").removeprefix("./") for chunk in chunks)
        return any(path.endswith(name) for name in named for path in paths)

    phrases = [" ".join(stems) for name in names for stems in zip(*map(words.stems, words.split(name)), strict=True)]
    holders = store.entries.many(store.keywords.newest(Kind.ENTRY, phrases, NEWEST_HOLDERS) if phrases else ())
    found = [*filter(governs, store.choices.governing(now)), *filter(names_one, holders.values())]
    return sorted((entry for entry in found if _stands(entry, now)), key=lambda entry: not entry.confirmed)


def _stands(entry: Entry, now: float) -> bool:
    is_live = entry.ending is None or entry.ruled_out
    return is_live and entry.tipo not in PASSING_TIPOS and (entry.expires is None or entry.expires > now)


def _is_touched(entry: Entry, stems: set[str], prompt_words: int) -> bool:
    """The prompt names its subject or its purpose, or the two have much of their wording in common."""

    def shared(wording: list[str]) -> int:
        return sum(not stems.isdisjoint(words.stems(word)) for word in wording)

    if any(name and shared(name) == len(name) for name in map(_content, (entry.subject, entry.purpose))):
        return True
    wording = _content(entry.resumen)
    return shared(wording) >= max(2, min(len(wording), prompt_words) / 2)


def _content(text: str | None) -> list[str]:
    return [word for word in dict.fromkeys(words.split(text or "")) if word not in words.FILLER]
