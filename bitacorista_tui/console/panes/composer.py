"""Where a message is written. What is unsent is kept in the data folder, so that it survives quitting."""

from collections.abc import Callable
from pathlib import Path

from textual import events
from textual.timer import Timer
from textual.widgets import TextArea

from bitacorista_tui.console.drawing import legible
from bitacorista_tui.console.widgets.component import Component
from bitacorista_tui.language.redaction import redact
from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t

SAVE_AFTER = 0.5  # seconds without typing


class Composer(Component, TextArea):
    def __init__(self, pasted: Callable[[str], object]) -> None:
        """`pasted` decides what becomes of pasted text. It runs at once, before any key typed after it."""
        self.draft = Path(folders.inside_home("drafts", folders.folder_key(self.memory.path) + ".txt"))
        unsent = self.draft.read_text(encoding="utf-8", errors="replace") if self.draft.exists() else ""
        placeholder = t("{}  write or paste a message", self.key("write"))
        super().__init__(legible(unsent), compact=True, highlight_cursor_line=False, placeholder=placeholder)
        self.cursor_blink = False
        self.pasted = pasted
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
        if self.text.strip():
            folders.make_private(str(self.draft.parent))
            write_atomically(self.draft, redact(self.text), private=True)
        else:
            self.draft.unlink(missing_ok=True)

    def do_new_line(self) -> None:
        self.type_in("\n")
