"""One SQLite file shared by threads and processes: connections, transactions and plain queries."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from weakref import WeakSet

import apsw

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import Any
from bitacorista_tui.store import schema
from bitacorista_tui.store.faults import explain
from bitacorista_tui.system import folders
from bitacorista_tui.system.wording import t

Bindings = Sequence[Any] | Mapping[str, Any]
IN_MEMORY = ":memory:"  # as a path: no file, and each thread has its own empty memory
DEFAULT_WAIT = 30.0
RETRY_PAUSE = 0.002

# Closing any descriptor of a file drops this process's locks on it, so creating must not overlap with opening.
_creating = threading.RLock()


class ThreadState(threading.local):
    connection: apsw.Connection | None = None
    is_placeholder = False
    has_vector_extension = False
    data_version: int | None = None  # kept for the length of a write, when nobody else can change it
    gathered: dict[Callable[[list[Any]], object], list[Any]]
    after_commit: list[Callable[[], object]] | None = None  # a list while this thread is writing


class Database:
    """Each thread gets its own connection. Until the first write creates the file, it reads as empty."""

    def __init__(
        self, path: str, *, wait: float = DEFAULT_WAIT, convert_old_file: Callable[[], object] | None = None
    ) -> None:
        """`convert_old_file` rewrites a file of bitacorista 2.x as ours; without it such a file is refused."""
        self.path = path
        self.wait = wait
        self.convert_old_file = convert_old_file
        self.on_create: Callable[[], object] = lambda: None
        self._thread = ThreadState()
        self._connections: WeakSet[apsw.Connection] = WeakSet()
        self.commits = 0  # made through this object, on any thread
        self.rollbacks = 0
        self._inode: int | None = None

    @property
    def exists(self) -> bool:
        return self.path == IN_MEMORY or os.path.exists(self.path)

    @property
    def was_removed(self) -> bool:
        """Whether the file that it opened is no longer the one at its path."""
        return self._inode is not None and self._inode != _inode_of(self.path)

    @property
    def connection(self) -> apsw.Connection:
        thread = self._thread
        if thread.connection is None or (thread.is_placeholder and self.exists):
            return self._connect()
        return thread.connection

    def rows(self, sql: str, bindings: Bindings = ()) -> list[Any]:
        """Write `LIMIT +?`: with a bare `LIMIT ?`, SQLite plans the statement again on every run."""
        try:
            return self.connection.execute(sql, bindings).fetchall()
        except (apsw.Error, OverflowError) as error:
            raise explain(error, self.path) from error

    def each(self, sql: str, bindings: Iterable[Bindings]) -> list[Any]:
        """The rows of a statement that is run once for each of the bindings. It is quicker than a list in SQL."""
        try:
            return self.connection.executemany(sql, bindings).fetchall()
        except (apsw.Error, OverflowError) as error:
            raise explain(error, self.path) from error

    def row(self, sql: str, bindings: Bindings = ()) -> Any:
        """The first row, or None."""
        rows = self.rows(sql, bindings)
        return rows[0] if rows else None

    def value(self, sql: str, bindings: Bindings = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, bindings)
        return rows[0][0] if rows else None

    def column(self, sql: str, bindings: Bindings = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, bindings)]

    def dicts(self, sql: str, bindings: Bindings = ()) -> list[dict[str, Any]]:
        cursor = self.connection.execute(sql, bindings)
        return [dict(zip((name for name, _ in cursor.get_description()), row, strict=True)) for row in cursor]

    def run(self, sql: str, bindings: Bindings = ()) -> None:
        """Runs a statement that changes something. Call it inside `write()`."""
        assert self._thread.after_commit is not None, "a change outside a transaction"
        self.connection.execute(sql, bindings)

    def insert(self, table: str, fields: Mapping[str, Any]) -> int:
        """Returns the new row's id. The names come from our code, never from a file or a user."""
        self.run(
            f"INSERT INTO {table} ({','.join(fields)}) VALUES ({','.join('?' * len(fields))})", (*fields.values(),)
        )
        return self.connection.last_insert_rowid()

    @contextmanager
    def write(self) -> Iterator[None]:
        """One transaction: all of it is stored, or none. A nested call joins the outer one."""
        thread = self._thread
        if thread.after_commit is not None:
            yield
            return
        self.create()
        connection = self.connection
        followers: list[Callable[[], object]] = []
        thread.after_commit = followers
        thread.gathered, is_stored = {}, False
        try:
            connection.execute("BEGIN IMMEDIATE")
            yield
            for finish, items in thread.gathered.items():
                finish(items)
            connection.execute("COMMIT")
            is_stored = True
        except apsw.Error as error:
            raise explain(error, self.path) from error
        finally:
            thread.after_commit = thread.data_version = None
            self.rollbacks += not is_stored
            if connection.in_transaction:
                connection.execute("ROLLBACK")
        self.commits += 1
        for follower in followers:
            follower()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that all see the same moment, whatever others write meanwhile."""
        with self.connection:
            yield

    def gather(self, finish: Callable[[list[Any]], object], item: object) -> None:
        """`finish` is called once, just before the commit, with all the items gathered for it."""
        assert self._thread.after_commit is not None, "there is no transaction to finish"
        self._thread.gathered.setdefault(finish, []).append(item)

    def after_commit(self, follower: Callable[[], object]) -> None:
        assert self._thread.after_commit is not None, "there is no transaction to follow"
        self._thread.after_commit.append(follower)

    def version(self) -> tuple[bool, int, int]:
        """Differs from this thread's last answer whenever anyone has written since. Cheap enough to poll."""
        changes_elsewhere = self.changes_elsewhere()
        return self._thread.is_placeholder, changes_elsewhere, self.commits

    def changes_elsewhere(self) -> int:
        """A number that differs whenever another connection has written."""
        thread = self._thread
        version: int = thread.data_version or self.value("PRAGMA data_version")
        if thread.after_commit is not None:
            thread.data_version = version
        return version

    def meta(self, key: str) -> str | None:
        value: str | None = self.value("SELECT value FROM meta WHERE key = ?", (key,)) if self.exists else None
        return value

    def set_meta(self, key: str, value: str) -> None:
        with self.write():
            self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def load_vector_extension(self) -> None:
        """Loads sqlite-vec on this thread's connection, by path: importing its package would pull in NumPy."""
        from importlib.util import find_spec

        if self.connection and self._thread.has_vector_extension:
            return
        spec = find_spec("sqlite_vec")
        assert spec and spec.origin
        self.connection.enable_load_extension(True)
        self.connection.load_extension(os.path.join(os.path.dirname(spec.origin), "vec0"))
        self.connection.enable_load_extension(False)
        self._thread.has_vector_extension = True

    def close(self) -> None:
        for connection in list(self._connections):
            with suppress(apsw.ThreadingViolationError):  # a thread is in a query: its connection closes once let go
                connection.close()
        self._thread = ThreadState()

    def create(self) -> None:
        """Makes the file, if there is none yet."""
        if (self._thread.connection and not self._thread.is_placeholder) or self.exists:
            return
        try:
            folders.make_private(os.path.dirname(self.path))
            with _creating:
                if not self.exists:
                    os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise Refusal(
                t("Cannot create {}: {}. Choose another place with --db.", self.path, error.strerror)
            ) from error
        self.on_create()

    def _connect(self) -> apsw.Connection:
        thread = self._thread
        thread.connection, thread.has_vector_extension = None, False
        try:
            with _creating:
                thread.is_placeholder = not self.exists
                connection = _open(IN_MEMORY if thread.is_placeholder else self.path)
            self._inode = self._inode or _inode_of(self.path)
            connection.set_busy_handler(self._patience())
            self._connections.add(connection)
            thread.connection = connection
            schema.prepare(self, connection)
        except BaseException as error:
            if thread.connection is not None:
                thread.connection.close()
                thread.connection = None
            if isinstance(error, apsw.Error):
                raise explain(error, self.path) from error
            raise
        return connection

    def _patience(self) -> Callable[[int], bool]:
        """SQLite's own handler backs off to 100 ms, which lets a busy writer starve the others."""
        wait, deadline = self.wait, 0.0

        def try_again(attempts: int) -> bool:
            nonlocal deadline
            if attempts == 0:
                deadline = time.monotonic() + wait
            time.sleep(RETRY_PAUSE)
            return time.monotonic() < deadline

        return try_again


def _open(path: str) -> apsw.Connection:
    if path == IN_MEMORY or os.access(os.path.dirname(path), os.W_OK) or os.path.exists(path + "-wal"):
        # The cache is a ring: at its default size, an ingest prepares its rarer statements again and again.
        return apsw.Connection(path, apsw.SQLITE_OPEN_READWRITE, statementcachesize=512)
    from pathlib import Path

    # In a read-only folder, as in an agent's sandbox, SQLite can only read a file that it need not lock.
    return apsw.Connection(Path(path).as_uri() + "?immutable=1", apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)


def _inode_of(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None
