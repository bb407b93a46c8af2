"""How far each transcript has been read, and who has seen each turn."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.text import well_formed

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store


class Bookmark(NamedTuple):
    version: str
    checkpoint: str | None
    fingerprint: str | None


class Sighting(NamedTuple):
    words: str
    witness: str
    key: str


class Sources:
    def __init__(self, store: Store) -> None:
        self.store = store

    def bookmark(self, path: os.PathLike[str]) -> Bookmark | None:
        sql = "SELECT version, checkpoint, fingerprint FROM bookmarks WHERE path = ?"
        row = self.store.row(sql, (os.fsencode(os.path.abspath(path)),))
        return Bookmark._make(row) if row else None

    def set_bookmark(self, path: os.PathLike[str], bookmark: Bookmark) -> None:
        row = (os.fsencode(os.path.abspath(path)), *bookmark)
        self.store.run("INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", row)

    def were_seen(self, words: str) -> bool:
        return bool(self.store.rows("SELECT 1 FROM sightings WHERE words = ? LIMIT 1", (words,)))

    def stored_as(self, sighting: Sighting) -> str | None:
        """The key under which this turn was stored, if this witness has seen it before."""
        sql = "SELECT ifnull(stored_as, key) FROM sightings WHERE (words, witness, key) = (?, ?, ?)"
        key: str | None = self.store.value(sql, sighting)
        return key

    def seen_only_by_others(self, sighting: Sighting) -> list[str]:
        """The keys of the turns with the same words that this witness has not seen, oldest first."""
        sql = """SELECT key FROM (
                SELECT key, stored_as FROM sightings WHERE words = ?1 AND witness < ?2
                UNION ALL SELECT key, stored_as FROM sightings WHERE words = ?1 AND witness > ?2
            ) LEFT JOIN exchanges USING (key) WHERE stored_as IS NULL
            AND key NOT IN (SELECT stored_as FROM sightings WHERE words = ?1 AND witness = ?2 AND stored_as NOTNULL)
            ORDER BY n"""
        return self.store.column(sql, sighting[:2])

    def read_in_format_1(self, path: str) -> list[tuple[str, str | None, str]]:
        """The key, prompt and conversation of each exchange of a file that was last read before the upgrade."""
        if not self.store.value("SELECT version = 'format 1' FROM bookmarks WHERE path = ?", (os.fsencode(path),)):
            return []
        sql = "SELECT key, user, conversation FROM exchanges JOIN sessions ON id = session WHERE source = ? ORDER BY n"
        return self.store.rows(sql, (well_formed(path),))

    def deleted_keys(self, prefix: str) -> list[str]:
        sql = "SELECT key FROM tombstones WHERE key > ?1 AND key < ?1 || '~' AND tipo = ''"
        return self.store.column(sql, (prefix,))

    def first_seen(self, words: Iterable[str], witness: str) -> dict[str, str]:
        """For each of these digests that this witness has seen, the key that it was seen under."""
        sql = "SELECT words, key FROM sightings WHERE words IN (SELECT value FROM json_each(?)) AND witness = ?"
        return dict(self.store.rows(sql, (json.dumps(list(words)), witness)))

    def add_sighting(self, sighting: Sighting, stored_as: str | None = None) -> None:
        self.store.run("INSERT INTO sightings VALUES (?, ?, ?, ?)", (*sighting, stored_as))
