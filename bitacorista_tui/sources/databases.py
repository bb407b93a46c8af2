"""The chats in Cursor's and OpenCode's SQLite files.

They are live, and hold sign-in tokens too. So they are opened read-only, and no other rows are ever asked for.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.sources.fields import Record, child, objects, parsed, string
from bitacorista_tui.sources.formats import SQLITE_MAGIC
from bitacorista_tui.sources.messages import digest
from bitacorista_tui.sources.times import parse_time
from bitacorista_tui.system.wording import t

_LOCK_WAIT = 2000  # milliseconds
_COMPOSERS = "FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'"
# Each generation's sessions, and its messages.
_OPENCODE = {"session": "message", "session_v2": "session_message"}


class Listed(NamedTuple):
    id: str
    folder: str | None
    time: float  # when it began
    version: str  # changes when the chat does


def holds_chats(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(len(SQLITE_MAGIC)) != SQLITE_MAGIC:
            return False
    with _opened(path) as (_, tables):
        return "cursorDiskKV" in tables or bool(_generations(tables))


def listed(path: Path, only: str | None = None) -> list[Listed]:
    """Every chat but those of subagents, oldest first. Of OpenCode's, `only` may name one."""
    with _opened(path) as (database, tables):
        return _listed(database, tables, only)


def records(path: Path, chats: list[str] | None) -> Iterator[Record]:
    """Those chats, or all, each as its reader takes it."""
    with _opened(path) as (database, tables):
        for id in [chat.id for chat in _listed(database, tables)] if chats is None else chats:
            if "cursorDiskKV" in tables:
                yield _cursor_chat(database, id)
            for sessions in _generations(tables):
                yield from _opencode_session(database, sessions, id)


def cursor_workspace_chats(path: Path) -> set[str]:
    """The ids of the chats that a workspace's own database names."""
    sql = (
        "SELECT leaf.key, leaf.atom FROM ItemTable item, json_tree(CAST(item.value AS TEXT)) leaf WHERE (item.key ="
        " 'composer.composerData' OR item.key GLOB 'workbench.panel.composerChatViewPane*')"
        " AND json_valid(CAST(item.value AS TEXT))"
    )
    with _opened(path) as (database, _):
        return {str(word).rpartition(".")[2] for row in database.execute(sql) for word in row if word}


@contextmanager
def _opened(path: Path) -> Iterator[tuple[apsw.Connection, set[str]]]:
    try:
        with closing(apsw.Connection(str(path), apsw.SQLITE_OPEN_READONLY)) as database:
            database.set_busy_timeout(_LOCK_WAIT)
            tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
            yield database, {name for (name,) in tables}
    except (apsw.Error, UnicodeError) as error:
        raise Refusal(t("Cannot read {}: {}.", path, error)) from error


def _generations(tables: set[str]) -> list[str]:
    return [sessions for sessions, messages in _OPENCODE.items() if {sessions, messages} <= tables]


def _listed(database: apsw.Connection, tables: set[str], only: str | None = None) -> list[Listed]:
    chats = []
    if "cursorDiskKV" in tables:
        for key, value in database.execute(f"SELECT key, CAST(value AS BLOB) {_COMPOSERS}"):
            if (chat := parsed(value)) and not chat.get("subagentInfo"):
                folder = string(child(child(chat, "workspaceIdentifier"), "uri"), "fsPath")
                version = digest(str(len(value)), str(chat.get("lastUpdatedAt")), str(chat.get("status")))
                chats.append(Listed(key.partition(":")[2], folder, parse_time(chat.get("createdAt")) or 0, version))
    for sessions in _generations(tables):
        # Rows are edited in place, so the size of the newest stands for how far the reply has been written.
        newest = f"FROM {_OPENCODE[sessions]} m WHERE m.session_id = s.id ORDER BY m.id DESC LIMIT 1"
        parts = "(SELECT total(length(data)) FROM part WHERE message_id = m.id)" if sessions == "session" else "0"
        state = f"title, revert, (SELECT id || length(data) || {parts} {newest})"
        sql = f"SELECT id, directory, time_created, {state} FROM {sessions} s WHERE parent_id ISNULL"
        for id, folder, created, *now in database.execute(sql + " AND id = ifnull(?, id)", (only,)):
            chats.append(Listed(id, folder, parse_time(created) or 0, digest(str(now))))
    return sorted(chats, key=lambda chat: chat.time)


def _cursor_chat(database: apsw.Connection, id: str) -> Record:
    def row(key: str) -> Record:
        return parsed(database.execute("SELECT CAST(value AS BLOB) FROM cursorDiskKV WHERE key = ?", (key,)).get)

    chat = row(f"composerData:{id}")
    headers = objects(chat.get("fullConversationHeadersOnly"))
    bubbles = [header | row(f"bubbleId:{id}:{header.get('bubbleId')}") for header in headers]
    return chat | {"composerId": id, "conversation": bubbles or chat.get("conversation")}


def _opencode_session(database: apsw.Connection, sessions: str, id: str) -> Iterator[Record]:
    sql = f"SELECT directory, title, revert FROM {sessions} WHERE id = ?"
    for folder, title, revert in database.execute(sql, (id,)).fetchall():
        messages: list[Record] = []
        if sessions == "session":
            sql = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
            for message, created, data in database.execute(sql, (id,)).fetchall():
                parts = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (message,))
                info: Record = {"time": {"created": created}} | parsed(data) | {"id": message}
                messages.append({"info": info, "parts": [parsed(part) for (part,) in parts]})
        else:
            sql = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
            for message, role, data in database.execute(sql, (id,)):
                info = parsed(data) | {"id": message, "role": role}
                content = info.get("content") or [{"type": "text", "text": info.get("text")}]
                messages.append({"info": info, "parts": content})
        yield {"info": {"id": id, "directory": folder, "title": title, "revert": parsed(revert)}, "messages": messages}
