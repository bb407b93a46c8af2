"""What search needs of the memory that it is a part of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from bitacorista_tui.search.hits import Hit
    from bitacorista_tui.search.periods import Period
    from bitacorista_tui.store.facade import Store
    from bitacorista_tui.system.settings import Settings


class Timeline(Protocol):
    @property
    def are_due(self) -> bool: ...

    def catch_up(self, seconds: float | None = None) -> int:
        """Writes the episodes that are due."""

    def hits_during(self, periods: Sequence[Period], k: int) -> list[Hit]:
        """The last conversations of those times, or of any time, newest first."""


class Searchable(Protocol):
    store: Store
    folder: str | None
    clock: Callable[[], float]

    @property
    def settings(self) -> Settings: ...

    @property
    def episodes(self) -> Timeline: ...

    def twin(self, wait: float | None = None) -> AbstractContextManager[Searchable]: ...
