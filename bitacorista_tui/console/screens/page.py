"""What every screen has: the bars around it, and the actions that work everywhere.

Other screens and the dialogs are imported when first opened, to keep the first paint quick.
"""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widget import Widget

from bitacorista_tui.console import themes
from bitacorista_tui.console.widgets.bars import Activity, Footer, Header, Notice
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.part import Hint, Part
from bitacorista_tui.domain.records import Alert
from bitacorista_tui.system import wording
from bitacorista_tui.system.wording import counted, t

LANGUAGES = {"en": "English", "es": "Español"}


class Page(Part, Screen[None]):
    def __init__(self, *panes: Pane) -> None:
        """The first of the panes gets the focus."""
        super().__init__()
        self.panes = panes
        self.header, self.notice = Header(), Notice()
        self.body = Widget(*panes, id="body")
        self.is_stale = True

    def compose(self) -> ComposeResult:
        yield from (self.header, self.body, Vertical(Activity(), Footer(), id="bottom"), self.notice)

    def on_mount(self) -> None:
        self.keep_up()
        self.start()

    def start(self) -> None:
        self.panes[0].enter()

    @property
    def pane(self) -> Pane:
        """The one with the focus."""
        around = self.focused.ancestors if self.focused else []
        return next((pane for pane in self.panes if pane in around), self.panes[0])

    def keep_up(self) -> None:
        if self.is_stale and self.notice.is_attached:
            self.is_stale = False
            parts: list[Part] = [self.header, *(pane.list for pane in self.panes), *self.panes, self]
            for part in parts:
                part.reload()

    def on_descendant_focus(self) -> None:
        self.app.catch_up()

    def on_screen_resume(self) -> None:
        self.app.catch_up()

    def hints(self) -> tuple[str, ...]:
        return "back", "help"

    # Moving about

    def do_back(self) -> None:
        self.do_zoom() if self.has_class("-zoomed") else self.app.go_home()

    def do_next_pane(self) -> None:
        self._turn(1)

    def do_previous_pane(self) -> None:
        self._turn(-1)

    def do_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.visit(self.pane)

    def visit(self, pane: Pane) -> None:
        for other in self.panes:
            other.set_class(other is pane and self.has_class("-zoomed"), "-enlarged")
        pane.enter()

    def tab_order(self) -> list[Pane]:
        return list(self.panes)

    def _turn(self, step: int) -> None:
        order = self.tab_order()
        self.visit(order[(order.index(self.pane) + step) % len(order)] if self.pane in order else order[0])

    def _go(self, page: "Page") -> None:
        self.app.go_home()
        self.app.open(page)

    def do_review(self) -> None:
        from bitacorista_tui.console.screens.review import Review

        self._go(Review())

    def do_resumen(self) -> None:
        from bitacorista_tui.console.screens.resumen import Resumen

        self._go(Resumen())

    def do_timeline(self) -> None:
        from bitacorista_tui.console.screens.timeline import Timeline

        self._go(Timeline())

    def do_stats(self) -> None:
        from bitacorista_tui.console.screens.stats import Stats

        self._go(Stats())

    def do_tracks(self) -> None:
        from bitacorista_tui.console.screens.tracks import Tracks

        self._go(Tracks())

    def do_search(self) -> None:
        self.app.go_home()
        self.app.home.visit(self.app.home.search)

    def do_switch(self) -> None:
        from bitacorista_tui.console.dialogs.switcher import switcher

        self.app.open(switcher(self.app))

    def do_alerts(self) -> None:
        from bitacorista_tui.console.dialogs.alerts import alert_picker

        self.app.open(alert_picker(self.app))

    def do_help(self) -> None:
        from bitacorista_tui.console.dialogs.help import Help

        self.app.open(Help())

    def do_palette(self) -> None:
        from bitacorista_tui.console.dialogs.help import palette

        self.app.open(palette(self.app.chain(self), self.app.keymap))

    def do_example(self) -> None:
        if self.app.is_example:
            raise Hint(t("This is the example."))
        self.app.exit("example")

    def do_quit(self) -> None:
        self.app.exit()

    # Handing things back

    def do_copy(self) -> None:
        self.app.spawn(self.memory.recall.resumen, lambda resumen: self.copy_resumen(resumen.text, resumen.tokens))

    def copy_resumen(self, text: str, tokens: int) -> None:
        if not text:
            raise Hint(t("The resumen is empty, so there is nothing to copy."))
        self.app.copy(text, t("the resumen ({})", counted(tokens, "token", "tokens")))

    def selected_alert(self) -> Alert | None:
        return None

    def do_correct(self) -> None:
        """For the selected alert, or else the newest."""
        if not (alert := self.selected_alert() or next(iter(self.memory.guard.alerts(1)), None)):
            raise Hint(t("No reply has gone against a discard."))
        self.app.copy(self.memory.guard.correction(alert), t("a correction about {}", alert.entry.label))

    # Taking things in

    def do_take(self) -> None:
        self.app.background.take()

    def do_import(self) -> None:
        from bitacorista_tui.console.dialogs.importing import import_form

        self.app.open(import_form(self.app))

    def do_follow(self) -> None:
        background = self.app.background
        background.unfollow() if background.is_following else background.follow()
        self.app.say(
            t("Following this project's transcripts.") if background.is_following else t("No longer following.")
        )

    def do_checkpoint(self) -> None:
        if not self.memory.log.before(limit=1):
            raise Hint(t("There is no session to close."))
        self.app.spawn(self.memory.episodes.checkpoint, lambda episode: self.app.say(t("The session is closed.")))

    def do_fetch_model(self) -> None:
        self.app.remember(download_model=True)
        self.app.background.fetch_model()

    def do_stop(self) -> None:
        if (job := self.app.background.shown_job) is None:
            raise Hint(t("Nothing is running."))
        self.app.background.stop(job)
        if job.name == "fetch":
            self.app.remember(download_model=False)
            self.app.say(t("Search will go by keyword. The palette can download the model later."))
        else:
            self.app.say(t("Stopped. What was done is kept."))

    # Settings

    def do_light(self) -> None:
        self._set_theme(themes.LIGHT.name if self.app.current_theme.dark else themes.DARK.name)

    def do_theme(self) -> None:
        self.app.pick(t("Theme"), {name: partial(self._set_theme, name) for name in self.app.theme_names})

    def do_language(self) -> None:
        self.app.pick(t("Language"), {name: partial(self._set_language, code) for code, name in LANGUAGES.items()})

    def _set_theme(self, name: str) -> None:
        self.app.use_theme(name)
        self.app.remember(theme=name)

    def _set_language(self, code: str) -> None:
        wording.speak(code)
        self.app.switch_to(self.memory)
        self.app.remember(language=code)
