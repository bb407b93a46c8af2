"""Episodes, and what they are written from."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.records import Entry, Exchange, iso, local_date
from bitacorista_tui.domain.vocabulary import Kind, Voice
from bitacorista_tui.language.outgoing import outgoing
from bitacorista_tui.store import tracks
from bitacorista_tui.store.sessions import CURRENT_EPISODE
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

LONGEST_EXCERPT = 4000  # characters from each end of a message


class Episode(NamedTuple):
    """What a finished session came to. It has the number of its session."""

    number: int
    title: str
    actions: tuple[str, ...]
    outcomes: tuple[str, ...]
    open_items: tuple[str, ...]
    timestamp: float  # of its last exchange
    exchange: int  # its first
    exchanges: int

    def lines(self, most: int | None = None) -> list[str]:
        """With `most`, only the last few of each list."""
        lists = {"action: {}": self.actions, "outcome: {}": self.outcomes, "open: {}": self.open_items}
        return [
            t("Episode {} ({}): {}", self.number, local_date(self.timestamp), outgoing(self.title)),
            *("  " + t(label, outgoing(item)) for label, items in lists.items() for item in items[-(most or 0) :]),
        ]

    def as_json(self) -> dict[str, Any]:
        fields = self._asdict() | {"timestamp": iso(self.timestamp)}
        return {"id": fields.pop("number"), "session": self.number, **fields}


_COLUMNS = ("id", *Episode._fields[1:])
_TRUSTED = f"NOT rewound AND voice != '{Voice.FOREIGN}'"
_ENDED = f"(closed OR last_active <= ?) AND client IS NOT '{tracks.CLIENT}'"  # a track's log is no conversation


class EpisodeTable:
    def __init__(self, store: Store) -> None:
        self.store = store

    def due(self, quiet_since: float, among: int | None = None, since: float = 0) -> int | None:
        """The newest session that has ended and still lacks its episode, if that would be `among` so many newest."""
        if among:
            last = f"SELECT timestamp FROM episodes WHERE {CURRENT_EPISODE} ORDER BY timestamp DESC LIMIT 1 OFFSET +?"
            since = max(since, self.store.value(last, (among - 1,)) or 0)
        sql = f"""SELECT id FROM sessions INDEXED BY sessions_to_crystallise
            WHERE NOT crystallised AND {_ENDED} AND last_active >= ? ORDER BY last_active DESC LIMIT 1"""
        session: int | None = self.store.value(sql, (quiet_since, since or float("-inf")))
        return session

    def put(self, episode: Episode, entries: Iterable[Entry]) -> None:
        """`entries` are those whose change or deletion must take the episode with it."""
        self.mark_done(episode.number)  # or `get` would not see the one that is there
        if episode != self.get(episode.number):  # erasing its terms takes longer than all the rest
            self.store.run("DELETE FROM episodes WHERE id = ?", (episode.number,))
            values = ("\n".join(value) if isinstance(value, tuple) else value for value in episode)
            self.store.insert("episodes", dict(zip(_COLUMNS, values, strict=True)))
            self.store.keywords.put(Kind.EPISODE, episode.number)
            self.mark_done(episode.number)  # deleting the old one made it due again
        self.store.run(
            "INSERT OR IGNORE INTO episode_entries SELECT value, ? FROM json_each(?)",
            (episode.number, json.dumps([entry.number for entry in entries])),
        )

    def mark_done(self, session: int) -> None:
        self.store.run("UPDATE sessions SET crystallised = 1 WHERE id = ?", (session,))

    def is_done(self, session: int) -> bool:
        return bool(self.store.value("SELECT crystallised FROM sessions WHERE id = ?", (session,)))

    def get(self, number: int) -> Episode | None:
        return next(iter(self._select("id = ?", number)), None)

    def latest(self, limit: int | None, since: float = 0, offset: int = 0) -> list[Episode]:
        clause = "timestamp >= ? ORDER BY timestamp DESC, id DESC LIMIT ? OFFSET ?"
        return self._select(clause, since, limit or -1, offset)

    def count(self, quiet_since: float) -> int:
        spoken_in = f"EXISTS (SELECT 1 FROM exchanges WHERE session = sessions.id AND {_TRUSTED})"
        return int(self.store.value(f"SELECT count(*) FROM sessions WHERE {_ENDED} AND {spoken_in}", (quiet_since,)))

    def count_written(self) -> int:
        return int(self.store.value(f"SELECT count(*) FROM episodes WHERE {CURRENT_EPISODE}"))

    def exchange_numbers(self, session: int) -> list[int]:
        return self.store.column(f"SELECT n FROM exchanges WHERE session = ? AND {_TRUSTED} ORDER BY n", (session,))

    def last_conversations(self, limit: int, besides: str | None, periods: Sequence[tuple[float, float]]) -> list[int]:
        """The last session of each within the periods, if any. Newest first, and then those of unknown date.

        A session that no client captured is a conversation by itself.
        """
        during = " OR ".join(f"(@.last_active >= {start:f} AND @.started < {end:f})" for start, end in periods) or "1"
        sql = f"""SELECT id FROM sessions s INDEXED BY sessions_by_activity
            WHERE ({during.replace("@", "s")}) AND client IS NOT '{tracks.CLIENT}'
                AND (conversation IS NULL OR conversation IS NOT :besides)
                AND NOT EXISTS (SELECT 1 FROM sessions o INDEXED BY sessions_by_conversation
                    WHERE o.conversation = s.conversation AND (o.last_active, o.id) > (s.last_active, s.id)
                        AND ({during.replace("@", "o")}))
                AND (SELECT dated FROM exchanges WHERE session = s.id AND {_TRUSTED} ORDER BY n DESC LIMIT 1) = :dated
            ORDER BY last_active DESC, id DESC LIMIT +:limit"""
        found: list[int] = []
        for dated in (True,) if periods else (True, False):
            found += self.store.column(sql, {"limit": limit - len(found), "besides": besides, "dated": dated})
        return found

    def said_after(self, exchange: Exchange, limit: int) -> list[int]:
        """The first few and the last few of those said after it."""
        sql = "SELECT n FROM exchanges WHERE (timestamp, n) > (?, ?) ORDER BY timestamp {} LIMIT +?".format
        bindings = exchange.timestamp, exchange.n, limit
        return [n for order in ("ASC", "DESC") for n in self.store.column(sql(order), bindings)]

    def before(self, episode: Episode, limit: int) -> list[Episode]:
        return self._select("timestamp < ? ORDER BY timestamp DESC LIMIT ?", episode.timestamp, limit)

    def conversation_numbers(self, session: int) -> list[int]:
        """The trusted exchanges of a session, and of the earlier sessions of its conversation."""
        earlier = "SELECT o.id FROM sessions s JOIN sessions o USING (conversation) WHERE s.id = ?1"
        sessions = f"SELECT ?1 UNION {earlier} AND o.last_active <= s.last_active"
        sql = f"SELECT n FROM exchanges WHERE session IN ({sessions}) AND {_TRUSTED} ORDER BY n"
        return self.store.column(sql, (session,))

    def files(self, numbers: list[int]) -> list[str]:
        """Those that the exchanges changed, last changed first."""
        changed = "SELECT path FROM changed_files WHERE exchange IN (SELECT value FROM json_each(?))"
        return self.store.column(f"{changed} GROUP BY path ORDER BY max(exchange) DESC, path", (json.dumps(numbers),))

    def quotable(self, numbers: list[int]) -> list[Exchange]:
        """Those exchanges, less the middle of long messages. One whose entry was deleted or forgotten is left out."""
        excerpt = "iif(length({0}) > 2 * ?2, substr({0}, 1, ?2) || char(10) || substr({0}, -?2), {0})".format
        rows = self.store.rows(
            f"""SELECT n, session, timestamp, {excerpt("user")}, {excerpt("assistant")}, source, rewound, dated, voice
            FROM exchanges x
            WHERE n IN (SELECT value FROM json_each(?1)) AND {_TRUSTED}
                AND NOT EXISTS (SELECT 1 FROM tombstones WHERE key = x.key)
                AND NOT EXISTS (SELECT 1 FROM citations c JOIN entries e ON e.id = c.entry
                    WHERE c.exchange = x.n AND e.ending = 'forgotten')
            ORDER BY n""",
            (json.dumps(numbers), LONGEST_EXCERPT),
        )
        return [Exchange._make((*row, bool(dated), Voice(voice))) for *row, dated, voice in rows]

    def entries(self, session: int) -> list[Entry]:
        """Every entry that was made or restated in the session, hidden ones too."""
        return self.store.entries.select(
            """WHERE e.id IN (SELECT id FROM entries WHERE session = :session
                UNION SELECT entry FROM exchanges x JOIN citations c ON c.exchange = x.n WHERE x.session = :session)
            ORDER BY e.id""",
            session=session,
        )

    def _select(self, clause: str, *bindings: Any) -> list[Episode]:
        rows = self.store.rows(
            f"SELECT {', '.join(_COLUMNS)} FROM episodes WHERE {CURRENT_EPISODE} AND {clause}", bindings
        )
        return [Episode._make((*row[:2], *(tuple(text.splitlines()) for text in row[2:5]), *row[5:])) for row in rows]
