"""The one path by which entries, citations, edges and tags change, kept for audit and undo."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Action, Change
from bitacorista_tui.domain.vocabulary import Ending, Estado, Kind, Origin
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

DELETE, UNDO = "delete", "undo"
TABLES = ("entries", "citations", "edges", "tags")
# Enough to describe a new row. The rest is in the row itself.
_TELLING = ("tipo", "estado", "exchange", "source", "target", "kind", "tag")
_SEARCHED = frozenset(("resumen", "contexto", "subject", "reason", "question", "aliases", "tasks"))
_SELECT = """SELECT a.id, a.verb, a.origin, a.timestamp, a.undone, c.entry, c."table", c.row, c.before, c.after
    FROM changes c JOIN actions a ON a.id = c.action """


class _Current(threading.local):
    fields: dict[str, Any] | None = None
    id: int | None = None  # an action is only written once it changes something


class Journal:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._current = _Current()

    @contextmanager
    def action(
        self, verb: str, origin: Origin, timestamp: float, *, undoable: bool, joins: int | None = None
    ) -> Iterator[None]:
        """A transaction whose changes are one step. A nested action is part of the outer one."""
        current = self._current
        with self.store.write():
            if current.fields is not None:
                yield
                return
            current.fields = {"verb": verb, "origin": origin, "timestamp": timestamp, "undoable": undoable}
            if joins and joins == self._next_to_undo():
                current.id = joins
            try:
                yield
            finally:
                current.fields = current.id = None

    @property
    def current_id(self) -> int | None:
        """The step under way, once it has changed something."""
        return self._current.id

    def insert(self, table: str, entry: int | None, fields: dict[str, Any]) -> int:
        row = self.store.insert(table, fields)
        if table == "entries":
            self.store.keywords.put(Kind.ENTRY, row)
        self.note_insert(table, entry or row, row, fields)
        return row

    def note_insert(self, table: str, entry: int, row: int, fields: dict[str, Any]) -> None:
        self._note(entry, table, row, None, _telling(fields))

    def update(self, table: str, entry: int, row: int, fields: dict[str, Any]) -> None:
        old = self._values(table, row, fields)
        if changed := {name: value for name, value in fields.items() if value != old[name]}:
            self._set(table, row, changed)
            self._note(entry, table, row, {name: old[name] for name in changed}, changed)

    def remove(self, table: str, entry: int, row: int) -> None:
        (before,) = self.store.dicts(f"DELETE FROM {table} WHERE id = ? RETURNING *", (row,))
        self._note(entry, table, row, before, None)

    def history(self, entry: int) -> list[Change]:
        return self._changes("WHERE c.entry = ? AND a.verb != ? ORDER BY c.id", entry, UNDO)

    def last_step(self) -> list[Change]:
        """The changes of the step that `undo` would take back. There are none after a delete."""
        return self._changes("WHERE c.action = ? ORDER BY c.id", self._next_to_undo())

    @property
    def ends_in_delete(self) -> bool:
        return bool(self.store.value("SELECT verb = ? FROM actions WHERE id = ?", (DELETE, self._next_to_undo())))

    def note_delete(self, timestamp: float) -> None:
        """`undo` stops here. Otherwise it would take back an older step, which the person does not mean."""
        self.store.insert(
            "actions", {"verb": DELETE, "origin": Origin.PERSON, "timestamp": timestamp, "undoable": True}
        )

    def undo(self, changes: list[Change], timestamp: float | None = None) -> None:
        """Reverses one action. The entries that it made are hidden, not erased.

        What a later, captured exchange did since then stands.
        """
        action = changes[0].action.id
        made = (change.entry for change in changes if change.table == "entries" and change.before is None)
        built_upon = {entry for entry in made if self._changed_after(entry, action)}
        # The reversal is on record too, for merging. It is marked as undone, so that it counts as nobody's verdict.
        with self.action(UNDO, Origin.PERSON, timestamp or time.time(), undoable=False):
            for change in reversed(changes):
                if change.entry not in built_upon:
                    self._reverse(change)
            self.store.run("UPDATE actions SET undone = 1 WHERE id IN (?, ?)", (action, self.current_id))

    def forget(self, entry: int) -> None:
        self.store.run("DELETE FROM changes WHERE entry = ?", (entry,))

    def _next_to_undo(self) -> int | None:
        newest: int | None = self.store.value(
            """SELECT id FROM actions INDEXED BY actions_to_undo WHERE undoable AND NOT undone
            AND (verb = ? OR EXISTS (SELECT 1 FROM changes WHERE action = actions.id)) ORDER BY id DESC LIMIT 1""",
            (DELETE,),
        )
        return newest

    def _reverse(self, change: Change) -> None:
        table, row = change.table, change.row
        # These names go into SQL, and the file may have come from anywhere.
        if table not in TABLES or not all(
            name.isidentifier() for name in (*(change.before or ()), *(change.after or ()))
        ):
            raise Refusal(t("The journal of {} is damaged, so this step cannot be undone.", self.store.path))
        if change.after is None:
            self._put_back(change)
        elif not self.store.value(f"SELECT 1 FROM {table} WHERE id = ?", (row,)):
            return
        elif change.before is not None:
            if self._values(table, row, change.after) == change.after:
                self.update(table, change.entry, row, change.before)
        elif table == "entries":
            was = self.store.value("SELECT ifnull(was, estado) FROM entries WHERE id = ?", (row,))
            self.update(table, row, row, {"was": was, "estado": Estado.OBSOLETE, "ending": Ending.UNDONE})
        else:
            self.remove(table, change.entry, row)

    def _put_back(self, change: Change) -> None:
        fields = change.before or {}
        ends = [fields[name] for name in ("entry", "source", "target") if name in fields]
        if all(self.store.entries.get(end) for end in ends):
            marks = ",".join("?" * len(fields))
            sql = f"INSERT OR IGNORE INTO {change.table} ({','.join(fields)}) VALUES ({marks}) RETURNING id"
            if self.store.value(sql, (*fields.values(),)):
                self.note_insert(change.table, change.entry, change.row, fields)

    def _changed_after(self, entry: int, action: int) -> bool:
        return bool(self._changes("WHERE c.entry = ? AND a.id > ? AND NOT a.undone LIMIT 1", entry, action))

    def _values(self, table: str, row: int, names: dict[str, Any]) -> dict[str, Any]:
        found = self.store.row(f"SELECT id, {','.join(names) or 'id'} FROM {table} WHERE id = ?", (row,))
        return dict(zip(names, found[1:], strict=False))

    def _set(self, table: str, row: int, fields: dict[str, Any]) -> None:
        reworded = table == "entries" and not _SEARCHED.isdisjoint(fields)
        if reworded:
            self.store.keywords.drop(Kind.ENTRY, row)
        self.store.run(f"UPDATE {table} SET {' = ?, '.join(fields)} = ? WHERE id = ?", (*fields.values(), row))
        if reworded:
            self.store.keywords.put(Kind.ENTRY, row)

    def _note(self, entry: int, table: str, row: int, before: object, after: object) -> None:
        current = self._current
        assert current.fields is not None, "a change outside an action"
        current.id = current.id or self.store.insert("actions", current.fields)
        self.store.run(
            "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (current.id, entry, table, row, before and json.dumps(before), after and json.dumps(after)),
        )

    def _changes(self, clause: str, *bindings: Any) -> list[Change]:
        return [
            Change(Action(id, verb, origin, at, bool(undone)), entry, table, row, *(s and json.loads(s) for s in sides))
            for id, verb, origin, at, undone, entry, table, row, *sides in self.store.rows(_SELECT + clause, bindings)
        ]


def _telling(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in _TELLING if name in fields}
