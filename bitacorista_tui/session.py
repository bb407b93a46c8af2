"""The shortest way to give a Python chat loop a memory."""

from typing import Any

from bitacorista_tui.db import Path, Row, get_entries, init_db, open_db
from bitacorista_tui.engine import get_resumen, process_exchange


class Session:
    def __init__(self, path: Path = "bitacorista.db", modo: str = "sesion", create: bool = True) -> None:
        self.conn = init_db(path, modo) if create else open_db(path, validate=True)
        self.path = path

    def process(self, user_msg: str, asst_msg: str | None = None) -> list[Row]:
        return process_exchange(self.conn, user_msg, asst_msg)

    def search(self, query: str, k: int = 5) -> list[tuple[str, float]]:
        """Entry ids, each with a distance from the query; nearest first."""
        return [(hit.id, hit.distance) for hit in self.conn.search.find(query, k, kinds=["entry"])]

    def entries(self, tipo: str | None = None, estado: str | None = None) -> list[Row]:
        return get_entries(self.conn, tipo, estado)

    def summary(self, query: str | None = None, fmt: str = "text", max_entries: int | None = None) -> Any:
        return get_resumen(self.conn, query, fmt, max_entries)

    def close(self) -> None:
        self.conn.close()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
