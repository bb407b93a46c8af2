"""Makes this memory's entries, tags and edges what the join says."""

import json

from bitacorista_tui.domain.vocabulary import Kind, Origin
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.merging.meeting import Meeting
from bitacorista_tui.memory.merging.replica import EDGE, MERGED_UP_TO, TAG, Part, Replica, Version, columns_of
from bitacorista_tui.store import dump
from bitacorista_tui.store.dump import Row

VERB = "ingest"
MENTION = "mentioned_at"  # it moves with every echo, so the journal leaves it out


class Writing:
    def __init__(self, memory: Memory, meeting: Meeting, joined: Replica) -> None:
        self.memory, self.store, self.meeting, self.joined = memory, memory.store, meeting, joined
        self.ours, self.numbers = meeting.ours, meeting.numbers
        self.new = [name for name in joined.rows if name not in self.ours.rows]

    def add_entries(self, keep_ids: bool) -> None:
        """With `keep_ids`, under their ids as far as those are free."""
        last = dump.last_id(self.store, "entries")
        ids = {name: id for id, name in self.meeting.their_names.items() if keep_ids and id > last}
        for name in sorted(self.new, key=lambda name: name not in ids):
            row = self.joined.rows[name] | {"id": ids.get(name), "subject_key": self._subject_key(name)}
            self.numbers[name] = dump.insert(self.store, "entries", row) or 0
            self.store.keywords.put(Kind.ENTRY, self.numbers[name])
        for name, citations in self.joined.citations.items():
            cited = {row["exchange"] for row in self.ours.citations.get(name, ())}
            for row in (row for row in citations if row["exchange"] not in cited):
                dump.insert(self.store, "citations", row | {"id": None, "entry": self.numbers[name]})
        for part in (part for part in self.joined.links if part.entry not in self.ours.rows):
            table, identity, values = self._link_row(part)
            dump.insert(self.store, table, identity | values)

    def change_entries(self) -> int:
        """What a person did elsewhere is journalled as a person's doing, so that `scan` leaves it alone."""
        joined, ours = self.joined, self.ours
        parts = (part for part in dict.fromkeys([*joined.links, *joined.versions]) if part.entry in ours.rows)
        changed = [part for part in parts if joined.value(part) != ours.value(part)]
        by_person = {part for part in changed if joined.version(part).is_unknown_to(ours.version(part))}
        for origin in (Origin.IMPORT, Origin.PERSON):
            with self.memory.action(VERB, origin, undoable=False):
                for part in changed:
                    if (part in by_person) == (origin == Origin.PERSON):
                        (self._change_link if part.is_link else self._change_columns)(part)
        for name in ours.stale:
            self.store.journal.forget(self.numbers[name])
        touched = {part.entry for part in changed if part.aspect != MENTION}
        for entry in self.memory.entries.many(sorted(self.numbers[name] for name in (*touched, *self.new))):
            self.memory.notes.index(entry)
        return len({part.entry for part in changed if part.aspect not in (MENTION, "timestamp")})

    def save_versions(self) -> None:
        """They account for the whole journal so far."""
        stored = {(row["entry"], row["aspect"], row["other"]): row for row in dump.of(self.store)("revisions")}
        for part, version in self.joined.versions.items():
            place = (self.numbers[part.entry], part.aspect, self.numbers[part.other] if part.other else None)
            identity = dict(zip(("entry", "aspect", "other"), place, strict=True))
            row = identity | {"verdicts": json.dumps(sorted(version.verdicts)), "rank": json.dumps(version.rank)}
            if version != Version() and row != stored.get(place):
                dump.remove(self.store, "revisions", **identity)
                dump.insert(self.store, "revisions", row)
        last = [dump.last_id(self.store, table) for table in ("actions", "changes")]
        self.store.set_meta(MERGED_UP_TO, json.dumps(last))

    def _change_columns(self, part: Part) -> None:
        values = {column: self.joined.rows[part.entry][column] for column in columns_of(part.aspect)}
        if part.aspect == MENTION:
            dump.update(self.store, "entries", self.numbers[part.entry], values)
        else:
            self.store.entries.update(self.numbers[part.entry], **values, subject_key=self._subject_key(part.entry))

    def _change_link(self, part: Part) -> None:
        number, journal = self.numbers[part.entry], self.store.journal
        table, identity, values = self._link_row(part)
        if not (stored := dump.find(self.store, table, **identity)):
            journal.insert(table, number, identity | values)
        elif self.joined.value(part) is None:
            journal.remove(table, number, stored["id"])
        else:
            journal.update(table, number, stored["id"], values)

    def _link_row(self, part: Part) -> tuple[str, Row, Row]:
        """Its table, the columns that tell which row it is, and the others."""
        if part.other is None:
            return "tags", {"entry": self.numbers[part.entry], "tag": part.aspect.removeprefix(TAG)}, {}
        ends = {"source": self.numbers[part.entry], "target": self.numbers[part.other]}
        values = dict(zip(("weight", "proposed"), self.joined.value(part) or (), strict=False))
        return "edges", ends | {"kind": part.aspect.removeprefix(EDGE)}, values

    def _subject_key(self, name: str) -> str:
        return subject_key(self.joined.rows[name]["subject"] or self.joined.rows[name]["resumen"])
