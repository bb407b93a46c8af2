"""Moved to `search/facade.py`."""

from bitacorista_tui.search.facade import Search, Status

__all__ = ["Search", "Status"]
