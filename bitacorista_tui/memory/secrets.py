"""Finding and erasing the secrets that were stored before redaction knew their kind."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.language.redaction import MARK, redact, secret_spans
from bitacorista_tui.language.secrets.values import looks_made_up
from bitacorista_tui.store import rewriting, upkeep

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

SHORTEST_TRACED = 8  # characters


class Exposure(NamedTuple):
    """Where secrets stand, by number. It never holds the secrets themselves."""

    exchanges: list[int]
    entries: list[int]
    total: int


class Secrets:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def find(self) -> Exposure:
        return self._search()[0]

    def erase(self) -> Exposure:
        """Replaces each, for good, wherever it stands or is quoted, our exported blocks included.

        Backups and exports are not touched.
        """
        exposure, values = self._search()
        if not values:
            return exposure
        # An entry may quote a secret without the words that gave it away. A plain word is only one in its place.
        traced = [value for value in values if len(value) >= SHORTEST_TRACED and looks_made_up(value)]
        copies = re.compile("|".join(map(re.escape, sorted(traced, key=len, reverse=True))) or "(?!)")
        with self.store.write():
            rewriting.rewrite(self.store, lambda text: copies.sub(MARK, redact(text)))
            self.store.set_meta("catalogue", "")  # so that subjects are filed again, by their new words
        with self.memory.twin() as fresh:
            fresh.notes.follow_catalogue()
        upkeep.flush_log(self.store)
        self.memory.blocks.after_delete(values)
        return exposure

    def _search(self) -> tuple[Exposure, set[str]]:
        rows: dict[str, set[int]] = {"exchanges": set(), "entries": set()}
        values = set()
        for table, row, _, text in rewriting.texts(self.store):
            for start, end in secret_spans(text):
                values.add(text[start:end])
                rows.get(table, set()).add(row)
        return Exposure(sorted(rows["exchanges"]), sorted(rows["entries"]), len(values)), values
