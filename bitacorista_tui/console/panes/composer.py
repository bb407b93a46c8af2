"""Where a message is written. What is unsent survives quitting."""

from collections.abc import Callable

from textual import events
from textual.timer import Timer
from textual.widgets import TextArea

from bitacorista_tui.console.drafts import Draft
from bitacorista_tui.console.drawing import legible
from bitacorista_tui.console.widgets.component import Component

SAVE_AFTER = 0.5  # seconds without typing


class Composer(Component, TextArea):
    def __init__(self, draft: Draft, placeholder: str, pasted: Callable[[str], object]) -> None:
        """`pasted` decides what becomes of pasted text. It runs at once, before any key typed after it."""
        super().__init__(legible(draft.read()), compact=True, highlight_cursor_line=False, placeholder=placeholder)
        self.cursor_blink = False
        self.draft, self.pasted = draft, pasted
        self._saving: Timer | None = None

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_unmount(self) -> None:
        if self._saving:
            self.save()

    def on_text_area_changed(self) -> None:
        if self._saving:
            self._saving.stop()
        self._saving = self.set_timer(SAVE_AFTER, self.save)

    async def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        self.take_paste(event.text)

    def take_paste(self, text: str) -> None:
        self.pasted(text.replace("\r\n", "\n").replace("\r", "\n"))

    def type_in(self, text: str) -> None:
        self.move_cursor(self.replace(legible(text), *self.selection).end_location)

    def save(self) -> None:
        self._saving = None
        self.draft.write(self.text)

    def do_new_line(self) -> None:
        self.type_in("\n")
