"""The resumen: which entries an assistant is reminded of, within a budget."""

from collections.abc import Iterator
from itertools import chain, filterfalse, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import count_tokens
from bitacorista_tui.domain.vocabulary import CORE_TIPOS, PASSING_TIPOS, TIPOS, Ending, Estado, Tipo
from bitacorista_tui.memory.inbox import Pair
from bitacorista_tui.memory.resumen.sheet import Sheet
from bitacorista_tui.system import settings

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

DEFAULT_MAX = 20
MOST_ENTRIES = 1000
SMALLEST_BUDGET = 40
SHORTEST_LINE = 8  # tokens
FOCUS_HITS = 8
FEW = 5  # conflicts and tracks: beyond a few they only crowd out decisions


class Resumen(NamedTuple):
    text: str  # empty when there is nothing to say
    entries: list[Entry]
    conflicts: list[Pair]
    left_out: int  # entries that qualified but did not fit
    stale_count: int
    total_entries: int
    total_exchanges: int
    mode: str
    distances: dict[int, float]

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    def as_json(self) -> dict[str, Any]:
        return {
            "entries": [{**entry.as_json(), "distance": self.distances.get(entry.number)} for entry in self.entries],
            "contradicts": [{"source": pair.first.id, "target": pair.second.id} for pair in self.conflicts],
            **{name: getattr(self, name) for name in ("stale_count", "total_entries", "total_exchanges", "mode")},
            "left_out": self.left_out,
            "tokens": self.tokens,
            "text": self.text,
        }


