"""What panes, dialogs and screens may ask of the console. They know it by this, and never import the app."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from rich.console import Console
from textual.screen import Screen

from bitacorista_tui.console.actions import Keymap
from bitacorista_tui.domain.records import Entry, SessionRecord
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.locate import Place

if TYPE_CHECKING:
    from bitacorista_tui.console.background import Background

T = TypeVar("T")


class Hint(Exception):
    """Why an action does nothing here. It is said in passing, with no dialog."""


class Selection(NamedTuple):
    entry: Entry | None = None
    exchange: int | None = None  # where to look, if not where the entry was said
    quotes: tuple[str, ...] = ()  # what to highlight there
    place: Place | None = None  # if it is in another memory


class Host(Protocol):
    memory: Memory
    background: "Background"
    version: object  # of the memory, as last shown
    session: SessionRecord | None  # the only one shown in the panes, if any
    keymap: Keymap
    painter: Console  # knows the styles of the theme
    is_dark: bool

    def perform(self, *ids: str) -> bool:
        """Runs the one of these actions that is nearest to the focus. False if none works here."""

    def open(self, screen: Screen[Any]) -> None:
        """Keys typed ahead wait until it is there."""

    def pick(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None: ...

    def jump(self, selection: Selection, *, to_entry: bool = False, then: str = "") -> None:
        """Goes to the exchange in the chat, or to the entry in its list, and `then` performs that action."""

    def spawn(self, work: Callable[[], T], then: Callable[[T], object] | None = None, *, group: str = "work") -> None:
        """Runs `work` in a thread, and gives its result to `then` back here. A newer "lookup" replaces an older one."""

    def catch_up(self, *, with_others: bool = False) -> None:
        """Shows what the console has changed. What others write waits for the next look, so that it slows no key."""

    def remember(self, **changes: Any) -> None:
        """Changes settings, for good."""

    def copy(self, text: str, what: str) -> None: ...

    def say(self, message: str, tone: str = "done") -> None: ...

    def report(self, error: Exception) -> None: ...

    def reporting(self) -> AbstractContextManager[None]:
        """Shows a failure inside it to the person, and lets the console go on."""
