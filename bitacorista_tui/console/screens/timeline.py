"""What each finished session came to, newest first."""

from collections.abc import Iterator

from rich.console import RenderableType

from bitacorista_tui.console.drawing import Hanging, Spread, line, moment, paragraph, stack
from bitacorista_tui.console.language import counted, t
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.pane import Pane, Selection
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.console.widgets.sources import walk_pages
from bitacorista_tui.memory.episodes import Episode

PAGE = 12
LABEL_WIDTH = 11


class Episodes(Rows[Episode]):
    IS_SPACED = True
    GUTTER = 2
    count = 0

    def walk(self, start: int, step: int) -> Iterator[tuple[int, Episode]]:
        return walk_pages(self._page, max(0, start) if step > 0 else min(start, self.count - 1), step)

    def reload(self) -> None:
        self.count = self.memory.episodes.count_written()
        super().reload()

    def draw(self, row: Episode, width: int) -> RenderableType:
        title = line(("● ", "relation"), (moment(row.timestamp) + "  ", "muted"), (row.title, "bold"))
        notes = [counted(row.exchanges, "exchange", "exchanges"), *[t("worded by an LLM")] * bool(row.polished)]
        lists = (
            (t("did"), "muted", row.actions),
            (t("outcome"), "firm", row.outcomes),
            (t("left open"), "inferred", row.open_items),
        )
        items = (
            Hanging(line("  ", (("" if index else label).ljust(LABEL_WIDTH), style)), paragraph(item))
            for label, style, words in lists
            for index, item in enumerate(words)
        )
        return stack(Spread(title, line((" · ".join(notes) + " ", "muted"))), *items)

    def draw_empty(self) -> RenderableType:
        key = self.app.keymap.shown("checkpoint")
        advice = t("A session becomes an episode after an hour of quiet. Press {} to close the current one now.", key)
        return paragraph((advice, "muted"))

    def _page(self, start: int, step: int) -> list[tuple[int, Episode]]:
        offset = start if step > 0 else max(0, start - PAGE + 1)
        episodes = self.memory.episodes.page(offset, PAGE if step > 0 else start - offset + 1) if start >= 0 else []
        return list(enumerate(episodes, offset))[::step]


class Timeline(Page):
    def __init__(self) -> None:
        self.episodes = Episodes()
        super().__init__(Pane(self.episodes, id="timeline"))

    def start(self) -> None:
        super().start()
        memory = self.memory
        self.app.spawn(lambda: memory.episodes.catch_up(most=PAGE), lambda _: self.app.catch_up(with_others=True))

    def reload(self) -> None:
        self.panes[0].name_as(t("Timeline"), counted(self.episodes.count, "episode", "episodes"))

    def hints(self) -> tuple[str, ...]:
        return "open", "checkpoint", "back", "help"

    def labels(self) -> dict[str, str]:
        return {"open": t("jump")}

    def do_open(self) -> None:
        if episode := self.episodes.current:
            self.app.home.jump(Selection(exchange=episode.exchange))
