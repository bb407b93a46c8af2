"""Every change to a project's tracks. Each takes the lock, writes atomically and keeps the registry current."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles import files, lines, validation
from bitacorista_tui.trackfiles.places import TRACK_FILE, find_root, standard_history
from bitacorista_tui.trackfiles.track import DECISIONS, LOG, OVERVIEW, PRIORITIES, STATUSES, TASKS, Track, choose
from bitacorista_tui.trackfiles.tree import Tree, track_id

if TYPE_CHECKING:  # imported where they are used, so that `log` and `validate` start sooner
    from bitacorista_tui.trackfiles import compaction, decisions
    from bitacorista_tui.trackfiles.registry import Registry

MAX_TRACKS = 999
TEMPLATES = os.path.join(os.path.dirname(__file__), "templates")
_PLACEHOLDER_TASKS = (
    *("Write a test that fails", "Make it pass", "Tidy up, with the tests still passing"),
    "RED: add failing test(s)",
    "GREEN: implement minimal passing behavior",
    "REFACTOR: improve without changing behavior",
)


class Project(Tree):
    @classmethod
    def find(cls, start: str | os.PathLike[str] = ".") -> Project | None:
        return cls(root) if (root := find_root(os.fspath(start))) else None

    def validate(self) -> validation.Report:
        return validation.validate(self)

    def valid_tracks(self) -> list[Track]:
        self.require()
        tracks, errors = self.validate()
        if errors:
            more = f" (and {len(errors) - 1} more)" if errors[1:] else ""
            raise Refusal(
                t("Memory structure is invalid: {}{}\n`bitacora validate` lists what to mend.", errors[0], more)
            )
        return tracks

    def only_active(self) -> Track:
        active = [track for track in self.validate().tracks if track.status == "active"]
        if len(active) != 1:
            raise Refusal(t("{} tracks are active, so name the one to use. `bitacora list` shows them.", len(active)))
        return active[0]

    def new_track(
        self,
        id: str | None = None,
        *,
        title: str | None = None,
        status: str = "active",
        priority: str = "medium",
        goal: str | None = None,
        tasks: Sequence[str] = (),
    ) -> Track:
        with self._locked():
            tracks = self.valid_tracks()
            if len(tracks) >= MAX_TRACKS:
                raise Refusal(t("The format allows {} tracks. `bitacora init --force` sets these aside.", MAX_TRACKS))
            next_id = track_id(str(len(tracks) + 1))
            if id is not None and track_id(id) != next_id:
                raise Refusal(t("Explicit track ID must match next sequential ID: {}", next_id))
            track = fresh_track(next_id, title, status, priority, goal, tasks)
            registry = self._registry_with([*tracks, track])
            with files.new_folder(
                self.inside(self.folder / "tracks" / next_id), self.folder / ".new-track.tmp"
            ) as draft:
                files.write(draft / TRACK_FILE, track.text)
            if self.has_registry:
                self._save_registry(registry)
        return track

    def log(self, id: str, message: str) -> Track:
        line = lines.single(message, "message")
        return self._edit(id, lambda track, now: track.with_line(LOG, f"- {now} | {line}"))

    def add_task(self, id: str, text: str) -> Track:
        return self._edit(id, lambda track, now: track.with_line(TASKS, _task_line(text)))

    def tick(self, id: str, task: lines.Task, done: bool = True) -> Track:
        return self._edit(id, lambda track, now: track.with_task(task, done))

    def decide(self, id: str, decision: decisions.Decision) -> Track:
        """Recording again what the track says last on the matter adds nothing."""
        from bitacorista_tui.trackfiles import authorship, decisions

        line = decisions.spell(decision)
        matter = decisions.parse(line).matter

        def record(track: Track, now: str) -> Track:
            said = [item.text for item in track.decisions if decisions.parse(item.text).matter == matter]
            return track if said[-1:] == [line] else track.with_line(DECISIONS, f"- {now} | {line}")

        authorship.note(line)
        return self._edit(id, record)

    def set(
        self, id: str, *, title: str | None = None, status: str | None = None, priority: str | None = None
    ) -> Track:
        values = _settings(title, status, priority)

        def apply(track: Track, now: str) -> Track:
            track_after = track.with_fields(**values)
            if track.completion is None or (track.status == "completed") == (track_after.status == "completed"):
                return track_after
            return track_after.with_fields(completion="100" if track_after.status == "completed" else None)

        return self._edit(id, apply)

    def compact(self, id: str | None = None, *, complete: bool = False, dry_run: bool = False) -> compaction.Compacted:
        """Compacts one track, or with no id all that are eligible."""
        from bitacorista_tui.trackfiles import compaction

        with self._locked():
            named = [self.get(id)] if id is not None else None
            tracks = {track.id: track for track in self.valid_tracks()}
            summaries, skipped, already_compact = self._summaries(named or tracks.values(), complete)
            old_registry = files.read_or_empty(self.registry_path)
            registry = self._registry_with((tracks | summaries).values())
            if summaries and not dry_run:
                if old_registry:
                    files.write(self.inside(self.folder / "history" / f"tracks-{lines.file_stamp()}.md"), old_registry)
                for summary in summaries.values():
                    self._archive(tracks[summary.id], summary)
            # An earlier run may have died just short of the registry.
            if (summaries or already_compact) and not dry_run:
                self._save_registry(registry)
        savings = [compaction.Savings(id, tracks[id].text, summary.text) for id, summary in summaries.items()]
        registry_savings = compaction.Savings("tracks.md", old_registry, registry) if summaries else None
        return compaction.Compacted(savings, skipped, already_compact, registry_savings)

    def refresh_registry(self) -> None:
        with self._locked():
            self._save_registry(self._registry_with(self.valid_tracks()))

    def versions(self, track: Track) -> list[Track]:
        """The track as it stood at each compaction, oldest first, and as it is now."""
        from bitacorista_tui.trackfiles import compaction

        found = []
        with suppress(Refusal, OSError):  # `validate` names the fault; the rest is still worth having
            for text in compaction.versions(files.read_or_empty(self.history_path(track))):
                with suppress(Refusal):
                    found.append(Track(track.id, text))
        return [*found, track]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from bitacorista_tui.trackfiles import gitmerge

        self.require()
        gitmerge.install(self.top)
        with files.lock(self.top):
            yield

    def _edit(self, id: str, change: Callable[[Track, str], Track]) -> Track:
        with self._locked():
            before, now = self.get(id), lines.stamp()
            track = change(before, now)
            if track.text != before.text:
                track = _touched(track, now)
            registry = self._registry_with([track], catch_up=True) if self.has_registry else None
            if track.text != before.text:
                files.write(self.track_path(track.id), track.text)
            if registry:
                self._save_registry(registry)
        return track

    def _summaries(self, tracks: Iterable[Track], complete: bool) -> tuple[dict[str, Track], dict[str, str], list[str]]:
        """Sorts tracks into those with a summary to write, those skipped for a reason, and those already compact."""
        from bitacorista_tui.trackfiles import compaction, gates

        summaries, skipped, already_compact, now = {}, {}, [], lines.stamp()
        for track in tracks:
            if obstacle := gates.obstacle(track, complete):
                skipped[track.id] = obstacle
                continue
            summary = _touched(compaction.summary(track, standard_history(track.id), now), now)
            if compaction.is_already_compact(track, summary):
                already_compact.append(track.id)
            else:
                summaries[track.id] = summary
        return summaries, skipped, already_compact

    def _archive(self, track: Track, summary: Track) -> None:
        """The archive is written first, so that a crash in between loses nothing."""
        from bitacorista_tui.trackfiles import compaction

        path = self.history_path(summary)
        archive = files.read_or_empty(path)
        for text in filter(None, (files.read_or_empty(self.history_path(track)), track.text)):
            archive = compaction.extended(archive, text)
        files.write(path, archive)
        files.write(self.track_path(track.id), summary.text)

    def _registry_with(self, tracks: Iterable[Track], *, catch_up: bool = False) -> str:
        """Callers work it out before they write, so that a registry that cannot be read stops the whole change."""
        from bitacorista_tui.trackfiles.registry import Registry

        registry = Registry(files.read_or_empty(self.registry_path))
        for track in [*(self._edited_by_hand(registry) if catch_up else ()), *tracks]:
            registry.update(track)
        return registry.text()

    def _edited_by_hand(self, registry: Registry) -> Iterator[Track]:
        """Reading every track would make `log` slow in a large project, so go by the files' times."""
        checked = os.stat(path).st_mtime_ns if os.path.exists(path := self.registry_path) else 0
        for id in self.ids():
            with suppress(Refusal, OSError):
                if id not in registry or os.stat(self.track_path(id)).st_mtime_ns > checked:
                    yield self.get(id)

    def _save_registry(self, text: str) -> None:
        if text != files.read_or_empty(self.registry_path):
            files.write(self.registry_path, text)
        else:
            with suppress(PermissionError):
                os.utime(self.registry_path)  # marks it as checked


