"""The functional Python API, first half: opening a memory, and its rows as dictionaries.

`db` is always a `Memory`. Each function is a thin call to it.
"""

import os
import warnings
from array import array
from typing import Any

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import Entry, Exchange, entry_number
from bitacorista_tui.domain.vocabulary import Estado, Link
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import t

Row = dict[str, Any]
Vector = list[float]
Path = str | os.PathLike[str]


def init_db(path: Path, modo: str = "sesion") -> Memory:
    """Creates the file if need be, and keeps what it holds. `modo` is "sesion" or "proyecto"."""
    if modo not in ("sesion", "proyecto"):
        raise Refusal(t('modo must be "sesion" or "proyecto", not {}.', repr(modo)))
    db = Memory(path)
    db.upkeep.create(project=modo == "proyecto")
    return db


def open_db(path: Path, validate: bool = False) -> Memory:
    """Creates nothing. With `validate`, a missing file or someone else's raises ValueError at once."""
    db = Memory(path)
    if validate:
        if not (db.exists and os.path.getsize(db.path)):
            raise NotFound(t("There is no memory at {}. init_db creates one.", db.path))
        db.version()
    return db


def add_entry(
    db: Memory,
    tipo: str,
    resumen: str,
    contexto: str | None = None,
    estado: str = Estado.INFERRED,
    conecta_raw: str | None = None,
    embedding: Vector | None = None,
    embedding_model: str | None = None,
    session_id: str | None = None,
) -> str:
    """Returns its id. An `embedding` is kept only if it is from the model in use; otherwise one is made later."""
    session = session_number(db, session_id)
    with db.action("add"):
        entry = db.entries.add(tipo, resumen, contexto, estado, session=session, conecta_raw=conecta_raw)
        if embedding is not None and (embedding_model or "") in db.search.status().model:
            db.search.remember(entry.number, embedding)
        elif embedding is not None:
            warnings.warn(f"The vector of {entry.id} was not kept: {embedding_model} is not in use.", stacklevel=2)
    return entry.id


def get_entry(db: Memory, entry_id: str) -> Row | None:
    try:
        return entry_row(db, db.entries.get(entry_id))
    except NotFound:
        return None


def get_entries(db: Memory, tipo: str | None = None, estado: str | None = None) -> list[Row]:
    return _rows(db, db.entries.matching(tipo=tipo, estado=estado))


def update_estado(db: Memory, entry_id: str, nuevo_estado: str) -> None:
    db.review.set_estado(entry_id, nuevo_estado)


def add_edge(db: Memory, source: str, target: str, edge_type: str = Link.RELATED, peso: float = 1.0) -> None:
    db.graph.link(source, target, edge_type, peso)


def get_edges(db: Memory, entry_id: str | None = None) -> list[Row]:
    return [edge.as_json() for edge in db.graph.edges_of(entry_id)]


def add_exchange(db: Memory, n: int, user_msg: str, asst_msg: str | None = None, session_id: str | None = None) -> int:
    """Stores it with no detection. If `n` is taken by another, it gets the next free number, which is returned."""
    exchange = db.log.process(user_msg, asst_msg, session=session_number(db, session_id), n=n, detecting=False).exchange
    if exchange.n != n:
        warnings.warn(f"Exchange {n} was not overwritten; this one is number {exchange.n}.", stacklevel=2)
    return exchange.n


def get_exchanges(db: Memory, desde: int = 0, session_id: str | None = None) -> list[Row]:
    return [_exchange_row(db, e) for e in db.log.after(desde - 1, session=session_number(db, session_id))]


def count_exchanges(db: Memory) -> int:
    return db.log.count()


def get_stats(db: Memory) -> Row:
    return db.entries.report()


def get_stale_inferidos(db: Memory, threshold: int = 5) -> list[Row]:
    silence = db.inbox.silence()
    return [{**entry_row(db, entry), "exchanges_since": silence(entry)} for entry in db.inbox.stale(threshold)]


def merge_entries(db: Memory, entry_a_id: str, entry_b_id: str, resumen: str, contexto: str | None = None) -> str:
    return db.review.merge([entry_a_id, entry_b_id], resumen, contexto).id


def bfs(db: Memory, start_id: str, max_depth: int = 3) -> list[tuple[str, int]]:
    return reached(db, [entry_number(start_id)], max_depth)


def evidencia(db: Memory, entry_id: str) -> dict[str, list[Row]]:
    return {side: _rows(db, entries) for side, entries in db.graph.evidence(entry_id)._asdict().items()}


def versiones(db: Memory, entry_id: str) -> list[Row]:
    return _rows(db, db.graph.versions(entry_id))


def get_diff(db: Memory, desde_id: str, hasta_id: str) -> Row:
    return db.graph.diff(desde_id, hasta_id).as_json()


def add_tag(db: Memory, entry_id: str, tag: str) -> None:
    db.entries.tag(entry_id, [tag])


def remove_tag(db: Memory, entry_id: str, tag: str) -> None:
    db.entries.untag(entry_id, tag)


def get_tags(db: Memory, entry_id: str) -> list[str]:
    return list(db.entries.get(entry_id).tags)


def get_entries_by_tag(db: Memory, tag: str) -> list[Row]:
    return _rows(db, db.entries.matching(tag=tag))


def list_tags(db: Memory) -> list[Row]:
    return [{"tag": tag, "count": count} for tag, count in db.entries.tag_counts()]


def create_session(db: Memory, name: str | None = None) -> str:
    return db.sessions.start(name).code


def get_active_session(db: Memory) -> str | None:
    return active.code if (active := db.sessions.active()) else None


def list_sessions(db: Memory) -> list[Row]:
    return [session.as_json() for session in db.sessions.newest()]


def touch_session(db: Memory, session_id: str) -> None:
    db.sessions.touch(db.sessions.named(session_id).id)


def get_meta(db: Memory, key: str) -> str | None:
    if key == "modo":
        return "proyecto" if db.is_project else "sesion"
    return db.upkeep.meta(key)


def set_meta(db: Memory, key: str, value: str) -> None:
    db.upkeep.set_meta(key, str(value))


def entry_row(db: Memory, entry: Entry) -> Row:
    vector = db.search.vector(entry.number)
    return {
        **entry.as_json(),
        "conecta_raw": entry.conecta_raw,
        "session_id": db.sessions.get(entry.session).code if entry.session else None,
        "embedding": array("f", vector).tobytes() if vector else None,
        "embedding_model": db.search.status().model if vector else None,
    }


def session_number(db: Memory, session_id: str | None) -> int | None:
    return db.sessions.named(session_id).id if session_id else None


def reached(db: Memory, numbers: list[int], depth: int) -> list[tuple[str, int]]:
    distances = db.graph.reach(numbers, depth)
    return [(entry.id, distances[entry.number]) for entry in db.entries.many(distances)]


def _rows(db: Memory, entries: list[Entry]) -> list[Row]:
    return [entry_row(db, entry) for entry in entries]


def _exchange_row(db: Memory, exchange: Exchange) -> Row:
    sides = {"user_msg": exchange.user, "asst_msg": exchange.assistant}
    return {**exchange.as_json(), **sides, "session_id": db.sessions.get(exchange.session).code}
