"""The machinery under the screens: it turns keys into actions, runs slow work, and outlives failures."""

import asyncio
import gc
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input, TextArea

from bitacorista_tui.console import themes
from bitacorista_tui.console.actions import Keymap, handler_of, is_character, name_of
from bitacorista_tui.console.dialogs.dialog import FailureDialog
from bitacorista_tui.console.dialogs.picker import Option, Picker
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.bars import Bar
from bitacorista_tui.console.widgets.boxes import TextBox
from bitacorista_tui.console.widgets.component import is_typing
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import clipboard, settings, wording
from bitacorista_tui.system.wording import t

T = TypeVar("T")
LOOKUPS = "lookup", "resumen", "count"  # groups whose work runs in turn, the newest replacing what waits
COLLECT_AFTER = 5  # ticks without a key


def style_sheets() -> list[Path]:
    """A wheel has styles/ inside the package; a checkout has it beside."""
    package = Path(__file__).parents[1]
    folder = package / "styles" if (package / "styles").is_dir() else package.parent / "styles"
    return sorted(folder.glob("*.tcss"))


class Shell(App[str]):
    """`Host` gives the contracts of its public methods."""

    TITLE = "Bitacorista"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    ALLOW_SELECT = False

    def __init__(self, memory: Memory) -> None:
        super().__init__(css_path=list(style_sheets()))
        self.memory = memory
        # Spelled out, so that the resumen speaks the console's language even where the locale names none.
        self.settings = memory.settings = memory.settings._replace(language=settings.language(memory.settings))
        self.keymap = Keymap(self.settings.keys)
        self.animation_level = "none"
        self.version: object = None
        self._opening: Awaitable[None] | None = None
        self._lookups = ThreadPoolExecutor(1, "lookup")
        self._reported = ""
        self._idle_ticks = self._commits = 0
        wording.speak(self.settings.language)
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        self.use_theme(self.settings.theme if self.settings.theme in self.theme_names else themes.DARK.name)

    def on_unmount(self) -> None:
        self._lookups.shutdown(wait=False, cancel_futures=True)

    # Keys

    async def on_event(self, event: events.Event) -> None:
        """Each action ends before the next key is read, so keys typed ahead reach the dialog they are meant for."""
        if isinstance(event, events.Key) and not event.is_forwarded:
            self._idle_ticks = 0
            await self._opened()
            key = name_of(event)
            if not (is_character(key) and is_typing(self.screen)):
                await self._digested()
                if await self._edit_text(key) or self.perform(*self.keymap.actions_of(key)):
                    return
        await super().on_event(event)

    def perform(self, *ids: str) -> bool:
        if (handler := handler_of(self.handlers(), *ids)) is None:
            return False
        if not self.screen.is_modal:
            self._reported = ""
        with self.reporting():
            handler()
        self.catch_up()
        return True

    def handlers(self) -> list[object]:
        """Nearest to the focus first. A dialog shuts out the actions that work everywhere else."""
        focus = self.screen.focused or self.screen
        steered = [focus.steers] if isinstance(focus, TextBox) and focus.steers else []
        return [*steered, *focus.ancestors_with_self[:-1], *([] if self.screen.is_modal else self.everywhere())]

    def everywhere(self) -> list[object]:
        """What handles the actions that work on every screen."""
        return [self]

    async def _digested(self) -> None:
        """Waits for the messages from earlier keys to bubble up from the focused widget to its screen."""
        for node in (self.focused or self.screen).ancestors_with_self[:-1]:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                with suppress(asyncio.TimeoutError):  # it was removed meanwhile
                    await asyncio.wait_for(reached.wait(), 1)

    async def _edit_text(self, key: str) -> bool:
        """True if a text box used the key. Textual would run it only after the characters typed next."""
        if not isinstance(box := self.focused, Input | TextArea) or key == "enter":
            return False
        bindings = Binding.make_bindings((TextArea if isinstance(box, TextArea) else Input).BINDINGS)
        action = next((binding.action for binding in bindings if binding.key == key), None)
        return action is not None and await self.run_action(action, box)

    # Screens

    def open(self, screen: Screen[Any], then: Callable[[], object] | None = None) -> None:
        async def finish() -> None:
            await mounted
            if then:
                with self.reporting():
                    then()
                self.catch_up()

        mounted = self.push_screen(screen)
        self._opening = asyncio.create_task(finish())

    def pick(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None:
        self.open(Picker(title, [Option(*choice) for choice in choices.items()]))

    def _page(self) -> Page | None:
        """The one in view, under any dialog."""
        return next((screen for screen in reversed(self.screen_stack) if isinstance(screen, Page)), None)

    async def _opened(self) -> None:
        while (opening := self._opening) is not None:
            await opening
            if self._opening is opening:
                self._opening = None

    # Keeping up

    def catch_up(self, *, with_others: bool = False) -> None:
        with self.reporting():
            if with_others or self._commits != self.memory.commits:
                self._commits, self.version = self.memory.commits, self.memory.version()
            if page := self._page():
                page.keep_up()
            for screen in {page or self.screen, self.screen}:
                for bar in screen.query(Bar):
                    bar.keep_up()

    def collect_when_idle(self) -> None:
        """Called on each tick. A full collection takes as long as a key may, so it waits for a pause."""
        self._idle_ticks += 1
        if self._idle_ticks > COLLECT_AFTER and gc.get_count()[2]:
            gc.collect()

    def spawn(self, work: Callable[[], T], then: Callable[[T], object] | None = None, *, group: str = "work") -> None:
        is_lookup = group in LOOKUPS

        async def run() -> None:
            with self.reporting():
                result = await asyncio.get_running_loop().run_in_executor(self._lookups if is_lookup else None, work)
                if then:
                    then(result)
                    self.catch_up()

        self.run_worker(run, group=group, exclusive=is_lookup)  # type: ignore[arg-type]

    async def settle(self) -> None:
        """Waits for the work in progress, apart from following, streaming and downloading, which may never end."""
        await self._opened()
        while any(worker.group in ("work", *LOOKUPS) and not worker.is_finished for worker in self.workers):
            await asyncio.sleep(0.01)

    # Telling the person

    def say(self, message: str, tone: str = "done") -> None:
        if page := self._page():
            page.notice.say(message, tone)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Hint as hint:
            self.say(str(hint), "warning")
        except Exception as error:
            self.report(error)

    async def _dispatch_message(self, message: Message) -> None:
        with self.reporting():  # as in `Component`
            await super()._dispatch_message(message)

    def report(self, error: Exception) -> None:
        """A failure that repeats by itself is shown once, until the person acts again."""
        is_showing = any(isinstance(screen, FailureDialog) for screen in self.screen_stack)
        if self.is_running and not self._exit and repr(error) != self._reported and not is_showing:
            self._reported = repr(error)
            self.open(FailureDialog(error))

    def copy(self, text: str, what: str) -> None:
        """Never says "copied" unless the text could be read back."""

        def tell(copied: bool) -> None:
            if copied:
                self.say(t("Copied {}.", what))
            else:
                self.copy_to_clipboard(text)
                doubt = t("No clipboard here, so your terminal was asked to take {}. Paste to check.", what)
                self.say(doubt, "warning")

        # Over SSH, this machine's clipboard is not the person's.
        self.spawn(lambda: "SSH_CONNECTION" not in os.environ and clipboard.copy(text), tell)

    # Looks

    @property
    def theme_names(self) -> list[str]:
        ours = [themes.DARK.name, themes.LIGHT.name]
        return ours + sorted(name for name, theme in self.available_themes.items() if not (theme.ansi or name in ours))

    def use_theme(self, name: str) -> None:
        self.theme = name
        self.painter, self.is_dark = themes.painter(variables := self.get_css_variables()), self.current_theme.dark
        if not self.is_running:
            self.stylesheet.set_variables(variables)
            self._styled_as = name

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every sheet a second time as it starts."""
        if self.theme != self._styled_as:
            self._styled_as = self.theme
            super().refresh_css(animate)

    def remember(self, **changes: Any) -> None:
        self.settings = self.memory.settings = self.settings._replace(**changes)
        settings.save(**changes)
