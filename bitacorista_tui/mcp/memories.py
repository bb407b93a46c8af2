"""Which memory a call reaches, and the work done on it in the background."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.episodes.episodes import BACKGROUND_PAUSE
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders, settings
from bitacorista_tui.system.wording import t

CHORES_EVERY = 5  # seconds
INDEX_SECONDS = 60  # at a time, so that a long backlog does not hold up the other chores
SHUTDOWN_SECONDS = 2


class Memories:
    """The server's own memory, and the namespaces that the person lets agents name."""

    def __init__(self, db: str | None, namespace: str | None, project: str | None) -> None:
        self._namespace = namespace
        self._open: dict[str, Memory] = {}
        if db or namespace or os.environ.get("BITACORISTA_DB"):
            self._place: locate.Place | None = locate.find(db, namespace, os.getcwd(), unattended=True)
        else:
            self._place = _project_among([project])
        self.is_settled = self._place is not None  # if not, the client's roots may yet name the project
        self._place = self._place or _project_among([os.environ.get("CLAUDE_PROJECT_DIR"), os.getcwd()])

    @property
    def name(self) -> str:
        return self.get().name if self._place else t("no project")

    def settle(self, roots: list[str]) -> None:
        """The client's folders win over the one that the server started in, unless that lies in one of them."""
        started_in = folders.lineage(self._place.folder) if self._place and self._place.folder else []
        if not any(os.path.realpath(root) in started_in for root in roots):
            self._place = _project_among(list(roots)) or self._place
        self.is_settled = self._place is not None

    def get(self, namespace: str | None = None) -> Memory:
        place = locate.Place(locate.namespace_path(namespace), None) if namespace else self._place
        if place is None:
            raise Refusal(
                t(
                    "This server has no project, so nothing was checked or stored. Open a project's folder, or start"
                    " the server with --project FOLDER or --namespace NAME."
                )
            )
        if namespace and place != self._place and not {"*", namespace.lower()} & self.allowed():
            raise Refusal(t("The namespace {} is not open to agents here. Leave `namespace` out.", repr(namespace)))
        memory = (self._open.get(place.path) or Memory(place.path, folder=place.folder)).refreshed()
        if memory.exists or place == self._place:
            self._open[place.path] = memory
        return memory

    def allowed(self) -> set[str]:
        """What the setting `agent_namespaces` names. A server started on one namespace reaches no other."""
        names = "" if self._namespace else settings.load().agent_namespaces
        return {name.strip().lower() for name in names.split(",")} - {""}

    def allowed_namespaces(self) -> list[str]:
        allowed = {*self.allowed(), (self._namespace or "").lower()}
        return [name for name in locate.namespaces() if {"*", name} & allowed]

    @contextmanager
    def kept_up(self) -> Iterator[None]:
        """Meanwhile a thread sees to episodes, the fact budget and vectors, so that no call has to wait for them."""
        if self._place:
            self._open[self._place.path] = Memory(self._place.path, folder=self._place.folder)
        stop = threading.Event()
        chores = threading.Thread(target=self._keep_up, args=(stop,), name="chores", daemon=True)
        chores.start()
        try:
            yield
        finally:
            stop.set()
            chores.join(SHUTDOWN_SECONDS)  # exiting in the middle of the model's native code would abort

    def _keep_up(self, stop: threading.Event) -> None:
        while not stop.is_set():
            for memory in list(self._open.values()):
                if memory.exists:
                    with suppress(Refusal):  # busy or read-only: the work stays due
                        _do_chores(memory, stop)
            stop.wait(CHORES_EVERY)


def _project_among(candidates: list[str | None]) -> locate.Place | None:
    projects = (folder for folder in candidates if folder and os.path.isdir(folder) and locate.is_project(folder))
    return next(map(locate.of_folder, projects), None)


def _do_chores(memory: Memory, stop: threading.Event) -> None:
    memory.episodes.catch_up(pause=BACKGROUND_PAUSE)
    memory.facts.keep_to_budget()
    deadline = time.monotonic() + INDEX_SECONDS
    memory.search.index(stop=lambda: stop.is_set() or time.monotonic() > deadline, background=True)
