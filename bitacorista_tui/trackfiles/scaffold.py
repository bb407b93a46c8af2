"""Setting a project up: the tree, and the skill that teaches an agent to use it."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bitacorista_tui import __version__
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles import files, gitmerge, lines
from bitacorista_tui.trackfiles.places import FOLDER, SHARED_TITLE, TRACK_FILE
from bitacorista_tui.trackfiles.project import TEMPLATES, Project, fresh_track, template_text
from bitacorista_tui.trackfiles.registry import Registry
from bitacorista_tui.trackfiles.track import TASKS, Track

FIRST_ID = "TRACK-001"
SKILL_PATH = ".agents/skills/bitacora/SKILL.md"
LOCK_PATH = "skills-lock.json"


def init(root: Path, *, force: bool = False) -> tuple[Path | None, list[str]]:
    """Returns where an earlier tree was moved to, if there was one, and notices. It completes what `start` began."""
    root.mkdir(parents=True, exist_ok=True)
    project, backup = Project(root), None
    with files.lock(root):
        is_bare = project.exists and not (force or project.has_registry)
        if os.path.lexists(project.folder) and not is_bare:
            if not force:
                raise Refusal(
                    t("{} already exists. `init --force` starts anew and keeps it as a backup.", project.folder)
                )
            backup = root / f"{FOLDER}.backup-{lines.file_stamp()}"
        notices = _install_skill(project)
        if is_bare:
            _fill(project.folder, project.valid_tracks(), project.inside)
        else:
            with files.new_folder(project.folder, root / f".{FOLDER}.tmp") as draft:
                files.write(draft / "tracks" / FIRST_ID / TRACK_FILE, (first := fresh_track(FIRST_ID)).text)
                _fill(draft, [first], project.inside)
                if backup:
                    project.folder.rename(backup)
    gitmerge.install(str(root))
    return backup, notices


def start(folder: str, first: Track | None = None) -> Track:
    """The least that is a valid tree: one track. By default it is for decisions, and has no tasks."""
    root, project = Path(folder), Project(folder)
    if first is None:
        first = fresh_track(FIRST_ID, SHARED_TITLE, goal="keep what we have decided and ruled out, and why")
        first = first.with_section(TASKS, [])
    with files.lock(root):
        if os.path.lexists(project.folder):
            raise Refusal(project.missing_message)
        with files.new_folder(project.folder, root / f".{FOLDER}.tmp") as draft:
            files.write(draft / "tracks" / FIRST_ID / TRACK_FILE, first.text)
    gitmerge.install(str(root))
    return first


def install_skill(root: Path) -> list[str]:
    """Returns notices for the person."""
    root.mkdir(parents=True, exist_ok=True)
    with files.lock(root):
        return _install_skill(Project(root))


def _fill(folder: Path, tracks: list[Track], inside: Callable[[Path], Path]) -> None:
    templates = Path(TEMPLATES, "tree")
    for template in templates.rglob("*.md"):
        if not (path := inside(folder / template.relative_to(templates))).exists():
            files.write(path, template.read_text(encoding="utf-8"))
    (folder / "history").mkdir(exist_ok=True)
    registry = Registry(files.read(folder / "tracks" / "tracks.md"))
    for track in tracks:
        registry.update(track)
    files.write(folder / "tracks" / "tracks.md", registry.text())


def _install_skill(project: Project) -> list[str]:
    path, lock_path = project.inside(project.root / SKILL_PATH), project.inside(project.root / LOCK_PATH)
    text = template_text("SKILL.md").format(version=__version__)
    notices = []
    try:
        lock = _read_lock(lock_path)
    except (ValueError, RecursionError) as fault:
        lock = None
        notices.append(
            t("{} does not parse ({}), so it was left untouched. Mend it and run `bitacora skill`.", lock_path, fault)
        )
    entry = lock["skills"].setdefault("bitacora", {}) if lock else {}
    if path.exists() and _hash(path.read_bytes()) not in (entry.get("computedHash"), _hash(text.encode())):
        backup = path.rename(path.with_name(f"{path.name}.backup-{lines.file_stamp()}"))
        notices.append(t("The skill had been edited. That copy is kept at {}", backup))
    files.write(path, text)
    if lock:
        entry.update(source=SKILL_PATH, sourceType="local", computedHash=_hash(text.encode()))
        old = files.read_or_empty(lock_path)
        new = json.dumps(lock, indent=2, ensure_ascii=False) + "\n"
        files.write(lock_path, new.replace("\n", "\r\n") if "\r\n" in old else new)
    return notices


def _read_lock(path: Path) -> dict[str, Any]:
    match lock := json.loads(files.read_or_empty(path).strip() or "{}"):
        case dict() if isinstance(skills := lock.get("skills", {}), dict) and isinstance(
            skills.get("bitacora", {}), dict
        ):
            return {"version": 1, **lock, "skills": skills}
    raise ValueError("it is not a JSON object of skills")


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
