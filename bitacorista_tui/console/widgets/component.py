"""What every screen and widget of ours has in common."""

from typing import Any, cast

from rich.console import RenderableType
from rich.segment import Segment
from textual.message import Message
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widgets import Input, TextArea

from bitacorista_tui.console.host import Host
from bitacorista_tui.memory.facade import Memory


class Component(MessagePump):
    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    @property
    def memory(self) -> Memory:
        return self.host.memory

    def paint(self, drawing: RenderableType, width: int) -> list[list[Segment]]:
        painter = self.host.painter
        return painter.render_lines(drawing, painter.options.update_width(max(1, width))) or [[]]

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
        with self.host.reporting():
            await super()._dispatch_message(message)


def chain_of(screen: Screen[Any]) -> list[Component]:
    """From the focused widget out to its screen."""
    return [node for node in (screen.focused or screen).ancestors_with_self if isinstance(node, Component)]


def is_typing(screen: Screen[Any]) -> bool:
    return isinstance(screen.focused, Input | TextArea)
