"""Files written by bitacorista 2.x, read as rows of our own tables.

Their vectors are left behind, to be made again; a stored webhook command is never read.
"""

from __future__ import annotations

import os
from bisect import bisect_right
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import entry_number
from bitacorista_tui.domain.vocabulary import Ending, Estado, Link, Origin
from bitacorista_tui.store import upkeep
from bitacorista_tui.store.dump import Dump, Row, opened, rows
from bitacorista_tui.store.schema import OLD_TOOL_TABLES, migrate
from bitacorista_tui.system.files import backup_name
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.store.database import Database

NO_SESSION = None


def take_over(database: Database) -> Dump:
    """Inside a transaction: backs the file up, makes it an empty memory, and returns what it held."""
    dump = read(database.path)
    backup = backup_name(database.path)
    upkeep.copy(database.path, backup)
    upkeep.empty(database)
    migrate(database.connection, 0)
    database.after_commit(lambda: _report(database, backup))
    return dump


def read(path: str) -> Dump:
    old = _tables(path)
    meta = {row["key"]: row["value"] for row in old["session_meta"]}
    try:
        sessions = _sessions(old, meta.get("active_session"))
        exchanges = _exchanges(old["exchanges"], sessions)
        entries = _entries(old, sessions, exchanges)
        tables = {
            "meta": [{"key": new, "value": meta[name]} for name, new in _META.items() if name in meta],
            "sessions": list(sessions.values()),
            "exchanges": exchanges,
            "entries": entries,
            "citations": [_citation(entry) for entry in entries if entry["exchange"]],
            "edges": [{"id": id, **_edge(row)} for id, row in enumerate(old["edges"], 1)],
            "tags": [{"entry": entry_number(row["entry_id"]), "tag": row["tag"]} for row in old["tags"]],
        }
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal(t("{} looks like a bitacorista file, but holds an unusable value: {}.", path, error)) from error
    return lambda table: tables.get(table, [])


_META = {"modo": "modo", "created": "created", "patterns_pack": "packs", "next_id": "next_id"}


def _report(database: Database, backup: str) -> None:
    import logging

    upkeep.flush_log(database)
    for path in (database.path + ending for ending in ("", "-wal", "-shm")):
        with suppress(OSError):
            os.chmod(path, 0o600)
    logging.getLogger("bitacorista_tui").warning(t("Converted {}. The old file is kept as {}", database.path, backup))


def _tables(path: str) -> dict[str, list[Row]]:
    with opened(path) as connection:
        present = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
        if not present >= OLD_TOOL_TABLES:
            raise Refusal(t("it is not a Bitacorista memory"))
        return {name: list(rows(connection, name)) for name in (*OLD_TOOL_TABLES, "sessions", "tags")}


def _seconds(local_time: str) -> float:
    return datetime.fromisoformat(local_time).timestamp()


def _sessions(old: dict[str, list[Row]], active: str | None) -> dict[str | None, Row]:
    """By old id. The active one comes last, and exchanges that had no session get one."""
    listed = sorted(old["sessions"], key=lambda row: (row["session_id"] == active, row["created"]))
    known = {row["session_id"] for row in listed}
    if strays := [row["timestamp"] for row in old["exchanges"] if row.get("session_id") not in known]:
        listed.insert(0, {"session_id": NO_SESSION, "name": None, "created": min(strays), "last_active": max(strays)})
    sessions = {}
    for id, row in enumerate(listed, 1):
        code = row["session_id"] or f"S-{datetime.fromisoformat(row['created']):%Y%m%d-%H%M%S-%f}"
        times = {"started": _seconds(row["created"]), "last_active": _seconds(row["last_active"])}
        sessions[row["session_id"]] = {"id": id, "code": code, "name": row["name"] or code, **times}
    return sessions


def _exchanges(old: list[Row], sessions: dict[str | None, Row]) -> list[Row]:
    exchanges: list[Row] = []
    for row in sorted(old, key=lambda row: (row["n"], row["timestamp"])):
        session = sessions.get(row.get("session_id")) or sessions[NO_SESSION]
        timestamp = _seconds(row["timestamp"])
        session["last_active"] = max(session["last_active"], timestamp)
        exchanges.append(
            {
                "n": max(row["n"], exchanges[-1]["n"] + 1 if exchanges else 1),  # sessions could share a number
                "key": f"bitacorista:{row['timestamp']}:{row['n']}",
                "session": session["id"],
                "timestamp": timestamp,
                "user": row["user_msg"],
                "assistant": row["asst_msg"],
            }
        )
    return exchanges


def _entries(old: dict[str, list[Row]], sessions: dict[str | None, Row], exchanges: list[Row]) -> list[Row]:
    by_time = sorted(exchanges, key=lambda exchange: exchange["timestamp"])
    superseded = {row["target"] for row in old["edges"] if row["edge_type"] == Link.SUPERSEDES}
    entries = []
    for row in sorted(old["entries"], key=lambda row: entry_number(row["id"])):
        timestamp = _seconds(row["timestamp"])
        # No column ties an entry to its exchange, but the exchange is stamped just before it.
        position = bisect_right(by_time, timestamp, key=lambda exchange: exchange["timestamp"])
        before: Row = by_time[position - 1] if position else {"n": 0, "user": ""}
        session = sessions.get(row.get("session_id") or "")
        entries.append(
            {
                **{name: row.get(name) for name in ("tipo", "estado", "resumen", "contexto", "conecta_raw")},
                "id": entry_number(row["id"]),
                "uid": f"{row['id']}@{row['timestamp']}",
                "exchange": before["n"] if row["contexto"] and row["contexto"] in before["user"] else None,
                "session": session and session["id"],
                "timestamp": timestamp,
                "last_mention": before["n"],
                "mentioned_at": timestamp,
                "confidence": 0.5 if row["estado"] == Estado.INFERRED else 1.0,
                "origin": Origin.IMPORT,
                "why": "from a bitacorista 2.x file",
                "ending": Ending.DEPRECATED if row["estado"] == Estado.OBSOLETE or row["id"] in superseded else None,
            }
        )
    return entries


def _citation(entry: Row) -> Row:
    return {"entry": entry["id"], "exchange": entry["exchange"], "tipo": entry["tipo"], "quote": entry["contexto"]}


def _edge(row: Row) -> Row:
    ends = {end: entry_number(row[end]) for end in ("source", "target")}
    weight = 1.0 if row["peso"] is None else row["peso"]
    # None is marked as proposed, since those are dropped when their entries are embedded.
    return {**ends, "kind": row["edge_type"], "weight": weight, "proposed": False}
