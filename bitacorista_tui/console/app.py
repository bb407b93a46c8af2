"""The console: its screens, and the actions that work on all of them.

Other screens and the dialogs are imported when first opened, to keep the first paint quick.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textual import events

from bitacorista_tui.console import themes
from bitacorista_tui.console.background import Background
from bitacorista_tui.console.flows.distilling import DistilFlow
from bitacorista_tui.console.flows.sharing import SharingFlow
from bitacorista_tui.console.host import Hint, Selection
from bitacorista_tui.console.screens.home import Home
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.shell import Shell
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.records import SessionRecord
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.locate import Place
from bitacorista_tui.system import settings, wording
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.console.screens.browser import Browser

TICK = 0.4  # seconds between looks at the memory
LANGUAGES = {"en": "English", "es": "Español"}


class ConsoleApp(Shell):
    """It exits with "example" if the person asks to see that."""

    def __init__(self, memory: Memory, *, live: bool = True, is_example: bool = False) -> None:
        """Unless it is `live`, it reads no transcripts, downloads nothing and indexes nothing by itself."""
        super().__init__(memory)
        self.is_live, self.is_example = live, is_example
        self.session: SessionRecord | None = None
        self.visited: list[Place] = []  # the memories that it has switched from
        self.background = Background(self, is_example=is_example)
        self.browser: Browser | None = None  # once opened it is kept, with its place and any reply on its way

    async def on_mount(self) -> None:
        self.version = self.memory.version()
        self.home = Home()
        await self.push_screen(self.home)
        self.home.call_after_refresh(self._after_first_paint)

    def on_unmount(self) -> None:
        self.background.close()

    def _after_first_paint(self) -> None:
        self.set_interval(TICK, self._tick)
        self.spawn(_warm_up)
        self._start_background()
        for problem in settings.problems()[:1]:
            self.say(problem, "warning")
        if self.keymap.unknown:
            self.say(t("The keys setting names no such action: {}.", ", ".join(self.keymap.unknown)), "warning")

    def _start_background(self) -> None:
        self.background.start() if self.is_live else self.background.look_for_offers()

    def _tick(self) -> None:
        if self.is_running and self.screen_stack:
            # An import is shown when it ends: making the resumen again for each batch would slow the keys.
            self.catch_up(with_others=not self.background.is_importing)
            self.collect_when_idle()
            if self.is_live:
                self.background.tick(TICK)

    def everywhere(self) -> list[object]:
        return [self, DistilFlow(self), SharingFlow(self)]

    # Screens

    def go_home(self) -> None:
        while self.screen is not self.home:
            self.pop_screen()

    def _go(self, page: Page, then: Callable[[], object] | None = None) -> None:
        self.go_home()
        self.open(page, then)

    def browse(self, then: Callable[[Browser], object]) -> None:
        """Shows the panes, and calls `then` once they are there."""
        from bitacorista_tui.console.screens.browser import Browser

        if self.browser is None:
            self.browser = Browser()
            self.install_screen(self.browser, "browser")
        if self.screen is self.browser:
            then(self.browser)
        else:
            self._go(self.browser, partial(then, self.browser))

    def jump(self, selection: Selection, *, to_entry: bool = False, then: str = "") -> None:
        def arrive(browser: Browser) -> None:
            browser.jump(selection, to_entry=to_entry)
            self.perform(then)

        if selection.place:
            self.switch_to(selection.place, partial(self.jump, selection._replace(place=None), to_entry=to_entry))
            return
        if self.session and selection.exchange and self.memory.log.get(selection.exchange).session != self.session.id:
            self.session = None
        self.browse(arrive)

    def show_session(self, session: SessionRecord | None) -> None:
        self.session = session
        self.browse(lambda browser: browser.start_over())

    def switch_to(self, place: Place, then: Callable[[], object] = lambda: None) -> None:
        def arrived() -> None:
            self._start_background()
            then()

        memory = Memory(place.path, folder=place.folder, wait=self.memory.wait)
        version = memory.version()  # a file that is not ours is refused before anything changes
        self.background.close()
        self.spawn(self.memory.refresh)  # the last verdicts reach its kept blocks and the personal rules
        self.visited.append(Place(self.memory.path, self.memory.folder))
        self.memory, self.version, self.session = memory, version, None
        memory.settings = self.settings
        self.background = Background(self)
        self._start_again(arrived)

    def _start_again(self, then: Callable[[], object]) -> None:
        """With new screens, for another memory or language."""
        self.go_home()
        self.pop_screen()
        if self.browser:
            self.uninstall_screen(self.browser)
            self.browser.remove()
            self.browser = None
        self.home = Home()
        self.open(self.home, then)

    def do_home(self) -> None:
        self.go_home()

    def do_resumen(self) -> None:
        from bitacorista_tui.console.screens.preview import PreviewScreen

        self._go(PreviewScreen())

    def do_to_chat(self) -> None:
        self.browse(lambda browser: browser.visit(browser.chat))

    def do_to_entries(self) -> None:
        self.browse(lambda browser: browser.visit(browser.entries))

    def do_to_discards(self) -> None:
        self.browse(lambda browser: browser.visit(browser.discards))

    def do_to_graph(self) -> None:
        self.browse(lambda browser: browser.visit(browser.graph))

    def do_to_detail(self) -> None:
        self.browse(lambda browser: browser.visit(browser.detail))

    def do_search(self) -> None:
        self.browse(lambda browser: browser.visit(browser.search))

    def do_write(self) -> None:
        self.browse(lambda browser: browser.write())

    def on_paste(self, event: events.Paste) -> None:
        """Text that was pasted with no box to take it."""
        if '"facts"' in event.text and not self.screen.is_modal:
            DistilFlow(self).take_answer(event.text)
        elif not self.screen.is_modal:
            self.browse(lambda browser: browser.write(event.text))

    def do_review(self) -> None:
        from bitacorista_tui.console.screens.review import ReviewScreen

        page = self._page()
        self._go(ReviewScreen((page and page.header.resumen) or self.memory.recall.resumen()))

    def do_timeline(self) -> None:
        from bitacorista_tui.console.screens.timeline import TimelineScreen

        self._go(TimelineScreen())

    def do_stats(self) -> None:
        from bitacorista_tui.console.screens.stats import StatsScreen

        self._go(StatsScreen())

    def do_tracks(self) -> None:
        from bitacorista_tui.console.screens.tracks import TracksScreen

        self._go(TracksScreen())

    def do_switch(self) -> None:
        from bitacorista_tui.console.dialogs.switcher import switcher

        self.open(switcher(self, self.visited, self.switch_to, self.show_session))

    def do_alerts(self) -> None:
        from bitacorista_tui.console.dialogs.alerts import alert_picker

        self.open(alert_picker(self))
        self.background.pass_over_alerts()

    def do_help(self) -> None:
        from bitacorista_tui.console.dialogs.help import Help

        self.open(Help())

    def do_palette(self) -> None:
        from bitacorista_tui.console.dialogs.help import palette

        self.open(palette(self.handlers(), self.keymap))

    def do_example(self) -> None:
        if self.is_example:
            raise Hint(t("This is the example."))
        self.exit("example")

    def do_quit(self) -> None:
        self.exit()

    # Handing things back

    def do_correct(self) -> None:
        """For the alert selected in the chat, or else the newest."""
        selected = self.browser.chat.alert if self.browser and self.screen is self.browser else None
        if not (alert := selected or next(iter(self.memory.guard.alerts(1)), None)):
            raise Hint(t("No reply has gone against a discard."))
        self.background.pass_over_alerts()
        self.copy(self.memory.guard.correction(alert), t("a correction about {}", alert.entry.label))

    # Taking things in

    def do_take(self) -> None:
        self.background.take()

    def do_import(self) -> None:
        from bitacorista_tui.console.dialogs.importing import import_form

        self.open(import_form(self.background.ingest))

    def do_follow(self) -> None:
        background = self.background
        background.unfollow() if background.is_following else background.follow()
        self.say(t("Following this project's transcripts.") if background.is_following else t("No longer following."))

    def do_checkpoint(self) -> None:
        if not self.memory.log.before(limit=1):
            raise Hint(t("There is no session to close."))
        self.spawn(self.memory.episodes.checkpoint, lambda episode: self.say(t("The session is closed.")))

    def do_rescan(self) -> None:
        self.background.rescan()

    def do_fetch_model(self) -> None:
        self.remember(download_model=True)
        self.background.fetch_model()

    # Settings

    def do_confirmed_only(self) -> None:
        self.remember(confirmed_only=(is_on := not self.settings.confirmed_only))
        self.home.expire()
        self.say(t("Assistants get only what is confirmed.") if is_on else t("Assistants get likely guesses too."))

    def do_light(self) -> None:
        self._set_theme(themes.LIGHT.name if self.is_dark else themes.DARK.name)

    def do_theme(self) -> None:
        self.pick(t("Theme"), {name: partial(self._set_theme, name) for name in self.theme_names})

    def do_language(self) -> None:
        self.pick(t("Language"), {name: partial(self._set_language, code) for code, name in LANGUAGES.items()})

    def _set_theme(self, name: str) -> None:
        self.use_theme(name)
        self.remember(theme=name)
        for screen in filter(None, (*self.screen_stack, self.browser)):
            for rows in screen.query(Rows):
                rows.forget_drawings()

    def _set_language(self, code: str) -> None:
        wording.speak(code)
        self.remember(language=code)
        self._start_again(self.background.look_for_offers)


def _warm_up() -> None:
    """What the first keys would otherwise wait for: the main screens, and what a verdict needs."""
    for module in ("console.screens.browser", "console.screens.review", "memory.review", "memory.reconcile.notes"):
        import_module(f"bitacorista_tui.{module}")
    import_module("bitacorista_tui.language.aliases.catalogue").catalogue()
