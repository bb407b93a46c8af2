"""Two replicas to one. It is pure, and gives the same whichever comes first."""

from hashlib import blake2b
from itertools import combinations

from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Ending, Estado, Link, Origin, Tipo
from bitacorista_tui.memory.merging.pairing import VARIANT
from bitacorista_tui.memory.merging.replica import (
    EDGE,
    LOCAL_COLUMNS,
    STATE,
    TAG,
    WORDS,
    Part,
    Replica,
    Value,
    Version,
    aspect_of,
    columns_of,
)
from bitacorista_tui.store.dump import Row

QUOTING = (WORDS, "contexto", "reason", "purpose", "question", "why", "aliases", "tasks", "paths")
MEANING = (WORDS, "tipo", "reason")  # two people's different versions of these are worth a review
LINEAGE = (Link.SUPERSEDES, Link.MERGES)
DISPUTE = (1.0, 1)  # the weight of a CONTRADICTS edge, and that it is only proposed
URGENT = 4


class Join:
    def __init__(self, first: Replica, second: Replica) -> None:
        self.sides = first, second
        self.result = Replica(links=first.links | second.links, versions=first.versions | second.versions)
        self.disagreements = 0
        for side in self.sides:
            self.result.rows |= {name: dict(row) for name, row in side.rows.items()}
            for name, citations in side.citations.items():
                self.result.citations[name] = self.result.citations.get(name, []) + citations
        for part in sorted(self._differing(), key=str):
            self._choose(part)
        for name in sorted(first.rows.keys() & second.rows.keys()):
            self._settle_state(name)
            self._settle_meaning(name)
        self._mend_lineage()
        self._fold_repeats()
        self._compare_successors()

    def _differing(self) -> set[Part]:
        first, second = self.sides
        shared = first.rows.keys() & second.rows.keys()
        parts = {part for side in self.sides for part in (*side.links, *side.versions) if part.entry in shared}
        for name in shared:
            columns = (column for column, value in first.rows[name].items() if value != second.rows[name][column])
            parts |= {Part(name, aspect_of(column)) for column in columns if column not in LOCAL_COLUMNS}
        return {part for part in parts if part.is_link or columns_of(part.aspect)[0] in first.rows[part.entry]}

    def _choose(self, part: Part) -> None:
        fresh = [side for side in self.sides if part.entry not in side.stale or part.aspect not in QUOTING]
        winner = max(fresh or self.sides, key=lambda side: (side.version(part).rank, _order(side.value(part))))
        verdicts = frozenset[str]().union(*(side.version(part).verdicts for side in self.sides))
        self.result.put(part, winner.value(part), Version(verdicts, winner.version(part).rank))

    def _is_contested(self, part: Part) -> bool:
        """Whether a person changed it on each side, unaware of the other, to different things."""
        first, second = self.sides
        a, b = first.version(part), second.version(part)
        return a.is_unknown_to(b) and b.is_unknown_to(a) and first.value(part) != second.value(part)

    def _settle_state(self, name: str) -> None:
        """What was kept on one side stays, so that review can show it."""
        part, row = Part(name, STATE), self.result.rows[name]
        if self._is_contested(part):
            kept, other = sorted((side.rows[name] for side in self.sides), key=_doubt)
            if kept["ending"] or kept["estado"] == Estado.INFERRED or other["estado"] == Estado.INFERRED:
                return
            version = self.result.version(part)
            version = Version(version.verdicts, (len(version.verdicts), version.rank[1], 0))
            self.result.put(part, (kept["estado"], None, None), version)
            if other["estado"] == Estado.DISCARDED:
                self.result.put(Part(name, "reason"), (kept["reason"],))
                label = other["subject"] or other["resumen"]
                self._add_variant(name, {**other, "tipo": Tipo.DISCARD, "resumen": label, "subject": label})
            elif not self._has_heir(name, other) and other["ending"] != Ending.UNDONE:
                self.result.put(part, (Estado.INFERRED, None, None), version)
                self.result.put(Part(name, "why"), (f"kept on one machine and {other['ending']} on another",))
                self.result.put(Part(name, "importance"), (max(URGENT, row["importance"]),))
                self.disagreements += 1
        if (row["tipo"], row["estado"]) == (Tipo.DISCARD, Estado.FIRM):
            self.result.put(part, (Estado.DISCARDED, None, None))

    def _has_heir(self, name: str, row: Row) -> bool:
        side = next(side for side in self.sides if side.rows[name] is row)
        return row["ending"] not in HIDDEN_ENDINGS and any(target == name for _, target, _ in side.edges(*LINEAGE))

    def _settle_meaning(self, name: str) -> None:
        """The wording that lost becomes an entry of its own, in conflict with the one that won."""
        row, parts = self.result.rows[name], [Part(name, aspect) for aspect in MEANING]
        if row["ending"] or any(name in side.stale for side in self.sides):
            return
        if len({side.rows[name]["estado"] == Estado.DISCARDED for side in self.sides}) > 1:
            parts.pop()  # one reason is for it, and the other against
        lost = {
            column: side.rows[name][column]
            for part in filter(self._is_contested, parts)
            for side in self.sides
            if side.value(part) != self.result.value(part)
            for column in columns_of(part.aspect)
        }
        if lost:
            self._add_variant(name, row | lost)

    def _add_variant(self, name: str, row: Row) -> None:
        words = [str(row[column]) for column in ("tipo", "resumen", "subject", "reason")]
        uid = VARIANT + blake2b(repr([name, *words]).encode(), digest_size=8).hexdigest()
        if uid not in self.result.rows:
            is_ban = row["tipo"] == Tipo.DISCARD and row["estado"] == Estado.FIRM
            own = {"id": None, "uid": uid, "origin": Origin.IMPORT, "why": "as another machine had it", "pinned": 0}
            self.result.rows[uid] = row | own | ({"estado": Estado.DISCARDED} if is_ban else {})
            self.result.citations[uid] = list(self.result.citations[name])
            self._dispute(uid, name)

    def _mend_lineage(self) -> None:
        """An entry that one side replaced or merged may have been kept on the other, or its heir dismissed."""
        result, rows, heirs = self.result, self.result.rows, dict[str, set[str]]()
        for source, target, _ in (edges := result.edges(*LINEAGE)):
            heirs.setdefault(target, set()).add(source)
        news = [(*edge, holders[0]) for edge in edges if len(holders := self._holders(edge[2])) == 1]
        circular = {part for source, target, part, _ in news if target in _descendants(source, heirs)}
        for source, target, part, holder in news:
            is_undone = rows[source]["ending"] in HIDDEN_ENDINGS and holder.rows[source]["ending"] not in HIDDEN_ENDINGS
            was_kept = not rows[target]["ending"] and holder.rows[target]["ending"]
            if (
                was_kept
                and not is_undone
                and part.aspect == EDGE + Link.MERGES
                and _are_alike(rows[source], rows[target])
            ):
                self._retire(target, Ending.MERGED)
            elif is_undone or was_kept or part in circular:
                result.put(part, None)
                heirs[target].discard(source)
                if rows[target]["was"] and rows[target]["ending"] not in HIDDEN_ENDINGS and not heirs[target]:
                    result.put(Part(target, STATE), (rows[target]["was"], None, None))
                if not is_undone:
                    self._dispute(source, target)

    def _fold_repeats(self) -> None:
        """The same statement, made apart on each side, is one entry."""
        result, found = self.result, [dict[object, str](), dict[object, str]()]
        for side, other, statements in zip(self.sides, self.sides[::-1], found, strict=True):
            for name in sorted(side.rows.keys() - other.rows.keys()):
                if not (row := result.rows[name])["ending"] and row["origin"] != Origin.EVERYWHERE:
                    statements[row["tipo"], _is_ban(row), fold(row["resumen"]), row["subject"], row["reason"]] = name
        for statement in found[0].keys() & found[1].keys():
            names = (statements[statement] for statements in found)
            kept, repeat = sorted(names, key=lambda name: (_doubt(result.rows[name]), name))
            self._retire(repeat, Ending.MERGED)
            result.put(Part(kept, EDGE + Link.MERGES, repeat), (1.0, 0))
            result.citations[kept] += result.citations[repeat]
            result.put(Part(kept, "pinned"), (max(result.rows[name]["pinned"] for name in (kept, repeat)),))
            for part in [part for part in result.links if part.entry == repeat and part.aspect.startswith(TAG)]:
                result.put(part._replace(entry=kept), ())

    def _compare_successors(self) -> None:
        """Each side replaced the same entry with a different one."""
        replacing: dict[str, list[Part]] = {}
        for source, target, part in self.result.edges(Link.SUPERSEDES):
            if not (self.result.rows[source]["ending"] or _is_ban(self.result.rows[source])):
                replacing.setdefault(target, []).append(part)
        for a, b in (pair for parts in replacing.values() for pair in combinations(parts, 2)):
            if not any(a in side.links and b in side.links for side in self.sides):
                self._dispute(a.entry, b.entry)

    def _holders(self, part: Part) -> list[Replica]:
        return [side for side in self.sides if part in side.links]

    def _retire(self, name: str, ending: Ending) -> None:
        self.result.put(Part(name, STATE), (Estado.OBSOLETE, ending, self.result.rows[name]["estado"]))

    def _dispute(self, a: str, b: str) -> None:
        later, earlier = sorted((a, b), key=lambda name: (self.result.rows[name]["timestamp"], name), reverse=True)
        edge = Part(later, EDGE + Link.CONTRADICTS, earlier)
        if edge not in self.result.links and Part(earlier, edge.aspect, later) not in self.result.links:
            self.result.put(edge, DISPUTE)
            self.disagreements += 1


def _order(value: Value) -> list[tuple[bool, object]]:
    """Settles a tie, in favour of something over nothing."""
    return [] if value is None else [(True, 0), *((item is not None, item) for item in value)]


def _doubt(row: Row) -> tuple[bool, bool, bool]:
    return bool(row["ending"]), row["estado"] == Estado.INFERRED, row["estado"] == Estado.DISCARDED


def _is_ban(row: Row) -> bool:
    return bool(row["tipo"] == Tipo.DISCARD or (row["was"] or row["estado"]) == Estado.DISCARDED)


def _are_alike(heir: Row, source: Row) -> bool:
    return _is_ban(heir) == _is_ban(source)


def _descendants(name: str, heirs: dict[str, set[str]]) -> set[str]:
    found, waiting = set[str](), [name]
    while waiting:
        waiting += (new := heirs.get(waiting.pop(), set()) - found)
        found |= new
    return found
