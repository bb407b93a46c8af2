"""Takes another memory's rows into this one, inside the caller's transaction."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from bitacorista_tui.domain.records import Edge, Event
from bitacorista_tui.domain.vocabulary import Ending, Kind, Link, Origin, parse_estado, parse_tipo
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.memory.merging import pairing, replica
from bitacorista_tui.memory.merging.conversations import Conversations
from bitacorista_tui.memory.merging.join import DISPUTE, QUOTING, Join
from bitacorista_tui.memory.merging.pairing import Side
from bitacorista_tui.memory.merging.replica import EDGE, MERGED_UP_TO, TAG, Part, Replica, Version
from bitacorista_tui.store import dump
from bitacorista_tui.store.dump import Dump, Row

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

VERB = "ingest"
CARRIED_SETTINGS = ("modo", "packs", "created")
_IDENTIFIERS = {"key", "uid", "code", "conversation", "subject_key"}
_REFERENCES = {"entry": "entries", "source": "entries", "target": "entries", "exchange": "exchanges"}
_REFERENCES |= {"session": "sessions", "last_mention": "exchanges"}


class Merge:
    def __init__(self, memory: Memory, theirs: Dump) -> None:
        self.memory, self.store = memory, memory.store
        checked = dump.checked(
            self.store, lambda table: map(self._upgraded, theirs(table)) if table == "entries" else theirs(table)
        )
        remembered = cache(lambda table: list(checked(table)))
        self.theirs: Dump = lambda table: checked(table) if table == "exchanges" else remembered(table)
        self.talk = Conversations(self.store, self.theirs, _cleaned)
        self.ids: dict[str, dict[int, int]] = {"exchanges": self.talk.exchanges, "sessions": self.talk.sessions}
        self.ids |= {"entries": {}, "actions": {}}
        self.added = {**self.talk.added, "entries": set[int](), "actions": set[int]()}
        self.numbers: dict[str, int] = {}  # of entries here, by the name that they are merged under
        self.counts = Counter[str](dict.fromkeys(("changed", "deleted", "disagreements"), 0))

    def run(self) -> dict[str, int]:
        """Counts the new sessions, exchanges and entries, the entries changed, the deletions and the disagreements."""
        self.talk.take()
        their_tombstones = {(self.talk.key(r["key"]), r["tipo"]) for r in self.theirs("tombstones")}
        ours, theirs, their_names, doomed = self._replicas(their_tombstones)
        join = Join(theirs, ours)
        self.counts["disagreements"] = join.disagreements
        self._add_entries(join.result, ours, their_names)
        self._take_history(theirs.stale, their_names)
        self._apply(join.result, ours)
        self._take_the_rest()
        self._delete(their_tombstones, doomed)
        self._dispute_rivals(ours.rows.keys() - theirs.rows.keys(), theirs.rows.keys() - ours.rows.keys())
        return {table: len(self.added[table]) for table in ("sessions", "exchanges", "entries")} | self.counts

    def _upgraded(self, row: Row) -> Row:
        """Bitacorista 2.x noted no subjects."""
        row = _cleaned(row)
        row |= {"tipo": parse_tipo(row["tipo"]), "estado": parse_estado(row["estado"])}
        row["ending"] = row.get("ending") and Ending(row["ending"])
        if "subject_key" not in row:
            event = self.memory.entries.with_detected_subject(Event(row["tipo"], "", row["resumen"]))
            row |= {"subject": event.subject, "reason": event.reason, "purpose": event.purpose, "subject_key": ""}
        return row

    def _replicas(self, their_tombstones: set[tuple[str, str]]) -> tuple[Replica, Replica, dict[int, str], list[int]]:
        """Ours and theirs, the names of their entries, and the numbers of ours that they have deleted."""
        own = dump.of(self.store)
        here = self._side(own("entries"), own("citations"), {(r["key"], r["tipo"]) for r in own("tombstones")})
        entries, cut, lost = self._their_entries()
        citations = [
            _cleaned(row) | {"exchange": self.talk.exchanges.get(row["exchange"])} for row in self.theirs("citations")
        ]
        there = self._side(entries, (row for row in citations if row["exchange"]), their_tombstones)
        twins, uids = pairing.twins(here, there), {entry["id"]: entry["uid"] for entry in here.entries}
        names, their_names = dict(uids), {}
        for entry in entries:
            if twin := twins.get(id := entry["id"]):
                their_names[id] = names[twin] = min(uids[twin], entry["uid"])
            elif not (here.has_deleted(entry, there) or (id in lost and id not in there.citations)):
                their_names[id] = entry["uid"]
                if id in cut:
                    entry |= _requoted(there.citations[id][0])
        paired = set(twins.values())
        doomed = [entry["id"] for entry in here.entries if entry["id"] not in paired and there.has_deleted(entry, here)]
        self.numbers = {name: number for number, name in names.items()}
        ours = replica.read(own, here.entries, here.citations, names)
        theirs = replica.read(self._their_links, entries, there.citations, their_names)
        theirs.stale = {their_names[id] for id in cut & their_names.keys()}
        going = set(self.store.exchanges.known(key for key, tipo in their_tombstones if not tipo).values())
        ours.stale = {names[id] for id in paired if any(r["exchange"] in going for r in here.citations.get(id, ()))}
        for name in ours.stale:
            self._unquote(name, going, ours, theirs)
        return ours, theirs, their_names, doomed

    def _their_entries(self) -> tuple[list[Row], set[int], set[int]]:
        """With our numbers in them. Also those that cite a deleted exchange, and those that cite any that we lack."""
        cited = [(row["entry"], row["exchange"]) for row in self.theirs("citations")]
        cited += [
            (row["id"], row["exchange"]) for row in self.theirs("entries") if row["exchange"] in self.talk.deleted
        ]
        lost = {entry for entry, n in cited if n not in self.talk.exchanges}
        is_local = {row["id"] for row in self.theirs("entries") if row["origin"] == Origin.TRACK}
        cut = {entry for entry, n in cited if n in self.talk.deleted}
        entries = [row | self._pointing_here(row) for row in self.theirs("entries")]
        return [row | {"last_mention": row["last_mention"] or 0} for row in entries], cut, cut | (lost & is_local)

    def _their_links(self, table: str) -> Iterable[Row]:
        return map(_cleaned, self.theirs(table)) if table == "tags" else self.theirs(table)

    def _side(self, entries: Iterable[Row], citations: Iterable[Row], tombstones: set[tuple[str, str]]) -> Side:
        cited: dict[int, list[Row]] = {}
        for row in citations:
            cited.setdefault(row["entry"], []).append(row)
        numbers = self.store.exchanges.known(key for key, tipo in tombstones if tipo)
        buried = {(n, tipo) for key, tipo in tombstones if tipo and (n := numbers.get(key))}
        return Side(list(entries), cited, {key for key, tipo in tombstones if not tipo}, buried)

    def _unquote(self, name: str, going: set[int | None], ours: Replica, theirs: Replica) -> None:
        """They deleted an exchange and kept its entry, whose words will be theirs. So it stops resting on that one."""
        if name not in theirs.stale:
            for row in (row for row in ours.citations[name] if row["exchange"] in going):
                dump.remove(self.store, "citations", id=row["id"])
            ours.citations[name] = [row for row in ours.citations[name] if row["exchange"] not in going]
            place = {column: theirs.rows[name][column] for column in ("exchange", "session")}
            dump.update(self.store, "entries", self.numbers[name], place)

    def _add_entries(self, joined: Replica, ours: Replica, their_names: dict[int, str]) -> None:
        """A memory with no conversations of its own keeps their ids, as far as they are free."""
        last = dump.last_id(self.store, "entries")
        ids = {name: id for id, name in their_names.items() if self.talk.keeps_ids and id > last}
        for name in sorted((name for name in joined.rows if name not in ours.rows), key=lambda name: name not in ids):
            row = joined.rows[name]
            row = row | {"id": ids.get(name), "subject_key": subject_key(row["subject"] or row["resumen"])}
            self.numbers[name] = number = dump.insert(self.store, "entries", row) or 0
            self.added["entries"].add(number)
            self.store.keywords.put(Kind.ENTRY, number)
        self.ids["entries"] |= {id: self.numbers[name] for id, name in their_names.items()}

    def _take_history(self, stale: set[str], their_names: dict[int, str]) -> None:
        """That of new entries. It cannot be undone here, where its rows have other ids."""
        actions = {row["id"]: row for row in self.theirs("actions")}
        for change in self.theirs("changes"):
            number = self.ids["entries"].get(change["entry"])
            if number in self.added["entries"] and their_names[change["entry"]] not in stale:
                if (action := change["action"]) not in self.ids["actions"]:
                    id = action if self.talk.keeps_ids and not dump.find(self.store, "actions", id=action) else None
                    row = actions[action] | {"id": id, "undoable": 0}
                    self.ids["actions"][action] = dump.insert(self.store, "actions", row) or 0
                sides = {side: json.loads(change[side]) for side in ("before", "after") if change[side]}
                texts = {side: json.dumps(_cleaned(row) | self._pointing_here(row)) for side, row in sides.items()}
                place = {"id": None, "entry": number, "action": self.ids["actions"][action]}
                dump.insert(self.store, "changes", change | texts | place)

    def _apply(self, joined: Replica, ours: Replica) -> None:
        """What a person did elsewhere is journalled as a person's doing, so that `scan` leaves it alone."""
        parts = dict.fromkeys([*joined.links, *joined.versions])
        new = {name for name, number in self.numbers.items() if number in self.added["entries"]}
        changed = [p for p in parts if (p.is_link or p.entry not in new) and joined.value(p) != ours.value(p)]
        for name, citations in joined.citations.items():
            for row in citations if len(citations) != len(ours.citations.get(name, ())) else ():
                dump.insert(self.store, "citations", row | {"id": None, "entry": self.numbers[name]})
        for part in (part for part in changed if part.entry in new):
            table, identity, values = self._link_row(part, joined)
            dump.insert(self.store, table, identity | values)
        for origin in (Origin.IMPORT, Origin.PERSON):
            with self.memory.action(VERB, origin, undoable=False):
                for part in changed:
                    if part.entry not in new and (origin == Origin.PERSON) == joined.version(part).is_unknown_to(
                        ours.version(part)
                    ):
                        self._change(part, joined)
        for name in ours.stale:
            self.store.journal.forget(self.numbers[name])
        touched = {part.entry for part in changed if part.aspect != "mentioned_at"}
        self.counts["changed"] = len(touched - new)
        for entry in self.memory.entries.many(sorted(self.numbers[name] for name in touched | new)):
            self.memory.notes.index(entry)
        self._save_versions(joined)

    def _change(self, part: Part, joined: Replica) -> None:
        number, journal, row = self.numbers[part.entry], self.store.journal, joined.rows[part.entry]
        if not part.is_link:
            values = {column: row[column] for column in replica.columns_of(part.aspect)}
            if part.aspect == "mentioned_at":
                dump.update(self.store, "entries", number, values)
            else:
                self.store.entries.update(number, **values, subject_key=subject_key(row["subject"] or row["resumen"]))
            return
        table, identity, values = self._link_row(part, joined)
        if not (stored := dump.find(self.store, table, **identity)):
            journal.insert(table, number, identity | values)
        elif joined.value(part) is None:
            journal.remove(table, number, stored["id"])
        else:
            journal.update(table, number, stored["id"], values)

    def _link_row(self, part: Part, joined: Replica) -> tuple[str, Row, Row]:
        """Its table, the columns that tell which row it is, and the others."""
        if part.other is None:
            return "tags", {"entry": self.numbers[part.entry], "tag": part.aspect.removeprefix(TAG)}, {}
        ends = {"source": self.numbers[part.entry], "target": self.numbers[part.other]}
        values = dict(zip(("weight", "proposed"), joined.value(part) or (), strict=False))
        return "edges", ends | {"kind": part.aspect.removeprefix(EDGE)}, values

    def _save_versions(self, joined: Replica) -> None:
        stored = {(row["entry"], row["aspect"], row["other"]): row for row in dump.of(self.store)("revisions")}
        for part, version in joined.versions.items():
            place = (self.numbers[part.entry], part.aspect, self.numbers[part.other] if part.other else None)
            identity = dict(zip(("entry", "aspect", "other"), place, strict=True))
            row = identity | {"verdicts": json.dumps(sorted(version.verdicts)), "rank": json.dumps(version.rank)}
            if version != Version() and row != stored.get(place):
                dump.remove(self.store, "revisions", **identity)
                dump.insert(self.store, "revisions", row)
        self.store.set_meta(MERGED_UP_TO, json.dumps([dump.last_id(self.store, t) for t in ("actions", "changes")]))

    def _take_the_rest(self) -> None:
        for table, references in dump.DEPENDENTS.items():
            for row in self.theirs(table):
                here = {column: self.ids[target].get(row[column]) for column, target in references.items()}
                if table.startswith("episode"):  # one that is written from more than they had is written again
                    session = row.get("id") or row["episode"]
                    is_news = self.talk.is_whole(session) and (
                        table == "episodes" or dump.find(self.store, "episodes", id=here["episode"])
                    )
                else:
                    is_news = table in dump.LASTING or any(
                        here[c] in self.added[target] for c, target in references.items()
                    )
                if is_news and all(id for column, id in here.items() if column != "action"):
                    id = dump.insert(self.store, table, _cleaned(row) | here)
                    if id and table == "episodes":
                        self.store.keywords.put(Kind.EPISODE, id)
        meta = {row["key"]: row["value"] for row in self.theirs("meta")}
        for name in meta.keys() & CARRIED_SETTINGS if self.talk.keeps_ids else ():
            self.store.set_meta(name, self.store.meta(name) or str(meta[name]))
        if self.talk.keeps_ids:
            dump.skip_entry_ids_below(self.store, int(meta.get("next_id", 1)))

    def _delete(self, tombstones: set[tuple[str, str]], doomed: list[int]) -> None:
        for n in sorted(filter(None, self.store.exchanges.known(key for key, tipo in tombstones if not tipo).values())):
            self.counts["deleted"] += 1 + len(self.memory.upkeep.delete_exchange(n).entries)
        for number in filter(self.store.entries.get, doomed):
            self.counts["deleted"] += len(self.memory.upkeep.delete_entry(number).entries)
        for key, tipo in tombstones:
            session = not tipo and key.startswith("S-") and dump.find(self.store, "sessions", code=key)
            if session and not any(dump.find(self.store, t, session=session["id"]) for t in ("exchanges", "entries")):
                self.store.sessions.remove(session["id"])
            dump.insert(self.store, "tombstones", {"key": key, "tipo": tipo})

    def _dispute_rivals(self, ours: set[str], theirs: set[str]) -> None:
        """Neither machine knew of the other's decision, so neither replaces the other: the person chooses."""
        if not (ours and theirs):
            return
        sides = [{self.numbers[name]: name for name in side} for side in (ours, theirs)]
        with self.memory.action(VERB, Origin.IMPORT, undoable=False):
            for side, opposite in (sides, sides[::-1]):
                for entry in self.memory.entries.many(side):
                    rivals = (
                        getattr(self.memory.notes, "rivals", lambda entry: [])(entry)
                        if entry.confirmed and not entry.ending
                        else []
                    )
                    for rival in (rival for rival in rivals if rival.number in opposite):
                        if all(
                            edge.other(entry.number) != rival.number or edge.kind == Link.SIMILAR
                            for edge in self.store.edges.touching(entry.number)
                        ):
                            is_later = (entry.timestamp, side[entry.number]) > (rival.timestamp, opposite[rival.number])
                            ends = (entry.number, rival.number) if is_later else (rival.number, entry.number)
                            self.store.edges.add(Edge(*ends, Link.CONTRADICTS, DISPUTE[0], True))
                            self.counts["disagreements"] += 1

    def _pointing_here(self, row: Row) -> Row:
        return {column: self.ids[table].get(row[column]) for column, table in _REFERENCES.items() if column in row}


def _requoted(citation: Row) -> Row:
    """Words for an entry whose own came from an exchange that was deleted."""
    blank = {column: None for aspect in QUOTING for column in replica.columns_of(aspect)}
    return blank | {"resumen": citation["quote"], "contexto": citation["quote"], "exchange": citation["exchange"]}


def _cleaned(row: Row) -> Row:
    return {name: clean(v) or v if isinstance(v, str) and name not in _IDENTIFIERS else v for name, v in row.items()}
