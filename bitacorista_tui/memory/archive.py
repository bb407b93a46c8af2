"""A whole memory as one JSON file, and taking in such a file, a backup, or a file written by bitacorista 2.x."""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from typing import Any

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.domain.vocabulary import EXPORT_MARKER
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.sources.formats import SQLITE_MAGIC
from bitacorista_tui.store import dump, legacy
from bitacorista_tui.store.dump import Dump
from bitacorista_tui.store.schema import FORMAT_VERSION
from bitacorista_tui.system.decoding import decode
from bitacorista_tui.system.wording import t

LARGEST_READ_WHOLE = 32 << 20  # bytes; a larger export is read a table at a time
_MALFORMED = AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError


class Archive:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def export(self, **header: object) -> Generator[str, None, None]:
        """The JSON text in pieces, a row a line, as of one moment. `header` goes on its first line."""
        from bitacorista_tui.memory.merging.merge import CARRIED_SETTINGS
        from bitacorista_tui.memory.merging.replica import MERGED_UP_TO

        rows = dump.of(self.store)
        with self.store.snapshot():
            yield json.dumps({EXPORT_MARKER: FORMAT_VERSION, **header}).removesuffix("}")
            for table in dump.TABLES:
                yield f',\n"{table}": ['
                wanted = (
                    row for row in rows(table) if table != "meta" or row["key"] in (*CARRIED_SETTINGS, MERGED_UP_TO)
                )
                for index, row in enumerate(wanted):
                    yield f"{',' if index else ''}\n{json.dumps(row)}"
                yield "]"
            yield "}\n"

    def recognises(self, path: str | os.PathLike[str]) -> bool:
        if self._is_own(path):
            return True  # opening our own file would drop SQLite's locks on it
        head = _head(path)
        return head.startswith(SQLITE_MAGIC) or f'{{"{EXPORT_MARKER}":' in "".join(decode(head).split())[:30]

    def convert_old_file(self) -> None:
        """Inside the write that opens a file of bitacorista 2.x."""
        self.convert(legacy.take_over(self.memory.store))

    def restore(self, path: str | os.PathLike[str]) -> dict[str, int]:
        """Merges the file into this memory, all of it or nothing. Returns the counts that `Merge.run` gives."""
        if self._is_own(path):
            raise Refusal(t("{} is this memory itself.", path))
        import ijson

        try:
            if not _head(path).startswith(SQLITE_MAGIC):
                return self.convert(_read_export(path))
            with dump.opened(os.fspath(path)) as file:
                return self.convert(dump.of_backup(file) or legacy.read(os.fspath(path)))
        except Busy:
            raise
        except (ijson.JSONError, *_MALFORMED) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise Refusal(t("{} could not be restored, so nothing was taken from it: {}.", path, cause)) from error

    def convert(self, rows: Dump) -> dict[str, int]:
        from bitacorista_tui.memory.merging.merge import Merge  # late, since every ingest asks `recognises`

        with self.store.write():
            self.memory.everywhere.expect_changes()
            return Merge(self.memory, rows).run()

    def _is_own(self, path: str | os.PathLike[str]) -> bool:
        return os.path.exists(self.memory.path) and os.path.samefile(path, self.memory.path)


def _read_export(path: str | os.PathLike[str]) -> Dump:
    if os.path.getsize(path) > LARGEST_READ_WHOLE:
        dump.check_format(next(_items(path, EXPORT_MARKER), None))
        return lambda table: _items(path, f"{table}.item")
    with open(path, "rb") as file:
        tables = json.load(file)
    dump.check_format(tables[EXPORT_MARKER])
    return lambda table: tables.get(table, [])


def _head(path: str | os.PathLike[str]) -> bytes:
    with open(path, "rb") as file:
        return file.read(200)


def _items(path: str | os.PathLike[str], prefix: str) -> Iterator[Any]:
    import ijson

    with open(path, "rb") as file:
        file.seek(len(BOM_UTF8) if file.read(len(BOM_UTF8)) == BOM_UTF8 else 0)
        yield from ijson.items(file, prefix, use_float=True)
