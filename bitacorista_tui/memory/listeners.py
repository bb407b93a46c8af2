"""Telling other code about each detected entry, once it is safely stored."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory

Listener = Callable[[dict[str, Any]], object]
COMMAND_SECONDS = 10

_listeners: list[Listener] = []


def on_event(callback: Listener) -> None:
    """Calls back with each entry detected in this process. An exception from it is only logged."""
    _listeners.append(callback)


def remove_event_callback(callback: Listener) -> None:
    if callback in _listeners:
        _listeners.remove(callback)


def announce(memory: Memory, numbers: list[int]) -> None:
    """Call it inside the transaction that made the entries."""
    if not numbers:
        return
    command = memory.settings.event_commands.get(memory.path, memory.settings.event_command)
    listeners = [*_listeners, *([lambda event: _run(command, event)] if command else [])]
    if listeners:
        memory.store.after_commit(lambda: _notify(memory, listeners, numbers))


def _notify(memory: Memory, listeners: list[Listener], numbers: list[int]) -> None:
    import logging

    for entry in memory.entries.many(numbers):
        for listener in listeners:
            try:
                listener(memory.graph.with_blast_radius(entry))
            except Exception as error:
                logging.getLogger("bitacorista_tui").warning("An event listener failed on %s: %s", entry.id, error)


def _run(command: str, event: dict[str, Any]) -> None:
    import os
    import shlex
    import subprocess

    subprocess.run(
        command if os.name == "nt" else shlex.split(command),
        input=json.dumps(event).encode(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        timeout=COMMAND_SECONDS,
    )
