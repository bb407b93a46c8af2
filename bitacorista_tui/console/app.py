"""The app: it holds the memory, turns keys into actions, and keeps failures from ending the session."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from rich.console import RenderableType
from rich.segment import Segment
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Input, TextArea

from bitacorista_tui.console import themes
from bitacorista_tui.console.actions import Keymap, handler_of, is_character, name_of
from bitacorista_tui.console.background import Background
from bitacorista_tui.console.screens.home import Home
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.bars import Bar
from bitacorista_tui.console.widgets.part import Hint, Part
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.records import Session
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.locate import Place
from bitacorista_tui.system import clipboard, settings, wording
from bitacorista_tui.system.wording import t

T = TypeVar("T")
TICK = 0.4  # seconds between looks at the memory
COLLECT_AFTER = 5  # ticks without a key


def style_sheets() -> list[Path]:
    """A wheel has styles/ inside the package; a checkout has it beside."""
    package = Path(__file__).parents[1]
    folder = package / "styles" if (package / "styles").is_dir() else package.parent / "styles"
    return sorted(folder.glob("*.tcss"))


class ConsoleApp(Part, App[str]):
    """It exits with "example" if the person asks to see that."""

    TITLE = "Bitacorista"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (110, "-wide")]  # type: ignore[misc]

    def __init__(self, memory: Memory, *, live: bool = True, is_example: bool = False) -> None:
        """Unless it is `live`, it reads no transcripts, downloads nothing and indexes nothing by itself."""
        super().__init__(css_path=list(style_sheets()))
        self._memory, self.is_live, self.is_example = memory, live, is_example
        self.session: Session | None = None  # the only one shown, if any
        self.visited: list[Place] = []  # the memories that it has switched from
        # Spelled out, so that the resumen speaks the console's language even where the locale names none.
        self.settings = memory.settings = memory.settings._replace(language=settings.language(memory.settings))
        self.keymap = Keymap(self.settings.keys)
        self.background = Background(self, memory)
        self.animation_level = "none"
        self.version: object = None  # of the memory, as last shown
        self._opening: Awaitable[None] | None = None
        self._lookups = ThreadPoolExecutor(1, "lookup")
        self._reported = ""
        self._idle_ticks = self._commits = 0
        wording.speak(self.settings.language)
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        self.use_theme(self.settings.theme if self.settings.theme in self.theme_names else themes.DARK.name)

    @property
    def app(self) -> ConsoleApp:  # type: ignore[override]
        return self

    @property
    def memory(self) -> Memory:
        return self._memory

    @property
    def theme_names(self) -> list[str]:
        ours = [themes.DARK.name, themes.LIGHT.name]
        return ours + sorted(name for name, theme in self.available_themes.items() if not (theme.ansi or name in ours))

    async def on_mount(self) -> None:
        self.version = self.memory.version()
        self.home = Home(self.memory, self.keymap)
        await self.push_screen(self.home)
        self.home.call_after_refresh(self._after_first_paint)

    def on_unmount(self) -> None:
        self.background.close()
        self._lookups.shutdown(wait=False, cancel_futures=True)

    def _after_first_paint(self) -> None:
        self.set_interval(TICK, self._tick)
        if self.is_live:
            self.background.start()
        if self.keymap.unknown:
            self.say(t("The keys setting names no such action: {}.", ", ".join(self.keymap.unknown)), "warning")

    # Keys

    async def on_event(self, event: events.Event) -> None:
        """Each action ends before the next key is read, so keys typed ahead reach the dialog they are meant for."""
        if isinstance(event, events.Key) and not event.is_forwarded:
            self._idle_ticks = 0
            await self._opened()
            key = name_of(event)
            if not self._is_for_text(key):
                await self._digested()
                if self.perform(*self.keymap.actions_of(key)):
                    return
        await super().on_event(event)

    def perform(self, *ids: str) -> bool:
        """Runs the one of these actions that is nearest to the focus. False if none works here."""
        if (handler := handler_of(self.chain(self.screen), *ids)) is None:
            return False
        if not self.screen.is_modal:
            self._reported = ""
        with self.reporting():
            handler()
        self.catch_up()
        return True

    def chain(self, screen: Screen[Any]) -> list[Part]:
        """From the focused widget out to its screen."""
        return [node for node in (screen.focused or screen).ancestors_with_self[:-1] if isinstance(node, Part)]

    @property
    def is_typing(self) -> bool:
        return isinstance(self.focused, Input | TextArea)

    async def _digested(self) -> None:
        """Waits for the messages from earlier keys to bubble up from the focused widget to its screen."""
        for node in (self.focused or self.screen).ancestors_with_self[:-1]:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                with suppress(asyncio.TimeoutError):  # it was removed meanwhile
                    await asyncio.wait_for(reached.wait(), 1)

    def _is_for_text(self, key: str) -> bool:
        if not self.is_typing or key == "enter":
            return False
        editing = Binding.make_bindings((TextArea if isinstance(self.focused, TextArea) else Input).BINDINGS)
        return is_character(key) or any(binding.key == key for binding in editing)

    # Screens

    def open(self, screen: Screen[Any]) -> None:
        self._opening = self.push_screen(screen)

    def pick(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None:
        from bitacorista_tui.console.dialogs.picker import Choice, Picker

        self.open(Picker(title, [Choice(*choice) for choice in choices.items()]))

    def go_home(self) -> None:
        while self.screen is not self.home:
            self.pop_screen()

    def switch_to(self, memory: Memory) -> None:
        """Also rebuilds every screen, so it serves for a change of language."""
        version = memory.version()  # a file that is not ours is refused before anything changes
        self.go_home()
        self.pop_screen()
        if memory is not self.memory:
            self.background.close()
            self.visited.append(Place(self.memory.path, self.memory.folder))
            self._memory, self.version, self.session = memory, version, None
            memory.settings = self.settings
            self.background = Background(self, memory)
            if self.is_live:
                self.background.start()
        self.home = Home(self.memory, self.keymap)
        self.open(self.home)

    async def _opened(self) -> None:
        if (opening := self._opening) is not None:
            self._opening = None
            await opening

    # Keeping up

    def catch_up(self, *, with_others: bool = False) -> None:
        """Shows what the console has changed. What others write waits for the next look, so that it slows no key."""
        with self.reporting():
            if with_others or self._commits != self.memory.store.commits:
                self._commits = self.memory.store.commits
                self._notice_changes()
            for screen in self.screen_stack:
                if isinstance(screen, Page) and screen.is_current:
                    screen.keep_up()
            for bar in self.screen.query(Bar):
                bar.keep_up()

    def _notice_changes(self) -> None:
        if (version := self.memory.version()) != self.version:
            self.version = version
            self.background.note_change()
            for screen in self.screen_stack:
                if isinstance(screen, Page):
                    screen.is_stale = True

    def _tick(self) -> None:
        if not (self.is_running and self.screen_stack):
            return
        self.catch_up(with_others=True)
        self._idle_ticks += 1
        if self._idle_ticks > COLLECT_AFTER and gc.get_count()[2]:
            gc.collect()  # a full collection takes as long as a key may, so it waits for a pause
        if self.is_live:
            self.background.tick(TICK)

    def spawn(self, work: Callable[[], T], then: Callable[[T], object] | None = None, *, group: str = "work") -> None:
        """Runs `work` in a thread, and gives its result to `then` back here. A newer "lookup" replaces an older one."""
        is_lookup = group == "lookup"

        async def run() -> None:
            with self.reporting():
                result = await asyncio.get_running_loop().run_in_executor(self._lookups if is_lookup else None, work)
                if then:
                    then(result)
                    self.catch_up()

        self.run_worker(run, group=group, exclusive=is_lookup)  # type: ignore[arg-type]

    async def settle(self) -> None:
        """Waits for the work in progress, apart from following, streaming and downloading, which may never end."""
        while any(worker.group in ("work", "lookup") and not worker.is_finished for worker in self.workers):
            await asyncio.sleep(0.01)

    # Telling the person

    def say(self, message: str, tone: str = "done") -> None:
        page = next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page))
        page.notice.say(message, tone)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Hint as hint:
            self.say(str(hint), "warning")
        except Exception as error:
            self.report(error)

    def report(self, error: Exception) -> None:
        """A failure that repeats by itself is shown once, until the person acts again."""
        from bitacorista_tui.console.dialogs.message import Failure

        is_showing = any(isinstance(screen, Failure) for screen in self.screen_stack)
        if self.is_running and not self._exit and repr(error) != self._reported and not is_showing:
            self._reported = repr(error)
            self.open(Failure(error))

    def copy(self, text: str, what: str) -> None:
        """Never says "copied" unless the text could be read back."""

        def tell(copied: bool) -> None:
            if copied:
                self.say(t("Copied {}.", what))
            else:
                self.copy_to_clipboard(text)
                self.say(
                    t("No clipboard here, so your terminal was asked to take {}. Paste to check.", what), "warning"
                )

        # Over SSH, this machine's clipboard is not the person's.
        self.spawn(lambda: "SSH_CONNECTION" not in os.environ and clipboard.copy(text), tell)

    # Looks

    def use_theme(self, name: str) -> None:
        self.theme = name
        self.painter = themes.painter(variables := self.get_css_variables())
        if not self.is_running:
            self.stylesheet.set_variables(variables)
            self._styled_as = name
        for screen in self.screen_stack:
            for rows in screen.query(Rows):
                rows.forget_drawings()

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every sheet a second time as it starts."""
        if self.theme != self._styled_as:
            self._styled_as = self.theme
            super().refresh_css(animate)

    def paint(self, drawing: RenderableType, width: int) -> list[list[Segment]]:
        return self.painter.render_lines(drawing, self.painter.options.update_width(max(1, width))) or [[]]

    def remember(self, **changes: Any) -> None:
        self.settings = self.memory.settings = self.settings._replace(**changes)
        settings.save(**changes)
