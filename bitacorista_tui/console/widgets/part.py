"""What every screen and widget of ours has in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.message import Message
from textual.message_pump import MessagePump

if TYPE_CHECKING:
    from bitacorista_tui.console.app import ConsoleApp
    from bitacorista_tui.memory.facade import Memory


class Hint(Exception):
    """Why an action does nothing here. It is said in passing, with no dialog."""


class Part(MessagePump):
    if TYPE_CHECKING:

        @property
        def app(self) -> ConsoleApp: ...  # type: ignore[override]

    @property
    def memory(self) -> Memory:
        return self.app.memory

    def reload(self) -> None:
        """Called when the memory has changed."""

    def hints(self) -> tuple[str, ...]:
        """The actions for the footer, most useful first. A screen may pass on those of its panes."""
        return ()

    def labels(self) -> dict[str, str]:
        """Better words for some of those actions, here."""
        return {}

    async def _dispatch_message(self, message: Message) -> None:
        # Textual ends the app when a handler raises, and has no public hook to prevent that.
        with self.app.reporting():
            await super()._dispatch_message(message)
