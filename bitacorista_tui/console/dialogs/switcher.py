"""Choosing what the console shows: a project, a memory file, a namespace, or one session."""

import os
from collections.abc import Callable
from functools import partial
from glob import glob

from bitacorista_tui.console.dialogs.picker import Option, Picker
from bitacorista_tui.console.drawing import line, moment
from bitacorista_tui.console.host import Host
from bitacorista_tui.domain.records import SessionRecord
from bitacorista_tui.memory import locate, projects
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.locate import Place
from bitacorista_tui.system.wording import age, t

MOST_TITLED = 200  # each costs a query


def switcher(
    host: Host,
    visited: list[Place],
    switch_to: Callable[[Place], object],
    show: Callable[[SessionRecord | None], object],
) -> Picker:
    files = [Place(os.path.abspath(name), None) for name in sorted(glob("*.db"))]
    places = {place.path: (place, t("memory")) for place in (*files, locate.of_folder(os.getcwd()), *visited)}
    places |= {path: (Place(path, None), t("namespace")) for path in map(locate.namespace_path, locate.namespaces())}
    options = {
        known.path: Option(
            line(known.name, (f"  {known.whereabouts}", "muted")),
            partial(switch_to, Place(known.path, known.folder)),
            f"{t('project')} {age(known.last_used, host.memory.clock())}",
        )
        for known in projects.known()
    }
    for path, (place, kind) in places.items():
        options.setdefault(path, Option(Memory(path, folder=place.folder).name, partial(switch_to, place), kind))
    memories = [option for path, option in options.items() if path != host.memory.path]
    everything = [Option(t("All sessions"), partial(show, None))] if host.session else []
    newest = host.memory.sessions.newest()[::-1]
    sessions = [
        Option(session.name, partial(show, session), f"{t('session')} {moment(session.started)}")
        for session in (*(_titled(host.memory, session) for session in newest[:MOST_TITLED]), *newest[MOST_TITLED:])
    ]
    return Picker(t("Switch to"), [*everything, *memories, *sessions])


def _titled(memory: Memory, session: SessionRecord) -> SessionRecord:
    return session._replace(name=memory.sessions.title(session))
