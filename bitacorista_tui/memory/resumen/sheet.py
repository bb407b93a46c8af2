"""The resumen as text: its sections, its wording in each language, and what still fits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Entry, local_date
from bitacorista_tui.domain.text import count_tokens, one_line, printable
from bitacorista_tui.domain.vocabulary import Origin, Tipo

if TYPE_CHECKING:
    from bitacorista_tui.memory.entries import Ruling
    from bitacorista_tui.memory.inbox import Pair
    from bitacorista_tui.store.tracks import TrackSummary

LONGEST_TEXT = 240
OPEN_TASKS = 4

HEADINGS = {
    "focus": ("MOST RELEVANT:", "LO MÁS RELEVANTE:"),
    "firm": ("FIRM DECISIONS:", "DECISIONES FIRMES:"),
    "preferences": ("PREFERENCES:", "PREFERENCIAS:"),
    "ruled out": ("DO NOT PROPOSE (ruled out):", "NO PROPONER (descartado):"),
    "conflicts": ("OPEN CONFLICTS:", "CONFLICTOS ACTIVOS:"),
    "tracks": ("ACTIVE TRACKS:", "TRACKS ACTIVOS:"),
    "inferred": ("UNCONFIRMED:", "INFERIDO:"),
}
PHRASES = {
    "instead": ("instead: {}", "en su lugar: {}"),
    "ruled out": ("ruled out", "descartado"),
    "unconfirmed": ("unconfirmed", "sin confirmar"),
    "agent": ("noted by an agent", "anotado por un agente"),
    "versus": ("{} conflicts with {}", "{} contradice a {}"),
    "left out": ("Left out for space: {}.", "Omitidas por espacio: {}."),
    "stale": ("Older, awaiting review: {}.", "Antiguas, sin revisar: {}."),
}


def inert(text: str, width: int | None = LONGEST_TEXT) -> str:
    """One line that cannot open or close a comment, or move a terminal's cursor."""
    return printable(one_line(text, width)).replace("<!--", "<!-\u200b-").replace("-->", "-\u200b->")


class Sheet:
    def __init__(self, language: str, budget: int, most: int, ruling: Callable[[Entry], Ruling]) -> None:
        self.column = int(language == "es")
        self.room = budget
        self.most = most
        self.ruling = ruling
        self.sections: dict[str, list[str]] = {name: [] for name in HEADINGS}
        self.entries: list[Entry] = []
        self.conflicts: list[Pair] = []
        self.refused = 0
        self._seen: set[object] = set()

    def reserve_footer(self, largest_count: int) -> None:
        self.room -= count_tokens(self._footer(largest_count, largest_count)) + 1

    def add_entries(self, entries: Iterable[Entry], *, focus: bool = False) -> None:
        for entry in entries:
            identity = entry.subject_key if entry.ruled_out else entry.number
            if identity in self._seen:
                continue
            self._seen.add(identity)
            if len(self.entries) < self.most and self._add(
                "focus" if focus else _section(entry), self._line(entry, focus)
            ):
                self.entries.append(entry)
            else:
                self.refused += 1

    def add_conflicts(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            sides = (f"{entry.id} “{inert(entry.resumen, 80)}”" for entry in (pair.first, pair.second))
            if self._add("conflicts", f"{self._say('versus', *sides)} {_mark(pair.first)}"):
                self.conflicts.append(pair)

    def add_tracks(self, tracks: Iterable[TrackSummary]) -> None:
        for track in tracks:
            tasks = "; ".join(inert(task, 80) for task in track.open_tasks[:OPEN_TASKS])
            more = f" (+{len(track.open_tasks) - OPEN_TASKS})" if len(track.open_tasks) > OPEN_TASKS else ""
            self._add("tracks", f"{inert(f'{track.id} {track.title}', 90)}{': ' if tasks else ''}{tasks}{more}")

    def text(self, left_out: int = 0, stale: int = 0) -> str:
        blocks = ["\n".join([HEADINGS[name][self.column], *lines]) for name, lines in self.sections.items() if lines]
        if blocks or left_out:
            blocks.append(self._footer(left_out, stale))
        return "\n\n".join(filter(None, blocks))

    def _add(self, section: str, line: str) -> bool:
        lines = self.sections[section]
        cost = count_tokens(f"- {line}\n" if lines else f"{HEADINGS[section][self.column]}\n- {line}\n\n")
        if cost > self.room:
            return False
        self.room -= cost
        lines.append(f"- {line}")
        return True

    def _line(self, entry: Entry, focus: bool) -> str:
        """Out of its own section, a line has to say by itself that it is ruled out or unconfirmed."""
        confirmed = entry.confirmed
        if entry.ruled_out:
            ruling = self.ruling(entry)
            labels = [self._say("ruled out")] if focus else []
            text, confirmed = self._ruling(ruling), ruling.confirmed
        else:
            labels = [entry.tipo]
            text = " — ".join(map(inert, entry.wording))
        if not confirmed and (focus or entry.ruled_out):
            labels.append(self._say("unconfirmed"))
        if entry.origin == Origin.AGENT and not entry.confirmed:
            labels.append(self._say("agent"))
        return "".join(f"[{label}] " for label in labels) + f"{text} {_mark(entry)}"

    def _ruling(self, ruling: Ruling) -> str:
        # A quote that gives no reason says little more than the replacement does, and costs tokens.
        only_repeats = ruling.instead and ruling.grounds == ruling.instead.contexto
        details = [inert(ruling.grounds)] if ruling.grounds and not only_repeats else []
        if ruling.instead:
            details.append(self._say("instead", inert(ruling.instead.label, 80)))
        return " — ".join(filter(None, [inert(ruling.entry.label), "; ".join(details)]))

    def _footer(self, left_out: int, stale: int) -> str:
        return " ".join(self._say(name, count) for name, count in (("left out", left_out), ("stale", stale)) if count)

    def _say(self, phrase: str, *values: object) -> str:
        return PHRASES[phrase][self.column].format(*values)


def _section(entry: Entry) -> str:
    if entry.ruled_out:
        return "ruled out"
    if not entry.confirmed:
        return "inferred"
    return "preferences" if entry.tipo == Tipo.PREFERENCE else "firm"


def _mark(entry: Entry) -> str:
    """Also how the detector knows a line of our own resumen when it is pasted back."""
    return f"({entry.id}, {local_date(entry.timestamp)})"
