"""One memory's entries, tags and edges, each part with the version that the journal gives it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.store.dump import Dump, Row

STATE, WORDS, TAG, EDGE = "state", "words", "tag:", "edge:"
# Columns that change as one. Any other column is an aspect of its own.
GROUPS = {STATE: ("estado", "ending", "was"), WORDS: ("resumen", "subject")}
# These are numbers or keys that only their own memory can use.
LOCAL_COLUMNS = frozenset(("id", "uid", "exchange", "session", "last_mention", "subject_key"))
MERGED_UP_TO = "merged up to"  # in meta: the last action and change that the stored versions account for
_ASPECT_OF = {column: aspect for aspect, columns in GROUPS.items() for column in columns}

Value = tuple[Any, ...] | None  # None is a tag or edge that is not there


class Part(NamedTuple):
    """What is merged as a whole: some columns of an entry, one of its tags, or an edge from it to `other`."""

    entry: str
    aspect: str
    other: str | None = None

    @property
    def is_link(self) -> bool:
        return self.aspect.startswith((TAG, EDGE))


class Version(NamedTuple):
    """A later version of a part always ranks higher, whatever the clocks say. A person outranks the detector."""

    verdicts: frozenset[str] = frozenset()  # every change that a person has made to it, on any machine
    rank: tuple[int, float, int] = (0, 0.0, 0)  # the verdicts behind this value, the last one's time, changes since

    def after_verdict(self, name: str, timestamp: float) -> Version:
        return Version(verdicts := self.verdicts | {name}, (len(verdicts), timestamp, 0))

    def after_change(self) -> Version:
        return Version(self.verdicts, (*self.rank[:2], self.rank[2] + 1))

    def is_unknown_to(self, other: Version) -> bool:
        return not self.verdicts <= other.verdicts


@dataclass
class Replica:
    """Entries go by a name that is the same in both of the memories being merged."""

    rows: dict[str, Row] = field(default_factory=dict)
    links: dict[Part, Value] = field(default_factory=dict)
    versions: dict[Part, Version] = field(default_factory=dict)
    citations: dict[str, list[Row]] = field(default_factory=dict)
    stale: set[str] = field(default_factory=set)  # entries that quote an exchange which the other memory deleted

    def value(self, part: Part) -> Value:
        if part.is_link:
            return self.links.get(part)
        return tuple(self.rows[part.entry][column] for column in columns_of(part.aspect))

    def version(self, part: Part) -> Version:
        return self.versions.get(part, Version())

    def put(self, part: Part, value: Value, version: Version | None = None) -> None:
        """With no version, as a change made after the present one."""
        self.versions[part] = version or self.version(part).after_change()
        if value is None:
            self.links.pop(part, None)
        elif part.is_link:
            self.links[part] = value
        else:
            self.rows[part.entry].update(zip(columns_of(part.aspect), value, strict=True))

    def edges(self, *kinds: str) -> list[tuple[str, str, Part]]:
        """Each with its source and target, in an order that is the same on every machine."""
        aspects = [EDGE + kind for kind in kinds]
        return sorted((part.entry, part.other, part) for part in self.links if part.other and part.aspect in aspects)


def aspect_of(column: str) -> str:
    return _ASPECT_OF.get(column, column)


def columns_of(aspect: str) -> tuple[str, ...]:
    return GROUPS.get(aspect, (aspect,))


def read(dump: Dump, entries: Iterable[Row], citations: Mapping[int, list[Row]], names: Mapping[int, str]) -> Replica:
    """Only the entries that have a name, and what joins them."""
    replica, edges = Replica(), {}
    for row in (row for row in entries if row["id"] in names):
        replica.rows[names[row["id"]]], replica.citations[names[row["id"]]] = row, citations.get(row["id"], [])

    def named(entry: int, aspect: str, other: int | None = None) -> Iterator[Part]:
        if entry in names and (other is None or other in names):
            yield Part(names[entry], aspect, None if other is None else names[other])

    for row in dump("tags"):
        replica.links |= dict.fromkeys(named(row["entry"], TAG + row["tag"]), ())
    for row in dump("edges"):
        edges[row["id"]] = row
        value = (row["weight"], int(row["proposed"]))
        replica.links |= dict.fromkeys(named(row["source"], EDGE + row["kind"], row["target"]), value)
    for row in dump("revisions"):
        count, time, changes = json.loads(row["rank"])
        version = Version(frozenset(map(str, json.loads(row["verdicts"]))), (int(count), float(time), int(changes)))
        replica.versions |= dict.fromkeys(named(row["entry"], row["aspect"], row["other"]), version)
    for action, change in _journal(dump):
        for part in (part for place in _touched(change, edges) for part in named(*place)):
            version, when = replica.version(part), action["timestamp"]
            is_verdict = action["origin"] == Origin.PERSON
            replica.versions[part] = (
                version.after_verdict(f"{change['id']}@{when}", when) if is_verdict else version.after_change()
            )
    return replica


def _journal(dump: Dump) -> Iterator[tuple[Row, Row]]:
    """The changes since the last merge, with their actions."""
    mark = next((row["value"] for row in dump("meta") if row["key"] == MERGED_UP_TO), "[0, 0]")
    last_action, last_change = json.loads(mark)
    actions = {row["id"]: row for row in dump("actions")}
    for change in dump("changes"):
        if change["action"] > last_action or change["id"] > last_change:
            yield actions[change["action"]], change


def _touched(change: Row, edges: dict[int, Row]) -> list[tuple[int, str, int | None]]:
    table, entry = change["table"], change["entry"]
    values = json.loads(change["before"] or change["after"] or "{}")
    if table == "entries" and change["before"]:
        return [(entry, aspect, None) for aspect in {aspect_of(name) for name in values.keys() - LOCAL_COLUMNS}]
    if table == "tags":
        return [(entry, TAG + values["tag"], None)]
    if table == "edges" and (edge := values if "kind" in values else edges.get(change["row"])):
        return [(edge["source"], EDGE + edge["kind"], edge["target"])]
    return []
