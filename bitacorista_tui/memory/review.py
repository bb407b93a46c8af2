"""The person's verdicts on entries. Each is one step that `undo` takes back."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Action, Edge, Entry
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Ending, Estado, Link, Origin, Tipo, parse_estado
from bitacorista_tui.memory.entries import Id, fitting_estado
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.memory.reconcile import merger
from bitacorista_tui.system.wording import t

_LINEAGE = (Link.SUPERSEDES, Link.MERGES)


class Undoable(NamedTuple):
    action: Action
    entries: list[Entry]  # those that it touched


class Undone(NamedTuple):
    action: Action
    entries: list[Entry]  # as they are again
    removed: list[str]  # the ids of those that the action had made


class Request(NamedTuple):
    """An agent asks for a confirmed entry to be forgotten or deprecated."""

    entry: Entry
    ending: Ending


class Review:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.entries = memory.store.entries
        self.edges = memory.store.edges
        self.get = memory.entries.get

    def confirm(self, id: Id) -> Entry:
        """Makes it FIRME, or DESCARTADO if it is a discard."""
        with self.memory.entries.changing(id, "confirm") as entry:
            self._reinstate(entry, fitting_estado(entry.tipo, Estado.FIRM))
            self.entries.update(entry.number, requested=None)
            self.memory.notes.settle(self.get(id))
            return self.get(id)

    def confirm_as_shown(self, id: Id) -> Entry:
        """Confirms a guess as it reads in the resumen. A quotation shows no ban there, so it makes none."""
        with self.memory.entries.changing(id, "confirm") as entry:
            if (entry.tipo, entry.estado, entry.origin) == (Tipo.DISCARD, Estado.INFERRED, Origin.DETECTOR):
                words = None if entry.question else entry.contexto
                self.memory.entries.edit(id, tipo=Tipo.DECISION, subject="", resumen=words)
            return entry if entry.ending or entry.confirmed else self.confirm(id)

    def pin(self, id: Id, on: bool = True) -> Entry:
        """A pinned entry always goes in the resumen. Pinning a guess confirms it."""
        with self.memory.entries.changing(id, "pin" if on else "unpin") as entry:
            if on and entry.ending and not entry.ruled_out:
                raise Refusal(t("{} no longer holds, so it cannot be pinned. `revive` brings it back.", entry.id))
            if on and not (entry.confirmed or entry.ending):
                self.confirm(id)
            self.entries.update(entry.number, pinned=int(on))
            return self.get(id)

    def unpin(self, id: Id) -> Entry:
        return self.pin(id, on=False)

    def requests(self) -> list[Request]:
        """Those that wait for the person's answer, oldest first."""
        asked = self.entries.requested()
        return [Request(entry, asked[entry.number]) for entry in self.memory.entries.many(asked)]

    def answer(self, id: Id, *, grant: bool) -> Entry:
        """Grants or refuses what an agent has asked for that entry."""
        entry = self.get(id)
        if not (ending := self.entries.requested().get(entry.number)):
            raise Refusal(t("No agent has asked to retire {}.", entry.id))
        if grant:
            return self.end(id, ending)
        with self.memory.action("refuse"):
            self.entries.update(entry.number, requested=None)
        return entry

    def reject(self, id: Id, reason: str | None = None) -> Entry:
        """Rules it out."""
        with self.memory.entries.changing(id, "reject") as entry:
            # Why it was chosen is no reason to rule it out.
            speaks_against = entry.tipo == Tipo.DISCARD or (entry.was or entry.estado) == Estado.DISCARDED
            reason = clean(reason) or (entry.reason if speaks_against else None)
            for edge in self.edges.touching(entry.number):
                if edge.kind == Link.CONTRADICTS and edge.proposed:
                    self.edges.remove(*edge[:3])
            self._set(entry, estado=Estado.DISCARDED, ending=None, was=None, confidence=1.0, reason=reason)
            return self.get(id)

    def dismiss(self, id: Id) -> Entry:
        """Says that the detector was wrong. It rules nothing out, and what the entry had replaced holds again."""
        with self.memory.entries.changing(id, "dismiss") as entry:
            self.release(entry.number)
            self.retire(self.get(id), Ending.DISMISSED)
            return self.get(id)

    def revive(self, id: Id) -> Entry:
        """Brings back what is ruled out, or restores an entry that was dismissed, forgotten or archived."""
        with self.memory.entries.changing(id, "revive") as entry:
            if not (entry.ruled_out or entry.ending or entry.expires):
                raise Refusal(t("{} is neither ruled out nor retired, so there is nothing to bring back.", entry.id))
            if entry.ruled_out:
                self._lift_ruling(entry)
            else:
                self._reinstate(entry, entry.was or (Estado.FIRM if entry.ending else entry.estado))
                self.entries.update(entry.number, expires=None)
            return self.get(id)

    def set_estado(self, id: Id, estado: str) -> Entry:
        match parse_estado(estado):
            case Estado.FIRM:
                return self.confirm(id)
            case Estado.DISCARDED:
                return self.reject(id)
            case Estado.OBSOLETE:
                return self.end(id, Ending.DEPRECATED)
        with self.memory.entries.changing(id, "unconfirm") as entry:
            self._reinstate(entry, Estado.INFERRED)
            return self.get(id)

    def end(self, id: Id, ending: Ending, origin: Origin = Origin.PERSON) -> Entry:
        """Retires it with nothing in its place. Of a confirmed entry, an agent can only ask that."""
        with self.memory.entries.changing(id, ending, origin) as entry:
            if origin == Origin.AGENT and entry.confirmed:
                self.entries.update(entry.number, requested=ending)
            else:
                self.retire(entry, ending)
            return self.get(id)

    def prefer(self, winner: Id, loser: Id) -> Entry:
        """Ends a conflict: one side is confirmed, and replaces the other."""
        chosen, beaten = self._pair(winner, loser)
        with self.memory.action("resolve"):
            self.edges.end_conflict(chosen.number, beaten.number)
            self.supersede(chosen.number, beaten)
            chosen = self.get(winner)
            return chosen if chosen.estado == Estado.DISCARDED else self.confirm(winner)

    def keep_both(self, first: Id, second: Id) -> None:
        """Says that two entries neither conflict nor repeat each other, so the pair is not offered again."""
        a, b = self._pair(first, second)
        with self.memory.action("keep both"):
            self.edges.end_conflict(a.number, b.number)
            self.edges.add(Edge(a.number, b.number, Link.RELATED, 1.0, False))

    def merge(
        self, ids: Iterable[Id], resumen: str | None = None, contexto: str | None = None, origin: Origin = Origin.PERSON
    ) -> Entry:
        """One entry in place of several, with all their citations, reasons, tags and edges."""
        self.mergeable(ids := list(ids))
        with self.memory.action("merge", origin):
            return merger.merge(self.memory, self.mergeable(ids), clean(resumen), clean(contexto), origin)

    def mergeable(self, ids: Sequence[Id]) -> list[Entry]:
        """Oldest first. Refuses entries that cannot be merged."""
        return merger.checked([self.get(id) for id in ids])

    def undoable(self) -> Undoable | None:
        """The step that `undo` would take back."""
        changes = self.memory.store.journal.last_step()
        touched = dict.fromkeys(change.entry for change in changes)
        return Undoable(changes[0].action, self.memory.entries.many(touched)) if changes else None

    def undo(self) -> Undone:
        """Takes the last step back. The entries that it made are hidden, and `revive` has them back."""
        journal = self.memory.store.journal
        with self.memory.store.write() if self.memory.exists else nullcontext():
            if journal.ends_in_delete:
                raise Refusal(t("The last change was a delete, which cannot be undone. Nothing was changed."))
            if not (changes := journal.last_step()):
                raise Refusal(t("There is nothing to undo."))
            journal.undo(changes)
            entries = self.memory.entries.many(dict.fromkeys(change.entry for change in changes))
            for entry in entries:
                self.memory.notes.index(entry)
            removed = [entry.id for entry in entries if entry.ending == Ending.UNDONE]
            return Undone(changes[0].action, [entry for entry in entries if entry.ending != Ending.UNDONE], removed)

    # Steps that the other parts also take, inside their own actions.

    def retire(self, entry: Entry, ending: Ending) -> None:
        self._set(entry, estado=Estado.OBSOLETE, ending=ending, was=entry.was or entry.estado)
        self.entries.update(entry.number, requested=None)

    def set_aside(self, number: int) -> None:
        """Hides an entry that a better reading replaces. It is not the person's dismissal."""
        self.withdraw(self.get(number))
        self.retire(self.get(number), Ending.WITHDRAWN)

    def supersede(self, successor: int, old: Entry, *, bans: bool = True) -> None:
        """A replaced decision is ruled out, if it `bans`. Replacing what was ruled out brings its subject back."""
        if old.ruled_out and not old.ending:
            self.retire(old, Ending.REVIVED)
        elif old.tipo == Tipo.DECISION and not (bans and self._can_be_ruled_out(old)):
            self.retire(old, Ending.DEPRECATED)
        else:
            self.retire(old, Ending.REPLACED)
        self.edges.add(Edge(successor, old.number, Link.SUPERSEDES, 1.0, False))

    def release(self, number: int, only: int | None = None) -> None:
        """Whatever the entry replaced or absorbed holds again, unless another entry retired it too."""
        for edge in self.edges.touching(number):
            if edge.source == number and edge.kind in (*_LINEAGE, Link.INSTEAD_OF) and only in (None, edge.target):
                self.edges.remove(*edge[:3])
                old = self.get(edge.target)
                if old.was and old.ending not in HIDDEN_ENDINGS and edge.kind in _LINEAGE and not self._heirs(old):
                    self._reinstate(old, old.was)
                elif old.ending == Ending.REVIVED and old.tipo == Tipo.DECISION and edge.kind in _LINEAGE:
                    self.retire(old, Ending.REPLACED)

    def withdraw(self, entry: Entry) -> None:
        """Before it is erased. What it replaced holds again or, if it was replaced in turn, passes to its successor."""
        if not (entry.ending and entry.successor):
            self.release(entry.number)
            return
        for edge in self.edges.touching(entry.number):
            if (edge.source, edge.kind) == (entry.number, Link.SUPERSEDES) and edge.target != entry.successor:
                self.edges.add(edge._replace(source=entry.successor))

    def _can_be_ruled_out(self, decision: Entry) -> bool:
        """Redis is not ruled out by losing the cache while it still serves the queue, nor is a mere quotation."""
        if decision.origin == Origin.EVERYWHERE or (decision.origin == Origin.DETECTOR and not decision.subject):
            return False
        return not self.entries.is_chosen_elsewhere(decision)

    def _heirs(self, entry: Entry) -> list[Edge]:
        return [e for e in self.edges.touching(entry.number) if e.target == entry.number and e.kind in _LINEAGE]

    def _reinstate(self, entry: Entry, estado: Estado) -> None:
        """If something had replaced it and still stands, the two are now in conflict."""
        for edge in self._heirs(entry):
            self.edges.remove(*edge[:3])
            if edge.kind == Link.SUPERSEDES and not self.get(edge.source).ending:
                self.edges.add(Edge(entry.number, edge.source, Link.CONTRADICTS, 1.0, True))
        confidence = entry.confidence if estado == Estado.INFERRED else 1.0
        was_rejected = entry.tipo != Tipo.DISCARD and (entry.was or entry.estado) == Estado.DISCARDED != estado
        reason = self._reason_before_rejection(entry) if was_rejected else entry.reason
        self._set(entry, estado=estado, ending=None, was=None, confidence=confidence, reason=reason)

    def _reason_before_rejection(self, entry: Entry) -> str | None:
        for change in reversed(self.memory.store.journal.history(entry.number)):
            before, after = change.before or {}, change.after or {}
            if after.get("estado") == Estado.DISCARDED and "was" not in after and not change.action.undone:
                return before.get("reason")
        return None

    def _lift_ruling(self, entry: Entry) -> None:
        for same in self.entries.about(entry.subject_key):
            if same.ruled_out and (same.number != entry.number or same.tipo == Tipo.DISCARD):
                self.retire(same, Ending.REVIVED)
        if entry.tipo != Tipo.DISCARD:
            self._reinstate(entry, Estado.FIRM)

    def _pair(self, first: Id, second: Id) -> tuple[Entry, Entry]:
        if (a := self.get(first)).number == (b := self.get(second)).number:
            raise Refusal(t("An entry cannot be linked to itself."))
        return a, b

    def _set(self, entry: Entry, **fields: object) -> None:
        """For a change of state, after which it is filed anew."""
        self.entries.update(entry.number, **fields)
        self.memory.notes.index(self.get(entry.number))
