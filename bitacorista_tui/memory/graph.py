"""How entries relate: neighbours, version chains, evidence, and what a change would touch."""

from collections.abc import Iterable
from math import isfinite
from typing import Any, NamedTuple, cast

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import Edge, Entry, entry_number
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Link
from bitacorista_tui.memory.entries import Id
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.system.wording import display, t

BLAST_DEPTH = 3
WIDEST_WALK = 500  # entries; past this a blast radius only says "a lot"


class Neighbour(NamedTuple):
    edge: Edge
    entry: Entry
    outgoing: bool  # whether the edge points to it


class Evidence(NamedTuple):
    supports: list[Entry]
    contradicts: list[Entry]


class Diff(NamedTuple):
    new: list[Entry]
    superseded: list[tuple[Entry, Entry]]  # old, new
    edges: list[Edge]

    def as_json(self) -> dict[str, Any]:
        return {
            "nuevas": [entry.as_json() for entry in self.new],
            "superseded": [
                {"old_id": old.id, "old_resumen": old.resumen, "new_id": new.id, "new_resumen": new.resumen}
                for old, new in self.superseded
            ],
            "edges_nuevas": [edge.as_json() for edge in self.edges],
            "summary": f"{len(self.new)} new, {len(self.superseded)} superseded, {len(self.edges)} edges",
        }


class Graph:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.edges = memory.store.edges

    def neighbours(self, id: Id) -> list[Neighbour]:
        """Stated relations first, then the similar."""
        number = self.memory.entries.get(id).number
        edges = sorted(self.edges.touching(number), key=lambda edge: (edge.kind == Link.SIMILAR, -edge.weight))
        entries = self.memory.store.entries.many(edge.other(number) for edge in edges)
        found = (Neighbour(edge, entries[edge.other(number)], edge.source == number) for edge in edges)
        return [neighbour for neighbour in found if neighbour.entry.ending not in HIDDEN_ENDINGS]

    def edges_of(self, id: Id | None = None) -> list[Edge]:
        """Those that touch an entry, or all."""
        return self.edges.all() if id is None else self.edges.touching(entry_number(id))

    def link(self, source: Id, target: Id, kind: str = Link.RELATED, weight: float = 1.0) -> Edge:
        """States "source KIND target". SUPERSEDES also retires the target. A program may name its own kind."""
        start, end = self.memory.entries.get(source), self.memory.entries.get(target)
        if start.number == end.number:
            raise Refusal(t("An entry cannot be linked to itself."))
        if not isfinite(weight):
            raise Refusal(t("An edge's weight is a finite number, not {}.", weight))
        edge = Edge(start.number, end.number, cast(Link, clean(kind) or Link.RELATED), weight, False)
        with self.memory.action("link"):
            if kind == Link.SUPERSEDES:
                if start.ending and end in self.versions(source):
                    raise Refusal(t("{} is already an older version of {}. `revive` brings it back.", start.id, end.id))
                self.memory.review.supersede(start.number, end)
            self.edges.add(edge)
        return edge

    def unlink(self, source: Id, target: Id, kind: Link) -> Edge:
        start, end = self.memory.entries.get(source), self.memory.entries.get(target)
        with self.memory.action("unlink"):
            if not self.edges.remove(start.number, end.number, kind):
                edge = start.id, display(kind), end.id
                raise NotFound(t("There is no edge {} {} {}. `bitacorista show {}` lists them.", *edge, start.id))
        return Edge(start.number, end.number, kind, 1.0, False)

    def reach(self, numbers: Iterable[int], depth: int = BLAST_DEPTH) -> dict[int, int]:
        """The entries within `depth` edges of these, either way, each with its distance. The starts are left out."""
        distances = dict.fromkeys(numbers, 0)
        queue = list(distances)
        for number in queue:
            if distances[number] >= depth or len(distances) > WIDEST_WALK:
                break
            for neighbour in self.edges.neighbours(number, WIDEST_WALK):
                if neighbour not in distances:
                    distances[neighbour] = distances[number] + 1
                    queue.append(neighbour)
        return {number: distance for number, distance in distances.items() if distance}

    def blast_radius(self, id: Id) -> int:
        """How many other entries a change to this one may bear on."""
        return len(self.reach([entry_number(id)]))

    def with_blast_radius(self, entry: Entry) -> dict[str, Any]:
        return {**entry.as_json(), "blast_radius": self.blast_radius(entry.number)}

    def evidence(self, id: Id) -> Evidence:
        neighbours = self.neighbours(id)
        return Evidence(
            *([n.entry for n in neighbours if n.edge.kind == kind] for kind in (Link.SUPPORTS, Link.CONTRADICTS))
        )

    def versions(self, id: Id) -> list[Entry]:
        """Every entry that it replaced or that replaced it, oldest first."""
        chain = [self.memory.entries.get(id).number]
        replaced_by: dict[int, int] = {}
        for number in chain:
            for edge in self.edges.touching(number):
                if edge.kind in (Link.SUPERSEDES, Link.MERGES):
                    replaced_by[edge.target] = edge.source
                    if edge.other(number) not in chain:
                        chain.append(edge.other(number))
        entries = self.memory.entries.many(chain)
        return sorted(entries, key=lambda entry: (entry.number not in replaced_by, entry.timestamp, entry.number))

    def best_connected(self, limit: int = 5) -> list[tuple[Entry, int]]:
        return [(self.memory.entries.get(number), count) for number, count in self.edges.best_connected(limit)]

    def diff(self, since: Id, until: Id) -> Diff:
        """What the entries numbered above `since`, up to `until`, brought."""
        first, last = entry_number(since), entry_number(until)
        if first > last:
            raise Refusal(t("{} comes after {}. Give the older id first.", since, until))
        new = {entry.number: entry for entry in self.memory.entries.matching(above=first, below=last + 1)}
        edges = list(dict.fromkeys(edge for number in new for edge in self.edges.touching(number)))
        superseded = [
            (self.memory.entries.get(edge.target), new[edge.source])
            for edge in edges
            if edge.kind in (Link.SUPERSEDES, Link.MERGES) and edge.source in new
        ]
        return Diff(list(new.values()), superseded, edges)
