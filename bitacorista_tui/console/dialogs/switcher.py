"""Choosing what the console shows: a memory, a namespace, or one session."""

from __future__ import annotations

import os
from functools import partial
from glob import glob
from typing import TYPE_CHECKING

from bitacorista_tui.console.dialogs.picker import Choice, Picker
from bitacorista_tui.console.drawing import line, moment
from bitacorista_tui.domain.records import Session
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.locate import Place
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.console.app import ConsoleApp

LONGEST_TITLE = 48
MOST_TITLED = 200  # each costs a query


def switcher(app: ConsoleApp) -> Picker:
    def open_place(place: Place) -> None:
        app.switch_to(Memory(place.path, folder=place.folder, wait=app.memory.store.wait))

    places = {locate.namespace_path(name): (None, t("namespace")) for name in locate.namespaces()}
    files = [Place(os.path.abspath(name), None) for name in sorted(glob("*.db"))]
    projects = [*locate.bound_places(), locate.of_folder(os.getcwd()), *app.visited]
    known = {place.path: (place.folder, t("memory")) for place in (*files, *projects)}
    memories = [
        Choice(
            line(Memory(path, folder=folder).name, (f"  {os.path.basename(path)}" if folder else "", "muted")),
            partial(open_place, Place(path, folder)),
            kind,
        )
        for path, (folder, kind) in (known | places).items()
        if path != app.memory.path
    ]
    everything = [Choice(t("All sessions"), partial(app.home.show_session, None))] if app.session else []
    newest = app.memory.sessions.newest()[::-1]
    sessions = [
        Choice(session.name, partial(app.home.show_session, session), f"{t('session')} {moment(session.started)}")
        for session in (*(_titled(app.memory, session) for session in newest[:MOST_TITLED]), *newest[MOST_TITLED:])
    ]
    return Picker(t("Switch to"), [*everything, *memories, *sessions])


def _titled(memory: Memory, session: Session) -> Session:
    """One that has only a code goes by its opening words."""
    opening = memory.log.after(0, 1, session.id) if session.name == session.code else []
    words = opening and (opening[0].user or opening[0].assistant)
    return session._replace(name=one_line(words[: 4 * LONGEST_TITLE], LONGEST_TITLE)) if words else session
