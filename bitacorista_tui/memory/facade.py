"""What events mean. `Memory` is the one facade that every front end calls."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cached_property

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory import locate
from bitacorista_tui.store.database import DEFAULT_WAIT, IN_MEMORY
from bitacorista_tui.store.facade import Store
from bitacorista_tui.system import folders, projects, settings
from bitacorista_tui.system.parts import part

if TYPE_CHECKING:
    from typing import ClassVar

    from bitacorista_tui.memory.archive import Archive
    from bitacorista_tui.memory.chat.chat import Chat
    from bitacorista_tui.memory.distil.distil import Distil
    from bitacorista_tui.memory.entries import Entries
    from bitacorista_tui.memory.episodes.episodes import Episodes
    from bitacorista_tui.memory.facts.facts import FactKeeper
    from bitacorista_tui.memory.graph import Graph
    from bitacorista_tui.memory.guard.guard import Guard
    from bitacorista_tui.memory.inbox import Inbox
    from bitacorista_tui.memory.ingest.capture import Capture
    from bitacorista_tui.memory.ingest.log import Log
    from bitacorista_tui.memory.merging.sync import FolderSync
    from bitacorista_tui.memory.reconcile.notes import Notes
    from bitacorista_tui.memory.reconcile.rescan import Rescan
    from bitacorista_tui.memory.resumen.recall import Recall
    from bitacorista_tui.memory.review import Review
    from bitacorista_tui.memory.secrets import Secrets
    from bitacorista_tui.memory.sessions import Sessions
    from bitacorista_tui.memory.sharing.blocks import Blocks
    from bitacorista_tui.memory.sharing.everywhere import Everywhere
    from bitacorista_tui.memory.sharing.instructions import Instructions
    from bitacorista_tui.memory.tracks.tracks import Tracks
    from bitacorista_tui.memory.upkeep import Upkeep
    from bitacorista_tui.search.facade import Search

RULE_FILES = "rule files"  # in meta: each accepted file's fingerprint when it was last read


class Memory:
    """One SQLite file, and all that can be done with it. Safe to share between threads."""

    # Taking things in
    capture: Capture = part(".ingest.capture", "Capture")  # transcripts to turns
    log: Log = part(".ingest.log", "Log")  # turns to exchanges
    notes: Notes = part(".reconcile.notes", "Notes")  # events to entries
    guard: Guard = part(".guard.guard", "Guard")  # replies to alerts
    sessions: Sessions = part(".sessions", "Sessions")
    episodes: Episodes = part(".episodes.episodes", "Episodes")
    tracks: Tracks = part(".tracks.tracks", "Tracks")
    distil: Distil = part(".distil.distil", "Distil")  # exchanges to facts, by the person's own assistant
    # Keeping them true
    entries: Entries = part(".entries", "Entries")
    inbox: Inbox = part(".inbox", "Inbox")
    review: Review = part(".review", "Review")
    rescan: Rescan = part(".reconcile.rescan", "Rescan")
    graph: Graph = part(".graph", "Graph")
    facts: FactKeeper = part(".facts.facts", "FactKeeper")
    # Handing them back
    recall: Recall = part(".resumen.recall", "Recall")
    search: Search = part("..search.facade", "Search")
    chat: Chat = part(".chat.chat", "Chat")
    # Sharing them
    everywhere: Everywhere = part(".sharing.everywhere", "Everywhere")  # with the person's other projects
    instructions: Instructions = part(".sharing.instructions", "Instructions")  # from AGENTS.md and the like
    blocks: Blocks = part(".sharing.blocks", "Blocks")  # to them
    sync: FolderSync = part(".merging.sync", "FolderSync")  # with other machines
    # The file itself
    archive: Archive = part(".archive", "Archive")
    secrets: Secrets = part(".secrets", "Secrets")
    upkeep: Upkeep = part(".upkeep", "Upkeep")

    loaded_packs: ClassVar[tuple[str, ...]] = ()  # pattern packs for every memory in this process

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        folder: str | None = None,
        wait: float = DEFAULT_WAIT,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """Opens nothing yet. `folder` is the project that it belongs to; `wait` is for a lock, in seconds."""
        self.path = IN_MEMORY if path == IN_MEMORY else os.path.abspath(os.path.expanduser(path))
        if os.path.islink(self.path):  # as `init` leaves in a repository
            self.path = os.path.realpath(self.path)
        self.folder = folder
        self.clock = clock
        self.store = Store(self.path, wait=wait, convert_old_file=lambda: self.archive.convert_old_file())
        self.store.on_create = lambda: locate.enrol(folder) if folder else None
        self._passed_on = 0

    @classmethod
    def find(
        cls,
        db: str | None = None,
        namespace: str | None = None,
        *,
        cwd: str | None = None,
        unattended: bool = False,
        wait: float = DEFAULT_WAIT,
    ) -> Memory:
        """The memory that a command run in `cwd` uses. Hooks and the MCP server are `unattended`."""
        path, folder = locate.find(db, namespace, cwd or os.getcwd(), unattended)
        return cls(path, folder=folder, wait=wait)

    @property
    def name(self) -> str:
        return os.path.basename(self.folder) if self.folder else os.path.splitext(os.path.basename(self.path))[0]

    @property
    def exists(self) -> bool:
        """False until the first write. Till then it reads as empty."""
        return self.store.exists

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load()

    @property
    def is_project(self) -> bool:
        """Project mode also detects hypotheses and sources."""
        return self.store.meta("modo") == "proyecto"

    @property
    def packs(self) -> list[str]:
        return [*(self.store.meta("packs") or "").splitlines(), *self.loaded_packs]

    @property
    def wait(self) -> float:
        return self.store.wait

    @property
    def may_share(self) -> bool:
        """False until there is a personal rule, an accepted rule file or a block: those parts can stay unloaded."""
        files = map(folders.inside_home, (folders.PERSONAL_RULES, folders.MACHINE))
        return any(map(os.path.exists, files)) or bool(self.exists and self.store.meta(RULE_FILES))

    @property
    def has_unjudged(self) -> bool:
        return self.exists and bool(self.store.exchanges.unjudged())

    @property
    def commits(self) -> int:
        """How many writes have been made through this object."""
        return self.store.commits

    def action(
        self, verb: str, origin: Origin = Origin.PERSON, *, undoable: bool = True, joins: int | None = None
    ) -> AbstractContextManager[None]:
        """One transaction, and one step in the journal. What is captured in the background is not `undoable`.

        It `joins` an earlier step, so that one undo takes both back, if that is still the next to be undone.
        """
        return self.store.journal.action(verb, origin, self.clock(), undoable=undoable, joins=joins)

    def twin(self, wait: float | None = None) -> Memory:
        """The same file through connections of its own, to be closed apart."""
        return Memory(self.path, folder=self.folder, wait=wait or self.store.wait, clock=self.clock)

    def refreshed(self) -> Memory:
        """For front ends that live long: itself with its tracks up to date, or a twin if its file has been removed."""
        memory = self.twin() if self.store.was_removed else self
        memory.refresh()
        return memory

    def refresh(self) -> None:
        """Picks up tracks, personal rules and rule files. If the memory is busy or read-only, the next call does."""
        with suppress(Refusal, OSError):
            if projects.trusts_anything() or (self.exists and self.store.tracks.roots()):  # else it stays unloaded
                self.tracks.refresh()
            for rules in (self.everywhere, self.instructions) if self.folder and self.may_share else ():
                with suppress(Refusal, OSError):
                    rules.refresh()
        self._pass_on()

    def version(self) -> object:
        """Differs from this thread's last answer whenever anyone has written since. Cheap enough to poll."""
        return self.store.version()

    def close(self) -> None:
        self._pass_on()
        self.store.close()

    def _pass_on(self) -> None:
        """What has been written reaches the personal rules, and the blocks that are kept current."""
        if self._passed_on != self.commits:
            with suppress(Refusal, OSError):
                if self.may_share:
                    self.everywhere.publish()
                    self.blocks.refresh()
            self._passed_on = self.commits

    def __enter__(self) -> Memory:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
