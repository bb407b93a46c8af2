"""What each `bitacora` command does. A function's docstring is its line in the help."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Sequence

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any, NamedTuple
from bitacorista_tui.system import folders
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles.lines import single
from bitacorista_tui.trackfiles.places import FOLDER
from bitacorista_tui.trackfiles.project import Project
from bitacorista_tui.trackfiles.track import OVERVIEW, REQUIRED_KEYS, SECTIONS, STATUSES, Track, choose
from bitacorista_tui.trackfiles.tree import track_id

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory


class TrackReply(NamedTuple):
    text: str
    data: Any  # what --json prints instead
    notices: Sequence[str] = ()
    code: int = 0


def init(arguments: Namespace) -> TrackReply:
    """Create bitacora/ with a first track, and the skill for agents"""
    from bitacorista_tui.trackfiles import scaffold

    root = (project := Project(_root(arguments))).root
    backup, notices = scaffold.init(root, force=arguments.force)
    try:
        with _memory(arguments, project) as memory:
            memory.tracks.trust()
    except (Refusal, OSError) as fault:
        notices.append(t("The tracks are ready, but did not join the memory. {}", fault))
    said = [
        t("Created {} with its guides, and the skill for agents in {}.", root / FOLDER, scaffold.SKILL_PATH),
        t('Next: `bitacora set 1 --title "…"`, `bitacora add-task 1 "…"` and `bitacora decide 1 "…"`. Then commit.'),
        *[t("The old tree is kept at {}", backup)] * bool(backup),
    ]
    return TrackReply("\n".join(said), {"root": str(root), "backup": backup and str(backup)}, notices)


def skill(arguments: Namespace) -> TrackReply:
    """Install or update only the skill for agents"""
    from bitacorista_tui.trackfiles import scaffold

    root = _project(arguments).root
    return TrackReply("", {"skill": str(root / scaffold.SKILL_PATH)}, scaffold.install_skill(root))


def new_track(arguments: Namespace) -> TrackReply:
    """Create the next track and print its id"""
    given = {name: getattr(arguments, name) for name in ("title", "status", "priority", "goal")}
    settings = {name: value for name, value in given.items() if value is not None}
    track = _project(arguments).new_track(_optional_id(arguments), tasks=arguments.task, **settings)
    return TrackReply(track.id, _summary(track))


def list_tracks(arguments: Namespace) -> TrackReply:
    """List the tracks"""
    project = _project(arguments)
    project.require()
    tracks, errors = project.validate()
    if arguments.status:
        status = choose(arguments.status, STATUSES, "status")
        tracks = [track for track in tracks if track.status == status]
    return TrackReply("\n".join(map(_headline, tracks)), list(map(_summary, tracks)), errors)


def show(arguments: Namespace) -> TrackReply:
    """Show a track, with its tasks numbered"""
    track = _project(arguments).get(_id(arguments))
    tasks = [f"{task.number:3} {' ' * task.indent}[{'x' if task.done else ' '}] {task.text}" for task in track.tasks]
    sections = {name: track.section(name) for name in SECTIONS}
    sections["Tasks"] = "\n".join(tasks) or sections["Tasks"]
    text = "\n\n".join([_headline(track), *(f"{name}\n{body or t('(none)')}" for name, body in sections.items())])
    details = {
        "overview": sections[OVERVIEW],
        "tasks": [task._asdict() for task in track.tasks],
        "decisions": [item._asdict() for item in track.decisions],
        "log": [item._asdict() for item in track.log],
    }
    return TrackReply(text, _summary(track) | details)


def set_fields(arguments: Namespace) -> TrackReply:
    """Change a track's title, status or priority"""
    values = {name: getattr(arguments, name) for name in ("title", "status", "priority")}
    if all(value is None for value in values.values()):
        raise Refusal(t("Nothing to set. Give --title, --status or --priority."))
    track = _project(arguments).set(_id(arguments), **values)
    return TrackReply(_headline(track), _summary(track))


def add_task(arguments: Namespace) -> TrackReply:
    """Add an open task"""
    track = _project(arguments).add_task(_id(arguments), arguments.text)
    return TrackReply(t("{}: added “{}”", track.id, single(arguments.text, "task")), _summary(track))


def tick(arguments: Namespace) -> TrackReply:
    """Mark a task as done"""
    project, id = _project(arguments), _id(arguments)
    task = project.get(id).find_task(arguments.text)
    track = project.tick(id, task, done=not arguments.undo)
    said = (track.id, task.text, len(track.open_tasks))
    return TrackReply(
        t("{}: reopened “{}”; {} open", *said) if arguments.undo else t("{}: ticked “{}”; {} open", *said),
        _summary(track),
    )


def log(arguments: Namespace) -> TrackReply:
    """Add a line to a track's log"""
    return TrackReply("", _summary(_project(arguments).log(_id(arguments), arguments.message)))


def decide(arguments: Namespace) -> TrackReply:
    """Record a decision, or an option that was ruled out"""
    from bitacorista_tui.domain.vocabulary import Tipo
    from bitacorista_tui.trackfiles.decisions import Decision, spell

    decision = Decision(arguments.text, Tipo.DISCARD if arguments.ruled_out else None, reason=arguments.reason)
    project, id = _project(arguments), _optional_id(arguments)
    if not project.exists and track_id(id or "1") == track_id("1"):
        spell(decision)  # refuses an empty one before anything is made
        with _memory(arguments, project) as memory:
            memory.tracks.begin()
    track = project.decide(id or project.only_active().id, decision)
    return TrackReply(t("Recorded under the Decisions of {}", track.id), _summary(track))


