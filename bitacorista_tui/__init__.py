"""A logbook for long AI conversations: what you decided, what you ruled out, and why.

The public names load on first use, so that importing the package costs a hook nothing.
"""

# ruff: noqa: F403, F405

__version__ = "0.2.0"

TYPE_CHECKING = False  # importing `typing` would cost the hook that runs before each tool a quarter of its time
if TYPE_CHECKING:
    from bitacorista_tui.db import *
    from bitacorista_tui.domain.errors import Refusal
    from bitacorista_tui.engine import *
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.listeners import on_event, remove_event_callback
    from bitacorista_tui.sdk.client import Client
    from bitacorista_tui.session import Session

_HOMES = ("domain.errors", "memory.listeners", "memory.facade", "session", "db", "engine", "sdk")
__all__ = [
    "Client",
    "Memory",
    "Refusal",
    "Session",
    "add_edge",
    "add_entry",
    "add_exchange",
    "add_tag",
    "bfs",
    "blast_radius",
    "buscar_similares",
    "classify_estado",
    "detect_duplicate",
    "detect_events",
    "embed",
    "extract_resumen",
    "get_diff",
    "get_edges",
    "get_entries",
    "get_entries_by_tag",
    "get_entry",
    "get_exchanges",
    "get_resumen",
    "get_stale_inferidos",
    "get_startup_alert",
    "get_stats",
    "get_tags",
    "init_db",
    "list_tags",
    "merge_entries",
    "on_event",
    "open_db",
    "process_batch",
    "process_exchange",
    "remove_event_callback",
    "remove_tag",
    "resolve_embedding",
    "update_estado",
]


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = (vars(import_module(f"{__name__}.{home}")) for home in _HOMES)
    return next(home[name] for home in homes if name in home)
