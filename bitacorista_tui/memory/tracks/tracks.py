"""Joins a project's tracks to its memory. Nothing is read from a folder until the person has trusted it."""

import os
from contextlib import suppress
from functools import cached_property

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any, NamedTuple
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory import locate
from bitacorista_tui.store.tracks import TrackSummary
from bitacorista_tui.system import folders, projects
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles import places

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.trackfiles.project import Project
    from bitacorista_tui.trackfiles.track import Track

TRUST = "tracks"
NEWS_LASTS = 7 * 86_400


class Overturned(NamedTuple):
    discard: Entry
    by: Entry

    def __str__(self) -> str:
        return t(
            "{} was ruled out ({}), but a teammate's track now says “{}”. `bitacorista reject {}` rules it out again.",
            *(self.discard.label, self.discard.id, one_line(self.by.statement, 120), self.by.id),
        )


class Tracks:
    """Hooks call `refresh` and `active`, so those import no parser unless a file has changed."""

    def __init__(self, memory: "Memory") -> None:
        self.memory = memory
        self.stored = memory.store.tracks

    @cached_property
    def start(self) -> str:
        """Where to look for tracks. The current folder may be a package of the repository, with tracks of its own."""
        here, folder = os.getcwd(), self.memory.folder
        return here if folder is None or folders.workspace(here) == folder else folder

    @property
    def root(self) -> str | None:
        root = places.find_root(self.start)
        return root and os.path.realpath(root)

    @property
    def project(self) -> "Project | None":
        from bitacorista_tui.trackfiles.project import Project

        return Project(root) if (root := self.root) else None

    @property
    def trusted(self) -> bool:
        return (root := self.root) is not None and projects.is_trusted(root, TRUST)

    @property
    def notice(self) -> str | None:
        """For the person, when there are tracks that the memory is leaving out."""
        if self.root is None or self.trusted:
            return None
        return t(
            "The memory leaves this folder's tracks out until they are trusted. Read them, then run `bitacora trust`."
        )

    @property
    def notices(self) -> list[str]:
        """That, and each of their discards that a teammate has overturned."""
        return [*filter(None, [self.notice]), *(str(news) for news in self.overturned())]

    def overturned(self) -> list[Overturned]:
        """What was ruled out until a line that was written elsewhere brought it back. It is news for a week."""
        entries, found = self.memory.entries, self.stored.overturned(self.memory.clock() - NEWS_LASTS)
        pairs = (Overturned(entries.get(discard), entries.get(by)) for discard, by in found)
        return [pair for pair in pairs if not (pair.by.ending or pair.by.ruled_out)]

    def acknowledge(self) -> None:
        """The person has seen what was overturned."""
        with self.memory.store.write():
            self.stored.forget_overturned()

    def trust(self, granted: bool = True) -> None:
        from bitacorista_tui.trackfiles import gitmerge

        root = self._required_root()
        projects.trust(root, TRUST, granted)
        gitmerge.install(root)
        self._sync(root)

    def begin(self, title: str | None = None, **details: Any) -> "Track":
        """A new track. A project's first is its only file and, being the person's own work, is trusted."""
        from bitacorista_tui.trackfiles import project, scaffold

        if existing := self.project:
            return existing.new_track(title=title, **details)
        first = scaffold.start(self.start, project.fresh_track(scaffold.FIRST_ID, title, **details) if title else None)
        self.trust()
        return first

    def refresh(self) -> None:
        """Picks up edits and pulls. If the memory is busy or read-only, the next call does."""
        with suppress(Refusal, OSError):
            exists = self.memory.exists  # reading one that does not would build its tables just for that
            if exists and self.memory.store.connection.in_transaction:  # a failure must not spoil the caller's write
                return
            # A memory named with --db or --namespace follows only the folders that were joined to it on purpose.
            own = self.root if self.memory.folder else None
            roots = self.stored.roots() if exists else []
            moved = self._moved([root for root in roots if root != own])
            for root in dict.fromkeys(filter(None, (own, *moved.values(), *roots))):
                self._sync(root, has_left=root in moved)

    def _moved(self, roots: list[str]) -> dict[str, str]:
        """Where each is now, of those that were under one of the project's former folders."""
        if not (roots and (folder := self.memory.folder)):
            return {}
        top = folders.project_root(folder)
        return {
            root: os.path.normpath(os.path.join(top, os.path.relpath(root, old)))
            for old in locate.former_folders(folder)
            for root in roots
            if folders.is_inside(root, old) and not (os.path.isdir(root) and folders.project_root(root) == top)
        }

    def rebuild(self) -> dict[str, int]:
        """Reads every file again, and brings back what was deleted. Returns counts of tracks, lines and entries."""
        self._sync(root := self._required_root(), everything=True)
        return self.stored.counts(root)

    def active(self) -> list[TrackSummary]:
        """As of the last refresh, most urgent first."""
        roots = self.stored.roots()
        if roots and self.root in roots:
            roots = [root for root in roots if root == self.root]
        return [track for root in roots if projects.is_trusted(root, TRUST) for track in self.stored.active(root)]

    def file(self, entry_id: str | int, track_id: str | None = None) -> "Track":
        """Writes an entry under a track's Decisions; by default, the only active track's. That confirms a guess.

        A project with no tracks gets one.
        """
        from bitacorista_tui.memory.tracks.meaning import decision_of
        from bitacorista_tui.trackfiles.decisions import spell

        entry = self.memory.entries.get(entry_id)
        successor = self.memory.entries.get(entry.successor) if entry.successor else None
        decision = decision_of(entry, successor)
        if self.root is None:
            self.begin()
        root, project = self._required_root(), self.project
        assert project
        track = project.decide(track_id or project.only_active().id, decision)
        if not (entry.confirmed or entry.ending):
            self.memory.review.confirm(entry.number)
        self._sync(root, filed={spell(decision): entry})
        return track

    def _required_root(self) -> str:
        if (root := self.root) is None:
            raise NotFound(t("There are no tracks in {}. `bitacora init` starts them.", self.start))
        return root

    def _sync(
        self, root: str, *, everything: bool = False, has_left: bool = False, filed: dict[str, Entry] | None = None
    ) -> None:
        def on_disk() -> dict[str, str]:
            is_ours = not has_left and places.has_tracks(root) and projects.is_trusted(root, TRUST)
            return places.fingerprints(root) if is_ours else {}

        if (found := on_disk()) != self.stored.fingerprints(root) or (found and everything):
            from bitacorista_tui.memory.tracks.sync import Sync

            with self.memory.action("read tracks", Origin.TRACK, undoable=False):
                # Looked at again, since the files may have changed while we waited for the lock.
                Sync(self.memory, root, filed or {}).run(on_disk(), everything)
