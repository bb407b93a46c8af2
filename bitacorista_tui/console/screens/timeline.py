"""What each finished session came to, newest first."""

from collections.abc import Iterator

from rich.console import RenderableType

from bitacorista_tui.console.background import Background
from bitacorista_tui.console.drawing import BLANK, aside, bullet, line, moment, paragraph, stack
from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Canvas, Rows
from bitacorista_tui.console.widgets.sources import walk_pages
from bitacorista_tui.memory.episodes.episodes import Episode
from bitacorista_tui.system.wording import counted, t

PAGE = 12


class EpisodeRows(Rows[Episode]):
    count = 0

    def walk(self, start: int, step: int) -> Iterator[tuple[int, Episode]]:
        return walk_pages(self._page, max(0, start) if step > 0 else min(start, self.count - 1), step)

    def reload(self) -> None:
        self.count = self.memory.episodes.count_written()
        super().reload()

    def draw(self, row: Episode, width: int) -> RenderableType:
        size = counted(row.exchanges, "exchange", "exchanges")
        return stack(
            line(("● ", "relation"), row.title), line(("│ ", "faint"), (f"{moment(row.timestamp)} · {size}", "muted"))
        )

    def draw_empty(self) -> RenderableType:
        key = self.host.keymap.shown("checkpoint")
        advice = t("A session becomes an episode after an hour of quiet. Press {} to close the current one now.", key)
        return aside(advice)

    def _page(self, start: int, step: int) -> list[tuple[int, Episode]]:
        offset = start if step > 0 else max(0, start - PAGE + 1)
        episodes = self.memory.episodes.page(offset, PAGE if step > 0 else start - offset + 1) if start >= 0 else []
        return list(enumerate(episodes, offset))[::step]


class TimelineScreen(Page):
    def __init__(self, background: Background) -> None:
        self.episodes, self.canvas = EpisodeRows(), Canvas()
        super().__init__(background, Pane(self.episodes, id="timeline"), Pane(self.canvas, id="episode"))

    def start(self) -> None:
        super().start()
        memory = self.memory
        self.host.spawn(lambda: memory.episodes.catch_up(most=PAGE), lambda _: self.host.catch_up(with_others=True))

    def reload(self) -> None:
        self.panes[0].name_as(t("Timeline"), counted(self.episodes.count, "episode", "episodes"))
        self._explain(keep_place=True)

    def on_pane_selected(self, message: Pane.Selected) -> None:
        if message.pane.list is self.episodes:
            self._explain()

    def hints(self) -> tuple[str, ...]:
        return "open", "checkpoint", "back", "help"

    def labels(self) -> dict[str, str]:
        return {"open": t("jump")}

    def do_open(self) -> None:
        if episode := self.episodes.current:
            self.host.jump(Selection(exchange=episode.exchange))

    def _explain(self, *, keep_place: bool = False) -> None:
        episode = self.episodes.current
        self.panes[1].name_as(moment(episode.timestamp) if episode else "")
        self.canvas.update(stack(*_story(episode)) if episode else BLANK, keep_place=keep_place)


def _story(episode: Episode) -> Iterator[RenderableType]:
    yield paragraph((episode.title, "bold"))
    lists = (
        (t("Outcome"), "firm", episode.outcomes),
        (t("Left open"), "inferred", episode.open_items),
        (t("Did"), "relation", episode.actions),
    )
    for heading, style, items in lists:
        if items:
            yield from (BLANK, line((heading, style)))
            yield from (bullet(item) for item in items)