def fresh_track(
    id: str,
    title: str | None = None,
    status: str | None = None,
    priority: str | None = None,
    goal: str | None = None,
    tasks: Sequence[str] = (),
) -> Track:
    """The template, with whatever is given in place of its own."""
    template = template_text(TRACK_FILE)
    track = Track(id, template.format(id=id, now=lines.stamp())).with_fields(**_settings(title, status, priority))
    if goal is not None:
        track = track.with_section(OVERVIEW, [f"- Goal: {lines.single(goal, 'goal')}"])
    return track.with_section(TASKS, [_task_line(task) for task in tasks]) if tasks else track


def template_text(name: str) -> str:
    with open(os.path.join(TEMPLATES, name), encoding="utf-8") as file:
        return file.read()


def is_placeholder_task(text: str) -> bool:
    """Whether it is a template's, ours or bitacora-cli's, which says nothing about the work."""
    return text in _PLACEHOLDER_TASKS


def _touched(track: Track, now: str) -> Track:
    """A teammate's clock may be ahead of ours, and `updated_at` must not fall behind their log lines."""
    logged = track.last_logged
    return track.with_fields(updated_at=max(now, lines.stamp(logged)) if logged else now)


def _task_line(text: str) -> str:
    return f"- [ ] {lines.single(text, 'task')}"


def _settings(title: str | None, status: str | None, priority: str | None) -> dict[str, str]:
    values = {}
    if title is not None:
        values["title"] = lines.single(title, "title")
    if status is not None:
        values["status"] = choose(status, STATUSES, "status")
    if priority is not None:
        values["priority"] = choose(priority, PRIORITIES, "priority")
    return values