def file_entry(arguments: Namespace) -> TrackReply:
    """Copy entries of the memory, with their reasons, to a track's Decisions"""
    *entries, last = arguments.entries
    arguments.id = last if entries and not last.upper().startswith("E") else None
    project = _project(arguments)
    with _memory(arguments, project) as memory:
        for entry in list(map(memory.entries.get, entries if arguments.id else arguments.entries)):
            track = memory.tracks.file(entry.id, _optional_id(arguments))
    return TrackReply(t("Filed under the Decisions of {}. Commit it to share it.", track.id), _summary(track))


def compact(arguments: Namespace) -> TrackReply:
    """Shrink finished tracks to a summary, keeping their full text in history"""
    id = _optional_id(arguments)
    if arguments.all == (id is not None):
        raise Refusal(t("Give either --track-id TRACK-NNN or --all."))
    outcome = _project(arguments).compact(id, complete=arguments.complete, dry_run=arguments.dry_run)
    savings = [*outcome.compacted, *filter(None, [outcome.registry])]
    report = [f"{name}: skipped ({reason})" for name, reason in outcome.skipped.items()]
    report += [f"{name}: already compacted" for name in outcome.already_compact]
    report = sorted(report + list(map(str, savings)))
    report.append(f"Compacted tracks: {len(outcome.compacted)}" if outcome.compacted else "No tracks compacted")
    data = {
        "savings": [{"name": file.name, "bytes": file.bytes, "tokens": file.tokens} for file in savings],
        "skipped": outcome.skipped,
        "already_compacted": outcome.already_compact,
        "dry_run": arguments.dry_run,
    }
    refusals = list(outcome.skipped.values()) if id is not None else []
    notices = [t("Dry run: nothing was changed.")] if arguments.dry_run else []
    return TrackReply("\n".join(report), data, refusals + notices, code=1 if refusals else 0)


def history(arguments: Namespace) -> TrackReply:
    """Find or print the full text of a compacted track"""
    project = _project(arguments)
    track = project.get(_id(arguments))
    archive, path = project.history(track.id), project.history_path(track).relative_to(project.root).as_posix()
    data = {"track_id": track.id, "history_path": path}
    if arguments.show:
        return TrackReply(archive, data | {"content": archive})
    return TrackReply(t("Track: {}\nHistory path: {}\nAdd --show to print it", track.id, path), data)


def validate(arguments: Namespace) -> TrackReply:
    """Check every track"""
    project = _project(arguments)
    tracks, errors = project.validate()
    parsed = [_parsed(project, track) for track in tracks] if arguments.json else []
    text = "\n".join(["Validation failed", *errors]) if errors else "Validation passed"
    return TrackReply(text, {"ok": not errors, "errors": errors, "tracks": parsed}, code=1 if errors else 0)


def rebuild_state(arguments: Namespace) -> TrackReply:
    """Rebuild the registry, and the memory's copy of the tracks, from the files"""
    project = _project(arguments)
    project.refresh_registry()
    with _memory(arguments, project) as memory:
        counts = memory.tracks.rebuild()
        return TrackReply("State rebuilt", counts, memory.tracks.notices)


def trust_folder(arguments: Namespace) -> TrackReply:
    """Let this folder's tracks into the memory, and so reach the assistant"""
    project = _project(arguments)
    project.require()
    with _memory(arguments, project) as memory:
        memory.tracks.trust(not arguments.revoke)
    text = t("{} is no longer trusted.", project.root) if arguments.revoke else t("{} is now trusted.", project.root)
    return TrackReply(text, {"root": project.top, "trusted": not arguments.revoke})


def _root(arguments: Namespace) -> str:
    root = os.path.abspath(os.path.expanduser(arguments.root or "."))
    if os.path.isfile(root):
        raise NotADirectoryError(t("--root names a file, {}. Give the project's folder.", root))
    return root


def _project(arguments: Namespace) -> Project:
    root = _root(arguments)
    if arguments.root:
        return Project(root)
    may_start_one = arguments.command in ("decide", "file")
    return Project.find(root) or Project((may_start_one and folders.checkout(root)) or root)


def _memory(arguments: Namespace, project: Project) -> Memory:
    from bitacorista_tui.memory.facade import Memory

    memory = Memory.find(arguments.db, arguments.namespace, cwd=project.top if arguments.root else None)
    memory.tracks.start = project.top
    return memory


def _optional_id(arguments: Namespace) -> str | None:
    if arguments.id is not None and arguments.track_id is not None:
        raise Refusal(t("The track is named twice. Give it once, with or without --track-id, and put text in quotes."))
    id: str | None = arguments.track_id if arguments.id is None else arguments.id
    return id


def _id(arguments: Namespace) -> str:
    if (id := _optional_id(arguments)) is None:
        raise Refusal(t("Name the track, as in --track-id TRACK-001. `bitacora list` shows them."))
    return id


def _headline(track: Track) -> str:
    return f"{track.id}  {track.status:9}  {track.priority:6}  {track.percent:3}%  {one_line(track.title, 80)}".rstrip()


def _summary(track: Track) -> dict[str, Any]:
    return {
        "track_id": track.id,
        "title": track.title,
        "status": track.status,
        "priority": track.priority,
        "completion": track.percent,
        "updated_at": track.updated_at,
        "compacted": track.compacted,
        "open_tasks": [task.text for task in track.open_tasks],
    }


def _parsed(project: Project, track: Track) -> dict[str, Any]:
    """A track as bitacora-cli's `validate --json` gives it."""
    values = {**track.fields, "status": track.status, "priority": track.priority, "completion": track.completion}
    keys = (*REQUIRED_KEYS, "completion", "compacted_at", "history_path")
    return {
        "frontmatter": {key: values[key] for key in keys if key in track.fields},
        "sections": {name.lower(): track.section(name) for name in SECTIONS},
        "filePath": project.track_path(track.id),
        "directoryName": track.id,
    }
