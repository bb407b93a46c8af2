"""The conversations of an invented project, run through the real engine in a temporary folder."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders, settings
from bitacorista_tui.system.times import DAY

PAUSE = 170  # seconds between messages


@contextmanager
def example_memory(clock: Callable[[], float] = time.time) -> Iterator[Memory]:
    """It looks and speaks as the person's console does, and uses the model if they have it, but shares nothing else."""
    own = settings.load()
    script = json.loads(Path(__file__).with_name(f"{settings.language(own)}.json").read_text(encoding="utf-8"))
    with TemporaryDirectory(prefix="bitacorista-", ignore_cleanup_errors=True) as temporary:
        project = Path(temporary, script["project"]).resolve()
        project.mkdir()
        with _moved_to(project, home=Path(temporary, "data")):
            settings.save(language=own.language, theme=own.theme, keys=own.keys, download_model=False)
            with Memory(project / "example.db", folder=str(project), clock=clock) as memory:
                _plan(memory, script["tracks"])
                _converse(memory, script["sessions"])
                yield memory


@contextmanager
def _moved_to(project: Path, home: Path) -> Iterator[None]:
    variables, cwd = dict(os.environ), os.getcwd()
    os.environ.update(BITACORISTA_MODEL_DIR=os.path.abspath(folders.models()), BITACORISTA_HOME=str(home))
    os.environ.pop("BITACORISTA_DB", None)
    os.chdir(project)
    try:
        yield
    finally:
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(variables)


def _converse(memory: Memory, sessions: list[dict[str, Any]]) -> None:
    clock = memory.clock
    for session in sessions:
        start = clock() - session["days_ago"] * DAY - PAUSE * len(session["turns"])
        for index, (user, assistant, files) in enumerate(session["turns"]):
            memory.clock = partial(float, start + PAUSE * index)  # so that the history has these times too
            title = session["title"]
            memory.log.record([Turn(user, assistant, conversation=title, title=title, files=tuple(files))])
    memory.clock = clock
    memory.episodes.catch_up()


def _plan(memory: Memory, tracks: list[dict[str, Any]]) -> None:
    for plan in tracks:
        track = memory.tracks.begin(title=plan["title"], goal=plan["goal"], tasks=plan["done"] + plan["open"])
        project = memory.tracks.project
        assert project
        for task in track.tasks[: len(plan["done"])]:
            project.tick(track.id, task)
        for message in plan["log"]:
            project.log(track.id, message)
    memory.tracks.refresh()
