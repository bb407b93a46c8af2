"""A whole memory as one JSON file, and taking in such a file or one written by bitacorista 2.x."""

from __future__ import annotations

import json
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import EXPORT_MARKER, parse_estado, parse_tipo
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store import dump
from bitacorista_tui.store.dump import Dump, Row
from bitacorista_tui.store.schema import FORMAT_VERSION

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

SQLITE_HEADER = b"SQLite format 3\0"
_IDENTIFIERS = {"key", "uid", "code", "conversation", "subject_key"}
_CARRIED_SETTINGS = ("modo", "packs", "created")


class Archive:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def export(self) -> Iterator[str]:
        """The JSON text in pieces, a row a line, as of one moment."""
        with self.store.snapshot():
            yield f'{{"{EXPORT_MARKER}": {FORMAT_VERSION}'
            for table in dump.TABLES:
                yield f',\n"{table}": ['
                for index, row in enumerate(dump.rows(self.store, table)):
                    yield f"{',' if index else ''}\n{json.dumps(row)}"
                yield "]"
            yield "}\n"

    def recognises(self, path: str | os.PathLike[str]) -> bool:
        if self.store.exists and os.path.samefile(path, self.memory.path):
            return True  # opening our own file would drop SQLite's locks on it
        head = _head(path)
        return head.startswith(SQLITE_HEADER) or f'{{"{EXPORT_MARKER}":'.encode() in b"".join(head.split())[:30]

    def restore(self, path: str | os.PathLike[str]) -> dict[str, int]:
        """Adds what this memory lacks, all of it or nothing. Returns the number of new rows in each table."""
        if self.store.exists and os.path.samefile(path, self.memory.path):
            raise Refusal(f"{path} is this memory itself.")
        if _head(path).startswith(SQLITE_HEADER):
            from bitacorista_tui.store import legacy

            return self.convert(legacy.read(os.fspath(path)))
        import ijson

        try:
            if (version := next(_items(path, EXPORT_MARKER))) != FORMAT_VERSION:
                raise Refusal(f"it has format {version}, from a newer Bitacorista")
            return self.convert(lambda table: _items(path, f"{table}.item"))
        except (ijson.JSONError, AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise Refusal(f"{path} could not be restored, so nothing was taken from it: {cause}.") from error

    def convert(self, rows: Dump) -> dict[str, int]:
        with self.store.write():
            restoration = dump.Restoration(self.store)
            meta = {row["key"]: row["value"] for row in rows("meta")}
            for table in (table for table in dump.TABLES if table != "meta"):
                restoration.take(table, (self._prepared(table, row) for row in rows(table)))
            if restoration.keeps_ids:
                restoration.skip_entry_ids_below(int(meta.get("next_id", 1)))
                for name in meta.keys() & _CARRIED_SETTINGS:
                    self.store.set_meta(name, self.store.meta(name) or str(meta[name]))
            for number in sorted(restoration.added["entries"]):
                self.memory.notes.index(self.memory.entries.get(number))
        return {table: len(added) for table, added in restoration.added.items()}

    def _prepared(self, table: str, row: Row) -> Row:
        from bitacorista_tui.language.aliases.keys import subject_key

        if table == "changes":
            return row | {
                side: json.dumps(_cleaned(json.loads(row[side]))) for side in ("before", "after") if row.get(side)
            }
        row = _cleaned(row)
        if table == "entries":
            row["tipo"], row["estado"] = parse_tipo(row["tipo"]), parse_estado(row["estado"])
            if "subject_key" not in row:
                event = self.memory.entries.with_detected_subject(Event(row["tipo"], "", row["resumen"]))
                row |= {"subject": event.subject, "reason": event.reason, "purpose": event.purpose}
                row["subject_key"] = subject_key(event.subject or event.summary)
        return row


def _cleaned(row: Row) -> Row:
    return {name: clean(v) or v if isinstance(v, str) and name not in _IDENTIFIERS else v for name, v in row.items()}


def _head(path: str | os.PathLike[str]) -> bytes:
    with open(path, "rb") as file:
        return file.read(200)


def _items(path: str | os.PathLike[str], prefix: str) -> Iterator[Any]:
    import ijson

    with open(path, "rb") as file:
        file.seek(len(BOM_UTF8) if file.read(len(BOM_UTF8)) == BOM_UTF8 else 0)
        yield from ijson.items(file, prefix, use_float=True)
