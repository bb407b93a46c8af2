"""The functional Python API, second half: detection, similarity and the resumen."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from bitacorista_tui.db import Row, Vector, entry_row, reached, session_number
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Estado, Tipo, parse_tipo
from bitacorista_tui.judge.statements import detect
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.upkeep import checked_packs


def process_exchange(
    conn: Memory,
    user_msg: str,
    asst_msg: str | None = None,
    exchange_n: int | None = None,
    session_id: str | None = None,
) -> list[Row]:
    """Stores the exchange, as `exchange_n` if that is free, and returns the entries that it made or changed."""
    if not f"{user_msg or ''}{asst_msg or ''}".strip():
        return []
    done = conn.log.process(user_msg, asst_msg, session=session_number(conn, session_id), n=exchange_n)
    return list(map(conn.graph.with_blast_radius, done.entries))


def process_batch(conn: Memory, exchanges: Iterable[Row], session_id: str | None = None) -> list[Row]:
    """Each item is {user_msg, asst_msg, n}; only the first key is required."""
    return [
        row
        for item in exchanges
        for row in process_exchange(conn, item["user_msg"], item.get("asst_msg"), item.get("n"), session_id)
    ]


def get_resumen(
    db: Memory, embedding: Vector | str | None = None, fmt: str = "text", max_entries: int | None = None
) -> Any:
    """Text, or a dictionary with fmt="json". `embedding` may also be the words to focus on."""
    if fmt not in ("text", "json"):
        raise Refusal(f'fmt must be "text" or "json", not {fmt!r}.')
    resumen = db.recall.resumen(embedding, most=max_entries)
    return resumen.as_json() if fmt == "json" else resumen.text


def get_startup_alert(db: Memory) -> str | None:
    resumen = db.recall.resumen()
    heading = f"BITACORISTA: {resumen.total_entries} entries, {resumen.stale_count} stale"
    return f"{heading}\n\n{resumen.text}".strip() if resumen.total_entries else None


def detect_events(text: str, modo: str = "sesion") -> list[Row]:
    return [
        {**event._asdict(), "match": event.quote, "start": max(0, text.find(event.quote)), "context": event.quote}
        for event in detect(text, project=modo == "proyecto", packs=Memory.loaded_packs)
    ]


def classify_estado(text: str, tipo: str) -> str:
    """The state of a text that the caller knows to be of this type."""
    if parse_tipo(tipo) == Tipo.DISCARD:
        return Estado.DISCARDED
    event = _event_of(text, tipo)
    return Estado.FIRM if event and not event.inferred else Estado.INFERRED


def extract_resumen(context: str, tipo: str, match_text: str | None = None) -> str:
    event = _event_of(context, tipo, match_text or "")
    return event.summary if event else one_line(context, 150)


def load_patterns(pack_name: str) -> None:
    """Adds a pack for every memory in this process."""
    Memory.loaded_packs = (*Memory.loaded_packs, *checked_packs([pack_name]))


def reset_patterns() -> None:
    Memory.loaded_packs = ()


def batch_scan(conn: Memory) -> list[Row]:
    return [row for missed in conn.rescan.preview().missed for row in missed.as_json()]


def proyectar_descartes(conn: Memory) -> list[Row]:
    return [conn.entries.ruling(entry).as_json() for entry in sorted(conn.entries.ruled_out())]


def embed(text: str) -> Vector | None:
    """None until `bitacorista index` has fetched the model."""
    return _scratch_memory().search.embed(text)


def resolve_embedding(conn: Memory, query: str | None = None) -> Vector | None:
    """Of the query, else of the last few things that the user said."""
    recent = conn.log.before(limit=4)
    text = query or (" ".join(exchange.user or "" for exchange in recent) if len(recent) >= 3 else None)
    return conn.search.embed(text) if text else None


def buscar_similares(
    db: Memory, embedding: Vector | None, k: int = 5, umbral: float | None = None
) -> list[tuple[str, float]]:
    """Ids with their cosine distances, nearest first. None are near a vector that is unusable."""
    try:
        nearest = [] if embedding is None else db.search.nearest(embedding, k)
    except Refusal:
        return []
    found = [(entry.id, max(0.0, 1 - cosine)) for entry, cosine in nearest]
    return [(id, distance) for id, distance in found if umbral is None or distance <= umbral]


def detect_duplicate(db: Memory, embedding: Vector | None, umbral: float = 0.15) -> Row | None:
    nearest = buscar_similares(db, embedding, 1, umbral)
    return entry_row(db, db.entries.get(nearest[0][0])) if nearest else None


def blast_radius(db: Memory, embedding: Vector | None, k: int = 5, max_depth: int = 3) -> Row:
    starts = buscar_similares(db, embedding, k)
    affected = reached(db, [db.entries.get(id).number for id, _ in starts], max_depth)
    return {"entry_points": starts, "affected": affected, "total": len(affected)}


def detect_merge(conn: Memory, umbral: float = 0.6) -> list[tuple[str, str, float]]:
    conn.search.catch_up()
    return [(a.id, b.id, similarity) for a, b, similarity in conn.inbox.merge_candidates(floor=umbral)]


def explorar_latentes(conn: Memory, umbral: float = 0.5) -> list[Row]:
    conn.search.catch_up()
    return [pair.as_json() for pair in conn.inbox.latent(umbral)]


def detect_break(conn: Memory, n_recent: int = 3) -> bool:
    """Whether the last exchanges are about something other than those before them."""
    return conn.sessions.has_changed_topic(n_recent)


def _event_of(text: str, tipo: str, holding: str = "") -> Event | None:
    events = [
        event for event in detect(text, project=True, packs=Memory.loaded_packs) if event.tipo == parse_tipo(tipo)
    ]
    return max(events, key=lambda event: holding.lower() in event.quote.lower(), default=None)


@cache
def _scratch_memory() -> Memory:
    """Keeps the model loaded between calls."""
    return Memory(":memory:")
