"""What search asks about exchanges, entries and episodes, apart from their words and vectors."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Entry
from bitacorista_tui.domain.typing import TYPE_CHECKING, NamedTuple
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Estado, Kind, Tipo, Voice
from bitacorista_tui.store.database import Bindings
from bitacorista_tui.store.entries import VISIBLE
from bitacorista_tui.store.keywords import TABLES
from bitacorista_tui.store.sessions import CURRENT_EPISODE

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store


class Filters(NamedTuple):
    """An exchange or episode has the type, state or tag of any of its entries."""

    tipo: Tipo | None = None
    estado: Estado | None = None
    tag: str | None = None
    session: int | None = None
    since: float | None = None
    until: float | None = None
    paths: tuple[str, ...] | None = None  # only where one of these files was changed

    @property
    def about_entries(self) -> bool:
        return bool(self.tipo or self.estado or self.tag)


class Profile(NamedTuple):
    """What ranking needs to know of an item."""

    number: int
    session: int | None
    timestamp: float
    length: int  # in bytes
    reply_length: int = 0
    asks: bool = False  # its last message holds a question, so the next exchange holds the answer
    in_force: bool = True
    importance: int = DEFAULT_IMPORTANCE


_PROFILES = {
    Kind.ENTRY: f"""session, timestamp, octet_length(resumen), 0, FALSE, ending IS NULL AND NOT ruled_out,
        iif(tipo IN {PASSING_TIPOS}, 0, importance) FROM entries e WHERE {VISIBLE} AND""",
    Kind.EXCHANGE: """session, timestamp, ifnull(octet_length(user), 0), ifnull(octet_length(assistant), 0),
        instr(substr(CAST(ifnull(assistant, user) AS BLOB), -200), x'3F') > 0, NOT rewound FROM exchanges WHERE""",
    Kind.EPISODE: f"id, timestamp, octet_length(text) FROM episodes WHERE {CURRENT_EPISODE} AND",
}
_IN_SESSION = {
    Kind.ENTRY: "(session = :session OR id IN"
    " (SELECT entry FROM citations JOIN exchanges ON n = exchange WHERE exchanges.session = :session))",
    Kind.EXCHANGE: "session = :session",
    Kind.EPISODE: "id = :session",
}
_OF_ENTRIES = {
    Kind.ENTRY: "id IN ({})",
    Kind.EXCHANGE: "n IN (SELECT exchange FROM citations WHERE entry IN ({}))",
    Kind.EPISODE: "id IN (SELECT episode FROM episode_entries WHERE entry IN ({}))",
}
_CHANGES = "SELECT exchange FROM changed_files WHERE path IN (SELECT value FROM json_each(:paths))"
_ON_FILES = {
    Kind.ENTRY: f"id IN (SELECT entry FROM citations WHERE exchange IN ({_CHANGES}))",
    Kind.EXCHANGE: f"n IN ({_CHANGES})",
    Kind.EPISODE: f"id IN (SELECT session FROM exchanges WHERE n IN ({_CHANGES}))",
}
_ENTRIES = f"""SELECT id FROM entries e WHERE tipo = ifnull(:tipo, tipo) AND estado = ifnull(:estado, estado)
    AND (:tag IS NULL OR id IN (SELECT entry FROM tags WHERE tag = :tag)) AND {VISIBLE}"""
_TEXTS = {
    Kind.ENTRY: ("resumen", "reason", "contexto"),
    Kind.EXCHANGE: ("user", "assistant"),
    Kind.EPISODE: ("text",),
}
_LISTED = "rowid IN (SELECT value FROM json_each(:numbers))"


class Candidates:
    def __init__(self, store: Store) -> None:
        self.store = store

    def last_number(self, kind: Kind) -> int:
        """Near enough to how many there are, and much quicker to find."""
        return int(self.store.value(f"SELECT ifnull(max(rowid), 0) FROM {TABLES[kind]}"))

    def passing(self, kind: Kind, filters: Filters, now: float) -> set[int] | None:
        """None stands for all of them."""
        conditions = {
            _OF_ENTRIES[kind].format(_ENTRIES): filters.about_entries,
            _IN_SESSION[kind]: filters.session is not None,
            _ON_FILES[kind]: filters.paths is not None,
            "timestamp >= :since": filters.since is not None,
            "timestamp < :until": filters.until is not None,
        }
        where = " AND ".join(condition for condition, applies in conditions.items() if applies)
        bindings = {**filters._asdict(), "paths": json.dumps(filters.paths), "now": now}
        return self._numbers(kind, where, bindings) if where else None

    def changed_paths(self) -> list[str]:
        return self.store.column("SELECT DISTINCT path FROM changed_files")

    def is_foreign(self, exchange: int | None) -> bool:
        return bool(self.store.value("SELECT voice = ? FROM exchanges WHERE n = ?", (Voice.FOREIGN, exchange)))

    def during(self, kind: Kind, periods: Sequence[tuple[float, float]]) -> set[int]:
        where = " OR ".join(["timestamp BETWEEN ? AND ?"] * len(periods))
        return self._numbers(kind, where, [moment for period in periods for moment in period])

    def containing(self, kind: Kind, text: str, side: int | None, among: Collection[int] | None = None) -> set[int]:
        """Those with the very text, in either case if it is ASCII. It reads them all, with no index."""
        columns = _TEXTS[kind] if side is None else _TEXTS[kind][side : side + 1]
        spelled = "instr(lower({}), lower(:text))" if text.lower() != text.upper() else "instr({}, :text)"
        where = f"{'TRUE' if among is None else _LISTED} AND ({' OR '.join(map(spelled.format, columns))})"
        return self._numbers(kind, where, {"text": text, "numbers": json.dumps(list(among or ()))})

    def profiles(self, kind: Kind, numbers: Collection[int], now: float) -> dict[int, Profile]:
        """Hidden entries and outdated episodes are left out."""
        sql = f"SELECT rowid, {_PROFILES[kind]} {_LISTED}"
        rows = self.store.rows(sql, {"numbers": json.dumps(list(numbers)), "now": now})
        return {row[0]: Profile(*row) for row in rows}

    def texts(self, kind: Kind, number: int) -> tuple[str | None, ...]:
        sql = f"SELECT {', '.join(_TEXTS[kind])} FROM {TABLES[kind]} WHERE rowid = ?"
        return tuple(self.store.row(sql, (number,)) or ())

    def source(self, exchange: int | None) -> str | None:
        source: str | None = self.store.value("SELECT source FROM exchanges WHERE n = ?", (exchange,))
        return source

    def first_exchange(self, episode: int) -> int | None:
        n: int | None = self.store.value("SELECT exchange FROM episodes WHERE id = ?", (episode,))
        return n

    def fallen_decision(self, exchange: int) -> Entry | None:
        """A decision made in the exchange that has since been replaced or ruled out."""
        clause = (
            "WHERE e.id IN (SELECT entry FROM citations WHERE exchange = :n) AND e.tipo = 'DECISIÓN' AND e.ruled_out"
        )
        return next(iter(self.store.entries.select(clause, n=exchange)), None)

    def _numbers(self, kind: Kind, where: str, bindings: Bindings) -> set[int]:
        sql = f"SELECT json_group_array(rowid) FROM {TABLES[kind]} WHERE {where}"
        return set(json.loads(self.store.value(sql, bindings)))
