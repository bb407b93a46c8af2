"""Lays two memories side by side, with their entries under common names, once their conversations are level."""

from collections.abc import Iterable

from bitacorista_tui.domain.vocabulary import Ending, Origin
from bitacorista_tui.memory.merging import pairing, replica
from bitacorista_tui.memory.merging.conversations import Conversations
from bitacorista_tui.memory.merging.join import QUOTING
from bitacorista_tui.memory.merging.pairing import Side
from bitacorista_tui.store import dump
from bitacorista_tui.store.dump import Dump, Row
from bitacorista_tui.store.facade import Store

Tombstones = set[tuple[str, str]]


class Meeting:
    def __init__(self, store: Store, rows: Dump, talk: Conversations) -> None:
        self.store, self.rows, self.talk = store, rows, talk
        self.tombstones = {(talk.key(row["key"]), row["tipo"]) for row in rows("tombstones")}
        buried = store.exchanges.known(key for key, tipo in self.tombstones if not tipo)
        self.doomed_exchanges = sorted(filter(None, buried.values()))  # ours that they have deleted
        own = dump.of(store)
        here = self._side(own("entries"), own("citations"), {(row["key"], row["tipo"]) for row in own("tombstones")})
        there = self._side(map(self._placed, rows("entries")), map(self._placed, rows("citations")), self.tombstones)
        twins = pairing.twins(here, there)
        paired = set(twins.values())
        self.doomed = [row["id"] for row in here.entries if row["id"] not in paired and there.has_deleted(row, here)]

        names, cut = {row["id"]: row["uid"] for row in here.entries}, self._citing_deleted()
        self.their_names: dict[int, str] = {}  # by their ids
        for row in there.entries:
            if twin := twins.get(row["id"]):
                self.their_names[row["id"]] = names[twin] = min(names[twin], row["uid"])
            elif self._is_wanted(row, row["id"] in cut, here, there):
                self.their_names[row["id"]] = row["uid"]
                row.update(_requoted(there.citations[row["id"]][0]) if row["id"] in cut else {})
        self.numbers = {name: number for number, name in names.items()}  # here
        self.ours = replica.read(own, here.entries, here.citations, names)
        self.theirs = replica.read(rows, there.entries, there.citations, self.their_names)
        self.theirs.stale = {self.their_names[id] for id in cut & self.their_names.keys()}
        self._release_doomed_quotes()

    def _placed(self, row: Row) -> Row:
        """With our numbers for its exchanges and session; None for those that we lack."""
        row = row | {"exchange": self.talk.exchanges.get(row["exchange"])}
        if "session" in row:
            row["session"] = self.talk.sessions.get(row["session"])
            row["last_mention"] = self.talk.exchanges.get(row["last_mention"], 0)
        return row

    def _side(self, entries: Iterable[Row], citations: Iterable[Row], tombstones: Tombstones) -> Side:
        cited: dict[int, list[Row]] = {}
        for row in (row for row in citations if row["exchange"]):
            cited.setdefault(row["entry"], []).append(row)
        numbers = self.store.exchanges.known(key for key, tipo in tombstones if tipo)
        buried = {(n, tipo) for key, tipo in tombstones if tipo and (n := numbers.get(key))}
        return Side(list(entries), cited, {key for key, tipo in tombstones if not tipo}, buried)

    def _citing_deleted(self) -> set[int]:
        """Their entries that rest on an exchange which was deleted here."""
        first = {row["id"] for row in self.rows("entries") if row["exchange"] in self.talk.deleted}
        return first | {row["entry"] for row in self.rows("citations") if row["exchange"] in self.talk.deleted}

    def _is_wanted(self, row: Row, is_cut: bool, here: Side, there: Side) -> bool:
        """Not if it was deleted here, or rests only on what was, or on a line of a track that our branch lacks."""
        needs_citation = is_cut or (row["origin"] == Origin.TRACK and row["ending"] != Ending.FORGOTTEN)
        return not here.has_deleted(row, there) and (row["id"] in there.citations or not needs_citation)

    def _release_doomed_quotes(self) -> None:
        """They deleted an exchange and kept its entry, whose words will be theirs. So it stops resting on that one."""
        doomed = set(self.doomed_exchanges)
        for name in self.ours.rows.keys() & self.theirs.rows.keys() if doomed else ():
            if going := [row for row in self.ours.citations[name] if row["exchange"] in doomed]:
                self.ours.stale.add(name)
            if going and name not in self.theirs.stale:
                for row in going:
                    dump.remove(self.store, "citations", id=row["id"])
                    self.ours.citations[name].remove(row)
                place = {column: self.theirs.rows[name][column] for column in ("exchange", "session")}
                dump.update(self.store, "entries", self.numbers[name], place)


def _requoted(citation: Row) -> Row:
    """Words for an entry whose own came from an exchange that was deleted."""
    blank = {column: None for aspect in QUOTING for column in replica.columns_of(aspect)}
    return blank | {"resumen": citation["quote"], "contexto": citation["quote"], "exchange": citation["exchange"]}