class Recall:
    def __init__(self, memory: "Memory") -> None:
        self.memory = memory
        self.entries = memory.store.entries

    def resumen(
        self,
        query: str | list[float] | None = None,
        *,
        most: int | None = None,
        budget: int | None = None,
        keyword: bool = False,
    ) -> Resumen:
        """What bears on `query` comes first. With neither limit given, it holds 20 entries."""
        most, budget = self._limits(most, budget)
        self.memory.tracks.refresh()
        focus = self._focus(query, keyword) if query else {}
        fresh = self.memory.inbox.fresh()
        stats, stale = self.memory.entries.stats(), max(0, self.memory.inbox.pending_count() - len(fresh))
        ruled_out = self.memory.entries.ruled_out(most + 1)
        conflicts = self.memory.inbox.conflicts(FEW)

        sheet = self._sheet(budget, most)
        sheet.reserve_footer(stats.entries)
        sheet.add_entries(focus, focus=True)
        sheet.add_entries(self._essentials([entry for entry in ruled_out if entry.confirmed], most))
        sheet.add_conflicts(conflicts)
        sheet.add_tracks(self.memory.tracks.active()[:FEW])
        if not sheet.refused:  # once something firm has been left out, nothing lesser gets in
            lesser = self._lesser([entry for entry in ruled_out if not entry.confirmed], fresh, most)
            sheet.add_entries(filterfalse(self._disputes_firm_decision, lesser))

        left_out = max(sheet.refused, self._settled_count() + len(fresh) - len(sheet.entries)) if sheet.refused else 0
        return Resumen(
            sheet.text(left_out, stale),
            sheet.entries,
            sheet.conflicts,
            left_out,
            stale,
            stats.entries,
            stats.exchanges,
            "semantic" if query and not keyword and not self.memory.search.notice else "classic",
            {entry.number: distance for entry, distance in focus.items()},
        )

    def digest(self, entries: list[Entry], budget: int) -> tuple[str, list[Entry]]:
        """These entries alone, worded as in the resumen, and those of them that fitted."""
        sheet = self._sheet(budget, MOST_ENTRIES)
        sheet.add_entries(filter(None, map(self.current, entries)))
        return sheet.text(), sheet.entries

    def current(self, entry: Entry) -> Entry | None:
        """The entry if it is worth recalling, else what took its place."""
        seen = set()
        while entry.ending in (Ending.MERGED, Ending.REVIVED) and entry.successor and entry.number not in seen:
            seen.add(entry.number)
            entry = self.memory.entries.get(entry.successor)
        stands = entry.ending is None and entry.estado != Estado.OBSOLETE and entry.tipo not in PASSING_TIPOS
        return entry if stands or entry.ruled_out else None

    def _sheet(self, budget: int, most: int) -> Sheet:
        # With no locale to go by, the headings are those that scripts written for bitacorista expect.
        return Sheet(settings.language(self.memory.settings, default="es"), budget, most, self.memory.entries.ruling)

    def _limits(self, most: int | None, budget: int | None) -> tuple[int, int]:
        if most is not None and not 1 <= most <= MOST_ENTRIES:
            raise Refusal(f"A resumen holds from 1 to {MOST_ENTRIES} entries, not {most}.")
        if budget is not None and budget < SMALLEST_BUDGET:
            raise Refusal(f"A budget of {budget} tokens holds nothing. Give at least {SMALLEST_BUDGET}.")
        if budget is not None:
            return most or min(MOST_ENTRIES, budget // SHORTEST_LINE), budget
        usual = self.memory.settings.resumen_budget
        return most or DEFAULT_MAX, usual * max(DEFAULT_MAX, most or 0) // DEFAULT_MAX

    def _focus(self, query: str | list[float], keyword: bool) -> dict[Entry, float]:
        """The entries that bear on the query, each with its distance from it."""
        search = self.memory.search
        if isinstance(query, str):
            hits = search.find(query, FOCUS_HITS, kinds=["entry"], keyword=keyword)
            found = [(hit.entry, hit.distance) for hit in hits if hit.entry and not hit.weak]
        else:
            found = [(entry, 1 - cosine) for entry, cosine in search.nearest(query, FOCUS_HITS)]
        return {current: round(distance, 4) for entry, distance in found if (current := self.current(entry))}

    def _standing(self, tipo: Tipo, most: int) -> list[Entry]:
        return self.entries.standing(Estado.FIRM, tipo, self.memory.clock(), most + 1)

    def _essentials(self, ruled_out: list[Entry], most: int) -> list[Entry]:
        """Decisions, discards and preferences take turns, so that no kind crowds out another."""
        turns = zip_longest(self._standing(Tipo.DECISION, most), ruled_out, self._standing(Tipo.PREFERENCE, most))
        return sorted(filter(None, chain.from_iterable(turns)), key=lambda entry: -entry.importance)

    def _lesser(self, ruled_out: list[Entry], fresh: list[Entry], most: int) -> Iterator[Entry]:
        tipos = (tipo for tipo in TIPOS if tipo not in (Tipo.DECISION, Tipo.DISCARD, Tipo.PREFERENCE, *PASSING_TIPOS))
        firm = [entry for tipo in tipos for entry in self._standing(tipo, most)]
        yield from sorted(firm, key=lambda entry: (-entry.importance, -entry.timestamp))
        yield from (entry for entry in fresh if entry.tipo in CORE_TIPOS)
        yield from ruled_out
        yield from fresh

    def _disputes_firm_decision(self, entry: Entry) -> bool:
        """A guess must not put what is firmly decided under "do not propose". It shows as a conflict."""
        same_subject = self.entries.about(entry.subject_key) if entry.ruled_out else []
        return any(
            (other.tipo, other.estado, other.ending) == (Tipo.DECISION, Estado.FIRM, None) for other in same_subject
        )

    def _settled_count(self) -> int:
        rows = [row for row in self.entries.tally() if row.tipo not in PASSING_TIPOS]
        standing = sum(row.entries for row in rows if not row.ending and row.estado in (Estado.FIRM, Estado.DISCARDED))
        return standing + sum(row.entries for row in rows if (row.tipo, row.ending) == (Tipo.DECISION, Ending.REPLACED))
