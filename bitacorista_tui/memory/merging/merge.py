"""Takes another memory's rows into this one, inside the caller's transaction."""

import json

from bitacorista_tui.domain.records import Edge, Entry
from bitacorista_tui.domain.vocabulary import Kind, Link, Origin
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.merging.conversations import Conversations
from bitacorista_tui.memory.merging.incoming import cleaned, prepared
from bitacorista_tui.memory.merging.join import DISPUTE, Join
from bitacorista_tui.memory.merging.meeting import Meeting
from bitacorista_tui.memory.merging.writing import VERB, Writing
from bitacorista_tui.store import dump
from bitacorista_tui.store.dump import Dump, Row

CARRIED_SETTINGS = ("modo", "packs", "created")
_IN_JOURNAL = {"entry": "entries", "source": "entries", "target": "entries"}
_IN_JOURNAL |= {"exchange": "exchanges", "last_mention": "exchanges", "session": "sessions"}


class Merge:
    def __init__(self, memory: Memory, source: Dump) -> None:
        self.memory, self.store, self.rows = memory, memory.store, prepared(memory, source)
        self.talk = Conversations(self.store, self.rows)
        # For each table, their ids to ours, and ours that are new.
        self.ids = {"exchanges": self.talk.exchanges, "sessions": self.talk.sessions, "entries": {}, "actions": {}}
        self.added = {**self.talk.added, "entries": set[int](), "actions": set[int]()}

    def run(self) -> dict[str, int]:
        """Counts the new sessions, exchanges and entries, the entries changed, the deletions and the disagreements."""
        self.talk.take()
        meeting = Meeting(self.store, self.rows, self.talk)
        join = Join(meeting.theirs, meeting.ours)
        writing = Writing(self.memory, meeting, join.result)
        writing.add_entries(self.talk.keeps_ids)
        self.ids["entries"] = {id: meeting.numbers[name] for id, name in meeting.their_names.items()}
        self.added["entries"] = {meeting.numbers[name] for name in writing.new}
        self._take_history(self.added["entries"] - {meeting.numbers[name] for name in meeting.theirs.stale})
        counts = {table: len(self.added[table]) for table in ("sessions", "exchanges", "entries")}
        counts["changed"] = writing.change_entries()
        writing.save_versions()
        self._take_dependents()
        self._take_settings()
        counts["deleted"] = self._delete(meeting)
        return counts | {"disagreements": join.disagreements + self._dispute_rivals(meeting)}

    def _take_history(self, entries: set[int]) -> None:
        """It cannot be undone here, where its rows have other ids."""
        actions, ids = {row["id"]: row for row in self.rows("actions")}, self.ids["actions"]
        for change in self.rows("changes"):
            if (number := self.ids["entries"].get(change["entry"])) in entries:
                if (action := change["action"]) not in ids:
                    is_free = self.talk.keeps_ids and not dump.find(self.store, "actions", id=action)
                    row = actions[action] | {"id": action if is_free else None, "undoable": 0}
                    ids[action] = dump.insert(self.store, "actions", row) or 0
                sides = {side: cleaned(json.loads(change[side])) for side in ("before", "after") if change[side]}
                texts = {side: json.dumps(row | self._pointing_here(row, _IN_JOURNAL)) for side, row in sides.items()}
                dump.insert(
                    self.store, "changes", change | texts | {"id": None, "entry": number, "action": ids[action]}
                )

    def _take_dependents(self) -> None:
        for table, references in dump.DEPENDENTS.items():
            for row in self.rows(table):
                here = self._pointing_here(row, references)
                has_place = all(id for column, id in here.items() if references[column] != "actions")
                if has_place and self._is_wanted(table, row, here):
                    id = dump.insert(self.store, table, row | here)
                    if id and table == "episodes":
                        self.store.keywords.put(Kind.EPISODE, id)

    def _is_wanted(self, table: str, row: Row, here: Row) -> bool:
        if table == "episodes":  # one that we would write from other exchanges is left to be written
            return self.talk.is_whole(row["id"])
        if table == "episode_entries":
            return self.talk.is_whole(row["episode"]) and bool(dump.find(self.store, "episodes", id=here["episode"]))
        references = dump.DEPENDENTS[table].items()
        return table in dump.LASTING or any(here[column] in self.added[target] for column, target in references)

    def _take_settings(self) -> None:
        if self.talk.keeps_ids:
            meta = {row["key"]: row["value"] for row in self.rows("meta")}
            for name in meta.keys() & CARRIED_SETTINGS:
                self.store.set_meta(name, self.store.meta(name) or meta[name])
            dump.skip_entry_ids_below(self.store, int(meta.get("next_id", 1)))

    def _delete(self, meeting: Meeting) -> int:
        """Last, so that an entry which they have since said again is not taken for one that rests on nothing."""
        upkeep = self.memory.upkeep
        count = sum(1 + len(upkeep.delete_exchange(n).entries) for n in meeting.doomed_exchanges)
        count += sum(
            len(upkeep.delete_entry(number).entries) for number in filter(self.store.entries.get, meeting.doomed)
        )
        for key, tipo in meeting.tombstones:
            session = not tipo and dump.find(self.store, "sessions", code=key)
            if session and not any(dump.find(self.store, t, session=session["id"]) for t in ("exchanges", "entries")):
                self.store.sessions.remove(session["id"])
            dump.insert(self.store, "tombstones", {"key": key, "tipo": tipo})
        return count

    def _dispute_rivals(self, meeting: Meeting) -> int:
        """Neither machine knew of the other's decision, so neither replaces the other: the person chooses."""
        ours, theirs = meeting.ours.rows.keys(), meeting.theirs.rows.keys()
        sides = [{meeting.numbers[name]: name for name in names} for names in (ours - theirs, theirs - ours)]
        names, count = sides[0] | sides[1], 0
        with self.memory.action(VERB, Origin.IMPORT, undoable=False):
            for entry in self.memory.entries.many(names) if all(sides) else ():
                for rival in self._unlinked_rivals(entry):
                    if rival.number in names and (rival.number in sides[0]) != (entry.number in sides[0]):
                        earlier, later = sorted((entry, rival), key=lambda one: (one.timestamp, names[one.number]))
                        self.store.edges.add(Edge(later.number, earlier.number, Link.CONTRADICTS, DISPUTE[0], True))
                        count += 1
        return count

    def _unlinked_rivals(self, entry: Entry) -> list[Entry]:
        rivals = self.memory.notes.rivals(entry) if entry.confirmed and not entry.ending else []
        edges = self.store.edges.touching(entry.number) if rivals else []
        linked = {edge.other(entry.number) for edge in edges if edge.kind != Link.SIMILAR}
        own = (rival for rival in rivals if Origin.EVERYWHERE not in (rival.origin, entry.origin))
        return [rival for rival in own if rival.number not in linked]

    def _pointing_here(self, row: Row, references: dict[str, str]) -> Row:
        return {column: self.ids[table].get(row[column]) for column, table in references.items() if column in row}
