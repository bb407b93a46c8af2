"""Takes in another memory's sessions and exchanges. They are only ever added to, or deleted."""

from bitacorista_tui.domain.vocabulary import Kind, Voice
from bitacorista_tui.memory.merging.incoming import cleaned
from bitacorista_tui.store import dump, tracks
from bitacorista_tui.store.dump import Dump, Row
from bitacorista_tui.store.facade import Store


class Conversations:
    def __init__(self, store: Store, theirs: Dump) -> None:
        self.store, self.theirs = store, theirs
        self.keeps_ids = not dump.last_id(store, "exchanges")
        self.keys: dict[str, str] = {}  # theirs to ours, where a different witness stored the turn first
        self.exchanges: dict[int, int] = {}  # their numbers to ours
        self.sessions: dict[int, int] = {}
        self.deleted: set[int] = set()  # their exchanges that were deleted here
        self.added: dict[str, set[int]] = {"exchanges": set(), "sessions": set()}
        self._their_sessions = {row["id"]: row for row in theirs("sessions")}
        self._cut: set[int] = set()  # their sessions that hold a deleted exchange, and may be named after it

    def take(self) -> None:
        self._take_sightings()
        follows_tracks, used = bool(self.store.tracks.roots()), set()
        for row in self.theirs("exchanges"):
            key = self.key(row["key"])
            used.add(row["session"])
            if ours := dump.find(self.store, "exchanges", key=key):
                self._update(ours, row)
            elif dump.find(self.store, "tombstones", key=key, tipo=""):
                self.deleted.add(row["n"])
                self._cut.add(row["session"])
            elif not (follows_tracks and key.startswith(f"{tracks.CLIENT}:")):  # git brings those, branch by branch
                self._add(row | {"key": key})
        for id, row in self._their_sessions.items():
            if id in self.sessions or not (id in used or dump.find(self.store, "tombstones", key=row["code"], tipo="")):
                self._level_session(self._session(id), row)

    def key(self, theirs: str) -> str:
        return self.keys.get(theirs, theirs)

    def is_whole(self, id: int) -> bool:
        """Whether that session of theirs has just come here, with all its exchanges."""
        return self.sessions.get(id) in self.added["sessions"] and id not in self._cut

    def _take_sightings(self) -> None:
        sightings = list(self.theirs("sightings"))
        for row in sightings:
            if ours := dump.find(self.store, "sightings", words=row["words"], witness=row["witness"], key=row["key"]):
                self.keys[row["stored_as"] or row["key"]] = ours["stored_as"] or ours["key"]
        for row in sightings:
            key = self.key(row["stored_as"] or row["key"])
            dump.insert(self.store, "sightings", row | {"stored_as": None if key == row["key"] else key})

    def _add(self, row: Row) -> None:
        place = {"n": row["n"] if self.keeps_ids else None, "session": self._session(row["session"])}
        n = dump.insert(self.store, "exchanges", cleaned(row) | place)
        if n is None:
            raise ValueError(f"exchange {row['n']} is there twice")
        self.exchanges[row["n"]] = n
        self.added["exchanges"].add(n)
        self.store.keywords.put(Kind.EXCHANGE, n)

    def _update(self, ours: Row, theirs: Row) -> None:
        """The longer reply stands, a known time over an unknown one, and trust that either machine has given."""
        n = self.exchanges[theirs["n"]] = ours["n"]
        self.sessions.setdefault(theirs["session"], ours["session"])
        best = {name: value for name, value in theirs.items() if ours[name] is None and value is not None}
        if theirs["assistant"] != ours["assistant"]:
            replies = (ours["assistant"], cleaned(theirs)["assistant"])
            best["assistant"] = max(replies, key=lambda reply: (len(reply or ""), reply or ""))
        timed = min(ours, theirs, key=lambda row: (not row["dated"], row["timestamp"]))
        best |= {"timestamp": timed["timestamp"], "dated": timed["dated"]}
        best["rewound"] = max(ours["rewound"], theirs["rewound"])
        best["voice"] = min(ours["voice"], theirs["voice"], key=list(Voice).index)
        if changes := {name: value for name, value in best.items() if value != ours[name]}:
            self.store.keywords.drop(Kind.EXCHANGE, n)
            dump.update(self.store, "exchanges", n, cleaned(changes))
            self.store.keywords.put(Kind.EXCHANGE, n)
            self.store.sessions.touch(ours["session"], timed["timestamp"])

    def _session(self, id: int) -> int:
        """Ours for theirs, made if need be."""
        if id not in self.sessions:
            row = self._their_sessions[id]
            if ours := dump.find(self.store, "sessions", conversation=row["conversation"], started=row["started"]):
                self.sessions[id] = ours["id"]
            else:
                is_taken = dump.find(self.store, "sessions", code=row["code"])
                code = self.store.sessions.free_code(row["started"]) if is_taken else row["code"]
                is_free = self.keeps_ids and not dump.find(self.store, "sessions", id=id)
                new = row | {"id": id if is_free else None, "code": code, "name": code}
                self.sessions[id] = dump.insert(self.store, "sessions", new) or 0
                self.added["sessions"].add(self.sessions[id])
        return self.sessions[id]

    def _level_session(self, id: int, theirs: Row) -> None:
        ours = dump.find(self.store, "sessions", id=id) or {}
        changes = {name: max(ours[name], theirs[name]) for name in ("last_active", "closed")}
        if ours["name"] == ours["code"] and theirs["name"] != theirs["code"] and theirs["id"] not in self._cut:
            changes["name"] = theirs["name"]
        if changes["last_active"] != ours["last_active"] or theirs["id"] in self._cut:
            changes["crystallised"] = 0
        dump.update(self.store, "sessions", id, {name: value for name, value in changes.items() if value != ours[name]})
