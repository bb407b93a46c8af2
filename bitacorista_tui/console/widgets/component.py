"""What every screen and widget of ours has in common."""

from typing import Any, cast

from rich.console import RenderableType
from rich.segment import Segment
from textual.message import Message
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widgets import Input, TextArea

from bitacorista_tui.console.background import Background
from bitacorista_tui.console.host import Host
from bitacorista_tui.memory.facade import Memory

Hints = tuple[str | tuple[str, str], ...]  # actions, alone or with better words for them here


class Component(MessagePump):
    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    @property
    def memory(self) -> Memory:
        return self.host.memory

    @property
    def background(self) -> Background:
        return self.host.background

    @property
    def session(self) -> int | None:
        """The id of the only session that is shown, if any."""
        return self.host.session and self.host.session.id

    def key(self, action: str) -> str:
        return self.host.keymap.shown(action)

    def paint(self, drawing: RenderableType, width: int) -> list[list[Segment]]:
        painter = self.host.painter
        return painter.render_lines(drawing, painter.options.update_width(max(1, width))) or [[]]

    def reload(self) -> None:
        """Called when the memory has changed."""

    def hints(self) -> Hints:
        """The actions for the footer, most useful first. A screen may pass on those of its panes."""
        return ()

    async def _dispatch_message(self, message: Message) -> None:
        # Textual ends the app when a handler raises, and has no public hook to prevent that.
        with self.host.reporting():
            await super()._dispatch_message(message)


def is_typing(screen: Screen[Any]) -> bool:
    return isinstance(screen.focused, Input | TextArea)
